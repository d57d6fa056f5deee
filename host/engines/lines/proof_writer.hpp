// One worker's proofs. The search takes its nodes out of order, so each open part's tree is kept until it is whole. One
// that grows large is written as far as it goes, with gaps, and forgotten apart from the paths to its open nodes.
#pragma once

#include <map>

#include "host/engines/lines/certificate.hpp"
#include "host/engines/lines/units.hpp"

namespace queens::lines {

class ProofWriter {
 public:
  using Id = u32;  // of a node of a tree, as Node::proof holds it
  using Children = std::array<Id, 2>;

  // It keeps about `most_bytes` that it could have written.
  ProofWriter(const Task& task, Certificate& certificate, const Series& series, size_t most_bytes);

  // Proves that the prefixes which are no unit hold nothing.
  void write_gaps_between_units();

  // Forgets the open parts.
  void clear();
  bool has_proof(Part part) const { return certificate_.has_proof(series_, position(part)); }
  // Returns the node that holds the part.
  Id open(Part part);
  // Each node of the part must have been ended or forked. It is not on file until the next flush.
  void close(Part part);
  void flush();

  // Must come before anything is pruned by that bound.
  void tighten(int bound) { bound_ = std::min(bound_, bound); }

  // The price bound at this node. `weight` is called for each of `cells`, and `bonus` for each line.
  template <class Weight, class Bonus>
  void add_prices(Id id, const WideSquareSet& cells, Weight weight, Bonus bonus) {
    const Board& board = task_.board;
    SparseList weights(scratch_.data() + prices_start_);
    for (int row = 0; row < board.size.rows; ++row) {
      // Few cells have a weight, and a branch on each would mostly be guessed wrong.
      const int first = row * board.size.columns;
      u64 weighted = 0;
      for (u64 rest = cells.rows[row]; rest != 0; rest &= rest - 1)
        weighted |= weight(first + lowest_index(rest)) != 0 ? lowest_bit(rest) : 0;
      for (; weighted != 0; weighted &= weighted - 1)
        weights.add(first + lowest_index(weighted), weight(first + lowest_index(weighted)));
    }
    SparseList bonuses(weights.close());
    for (int line = 0; line < board.line_count(); ++line) {
      if (const int value = bonus(line); value != 0) bonuses.add(line, value > 0 ? 2 * value : -2 * value - 1);
    }
    append(id, {scratch_.data(), bonuses.close()});
  }

  // The line empty, and needed.
  Children fork(Id id, Line line) { return fork(id, line_step(line)); }
  // A queen on the square, and none.
  Children fork(Id id, Square square) {
    return fork(id, 4 + 2 * (square.row * task_.board.size.columns + square.column));
  }
  // The checker's rules refute the node, or it is one placement.
  void end(Id id) { nodes_[id].state = State::ended; }

 private:
  enum class State : u8 { open, ended, forked, elsewhere };
  struct TreeNode {
    std::string steps;
    Children children{};
    State state = State::open;
  };

  u64 position(Part part) const { return part.unit * task_.units.parts() + part.index; }
  int line_step(Line line) const { return 3 + 2 * (task_.board.first(line.direction) + line.index); }
  Id new_node();
  void append(Id id, std::string_view steps);
  Children fork(Id id, int step);
  bool write_tree(Id id);
  void write_prefixes(const Node& node, size_t depth);

  const Task& task_;
  Certificate& certificate_;
  Series series_;
  size_t most_bytes_;
  int bound_ = 0;
  std::vector<TreeNode> nodes_;
  std::vector<Id> unused_;
  std::map<Part, Id> roots_;
  size_t added_ = 0;     // bytes, since all that could be was written
  std::string scratch_;  // the start of a step of prices, and room for the rest
  size_t prices_start_ = 0;
  std::string trees_;  // to be flushed
  std::vector<u64> closed_;
};

}  // namespace queens::lines
