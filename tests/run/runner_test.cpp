#include <fstream>
#include <set>

#include "host/run/machine/hardware.hpp"
#include "host/run/machine/host.hpp"
#include "host/run/time_line.hpp"
#include "host/search/bytes.hpp"
#include "host/search/cost_map.hpp"
#include "queens/errors.hpp"
#include "tests/run/toy_search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {

TEST_CASE("every goal gets the plain loop's answer on any number of threads") {
  for (const Goal::Kind kind : {Goal::Kind::all, Goal::Kind::best, Goal::Kind::first}) {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
      ToySearch search;
      search.seed = seed;
      search.the_plan.goal = {kind, static_cast<int>(seed % 5), seed % 4};
      search.the_plan.units = seed * seed * 3;
      search.least_score = static_cast<int>(seed % 3);
      const Outcome outcome = run_job(search, {.backend = Backend::cpu, .threads = 1 + static_cast<int>(seed % 7)});
      CAPTURE(kind, seed);
      CHECK(outcome.complete);
      CHECK(outcome.report.backend == "cpu");
      CHECK(agree(outcome.tally, search.expected(), search.the_plan.goal));
      if (kind != Goal::Kind::first || search.the_plan.goal.boards > 0) CHECK(outcome.tally == search.expected());
    }
  }
}

TEST_CASE("a worker gets the same part of all the units of a batch at once") {
  struct Batched : ToySearch {
    struct Watcher : ToyWorker {
      using ToyWorker::ToyWorker;
      void run(std::span<const Part> parts, Control& control) override {
        for (const Part part : parts) {
          const auto [first, end] = search.batch(part.unit);
          for (std::uint64_t unit = first; unit < end; ++unit) {
            if (!std::ranges::binary_search(parts, Part{unit, part.index})) throw std::runtime_error("a batch was cut");
          }
        }
        ToyWorker::run(parts, control);
      }
    };
    // Of one unit and of six, by turns.
    Units batch(std::uint64_t unit) const override {
      return unit % 7 == 0 ? Units{unit, unit + 1} : Units{unit / 7 * 7 + 1, unit / 7 * 7 + 7};
    }
    std::uint32_t parts(std::uint64_t unit) const override { return ToySearch::parts(batch(unit).first); }
    std::unique_ptr<Worker> cpu_worker() override { return std::make_unique<Watcher>(*this, on_cpu); }
  } search;
  search.the_plan.units = 7 * 40;
  search.the_plan.cpu_chunk_seconds = GENERATE(1e-9, 1e-5, 1.0);
  CHECK(run_job(search, {.backend = Backend::cpu, .threads = GENERATE(1, 3)}).tally == search.expected());
}

TEST_CASE("with paces, progress goes by time, and the time left starts from their guess") {
  ToySearch search;
  search.the_plan.units = 1000;
  const CostMap costs(search, 1000);
  search.the_plan.paces = {{0, 1e-9}, {900, 1e6 / costs.of(whole_units(900, 1000))}};
  const TimeLine line(costs, search.the_plan);
  CHECK(line.total() == Approx(1e6));
  CHECK(line.at(1).unit == 900);

  search.before_part = [](int, const Control& control) {
    while (!control.cancelled()) pause(1000);
  };
  std::optional<double> left;
  RunOptions options{.backend = Backend::cpu, .threads = 2};
  options.on_progress = [&](const Progress& progress) { left = progress.seconds_left; };
  options.cancelled = [&] { return left.has_value(); };
  CHECK_THROWS_AS(run_job(search, options), Stopped);
  CHECK(*left == Approx(5e5).epsilon(0.1));
}

TEST_CASE("a search for one witness does not run to the end") {
  ToySearch search;
  search.the_plan.units = std::uint64_t{1} << 40;
  search.the_plan.goal.kind = Goal::Kind::first;
  CHECK(run_job(search, {.backend = Backend::cpu, .threads = 3}).tally == search.expected());
}

TEST_CASE("a set of parts behaves as a set") {
  std::mt19937 random(5);
  PartSet ranges;
  std::set<std::uint64_t> plain;
  for (int step = 0; step < 3000; ++step) {
    const std::uint64_t first = random() % 60;
    const std::uint64_t end = first + 1 + random() % 3;
    const auto held = static_cast<std::uint64_t>(std::distance(plain.lower_bound(first), plain.lower_bound(end)));
    if (step % 100 == 99) {
      ranges.erase_from({first, 0});
      plain.erase(plain.lower_bound(first), plain.end());
    } else if (held == 0) {
      ranges.insert(whole_units(first, end));
      for (std::uint64_t unit = first; unit < end; ++unit) plain.insert(unit);
    } else {
      REQUIRE(ranges.erase(whole_units(first, end)) == (held == end - first));
      if (held == end - first) plain.erase(plain.lower_bound(first), plain.lower_bound(end));
    }
    std::set<std::uint64_t> listed;
    for (const Span& span : ranges.spans()) {
      for (std::uint64_t unit = span.begin.unit; unit < span.end.unit; ++unit) listed.insert(unit);
    }
    REQUIRE(listed == plain);
  }
}

TEST_CASE("shards partition a search evenly") {
  const std::uint64_t units = GENERATE(as<std::uint64_t>(), 0, 3, 20'000, 600'000, 1'000'000'000'000);
  ToySearch search;
  const CostMap costs(search, units);
  for (const int count : {1, 7, 16}) {
    PartSet left;
    left.insert(whole_units(0, units));
    for (const Spans& shard : costs.shards(count)) {
      CHECK((!shard.empty() || units < static_cast<std::uint64_t>(count)));
      for (const Span& span : shard) REQUIRE(left.erase(span));
      if (units > 3) CHECK(costs.of(shard) == Approx(costs.total() / count).epsilon(0.02));
    }
    CHECK(left.empty());
  }
}

TEST_CASE("a tally survives its encoding, and a cut one is refused") {
  ToySearch search;
  search.least_score = -5;
  Tally tally = search.expected();
  tally.by_score[3].weight = ~Count{0};
  std::string bytes;
  ByteWriter(bytes).tally(tally);
  CHECK(ByteReader(bytes).tally() == tally);
  bytes.pop_back();
  CHECK_THROWS_AS(ByteReader(bytes).tally(), InputError);
}

TEST_CASE("a run reports progress, and stops when told") {
  ToySearch search;
  search.the_plan.units = 1'000'000;
  search.tamper = [](int, Part, Tally&) { pause(200); };
  std::vector<Progress> reports;
  RunOptions options{.backend = Backend::cpu, .threads = 2};

  SECTION("by the caller") {
    options.on_progress = [&](const Progress& progress) { reports.push_back(progress); };
    options.cancelled = [&] { return !reports.empty() && reports.back().share_done > 0; };
    CHECK_THROWS_AS(run_job(search, options), Stopped);
    CHECK(reports.back().ended);
    CHECK(reports.back().share_done < 0.5);
  }
  SECTION("by the job's time limit") {
    options.time_limit = 0.03;
    CHECK_THROWS_AS(run_job(search, options), Stopped);
  }
  SECTION("by the search's own time limit, which leaves the job running") {
    Runner runner(options, toy_job);
    CHECK_FALSE(runner.run(search, {}, {0.03}).complete);
    ToySearch next;
    CHECK(runner.run(next, {{1}}, {1000}).tally == next.expected());
  }
}

TEST_CASE("a worker that fails or breaks the rules gives no answer") {
  ToySearch search;
  const RunOptions options{.backend = Backend::cpu, .threads = 2};
  search.tamper = [](int, Part part, Tally&) {
    if (part.unit == 100) throw std::runtime_error("out of luck");
  };
  CHECK_THROWS_WITH(run_job(search, options), "out of luck");

  search.the_plan.goal.kind = GENERATE(Goal::Kind::all, Goal::Kind::best);
  search.tamper = [](int, Part part, Tally& tally) {
    if (part.unit == 100) tally.tighten(-1);
  };
  CHECK_THROWS_AS(run_job(search, options), Mismatch);
}

TEST_CASE("an estimate leaves out set-up") {
  struct AllSetup : ToySearch {
    struct Idler : Worker {
      void run(std::span<const Part> parts, Control& control) override {
        pause(100);
        control.exclude_setup(1000);
        for (const Part part : parts) control.deliver(part, {});
      }
    };
    std::unique_ptr<Worker> cpu_worker() override { return std::make_unique<Idler>(); }
  } idle;
  ToySearch busy;
  busy.tamper = [](int, Part, Tally&) { pause(100); };
  busy.the_plan.units = idle.the_plan.units = 50;
  Runner runner({.backend = Backend::cpu, .threads = 1}, toy_job);
  CHECK(runner.estimate(idle).seconds == 0);
  const Estimate estimate = runner.estimate(busy);
  CHECK(estimate.seconds > 50 * 100e-6);  // a pause is never shorter than asked
  CHECK(estimate.low < estimate.seconds);
  CHECK(estimate.high > estimate.seconds);
}

TEST_CASE("a GPU is chosen only where it repays starting CUDA") {
  const auto faster = [](double cpu_seconds, double speedup, int threads) {
    return gpus_repay_starting({.cpu_seconds = cpu_seconds, .gpu_speedup = speedup}, 1, threads, 1, false);
  };
  CHECK(faster(100, 100, 16));
  CHECK_FALSE(faster(2, 100, 16));
  CHECK(faster(1000, 100, 128));
  CHECK_FALSE(faster(1000, 3, 128));
  CHECK_FALSE(faster(1000, 0, 1));
}

TEST_CASE("cgroup limits come from the tightest ancestor") {
  const ScratchFolder scratch;
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((scratch.path() / name).parent_path());
    std::ofstream(scratch.path() / name) << text;
  };
  SECTION("version 2") {
    write("self", "0::/job/step\n");
    write("job/cpu.max", "250000 100000\n");
    write("job/step/cpu.max", "max 100000\n");
    write("job/memory.max", "5000\n");
    write("job/memory.stat", "anon 1000\nfile 3000\n");
    write("job/step/memory.max", "max\n");
  }
  SECTION("version 1") {
    write("self", "5:cpuset:/other\n4:memory:/job\n3:cpu,cpuacct:/job\n");
    write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    write("cpu,cpuacct/job/cpu.cfs_quota_us", "250000\n");
    write("cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    write("memory/job/memory.limit_in_bytes", "5000\n");
    write("memory/job/memory.stat", "total_rss 1000\n");
  }
  const Limits limits = cgroup_limits(scratch.path() / "self", scratch.path());
  CHECK(limits.cores == 2.5);
  CHECK(limits.memory == 4000);
}

}  // namespace queens::test
