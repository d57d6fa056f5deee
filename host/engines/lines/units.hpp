// Numbers the work. A unit decides the first rows and columns in ring order, and a part the next few.
#pragma once

#include <vector>

#include "common/lines/node.hpp"
#include "host/engines/lines/lines.hpp"

namespace queens::lines {

struct Decision {
  Line line;
  bool occupied = false;
};

class Units {
 public:
  // A small board may have fewer lines than the division would decide.
  Units(const Board& board, const Division& division);

  u64 count() const { return prefixes_.size(); }
  u32 parts() const { return u32{1} << (order_.size() - unit_depth_); }
  std::vector<Decision> decisions(Part part) const;
  // What a unit decides.
  std::span<const Line> unit_lines() const { return {order_.data(), unit_depth_}; }

 private:
  void list_prefixes(const Board& board, const Node& node, size_t depth, u32 prefix);

  std::vector<Line> order_;
  size_t unit_depth_ = 0;
  std::vector<u32> prefixes_;  // bit i says whether order_[i] is occupied
};

// Whether a prefix of decisions, and so perhaps some longer one, gets a number.
bool may_hold_units(const Board& board, Node node);

// All that a worker needs to know.
struct Task {
  Task(const Problem& posed, const Goal& wanted, const Division& division);

  Problem problem;
  Goal goal;
  Board board;
  Units units;
};

// `bound` is the goal's, and only picks a scale.
Board board_of(const Problem& problem, int bound);

// The node that holds every placement.
Node whole_search(const Board& board);

}  // namespace queens::lines
