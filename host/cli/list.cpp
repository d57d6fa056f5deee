#include "queens/list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <chrono>
#include <cstring>
#include <limits>

#include "host/cli/colour.hpp"
#include "host/cli/output_stream.hpp"
#include "host/cli/peaceful_options.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/picture.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

// A line is copied together from ready-made words, one for each row's choice, which is many times faster than
// formatting it.
class LineWriter {
 public:
  // word(square) ends in a separator, or is empty. A column of no_queen is an empty row.
  LineWriter(Size size, std::string opening, std::string closing, const std::function<std::string(Square)>& word)
      : opening_(std::move(opening)), closing_(std::move(closing)) {
    for (int row = 0; row < size.rows; ++row) {
      for (int column = no_queen; column < size.columns; ++column) {
        Word& entry = words_[row * choices + column - no_queen];
        entry.length = static_cast<unsigned char>(word({row, column}).copy(entry.text, sizeof entry.text));
      }
    }
  }

  void write(std::span<const int> columns, OutputStream& out) const {
    char* at = out.room();
    for (const char letter : opening_) *at++ = letter;
    const char* const first_word = at;
    const Word* row = words_.data() - no_queen;
    for (const int column : columns) {
      const Word& word = row[column];
      const int length = word.length;
      std::memcpy(at, &word, sizeof word);
      at += length;
      row += choices;
    }
    if (at != first_word) --at;
    for (const char letter : closing_) *at++ = letter;
    out.wrote(at);
  }

 private:
  struct Word {
    char text[7];
    unsigned char length;
  };
  static constexpr int choices = max_side + 1;

  std::string opening_;
  std::string closing_;
  std::vector<Word> words_ = std::vector<Word>(max_side * choices + 1);
};

LineWriter line_writer(const std::string& format, const ListProblem& problem) {
  const Size size = problem.size;
  const bool is_permutation = size.is_square() && problem.queens.value_or(size.rows) == size.rows;
  const auto numbers = [](const char* empty, char separator) {
    return
        [=](Square square) { return (square.column == no_queen ? empty : std::to_string(square.column)) + separator; };
  };
  if (format == "csv") return {size, "", "\n", numbers("", ',')};
  if (format == "json") {
    const std::string sides = fmt::format(R"("rows":{},"columns":{},)", size.rows, size.columns);
    return {size, "{" + (is_permutation ? "" : sides) + R"("queens":[)", "]}\n", numbers("null", ',')};
  }
  if (format == "fen") {
    return {size, "", "\n", [&](Square square) {
              return fen({1, size.columns}, square.column == no_queen ? Placement{} : Placement{{{0, square.column}}}) +
                     "/";
            }};
  }
  if (is_permutation) return {size, "", "\n", numbers("", ' ')};
  return {size, "", "\n",
          [&](Square square) { return square.column == no_queen ? "" : "Q" + square_name(square, size) + " "; }};
}

void write_sheet(const ListProblem& problem, const RunOptions& options, OutputStream& out) {
  constexpr std::size_t most_boards = 1000;
  std::vector<Picture> pictures;
  const auto keep = [&](const Placement& solution) {
    if (pictures.size() == most_boards) {
      throw InputError(fmt::format("a sheet holds at most {} boards; pass a lower --limit", most_boards));
    }
    pictures.push_back({problem.size, solution, {}, std::to_string(pictures.size() + 1), problem.where});
    return true;
  };
  list_placements(problem, keep, options);
  out.write(svg(pictures, pictures.empty() ? "No solution" : ""));
}

std::string solution_text(const ListProblem& problem, const Placement& solution, const std::string& format) {
  if (format == "grid") return grid_text(problem.size, solution);
  if (format == "board") return board_text({problem.size, solution, {}, "", problem.where}, stdout_has_colour());
  if (format == "fen") return fen(problem.size, solution);
  if (format == "json") {
    return fmt::format(R"({{"rows":{},"columns":{},"fen":"{}"}})", problem.size.rows, problem.size.columns,
                       fen(problem.size, solution));
  }
  return fmt::format("{}", fmt::join(names(solution, problem.size), format == "csv" ? "," : " "));
}

void write_lines(const ListProblem& problem, const std::string& format, RunOptions options, OutputStream& out) {
  // Solutions of a large board may be seconds apart, and each should be seen soon.
  options.cancelled = [&out, due = std::chrono::steady_clock::now()]() mutable {
    if (const auto now = std::chrono::steady_clock::now(); now >= due) {
      out.flush();
      due = now + std::chrono::milliseconds(50);
    }
    return !out.has_reader();
  };
  const LineWriter writer = line_writer(format, problem);
  const auto write_columns = [&](std::span<const int> columns) {
    writer.write(columns, out);
    return out.has_reader();
  };
  const auto write_placement = [&](const Placement& solution) {
    out.write(solution_text(problem, solution, format) + "\n");
    return out.has_reader();
  };
  try {
    if (problem.piece == Piece::queen && has_one_to_a_row(problem) && format != "grid" && format != "board") {
      list(problem, write_columns, options);
    } else {
      list_placements(problem, write_placement, options);
    }
  } catch (const Stopped&) {
    if (out.has_reader()) throw;
  }
}

void run_list(const Arguments& arguments) {
  const Size size = parse_size(arguments.text("SIZE"));
  ListProblem problem{size,
                      {},
                      arguments.has("--torus"),
                      read_where(arguments, size, read_piece(arguments)),
                      arguments.has("--unique"),
                      {},
                      read_piece(arguments),
                      read_symmetry(arguments)};
  const std::vector<int> numbers = read_numbers(arguments);
  if (numbers.size() > 1) throw InputError("list takes one number of pieces");
  if (!numbers.empty()) problem.queens = numbers[0];
  if (arguments.has("--limit")) problem.limit = arguments.integer("--limit", 0, std::numeric_limits<long long>::max());
  RunOptions options;
  options.on_note = note;
  if (arguments.choice("--backend", {"auto", "cpu"}) == "cpu") options.backend = Backend::cpu;
  if (arguments.has("--threads")) options.threads = static_cast<int>(arguments.integer("--threads", 1, 4096));
  const std::string format = arguments.choice("--format", {"text", "json", "csv", "fen", "grid", "board", "svg"});

  OutputStream out;
  if (format == "svg") {
    write_sheet(problem, options, out);
  } else {
    write_lines(problem, format, options, out);
  }
  out.flush();
}

}  // namespace

Command list_command() {
  return {"list", "Print every way to place queens, or other pieces, so that none attacks another",
          "  $ queens list 8 --limit 2\n  0 4 7 5 2 6 1 3\n  0 5 7 2 6 3 1 4",
          join({{{"SIZE", "", "8, or 5x12 (rows x columns)", true},
                 {"--unique", "", "Only the first solution of each class under rotation and reflection"}},
                peaceful_options("K"),
                {{"--limit", "M", "Stop after this many"},
                 {"--format", "text|json|csv|fen|grid|board|svg", "How to print the solutions"},
                 {"--backend", "auto|cpu", "A list is made on the CPU"},
                 {"--threads", "T", "CPU threads; the default is every core"},
                 {"--quiet", "", "Print only the solutions, as this command always does"}}}),
          run_list};
}

}  // namespace queens::cli
