#include "host/jobs/dominate_certificate.hpp"

#include <fmt/format.h>

#include <mutex>

#include "host/engines/divisions.hpp"
#include "host/engines/engines.hpp"
#include "host/run/machine/hardware.hpp"
#include "host/run/mpi/cluster.hpp"
#include "host/run/recompute.hpp"
#include "host/search/cost_map.hpp"
#include "queens/errors.hpp"

namespace queens {
namespace {

std::string certificate_owner(const Job& job, const RunOptions& options) {
  const Shard shard = options.shard.value_or(Shard{});
  return fmt::format("{} {}/{}", without_display(job).description, shard.index, shard.count);
}

// Does this run's share of the search, with no journal, and drops the tallies.
void run_unrecorded(Search& search, Executor& executor) {
  constexpr std::size_t chunk_parts = 256;
  const Outline outline = search.outline();
  const Poll poll = executor.poll();
  const std::optional<Shard>& shard = executor.options().shard;
  Spans left = shard ? CostMap(search, outline.units, poll).shards(shard->count, poll)[shard->index]
                     : Spans{whole_units(0, outline.units)};
  std::mutex mutex;
  const auto next_chunk = [&] {
    const std::scoped_lock lock(mutex);
    std::vector<Part> parts;
    expand(search, left, chunk_parts, parts);
    return parts;
  };
  std::atomic<bool> abandoned = false;
  const auto work = [&](std::size_t /*thread*/) {
    const auto worker = search.cpu_worker();
    for (auto parts = next_chunk(); !parts.empty() && !abandoned; parts = next_chunk())
      recompute(*worker, parts, outline.goal.bound, [&] { return abandoned.load(); });
  };
  run_threads(Hardware(executor.options(), {}).cpu_allocation().members.size(), work, poll, abandoned);
}

}  // namespace

DominateProblem certifiable(DominateProblem problem, const RunOptions& options) {
  if (options.backend == Backend::gpu || !options.devices.empty())
    throw InputError("`certificate` is written only by the CPU");
  if (options.use_mpi && join_cluster() != nullptr)
    throw InputError("`certificate` is written by one process; give each a `shard` and a file of its own");
  if (!options.journal.empty() &&
      weakly_canonical(absolute(options.journal)) == absolute(options.certificate).lexically_normal())
    throw InputError("`certificate` and `journal` need a file each");
  if (problem.method != DominateMethod::automatic && problem.method != DominateMethod::lines)
    throw InputError("`certificate` needs `method` lines");
  if (const auto why = engine_named(problem, "lines").why_not(problem))
    throw InputError("`certificate` needs `method` lines, which does not apply, since " + *why);
  problem.method = DominateMethod::lines;
  return problem;
}

Certifier::Certifier(const Job& job, Executor& executor)
    : executor_(executor),
      certificate_(executor.options().certificate, certificate_owner(job, executor.options()), executor.poll()) {}

void Certifier::ask(const DominateProblem& problem) {
  lines::Problem asked = for_lines(problem);
  asked.queens = static_cast<int>(problem.pieces.size());
  certificate_.ask(asked, problem.pieces.empty() ? problem.max_safe.value_or(0) : problem.max_safe, problem.first);
}

void Certifier::add_witness(const DominateProblem& problem, const Placement& placement) {
  certificate_.add_witness(for_lines(problem), placement);
}

Outcome Certifier::run(const DominateProblem& problem, const SearchRecipe& recipe, const SearchId& id,
                       const SearchLimits& limits) {
  const auto division = division_from<lines::Division>(recipe.division);
  lines::Proving proving{&certificate_, recipe.goal.bound};
  Outcome outcome = executor_.run(*lines::make_search(for_lines(problem), recipe.goal, division, proving), id, limits);
  const bool has_witness = recipe.goal.kind == Goal::Kind::first && !outcome.tally.by_score.empty();
  if (outcome.report.resumed_seconds == 0 || outcome.given_up || has_witness) return outcome;

  // The journal may hold parts that the certificate does not: it was lost, or a pipe, or not asked for at first.
  proving.only_unproved = true;
  run_unrecorded(*lines::make_search(for_lines(problem), {Goal::Kind::all, outcome.tally.bound, 0}, division, proving),
                 executor_);
  return outcome;
}

}  // namespace queens
