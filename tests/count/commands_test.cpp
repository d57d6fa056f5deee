#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

using namespace queens::test;

namespace {

std::string output_of(const std::string& command) {
  const Finished finished = shell(command);
  INFO(command << "\n" << finished.err);
  CHECK(finished.status == 0);
  return finished.out;
}

}  // namespace

TEST_CASE("count prints each format") {
  CHECK(output_of("queens count 8 --unique --method backtrack") == "8x8: 92 solutions, 12 classes (backtrack, cpu)\n");
  CHECK(output_of("queens count 5..7 --format bfile") == "5 10\n6 4\n7 40\n");
  CHECK(output_of("queens count 5..7 --format bfile --value classes") == "5 2\n6 1\n7 6\n");
  CHECK(output_of("queens count 5..7 --format bfile --unique --value solutions") == "5 10\n6 4\n7 40\n");
  CHECK(output_of("queens count 7 --torus --format csv | cut -d, -f1-9") ==
        "rows,columns,queens,torus,complete,solutions,classes,method,backend\n7,7,7,true,true,28,,backtrack,cpu\n");
  const std::string json = output_of("queens count 8 --place a1 --format json");
  CHECK(json.starts_with(R"({"rows":8,"columns":8,"complete":true,"solutions":"4","method":)"));
  CHECK(json.contains(R"("place":["a1"])"));
  CHECK(
      output_of("queens count 12 --method backtrack --estimate --format json").starts_with(R"({"estimated_seconds":)"));
}

TEST_CASE("a shard shows no count, and merge shows the whole") {
  const ScratchFolder folder;
  const std::string in_folder = "cd '" + folder.path().string() + "' && ";
  const std::string count = in_folder + "queens count 12..13 --unique --method backtrack ";
  const std::string shard = output_of(count + "--shard 0/2 --journal a --format json");
  CHECK(shard.contains(R"("complete":false)"));
  CHECK_FALSE(shard.contains("solutions"));
  CHECK(output_of(count + "--shard 1/2 --journal b --format bfile").empty());
  CHECK(output_of(in_folder + "queens merge a b") == output_of(count));
}

TEST_CASE("list prints each format") {
  CHECK(output_of("queens list 4") == "1 3 0 2\n2 0 3 1\n");
  CHECK(output_of("queens list 8 --limit 1 --format json") == "{\"queens\":[0,4,7,5,2,6,1,3]}\n");
  CHECK(output_of("queens list 4 --unique --format fen") == "1Q2/3Q/Q3/2Q1\n");
  CHECK(output_of("queens list 4 --unique --format grid") == "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n\n");
  CHECK(output_of("queens list 3x2") == "Qa3 Qb1\nQb3 Qa1\n");
  CHECK(output_of("queens list 3x2 --format csv") == "0,,1\n1,,0\n");
  CHECK(output_of("queens list 3x2 --unique --format json") == "{\"rows\":3,\"columns\":2,\"queens\":[0,null,1]}\n");
  CHECK(output_of("queens list 2x32 --queens 1 --only p2 --format fen") == "15Q16/32\n");
  CHECK(output_of("queens list 6 --format svg").contains("</svg>"));
  CHECK(output_of("queens list 3").empty());
  CHECK(shell("queens list 24 --torus").err.contains("no solution, by Pólya's theorem"));
}

TEST_CASE("list ends quietly on a closed pipe, and loudly on a full disk") {
  const Finished piped = shell("(queens list 24; echo $? >&2) | head -n 1 | wc -l");
  CHECK(piped.out == "1\n");
  CHECK(piped.err == "0\n");
  const Finished full = shell("queens list 8 > /dev/full");
  CHECK(full.status == 1);
  CHECK(full.err.contains("cannot write"));
}

TEST_CASE("solve prints its seed, and says when there is no solution or it gave up") {
  CHECK(output_of("queens solve 8 --seed 5").starts_with("8 queens, seed 5\n"));
  CHECK(output_of("queens solve 8 --method shuffle").contains(" attempt"));
  CHECK(shell("queens solve 8 --format fen").err.contains("seed"));
  CHECK(output_of("queens solve 4 --place b4 --seed 1 --format json")
            .starts_with(R"({"rows":4,"columns":4,"queens":[1,3,0,2],"seed":1,"attempts":1)"));
  CHECK(output_of("queens solve 8x8 --seed 5") == output_of("queens solve 8 --seed 5"));
  CHECK(output_of("queens solve 8 --place a1,h3,b2") ==
        "8x8: there is no solution, since a1 and b2 attack each other\n");
  CHECK(output_of("queens solve 3") == "3x3: there is no solution\n");
  CHECK(output_of("queens solve 6 --place a1 --format json").contains(R"("queens":null)"));
  const Finished stopped = shell("queens solve 40 --method shuffle --max-attempts 10");
  CHECK(stopped.status == 1);
  CHECK(stopped.out.empty());
  CHECK(stopped.err.contains("stopped after 10 attempts"));
}

TEST_CASE("bad input to count, list and solve gets one line and exit 2") {
  for (const std::string arguments : {"count 0",
                                      "count -3",
                                      "count 33",
                                      "count abc",
                                      "count 8 --fast",
                                      "count 8 --method guess",
                                      "count 5x6 --torus",
                                      "count 8 --queens 65",
                                      "count 8 --place Bc3",
                                      "count 8 --queens 1 --place a1,b3",
                                      "count 4..9 --place h8",
                                      "count 8 --torus --method split",
                                      "count 8 --variant 2",
                                      "count 8 --variant 1 --method backtrack",
                                      "count 8 --method reference --backend gpu",
                                      "count 8 --value classes",
                                      "count 5x6 --format bfile",
                                      "count 8 --estimate --format csv",
                                      "list 4..8",
                                      "list 8 --limit -1",
                                      "list 8 --backend gpu",
                                      "list 12 --format svg",
                                      "solve 0",
                                      "solve 4x5",
                                      "solve 1000000001",
                                      "solve 129 --place a1",
                                      "solve 8 --max-attempts 5",
                                      "solve 100000 --format grid"}) {
    INFO(arguments);
    const Finished finished = shell("queens " + arguments);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK(std::ranges::count(finished.err, '\n') == 1);
  }
}

TEST_CASE("selftest passes") { CHECK(output_of("queens selftest --backend cpu --quick").contains("checks passed")); }
