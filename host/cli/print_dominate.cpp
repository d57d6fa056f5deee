#include "host/cli/print_dominate.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "host/cli/colour.hpp"
#include "host/cli/dominate_text.hpp"
#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/headlines.hpp"
#include "host/pictures/picture.hpp"
#include "host/pictures/sheet.hpp"
#include "host/pictures/sweep_table.hpp"
#include "queens/errors.hpp"
#include "queens/json.hpp"
#include "queens/notation.hpp"

namespace queens::cli {

DominatePrinter::DominatePrinter(const Arguments& arguments, bool is_sweep)
    : is_sweep_(is_sweep),
      quiet_(arguments.has("--quiet")),
      chose_show_(arguments.has("--show")),
      format_(is_sweep ? arguments.choice("--format", {"text", "json", "csv", "svg"})
                       : arguments.choice("--format", {"text", "json", "csv", "bfile", "grid", "fen", "svg"})),
      b_file_(arguments) {
  if (!arguments.has("--value")) return;
  if (format_ != "bfile") throw InputError("--value goes with --format bfile");
  value_ = arguments.choice("--value", {"number", "safe", "placements", "solutions", "classes"});
}

void DominatePrinter::require_printable(const DominateProblem& problem) const {
  if (format_ != "bfile") return;
  b_file_.require_indexable(problem.size);
  if (problem.first && !value_.empty() && value_ != "number" && value_ != "safe") {
    throw InputError(fmt::format("--first does not count, so it cannot give --value {}", value_));
  }
}

void DominatePrinter::print_term(const DominateResult& result) {
  const std::string value = !value_.empty() ? value_ : result.problem.pieces.empty() ? "number" : "safe";
  const bool is_count = value != "number" && value != "safe";
  terms_ended_ = terms_ended_ || !result.complete;
  if (terms_ended_) return;
  // A b-file may start at any n, but may have no gap.
  if (!is_count && !result.safe) {
    note("no term for " + headline(result));
    terms_ended_ = printed_ > 0;
    return;
  }
  Count term = value == "safe" ? *result.safe : result.pieces.size();
  if (is_count) term = value == "classes" ? result.counts->classes : result.counts->placements;
  b_file_.print(result.problem.size, term);
  ++printed_;
}

// Boards alone do not show that some are missing, so --quiet drops that note only if --show asked for no more.
void DominatePrinter::print_notes(const DominateResult& result) const {
  const bool only_boards = format_ == "grid" || format_ == "fen" || (format_ == "svg" && !is_sweep_);
  if (only_boards && result.boards_truncated && (!quiet_ || !chose_show_ || result.boards_kept)) {
    note(headline(result) + ". " + boards_left_out(result));
  } else if (only_boards && result.boards.empty() && !quiet_) {
    note(headline(result));
  }
  if (format_ == "text" && !is_sweep_ && !quiet_) say_time_taken(result.report, result.method);
}

void DominatePrinter::print(const DominateResult& result) {
  require_printable(result.problem);
  const Size size = result.problem.size;
  if (format_ == "bfile") print_term(result);
  if (format_ == "json") fmt::print("{}\n", to_json(result));
  if (format_ == "csv")
    fmt::print("{}{}\n", printed_++ == 0 ? std::string(dominate_csv_header) + '\n' : "", csv_line(result));
  if (format_ == "text" && is_sweep_) fmt::print("{}\n", headline(result));
  if (format_ == "text" && !is_sweep_) {
    if (printed_ > 0) fmt::print("\n");
    print_report(result, stdout_has_colour());
    printed_ = static_cast<int>(result.boards.size());
  }
  for (const DominateBoard& board : result.boards) {
    if (format_ == "fen") fmt::print("{}\n", fen(size, board.placement));
    if (format_ == "grid") fmt::print("{}{}", printed_++ > 0 ? "\n" : "", grid_text(size, board.placement));
  }
  if (format_ == "svg" || (format_ == "text" && is_sweep_)) kept_.push_back(result);
  flush_results();
  print_notes(result);
}

void DominatePrinter::finish() const {
  if (kept_.empty()) return;
  fmt::print("{}", format_ == "text" ? '\n' + table_text(kept_) : is_sweep_ ? heat_map_svg(kept_) : sheet_svg(kept_));
  flush_results();
}

}  // namespace queens::cli
