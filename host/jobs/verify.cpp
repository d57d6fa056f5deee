// Puts what the checker proves into the library's terms.
#include "queens/verify.hpp"

#include <fmt/format.h>

#include <system_error>

#include "checker/certificate.hpp"
#include "host/search/callbacks.hpp"
#include "host/search/stopwatch.hpp"
#include "queens/devices.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

DominateProblem problem_of(const checker::Question& question, int queens) {
  const checker::Board& board = question.board;
  DominateProblem problem{.size = {board.rows, board.columns},
                          .pieces = std::vector(queens, Piece::queen),
                          .max_safe = question.most_safe,
                          .first = question.first,
                          .attack = {.total = board.total},
                          .independent = board.independent,
                          .show = 0};
  const auto square_of = [&](int square) { return Square{square / board.columns, square % board.columns}; };
  for (const int square : board.placed) problem.where.place.push_back({square_of(square)});
  // A certificate does not say which option ruled a square out, so the shorter list is given.
  const bool as_only = 2 * std::ssize(board.forbidden) > board.area();
  std::vector<Square>& listed = as_only ? problem.where.only.emplace() : problem.where.forbid;
  for (int square = 0; square < board.area(); ++square) {
    if (std::ranges::binary_search(board.forbidden, square) != as_only) listed.push_back(square_of(square));
  }
  return problem;
}

// `asked` is the question's own number of queens if the claim is its answer.
DominateResult result_of(const checker::Question& question, int asked, const checker::Claim& claim, double seconds) {
  DominateResult result{.problem = problem_of(question, asked),
                        .complete = true,
                        .pieces = std::vector(claim.queens, Piece::queen),
                        .safe = claim.safe,
                        .method = "certificate",
                        .report = {.backend = "cpu", .seconds = seconds}};
  if (asked == 0 && question.most_safe == 0) result.problem.max_safe.reset();
  if (question.first && claim.safe) return result;
  DominateCounts& total = result.counts.emplace();
  for (const auto& [safe, counts] : claim.by_safe) {
    const DominateCounts found{static_cast<Count>(counts.placements),
                               static_cast<Count>(counts.stabilisers / question.symmetries())};
    total = {total.placements + found.placements, total.classes + found.classes};
    if (result.problem.max_safe) result.by_safe[safe] = found;
  }
  result.boards_truncated = total.placements > 0;
  return result;
}

void check_file(checker::Checker& checker, const std::filesystem::path& path, int threads, const Poll& poll) {
  const bool is_input = path == "-";
  const std::string name = is_input ? "the standard input" : path.string();
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(is_input ? nullptr : std::fopen(path.c_str(), "rbe"),
                                                               std::fclose);
  std::FILE* const file = is_input ? stdin : opened.get();
  const auto require_readable = [&] {
    if (file == nullptr || std::ferror(file) != 0)
      throw InputError(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
  };
  require_readable();
  try {
    checker.read(file, threads, poll);
  } catch (const checker::NotACertificate&) {
    require_readable();
    throw InputError(fmt::format("{} is not a certificate, or is one of a later version", name));
  } catch (const checker::Rejected& error) {
    require_readable();
    throw Mismatch(fmt::format("{} is rejected: {}", name, error.what()));
  }
}

}  // namespace

void verify(std::span<const std::filesystem::path> certificates, const RunOptions& options,
            const OnDominateResult& on_claim) {
  if (certificates.empty()) throw InputError("there are no certificates to verify");
  const Stopwatch clock;
  const Poll poll = [&] {
    if (const auto reason = stop_reason(options, clock.seconds()))
      throw Stopped(*reason + " before the proof was checked");
  };
  checker::Checker checker;
  const int threads = options.threads > 0 ? options.threads : find_host().cores;
  for (const std::filesystem::path& path : certificates) check_file(checker, path, threads, poll);

  std::string unproved;
  for (const auto& [question, claims, stopped_at] : checker.verdicts()) {
    for (const checker::Claim& claim : claims) {
      if (claim.queens > 0 || claim.safe)
        on_claim(result_of(*question, claim.safe ? question->queens : claim.queens, claim, clock.seconds()));
    }
    if (stopped_at && unproved.empty()) unproved = search_label(problem_of(*question, *stopped_at));
    const bool none_will_do = !stopped_at && question->queens == 0 && (claims.empty() || !claims.back().safe);
    if (none_will_do) on_claim(result_of(*question, 0, {}, clock.seconds()));
  }
  if (!unproved.empty()) {
    throw Mismatch(
        fmt::format("the proof for {} is not whole; finish its run, or give every shard's certificate", unproved));
  }
}

}  // namespace queens
