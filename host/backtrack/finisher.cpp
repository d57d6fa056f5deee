#include "host/backtrack/finisher.hpp"

#include "host/backtrack/shelves.hpp"

namespace queens::backtrack {
namespace {

// Works a shelf down to fewer than `limit` nodes, and each deeper one to under a batch. False if cancelled.
bool reduce(Finisher::Shelves& shelves, int level, std::size_t limit) {
  while (shelves.at[level].size >= limit) {
    if (++shelves.passes % 4096 == 0 && shelves.control != nullptr && shelves.control->cancelled()) return false;
    shelves.pass(shelves, level);
    if (shelves.at[level + 1].size >= batch && !reduce(shelves, level + 1, batch)) return false;
  }
  return true;
}

void finish(Finisher::Shelves& shelves, const Layout& layout, std::span<const Node> nodes) {
  shelves.layout = &layout;
  shelves.pass = best_pass(layout.wrap != 0, shelves.paths != nullptr);
  shelves.solutions = 0;
  for (int level = 0; level < layout.depth; ++level) shelves.at[level].size = 0;
  for (const Node& node : nodes) {
    const int level = level_of(node);
    if (level + 1 == layout.depth) {
      shelves.solutions += count_bits(node.untried);
    } else if (node.untried != 0) {
      Shelf& shelf = shelves.at[level];
      const std::array<u32, field_count> words = {node.columns, node.rightward, node.leftward, node.untried};
      for (std::size_t field = 0; field < field_count; ++field) shelf.fields[field][shelf.size] = words[field];
      ++shelf.size;
      if (!reduce(shelves, level, batch)) return;
    }
  }
  for (int level = 0; level + 1 < layout.depth; ++level) {
    if (!reduce(shelves, level, 1)) return;
  }
}

}  // namespace

Finisher::Finisher() : shelves_(std::make_unique_for_overwrite<Shelves>()) {}
Finisher::~Finisher() = default;

Count Finisher::count(const Layout& layout, std::span<const Node> nodes, const Control& control) {
  shelves_->control = &control;
  shelves_->paths = nullptr;
  const auto earlier_passes = shelves_->passes;
  finish(*shelves_, layout, nodes);
  control.count_work(shelves_->passes - earlier_passes);
  return shelves_->solutions;
}

void Finisher::collect(const Layout& layout, std::vector<Path>& paths) {
  shelves_->control = nullptr;
  shelves_->paths = &paths;
  const Node root = root_of(layout);
  finish(*shelves_, layout, {&root, 1});
}

}  // namespace queens::backtrack
