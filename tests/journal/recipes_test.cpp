// Stored work must not depend on how the running program is tuned.
#include <fmt/format.h>

#include "host/jobs/jobs.hpp"
#include "host/jobs/merger.hpp"
#include "host/run/runner.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;

// Far from the defaults in every choice that a recipe records.
Tuning odd_tuning() {
  Tuning tuning;
  tuning.split.placements = 20;
  tuning.split.ds_per_unit = 3;
  tuning.backtrack = {.most_nodes = 700, .most_units = 9, .subtrees_per_part = 5, .probes = 7, .layout_overhead = 3};
  tuning.lines.unit_depth = 5;
  tuning.squares.smallest_divided = 20;
  tuning.squares.nodes_per_sample = 100;
  tuning.squares.cooling_stages = 1;
  tuning.squares.node_cost = 5000;
  tuning.placed_for_backtracking = 1;
  tuning.negligible_seconds = 1e-6;
  tuning.witness_share = 0;
  tuning.bound_ratio = 1.5;
  return tuning;
}

// A runner whose one worker fails once it has done so many parts.
class FailingRunner final : public Executor {
 public:
  FailingRunner(const RunOptions& options, const Job& job, std::uint64_t parts)
      : runner_(options, job), allowed_(parts) {}

  Recipe recipe(const Question& question, const std::function<Recipe()>& plan) override {
    Recipe chosen = runner_.recipe(question, plan);
    recipes += to_text(chosen);
    return chosen;
  }
  Outcome run(Search& search, const SearchId& id, const SearchLimits& limits) override {
    Counted counted(search, *this);
    return runner_.run(counted, id, limits);
  }
  Poll poll() override { return runner_.poll(); }
  const RunOptions& options() const override { return runner_.options(); }
  std::uint64_t memory() const override { return runner_.memory(); }

  std::uint64_t parts_done = 0;
  std::string recipes;

 private:
  struct CountingWorker final : Worker {
    CountingWorker(std::unique_ptr<Worker> real, FailingRunner& owner) : worker(std::move(real)), runner(owner) {}
    void run(std::span<const Part> parts, Control& control) override {
      const auto allowed = parts.first(std::min<std::size_t>(parts.size(), runner.allowed_ - runner.parts_done));
      if (!allowed.empty()) worker->run(allowed, control);
      runner.parts_done += allowed.size();
      if (allowed.size() < parts.size()) throw std::runtime_error("the power failed");
    }
    std::unique_ptr<Worker> worker;
    FailingRunner& runner;
  };
  struct Counted final : Search {
    Counted(Search& real, FailingRunner& owner) : search(real), runner(owner) {}
    Outline outline() const override { return search.outline(); }
    std::uint32_t parts(std::uint64_t unit) const override { return search.parts(unit); }
    std::uint64_t cost(std::uint64_t unit) const override { return search.cost(unit); }
    void prepare(std::uint64_t memory, int workers) override { search.prepare(memory, workers); }
    std::unique_ptr<Worker> cpu_worker() override {
      return std::make_unique<CountingWorker>(search.cpu_worker(), runner);
    }
    std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return nullptr; }
    std::unique_ptr<Worker> audit_worker() override { return nullptr; }
    Search& search;
    FailingRunner& runner;
  };

  Runner runner_;
  std::uint64_t allowed_;
};

// What was found, without how.
struct Answers {
  OnResults callbacks() {
    const auto add = [this](auto result) {
      result.report = {};
      if constexpr (requires { result.method; }) result.method.clear();
      result.problem.method = {};
      lines.insert(to_json(result));
    };
    return {add, add, add};
  }
  std::multiset<std::string> lines;
};

std::multiset<std::string> pose(const Job& job, Executor& executor, const Tuning& tuning) {
  Answers answers;
  if (job.command == "count") pose_count(job, executor, answers.callbacks().count, tuning);
  if (job.command != "count") pose_dominate(job, executor, answers.callbacks().dominate, tuning);
  return answers.lines;
}

Job counting(const CountProblem& problem) { return count_job({&problem, 1}); }

Job dominating(int side, int queens, DominateMethod method = DominateMethod::automatic) {
  return {"dominate",
          describe({{{.size = {side, side}, .pieces = std::vector(queens, Piece::queen), .method = method}}})};
}

}  // namespace

TEST_CASE("a run resumes, merges and passes an audit under another tuning, and does no part twice") {
  const Job job =
      GENERATE(counting({.size = {12, 12}, .unique = true}), counting({.size = {11, 11}}),
               counting({.size = {11, 11}, .where = {.place = {{{3, 4}}}}}),
               counting({.size = {10, 10}, .method = CountMethod::backtrack}), dominating(8, 0), dominating(9, 4),
               dominating(8, 4, DominateMethod::squares), dominating(9, 4, DominateMethod::lines));
  const bool odd_first = GENERATE(true, false);
  CAPTURE(job.description, odd_first);
  const Tuning first = odd_first ? odd_tuning() : Tuning();
  const Tuning second = odd_first ? Tuning() : odd_tuning();
  const ScratchFolder scratch;
  RunOptions options{.backend = Backend::cpu, .threads = 1};
  FailingRunner by_first(options, job, UINT64_MAX);
  FailingRunner by_second(options, job, UINT64_MAX);
  const auto expected = pose(job, by_first, first);
  REQUIRE(pose(job, by_second, second) == expected);
  REQUIRE(by_first.recipes != by_second.recipes);

  options.journal = scratch.path() / "journal";
  {
    FailingRunner stopped(options, job, by_first.parts_done - 1);
    REQUIRE_THROWS_WITH(pose(job, stopped, first), "the power failed");
  }
  {
    FailingRunner resumed(options, job, UINT64_MAX);
    CHECK(pose(job, resumed, second) == expected);
    CHECK(resumed.recipes == by_first.recipes);
    CHECK(resumed.parts_done == 1);
  }
  Answers merged;
  CHECK(merge({&options.journal, 1}, merged.callbacks()).missing.empty());
  CHECK(merged.lines == expected);
  CHECK(audit(options.journal, 3).audited > 0);
}

TEST_CASE("shards under different recipes do not merge, and a copy of a journal carries its recipe") {
  const Job job = counting({.size = {11, 11}});
  const ScratchFolder scratch;
  const std::array paths{scratch.path() / "0", scratch.path() / "1"};
  const auto run_shard = [&](int index, const Tuning& tuning) {
    Runner runner({.backend = Backend::cpu, .journal = paths[index], .shard = Shard{index, 2}}, job);
    pose(job, runner, tuning);
    runner.finish();
  };
  run_shard(0, odd_tuning());
  run_shard(1, {});
  CHECK_THROWS_WITH(merge(paths, {}), Contains("divide the work of problem 0 differently"));
  std::filesystem::copy_file(paths[0], paths[1], std::filesystem::copy_options::overwrite_existing);
  run_shard(1, {});
  Count solutions = 0;
  merge(paths, {[&](const CountResult& result) { solutions = *result.solutions; }});
  CHECK(solutions == 2680);
}

TEST_CASE("a recipe that this version does not wholly understand is refused") {
  const CountProblem problem{.size = {8, 8}};
  CHECK_THROWS_WITH(make_search(problem, {"quantum", {}, "{}"}), Contains("newer version"));
  CHECK_THROWS_WITH(make_search(problem, {"split", {}, R"({"layers":[],"later":1})"}), Contains("newer version"));
  CHECK_THROWS_WITH(recipe_from(R"({"later":1,"searches":[]})"), Contains("newer version"));
  CHECK_THROWS_AS(recipe_from("{"), InputError);
}

TEST_CASE("a sum past 128 bits is refused") {
  Tally tally = Tally::of(~Count{0});
  CHECK_THROWS_AS(tally.add(Tally::of(1), {}), InputError);
}

}  // namespace queens::test
