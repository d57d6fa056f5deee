#include <fmt/format.h>

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

namespace queens::test {
namespace {

std::string output_of(const std::string& command) {
  const Finished finished = shell(command);
  INFO(command << "\n" << finished.err);
  REQUIRE(finished.status == 0);
  return finished.out;
}

TEST_CASE("dominate prints each format") {
  const std::string four = "queens dominate 8 --queens 4 ";
  CHECK(
      output_of(four + "--show 1 --format json")
          .starts_with(R"({"rows":8,"columns":8,"complete":true,"pieces":"QQQQ","number":4,"safe":2,"placements":"64",)"
                       R"("classes":"8","boards":[{"fen":"Q7/4Q3/8/8/7Q/8/8/1Q6","safe_squares":["c3","d2"],"orbit":8,)"
                       R"("finishers":["Bc3","Bd2","Kc3","Kd2"]}],"boards_truncated":true,)"));
  CHECK((output_of(four + "--attacks")).contains("4 2 1 3 2 2 1 2\n2 3 1 1 5 1 1 3\n"));
  CHECK(output_of(four + "--format csv").contains("\n8,8,QQQQ,4,true,2,64,8,"));
  CHECK(output_of(four + "--format fen --show all --every-placement | sort -u | wc -l") == "64\n");
  CHECK(output_of(four + "--format svg | grep -c '<desc>'") == "8\n");
  CHECK(output_of("queens dominate 3 --format grid") == "0 0 0\n0 1 0\n0 0 0\n");
  CHECK(output_of("queens dominate 4..6 --format bfile") == "4 2\n5 3\n6 3\n");
  CHECK(output_of("queens dominate 4..6 --format bfile --value classes") == "4 3\n5 37\n6 1\n");
  CHECK(output_of("queens dominate 4..6 --most --queens n --format bfile") == "4 1\n5 3\n6 5\n");
  CHECK(output_of(four + "--max-safe 1 --format json").contains(R"("safe":null,"placements":"0")"));
  CHECK(output_of(four + "--max-safe 2 --format json").contains(R"("by_safe":{"2":"64"})"));
  CHECK(!output_of("queens dominate 8 --first --format json").contains("placements"));
}

TEST_CASE("queens dominate boards past 32x32") {
  CHECK(output_of("queens dominate 33 --first --format bfile") == "33 17\n");
  CHECK(
      output_of("queens dominate 64 --queens 1 --show 0").contains("leaves 3844 safe squares; 4 placements, 1 class"));
  CHECK(output_of("queens dominate 40 --max-safe 1600 --show 0").contains("it takes no pieces"));
  CHECK(output_of("queens dominate 2x60 --place bb2 --format json").contains(R"("place":["Qbb2"])"));
}

TEST_CASE("a question that makes no sense gets one line and exit status 2") {
  const std::string arguments = GENERATE(
      "dominate 65", "dominate 33 --piece N", "dominate 33 --method squares", "dominate 40 --queens 65",
      "dominate 2 --queens 5", "dominate 8 --queens 0", "dominate 8 --queens 1..3", "dominate 7 --quadrants",
      "dominate 8 --queens 5 --quadrants", "dominate 8 --pieces QX", "dominate 8 --pieces Q4",
      "dominate 8 --pieces QQ --queens 2", "dominate 8 --piece N --queens 2", "dominate 8 --piece NN",
      "dominate 8 --pieces QB --method lines", "dominate 8 --method split", "dominate 4x6 --torus", "dominate 8 --most",
      "dominate 8 --queens 3 --most --max-safe 1", "dominate 8 --pieces QB --bishops same",
      "dominate 5 --pieces BB --torus --bishops same", "dominate 8 --queens 2 --place Ba1",
      "dominate 8 --first --show 2", "dominate 8 --format csv --attacks", "dominate 8 --value safe",
      "dominate 4x5 --format bfile", "dominate 8 --method reference --backend gpu", "sweep --size 4..5",
      "sweep --size 4..5 --queens 4 --quadrants", "sweep --size 4 --queens 1 --format fen");
  const Finished finished = shell("queens " + arguments);
  INFO(arguments << "\n" << finished.err);
  CHECK(finished.status == 2);
  CHECK(finished.out.empty());
  CHECK(std::ranges::count(finished.err, '\n') == 1);
}

TEST_CASE("sweep ends with its table") {
  CHECK(output_of("queens sweep --size 1..2 --queens 1..2 | tail -n 3") ==
        "board  1 queen  2 queens\n"
        "1x1    0 (1/1)  -\n"
        "2x2    0 (4/1)  0 (6/2)\n");
  CHECK(output_of("queens sweep --size 7..8 --queens 4 --format svg").contains(">64/8</text>"));
}

TEST_CASE("a cell that runs out of time is only a bound, and the sweep goes on") {
  const std::string cells =
      output_of("queens sweep --size 14 --piece K --queens 15..16 --cell-time-limit 0.05 --format json");
  CHECK(std::ranges::count(cells, '\n') == 2);
  CHECK(cells.contains(R"("complete":false)"));
  CHECK(cells.contains(R"("safe_at_most":)"));
  CHECK(!cells.contains(R"("safe":)"));
  CHECK(!cells.contains("placements"));

  const std::string covered = output_of("queens sweep --size 14 --piece K --queens 40 --cell-time-limit 0.05");
  CHECK(covered.contains("unfinished, the best leaves no safe square"));
  CHECK(covered.contains("14x14  0 (unfinished)"));
}

TEST_CASE("asked how few are enough, it says which number it is at") {
  const std::string estimate = output_of("queens dominate 8 --estimate --format json");
  CHECK(estimate.contains(R"("is_enough":false},{"label":"8x8, 5 queens","number":5,)"));
  CHECK(estimate.ends_with("\"is_enough\":true}]}\n"));
  const ScratchFolder folder;
  const std::string shard = fmt::format("cd {} && queens dominate 8 --shard 0/2 --journal j", folder.path().string());
  CHECK(output_of(shard) == "8x8: unfinished, it takes at most 5 queens\n");
  CHECK(output_of(shard + " && queens status j").contains("8x8, 4 queens (more may follow)"));
  CHECK(shell(shard + " && queens merge j").err.contains("run or finish shard 1/2"));
}

TEST_CASE("shards merge into what the unsplit run prints, and pass an audit") {
  const std::string command = GENERATE(
      "dominate 7 --pieces QQRBN --total", "dominate 13 --queens 7 --first", "sweep --size 6..8 --queens 2..3",
      "dominate 9..12", "dominate 6 --piece N --method squares", "dominate 4 --total --independent --max-safe 2",
      "dominate 12 --independent --first", "dominate 9 --max-safe 6 --first");
  const ScratchFolder folder;
  const std::string merged = output_of(
      fmt::format("cd {} && for i in 0 1 2; do queens {} --shard $i/3 --journal $i.journal >/dev/null || exit; done && "
                  "queens merge ?.journal",
                  folder.path().string(), command));
  CHECK(merged == output_of("queens " + command));
  if (command.ends_with("--first")) return;  // its witness may leave nothing to search
  CHECK(output_of(fmt::format("queens audit {}/2.journal --sample 1", folder.path().string())).contains("agree"));
}

}  // namespace
}  // namespace queens::test
