#include "host/jobs/count_job.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "queens/errors.hpp"

namespace queens {
namespace {

using nlohmann::json;

json to_pairs(std::vector<Square> squares) {
  std::ranges::sort(squares);
  squares.erase(std::unique(squares.begin(), squares.end()), squares.end());
  json pairs = json::array();
  for (const Square square : squares) pairs.push_back(json::array({square.row, square.column}));
  return pairs;
}

std::vector<Square> from_pairs(const json& pairs) {
  std::vector<Square> squares;
  for (const json& pair : pairs) squares.push_back({pair.at(0).get<int>(), pair.at(1).get<int>()});
  return squares;
}

json describe(const CountProblem& problem) {
  std::vector<Square> placed;
  placed.reserve(problem.where.place.size());
  for (const PlacedPiece& queen : problem.where.place) placed.push_back(queen.square);
  json entry;
  entry["rows"] = problem.size.rows;
  entry["columns"] = problem.size.columns;
  entry["queens"] = problem.queens.value_or(std::min(problem.size.rows, problem.size.columns));
  entry["torus"] = problem.torus;
  entry["place"] = to_pairs(placed);
  entry["forbid"] = to_pairs(problem.where.forbid);
  if (problem.where.only) entry["only"] = to_pairs(*problem.where.only);
  entry["unique"] = problem.unique;
  entry["method"] = name_of(problem.method);
  entry["variant"] = problem.variant;
  return entry;
}

CountProblem pose(const json& entry) {
  CountProblem problem{.size = {entry.at("rows").get<int>(), entry.at("columns").get<int>()},
                       .queens = entry.at("queens").get<int>(),
                       .torus = entry.at("torus").get<bool>(),
                       .unique = entry.at("unique").get<bool>(),
                       .method = count_method_named(entry.at("method").get<std::string>()),
                       .variant = entry.at("variant").get<int>()};
  for (const Square square : from_pairs(entry.at("place"))) problem.where.place.push_back({square});
  problem.where.forbid = from_pairs(entry.at("forbid"));
  if (entry.contains("only")) problem.where.only = from_pairs(entry.at("only"));
  return problem;
}

}  // namespace

Job count_job(std::span<const CountProblem> problems) {
  json entries = json::array();
  for (const CountProblem& problem : problems) entries.push_back(describe(problem));
  return {"count", entries.dump()};
}

std::vector<CountProblem> count_problems(const Job& job) {
  try {
    std::vector<CountProblem> problems;
    for (const json& entry : json::parse(job.description)) problems.push_back(pose(entry));
    return problems;
  } catch (const json::exception& error) {
    throw InputError(std::string("the journal's count job cannot be read: ") + error.what());
  }
}

}  // namespace queens
