#include "host/engines/lines/proof_writer.hpp"

#include <algorithm>

#include "host/model/assert.hpp"
#include "host/search/bytes.hpp"

namespace queens::lines {
namespace {

constexpr char end_step = 0;
constexpr char gap_step = 1;
constexpr char prices_step = 2;

}  // namespace

ProofWriter::ProofWriter(const Task& task, Certificate& certificate, const Series& series, size_t most_bytes)
    : task_(task), certificate_(certificate), series_(series), most_bytes_(most_bytes), scratch_(1, prices_step) {
  ByteWriter(scratch_).number(task.board.whole_cell);
  prices_start_ = scratch_.size();
  scratch_.resize(prices_start_ + SparseList::most_bytes(task.board.square_count()) +
                  SparseList::most_bytes(task.board.line_count()));
  clear();
}

void ProofWriter::clear() {
  bound_ = std::min(task_.goal.bound, task_.board.square_count());
  nodes_.clear();
  unused_.clear();
  roots_.clear();
  trees_.clear();
  closed_.clear();
  added_ = 0;
}

void ProofWriter::write_gaps_between_units() {
  write_prefixes(whole_search(task_.board), 0);
  flush();
}

void ProofWriter::write_prefixes(const Node& node, size_t depth) {
  const bool refuted = !may_hold_units(task_.board, node);
  if (refuted || depth == task_.units.unit_lines().size()) {
    trees_ += refuted ? end_step : gap_step;
    return;
  }
  const Line line = task_.units.unit_lines()[depth];
  ByteWriter(trees_).number(line_step(line));
  for (const bool occupied : {false, true}) {
    Node child = node;
    child.decide(line, occupied);
    write_prefixes(child, depth + 1);
  }
}

ProofWriter::Id ProofWriter::new_node() {
  if (unused_.empty()) {
    nodes_.emplace_back();
    return static_cast<Id>(nodes_.size() - 1);
  }
  const Id id = unused_.back();
  unused_.pop_back();
  nodes_[id].steps.clear();
  nodes_[id].state = State::open;
  return id;
}

ProofWriter::Id ProofWriter::open(Part part) {
  Id id = roots_[part] = new_node();
  for (const auto [line, occupied] : task_.units.decisions(part)) {
    const Children children = fork(id, line);
    nodes_[children[occupied ? 0 : 1]].state = State::elsewhere;
    id = children[occupied ? 1 : 0];
  }
  return id;
}

void ProofWriter::append(Id id, std::string_view steps) {
  QUEENS_ASSERT(nodes_[id].state == State::open);
  nodes_[id].steps += steps;
  added_ += steps.size();
}

ProofWriter::Children ProofWriter::fork(Id id, int step) {
  if (added_ > most_bytes_) {
    for (const auto& [part, root] : roots_) write_tree(root);
    flush();
    added_ = 0;
  }
  QUEENS_ASSERT(nodes_[id].state == State::open);
  const Children children{new_node(), new_node()};
  ByteWriter(nodes_[id].steps).number(step);
  nodes_[id].children = children;
  nodes_[id].state = State::forked;
  added_ += 2 * sizeof(TreeNode);
  return children;
}

// Returns whether nothing below is open. Such a node is forgotten, and is a gap from then on.
bool ProofWriter::write_tree(Id id) {
  TreeNode& node = nodes_[id];
  if (node.state == State::open || node.state == State::elsewhere) {
    trees_ += gap_step;
    return node.state == State::elsewhere;
  }
  trees_ += node.steps;
  if (node.state == State::ended) {
    trees_ += end_step;
  } else {
    const bool first_is_whole = write_tree(node.children[0]);
    if (!write_tree(node.children[1]) || !first_is_whole) return false;
    unused_.append_range(node.children);
  }
  node.state = State::elsewhere;
  return true;
}

void ProofWriter::close(Part part) {
  const Id root = roots_.extract(part).mapped();
  const size_t before = trees_.size();
  const bool is_whole = write_tree(root);
  QUEENS_ASSERT(is_whole);
  unused_.push_back(root);
  if (has_proof(part)) return trees_.resize(before);
  closed_.push_back(position(part));
}

void ProofWriter::flush() {
  if (trees_.empty()) return;
  certificate_.add_proof(series_, bound_, trees_, closed_);
  trees_.clear();
  closed_.clear();
}

}  // namespace queens::lines
