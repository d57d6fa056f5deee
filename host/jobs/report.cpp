#include "queens/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "host/jobs/jobs.hpp"
#include "host/jobs/merger.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/count_problem.hpp"
#include "host/model/published_counts.hpp"
#include "host/run/runner.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

// A count's job without the choices that leave its solutions the same.
Job bare_count(std::vector<CountProblem> problems) {
  for (CountProblem& problem : problems) {
    problem.method = CountMethod::automatic;
    problem.variant = 0;
    problem.unique = false;
  }
  return count_job(problems);
}

bool same_questions(const Job& one, const Job& other) {
  if (one.command != "count" || other.command != "count") return same_problems(one, other);
  return bare_count(count_problems(one)) == bare_count(count_problems(other));
}

bool is_classic(const CountProblem& problem) {
  return problem.size.is_square() && bare_count({problem}) == bare_count({checked(CountProblem{problem.size})});
}

bool same_pass(const Contents& one, const Contents& other) {
  if (!same_problems(one.job, other.job)) return false;
  // Format 1 stored no recipes.
  if (one.recipes.empty() || other.recipes.empty()) return without_display(one.job) == without_display(other.job);
  return std::ranges::all_of(one.recipes, [&](const auto& entry) {
    const auto same = other.recipes.find(entry.first);
    return same == other.recipes.end() || same->second == entry.second ||
           common_recipe(recipe_from(same->second), recipe_from(entry.second));
  });
}

struct PassJournals {
  Contents heading;  // of the first
  std::vector<std::filesystem::path> paths;
};

std::vector<PassJournals> sort_into_passes(std::span<const std::filesystem::path> paths) {
  std::vector<PassJournals> passes;
  for (const std::filesystem::path& path : distinct_files(paths)) {
    Contents heading = Journal(path, RunLock::Mode::look).take_contents();
    heading.searches = {};
    if (!passes.empty() && !same_questions(passes[0].heading.job, heading.job)) {
      throw InputError(fmt::format("the journals {} and {} are of different problems, and a report is of one",
                                   passes[0].paths[0].string(), path.string()));
    }
    auto pass =
        std::ranges::find_if(passes, [&](const PassJournals& known) { return same_pass(known.heading, heading); });
    if (pass == passes.end()) pass = passes.insert(pass, {std::move(heading)});
    pass->paths.push_back(path);
  }
  return passes;
}

// Journals may overlap, so a unit counts once, and its parts only if nobody has it whole.
std::vector<LayerSubtotal> layers_of(const Search& search, const Outline& outline, const Records& records) {
  if (outline.units == 0 || !search.layer(0)) return {};
  std::map<int, LayerSubtotal> layers;
  std::vector<bool> whole(outline.units);
  std::set<Part> parts;
  for (const bool in_parts : {false, true}) {
    for (const Record& record : records) {
      if (record.part.has_value() != in_parts) continue;
      for_each_result(record, [&](const Delivery& result) {
        const std::uint64_t unit = result.part.unit;
        if (whole.at(unit) || (in_parts && !parts.insert(result.part).second)) return;
        whole[unit] = !in_parts;
        const int number = *search.layer(unit);
        LayerSubtotal& layer = layers.try_emplace(number, LayerSubtotal{number, {unit, unit}}).first->second;
        layer.units = {std::min(layer.units.first, unit), std::max(layer.units.last, unit)};
        layer.weight += result.tally.weight();
      });
    }
  }
  std::vector<LayerSubtotal> all;
  all.reserve(layers.size());
  for (const auto& [number, layer] : layers) all.push_back(layer);
  return all;
}

void note_authors(const Contents& contents, Pass& pass) {
  std::set<std::string> versions;
  for (const StoredSearch& search : contents.searches) {
    pass.seconds += search.status.seconds;
    add_units_by_device(search.records, pass.devices);
    for (const Record& record : search.records) {
      std::istringstream words(record.sources);
      for (std::string source; words >> source;) versions.insert(source.substr(source.rfind('@') + 1));
    }
  }
  pass.versions.assign_range(versions);
  pass.history = read_history(contents.history);
}

Pass read_pass(const std::vector<std::filesystem::path>& paths, const RunOptions& options) {
  Pass pass{paths};
  Merger merger(options, [&](Search& search, const Outline& outline, const StoredSearch* stored) {
    if (stored == nullptr) return;
    SearchAccount& account = pass.searches.emplace_back(SearchAccount{merger.index_of(*stored), stored->status});
    account.layers = layers_of(search, outline, stored->records);
    if (!stored->records.empty()) account.first_unit = std::ranges::min(stored->records, {}, &Record::unit).unit;
  });
  for (const std::filesystem::path& path : paths) {
    Journal journal(path, RunLock::Mode::look);
    merger.add(journal);
  }
  const auto keep = [&](const DominateResult& result) { pass.placements.push_back(result); };
  merger.pose({[&](const CountResult& result) { pass.counts.push_back(result); }, keep, keep});
  if (const std::string missing = merger.missing(); !missing.empty())
    throw std::runtime_error(
        fmt::format("no report, since the pass of {} is not whole: {}", paths[0].string(), missing));
  // A sweep's cells come cheapest first, which depends on the method.
  std::ranges::stable_sort(pass.placements, {}, [](const DominateResult& cell) {
    return std::pair(cell.problem.size, cell.problem.pieces.size());
  });
  pass.description = merger.contents().job.description;
  note_authors(merger.contents(), pass);
  return pass;
}

bool same_answers(const Pass& one, const Pass& other) {
  const auto same_count = [](const CountResult& a, const CountResult& b) {
    return a.solutions == b.solutions && (!a.classes || !b.classes || a.classes == b.classes);
  };
  const auto same_best = [](const DominateResult& a, const DominateResult& b) {
    return !a.complete || !b.complete ||
           (a.pieces == b.pieces && a.safe == b.safe && a.counts == b.counts && a.by_safe == b.by_safe);
  };
  return std::ranges::equal(one.counts, other.counts, same_count) &&
         std::ranges::equal(one.placements, other.placements, same_best);
}

std::optional<Count> count_kept_by_half_turn(Size size, const RunOptions& options) {
  const CountProblem problem = checked(CountProblem{.size = size, .unique = true, .method = CountMethod::backtrack});
  Runner runner(options, count_job({&problem, 1}));
  for (const SearchRecipe& recipe : plan(problem, {}, runner.poll()).searches) {
    if (recipe.symmetry != Symmetry::half_turn) continue;
    const auto search = make_search(problem, recipe);
    const Count kept = runner.run(*search, {}, {}).tally.weight() / search->outline().denominator;
    check_published(puzzle_of(problem), Quantity::kept_by_half_turn, kept);
    return kept;
  }
  return {};
}

void check_classic_count(const CountResult& result, const RunOptions& options, std::vector<ReportCheck>& checks) {
  const int side = result.problem.size.rows;
  const Count solutions = *result.solutions;
  if (const auto known = published(puzzle_of(result.problem), Quantity::solutions)) {
    checks.push_back({"published", fmt::format("Q({}) equals {}, which {} gives", side, known->value, known->source),
                      known->value == solutions});
  }
  // Past 1x1 no reflection keeps a solution, so those that no half turn keeps come in classes of 8.
  if (const auto kept = count_kept_by_half_turn(result.problem.size, options)) {
    checks.push_back(
        {"half_turn",
         fmt::format("Q({}) equals the half-turn count modulo 8: it leaves {}, and the {} solutions that a "
                     "half turn keeps, counted for this report, leave {}",
                     side, solutions % 8, *kept, *kept % 8),
         solutions % 8 == *kept % 8});
  }
}

}  // namespace

RefereeReport referee_report(std::span<const std::filesystem::path> paths, const RunOptions& options) {
  if (paths.empty()) throw InputError("there are no journals to report on");
  const RunOptions own{.backend = options.backend,
                       .threads = options.threads,
                       .devices = options.devices,
                       .memory = options.memory,
                       .time_limit = options.time_limit,
                       .on_progress = options.on_progress,
                       .on_note = options.on_note,
                       .cancelled = options.cancelled};
  RefereeReport report{stamp_now()};
  for (const auto& [heading, journals] : sort_into_passes(paths)) {
    report.command = heading.job.command;
    report.passes.push_back(read_pass(journals, own));
  }
  if (report.passes.size() > 1) {
    report.agree = std::ranges::all_of(report.passes, [&](const Pass& one) {
      return std::ranges::all_of(report.passes, [&](const Pass& other) { return same_answers(one, other); });
    });
    report.checks.push_back(
        {"passes", fmt::format("The {} passes give the same answers", report.passes.size()), *report.agree});
  }
  for (const CountResult& result : report.passes[0].counts) {
    if (is_classic(result.problem)) check_classic_count(result, own, report.checks);
  }
  return report;
}

}  // namespace queens
