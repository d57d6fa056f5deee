#include "host/engines/squares/tables.hpp"

#include <algorithm>

#include "common/squares/moves.hpp"
#include "host/model/dominate_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/model/where.hpp"

namespace queens::squares {
namespace {

static_assert(steps.size() == direction_count && piece_table.size() <= max_kinds);

Kind kind_for(Piece piece) {
  const PieceRow& row = row_of(piece);
  return {static_cast<u16>(row.slides | row.leaps), row.slides};
}

int number_of(Square square, Size size) { return square.row * size.columns + square.column; }

std::vector<u16> neighbours(Size size, bool torus, const WideSquareSet& walls) {
  std::vector<u16> next;
  for (int row = 0; row < size.rows; ++row) {
    for (int column = 0; column < size.columns; ++column) {
      for (const Square step : steps) {
        Square to{row + step.row, column + step.column};
        if (torus) to = {(to.row + 2 * size.rows) % size.rows, (to.column + 2 * size.columns) % size.columns};
        next.push_back(size.contains(to) && !walls.contains(to) ? number_of(to, size) : off_board);
      }
    }
  }
  return next;
}

// Visits each candidate that is on the board.
void for_each_candidate(const Rules& rules, auto visit) {
  for (int kind = 0; kind < rules.kinds; ++kind) {
    for (int square = 0; square < rules.area; ++square) visit(rules.candidate(kind, square), kind, square);
  }
}

void fill_covers(Tables& tables) {
  const Rules& rules = tables.rules;
  const std::array<u64, max_words> nothing{};
  const u32 far = rules.most && rules.blocking ? 0 : ~u32{0};
  tables.covers.resize((rules.candidates() + 1) * rules.words);
  const WideSquareSet targets = target_squares(tables.problem.size, tables.problem.where);
  for (int square = 0; square < rules.area; ++square) {
    if (targets.contains(tables.piece_of(square).square))
      set_bit(&tables.covers[rules.candidates() * rules.words], square);
  }
  tables.coverers.resize(rules.area * rules.candidate_words());
  tables.nibble_stride = divide_up(half_word * rules.candidate_words(), widest_vector) * widest_vector;
  const int bytes = rules.area * tables.nibble_stride + widest_vector;  // a sum may read past the last row's end
  tables.nibbles = hwy::AllocateAligned<u8>(bytes);
  std::fill_n(tables.nibbles.get(), bytes, 0);
  for_each_candidate(rules, [&](int candidate, int kind, int square) {
    u64* const covers = &tables.covers[candidate * rules.words];
    add_attacks(rules, kind, square, far, nothing.data(), covers);
    if (!rules.total) set_bit(covers, square);
    for_each_bit(covers, 0, rules.words, [&](int covered) {
      set_bit(&tables.coverers[covered * rules.candidate_words()], candidate);
      tables.nibbles[covered * tables.nibble_stride + candidate / 64 * half_word + candidate % half_word] |=
          candidate % 64 < half_word ? 0x01 : 0x10;
    });
  });
}

bool clash(const DominateProblem& problem, PlacedPiece a, PlacedPiece b) {
  const auto quadrant = [&](Square square) {
    return std::pair(square.row < problem.size.rows / 2, square.column < problem.size.columns / 2);
  };
  if (a.piece != b.piece) return false;
  if (a.piece == Piece::queen) return problem.quadrants && quadrant(a.square) == quadrant(b.square);
  if (a.piece != Piece::bishop || problem.bishops == Bishops::any) return false;
  const bool same_colour = (a.square.row + a.square.column + b.square.row + b.square.column) % 2 == 0;
  return same_colour != (problem.bishops == Bishops::same);
}

void fill_conflicts(Tables& tables) {
  const Rules& rules = tables.rules;
  const DominateProblem& problem = tables.problem;
  const bool pairwise = problem.quadrants || problem.bishops != Bishops::any;
  if (!pairwise && !problem.independent) return;
  tables.conflicts.resize(rules.candidates() * rules.candidate_words());
  for_each_candidate(rules, [&](int candidate, int kind, int square) {
    u64* const conflicts = &tables.conflicts[candidate * rules.candidate_words()];
    for (int word = 0; problem.independent && word < rules.candidate_words(); ++word) {
      conflicts[word] = tables.covers[candidate * rules.words + word % rules.words] |
                        tables.coverers[square * rules.candidate_words() + word];
    }
    const PlacedPiece placed = tables.piece_of(candidate);
    for (int other = rules.candidate(kind, 0); pairwise && other < rules.candidate(kind, rules.area); ++other) {
      if (clash(problem, placed, tables.piece_of(other))) set_bit(conflicts, other);
    }
  });
}

NodeWords starting_node(const Tables& tables) {
  const Rules& rules = tables.rules;
  const DominateProblem& problem = tables.problem;
  const SquareSet allowed = allowed_squares(problem.size, problem.where);
  NodeWords words(rules.node_words());
  const Node node(rules, words.data());
  std::copy_n(rules.targets(), rules.words, node.open);
  for_each_candidate(rules, [&](int candidate, int kind, int /*square*/) {
    node.left[kind] = std::ranges::count(problem.pieces, tables.piece_of_kind[kind]);
    if (node.left[kind] != 0 && allowed.contains(tables.piece_of(candidate).square)) set_bit(node.alive, candidate);
  });
  for (const PlacedPiece placed : problem.where.place) {
    if (!has_bit(node.alive, tables.candidate_of(placed))) return {};
    take(rules, node, tables.candidate_of(placed), node);
  }
  return words;
}

}  // namespace

Tables::Tables(const DominateProblem& posed)
    : problem(posed),
      piece_of_kind(strongest_first(posed.pieces)),
      group(symmetries_of(posed)),
      symmetries(members(group)),
      next(neighbours(posed.size, posed.attack.torus, set_of(posed.where.wall))) {
  piece_of_kind.erase(std::unique(piece_of_kind.begin(), piece_of_kind.end()), piece_of_kind.end());
  if (piece_of_kind.empty()) piece_of_kind.push_back(problem.piece);
  rules.area = problem.size.rows * problem.size.columns;
  rules.words = divide_up(rules.area, 64);
  rules.kinds = static_cast<int>(piece_of_kind.size());
  rules.total = problem.attack.total;
  rules.most = problem.most;
  rules.connected = problem.connected;
  // Like pieces carry each other's lines on, and a piece in the way would be attacked.
  rules.blocking =
      rules.kinds > 1 && kind_for(piece_of_kind[0]).sliding != 0 && !problem.attack.x_ray && !problem.independent;
  if (rules.most && rules.blocking) std::ranges::reverse(piece_of_kind);
  std::ranges::transform(piece_of_kind, rules.kind.begin(), kind_for);
  rules.next = next.data();

  fill_covers(*this);
  fill_conflicts(*this);
  rules.covers = covers.data();
  rules.coverers = coverers.data();
  rules.conflicts = conflicts.empty() ? nullptr : conflicts.data();

  images.resize(rules.candidates());
  for_each_candidate(rules, [&](int candidate, int kind, int /*square*/) {
    for (const Symmetry symmetry : symmetries) {
      const Square moved = image(piece_of(candidate).square, symmetry, problem.size);
      images[candidate][static_cast<u8>(symmetry)] = rules.candidate(kind, number_of(moved, problem.size));
    }
  });
  start = starting_node(*this);
}

PlacedPiece Tables::piece_of(int candidate) const {
  const int square = rules.square_of(candidate);
  return {{square / problem.size.columns, square % problem.size.columns}, piece_of_kind[rules.kind_of(candidate)]};
}

int Tables::candidate_of(PlacedPiece placed) const {
  const auto kind = std::ranges::find(piece_of_kind, placed.piece) - piece_of_kind.begin();
  return rules.candidate(static_cast<int>(kind), number_of(placed.square, problem.size));
}

// Links are found by the engine's own tables, and the reference checks each board that is reported.
bool Tables::is_connected(const u64* candidates) const {
  std::array<u64, max_words> occupied{};
  std::vector<int> pieces;
  for_each_bit(candidates, 0, rules.candidate_words(), [&](int candidate) {
    pieces.push_back(candidate);
    if (!problem.attack.x_ray) set_bit(occupied.data(), rules.square_of(candidate));
  });
  std::vector<std::array<u64, max_words>> attacks(pieces.size());
  for (size_t at = 0; at < pieces.size(); ++at) {
    add_attacks(rules, rules.kind_of(pieces[at]), rules.square_of(pieces[at]), ~u32{0}, occupied.data(),
                attacks[at].data());
  }
  // The group grows at the front of the lists.
  size_t joined = std::min<size_t>(1, pieces.size());
  for (size_t member = 0; member < joined; ++member) {
    for (size_t other = joined; other < pieces.size(); ++other) {
      if (!has_bit(attacks[member].data(), rules.square_of(pieces[other])) &&
          !has_bit(attacks[other].data(), rules.square_of(pieces[member]))) {
        continue;
      }
      std::swap(pieces[other], pieces[joined]);
      std::swap(attacks[other], attacks[joined++]);
    }
  }
  return joined == pieces.size();
}

Placement Tables::pieces_in(const u64* candidates) const {
  Placement pieces;
  for_each_bit(candidates, 0, rules.candidate_words(), [&](int candidate) { pieces.push_back(piece_of(candidate)); });
  std::ranges::sort(pieces);
  return pieces;
}

}  // namespace queens::squares
