// Long runs through the program, as a user meets them.
#include <fmt/format.h>

#include <random>

#include "config.hpp"
#include "queens/journal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;
using Catch::Matchers::StartsWith;

struct Folder {
  Finished run(const std::string& command) const {
    return shell(
        fmt::format("cd '{}' || exit; export XDG_STATE_HOME=\"$PWD/state\"; {}", scratch.path().string(), command));
  }
  ScratchFolder scratch;
};

// Far more than any test waits for.
constexpr const char* endless = "queens count 22 --method backtrack --backend cpu --threads 1 --time-limit 20";
// A shell line that waits until the journal `j` has been written.
constexpr const char* await_journal =
    "for try in $(seq 500); do queens status j >/dev/null 2>&1 && break; sleep 0.02; done";

}  // namespace

TEST_CASE("a bad run option gets one line and exit 2") {
  for (const char* const option :
       {"--threads 0", "--memory 12", "--memory 4X", "--time-limit -1", "--time-limit nan", "--time-limit 5w",
        "--shard 2/2", "--shard 3", "--devices 0,0", "--devices 0,", "--devices 0 --backend cpu", "--backend tpu",
        "--journal ''", "--journal .", "--journal no/such/folder", "--journal j --estimate"}) {
    const Finished result = Folder().run(fmt::format("queens count 8 {}", option));
    CAPTURE(option, result.err);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK(std::ranges::count(result.err, '\n') == 1);
  }
}

TEST_CASE_METHOD(Folder, "a signal stops a live run, which status can read and no other run can use") {
  const Finished result =
      run(fmt::format("{0} --journal j & run=$!; {1}; queens status j; {0} --journal j; echo second $?; "
                      "kill -{2} $run; wait $run",
                      endless, await_journal, GENERATE("INT", "TERM")));
  CHECK(result.status == 75);
  CHECK_THAT(result.out, StartsWith("count, running\n22x22: unfinished") && Contains("second 1"));
  CHECK_THAT(result.err, Contains("in use by another run") && Contains("interrupted with"));
  CHECK_THAT(run("queens status j").out, StartsWith("count, not running"));
}

TEST_CASE_METHOD(Folder, "a run that is out of time goes on from the state folder") {
  const std::string command = "queens count 14 --method backtrack --unique";
  const Finished stopped = run(command + " --time-limit 0.001ms");
  CHECK(stopped.status == 75);
  CHECK(stopped.out.empty());
  const Finished resumed = run(command + " --format json");
  CHECK_THAT(resumed.out, Contains(R"("solutions":"365596","classes":"45752")") && Contains("resumed_seconds"));
  CHECK_THAT(resumed.err, Contains("resuming from"));
  CHECK(std::filesystem::is_empty(scratch.path() / "state/queens"));
}

TEST_CASE_METHOD(Folder, "runs that are stopped and killed at random, and resumed otherwise, print the same") {
  const std::string problem = GENERATE("count 14..15 --method backtrack --unique", "dominate 13 --queens 7 --show all");
  std::mt19937 random(3);
  for (int round = 0; round < 4; ++round) {
    const std::string command = fmt::format("queens {} --backend cpu --journal j --threads {} --memory {}M", problem,
                                            1 + random() % 3, 64 << round);
    const Finished result = run(fmt::format("{0} --time-limit {1}ms; timeout --foreground -s KILL 0.0{2} {0}", command,
                                            1 + random() % 30, 10 + random() % 40));
    CAPTURE(result.err);
    CHECK((result.status == 0 || result.status == 124 || result.status == 128 + 9));
  }
  const std::string command = fmt::format("queens {} --backend cpu", problem);
  const Finished resumed = run(command + " --journal j");
  CHECK(resumed.status == 0);
  CHECK(resumed.out == run(command).out);
}

TEST_CASE_METHOD(Folder, "merge prints what the unsplit run would have, and no total before") {
  const std::string problem =
      GENERATE("count 9..11 --unique", "count 7x9 --method backtrack --forbid a1", "dominate 12 --queens 5 --show all",
               "dominate 8 --pieces QQQRB --max-safe 1", "sweep --size 11..12 --queens 5..6");
  const auto run_shard = [&](int index) {
    const Finished result = run(fmt::format("queens {} --shard {}/3 --format json", problem, index));
    CHECK(result.status == 0);
    CHECK_THAT(result.out,
               Contains(R"("complete":false)") && !Contains(R"("solutions")") && !Contains(R"("placements")"));
  };
  run_shard(0);
  run_shard(2);
  const Finished early = run("queens merge *.journal");
  CHECK(early.status == 1);
  CHECK(early.out.empty());
  CHECK_THAT(early.err, Contains("shard 1/3"));
  CHECK(run("queens merge *.journal --output partial").status == 0);
  CHECK(run("queens merge *.journal --output partial").status == 2);

  run_shard(1);
  const std::string unsplit = run("queens " + problem).out;
  CHECK(run("queens merge *.journal partial --output whole").out == unsplit);
  CHECK(run(fmt::format("queens {} --journal partial", problem)).out == unsplit);
  CHECK_THAT(run("queens audit whole --sample 3").out, StartsWith("Recomputed 3 of"));
  CHECK_THAT(run("queens audit *-shard-1-of-3.journal --sample 1").out, StartsWith("Recomputed 1 of"));
  CHECK(run("queens count 5 --journal other >/dev/null && queens merge whole other").status == 2);
}

TEST_CASE_METHOD(Folder, "a journal's subtotals add up to the count") {
  const Finished result =
      run("queens count 9 --journal j >/dev/null && queens status j --format csv | "
          "awk -F, 'NR > 1 { sum += $6 / $8 } END { print sum }'");
  CHECK(result.out == "352\n");
}

// The fixture is never made again: if this fails, users' journals no longer open.
TEST_CASE_METHOD(Folder, "a journal of format 1 opens, passes an audit and resumes") {
  const std::filesystem::path journal = scratch.path() / "j";
  std::filesystem::copy_file(source_folder() / "tests/run/format-1.journal", journal);
  const JournalStatus status = journal_status(journal);
  REQUIRE(status.shard);
  CHECK(status.shard->count == 2);
  CHECK(audit(journal).audited > 0);
  const Finished resumed = run("queens count 10 --method backtrack --journal j");
  CHECK_THAT(resumed.err, Contains("resuming from") && !Contains(" 0.0% done"));
  CHECK_THAT(resumed.out, Contains("724 solutions"));
}

TEST_CASE_METHOD(Folder, "processes that cannot reach each other refuse to repeat the work") {
  const Finished refused = run("SLURM_STEP_NUM_TASKS=4 timeout -s KILL 60 queens count 8");
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err,
             Contains("each would repeat the work") && Contains(config::with_mpi ? "MPI sees 1" : "no MPI"));
  CHECK(run("SLURM_STEP_NUM_TASKS=4 queens count 8 --no-mpi").status == 0);
  CHECK(run("SLURM_NTASKS=4 queens count 8").status == 0);
}

TEST_CASE_METHOD(Folder, "an estimate is one line, and leaves no journal") {
  const Finished result = run("queens count 12 --estimate --format json --shard 0/2 && ls");
  CHECK_THAT(result.out, Catch::Matchers::Matches(R"(\{"estimated_seconds":[^,]+,"low":[^,]+,"high":[^,]+\}\n)"));
}

TEST_CASE_METHOD(Folder, "an estimate gives its figure however short the time limit") {
  for (const std::string question : {"count 14..16", "dominate 8 --queens 4"}) {
    const Finished result = run("queens " + question + " --estimate --threads 1 --time-limit 0.001ms");
    CHECK(result.status == 0);
    CHECK_THAT(result.out, StartsWith("Estimated time here: "));
  }
}

TEST_CASE_METHOD(Folder, "the default threads follow the affinity mask") {
  CHECK_THAT(run("taskset -c \"$(taskset -cp $$ | sed 's/.*[ ,-]//')\" queens devices").out,
             StartsWith("cpu    1 core,"));
}

}  // namespace queens::test
