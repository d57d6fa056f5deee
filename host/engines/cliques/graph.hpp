// A counting problem as a graph, whose independent sets of a given weight are its solutions.
//
// A vertex is a square with all its images under the symmetries that must keep a solution, and is numbered as the first
// of them in reading order. The vertices are divided into cliques, each of which gives a solution one vertex at most.
#pragma once

#include <array>
#include <vector>

#include "common/symmetry.hpp"
#include "queens/count.hpp"

namespace queens::cliques {

// Only the graph's first `words` are ever read.
using VertexSet = std::array<u64, max_side * max_side / 64>;

struct Graph {
  // For the solutions that both `symmetry` and the problem's own keep.
  Graph(const CountProblem& problem, Symmetry symmetry);

  struct Clique {
    VertexSet members{};
    int first_word = 0;
    int end_word = 0;
    int weight = 0;  // of its heaviest
  };

  int weight(int vertex) const { return static_cast<int>(squares[vertex].size()); }

  // Or -1.
  int lowest(const VertexSet& set) const {
    for (int word = 0; word < words; ++word) {
      if (set[word] != 0) return 64 * word + lowest_index(set[word]);
    }
    return -1;
  }
  // What is left of `from` once the vertex is taken.
  void take(const VertexSet& from, int vertex, VertexSet& left) const {
    for (int word = 0; word < words; ++word) left[word] = from[word] & ~clashes[vertex][word];
  }

  struct Room {
    int weight = 0;  // that the cliques could give at most
    const Clique* first = nullptr;
    const Clique* smallest = nullptr;
  };
  // It stops counting past `enough`.
  Room room(const VertexSet& set, int enough) const;

  int words;
  std::vector<std::vector<Square>> squares;  // by vertex
  std::vector<VertexSet> clashes;            // by vertex, itself included
  std::vector<Clique> cliques;
  std::vector<u16> clique_of;
  std::vector<VertexSet> components;  // no two of which clash
  bool all_weigh_one = true;
  // For rooks or bishops that no symmetry must keep: by vertex, its two lines, each named by its first vertex.
  std::vector<std::array<int, 2>> lines;

  std::vector<Square> placed;  // with their images
  VertexSet start{};
  int to_place = 0;  // negative if the placed pieces rule every solution out
};

inline bool holds(const VertexSet& set, int vertex) { return (set[vertex / 64] >> vertex % 64 & 1) != 0; }
inline void insert(VertexSet& set, int vertex) { set[vertex / 64] |= u64{1} << vertex % 64; }
inline void erase(VertexSet& set, int vertex) { set[vertex / 64] &= ~(u64{1} << vertex % 64); }

}  // namespace queens::cliques
