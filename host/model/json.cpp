#include "queens/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "config.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

using Json = nlohmann::ordered_json;

void add_where(const Where& where, Size size, bool letters, Json& line) {
  if (!where.place.empty()) line["place"] = names(where.place, size, letters);
  if (!where.forbid.empty()) line["forbid"] = names(where.forbid, size);
  if (where.only) line["only"] = names(*where.only, size);
  if (!where.wall.empty()) line["wall"] = names(where.wall, size);
  if (where.cover) line["cover"] = names(*where.cover, size);
}

Json board_json(const DominateBoard& board, Size size) {
  Json line;
  line["fen"] = fen(size, board.placement);
  line["safe_squares"] = names(board.safe_squares, size);
  line["orbit"] = board.orbit;
  line["finishers"] = names(board.finishers, size);
  if (!board.attacks.empty()) line["attacks"] = board.attacks;
  return line;
}

void add_counts(DominateCounts counts, Json& line) {
  line["placements"] = to_string(counts.placements);
  line["classes"] = to_string(counts.classes);
}

void add_rules(const DominateProblem& problem, Json& line) {
  line["independent"] = problem.independent;
  line["total"] = problem.attack.total;
  line["quadrants"] = problem.quadrants;
  line["most"] = problem.most;
  line["torus"] = problem.attack.torus;
  line["x_ray"] = problem.attack.x_ray;
  if (problem.bishops != Bishops::any) line["bishops"] = name_of(problem.bishops);
  if (problem.max_safe) line["max_safe"] = *problem.max_safe;
  if (problem.pieces.empty()) line["piece"] = letters_of({problem.piece});
  if (problem.connected) line["connected"] = true;
  if (problem.first) line["first"] = true;
  add_where(problem.where, problem.size, /*letters=*/true, line);
}

bool knows_pieces(const DominateResult& result) { return result.safe || !result.pieces.empty(); }

std::string json_list(const auto& items, const auto& write) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ",") + write(item);
  return '[' + text + ']';
}

}  // namespace

std::string to_json(const CountResult& result) {
  const CountProblem& problem = result.problem;
  Json line;
  line["rows"] = problem.size.rows;
  line["columns"] = problem.size.columns;
  line["complete"] = result.complete;
  if (result.solutions) line["solutions"] = to_string(*result.solutions);
  if (result.classes) line["classes"] = to_string(*result.classes);
  if (!result.remark.empty()) line["remark"] = result.remark;
  for (const std::vector<Count>& row : result.by_square) {
    Json& cells = line["by_square"].emplace_back(Json::array());
    for (const Count solutions : row) cells.push_back(to_string(solutions));
  }
  line["method"] = result.theorem.empty() ? name_of(problem.method) : "theorem";
  if (!result.theorem.empty()) line["theorem"] = result.theorem;
  line["backend"] = result.report.backend;
  line["seconds"] = result.report.seconds;
  if (result.report.resumed_seconds > 0) line["resumed_seconds"] = result.report.resumed_seconds;
  if (problem.method == CountMethod::split) line["variant"] = problem.variant;
  line["queens"] = *problem.queens;
  line["piece"] = letters_of({problem.piece});
  line["number"] = *problem.queens;
  if (problem.symmetry != Rotation::none) line["symmetry"] = name_of(problem.symmetry);
  line["torus"] = problem.torus;
  add_where(problem.where, problem.size, /*letters=*/false, line);
  line["version"] = config::version;
  return line.dump();
}

std::string to_json(const DominateResult& result) {
  const DominateProblem& problem = result.problem;
  Json line;
  line["rows"] = problem.size.rows;
  line["columns"] = problem.size.columns;
  line["complete"] = result.complete;
  if (knows_pieces(result) || result.complete) {
    line["pieces"] = knows_pieces(result) ? Json(letters_of(result.pieces)) : Json();
    line["number"] = knows_pieces(result) ? Json(result.pieces.size()) : Json();
  }
  if (result.number_at_most) line["number_at_most"] = *result.number_at_most;
  if (result.safe_so_far) line[problem.most ? "safe_at_least" : "safe_at_most"] = *result.safe_so_far;
  if (result.complete) {
    line["safe"] = result.safe ? Json(*result.safe) : Json();
    if (result.counts) add_counts(*result.counts, line);
    if (result.counts && problem.max_safe) {
      line["by_safe"] = Json::object();
      line["classes_by_safe"] = Json::object();
    }
    for (const auto& [safe, counts] : result.by_safe) {
      line["by_safe"][std::to_string(safe)] = to_string(counts.placements);
      line["classes_by_safe"][std::to_string(safe)] = to_string(counts.classes);
    }
    line["boards"] = Json::array();
    if (result.counts) line["boards_truncated"] = result.boards_truncated;
    if (result.boards_kept) line["boards_kept"] = *result.boards_kept;
  }
  add_rules(problem, line);
  line["method"] = result.method;
  line["backend"] = result.report.backend;
  line["seconds"] = result.report.seconds;
  if (result.report.resumed_seconds > 0) line["resumed_seconds"] = result.report.resumed_seconds;
  line["version"] = config::version;
  // There may be millions of boards, and as a tree of values they would take ten times the memory of their text.
  std::string text = line.dump();
  if (result.boards.empty()) return text;
  constexpr std::string_view opening = R"("boards":[)";
  const std::string rest = text.substr(text.find(opening) + opening.size());
  text.resize(text.size() - rest.size());
  for (const DominateBoard& board : result.boards) (text += board_json(board, problem.size).dump()) += ',';
  text.pop_back();
  return std::move(text) + rest;
}

// A file may hold a million positions, so this is put together directly. No text of the user's reaches it.
std::string to_json(const CheckedPosition& checked) {
  const auto& [size, pieces, notation, line] = checked.position;
  const CheckResult& result = checked.result;
  const auto square = [&](Square at) { return '"' + square_name(at, checked.position.size) + '"'; };
  std::string letters;
  for (const Piece kind : pieces_by_rank())
    letters.append(std::ranges::count(pieces, kind, &PlacedPiece::piece), static_cast<char>(kind));

  std::string text = fmt::format(R"({{"rows":{},"columns":{},"pieces":"{}","fen":"{}","notation":"{}","line":{})",
                                 size.rows, size.columns, letters, fen(size, pieces), notation, line);
  text += fmt::format(
      R"(,"safe":{},"safe_squares":{},"attacking_pairs":{},"pairs":{},"lists_truncated":{})", result.safe,
      json_list(result.safe_squares, square), result.attacking_pairs,
      json_list(result.pairs, [&](auto pair) { return '[' + square(pair.first) + ',' + square(pair.second) + ']'; }),
      result.safe > result.safe_squares.size() || result.attacking_pairs > result.pairs.size());
  text += fmt::format(R"(,"solves_queens":{},"dominates":{},"total":{},"torus":{},"x_ray":{})", result.solves_queens,
                      result.dominates, checked.rules.total, checked.rules.torus, checked.rules.x_ray);
  if (!checked.where.wall.empty()) text += R"(,"wall":)" + json_list(checked.where.wall, square);
  if (checked.where.cover) text += R"(,"cover":)" + json_list(*checked.where.cover, square);
  for (const auto& [rule, kept] : checked.verdicts)
    text += fmt::format(R"(,"keeps_{}":{})", rule.substr(0, rule.find(' ')), kept);
  for (auto row = checked.attacks.begin(); row != checked.attacks.end(); row += size.columns) {
    text += fmt::format("{}[{}]", row == checked.attacks.begin() ? R"(,"attacks":[)" : ",",
                        fmt::join(row, row + size.columns, ","));
  }
  return text + fmt::format(R"({},"version":"{}"}})", checked.attacks.empty() ? "" : "]", config::version);
}

std::string to_json(const Estimate& estimate) {
  const std::string stages = json_list(estimate.stages, [](const StageEstimate& stage) {
    return fmt::format(R"({{"label":"{}","number":{},"estimated_seconds":{:.4g},"is_enough":{}}})", stage.label,
                       stage.number, stage.seconds, stage.is_enough);
  });
  return fmt::format(R"({{"estimated_seconds":{:.4g},"low":{:.4g},"high":{:.4g}{}}})", estimate.seconds, estimate.low,
                     estimate.high, estimate.stages.empty() ? "" : R"(,"stages":)" + stages);
}

std::string to_json(const Host& host, const Gpus& gpus) {
  Json all{{"host", host.name}, {"cores", host.cores}, {"free_memory", host.free_memory}};
  all["gpus"] = Json::array();
  for (const Gpu& gpu : gpus.usable) {
    all["gpus"].push_back({{"index", gpu.index},
                           {"name", gpu.name},
                           {"capability", gpu.capability},
                           {"multiprocessors", gpu.multiprocessors},
                           {"memory", gpu.memory}});
  }
  if (gpus.usable.empty()) all["why_no_gpu"] = gpus.why_none;
  return all.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void write_json(const SolveProblem& problem, const SolveResult& result,
                const std::function<void(std::string_view)>& write) {
  write(fmt::format(R"({{"rows":{0},"columns":{0},"queens":{1})", problem.size, result.queens.empty() ? "null" : "["));
  constexpr std::size_t longest_entry = 11;
  std::array<char, 1024> buffer{};
  char* end = buffer.data();
  for (const int& column : result.queens) {
    end = std::to_chars(end, end + longest_entry, column).ptr;
    *end++ = &column == &result.queens.back() ? ']' : ',';
    if (end + longest_entry >= buffer.end()) write({buffer.data(), std::exchange(end, buffer.data())});
  }
  write({buffer.data(), end});
  write(fmt::format(R"(,"seed":{},"attempts":{},"method":"{}","version":"{}"}})", result.seed, result.attempts,
                    problem.method == SolveMethod::shuffle ? "shuffle" : "repair", config::version));
}

}  // namespace queens
