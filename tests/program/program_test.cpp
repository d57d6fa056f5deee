#include <algorithm>
#include <sstream>

#include "queens/count.hpp"
#include "queens/dominate.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"
#include "tests/support/simd.hpp"

using namespace queens;
using Catch::Matchers::StartsWith;
using test::shell;

TEST_CASE("a mistyped command gets one line that suggests the right one") {
  const auto [typed, meant] =
      GENERATE(table<std::string, std::string>({{"cuont", "count"}, {"dom", "dominate"}, {"swep", "sweep"}}));
  const test::Finished run = shell("queens " + typed + " 8");
  CHECK(run.status == 2);
  CHECK(run.err == "queens: '" + typed + "' is not a command; did you mean '" + meant + "'?\n");
}

TEST_CASE("a mistyped option gets a suggestion") {
  CHECK(shell("queens count 8 --thread 2").err ==
        "queens: '--thread' is not an option here; did you mean '--threads'?\n");
  CHECK(shell("queens sweep --szie=8").err.contains("did you mean '--size'?"));
  CHECK(shell("queens --verison").err.contains("did you mean '--version'?"));
  CHECK(shell("queens solve 8 --journal j").err.contains("--help lists them"));
}

TEST_CASE("help is a command too, and fits 80 columns") {
  const std::string all = shell("queens help").out;
  CHECK(all == shell("queens --help").out);
  CHECK(shell("queens help count").out == shell("queens count --help").out);
  // The commands are the words that start the indented lines.
  const std::string each =
      shell("for c in $(queens help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do queens help $c; done").out;
  CHECK(each.contains("queens sweep [OPTIONS]"));
  std::istringstream lines(all + each);
  for (std::string line; std::getline(lines, line);) {
    CAPTURE(line);
    CHECK(line.size() <= 80);
  }
}

TEST_CASE("bad usage gets one line and exit status 2") {
  for (const std::string line :
       {"", "xyzzy", "--bogus", "count", "count 8 9", "count 8 --bogus", "count 8 --threads", "bench --only x"}) {
    CAPTURE(line);
    const test::Finished run = shell("queens " + line);
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK(std::ranges::count(run.err, '\n') == 1);
  }
}

TEST_CASE("every command has an example in its help, and a section in the man page") {
  const std::string page = shell("queens --man").out;
  for (const std::string name : {"count", "list", "solve", "dominate", "sweep", "check", "status", "merge", "audit",
                                 "bench", "selftest", "devices"}) {
    CAPTURE(name);
    const std::string help = shell("queens " + name + " --help").out;
    REQUIRE(help.contains("Example:\n"));
    CHECK(help.substr(help.find("Example:")).contains("queens " + name));
    CHECK(page.contains(".SS " + name + "\n"));
  }
  CHECK(shell("queens --version").out.contains("\nbackends: cpu ("));
}

TEST_CASE("the benchmark reports checked answers in each format") {
  const std::string command = "queens bench --longest 0.001 --backend cpu --threads 1 --only count";
  CHECK(shell(command).out.contains("  724\n"));
  CHECK(shell(command + " --format json")
            .out.contains(R"("method":"split","backend":"cpu","threads":1,"size":10,"answer":"724")"));
  CHECK_THAT(shell(command + " --format svg").out, StartsWith("<svg"));
}

// A rise means that pruning was lost. After a real gain, lower the figure.
TEST_CASE("each method does the work that it used to", "[slow]") {
  const RunOptions one_core{.backend = Backend::cpu, .threads = 1};
  const auto counting = [&](int size, CountMethod method, int variant = 0) {
    return static_cast<double>(
        count({.size = {size, size}, .method = method, .variant = variant}, one_core).report.work);
  };
  const auto dominating = [&](int size, int queens, int safe, DominateMethod method) {
    const DominateProblem problem{
        .size = {size, size}, .pieces = std::vector(queens, Piece::queen), .max_safe = safe, .method = method};
    return static_cast<double>(dominate(problem, one_core).report.work);
  };
  const auto about = [](double work) { return Catch::Matchers::WithinRel(work, 0.03); };
  test::on_each_simd_target([&] {
    CHECK_THAT(counting(14, CountMethod::split), about(56864));
    CHECK_THAT(counting(15, CountMethod::split), about(490843));
    CHECK_THAT(counting(14, CountMethod::split, 1), about(166897));
    CHECK_THAT(counting(13, CountMethod::backtrack), about(17822));
    CHECK_THAT(dominating(12, 6, 2, DominateMethod::lines), about(9264));
    CHECK_THAT(dominating(12, 5, 8, DominateMethod::squares), about(6644));
  });
}
