#include "host/pictures/headlines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/pictures/where_text.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

std::string safe_name(int safe) { return safe == 0 ? "no safe square" : counted(safe, "safe square"); }

std::string answer_text(const DominateResult& result) {
  const DominateProblem& problem = result.problem;
  if (!result.complete) {
    if (result.number_at_most)
      return "unfinished, it takes at most " + counted(*result.number_at_most, name_of(problem.piece));
    if (!result.safe_so_far) return "unfinished";
    if (result.safe_so_far == 0 && !problem.most) return "unfinished, the best leaves no safe square; no count yet";
    return fmt::format("unfinished, the best leaves at {} {} safe", problem.most ? "least" : "most",
                       *result.safe_so_far);
  }
  const int allowed = problem.max_safe.value_or(0);
  const std::string target = allowed == 0 ? safe_name(0) : "at most " + safe_name(allowed);
  std::string text;
  if (problem.pieces.empty()) {
    if (!result.safe) return fmt::format("no number of {}s leaves {}", name_of(problem.piece), target);
    text = fmt::format("it takes {} to leave {}", pieces_name(result.pieces), target);
  } else if (!result.safe) {
    return problem.max_safe ? "no placement leaves " + (allowed == 0 ? "every square covered" : target)
                            : "there is no legal placement";
  } else {
    text = problem.max_safe && !problem.first ? target : "the best leaves " + safe_name(*result.safe);
  }
  return result.counts ? text + "; " + counts_name(*result.counts) : text;
}

}  // namespace

std::string counts_name(DominateCounts counts) {
  return counted(counts.placements, "placement") + ", " + counted(counts.classes, "class");
}

std::string rate_name(double units_per_second) {
  return units_per_second < 10 ? fmt::format("{:.3g} units/s", units_per_second)
                               : fmt::format("{:.0f} units/s", units_per_second);
}

std::string rules_name(const DominateProblem& problem) {
  std::vector<std::string> rules;
  if (problem.attack.torus) rules.emplace_back("torus");
  if (problem.most) rules.emplace_back("most");
  if (problem.independent) rules.emplace_back("independent");
  if (problem.attack.total) rules.emplace_back("total");
  if (problem.connected) rules.emplace_back("connected");
  if (problem.quadrants) rules.emplace_back("quadrants");
  if (problem.attack.x_ray) rules.emplace_back("x-ray");
  if (problem.bishops != Bishops::any) rules.push_back(fmt::format("bishops {}", name_of(problem.bishops)));
  for (const std::string& phrase : where_phrases(problem.where, problem.size, /*letters=*/true))
    rules.push_back(phrase);
  return fmt::format("{}", fmt::join(rules, ", "));
}

std::string headline(const DominateResult& result) {
  const DominateProblem& problem = result.problem;
  const std::string rules = rules_name(problem);
  return fmt::format("{}{}: {}", problem.pieces.empty() ? size_name(problem.size) : search_label(problem),
                     rules.empty() ? "" : ", " + rules, answer_text(result));
}

std::string headline(const CountResult& result) {
  const CountProblem& problem = result.problem;
  std::string line = search_label(problem);
  if (problem.symmetry != Rotation::none) line += fmt::format(", kept by a {}", name_of(problem.symmetry));
  for (const std::string& phrase : where_phrases(problem.where, problem.size, /*letters=*/false)) line += ", " + phrase;
  line += ": " + (result.complete ? counted(*result.solutions, "solution")
                                  : "this shard is done; `queens merge` on all the journals gives the count");
  if (result.classes) line += ", " + counted(*result.classes, "class");
  if (!result.theorem.empty()) return fmt::format("{} (by {}, with no search)", line, result.theorem);
  return fmt::format("{} ({}{}, {})", line, name_of(problem.method), problem.variant == 0 ? "" : " variant 1",
                     result.report.backend);
}

std::string headline(const Progress& progress) {
  return fmt::format("{}: {:.1f}% done, {}{}", progress.label, 100 * progress.share_done,
                     rate_name(progress.units_per_second),
                     progress.seconds_left ? fmt::format(", {} left", duration_name(*progress.seconds_left)) : "");
}

}  // namespace queens
