#include "host/model/job.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/model/count_problem.hpp"
#include "host/model/dominate_problem.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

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

json entry_for(const CountProblem& problem) {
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
  if (!problem.where.wall.empty()) entry["wall"] = to_pairs(problem.where.wall);
  if (problem.piece != Piece::queen) entry["piece"] = letters_of({problem.piece});
  if (problem.how_many != HowMany::one) entry["how_many"] = problem.how_many == HowMany::all ? "all" : "most";
  if (problem.symmetry != Rotation::none) entry["symmetry"] = name_of(problem.symmetry);
  if (problem.by_square) entry["by_square"] = true;
  return entry;
}

CountProblem count_problem_in(const json& entry) {
  CountProblem problem{.size = {entry.at("rows").get<int>(), entry.at("columns").get<int>()},
                       .queens = entry.at("queens").get<int>(),
                       .torus = entry.at("torus").get<bool>(),
                       .unique = entry.at("unique").get<bool>(),
                       .method = count_method_named(entry.at("method").get<std::string>()),
                       .variant = entry.at("variant").get<int>()};
  problem.piece = piece_named(entry.value("piece", "Q"));
  if (entry.contains("how_many")) problem.how_many = entry["how_many"] == "all" ? HowMany::all : HowMany::most;
  problem.symmetry = rotation_named(entry.value("symmetry", "none"));
  problem.by_square = entry.contains("by_square");
  problem.where.wall = from_pairs(entry.value("wall", json::array()));
  for (const Square square : from_pairs(entry.at("place"))) problem.where.place.push_back({square, problem.piece});
  problem.where.forbid = from_pairs(entry.at("forbid"));
  if (entry.contains("only")) problem.where.only = from_pairs(entry.at("only"));
  return problem;
}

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
  visit("connected", problem.connected);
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
  if (!problem.where.wall.empty()) entry["wall"] = names_of(problem.where.wall, problem.size);
  if (problem.where.cover) entry["cover"] = names_of(*problem.where.cover, problem.size);
  return entry;
}

DominateProblem dominate_problem_in(const json& entry) {
  const auto text = [&](const char* key) { return entry.at(key).get<std::string>(); };
  DominateProblem problem{.size = parse_size(text("size"), max_lines_side)};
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
  if (entry.contains("wall")) problem.where.wall = squares_named(text("wall"), problem.size);
  if (entry.contains("cover")) problem.where.cover = squares_named(text("cover"), problem.size);
  return problem;
}

// A rule that this version passed over would make it another problem.
void require_known_keys(const json& stored, const json& understood) {
  for (const auto& [key, value] : stored.items()) {
    if (!understood.contains(key))
      throw InputError("the journal's job has '" + key + "', and needs a newer version of queens");
  }
}

auto read_job(const Job& job, auto read) {
  try {
    return read(json::parse(job.description));
  } catch (const json::exception& error) {
    throw InputError("the journal's " + job.command + " job cannot be read: " + error.what());
  }
}

Job without(const Job& job, std::initializer_list<const char*> keys) {
  return read_job(job, [&](json request) {
    const auto strip = [&](json& object) {
      for (const char* const key : keys) object.erase(key);
    };
    if (request.is_object()) strip(request);
    for (json& entry : request.contains("problems") ? request["problems"] : request) strip(entry);
    return Job{job.command, request.dump()};
  });
}

}  // namespace

Job count_job(std::span<const CountProblem> problems) {
  json entries = json::array();
  for (const CountProblem& problem : problems) entries.push_back(entry_for(problem));
  return {"count", entries.dump()};
}

std::string describe(const DominateRequest& request) {
  json description;
  description["problems"] = json::array();
  for (const DominateProblem& problem : request.problems) description["problems"].push_back(entry_for(problem));
  if (request.cell_time_limit) description["cell_time_limit"] = *request.cell_time_limit;
  return description.dump();
}

std::vector<CountProblem> count_problems(const Job& job) {
  return read_job(job, [](const json& entries) {
    std::vector<CountProblem> problems;
    for (const json& entry : entries)
      require_known_keys(entry, entry_for(problems.emplace_back(checked(count_problem_in(entry)))));
    return problems;
  });
}

DominateRequest dominate_request(const Job& job) {
  return read_job(job, [&](const json& description) {
    DominateRequest request;
    for (const json& entry : description.at("problems")) {
      request.problems.push_back(checked(dominate_problem_in(entry), job.command == "sweep"));
      require_known_keys(entry, entry_for(request.problems.back()));
    }
    if (description.contains("cell_time_limit")) request.cell_time_limit = description["cell_time_limit"].get<double>();
    return request;
  });
}

Job without_display(const Job& job) { return without(job, {"show", "every_placement", "attacks", "cell_time_limit"}); }

bool same_problems(const Job& one, const Job& other) {
  return one == other || without(without_display(one), {"method"}) == without(without_display(other), {"method"});
}

}  // namespace queens
