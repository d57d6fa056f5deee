// Every family of kernels, on a card that is faulty in each way that the harness knows.
#include <functional>

#include "queens/count.hpp"
#include "queens/dominate.hpp"
#include "queens/errors.hpp"
#include "tests/harness/runtime.hpp"
#include "tests/support/catch.hpp"

namespace queens::test {
namespace {

using Catch::Matchers::Contains;

struct Family {
  const char* name;
  Count answer;
  std::function<Count(const RunOptions&)> ask;
};

Family counting(const char* name, CountMethod method) {
  return {name, 40,
          [=](const RunOptions& options) { return *count({.size = {7, 7}, .method = method}, options).solutions; }};
}

Family dominating(const char* name, DominateMethod method) {
  return {name, 186, [=](const RunOptions& options) {
            const DominateProblem problem{.size = {5, 5}, .pieces = std::vector(3, Piece::queen), .method = method};
            return dominate(problem, options).counts->placements;
          }};
}

struct FaultyCard {
  FaultyCard() {
    harness::machine() = {.faults = {.device = 0}};
    options.on_note = [this](const std::string& note) { notes += note + "\n"; };
  }
  ~FaultyCard() { harness::machine() = before; }

  harness::Machine before = harness::machine();
  harness::Machine::Faults& faults = harness::machine().faults;
  RunOptions options{.backend = Backend::gpu};
  std::string notes;
};

const std::vector<Family>& families() {
  static const std::vector all{counting("split", CountMethod::split), counting("backtrack", CountMethod::backtrack),
                               dominating("lines", DominateMethod::lines),
                               dominating("squares", DominateMethod::squares)};
  return all;
}

}  // namespace

TEST_CASE_METHOD(FaultyCard, "a card may die at any call", "[arithmetic]") {
  const Family family = GENERATE(from_range(families()));
  const int cards = GENERATE(1, 2);
  harness::machine().devices = cards;
  int deaths = 0;
  // Every one of the first calls, which are of every kind, and then ever longer steps until the card outlives the job.
  for (long calls = 0; calls == 0 || faults.calls_before_death < 0; calls += 1 + calls / 16) {
    CAPTURE(family.name, cards, calls);
    faults.calls_before_death = calls;
    Count answer = family.answer;
    try {
      answer = family.ask(options);
    } catch (const std::runtime_error& error) {
      REQUIRE(cards == 1);
      REQUIRE_THAT(error.what(), Contains("GPU") && Contains("the device failed"));
      REQUIRE(notes.empty());
    }
    REQUIRE(answer == family.answer);
    deaths += faults.calls_before_death < 0 ? 1 : 0;
  }
  CHECK(deaths > 2);
}

TEST_CASE_METHOD(FaultyCard, "a card must pass a trial before it gets real work") {
  const Family family = GENERATE(from_range(families()));
  CAPTURE(family.name);
  SECTION("one that cannot launch is passed over") {
    faults.has_no_code = true;
    CHECK_THROWS_WITH(family.ask(options), Contains("every GPU has failed") && Contains("no kernel image"));
    harness::machine().devices = 2;
    CHECK(family.ask(options) == family.answer);
  }
  SECTION("one that answers wrongly is a mismatch") {
    faults.skips_kernels = true;
    CHECK_THROWS_MATCHES(family.ask(options), Mismatch, Catch::Predicate<Mismatch>([](const Mismatch& error) {
                           return Contains("gpu0 failed its trial").match(error.what());
                         }));
  }
}

TEST_CASE_METHOD(FaultyCard, "under auto the CPU makes up for a card", "[slow]") {
  harness::machine().poses_as_real = true;
  options.backend = Backend::automatic;
  options.threads = 1;
  std::string expected_note;
  SECTION("that dies") {
    faults.calls_before_death = 25;
    expected_note = "gpu0 failed, and gives its work back";
  }
  SECTION("that is far slower than a core") { faults.slowdown = 3; }
  CHECK(*count({.size = {18, 18}, .method = CountMethod::backtrack}, options).solutions == 666'090'624);
  CHECK_THAT(notes, Contains(expected_note));
  CHECK(harness::machine().launches > 0);
}

}  // namespace queens::test
