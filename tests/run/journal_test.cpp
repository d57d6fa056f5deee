#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "host/jobs/merger.hpp"
#include "host/search/ledger.hpp"
#include "tests/run/toy_search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::Contains;

struct Journals {
  Journals() {
    options.on_note = [this](const std::string& note) { notes += note + "\n"; };
  }

  RunOptions shard(int index, int count) const {
    RunOptions part = options;
    part.journal = scratch.path() / (std::to_string(index) + "-of-" + std::to_string(count));
    part.shard = {index, count};
    return part;
  }

  // Runs until about this many more parts are done.
  void run_and_stop(RunOptions stopping, std::uint64_t parts) {
    const std::uint64_t until = search.parts_run + parts;
    std::atomic<bool> stopped = false;
    search.tamper = [&](int, Part, Tally&) {
      while (search.parts_run >= until && !stopped) pause(100);
      if (stopped) pause(2000);
    };
    stopping.cancelled = [&] { return stopped = search.parts_run >= until; };
    CHECK_THROWS_AS(run_job(search, stopping), Stopped);
    search.tamper = nullptr;
  }

  Outcome merged(const std::vector<fs::path>& paths, const fs::path& output = {}) {
    Merger merger;
    for (const fs::path& each : paths) {
      Journal journal(each, RunLock::Mode::look);
      merger.add(journal);
    }
    Outcome outcome = merger.run(search);
    missing = merger.missing();
    if (!output.empty()) merger.write(output);
    return outcome;
  }

  AuditReport audited(std::optional<std::uint64_t> sample = {}) {
    Journal journal(path, RunLock::Mode::look);
    Auditor auditor(journal, {sample}, {.threads = 2});
    auditor.merger().run(search);
    return auditor.report();
  }

  ScratchFolder scratch;
  fs::path path = scratch.path() / "journal";
  RunOptions options{.backend = Backend::cpu, .threads = 3, .journal = path};
  ToySearch search;
  std::string notes;
  std::string missing;
};

Goal::Kind any_goal(int index) { return std::array{Goal::Kind::all, Goal::Kind::best, Goal::Kind::first}.at(index); }

}  // namespace

TEST_CASE_METHOD(Journals, "a stopped run resumes, and does nothing twice") {
  search.the_plan.goal.kind = any_goal(GENERATE(0, 1));
  search.most_parts = 40;
  std::uint64_t parts = 0;
  for (std::uint64_t unit = 0; unit < search.the_plan.units; ++unit) parts += search.parts(unit);
  for (const int threads : {1, 4, 2}) {
    options.threads = threads;
    run_and_stop(options, 700);
  }
  const JournalStatus midway = journal_status(path);
  CHECK(midway.searches.at(0).state == SearchStatus::unfinished);
  CHECK(midway.searches.at(0).share_done == Approx(0.35).margin(0.15));

  const Outcome outcome = run_job(search, options);
  CHECK(outcome.complete);
  CHECK(outcome.tally == search.expected());
  CHECK(outcome.report.resumed_seconds > 0);
  CHECK(search.parts_run == parts);
  CHECK_THAT(notes, Contains("resuming from"));
  for_each_subtotal(path, [](const Subtotal& subtotal) { REQUIRE_FALSE(subtotal.part); });

  CHECK(run_job(search, options).tally == search.expected());
  CHECK(search.parts_run == parts);
}

TEST_CASE_METHOD(Journals, "runs killed at random moments, while writing without pause, lose only work") {
  search.the_plan.goal = {any_goal(GENERATE(0, 1, 2)), 9, 3};
  search.the_plan.units = 3000;
  // The witness comes late.
  if (search.the_plan.goal.kind == Goal::Kind::first) search.barren_units = 2900;
  std::mt19937 random(7);
  for (int round = 0; round < 8; ++round) {
    options.threads = 1 + static_cast<int>(random() % 4);
    const pid_t child = fork();
    if (child == 0) {
      search.tamper = [](int, Part, Tally&) { pause(20); };
      for (options.time_limit = 0.002;;) {
        try {
          run_job(search, options);
        } catch (const Stopped&) {
          continue;
        } catch (...) {
          _exit(1);
        }
      }
    }
    pause(static_cast<int>(random() % 60'000));
    kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    REQUIRE(WIFSIGNALED(status));
  }
  CHECK(run_job(search, options).tally == search.expected());
}

TEST_CASE_METHOD(Journals, "a journal that nobody asked for comes late and goes at the end") {
  options.journal.clear();
  options.state_folder = scratch.path() / "state";
  SECTION("a short run leaves no trace") {
    run_job(search, options);
    CHECK_FALSE(exists(options.state_folder));
  }
  SECTION("a long one keeps it meanwhile") {
    options.journal_after = 0;
    Runner runner(options, toy_job);
    runner.run(search);
    CHECK_THAT(notes, Contains("keeping a journal"));
    CHECK_FALSE(is_empty(options.state_folder));

    CHECK(run_job(search, options).tally == search.expected());
    CHECK_THAT(notes, Contains("in use by another run; going on without"));
    CHECK_FALSE(is_empty(options.state_folder));
    runner.finish();
    CHECK(is_empty(options.state_folder));
  }
  SECTION("a stopped one keeps it at once, with its earlier searches") {
    ToySearch earlier;
    const SearchId before{{1}};
    options.cancelled = [&] { return search.parts_run > 0; };
    search.tamper = [](int, Part, Tally&) { pause(1000); };
    {
      Runner runner(options, toy_job);
      runner.run(earlier, before);
      CHECK_THROWS_WITH(runner.run(search), Contains("the same command goes on"));
    }
    options.cancelled = nullptr;
    search.tamper = nullptr;
    earlier.parts_run = 0;
    Runner runner(options, toy_job);
    CHECK(runner.run(earlier, before).tally == earlier.expected());
    CHECK(earlier.parts_run == 0);
    CHECK(runner.run(search).tally == search.expected());
    runner.finish();
    CHECK(is_empty(options.state_folder));
  }
  SECTION("a run goes on where it cannot have one") {
    std::ofstream(options.state_folder) << "a file";
    options.journal_after = 0;
    CHECK(run_job(search, options).tally == search.expected());
    CHECK_THAT(notes, Contains("going on without a journal"));
  }
}

TEST_CASE_METHOD(Journals, "an unsound journal is refused and left as it was") {
  run_and_stop(options, 300);
  const auto alter = [&](const char* sql) { Database(path).execute(sql); };
  Job job = toy_job;
  std::string expected = "is damaged";
  std::optional<Journal> holder;
  SECTION("another problem") {
    job.description = "[]";
    expected = "another problem";
  }
  SECTION("another plan") {
    ++search.the_plan.units;
    expected = "do not fit its recipe";
  }
  SECTION("a newer format") {
    alter("PRAGMA user_version = 3");
    expected = "newer version";
  }
  SECTION("another database") {
    alter("PRAGMA application_id = 0");
    expected = "is not a journal";
  }
  SECTION("text") {
    std::ofstream(path) << GENERATE("x", "92 solutions\n");
    expected = "is not a journal";
  }
  SECTION("in use") {
    holder.emplace(path, RunLock::Mode::hold);
    CHECK(journal_status(path).running);
    expected = "in use by another run";
  }
  SECTION("cut short") { resize_file(path, file_size(path) - GENERATE(1, 4096, 10'000)); }
  SECTION("altered") {
    alter(GENERATE("UPDATE results SET unit = unit + 1 WHERE id = 1", "UPDATE results SET tallies = x'0000'",
                   "UPDATE results SET search = 2", "UPDATE job SET description = '[]'", "DROP TABLE mismatches"));
  }
  const std::string before = read_file(path);
  CHECK_THROWS_WITH(Runner(options, job).run(search), Contains(expected));
  CHECK((read_file(path) == before));
}

TEST_CASE_METHOD(Journals, "no flipped bit gives a wrong total") {
  search.the_plan.units = 2000;
  search.most_parts = 1;
  run_job(search, options);
  const std::string sound = read_file(path);
  const Tally expected = search.expected();
  std::mt19937 random(11);
  int refused = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::string bytes = sound;
    bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
    std::ofstream(path, std::ios::binary) << bytes;
    try {
      const Outcome outcome = merged({path});
      if (outcome.complete) CHECK(outcome.tally == expected);
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 10);
}

TEST_CASE_METHOD(Journals, "a disk with no room fails the run and keeps the journal sound") {
  search.the_plan.units = 20'000;
  run_and_stop(options, 300);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit tight{file_size(path), limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    run_job(search, options);
  } catch (const std::runtime_error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &limit);
  CHECK_THAT(message, Contains("cannot use the journal"));
  CHECK(run_job(search, options).tally == search.expected());
}

TEST_CASE_METHOD(Journals, "shards merge to the unsplit answer, whatever the overlap") {
  search.the_plan.goal.kind = any_goal(GENERATE(0, 1, 2));
  search.barren_units = 150;
  std::vector<fs::path> paths;
  const auto run_shard = [&](int index, int count) {
    CHECK_FALSE(run_job(search, shard(index, count)).complete);
    paths.push_back(shard(index, count).journal);
  };
  run_shard(0, 4);
  run_shard(2, 4);
  CHECK_FALSE(merged(paths, path).complete);
  CHECK_THAT(missing, Contains("shards 1/4 3/4"));

  SECTION("with the rest from another sharding") {
    for (int index = 0; index < 3; ++index) run_shard(index, 3);
    const Outcome outcome = merged(paths);
    CHECK(outcome.complete);
    CHECK(outcome.tally == search.expected());
  }
  SECTION("through one journal that resumes under another") {
    options.shard = {1, 5};
    run_job(search, options);
    options.shard.reset();
    CHECK(run_job(search, options).tally == search.expected());
  }
}

TEST_CASE_METHOD(Journals, "journals that disagree give no total") {
  run_job(search, options);
  search.tamper = [](int, Part part, Tally& tally) {
    if (part == Part{77, 0}) ++tally.by_score[0].weight;
  };
  run_job(search, shard(0, 1));
  CHECK_THROWS_WITH(merged({path, shard(0, 1).journal}), Contains("unit 77") && Contains("shard 0/1"));
}

TEST_CASE_METHOD(Journals, "an audit finds one wrong subtotal, and the total waits until it is redone") {
  run_and_stop(options, 300);
  CHECK(audited(5).audited == 5);
  search.tamper = [](int where, Part part, Tally& tally) {
    if (where == on_cpu && part == Part{277, 0}) ++tally.by_score[0].weight;
  };
  run_job(search, options);
  CHECK_THROWS_WITH(audited(), Contains("unit 277") && Contains("--redo"));
  search.tamper = nullptr;
  CHECK_THROWS_AS(run_job(search, options), Mismatch);
  CHECK_THROWS_AS(merge({&path, 1}, {}), Mismatch);

  const JournalStatus status = journal_status(path);
  CHECK(status.mismatches.size() == 1);
  CHECK_THROWS_AS(discard_work(path, std::array<std::string, 1>{"elsewhere:gpu0"}), InputError);
  CHECK(discard_work(path, std::array{status.devices.begin()->first}) == search.the_plan.units);
  CHECK(run_job(search, options).tally == search.expected());
  CHECK(audited().audited == search.the_plan.units);
}

TEST_CASE_METHOD(Journals, "work pruned by a false bound is redone along with the device that gave it") {
  search.the_plan.goal.kind = Goal::Kind::best;
  search.least_score = 2;
  search.most_parts = 1;
  {
    const Outline outline = search.outline();
    Ledger ledger(search, outline);
    ledger.start_recording();
    ledger.add({{{0, 0}, Tally::of(1)}}, "node:gpu1@0");
    for (std::uint64_t unit = 1; unit < outline.units; ++unit)
      ledger.add({{{unit, 0}, search.find({unit, 0}, 0)}}, "node:gpu0@0");
    Journal journal(path, RunLock::Mode::create);
    journal.add({.job = toy_job, .searches = {{SearchId().key(), {"toy", outline.units, "1"}, ledger.drain()}}});
  }
  CHECK(discard_work(path, std::array<std::string, 1>{"node:gpu1"}) == 1);
  CHECK(run_job(search, options).tally == search.expected());
  CHECK(merged({path}).tally == search.expected());
}

}  // namespace queens::test
