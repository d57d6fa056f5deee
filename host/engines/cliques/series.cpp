// Let I(G) be the polynomial that counts a graph's independent sets by size, and r(G, v) = I(G) / I(G - v). Then I(G)
// is a product of such ratios, as the vertices are taken away in turn. Also r(G, v) = 1 + x / p, where p is the product
// of the ratios as v's neighbours are taken from G - v in turn. Each step down needs one term fewer.
#include "host/engines/cliques/series.hpp"

#include "host/model/assert.hpp"

namespace queens::cliques {
namespace {

using Series = std::array<Count, most_by_series + 1>;

class Ratios {
 public:
  Ratios(const Graph& graph, const VertexSet& set, const Control& control)
      : graph_(graph), left_(set), control_(control) {}

  // I(left) / I(left without `removed`), up to x^order.
  void find_product(const VertexSet& removed, int order, Series& product) {
    std::fill_n(product.begin(), order + 1, 0);
    product[0] = 1;
    if (order == 0 || (order > 3 && control_.cancelled())) return;
    VertexSet present;
    for (int word = 0; word < graph_.words; ++word) present[word] = left_[word] & removed[word];
    if (order == 1) {
      int vertices = 0;
      for (int word = 0; word < graph_.words; ++word) vertices += count_bits(present[word]);
      product[1] = vertices;
      return;
    }
    for (int word = 0; word < graph_.words; ++word) {
      for (u64 rest = present[word]; rest != 0; rest &= rest - 1)
        take_away(64 * word + lowest_index(rest), order, product);
    }
    for (int word = 0; word < graph_.words; ++word) left_[word] |= present[word];
  }

 private:
  // Multiplies the product by the vertex's ratio.
  void take_away(int vertex, int order, Series& product) {
    erase(left_, vertex);
    Series divisor;
    find_product(graph_.clashes[vertex], order - 1, divisor);
    Series quotient;
    for (int power = 0; power < order; ++power) {
      quotient[power] = product[power];
      for (int lower = 0; lower < power; ++lower) quotient[power] -= quotient[lower] * divisor[power - lower];
    }
    for (int power = 0; power < order; ++power) product[power + 1] += quotient[power];
  }

  const Graph& graph_;
  VertexSet left_;
  const Control& control_;
};

}  // namespace

Count count_by_series(const Graph& graph, const VertexSet& set, int weight, const Control& control) {
  QUEENS_ASSERT(graph.all_weigh_one && weight <= most_by_series);
  if (weight < 0) return 0;
  Series polynomial;
  Ratios(graph, set, control).find_product(set, weight, polynomial);
  return polynomial[weight];
}

}  // namespace queens::cliques
