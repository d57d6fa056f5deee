// The ways in which a user could lose work, or be left unaware of it, through the program.
#include <fmt/format.h>

#include "queens/count.hpp"
#include "queens/dominate.hpp"
#include "queens/errors.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;

struct Home {
  Finished run(const std::string& command) const {
    return shell(fmt::format("cd '{}' || exit; export XDG_STATE_HOME=\"$PWD\"; {}", scratch.path().string(), command));
  }
  bool has_automatic_journal() const {
    return exists(scratch.path() / "queens") && !is_empty(scratch.path() / "queens");
  }
  ScratchFolder scratch;
};

}  // namespace

TEST_CASE_METHOD(Home, "a closed stream cannot take the journal's place") {
  const auto [closed, status] = GENERATE(table<std::string, int>({{">&-", 1}, {"2>&-", 0}, {"<&- >&- 2>&-", 1}}));
  for (int round = 0; round < 2; ++round) CHECK(run("queens count 10 --journal j " + closed).status == status);
  CHECK_THAT(run("queens merge j").out, Contains("724 solutions"));
}

TEST_CASE_METHOD(Home, "an automatic journal stays until the result is written") {
  const std::string command =
      GENERATE("queens count 10", "queens count 10 --format json", "queens dominate 7 --max-safe 0 --queens 4",
               "queens dominate 7 --max-safe 0 --queens 4 --format svg");
  CAPTURE(command);
  // An unfinished shard of the same job stands in for a stopped run.
  const std::string name = run(command + " --shard 0/2 >/dev/null; ls | sed 's/-shard.*/.journal/'").out;
  run("mkdir queens && mv *.journal queens/" + name);
  const Finished failed = run(command + " >/dev/full");
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err, Contains("resuming from") && Contains("cannot write the result: No space left on device"));
  CHECK(has_automatic_journal());
  CHECK(run(command + " 2>/dev/full").status == 0);
  CHECK_FALSE(has_automatic_journal());
}

TEST_CASE_METHOD(Home, "a note that nobody reads ends no run") {
  run("queens count 10 --journal j");
  CHECK_THAT(run("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; queens count 10 --journal j 2>&4").out, Contains("724"));
}

TEST_CASE_METHOD(Home, "a sweep's unfinished cell can be given more time") {
  const std::string journal = GENERATE("", " --journal j");
  const std::string sweep = "queens sweep --size 9 --queens 4" + journal;
  CHECK_THAT(run(sweep + " --cell-time-limit 0.000001ms").out, Contains("unfinished"));
  CHECK(has_automatic_journal() == journal.empty());
  const Finished resumed = run(sweep + " --cell-time-limit 1h");
  CHECK_THAT(resumed.err, Contains("resuming from"));
  CHECK_THAT(resumed.out, Contains("5 safe squares; 50 placements"));
  CHECK_FALSE(has_automatic_journal());
}

TEST_CASE_METHOD(Home, "a finished journal serves any presentation, and says when it lacks boards") {
  const std::string command = "queens dominate 8 --queens 4";
  run(command + " --journal j");
  for (const char* const shown :
       {" --show 0", " --show 2 --attacks", " --every-placement --show 20", " --format csv | cut -d, -f1-8"}) {
    CHECK(run(command + " --journal j" + shown).out == run(command + shown).out);
  }
  CHECK_THAT(run(command + " --journal j --show all").out, Contains("Shown: 3 of 8; the journal kept no more"));
  CHECK_THAT(run(command + " --journal j --show 5 --format json").out, Contains(R"("boards_kept":3)"));
  const Finished sheet = run(command + " --journal j --format svg --quiet");
  CHECK_THAT(sheet.out, Contains("</svg>"));
  CHECK_THAT(sheet.err, Contains("the journal kept no more"));
  run(command + " --shard 0/2 --journal a --show 5; " + command + " --shard 1/2 --journal b --show 2");
  CHECK_THAT(run("queens merge a b").out, Contains("64 placements") && Contains("Shown: 2 of 8"));
}

TEST_CASE_METHOD(Home, "work by one method is not passed off as another's") {
  run("queens count 9 --method backtrack --journal j");
  CHECK_THAT(run("queens count 9 --journal j").out, Contains("352 solutions (backtrack"));
  const Finished refused = run("queens count 9 --method split --journal j");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Contains("by the method backtrack"));
}

TEST_CASE("set-up asks whether to stop") {
  int polls = 0;
  const RunOptions options{.backend = Backend::cpu, .cancelled = [&] { return ++polls > 3; }};
  const DominateProblem crowded{.size = {32, 32}, .pieces = std::vector(40, Piece::queen)};
  CHECK_THROWS_WITH(dominate(crowded, options), Contains("interrupted during set-up"));
  polls = 0;
  CHECK_THROWS_WITH(sweep({&crowded, 1}, {}, options, {}), Contains("interrupted during set-up"));
  polls = 0;
  CHECK_THROWS_WITH(count({.size = {28, 28}}, options), Contains("interrupted during set-up"));
}

TEST_CASE_METHOD(Home, "a scheduler's signals stop a run cleanly, and nohup is heeded") {
  const auto signalled = [&](const std::string& before, const std::string& signals) {
    return run(fmt::format(
        "rm -f j; {} queens count 22 --method backtrack --backend cpu --threads 1 --time-limit 20 --journal j & "
        "run=$!; "
        "for try in $(seq 500); do queens status j >/dev/null 2>&1 && break; sleep 0.02; done; {}; wait $run",
        before, signals));
  };
  for (const char* const name : {"HUP", "USR1", "USR2", "XCPU"}) {
    CHECK_THAT(signalled("env --default-signal", fmt::format("kill -{} $run", name)).err, Contains("interrupted"));
  }
  CHECK_THAT(signalled("nohup", "kill -HUP $run; sleep 0.1; queens status j; kill $run").out,
             Contains("count, running"));
}

TEST_CASE_METHOD(Home, "times may be written as in Slurm") {
  for (const auto& [text, seconds] : std::map<std::string, int>{
           {"23:50:00", 85800}, {"2-00:00:00", 172800}, {"1-2", 93600}, {"0-1:30", 5400}, {"5:30", 330}}) {
    run(fmt::format("rm -f j; queens sweep --size 4 --queens 1 --cell-time-limit {} --journal j", text));
    CHECK_THAT(run("queens status j --format json").out, Contains(fmt::format(R"("cell_time_limit":{}.0)", seconds)));
  }
  for (const char* const text : {"1:2:3:4", "1-2-3", "1:2-3", "1:", ":1", "0:00", "1:2h"}) {
    CHECK(run(fmt::format("queens count 4 --time-limit {}", text)).status == 2);
  }
}

TEST_CASE_METHOD(Home, "boards that would not fit in memory are refused, and the work is kept") {
  const std::string command = "queens dominate 7 --queens 5 --show all --format fen --journal j";
  const Finished refused = run(command + " --memory 1M");
  CHECK(refused.status == 2);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, Contains("lower --show, or raise --memory"));
  CHECK((run(command).out == run("queens dominate 7 --queens 5 --show all --format fen").out));
}

// A sanitizer reserves terabytes of addresses.
TEST_CASE_METHOD(Home, "the memory budget heeds ulimit", "[slow]") {
  CHECK_THAT(run("ulimit -v 500000; queens devices").out, Catch::Matchers::Matches("cpu .* 0\\.[1-4] GB free\n[^]*"));
}

TEST_CASE_METHOD(Home, "merge takes more journals than there are descriptors") {
  run("queens count 8 --journal j; for i in $(seq 40); do cp j j$i; done");
  CHECK_THAT(run("ulimit -n 20; queens merge j*").out, Contains("92 solutions"));
}

TEST_CASE("output says what it is of, and what it leaves out") {
  CHECK_THAT(shell("queens count 6 --place b6 --forbid a1,a2 --only a1:f6 --format csv").out,
             Contains("seconds,place,forbid,only,wall,cover,piece,symmetry\n") && Contains(",b6,a2 a1,a6 b6 "));
  CHECK_THAT(shell("queens dominate 4 --piece R --forbid a1 --format csv").out, Contains(",R,,a1,,,\n"));
  CHECK_THAT(shell("queens dominate 8 --format fen --quiet").err, Contains("3 of 638"));
  CHECK(shell("queens dominate 8 --format fen --show 1 --quiet").err.empty());
}

TEST_CASE("an error names a field in the library, and an option in the program") {
  try {
    dominate({.size = {4, 4}, .pieces = {Piece::queen}, .max_safe = 1, .most = true});
    FAIL();
  } catch (const InputError& error) {
    CHECK(error.field() == "most");
    CHECK_THAT(error.what(), Contains("`max_safe`"));
  }
  CHECK_THAT(shell("queens dominate 4 --queens 1 --most --max-safe 1").err, Contains("go with --max-safe"));
}

}  // namespace queens::test
