#include <fstream>

#include "host/engines/lines/certificate.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/verify.hpp"
#include "tests/lines/support.hpp"
#include "tests/support/program.hpp"

using namespace queens;
using namespace queens::test;
using namespace std::string_literals;

namespace {

const RunOptions one_thread{.backend = Backend::cpu, .threads = 1};

std::string summary_of(const DominateResult& result) {
  std::string text = fmt::format("{} queens leave {}", result.pieces.size(), result.safe.value_or(-1));
  const auto add = [&](DominateCounts counts) { text += fmt::format(" {}/{}", counts.placements, counts.classes); };
  if (result.counts && result.safe) add(*result.counts);
  for (const auto& [safe, counts] : result.by_safe) add(counts);
  return text;
}

// `claims` keeps what was proved before any error.
void verify_into(std::vector<DominateResult>& claims, const std::filesystem::path& path, int threads = 1) {
  verify({&path, 1}, {.threads = threads}, [&](const DominateResult& claim) { claims.push_back(claim); });
}

std::string last_claim(const std::filesystem::path& path, int threads = 1) {
  std::vector<DominateResult> claims;
  verify_into(claims, path, threads);
  return summary_of(claims.at(claims.size() - 1));
}

std::filesystem::path file_with(const ScratchFolder& folder, const std::string& bytes) {
  std::filesystem::path path = folder.path() / "altered";
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string certificate_of(const DominateProblem& problem) {
  const ScratchFolder folder;
  RunOptions options = one_thread;
  options.certificate = folder.path() / "proof";
  dominate(problem, options);
  return read_file(options.certificate);
}

DominateProblem queens_on(Size size, int queens) { return {.size = size, .pieces = std::vector(queens, Piece::queen)}; }

TEST_CASE("a certificate proves what the other method finds") {
  std::mt19937 random(6);
  for (int trial = 0; trial < 300; ++trial) {
    const lines::Problem posed =
        trial % 10 == 0 ? random_problem(random, 8, 10, 3, 5) : random_problem(random, 1, 7, 1, 4);
    DominateProblem problem = queens_on(posed.size, trial % 3 == 0 ? 0 : posed.queens);
    problem.independent = posed.independent;
    problem.attack.total = posed.total;
    problem.where = posed.where;
    problem.first = random() % 3 == 0;
    if (random() % 3 == 0) problem.max_safe = between(random, problem.pieces.empty() ? 1 : 0, trial % 10 == 0 ? 1 : 6);
    if (std::ssize(problem.pieces) > wide_allowed_squares(posed.size, posed.where).count()) continue;
    CAPTURE(trial);
    const ScratchFolder folder;
    const std::filesystem::path path = folder.path() / "proof";
    const DominateResult answer = dominate(problem, {.threads = 1 + trial % 2, .certificate = path});
    CAPTURE(to_json(answer));
    problem.method = DominateMethod::squares;
    REQUIRE(summary_of(answer) == summary_of(dominate(problem, one_thread)));
    REQUIRE(last_claim(path, 1 + trial % 3) == summary_of(answer));
  }
}

TEST_CASE("certificates cover large boards, and the frame, the moments and shared lines", "[arithmetic]") {
  const ScratchFolder folder;
  const auto proved = [&](const DominateProblem& problem) {
    return last_claim(file_with(folder, certificate_of(problem)));
  };
  CHECK(proved({.size = {18, 18}}) == "9 queens leave 0 16/2");
  CHECK(proved({.size = {33, 33}, .first = true}) == "17 queens leave 0");
  CHECK(proved({.size = {16, 16}, .first = true, .attack = {.total = true}}) == "10 queens leave 0");
  CHECK(proved(queens_on({64, 64}, 1)) == "1 queens leave 3844 4/1");
}

TEST_CASE("parts that are written in pieces, twice over and out of order, are counted once") {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "proof";
  const lines::Problem problem{{8, 8}, 5};
  const Goal goal{Goal::Kind::all, 0, 0};
  for (const long long polls : {40LL, 150LL, std::numeric_limits<long long>::max()}) {
    lines::Certificate certificate(path, "job", [] {});
    certificate.ask(problem, 0, false);
    const auto search = lines::make_search(problem, goal, {3, 3}, {.certificate = &certificate, .most_bytes = 20'000});
    Collector collector(goal);
    collector.polls_left = polls;
    search->cpu_worker()->run(sample_of(*search), collector);
    if (collector.cancelled()) {
      CHECK_THROWS_AS(last_claim(path), Mismatch);
      std::filesystem::resize_file(path, std::filesystem::file_size(path) - 100);  // as a crash would leave it
    }
  }
  CHECK(last_claim(path, 3) == "5 queens leave 0 4860/638 4860/638");
  CHECK(last_claim(file_with(folder, read_file(path) + read_file(path))) == "5 queens leave 0 4860/638 4860/638");
}

TEST_CASE("a forged step is rejected") {
  const ScratchFolder folder;
  const auto record = [](char kind, const std::string& bytes) {
    return std::string{kind, static_cast<char>(bytes.size())} + bytes;
  };
  // Two queens on 4x4, with no safe square. There are 12 placements.
  const auto forged = [&](char flags, const std::string& rest) {
    return file_with(folder, "queens certificate 1\n" + record(1, "\4\4"s + flags + "\2\1\0\0"s) + rest);
  };
  const auto rejects = [&](const std::string& tree, const char* reason) {
    CHECK_THROWS_WITH(last_claim(forged(0, record(2, "\2\0\0"s + tree))), Catch::Matchers::Contains(reason));
  };
  rejects("\0"s, "do not decide");
  rejects("\1", "not whole");
  rejects("\2\1\0\x20\0\0"s, "bonus");       // 1 on a line that is not needed
  rejects("\2\1\0\x10\0\0"s, "bonus");       // -1 without independence
  rejects("\2\1\x20\0\0\0"s, "weight");      // 2 where the unit is 1
  rejects("\4\2\1\x10\0\0\0\1"s, "weight");  // under a queen
  rejects("\2\1\x0f\x10\0\0\0"s, "past its end");
  rejects("\x24\1\1", "no line or square");
  rejects("\3\1", "cut short");
  CHECK(last_claim(forged(4, record(3, "\x10\x19\0"s))) == "2 queens leave 0");
  CHECK_THROWS_WITH(last_claim(forged(4, record(3, "\x10\x10\0"s))), Catch::Matchers::Contains("not whole"));
  CHECK_THROWS_WITH(last_claim(forged(5, record(3, "\x10\x19\0"s))), Catch::Matchers::Contains("breaks the rules"));
  CHECK_THROWS_AS(last_claim(file_with(folder, "queens certificate 2\n")), InputError);
}

TEST_CASE("a cut or altered certificate proves nothing false", "[arithmetic]") {
  const std::array originals{
      certificate_of({.size = {6, 6}}), certificate_of(queens_on({7, 6}, 3)),
      certificate_of({.size = {5, 5}, .max_safe = 1, .attack = {.total = true}}),
      certificate_of({.size = {6, 7}, .first = true, .independent = true, .where = {.place = {{{1, 1}}}}})};
  const ScratchFolder folder;
  std::mt19937 random(7);
  std::vector<std::pair<DominateProblem, std::string>> truths;
  int rejected = 0;
  for (int trial = 0; trial < 1200; ++trial) {
    std::string bytes = originals.at(trial % originals.size());
    // The question is near the start, and a change there makes true steps serve another claim.
    const size_t at = random() % (trial % 5 == 0 ? 48 : bytes.size());
    const int change = between(random, 0, 4);
    if (change == 0) bytes.resize(at);
    if (change == 1) bytes[at] = static_cast<char>(random() % 4);
    if (change == 2) bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    if (change == 3) std::swap(bytes[at], bytes[random() % bytes.size()]);
    if (change == 4) bytes[at] = static_cast<char>(bytes[at] + (random() % 2 == 0 ? 1 : -1));
    std::vector<DominateResult> claims;
    try {
      verify_into(claims, file_with(folder, bytes));
    } catch (const Mismatch&) {
      ++rejected;
    } catch (const InputError&) {
      ++rejected;
    }
    for (const DominateResult& claim : claims) {
      auto truth = std::ranges::find(truths, claim.problem, [](const auto& entry) { return entry.first; });
      if (truth == truths.end()) {
        DominateProblem problem = claim.problem;
        if (std::max(problem.size.rows, problem.size.columns) <= max_side) problem.method = DominateMethod::squares;
        const auto keep = [&](const DominateResult& result) {
          truth = truths.emplace(truth, claim.problem, summary_of(result));
        };
        problem.pieces.empty() ? dominate({&problem, 1}, one_thread, keep) : sweep({&problem, 1}, {}, one_thread, keep);
      }
      CAPTURE(trial);
      REQUIRE(summary_of(claim) == truth->second);
    }
  }
  CHECK((rejected > 600 && rejected < 1200));
}

// Runs the script in a fresh folder.
Finished in_scratch(const std::string& script) {
  const ScratchFolder folder;
  return shell(fmt::format("cd {} && {}", folder.path().string(), script));
}

TEST_CASE("a certificate of version 1 still proves its claims") {
  const std::filesystem::path stem = source_folder() / "tests/lines/format-1";
  const Finished finished = shell(fmt::format("queens verify {}.certificate", stem.string()));
  CHECK(finished.status == 0);
  CHECK(finished.out == read_file(stem.string() + ".claims"));
}

TEST_CASE("certificates come from shards, pipes and resumed runs") {
  const std::string answer = "12x12: it takes 6 queens to leave no safe square; 8 placements, 1 class\n";
  const std::string shards =
      "for i in 0 1 2; do queens dominate 12 --shard $i/3 --certificate $i >/dev/null || exit; done; ";
  CHECK(in_scratch(shards + "queens verify 2 0 1 && cat 1 2 0 | queens verify -").out.ends_with(answer));
  CHECK(in_scratch(shards + "queens verify 0 2").status == 3);
  CHECK(in_scratch("queens dominate 12 --certificate - | queens verify -").out.ends_with(answer));
  const Finished again = in_scratch(shards + "rm 0 1; " + shards + "ls | wc -l; queens verify 0 1 2 | tail -n 1");
  CHECK(again.out == "6\n" + answer);
  // The journal has all the work, and the certificate first none of it and then a part.
  const std::string run = "queens dominate 12 --method lines --journal j >/dev/null ";
  CHECK(in_scratch(run + "&& " + run + "--certificate c && truncate -s 20000 c && " + run +
                   "--certificate c && queens verify c")
            .out.ends_with(answer));
  CHECK(
      in_scratch(
          "queens sweep --size 5..6 --queens 2..3 --certificate c >/dev/null && queens verify c --format json | wc -l")
          .out == "4\n");
}

TEST_CASE("a killed run goes on with its certificate", "[slow]") {
  const std::string run = "queens dominate 14 --queens 7 --threads 2 --journal j --certificate c >/dev/null";
  const Finished finished =
      in_scratch(fmt::format("for size in 1 300 900; do {0} & while kill -0 $! && ! find c -size +${{size}}k | grep -q "
                             "c; do :; done; kill -9 $!; wait; "
                             "done 2>/dev/null; {0} && queens verify c",
                             run));
  CHECK(finished.out == "14x14, 7 queens: the best leaves 2 safe squares; 48 placements, 6 classes\n");
}

TEST_CASE("what cannot be certified is refused, and no file is harmed") {
  for (const char* const options :
       {"--piece N", "--torus", "--method squares", "--backend gpu", "--estimate", "--journal c"}) {
    CAPTURE(options);
    CHECK(in_scratch(fmt::format("queens dominate 6 --certificate c {}; echo $?; ls", options)).out == "2\n");
  }
  CHECK(in_scratch("echo mine >c; queens dominate 6 --certificate c; echo $?; cat c; queens verify c; echo $?").out ==
        "2\nmine\n2\n");
  CHECK(in_scratch("queens dominate 6 --certificate c >/dev/null; queens dominate 7 --certificate c").status == 2);
  CHECK(in_scratch("queens dominate 6 --certificate /dev/full").status == 1);
  CHECK(in_scratch("queens verify missing").status == 2);
}

}  // namespace
