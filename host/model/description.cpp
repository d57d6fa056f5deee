#include "host/model/description.hpp"

#include <nlohmann/json.hpp>

#include "host/model/dominate_problem.hpp"
#include "host/model/notation.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

using nlohmann::json;

std::string names_of(const std::vector<Square>& squares, Size size) {
  std::string names;
  for (const Square square : squares) names += (names.empty() ? "" : ",") + square_name(square, size);
  return names;
}

std::vector<Square> squares_named(const std::string& names, Size size) {
  return names.empty() ? std::vector<Square>() : parse_squares(names, size);
}

// Visits each of the problem's flags with its key.
void for_each_flag(auto& problem, auto visit) {
  visit("first", problem.first);
  visit("total", problem.attack.total);
  visit("torus", problem.attack.torus);
  visit("x_ray", problem.attack.x_ray);
  visit("independent", problem.independent);
  visit("quadrants", problem.quadrants);
  visit("most", problem.most);
  visit("every_placement", problem.every_placement);
  visit("attacks", problem.attacks);
}

json entry_for(const DominateProblem& problem) {
  json entry;
  entry["size"] = size_name(problem.size);
  entry["pieces"] = letters_of(problem.pieces);
  entry["piece"] = letters_of({problem.piece});
  entry["method"] = name_of(problem.method);
  entry["show"] = problem.show;
  for_each_flag(problem, [&](const char* key, bool flag) {
    if (flag) entry[key] = true;
  });
  if (problem.max_safe) entry["max_safe"] = *problem.max_safe;
  if (problem.bishops != Bishops::any) entry["bishops"] = name_of(problem.bishops);
  for (const PlacedPiece placed : problem.where.place) {
    entry["place"].push_back(letters_of({placed.piece}) + square_name(placed.square, problem.size));
  }
  if (!problem.where.forbid.empty()) entry["forbid"] = names_of(problem.where.forbid, problem.size);
  if (problem.where.only) entry["only"] = names_of(*problem.where.only, problem.size);
  return entry;
}

DominateProblem problem_in(const json& entry) {
  const auto text = [&](const char* key) { return entry.at(key).get<std::string>(); };
  DominateProblem problem{.size = parse_size(text("size"))};
  for (const char letter : text("pieces")) problem.pieces.push_back(parse_piece(letter));
  problem.piece = parse_piece(text("piece")[0]);
  problem.method = dominate_method_named(text("method"));
  problem.show = entry.at("show").get<std::size_t>();
  for_each_flag(problem, [&](const char* key, bool& flag) { flag = entry.contains(key); });
  if (entry.contains("max_safe")) problem.max_safe = entry["max_safe"].get<int>();
  if (entry.contains("bishops")) problem.bishops = bishops_named(text("bishops"));
  for (const json& name : entry.value("place", json::array())) {
    problem.where.place.push_back(parse_placed_pieces(name.get<std::string>(), problem.size).front());
  }
  if (entry.contains("forbid")) problem.where.forbid = squares_named(text("forbid"), problem.size);
  if (entry.contains("only")) problem.where.only = squares_named(text("only"), problem.size);
  return problem;
}

}  // namespace

std::string describe(const Request& request) {
  json description;
  description["problems"] = json::array();
  for (const DominateProblem& problem : request.problems) description["problems"].push_back(entry_for(problem));
  if (request.cell_time_limit) description["cell_time_limit"] = *request.cell_time_limit;
  return description.dump();
}

Request read_request(const std::string& description) {
  try {
    const json parsed = json::parse(description);
    Request request;
    for (const json& entry : parsed.at("problems")) request.problems.push_back(problem_in(entry));
    if (parsed.contains("cell_time_limit")) request.cell_time_limit = parsed["cell_time_limit"].get<double>();
    return request;
  } catch (const json::exception& error) {
    throw InputError(std::string("the journal's domination job cannot be read: ") + error.what());
  }
}

}  // namespace queens
