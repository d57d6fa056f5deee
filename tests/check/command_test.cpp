#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

using namespace queens::test;

TEST_CASE("check reports on the four-queens puzzle") {
  const std::string position = "Q7/4Q3/8/8/7Q/8/8/1Q6";
  const std::string text = shell("queens check --attacks --quadrants --independent", position).out;
  for (const char* const part :
       {"Read 4 queens on 8x8 (FEN, line 1): Qa8 Qe7 Qh4 Qb1\n", "\n3  . . * . . . . .\n", "2 safe squares: c3 d2\n",
        "1 attacking pair: e7-h4\n", "Solves N-queens: no\nDominates: no\n", "--independent: no", "--quadrants: yes",
        "\n4 2 1 3 2 2 1 2\n2 3 1 1 5 1 1 3\n"}) {
    CAPTURE(text, part);
    CHECK(text.contains(part));
  }
  CHECK(shell("queens check --format json", position)
            .out.contains(R"("safe":2,"safe_squares":["c3","d2"],"attacking_pairs":1)"));
}

TEST_CASE("check reads every format that shows a position") {
  struct Source {
    const char* command;
    const char* options;
    std::vector<const char*> formats;
  };
  const std::vector all{"text", "json", "csv", "fen", "grid", "svg"};
  for (const auto& [command, options, formats] : std::vector<Source>{
           {"solve 1 --seed 1", "", {"text", "json", "csv", "grid", "svg"}},
           {"solve 8 --seed 1", "", all},
           {"solve 40 --seed 1", "", all},
           {"list 5", "", all},
           {"list 4 --queens 2", "--size 4", all},
           {"list 2x6", "--size 2x6", all},
           {"list 3 --queens 1", "--size 3 --lines apart", all},
           {"dominate 6 --pieces QBN --total --show 3", "", {"text", "json", "fen", "grid", "svg"}},
           {"dominate 5 --pieces AS --show 3", "", {"text", "json", "grid", "svg"}},
           {"dominate 6 --piece R --forbid a1 --cover border --place b2,b3,b4,c5,d5 --first", "", {"text", "json"}},
           {"dominate 4..6 --queens 2 --show 2", "", {"text", "json", "fen", "grid", "svg"}},
           {"dominate 5x7 --queens 2 --first", "", {"text", "json", "grid", "svg"}},
       }) {
    const std::string expected = shell(fmt::format("queens {} --format fen", command)).out;
    REQUIRE(!expected.empty());
    for (const char* const format : formats) {
      const Finished read =
          shell(fmt::format("queens {} --format {} | queens check --format fen {}", command, format, options));
      CAPTURE(command, format, read.err);
      CHECK(read.out == expected);
    }
  }
  for (const char* const format : {"text", "json"}) {
    const std::string command = fmt::format("queens check --attacks --format {} | queens check --format fen", format);
    CHECK(shell(command, "N2/3/1Q1").out == "N2/3/1Q1\n");
  }
}

TEST_CASE("check takes a position as its argument, and names its captions") {
  CHECK(shell("queens check 'Qa8 Qe7' --size 8 --format fen").out == "Q7/4Q3/8/8/8/8/8/8\n");
  CHECK(shell("queens check '(0,0) (1,1)' --size 3 --from centre --format fen").out == "2Q/1Q1/3\n");
  CHECK(shell("queens check '2 0 5' --size 3 --numbers unidom --format fen").out == "Q2/2Q/3\n");
  CHECK(shell("queens check", "Found\nit\n1 3 0 2\nCalls : 1\n")
            .out.starts_with("Lines passed over as captions: 1-2 4\nRead 4"));
  CHECK(shell("queens check boards.txt").err.contains("there is no file boards.txt"));
}

TEST_CASE("a set comes from a file") {
  CHECK(shell("queens list 4 --format fen --forbid @- --forbid a1", "....\n...*\n....\n....").out == "2Q1/Q3/3Q/1Q2\n");
  CHECK(shell("queens list 4 --format fen --place @-", "(0,1)").out == "1Q2/3Q/Q3/2Q1\n");
  CHECK(shell("queens count 4..5 --format bfile --only @-", "a1:d4").out == "4 2\n5 0\n");
  CHECK(shell("queens count 4 --format bfile --only @-", "....\n....\n....\n....").out == "4 0\n");
  CHECK(shell("queens count 4 --only @/dev/null").err.contains("--only @/dev/null: the input is empty"));
  CHECK(shell("queens count 4 --forbid @-", "Title\na1").err.contains("passed over as captions: 1"));
  const std::string walled = "queens dominate 6 --wall c3 --forbid a1 --cover border --first | queens check";
  CHECK(shell(walled).err.contains("name them with --wall"));
  CHECK(shell(walled + " --wall c3 --cover border").out.contains("Dominates: yes"));
}

TEST_CASE("check takes a large solution, and finds one fault in it") {
  CHECK(shell("queens solve 100000 | queens check").out.contains("Solves N-queens: yes\nDominates: yes\n"));
  const std::string spoilt = shell("queens solve 100000 --format csv | sed 's/,0,/,1,/' | queens check --from 0").out;
  CHECK(spoilt.contains("Solves N-queens: no"));
}

TEST_CASE("check refuses bad input in one line") {
  for (const char* const command : {"queens check no-such-file", "queens check /", "yes | queens check",
                                    "echo Qa1 | queens check", "echo Q/1 | queens check --format fen --attacks"}) {
    const Finished refused = shell(command);
    CAPTURE(command, refused.err);
    CHECK(refused.status == 2);
    CHECK(refused.err.find('\n') == refused.err.size() - 1);
  }
}
