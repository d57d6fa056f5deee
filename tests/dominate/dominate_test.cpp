#include "queens/dominate.hpp"

#include "host/engines/engines.hpp"
#include "host/engines/squares/cover_search.hpp"
#include "host/engines/squares/squares.hpp"
#include "host/jobs/dominate_answer.hpp"
#include "host/jobs/planner.hpp"
#include "host/model/published_domination.hpp"
#include "host/reference/position.hpp"
#include "queens/notation.hpp"
#include "tests/dominate/problems.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/simd.hpp"

namespace queens::test {
namespace {

using enum DominateMethod;

DominateProblem on(int side, std::string_view letters = "") {
  return {.size = {side, side}, .pieces = pieces(letters)};
}

std::string figures(const DominateResult& result) {
  return fmt::format("{} leave {}: {}/{}", result.pieces.size(), result.safe.value_or(-1),
                     to_string(result.counts->placements), to_string(result.counts->classes));
}

bool lines_apply(DominateProblem problem) {
  problem.method = lines;
  try {
    require_method_applies(problem);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

TEST_CASE("the reference scores a position") {
  const Size size{8, 8};
  const auto safe = [&](std::string_view list, AttackRules rules) {
    return reference::safe_squares(size, parse_placed_pieces(list, size), rules).size();
  };
  CHECK(safe("a1", {}) == 42);
  CHECK(safe("a1", {.total = true}) == 43);
  CHECK(safe("a1,Nb1", {}) == 47);
  CHECK(safe("a1,Nb1", {.x_ray = true}) == 41);
  CHECK(safe("Ba1", {.torus = true}) == 50);
  CHECK(safe("Ra1,Nd1", {.torus = true}) == 41);  // the rook reaches e1 the other way round

  const Placement four = parse_placed_pieces("a8,e7,h4,b1", size);
  CHECK(reference::attacking_pairs(size, four, {}) == std::vector{std::pair(Square{1, 4}, Square{4, 7})});
  const auto crossing = reference::lines_crossing(size, four, {});
  CHECK(crossing[0] == std::vector{4, 2, 1, 3, 2, 2, 1, 2});
  CHECK(crossing[1] == std::vector{2, 3, 1, 1, 5, 1, 1, 3});
}

TEST_CASE("every method agrees with brute force on random problems", "[arithmetic]") {
  RandomProblems problems(1);
  for (int round = 0; round < 500; ++round) {
    const DominateProblem problem = problems.next(round % 25 == 0 ? 40'000 : 2'500);
    INFO(describe(DominateRequest{{problem}}));
    CHECK(dominate_request({"dominate", describe(DominateRequest{{problem}})}).problems[0] == problem);
    const DominateResult expected = by_method(problem, reference);
    REQUIRE(answer_of(by_method(problem, squares)) == answer_of(expected));
    if (lines_apply(problem)) REQUIRE(answer_of(by_method(problem, lines)) == answer_of(expected));
    DominateProblem one = problem;
    one.first = true;
    one.every_placement = false;
    one.show = 1;
    const DominateResult witness = by_method(one, automatic);
    REQUIRE(witness.safe == expected.safe);
    REQUIRE(witness.boards.size() == (expected.safe ? 1 : 0));
    REQUIRE(!witness.counts);
  }
}

TEST_CASE("the fewest pieces agree with brute force on random problems", "[arithmetic]") {
  RandomProblems problems(2);
  for (int round = 0; round < 80;) {
    DominateProblem problem = problems.next(1e9);
    if (problem.most || problem.quadrants || allowed_squares(problem.size, problem.where).count() > 12) continue;
    ++round;
    problem.piece = problem.pieces.back();
    problem.pieces.clear();
    problem.bishops = Bishops::any;
    INFO(describe(DominateRequest{{problem}}));
    const DominateResult found = by_method(problem, automatic);
    REQUIRE(answer_of(found) == answer_of(by_method(problem, reference)));
    if (found.safe) continue;
    // That no number is enough may rest on a bound, so try them all.
    problem.max_safe = problem.max_safe.value_or(0);
    for (const PlacedPiece placed : problem.where.place) problem.pieces.push_back(placed.piece);
    while (std::ssize(problem.pieces) < allowed_squares(problem.size, problem.where).count()) {
      problem.pieces.push_back(problem.piece);
      REQUIRE(!by_method(problem, squares).safe);
    }
  }
}

TEST_CASE("prices agree with the squares engine on random problems, and pass their audit", "[arithmetic]") {
  RandomProblems problems(5);
  int with_placements = 0;
  for (int round = 0; round < 60;) {
    DominateProblem problem = problems.next(1e30);
    problem.piece = problems.one_in(2) ? Piece::king : Piece::knight;
    for (PlacedPiece& placed : problem.where.place) placed.piece = problem.piece;
    problem = {.size = problem.size,
               .piece = problem.piece,
               .max_safe = 0,
               .attack = {problem.attack.total},
               .independent = problem.independent,
               .where = problem.where};
    if (area_of(problem.size) > 30) continue;
    const DominateResult fewest = by_method(problem, squares);
    problem.pieces = fewest.pieces;
    if (problem.pieces.empty()) continue;
    ++round;
    if (problems.one_in(2) && fits(with_added(problem, static_cast<int>(problem.pieces.size()) + 1)))
      problem.pieces.push_back(problem.piece);
    INFO(describe(DominateRequest{{problem}}));
    const DominateResult expected = by_method(problem, squares);
    with_placements += expected.safe ? 1 : 0;
    REQUIRE(answer_of(by_method(problem, DominateMethod::prices)) == answer_of(expected));

    const auto search = prices::make_search(
        checked(problem), {Goal::Kind::all, 0, 2},
        prices::divide(checked(problem),
                       {.nodes_per_unit = 0.03, .most_units = 2.0 + round % 20, .by_class = round % 4 != 0}, [] {}));
    std::vector<Part> parts;
    for (u64 unit = 0; unit < search->outline().units; ++unit) parts.push_back({unit, 0});
    Collector audited(0);
    search->audit_worker()->run(parts, audited);
    Count weight = 0;
    for (const auto& [part, tally] : audited.tallies) weight += tally.weight();
    REQUIRE(weight == expected.counts->placements * search->outline().denominator);
    on_each_simd_target([&] {
      Collector found(0);
      search->cpu_worker()->run(parts, found);
      REQUIRE(found.tallies == audited.tallies);
    });
  }
  CHECK(with_placements > 50);
}

TEST_CASE("prices agree with the squares engine on tori", "[arithmetic]") {
  std::mt19937 random(6);
  for (int round = 0; round < 36; ++round) {
    const int side = 5 + round % 3;
    const auto square = [&] { return Square{static_cast<int>(random() % side), static_cast<int>(random() % side)}; };
    DominateProblem problem{.size = {side, side},
                            .piece = round % 2 == 0 ? Piece::king : Piece::knight,
                            .max_safe = 0,
                            .attack = {.total = round / 6 % 3 == 1, .torus = true},
                            .independent = round / 6 % 3 == 2};
    if (round >= 18) problem.where.forbid = {square(), square(), square()};
    INFO(describe(DominateRequest{{problem}}));
    const DominateResult expected = by_method(problem, squares);
    REQUIRE(expected.safe == 0);
    REQUIRE(answer_of(by_method(problem, DominateMethod::prices)) == answer_of(expected));
  }
}

TEST_CASE("prices count by class where the units run deep", "[arithmetic]") {
  for (const auto& [side, knights] : {std::pair(7, 10), std::pair(11, 21), std::pair(6, 9)}) {
    const DominateProblem problem =
        checked({.size = {side, side}, .pieces = std::vector(knights, Piece::knight), .max_safe = 0});
    const Goal goal{Goal::Kind::all, 0, 3};
    const auto tally_by = [&](bool by_class) {
      const prices::Tuning tuning{.nodes_per_unit = 0.001, .most_units = 60, .by_class = by_class};
      const auto search = prices::make_search(problem, goal, prices::divide(problem, tuning, [] {}));
      std::vector<Part> parts;
      for (u64 unit = 0; unit < search->outline().units; ++unit) parts.push_back({unit, 0});
      Collector found(0);
      search->cpu_worker()->run(parts, found);
      Tally whole;
      for (const auto& [part, tally] : found.tallies) whole.add(tally, goal);
      return whole;
    };
    REQUIRE(tally_by(true) == tally_by(false));
  }
}

TEST_CASE("the cover search finds only legal covers, and nearly always one where there is any", "[arithmetic]") {
  RandomProblems problems(9);
  int possible = 0;
  int found = 0;
  for (int round = 0; round < 500; ++round) {
    DominateProblem problem = problems.next(2e4);
    const queens::squares::Tables tables(problem);
    if (tables.rules.kinds > 1 || problem.most || problem.connected || !fits(problem)) continue;
    INFO(describe(DominateRequest{{problem}}));
    const auto cover = find_cover(tables, 1e-4, [] {});
    if (cover) REQUIRE(reference::score_if_legal(problem, *cover) == 0);
    found += cover ? 1 : 0;
    problem.max_safe = 0;
    possible += by_method(problem, squares).safe ? 1 : 0;
  }
  CHECK(possible > 30);
  CHECK(found > 0.9 * possible);
}

TEST_CASE("a torus has the same best score with a piece fixed at its centre", "[arithmetic]") {
  RandomProblems problems(10);
  for (int round = 0; round < 40;) {
    DominateProblem problem = problems.next(2e4);
    if (!problem.attack.torus || problem.quadrants || problem.bishops != Bishops::any) continue;
    problem.where = {};
    problem.every_placement = false;
    if (!fits(problem) || reference::count_placements(problem) > 2e4) continue;
    ++round;
    INFO(describe(DominateRequest{{problem}}));
    const std::optional<int> expected = by_method(problem, squares).safe;
    problem.first = true;
    // With no local search, so that the tree must find it.
    const auto& engine = engine_named(problem, "squares");
    SearchRecipe recipe{"squares", {Goal::Kind::best, problem.max_safe.value_or(area_of(problem.size)), 1}};
    const Tuning tuning;
    const Poll poll = [] {};
    recipe.division = engine.divider(problem, tuning, poll)->divide(recipe);
    REQUIRE(recipe.division.contains("anchored"));
    const auto search = engine.make(problem, recipe);
    std::vector<Part> parts;
    for (u64 unit = 0; unit < search->outline().units; ++unit) {
      for (u32 index = 0; index < search->parts(unit); ++index) parts.push_back({unit, index});
    }
    Collector found(recipe.goal.bound);
    search->cpu_worker()->run(parts, found);
    Tally whole{recipe.goal.bound};
    for (const auto& [part, tally] : found.tallies) whole.add(tally, recipe.goal);
    REQUIRE(whole.by_score.empty() == !expected);
    if (expected) REQUIRE(score_or_safe(problem, whole.by_score.begin()->first) == *expected);
  }
}

TEST_CASE("rooks and amazons dominate large boards") {
  CHECK(dominate({.size = {14, 14}, .piece = Piece::rook, .first = true}).pieces.size() == 14);
  // On the four central squares her gain passes what a signed byte holds.
  const DominateProblem amazon{.size = {32, 32}, .pieces = {Piece::amazon}};
  const DominateResult best = by_method(amazon, squares);
  CHECK(best.safe == 32 * 32 - (1 + 31 + 31 + 31 + 30 + 8));
  CHECK(best.counts->placements == 4);
}

// These trees are large enough to be divided, and to branch on scarce squares.
TEST_CASE("an audit agrees with sampled parts of larger searches, on every SIMD target", "[slow]") {
  DominateProblem kling = on(6, "KRBBNN");
  kling.attack.total = true;
  kling.bishops = Bishops::opposite;
  DominateProblem most = on(6, "QQRBN");
  most.most = true;
  DominateProblem torus = on(9, "QQQRN");
  torus.attack.torus = true;
  const auto [problem, bound] =
      GENERATE_COPY(std::pair(kling, 2), std::pair(most, 24), std::pair(torus, 8), std::pair(on(12, "QQQQQ"), 14),
                    std::pair(on(32, "QQQ"), 686), std::pair(on(7, "KKKKKKKK"), 4), std::pair(on(6, "NNNNNNNNN"), 1));
  INFO(search_label(problem));
  const Goal goal{Goal::Kind::all, bound, 2};
  const auto search = squares::make_search(checked(problem), goal, squares_division(problem, bound));
  std::vector<Part> parts;
  for (u64 unit = 0; unit < search->outline().units; ++unit) {
    for (u32 index = 0; index < search->parts(unit); ++index) parts.push_back({unit, index});
  }
  Collector all(bound);
  search->cpu_worker()->run(parts, all);
  std::vector<Part> sample;
  int found = 0;
  for (auto part = parts.rbegin(); part != parts.rend() && found < 3; ++part) {
    if (!all.tallies.at(*part).by_score.empty()) ++found;
    if (!all.tallies.at(*part).by_score.empty() || (found > 0 && sample.size() < 4))
      sample.insert(sample.begin(), *part);
  }
  REQUIRE(found > 0);
  Collector audited(bound);
  search->audit_worker()->run(sample, audited);
  on_each_simd_target([&] {
    Collector fast(bound);
    search->cpu_worker()->run(sample, fast);
    CHECK(fast.tallies == audited.tallies);
  });
}

TEST_CASE("known answers for queens", "[arithmetic]") {
  DominateProblem four = on(8, "QQQQ");
  four.show = show_all;
  four.quadrants = GENERATE(false, true);
  const DominateResult result = dominate(four);
  CHECK(figures(result) == "4 leave 2: 64/8");
  const auto finished_by = [&](Piece piece) {
    return std::ranges::count_if(result.boards, [&](const DominateBoard& board) {
      return std::ranges::count(board.finishers, piece, &PlacedPiece::piece) > 0;
    });
  };
  CHECK(finished_by(Piece::bishop) == 7);
  CHECK(finished_by(Piece::rook) == 1);
}

TEST_CASE("known answers on boards of several words", "[arithmetic]") {
  CHECK(figures(by_method(on(12, "QQQQQ"), squares)) == "5 leave 10: 56/7");
  CHECK(figures(by_method(on(20, "QQQQQ"), squares)) == "5 leave 108: 40/5");
  CHECK(figures(by_method(on(32, "QQQQ"), squares)) == "4 leave 584: 10/2");
  CHECK(figures(dominate(on(12))) == "6 leave 0: 8/1");
}

TEST_CASE("known answers for mixed pieces and rules", "[arithmetic]") {
  const auto with = [](DominateProblem problem, auto change) {
    change(problem);
    return figures(dominate(problem));
  };
  CHECK(figures(dominate(on(8, "QQQQB"))) == "5 leave 0: 388/49");
  CHECK(with(on(8, "QQQQB"), [](auto& p) { p.quadrants = true; }) == "5 leave 0: 272/34");
  CHECK(with(on(8, "QQQQB"), [](auto& p) { p.attack.x_ray = true; }) == "5 leave 0: 976/125");
  CHECK(figures(dominate(on(8, "QQQQR"))) == "5 leave 0: 3032/384");
  CHECK(figures(dominate(on(8, "QQQQN"))) == "5 leave 0: 8/1");
  CHECK(with(on(8, "QQQRR"), [](auto& p) { p.attack.total = true; }) == "5 leave 0: 8/1");
  CHECK(with(on(8), [](auto& p) { p.independent = true; }) == "5 leave 0: 728/91");
  CHECK(with(on(8), [](auto& p) { p.attack.total = true; }) == "5 leave 0: 352/56");
  CHECK(with(on(10), [](auto& p) { p.piece = Piece::knight; }) == "16 leave 0: 4/2");
  CHECK(with(on(8, "QQQQQQQQ"), [](auto& p) { p.most = true; }) == "8 leave 11: 48/7");
}

TEST_CASE("more pieces than are needed get the full count, or a refusal if it passes 128 bits", "[slow]") {
  // Two rooks fewer than squares always dominate, so this is C(100, 2) and, by Burnside's lemma, 666 classes.
  CHECK(figures(dominate(on(10, std::string(98, 'R')))) == "98 leave 0: 4950/660");  // (4950 + 3 x 50 + 2 x 90) / 8
  // 30 rooks on 36 squares fail only by leaving a row and a column empty, which takes 11 squares; so this is C(36, 6).
  CHECK(dominate(on(6, std::string(30, 'R'))).counts->placements == 1'947'792);
  DominateProblem crowded = on(14, std::string(98, 'Q'));
  CHECK_THROWS_AS(dominate(crowded), InputError);
  crowded.first = true;
  CHECK(dominate(crowded).safe == 0);
}

TEST_CASE("a wrong tally is never reported") {
  DominateProblem problem = on(8, "QQQQ");
  problem.show = 1;
  const Placement best = parse_placed_pieces("a8,e7,h4,b1", problem.size);
  DominateResult result;
  const auto fill = [&](int score, Count weight) {
    fill_answer(problem, {score, {{score, {weight, 8, {best}}}}}, 1, 1, [] {}, result = {});
  };
  CHECK_NOTHROW(fill(2, 8));
  CHECK_THROWS_AS(fill(1, 8), Mismatch);
  CHECK_THROWS_AS(fill(2, 7), Mismatch);

  CHECK_THROWS_AS(check_against_published(on(8, "QQQQ"), {.safe = 0}), Mismatch);
  CHECK_THROWS_AS(check_against_published(on(8, "QQQQQ"), {.safe = 1}), Mismatch);
  CHECK_THROWS_AS(check_against_published(on(8, "QQQQQ"), {.safe = 0, .counts = {{4860, 637}}}), Mismatch);
  CHECK_NOTHROW(check_against_published(on(8, "QQQQQ"), {.safe = 0, .counts = {{4860, 638}}}));
}

}  // namespace
}  // namespace queens::test
