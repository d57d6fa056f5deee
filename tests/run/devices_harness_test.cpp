// The runner over simulated GPUs.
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
                         return std::string_view(error.what()).find("gpu2 found weight") != std::string_view::npos;
                       }));
}

}  // namespace queens::test
