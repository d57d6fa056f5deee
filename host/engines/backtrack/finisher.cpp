#include "host/engines/backtrack/finisher.hpp"

#include "host/engines/backtrack/stacks.hpp"
#include "host/model/assert.hpp"

namespace queens::backtrack {
namespace {

// Works a stack down to fewer than `limit` nodes, and each deeper one to under a batch. False if cancelled.
bool reduce(Finisher::Stacks& stacks, int level, std::size_t limit) {
  while (stacks.at[level].size >= limit) {
    if (++stacks.passes % 4096 == 0 && stacks.control != nullptr && stacks.control->cancelled()) return false;
    stacks.pass(stacks, level);
    if (stacks.at[level + 1].size >= batch && !reduce(stacks, level + 1, batch)) return false;
  }
  return true;
}

int spare_columns(const Layout& layout) {
  u32 columns = 0;
  for (int level = 0; level < layout.depth; ++level) columns |= layout.allowed[level];
  return count_bits(columns) - layout.depth;
}

void finish(Finisher::Stacks& stacks, const Layout& layout, std::span<const Node> nodes) {
  stacks.layout = &layout;
  stacks.pass = best_pass(layout.moves, stacks.paths != nullptr);
  stacks.spare_columns = spare_columns(layout);
  stacks.solutions = 0;
  for (int level = 0; level < layout.depth; ++level) stacks.at[level].size = 0;
  for (const Node& node : nodes) {
    const int level = level_of(node);
    if (level + 1 == layout.depth) {
      stacks.solutions += count_bits(choices_of(node, layout.moves));
    } else if (choices_of(node, layout.moves) != 0) {
      Stack& stack = stacks.at[level];
      const std::array<u32, field_count> words = {node.columns, node.rightward, node.leftward, node.untried};
      for (std::size_t field = 0; field < field_count; ++field) stack.fields[field][stack.size] = words[field];
      ++stack.size;
      if (!reduce(stacks, level, batch)) return;
    }
  }
  for (int level = 0; level + 1 < layout.depth; ++level) {
    if (!reduce(stacks, level, 1)) return;
  }
}

}  // namespace

Finisher::Finisher() : stacks_(std::make_unique_for_overwrite<Stacks>()) {}
Finisher::~Finisher() = default;

Count Finisher::count(const Layout& layout, std::span<const Node> nodes, const Control& control) {
  stacks_->control = &control;
  stacks_->paths = nullptr;
  const auto earlier_passes = stacks_->passes;
  finish(*stacks_, layout, nodes);
  control.count_work(stacks_->passes - earlier_passes);
  return stacks_->solutions;
}

void Finisher::collect(const Layout& layout, int levels, std::vector<Path>& paths, const Control* control) {
  QUEENS_ASSERT(levels > 0 && levels < std::min(layout.depth, deepest_path));
  stacks_->control = control;
  stacks_->path_levels = levels;
  const auto earlier_passes = stacks_->passes;
  stacks_->paths = &paths;
  const Node root = root_of(layout);
  finish(*stacks_, layout, {&root, 1});
  if (control != nullptr) control->count_work(stacks_->passes - earlier_passes);
}

}  // namespace queens::backtrack
