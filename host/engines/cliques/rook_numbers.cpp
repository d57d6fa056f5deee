#include "host/engines/cliques/rook_numbers.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "host/engines/cliques/saturating.hpp"

namespace queens::cliques {
namespace {

// Here the lines of one family are rows, and those of the other columns. A board is each row's set of columns.
using Board = std::vector<u64>;
// The placements, by the number of rooks.
using Numbers = std::vector<Count>;

Numbers product_of(const Numbers& one, const Numbers& other) {
  Numbers product(one.size() + other.size() - 1);
  for (size_t i = 0; i < one.size(); ++i) {
    for (size_t j = 0; j < other.size(); ++j) add_to(product[i + j], times(one[i], other[j]));
  }
  return product;
}

u64 columns_of(std::span<const u64> rows) {
  u64 columns = 0;
  for (const u64 row : rows) columns |= row;
  return columns;
}

// The sets of columns that these rows reach and cannot tell apart.
std::vector<u64> alike_columns(std::span<const u64> rows) {
  std::vector<u64> sets{columns_of(rows)};
  for (const u64 row : rows) {
    for (size_t at = sets.size(); at-- > 0;) {
      if ((sets[at] & row) == 0 || (sets[at] & ~row) == 0) continue;
      sets.push_back(sets[at] & ~row);
      sets[at] &= row;
    }
  }
  return sets;
}

// A bound on the states that `by_rows` holds at once.
double states_of(const Board& board) {
  double most = 1;
  for (size_t done = 1; done < board.size(); ++done) {
    const u64 reached = columns_of(std::span(board).first(done));
    double states = 1;
    for (const u64 alike : alike_columns(std::span(board).subspan(done))) states *= count_bits(alike & reached) + 1;
    most = std::max(most, states);
  }
  return most;
}

// A state is how many are taken of each set of columns that the later rows cannot tell apart.
Numbers by_rows(const Board& board) {
  std::unordered_map<u64, Numbers> states{{0, {1}}};
  for (size_t row = 0; row < board.size(); ++row) {
    const std::vector<u64> alike_now = alike_columns(std::span(board).subspan(row));
    const std::vector<u64> alike_later = alike_columns(std::span(board).subspan(row + 1));
    std::unordered_map<u64, Numbers> next;
    const auto add = [&](u64 taken, const Numbers& numbers, int rooks, int ways) {
      u64 state = 0;
      for (const u64 alike : alike_later) {
        for (int left = count_bits(taken & alike); left > 0; --left) state |= lowest_bit(alike & ~state);
      }
      Numbers& sums = next.try_emplace(state, row + 2).first->second;
      for (size_t before = 0; before < numbers.size(); ++before)
        add_to(sums[before + rooks], times(numbers[before], ways));
    };
    for (const auto& [taken, numbers] : states) {
      add(taken, numbers, 0, 1);
      for (const u64 alike : alike_now) {
        const u64 free = alike & board[row] & ~taken;
        if (free != 0) add(taken | lowest_bit(free), numbers, 1, count_bits(free));
      }
    }
    states = std::move(next);
  }
  return states.at(0);
}

// The parts that share no column, each with its rows in the better of two orders. Short rows first suits a bishop.
std::vector<Board> parts_of(Board board) {
  std::erase(board, 0);
  std::vector<Board> parts;
  while (!board.empty()) {
    u64 columns = board[0];
    for (u64 before = 0; before != columns;) {
      before = columns;
      for (const u64 row : board) columns |= (row & columns) != 0 ? row : 0;
    }
    Board part;
    std::ranges::copy_if(board, std::back_inserter(part), [&](u64 row) { return (row & columns) != 0; });
    std::erase_if(board, [&](u64 row) { return (row & columns) != 0; });
    Board sorted = part;
    std::ranges::stable_sort(sorted, {}, [](u64 row) { return count_bits(row); });
    parts.push_back(states_of(sorted) < states_of(part) ? sorted : part);
  }
  return parts;
}

// The placements on a whole board of this size, modulo 2^128 or as a double.
template <class Number>
Number on_whole_board(int rows, int columns, int rooks) {
  u64 row_sets = 1;
  Number orders = 1;
  for (int rook = 0; rook < rooks; ++rook) {
    row_sets = row_sets * (rows - rook) / (rook + 1);
    orders *= columns - rook;
  }
  return static_cast<Number>(row_sets) * orders;
}

// By inclusion and exclusion over the rooks that stand on closed squares. With sides up to 32 the terms are below
// 2^161, so a double is near enough to tell whether the sum wrapped.
Numbers from_closed(const Numbers& closed, int rows, int columns) {
  Numbers open;
  for (int rooks = 0; rooks <= std::min(rows, columns); ++rooks) {
    Count wrapped = 0;
    double rough = 0;
    for (int astray = 0; astray <= rooks && astray < std::ssize(closed); ++astray) {
      const int sign = astray % 2 == 0 ? 1 : -1;
      wrapped += sign * closed[astray] * on_whole_board<Count>(rows - astray, columns - astray, rooks - astray);
      rough += sign * static_cast<double>(closed[astray]) *
               on_whole_board<double>(rows - astray, columns - astray, rooks - astray);
    }
    open.push_back(rough - static_cast<double>(wrapped) > 0x1p127 ? too_many : wrapped);
  }
  return open;
}

// One factor of the count: a connected board, through its open squares or through its closed ones.
struct Factor {
  Board board;
  std::optional<std::vector<Board>> closed_parts;

  std::optional<Numbers> numbers() const {
    if (!closed_parts) return by_rows(board);
    Numbers closed{1};
    for (const Board& part : *closed_parts) closed = product_of(closed, by_rows(part));
    if (std::ranges::count(closed, too_many) > 0) return {};
    return from_closed(closed, static_cast<int>(board.size()), count_bits(columns_of(board)));
  }
};

std::optional<std::vector<Factor>> factors_of(const Graph& graph, const VertexSet& set, double most_states) {
  if (graph.lines.empty()) return {};
  std::vector<Factor> factors;
  for (const VertexSet& component : graph.components) {
    std::map<int, u64> rows;
    std::map<int, size_t> columns;
    for (int vertex = 0; vertex < std::ssize(graph.lines); ++vertex) {
      if (!holds(set, vertex) || !holds(component, vertex)) continue;
      const auto [row, line] = graph.lines[vertex];
      const size_t column = columns.try_emplace(line, columns.size()).first->second;
      // A bishop's two lines meet twice on some tori.
      if (column >= 64 || (rows[row] >> column & 1) != 0) return {};
      rows[row] |= u64{1} << column;
    }
    Board whole;
    for (const auto& [row, open] : rows) whole.push_back(open);
    for (const Board& board : parts_of(whole)) {
      Factor& factor = factors.emplace_back(Factor{board});
      if (states_of(board) <= most_states) continue;
      if (board.size() > max_side || count_bits(columns_of(board)) > max_side) return {};
      Board closed;
      for (const u64 row : board) closed.push_back(columns_of(board) & ~row);
      factor.closed_parts = parts_of(closed);
      if (std::ranges::any_of(*factor.closed_parts, [&](const Board& part) { return states_of(part) > most_states; }))
        return {};
    }
  }
  return factors;
}

}  // namespace

bool counts_by_lines(const Graph& graph, const VertexSet& set) {
  return factors_of(graph, set, usual_most_states).has_value();
}

std::optional<Count> count_by_lines(const Graph& graph, const VertexSet& set, int weight, double most_states) {
  const auto factors = factors_of(graph, set, most_states);
  if (!factors) return {};
  Numbers numbers{1};
  for (const Factor& factor : *factors) {
    const std::optional<Numbers> own = factor.numbers();
    if (!own) return {};
    numbers = product_of(numbers, *own);
  }
  if (weight < 0 || weight >= std::ssize(numbers)) return 0;
  return exact(numbers[weight]);
}

}  // namespace queens::cliques
