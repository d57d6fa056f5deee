// Poses each question to every method on every backend. The library holds each count to the published one, if there
// is one, and throws Mismatch; here they are also held to each other.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "config.hpp"
#include "host/cli/command.hpp"
#include "host/cli/streams.hpp"
#include "queens/count.hpp"
#include "queens/devices.hpp"
#include "queens/dominate.hpp"
#include "queens/errors.hpp"
#include "queens/list.hpp"
#include "queens/notation.hpp"
#include "queens/solve.hpp"

namespace queens::cli {
namespace {

struct Platform {
  std::string name;
  RunOptions options;
  bool small_only;
};

std::vector<Platform> find_platforms(const Arguments& arguments) {
  const std::string backend = arguments.choice("--backend", {"auto", "cpu", "gpu"});
  const bool quick = arguments.has("--quick");
  std::vector<Platform> platforms = {{"cpu", {.backend = Backend::cpu}, quick}};
  if (backend == "cpu") return platforms;
  const Gpus gpus = find_gpus();
  if (gpus.usable.empty() && backend == "gpu") throw std::runtime_error("no usable GPU: " + gpus.why_none);
  if (gpus.usable.empty()) fmt::print("no GPU is tested: {}\n", gpus.why_none);
  for (const Gpu& gpu : gpus.usable) {
    // A simulated device is thousands of times slower than a card.
    platforms.push_back(
        {fmt::format("gpu {}", gpu.index), {.backend = Backend::gpu, .devices = {gpu.index}}, quick || gpu.simulated});
  }
  return platforms;
}

class SelfTest {
 public:
  explicit SelfTest(std::vector<Platform> platforms) : platforms_(std::move(platforms)) {}

  void check_counts(const std::string& question, CountProblem problem) {
    const int side = std::max(problem.size.rows, problem.size.columns);
    const bool is_full = problem.size.is_square() && !problem.queens;
    const bool splits = is_full && !problem.torus && problem.piece != Piece::amazon;
    problem.unique = true;
    const auto by = [&](CountMethod method, int variant, const Platform& platform) {
      problem.method = method;
      problem.variant = variant;
      const CountResult result = count(problem, platform.options);
      record(question, fmt::format("{}{} on {}", name_of(method), variant == 0 ? "" : " variant 1", platform.name),
             counts(*result.solutions, *result.classes));
    };
    for (const Platform& platform : platforms_) {
      if (platform.small_only && side > small_side) continue;
      if (splits) by(CountMethod::split, 0, platform);
      if (splits && problem.piece == Piece::queen) by(CountMethod::split, 1, platform);
      by(CountMethod::backtrack, 0, platform);
    }
    if (is_full && problem.torus) by(CountMethod::torus, 0, platforms_[0]);
    if (side <= small_side) by(CountMethod::reference, 0, platforms_[0]);
    if (side <= (platforms_[0].small_only ? small_side : 14)) {
      const auto length = [&](bool unique) {
        return list({problem.size, problem.queens, problem.torus, problem.where, unique, {}, problem.piece},
                    [](auto) { return true; });
      };
      record(question, "list", counts(length(false), length(true)));
    }
    conclude(question);
  }

  // `published` is in the form of the answers, or empty.
  void check_domination(const std::string& question, DominateProblem problem, const std::string& published) {
    const int side = problem.size.rows;
    const bool queens_only = std::ranges::all_of(problem.pieces, [](Piece piece) { return piece == Piece::queen; });
    const auto by = [&](DominateMethod method, const Platform& platform) {
      problem.method = method;
      const DominateResult result = dominate(problem, platform.options);
      record(question, result.method + " on " + platform.name,
             fmt::format("{} pieces, {} safe, {}", result.pieces.size(), result.safe.value_or(-1),
                         counts(result.counts->placements, result.counts->classes)));
    };
    for (const Platform& platform : platforms_) {
      if (platform.small_only && side > 8) continue;
      if (queens_only) by(DominateMethod::lines, platform);
      by(DominateMethod::squares, platform);
    }
    if (side <= 6) by(DominateMethod::reference, platforms_[0]);
    if (agreeing_ > 0 && !published.empty()) record(question, "the published value", published);
    conclude(question);
  }

  // The library checks each board that it returns.
  void check_solving(int size, SolveMethod method) {
    const std::string question =
        fmt::format("solve {}{}", size, method == SolveMethod::shuffle ? " --method shuffle" : "");
    record(question, "solve",
           fmt::format("{} peaceful queens", solve({.size = size, .method = method, .seed = 1}).queens.size()));
    record(question, "the size", fmt::format("{} peaceful queens", size));
    conclude(question);
  }

  int passed() const { return passed_; }

 private:
  static constexpr int small_side = 10;

  static std::string counts(Count placements, Count classes) {
    return fmt::format("placements {}, classes {}", to_string(placements), to_string(classes));
  }

  void record(const std::string& question, const std::string& source, const std::string& answer) {
    if (agreeing_++ == 0) {
      first_source_ = source;
      answer_ = answer;
    } else if (answer != answer_) {
      throw Mismatch(fmt::format("{}: {} gives {}, but {} gives {}", question, first_source_, answer_, source, answer));
    }
  }

  void conclude(const std::string& question) {
    if (agreeing_ == 0) return;
    fmt::print("ok  {:<32} {}{}\n", question, answer_, agreeing_ > 1 ? fmt::format(" ({} agree)", agreeing_) : "");
    flush_results();
    agreeing_ = 0;
    ++passed_;
  }

  std::vector<Platform> platforms_;
  int passed_ = 0;
  // Of the question in hand.
  int agreeing_ = 0;
  std::string first_source_;
  std::string answer_;
};

void run_selftest(const Arguments& arguments) {
  SelfTest test(find_platforms(arguments));
  for (int n = 1; n <= 17; ++n) test.check_counts(fmt::format("count {}", n), {.size = {n, n}});
  test.check_counts("count 7 --torus", {.size = {7, 7}, .torus = true});
  test.check_counts("count 17 --torus", {.size = {17, 17}, .torus = true});
  test.check_counts("count 8 --queens 6", {.size = {8, 8}, .queens = 6});
  test.check_counts("count 8 --queens 5 --torus", {.size = {8, 8}, .queens = 5, .torus = true});
  test.check_counts("count 6 --piece S", {.size = {6, 6}, .piece = Piece::semi_queen});
  test.check_counts("count 7 --piece A --number 4", {.size = {7, 7}, .queens = 4, .piece = Piece::amazon});
  test.check_counts("count 9x6", {.size = {9, 6}});
  for (const int n : {9, 14}) {
    const Size size{n, n};
    test.check_counts(fmt::format("count {} --place e5", n),
                      {.size = size, .where = {.place = parse_placed_pieces("e5", size)}});
    test.check_counts(fmt::format("count {} --forbid diagonal", n),
                      {.size = size, .where = {.forbid = parse_squares("diagonal", size)}});
  }
  test.check_solving(8, SolveMethod::shuffle);
  test.check_solving(100000, SolveMethod::repair);

  // From OEIS A075458, A002564 and A002563.
  test.check_domination("dominate 6", {.size = {6, 6}}, "3 pieces, 0 safe, placements 4, classes 1");
  test.check_domination("dominate 7", {.size = {7, 7}}, "4 pieces, 0 safe, placements 86, classes 13");
  test.check_domination("dominate 11", {.size = {11, 11}}, "5 pieces, 0 safe, placements 2, classes 1");
  test.check_domination("dominate 12", {.size = {12, 12}}, "6 pieces, 0 safe, placements 8, classes 1");
  test.check_domination("dominate 8 --queens 4", {.size = {8, 8}, .pieces = std::vector(4, Piece::queen)}, "");
  test.check_domination("dominate 5 --pieces QRN",
                        {.size = {5, 5}, .pieces = {Piece::queen, Piece::rook, Piece::knight}}, "");
  fmt::print("all {} checks passed\n", test.passed());
}

}  // namespace

Command selftest_command() {
  return {"selftest",
          "Check every method and backend against each other and the published values",
          "  $ queens selftest | tail -n 1\n  all 34 checks passed",
          {{"--backend", "auto|cpu|gpu", "auto tests every GPU beside the CPU, cpu none; gpu fails without one"},
           {"--quick", "", "Small boards only"}},
          run_selftest};
}

}  // namespace queens::cli
