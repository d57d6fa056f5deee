#include "host/engines/cliques/graph.hpp"

#include <algorithm>

#include "host/model/count_problem.hpp"
#include "host/model/pieces.hpp"
#include "host/model/where.hpp"

namespace queens::cliques {
namespace {

// On an empty board, by those of the piece's steps that are in `among`. On a torus some come twice.
void for_each_attacked(const CountProblem& problem, const WideSquareSet& walls, Square from, u32 among, auto visit) {
  const Size size = problem.size;
  const PieceRow& moves = row_of(problem.piece);
  for (u32 rest = (moves.slides | moves.leaps) & among; rest != 0; rest &= rest - 1) {
    const Square step = steps[lowest_index(rest)];
    Square at = from;
    do {
      at = {at.row + step.row, at.column + step.column};
      if (problem.torus) at = {(at.row + 2 * size.rows) % size.rows, (at.column + 2 * size.columns) % size.columns};
      if (!size.contains(at) || at == from || walls.contains(at)) break;
      visit(at);
    } while ((moves.slides & lowest_bit(rest)) != 0);
  }
}

// Sorted.
std::vector<Square> orbit_of(Square square, std::array<Symmetry, 2> generators, Size size) {
  std::vector<Square> orbit{square};
  for (size_t at = 0; at < orbit.size(); ++at) {
    for (const Symmetry symmetry : generators) {
      const Square moved = image(orbit[at], symmetry, size);
      if (std::ranges::count(orbit, moved) == 0) orbit.push_back(moved);
    }
  }
  std::ranges::sort(orbit);
  return orbit;
}

// Greedily, in reading order, which gives a sliding piece its rows.
void divide_into_cliques(Graph& graph) {
  for (VertexSet rest = graph.start; graph.lowest(rest) >= 0;) {
    Graph::Clique clique{.first_word = graph.lowest(rest) / 64};
    VertexSet joinable = rest;
    for (int vertex = 0; (vertex = graph.lowest(joinable)) >= 0;) {
      insert(clique.members, vertex);
      clique.end_word = vertex / 64 + 1;
      clique.weight = std::max(clique.weight, graph.weight(vertex));
      graph.clique_of[vertex] = static_cast<u16>(graph.cliques.size());
      erase(rest, vertex);
      for (int word = 0; word < graph.words; ++word) joinable[word] &= rest[word] & graph.clashes[vertex][word];
    }
    graph.cliques.push_back(clique);
  }
}

void find_components(Graph& graph) {
  for (VertexSet rest = graph.start; graph.lowest(rest) >= 0;) {
    VertexSet& component = graph.components.emplace_back();
    VertexSet reached{};
    insert(reached, graph.lowest(rest));
    for (int vertex = 0; (vertex = graph.lowest(reached)) >= 0;) {
      insert(component, vertex);
      erase(rest, vertex);
      for (int word = 0; word < graph.words; ++word)
        reached[word] = (reached[word] | graph.clashes[vertex][word]) & rest[word];
    }
  }
}

}  // namespace

Graph::Graph(const CountProblem& problem, Symmetry symmetry)
    : words(divide_up(problem.size.rows * problem.size.columns, 64)), to_place(*problem.queens) {
  const Size size = problem.size;
  const int area = size.rows * size.columns;
  const auto number = [&](Square square) { return square.row * size.columns + square.column; };
  squares.resize(area);
  clashes.resize(area);
  clique_of.resize(area);
  std::vector<int> vertex_of(area);
  for (int at = 0; at < area; ++at) {
    auto orbit = orbit_of({at / size.columns, at % size.columns}, {symmetry, symmetry_of(problem.symmetry)}, size);
    vertex_of[at] = number(orbit[0]);
    if (vertex_of[at] == at) squares[at] = std::move(orbit);
  }

  const SquareSet allowed = allowed_squares(size, problem.where);
  const WideSquareSet walls = set_of(problem.where.wall);
  for (int vertex = 0; vertex < area; ++vertex) {
    for (const Square square : squares[vertex]) {
      for_each_attacked(problem, walls, square, ~0U,
                        [&](Square at) { insert(clashes[vertex], vertex_of[number(at)]); });
    }
    const auto is_allowed = [&](Square square) { return allowed.contains(square); };
    if (weight(vertex) > 0 && !holds(clashes[vertex], vertex) && std::ranges::all_of(squares[vertex], is_allowed))
      insert(start, vertex);
    insert(clashes[vertex], vertex);
    all_weigh_one = all_weigh_one && weight(vertex) <= 1;
  }

  if ((problem.piece == Piece::rook || problem.piece == Piece::bishop) && symmetry == Symmetry::identity &&
      problem.symmetry == Rotation::none) {
    constexpr u32 one_family = 0x0033;  // along a row, or a falling diagonal
    lines.resize(area);
    for (int vertex = 0; vertex < area; ++vertex) {
      for (const int family : {0, 1}) {
        int& first = lines[vertex][family] = vertex;
        for_each_attacked(problem, walls, squares[vertex][0], family == 0 ? one_family : ~one_family,
                          [&](Square at) { first = std::min(first, number(at)); });
      }
    }
  }

  for (const auto [square, piece] : problem.where.place) {
    if (std::ranges::count(placed, square) > 0) continue;
    const int vertex = vertex_of[number(square)];
    to_place = holds(start, vertex) ? to_place - weight(vertex) : -1;
    placed.append_range(squares[vertex]);
    take(start, vertex, start);
  }
  divide_into_cliques(*this);
  find_components(*this);
}

Graph::Room Graph::room(const VertexSet& set, int enough) const {
  Room found;
  int fewest = max_side * max_side + 1;
  VertexSet rest;
  std::copy_n(set.begin(), words, rest.begin());
  for (int word = 0; word < words; ++word) {
    while (rest[word] != 0 && found.weight <= enough) {
      const Clique& clique = cliques[clique_of[64 * word + lowest_index(rest[word])]];
      int members = 0;
      for (int at = word; at < clique.end_word; ++at) {
        members += count_bits(rest[at] & clique.members[at]);
        rest[at] &= ~clique.members[at];
      }
      found.weight += clique.weight;
      if (found.first == nullptr) found.first = &clique;
      found.smallest = members < fewest ? &clique : found.smallest;
      fewest = std::min(fewest, members);
    }
  }
  return found;
}

}  // namespace queens::cliques
