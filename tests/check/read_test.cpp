#include "tests/check/support.hpp"
#include "tests/support/catch.hpp"

using namespace queens;
using namespace queens::test;
using Catch::Matchers::Matches;

TEST_CASE("a position is read however it is typed") {
  for (const char* const text : {
           "1Q2/3Q/Q3/2Q1",
           "1q2/3q/q3/2q1 w - - 0 1\n",
           "[Event \"1/2\"]\n[FEN \"1Q2/3Q/Q3/2Q1 w - - 0 1\"]\n",
           "0100\n0001\n1000\n0010",
           "\ufeffFour queens, 01/02/2024\r\n\r\n0 1 0 0\r\n0 0 0 1\r\n1 0 0 0\r\n0 0 1 0\r\nsafe: none\r\n",
           "4\n0,1,0,0,\n0,0,0,1,\n1,0,0,0,\n0,0,1,0,\n,,,,\n",
           "0\t1\t0\t0\r\r0\t0\t0\t1\r\r1\t0\t0\t0\r\r0\t0\t1\t0\r",
           "[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]",
           ",0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0\n",
           "Title\n-----\n.Q..\n\n...q\nQ...\n..Q.\n",
           "- Q - -\n- - - Q\nQ - - -\n- - Q -\nFigure 1. Four queens.\n",
           ("  +---+---+---+---+\n4 | . | Q | . | . | 4\n  +---+---+---+---+\n3 | . | . | . | Q | 3\n"
            "2 | Q | . | . | . | 2\n1 | . | . | Q | . | 1\n    a   b   c   d\n"),
           "· ♛ · ·\n· · · ♛\n♛ · · ·\n· · ♛ ·\n",
           "1 3 0 2",
           "2,4,1,3\n",
           "4\n[1, 3, 0, 2]",
           "2413",
           "1.0,3.0,0.0,2.0",
           "0E+00,1E+00,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0",
           "[\n{\n\"queens\": [\n1,\n3,\n0,\n2\n]\n}\n]",
           "2\n4\n1\n3\n",
           "Solution 1: 1 3 0 2",
           "{\n  \"queens\": [\n 1, 3, 0, 2 ]\n}\n",
           "4 4\n0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\nTime: 0.5 s",
           "--- Solution 1 ---\nBoard: 4 x 4\n****\n.Q..\n...Q\nQ...\n..Q.\n****",
           "_________\n|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|",
           "┌─┬─┬─┬─┐\n│ │♛│ │ │\n│ │ │ │♛│\n│♛│ │ │ │\n│ │ │♛│ │\n└─┴─┴─┴─┘",
           ",,,,,\n,0,1,0,0,\n,0,0,0,1,\n,1,0,0,0,\n,0,0,1,0,",
           "  1 2 3 4\nA . Q . .\nB . . . Q\nC Q . . .\nD . . Q .",
           "     [,1] [,2] [,3] [,4]\n[1,] 0 1 0 0\n[2,] 0 0 0 1\n[3,] 1 0 0 0\n[4,] 0 0 1 0",
           "1Q2/3Q/Q3/2Q1\n.Q..\n...Q\nQ...\n..Q.\n2 4 1 3\nSafe: c3 d2",
           "{\"n\": 4, \"solution\": [1, 3, 0, 2]}",
           "id,solution\n1,\"[1, 3, 0, 2]\"",
           "Qs = [2, 4, 1, 3] ;\nfalse.",
           "row,column\n0,1\n1,3\n2,0\n3,2",
           "(0,1), (1,3),\n(2,0) and (3,2).",
           "[12:30:45] Solution: 1 3 0 2",
           "col,row\n1,0\n3,1\n0,2\n2,3",
           "\"X\";\"Y\"\n2;1\n4;2\n1;3\n3;4",
           "y\tx\n0\t1\n1\t3\n2\t0\n3\t2",
           "| c | r |\n|---|---|\n| 1 | 0 |\n| 3 | 1 |\n| 0 | 2 |\n| 2 | 3 |",
           "Queens at (x, y): (1,0) (3,1) (0,2) (2,3)",
           "A solution\n.Q..\n...Q\nQ...\n..Q.\na b c d\nTime: 3 s",
           "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n1 s\nTime: 0.1s\nModels : 1+\n#1",
           "a b c d\n.Q..\n...Q\nQ...\n..Q.\nColumns: 2 4 1 3\nQueen 2: (1,3)\nn/a",
           "#,0,1,2,3\n0,0,1,0,0\n1,0,0,0,1\n2,1,0,0,0\n3,0,0,1,0\n",
           "2024-01-02 12:30:45 solver 1.2.3\n####\n1 3 0 2\nSolutions\n2",
           ". x . .\n. . . x\nx . . .\n. . x .",
       }) {
    CAPTURE(text);
    CHECK(read(text) == "1Q2/3Q/Q3/2Q1");
  }
  CHECK(read("Qb4, qd3,\nA2 and c1.", {four}) == "1Q2/3Q/Q3/2Q1");
  CHECK(read("b4\nd3\na2\nc1", {four, {}, true}) == "1Q2/3Q/Q3/2Q1");
  CHECK(read("Bb4 bc4 n1", {four}).starts_with("line 1: n1 is off"));
  CHECK(read("Bb4 bc4 Ka1", {four}) == "1BB1/4/4/K3");
  CHECK(read("bc1 Bc1 qd1 cb1", {Size{1, 80}}) == "2BQ50Q24Q");
  CHECK(read("----\n-k--\n----\n") == "4/1K2/4");
  CHECK(read(",1,,\n0,,,3\n", {four}) == "4/1Q2/4/4 Q3/4/4/3Q");
  CHECK(read("0", {Size{1, 1}}) == "Q");
  CHECK(read("0,,,", {four}) == "Q3/4/4/4");
  CHECK(read("1 3 0 2\n2 0 3 1\n2") == "1Q2/3Q/Q3/2Q1 2Q1/Q3/3Q/1Q2");
  CHECK(read("0 1\n1 0\n1 1", {Size{3, 2}}) == "1Q/Q1/QQ");
  CHECK(read("Aa1 Sb2 a3", {four}) == "4/Q3/1S2/A3");
  CHECK(read("0 0 1 2") == "Q3/Q3/1Q2/2Q1");
  CHECK(read("Q,,,\n,,Q,\n,,,Q\n,Q,,") == "Q3/2Q1/3Q/1Q2");
  CHECK(read("(0,0) (1,1)", {.size = Size{3, 3}, .from_centre = true}) == "2Q/1Q1/3");
  CHECK(read("{\"queens\":[0]}\n1Q/Q1\n1 3 0 2") == "Q 1Q/Q1 1Q2/3Q/Q3/2Q1");
  CHECK(read("1 3", {Size{2, 5}, 1}) == "Q4/2Q2");
}

TEST_CASE("what is ragged or ambiguous is refused, with its line") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "the input is empty"},
      {"\nhello", "line 2: no position.*"},
      {"1Q2/3Q/Q2/2Q1", "line 1: row 3 of the FEN has 3 squares, but row 1 has 4"},
      {"1P2/3Q/Q3/2Q1", "line 1: 'P' in the FEN is not a piece.*"},
      {"1X2/3Q/Q3/2Q1", "line 1: 'X' in the FEN is not a piece.*"},
      {"Q99999999999999999999/8", "line 1: a FEN row is wider.*"},
      {".Q..\n...Q\nQ..\n..Q.", "line 3: this row has 3 squares, but line 1 has 4"},
      {".Q.\n...Q\nQ...\n..Q.", "line 1: this row has 3 squares, but line 2 has 4"},
      {".X..\n...Q\nQ...\n..Q.", "line 1: it is unclear which of '.XQ' are pieces.*"},
      {"0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 2 0", "line 4: '2' is not a square of a grid.*"},
      {"0100\n0001\n1000\nOO1O", "line 4: this may be a row of the 3x4 grid.*"},
      {"0100\n0001\n\n1000\n0010", "line 4: the blank line.*--size.*"},
      {"#DIV/0!,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0", "line 1: .* is not a square of a grid.*"},
      {"0 1", "line 1: this could be.*"},
      {"Qa8, Qe7", "line 1: .*needs --size"},
      {"2 3 1 2", "line 1: the numbers could count from 0 or from 1.*"},
      {"0 4 1 2", "line 1: entry 2 is off the 4x4 board.*"},
      {"1 3 x 2 0", "line 1: this list has other things in it.*"},
      {"1,,0,2", "line 1: a sparse list needs --size"},
      {"{\"queens\":[0]}\n{\"queens\":[0,", "line 2: the JSON is malformed.*"},
      {"{\"queens\":[0,2]}", "line 1: each column must be.*"},
      {"{0: 1, 1: 3, 2: 2, 3: 0}", "line 1: no position.*"},
      {"NaN,3,0,2\n2,0,3,1", "line 1: this list has other things in it.*"},
      {"1\n0\n0", "line 1: this could be a 3x1 grid.*"},
      {"Calls : 1", "line 1: no position.*"},
      {"Solutions\n1", "line 1: no position.*"},
      {".Q..\n...Q\nQ...\n.", "line 4: this may be a row.*"},
      {"Four\n----\n-Q--\n---Q\nQ---\n--Q-", "line 1: this may be a row of the 5x4 grid.*"},
      {"Q.\n..\n\n.W.\nW..\n..W", "line 4: '.W.' is not a square of a grid.*"},
      {"- * -\n- - -\n* - -", "line 1: it is unclear which of '-\\*' are pieces.*"},
      {".Q.\n...\nQ..\n..Q\n...\n.Q.", "line 1: this could be a 6x3 grid.*--size"},
      {"0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0", "line 1: this could be a 1x16 grid.*"},
      {",Q,,\n,,,Q\nQ,,,", "line 1: this could be a 3x4 grid.*"},
      {"[[0,1,0],\n[0,0,0],[1,0,0]", "line 1: a bracket is never closed"},
      {"[0 2 4 ... 7 5 3]", "line 1: this list has other things in it.*"},
      {"1 3 0 2\nnext is 2 0 3 1", "line 2: this list has other things in it.*"},
      {"rows: 0 1 2 3\ncolumns: 1 3 0 2", "line 2: lists named rows and columns.*"},
      {"0,1,2,3\n1,3,0,2", "line 1: this could be a heading.*"},
      {"1,1,3,0,2\n2,2,0,3,1", "line 1: .*needs --size"},
      {"[1 3 0 2\n 2 0 3 1]", "line 1: .*needs --size"},
      {"3 0 1 2\n-1", "line 2: .*"},
      {"(-1, 1), (0, 0), (1, 1)", "line 1: .*--size"},
      {"0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n1 1 1 1", "line 1: .*could be totals.*--size 5x4"},
      {"0 1 0 0\n0 0 0 1\n0 0 0 0\n0 0 1 0\nTotal: 0 1 1 1", "line 1: .*could be totals.*"},
      {"1|0 1 0 0\n1|0 0 0 1\n1|1 0 0 0\n1|0 0 1 0", "line 1: .*could be totals.*"},
      {",1,,,1\n,,,1,1\n1,,,,1\n,,1,,1\n1,1,1,1,", "line 1: .*could be totals.*"},
      {"Spalte,Zeile\n1,0\n3,1\n0,2\n2,3", "line 2: the header leaves the order.*"},
      {"file rank\n1 0\n3 1\n0 2\n2 3", "line 2: the header leaves the order.*"},
      {"0,,,", "line 1: a sparse list needs --size"},
      {"0,", "line 1: a sparse list needs --size"},
      {"1,3,0,2,,", "line 1: a sparse list needs --size"},
      {"1Q2/3Q/Q3/2Q1\nSolution 2: 2 0 3 1", "line 2: this list is not of the board.*"},
      {"1Q2/3Q/Q3/2Q1\na1 b2", "line 2: this list is not of the board.*"},
      {"1Q2/3Q/Q3/2Q1\nnext is 2 0 3 1", "line 2: this list has other things in it.*"},
      {"1 3 0 2\n4", "line 2: this number could end the list above.*"},
      {"1 3 0 2\n2-0-3-1", "line 2: this list has other things in it.*"},
      {"1 3 0 2\nThen 2.0.3.1", "line 2: this list has other things in it.*"},
      {"1 3 0 2\n2-0 3-1", "line 2: this list has other things in it.*"},
      {"1 3 0 2\n2:0:3:1", "line 2: colons do not part a list.*"},
      {"R . x\n. . .\nx . .", "line 1: it is unclear which.*"},
      {"3 . . .\n2 . . .\n1 x . .\n  a b c", "line 1: it is unclear which.*"},
      {"3 . R .\n2 . # .\n1 x . .\n  a b c", "line 1: this board has walls; name them with --wall"},
      {"(1,1) (2,3) (2,1)", "line 1: .*needs --size"},
  };
  for (const auto& [text, message] : cases) CHECK_THAT(read(text), Matches(message));
  CHECK_THAT(read("a1\nb3", {four}), Matches("line 2: .*--lines together.*"));
  for (const char* const text : {"Queens: a1 b2\nSafe: c3 d4", "queen(1,2) bishop(4,4)", "Knights: a1 b2",
                                 "N(0,1) N(2,3)", "Qa1 Pb2", "{(0,1): 1, (0,0): 0}", "(1,2) (2,3)", "(0,1) (2,O) (3,2)",
                                 "n/a,1\n1,3\n2,0", "(0,1) (23) (3,2)", "(-1,1) (0,0)"}) {
    CAPTURE(text);
    CHECK(read(text, {four}).starts_with("line "));
  }
  CHECK(read("3 0 5", {.size = four, .numbers = Numbers::unidom}) == "line 1: the first number must count the rest");
  CHECK(read("a1 Ba1", {four}) == "line 1: two pieces stand on a1");
  CHECK(read("Q2/3/3", {four}) == "line 1: the board is 3x3, but --size says 4x4");
  CHECK_THAT(read(std::string("\xff\xfeQ\0", 4)), Matches(".*UTF-16.*"));
}

TEST_CASE("the lines that were passed over are listed") {
  std::vector<int> captions;
  read_positions("Solving...\nAnswer: 1\nq(1,2) q(2,4)\n  \n# a comment\nCalls : 1\n", {four}, &captions);
  CHECK(captions == std::vector{1, 2, 6});
  captions.clear();
  read_positions("Two boards\nx = array([[0, 1, 0],\n  [0, 0, 0],\n  [0, 0, 0]], dtype=int8)\nShape: 3 3\nQ2/3/3", {},
                 &captions);
  CHECK(captions == std::vector{1, 5});
}

TEST_CASE("a set is read as names, pairs or a marked grid") {
  const auto set = [](std::string_view text) -> std::string {
    try {
      std::string all;
      for (const Square square : read_squares(text, four)) all += square_name(square, four);
      return all;
    } catch (const InputError& error) {
      return error.what();
    }
  };
  for (const char* const text : {
           "a4,b4,c4,d4,b1",
           "# no border\nb1\na4:d4\n\nb4\n",
           "Holes\r\n\"a4:d4\";b1\r\n",
           "n = 4\nblocks = [[1,1], [1,2], [1,3], [1,4], [4,2]]",
           "0 0\n0 1\n0 2\n0 3\n3 1",
           "x,y\n0,0\n1,0\n2,0\n3,0\n1,3",
           "0,0,\n0,1,\n0,2,\n0,3,\n3,1,",
           "1111\n0000\n0000\n0100",
           "****\n....\n....\n.*..",
           "xxxx\n....\n....\n.x..",
           "####\n....\n....\n.#..",
           "# # # #\n. . . .\n. . . .\n. # . .",
           "X,X,X,X\n,,,\n,,,\n,X,,",
       }) {
    CAPTURE(text);
    CHECK(set(text) == "a4b4c4d4b1");
  }
  CHECK(set("corners\nb2") == "a4d4b2a1d1");
  CHECK(set("....\n....\n....\n....").empty());
  const std::pair<const char*, const char*> refused[] = {
      {"\n", "the input is empty"},
      {"# none\n", "line 1: no squares.*"},
      {"X..\n...\n...", "line 1: the board is 3x3, but the question is about 4x4"},
      {"X...\n....\n....\n....\n\nX...\n....\n....\n....", "line 6: a second grid.*"},
      {"X...\n....\n....\n....\nb2 b3 b4", "line 5: a second grid or list.*"},
      {"X...\n.Q..\n....\n....", "line 1: the grid has the marks 'XQ'; keep one"},
      {"(1,2) (2,3)", "line 1: the pairs could count from 0 or from 1; name the squares.*"},
      {"about 0,1\n0,0\n2,2", "line 1: this list has other things.*"},
      {"1,\n0,0\n2,2", "line 1: expected two numbers.*"},
      {"1 3 0 2", "line 1: expected two numbers.*"},
      {"a1\nb2 dd", "line 2: 'b2' is in no list.*"},
      {"a1 e5", "line 1: e5 is off the 4x4 board"},
  };
  for (const auto& [text, message] : refused) CHECK_THAT(set(text), Matches(message));
  for (const char* const text : {"Bb4\na1", ".B..\n....\n....\n1..."})
    CHECK(fen(four, read_placed_pieces(text, four, Piece::knight)) == "1B2/4/4/N3");
}
