// Results on their way to Python: the JSON that the program prints, and ways to draw them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "queens/json.hpp"

namespace queens::python {

// Drawn only on demand, since most results are never looked at. The SVG is empty if there is nothing to draw.
struct Drawing {
  std::function<std::string()> text = [] { return ""; };
  std::function<std::string()> svg = [] { return ""; };
};

struct Answer {
  std::string json;
  Drawing drawing;
  std::vector<Drawing> boards;  // one for each in the JSON
};

// A sweep's cells, or the problems of a merged job.
struct Answers {
  std::string command;
  std::vector<Answer> each;
  Drawing table;  // of a sweep
};

Answer answer_for(const CountResult& result);
Answer answer_for(DominateResult result);
Answer answer_for(const SolveProblem& problem, SolveResult result);
Answer answer_for(const CheckedPosition& checked);
// By board, and then by number of pieces.
Answers sweep_answers(std::vector<DominateResult> cells);

}  // namespace queens::python
