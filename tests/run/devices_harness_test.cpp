// The runner over simulated GPUs.
#include <ranges>

#include "host/run/workload.hpp"
#include "kernels/tuning.hpp"
#include "queens/errors.hpp"
#include "queens/journal.hpp"
#include "tests/harness/runtime.hpp"
#include "tests/run/toy_search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;

struct ThreeGpus {
  ThreeGpus() {
    harness::machine().devices = 3;
    options.on_note = [this](const std::string& note) { notes += note + "\n"; };
  }
  ~ThreeGpus() { harness::machine() = before; }

  void use_auto() {
    harness::machine().poses_as_real = true;
    options.backend = Backend::automatic;
    options.threads = 2;
    search.the_plan.cpu_seconds = 20;
  }

  // Holds the other cards back until this one has work, so that they cannot finish without it.
  void wait_for(int gpu, int where) {
    if (where == gpu) started = true;
    while (where >= 0 && !started) pause(100);
  }

  harness::Machine before = harness::machine();
  ToySearch search;
  RunOptions options{.backend = Backend::gpu};
  std::string notes;
  std::atomic<bool> started = false;
};

}  // namespace

TEST_CASE_METHOD(ThreeGpus, "several GPUs share one queue, and the CPU checks them") {
  search.the_plan.goal.kind = GENERATE(Goal::Kind::all, Goal::Kind::best, Goal::Kind::first);
  search.the_plan.workers_per_gpu = GENERATE(1, 2);
  options.devices = {0, 2};
  std::array<std::atomic<int>, 4> parts{};
  search.tamper = [&](int where, Part, Tally&) {
    wait_for(2, where);
    ++parts.at(where + 1);
  };
  const Outcome outcome = run_job(search, options);
  CHECK(outcome.tally == search.expected());
  CHECK(outcome.report.backend == "gpu");
  CHECK(parts[on_cpu + 1] > 0);
  CHECK(parts[1 + 1] == 0);
}

TEST_CASE_METHOD(ThreeGpus, "the backend follows the options and the plan") {
  SECTION("auto never picks the harness") {
    options.backend = Backend::automatic;
    search.the_plan.cpu_seconds = 1e6;
    CHECK(run_job(search, options).report.backend == "cpu");
  }
  SECTION("a search without kernels runs on the CPU") {
    search.the_plan.gpu_speedup = 0;
    CHECK(run_job(search, options).report.backend == "cpu");
  }
  SECTION("a missing GPU is named") {
    options.devices = {3};
    CHECK_THROWS_WITH(run_job(search, options), Contains("no usable GPU 3"));
  }
  SECTION("no GPU at all is explained") {
    harness::machine().devices = 0;
    CHECK_THROWS_WITH(run_job(search, options), Contains("no usable GPU: no such device"));
  }
}

TEST_CASE_METHOD(ThreeGpus, "a failing GPU gives its work back") {
  std::atomic<int> parts_before_failure = GENERATE(0, 3);
  search.tamper = [&](int where, Part, Tally&) {
    if (where == 1 && parts_before_failure-- > 0) return;
    wait_for(1, where);
    if (where == 1) throw std::runtime_error("fell off the bus");
  };
  Runner runner(options, toy_job);
  CHECK(runner.run(search).tally == search.expected());
  CHECK_THAT(notes, Contains("gpu1 failed") && Contains("fell off the bus"));

  notes.clear();
  CHECK(runner.run(search).tally == search.expected());
  CHECK(notes.empty());
}

TEST_CASE_METHOD(ThreeGpus, "one failure stops all the threads that feed a GPU") {
  search.the_plan.workers_per_gpu = 3;
  options.devices = {1};
  std::atomic<bool> failed = false;
  search.tamper = [&](int where, Part, Tally&) {
    if (where == 1 && !failed.exchange(true)) throw std::runtime_error("out of memory");
    while (!failed) pause(100);
  };
  CHECK_THROWS_WITH(run_job(search, options), "every GPU has failed: out of memory");
  CHECK(notes.empty());
}

TEST_CASE_METHOD(ThreeGpus, "under auto the CPU finishes what a stalled GPU has taken") {
  search.the_plan.goal.kind = GENERATE(Goal::Kind::all, Goal::Kind::best);
  search.the_plan.workers_per_gpu = 2;
  use_auto();
  std::atomic<int> stalled = 0;
  // A part on a card ends only when the run no longer wants it, so a run that waited for one would never end.
  search.before_part = [&](int where, const Control& control) {
    if (where >= 0) ++stalled;
    while (where >= 0 ? !control.cancelled() : stalled == 0) pause(100);
  };
  const Outcome outcome = run_job(search, options);
  CHECK(outcome.tally == search.expected());
  CHECK(outcome.report.backend == "cpu");
}

TEST_CASE_METHOD(ThreeGpus, "under auto a GPU finishes what a stalled core has taken") {
  use_auto();
  options.threads = 1;
  std::atomic<const Control*> stalled = nullptr;
  // The first to run on the CPU is the worker, and any other the spot checks.
  search.before_part = [&](int where, const Control& control) {
    const Control* none = nullptr;
    if (where == on_cpu) stalled.compare_exchange_strong(none, &control);
    while (stalled == &control ? !control.cancelled() : stalled == nullptr) pause(100);
  };
  const Outcome outcome = run_job(search, options);
  CHECK(outcome.tally == search.expected());
  CHECK(outcome.report.backend == "gpu");
}

TEST_CASE("cores are kept back only for cards that are measured to be worth it") {
  Allocation allocation{{Gpu{}}};
  allocation.members.resize(9);
  Workload workload(allocation);
  for (std::size_t core = 1; core < 9; ++core) workload.record(core, 1, 1);
  const auto kept_back = [&] {
    return std::ranges::count_if(std::views::iota(0, 9), [&](int member) { return workload.kept_back(member); });
  };
  workload.record(0, 2, 1);
  CHECK(kept_back() == 0);
  CHECK(workload.rivals(0) == 5);
  workload.record(0, 1000, 1);
  CHECK(kept_back() == 5);
  workload.record(8, 60, 60);
  CHECK(kept_back() == 6);
  workload.leave(0);
  CHECK(kept_back() == 0);
}

TEST_CASE_METHOD(ThreeGpus, "long work on the CPU for want of a GPU is explained, once") {
  use_auto();
  harness::machine().devices = 0;
  Runner runner(options, toy_job);
  search.the_plan.cpu_seconds = 50 * options.threads;
  runner.run(search);
  CHECK(notes.empty());
  search.the_plan.cpu_seconds = 70 * options.threads;
  runner.run(search);
  runner.run(search);
  CHECK(notes == "running on the CPU, since no GPU is usable: no such device\n");
}

TEST_CASE_METHOD(ThreeGpus, "an estimate passes over a GPU that fails") {
  use_auto();
  search.tamper = [&](int where, Part, Tally&) {
    wait_for(1, where);
    if (where == 1) throw std::runtime_error("busy");
  };
  options.time_limit = 0.4;
  CHECK(Runner(options, toy_job).estimate(search).seconds > 0);
  CHECK_THAT(notes, Contains("gpu1 failed, and is passed over: busy"));
}

TEST_CASE_METHOD(ThreeGpus, "a long run keeps the launch setting that it times as fastest") {
  search.the_plan.units = 1'000'000;
  search.the_plan.cpu_seconds = 1e6;
  options.devices = {0};
  const bool unsound = GENERATE(false, true);
  std::atomic<bool> tried_last = false;
  std::atomic<int> kept = 0;
  // Pauses stand in for the kernels, far enough apart that no load on the machine reorders them.
  search.tamper = [&](int where, Part, Tally& tally) {
    if (where == on_cpu) return;
    const int threads = gpu::tuning("TOY_THREADS", 32, {32, 64, 128});
    if (threads != 64) pause(2000);
    if (threads == 64 && unsound) ++tally.by_score[0].weight;
    if (threads == 128) tried_last = true;
    if (tried_last && threads != 128) kept = threads;
  };
  options.cancelled = [&] { return kept != 0 && !unsound; };
  CHECK_THROWS_WITH(run_job(search, options), Contains(unsound ? "two answers for the same parts" : "interrupted"));
  if (!unsound) CHECK(kept == 64);
}

TEST_CASE_METHOD(ThreeGpus, "a failed spot check withholds the total until the device's work is redone") {
  const ScratchFolder scratch;
  options.journal = scratch.path() / "journal";
  options.devices = {1};
  search.tamper = [](int where, Part, Tally& tally) {
    if (where == 1) ++tally.by_score[0].weight;
  };
  CHECK_THROWS_WITH(run_job(search, options), Contains(":gpu1` discards"));
  options.devices = {0};
  CHECK_THROWS_WITH(run_job(search, options), Contains("records a mismatch"));
  discard_work(options.journal, std::array{find_host().name + ":gpu1"});
  CHECK(run_job(search, options).tally == search.expected());
}

TEST_CASE_METHOD(ThreeGpus, "a run fails when every GPU has") {
  search.tamper = [](int where, Part, Tally&) {
    if (where >= 0) throw std::runtime_error("fell off the bus");
  };
  CHECK_THROWS_WITH(run_job(search, options), Contains("every GPU has failed: fell off the bus"));
}

TEST_CASE_METHOD(ThreeGpus, "spot checks catch one GPU that is wrong only where it finds something") {
  SECTION("in a search that finds plenty") {}
  SECTION("in a search that finds nothing") {
    search.least_score = 11;
    search.the_plan.check_slack = 20;
  }
  search.tamper = [&](int where, Part, Tally& tally) {
    wait_for(2, where);
    if (where >= 0 && where != 2) pause(100);
    if (where == 2 && !tally.by_score.empty()) ++tally.by_score.begin()->second.weight;
  };
  CHECK_THROWS_MATCHES(run_job(search, options), Mismatch, Catch::Predicate<Mismatch>([](const Mismatch& error) {
                         return std::string_view(error.what()).contains("gpu2 found weight");
                       }));
}

}  // namespace queens::test
