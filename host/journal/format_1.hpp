// The migration from journal format 1, which stored no recipes. It plans each question again as version 0.1.0 did, and
// gives the stored results the names that they have now. Nothing else knows what format 1's keys meant.
#pragma once

#include <map>

#include "host/journal/contents.hpp"

namespace queens::format_1 {

class Migration {
 public:
  explicit Migration(const Job& job);
  const Job& job() const { return job_; }

  // Throws InputError if the journal has a search that no plan accounts for.
  void upgrade(Contents& contents, const std::string& name, const Poll& poll);

  Recipe recipe(const Question& question, const Poll& poll) { return planned(question, poll).recipe; }

  struct Planned {
    Recipe recipe;
    std::vector<std::string> keys;  // of its searches, in format 1
  };

 private:
  const Planned& planned(const Question& question, const Poll& poll);
  std::vector<std::pair<Question, std::string>> labelled_questions() const;

  Job job_;
  std::vector<CountProblem> counts_;
  std::vector<DominateProblem> dominations_;
  std::map<std::string, Planned> plans_;  // by question
};

// The job whose checksum named a journal that was given no name.
Job job_as_named(const Job& job);

}  // namespace queens::format_1
