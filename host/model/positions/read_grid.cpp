// Grids of 0 and 1, or of letters and dots, spaced or not, with or without coordinates.
#include <fmt/core.h>

#include <algorithm>

#include "host/model/positions/text.hpp"
#include "queens/notation.hpp"

namespace queens::reading {
namespace {

bool is_cell(char c) { return is_piece(c) || std::string_view("01.-_*").find(c) != npos; }

struct Row {
  int line = 0;
  std::string cells;  // a character for each square, or for each of a caption's letters
  int faults = 0;     // characters that are no square
  bool labelled = false;
  bool spaced = false;

  bool is_blank() const { return cells.empty(); }
  bool is_grid() const { return !cells.empty() && faults == 0; }
  bool only(std::string_view marks) const { return cells.find_first_not_of(marks) == npos; }
};

Row row_of(Line line, bool numbered) {
  Words words = words_of(line.text);
  Row row{line.number};
  if (!words.empty() && std::ranges::all_of(words, is_written_square)) return {line.number, "?", 1};  // such as Qb1
  if (!words.empty() && std::ranges::all_of(words, [](auto word) { return word.size() == 1 && is_piece(word[0]); }) &&
      (line.text.starts_with(',') || line.text.find(",,") != npos)) {
    fail(line.number, "a square of the grid is blank; write . or 0 there");
  }
  const auto is_mark = [](std::string_view word) { return !is_number(word) && std::ranges::all_of(word, is_cell); };
  const bool has_marks = words.size() > 1 && std::ranges::any_of(words, is_mark) &&
                         std::ranges::none_of(words, [](std::string_view word) { return word == "0"; }) &&
                         line.text.find_first_of(".-_*KQRBNkqrbn") != npos;
  if (words.size() > 1 && (has_marks || numbered)) {
    const std::string_view label = words[0].substr(0, words[0].find(':'));
    // A 1 before dots is a queen, unless other rows are numbered.
    row.labelled = is_number(label) && (numbered || label != "1");
    if (row.labelled && words.size() > 2 && words.back() == label && label != "0" && (label != "1" || has_marks))
      words.pop_back();
    if (row.labelled) words.erase(words.begin());
  }
  row.spaced = words.size() > 1;
  for (const std::string_view word : words) {
    const bool starred = row.labelled && word.size() == 2 && is_piece(word[0]) && word[1] == '*';
    // Among single digits, a longer number is one wrong square and not several.
    row.cells += starred ? word.substr(0, 1) : row.spaced && word.size() == 2 && is_number(word) ? "9" : word;
  }
  row.faults = static_cast<int>(std::ranges::count_if(row.cells, [](char c) { return !is_cell(c); }));
  return row;
}

// Whether each line is one of a run that starts with the numbers 1 to n, or 0 to n - 1, in either direction.
std::vector<bool> find_numbered(Lines lines) {
  std::vector<long long> labels;
  for (const Line line : lines) {
    const Words words = words_of(line.text.substr(0, 32));
    const std::string_view word = words.size() < 2 ? "" : words[0].substr(0, words[0].find(':'));
    labels.push_back(is_number(word) && word.size() < 9 ? std::stoi(std::string(word)) : -9);
  }
  std::vector<bool> numbered(lines.size());
  for (size_t start = 0, end = 0; start + 1 < lines.size(); start = std::max(end - 1, start + 1)) {
    const long long step = labels[start + 1] - labels[start];
    for (end = start + 1; std::abs(step) == 1 && end < lines.size() && labels[end] - labels[end - 1] == step;) ++end;
    const auto [least, most] = std::minmax(labels[start], labels[end - 1]);
    if (most >= 2 && least >= 0 && least <= 1) std::fill(numbered.begin() + start, numbered.begin() + end, true);
  }
  return numbered;
}

class GridReader {
 public:
  GridReader(Lines lines, const ReadOptions& options) : size_(options.size) {
    const std::vector<bool> numbered = find_numbered(lines);
    for (size_t at = 0; at < lines.size(); ++at) {
      // The only rank of a board of one row is known by the files below it.
      const bool over_files = at + 1 < lines.size() && lines[at].text.starts_with("1  ") &&
                              (lines[at + 1].text == "a" || lines[at + 1].text.starts_with("a "));
      Row row = row_of(lines[at], numbered[at] || over_files);
      // Lists of columns may start with rising numbers too.
      if (row.labelled && row.only("0123456789") && (row.faults > 0 || row.cells.size() < 3))
        row = row_of(lines[at], false);
      has_diagram_ = has_diagram_ || (row.labelled && row.is_grid() && !row.only("01"));
      rows_.push_back(std::move(row));
    }
  }

  Positions read() {
    std::vector<Block> group;  // of one width, with only blank lines between
    for (size_t at = 0; at < rows_.size();) {
      size_t end = at;
      while (end < rows_.size() && rows_[end].is_grid()) ++end;
      const Block block = end > at ? board_rows(at, end) : Block{};
      const bool continues = block.empty() ? rows_[at].is_blank() : group.empty() || width(group[0]) == width(block);
      if (!continues) add_boards(std::exchange(group, {}));
      if (!block.empty()) group.push_back(block);
      at = std::max(end, at + 1);
    }
    add_boards(group);
    // Beside a real board, a lone `1` or `N` is a caption.
    if (std::ranges::any_of(positions_, [](const Position& position) { return position.size.rows > 1; })) {
      std::erase_if(positions_,
                    [](const Position& position) { return position.size.rows == 1 && position.size.columns < 3; });
    }
    return std::move(positions_);
  }

 private:
  using Block = std::vector<const Row*>;
  static size_t width(const Block& block) { return block[0]->cells.size(); }

  // The rows of a run that belong to a board, which may be none.
  Block board_rows(size_t from, size_t to) const {
    Block block;
    for (size_t at = from; at < to; ++at) block.push_back(&rows_[at]);
    drop_rules(block);
    if (block.empty()) return {};
    const bool digits = std::ranges::all_of(block, [](const Row* row) { return row->only("01"); });
    if (digits && has_diagram_) return {};  // its grid of attacks
    if (digits && size_ && std::cmp_not_equal(width(block), size_->columns) && (width(block) < 3 || block.size() < 2))
      return {};
    for (const size_t beside : {from - 1, to}) {
      if (beside >= rows_.size() || !is_spoilt_row(rows_[beside], *block[0])) continue;
      if (digits && rows_[beside].only("0123456789") && (width(block) < 3 || !block[0]->spaced) && width(block) < 4)
        return {};
      const char fault = *std::ranges::find_if_not(rows_[beside].cells, is_cell);
      fail(rows_[beside].line, fmt::format("{} is not a square of a grid; use 0, . or - for an empty one, and 1, K, Q, "
                                           "R, B or N for a piece",
                                           quoted({&fault, 1})));
    }
    for (const Row* row : block) {
      if (row->cells.size() == width(block)) continue;
      // Blame the odd one out.
      const bool first_is_odd = block.size() > 2 && block[1] == row && block[2]->cells.size() == row->cells.size();
      const Row* const odd = first_is_odd ? block[0] : row;
      const Row* const usual = first_is_odd ? row : block[0];
      fail(odd->line, fmt::format("this row has {} squares, but line {} has {}", odd->cells.size(), usual->line,
                                  usual->cells.size()));
    }
    return block;
  }

  // A line of dashes is an empty row only among rows of its own kind and width.
  static void drop_rules(Block& block) {
    for (const std::string_view mark : {"-", "_", "*"}) {
      const auto usual = std::ranges::find_if(block, [&](const Row* row) { return !row->only(mark); });
      const Row* const model = usual == block.end() ? nullptr : *usual;
      const bool drawn_so =
          std::ranges::any_of(block, [&](const Row* row) { return !row->only(mark) && row->cells.find(mark) != npos; });
      const Block all = block;
      std::erase_if(block, [&](const Row* row) {
        if (!row->only(mark) || row->labelled) return false;
        if (model == nullptr) return all.size() == 1 && !row->spaced;
        return !drawn_so ||
               ((row == all.front() || row == all.back()) && row->cells.size() != model->cells.size() && !row->spaced);
      });
    }
  }

  // Taken for a caption, a row with a slip in it would silently shrink the board.
  static bool is_spoilt_row(const Row& row, const Row& model) {
    const auto width = std::ssize(model.cells);
    if (row.faults == 0 || std::abs(std::ssize(row.cells) - width) > row.faults - 1 + width / 4) return false;
    if (row.only("0123456789")) {
      const std::string_view digits = "0123456789";
      const bool is_heading = width > 2 && (digits.starts_with(row.cells.substr(0, 9)) ||
                                            digits.substr(1).starts_with(row.cells.substr(0, 9)));
      return model.only("01") && !is_heading && row.spaced == model.spaced;
    }
    const auto marks =
        std::ranges::count_if(row.cells, [](char c) { return std::string_view("01.-_*OoXx#").find(c) != npos; });
    return 2 * marks >= std::ssize(row.cells) || (row.spaced && marks >= width - 1 && width > 3);
  }

  // A blank line parts two boards, or else is a stray within one.
  void add_boards(const std::vector<Block>& group) {
    if (group.empty()) return;
    Block all;
    for (const Block& block : group) all.insert(all.end(), block.begin(), block.end());
    const size_t columns = width(all);
    size_t height = group[0].size();
    if (size_ && all.size() % size_->rows == 0) {
      height = size_->rows;
    } else if (group.size() > 1) {
      const bool equal = std::ranges::all_of(group, [&](const Block& block) { return block.size() == height; });
      const bool several = equal && height > 1;
      if (several == (all.size() == columns)) {
        fail(group[1][0]->line, "the blank line above could start a new board, or not; pass --size to say which");
      }
      if (!several) height = all.size();
    }
    if (!size_ && all.size() == 1 && !all[0]->labelled && all[0]->only("01")) {
      if (all[0]->cells == "0") return;  // the one solution for N = 1
      if (columns == 2) fail(all[0]->line, "this could be a 1x2 grid or the columns of 2 queens; pass --size");
    }
    for (size_t top = 0; top < all.size(); top += height) {
      Position position{{static_cast<int>(height), static_cast<int>(columns)}, {}, "a grid", all[top]->line};
      for (int row = 0; row < position.size.rows; ++row) {
        for (int column = 0; column < position.size.columns; ++column) {
          const char cell = all[top + row]->cells[column];
          if (cell == '1' || is_piece(cell))
            position.pieces.push_back({{row, column}, parse_piece(cell == '1' ? 'Q' : cell)});
        }
      }
      positions_.push_back(std::move(position));
    }
  }

  std::optional<Size> size_;
  std::vector<Row> rows_;
  bool has_diagram_ = false;
  Positions positions_;
};

}  // namespace

Positions read_grids(Lines lines, const ReadOptions& options) { return GridReader(lines, options).read(); }

}  // namespace queens::reading
