// Counts a graph's independent sets on one thread, a clique at a time.
#pragma once

#include <vector>

#include "host/engines/cliques/graph.hpp"
#include "host/search/search.hpp"

namespace queens::cliques {

class Counter {
 public:
  // It remembers counts in up to `memory` bytes. That pays where many beginnings leave the same vertices, as with
  // short-range pieces.
  Counter(const Graph& graph, std::uint64_t memory);

  // The independent sets of this weight among the vertices. Meaningless once `control` is cancelled.
  Count count(const VertexSet& set, int weight, const Control& control);

 private:
  Count count(const VertexSet& set, int weight);
  Count count_afresh(const VertexSet& set, int weight);
  Count by_clique(const VertexSet& set, int weight);
  u64* entry_for(const u64* set, u64 weight);
  bool is_entry_of(const u64* entry, const u64* set, u64 weight) const;
  void grow();

  const Graph& graph_;
  const Control* control_ = nullptr;
  bool cancelled_ = false;
  u64 nodes_ = 0;

  // Each entry is a weight, or 0 if it is empty; the two halves of a count; and a set.
  std::size_t entry_words_;
  std::size_t most_entries_;
  std::size_t entries_ = 0;  // a power of two
  std::size_t stored_ = 0;
  std::vector<u64> table_;
};

}  // namespace queens::cliques
