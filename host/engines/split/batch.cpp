#include "host/engines/split/batch.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "host/model/assert.hpp"

namespace queens::split {
namespace {

// Where a shape is joined.
struct Placing {
  std::span<const LineSet> stack;
  size_t at;  // in the stack
  int shift;
};

class Stacker {
 public:
  Stacker(LineSet rows, int width, Stacking stacking) : stacking_(stacking) {
    if (stacking.height == 1) return;
    all_ = turns_of(rows, width);
    std::ranges::partition_copy(all_, std::back_inserter(holding_), std::back_inserter(others_),
                                [](LineSet turned) { return (turned & 1) != 0; });
  }

  Placing place(const Shape& shape) const {
    if (stacking_.height == 1 || shape.tiled == 0 || shape.probing == 0) return {{&shape.tiled, 1}, 0, shape.shift};
    // Where the probing rows come first, the tiled rows move down instead, and are then another turn.
    const int moved = std::max(0, -1 - shape.shift);
    const std::vector<LineSet>& turns = shape.shift < 0 && stacking_.repeats ? all_ : moved > 0 ? others_ : holding_;
    const size_t at = std::ranges::find(turns, shape.tiled << moved) - turns.begin();
    QUEENS_ASSERT(at < turns.size());
    const size_t height = divide_up(turns.size(), divide_up<size_t>(turns.size(), stacking_.height));
    const size_t first = at / height * height;
    return {std::span(turns).subspan(first, std::min(height, turns.size() - first)), at - first, shape.shift + moved};
  }

 private:
  Stacking stacking_;
  std::vector<LineSet> all_, holding_, others_;
};

}  // namespace

Batch::Batch(const Numbering& numbering, std::span<const Part> parts, const std::array<Stacking, 2>& stackings,
             JoinOrder order) {
  const auto [layer, run, first_index] = numbering.locate(parts[0].unit);
  const int width = layer.scheme().width(Role::a);
  const std::array stackers{Stacker(run.a, width, stackings[0]),
                            Stacker(complement(run.a, width), width, stackings[1])};

  struct Placed {
    Join join;
    int when;
  };
  // A stack is known by its ends and its height, since it is a stretch of the turns, or of those of one kind.
  std::map<std::tuple<int, LineSet, LineSet, size_t, LineSet, int>, Placed> found;
  const auto use_plane = [&](int colour, const Shape& shape) {
    const auto [stack, at, shift] = stackers[colour].place(shape);
    const auto [entry, fresh] =
        found.try_emplace({colour, stack.front(), stack.back(), stack.size(), shape.probing, shift});
    Placed& placed = entry->second;
    if (fresh) placed = {{colour, StackRows(stack), shape.probing, shift, {stack.size(), -1}}, shape.when};
    QUEENS_ASSERT(placed.join.tiled[at] == stack[at]);
    placed.when = std::min(placed.when, shape.when);
    int& plane = placed.join.planes[at];
    if (plane < 0) {
      plane = static_cast<int>(uses.size());
      uses.push_back(0);
    }
    ++uses[plane];
    return plane;
  };
  std::vector<Product> unordered;
  for (size_t part = 0; part < parts.size(); ++part) {
    const Rows rows = layer.rows(run, first_index + static_cast<u32>(parts[part].unit - parts[0].unit));
    unordered.reserve(parts.size() * rows.terms.size());
    for (const Term& term : rows.terms) {
      Product& product =
          unordered.emplace_back(Product{part, use_plane(0, rows.shapes[0][term.shape]), {}, term.weights});
      for (u32 rest = term.partners; rest != 0; rest &= rest - 1)
        product.partners.push_back(use_plane(1, rows.shapes[1][lowest_index(rest)]));
    }
  }

  // The map has them by stack.
  std::vector<Placed*> ordered;
  ordered.reserve(found.size());
  for (auto& [key, placed] : found) ordered.push_back(&placed);
  if (order == JoinOrder::by_turn) std::ranges::stable_sort(ordered, {}, &Placed::when);
  joins.reserve(ordered.size());
  std::vector<size_t> join_of(uses.size());
  for (Placed* const placed : ordered) {
    for (const int plane : placed->join.planes) {
      if (plane >= 0) join_of[plane] = joins.size();
    }
    joins.push_back(placed->join);
  }
  std::vector<std::pair<size_t, const Product*>> ready;  // after which join
  ready.reserve(unordered.size());
  for (const Product& product : unordered) {
    size_t last = join_of[product.plane];
    for (const int partner : product.partners) last = std::max(last, join_of[partner]);
    ready.emplace_back(last, &product);
  }
  std::ranges::sort(ready);
  products.reserve(ready.size());
  for (size_t join = 0; join < joins.size(); ++join) {
    while (products.size() < ready.size() && ready[products.size()].first == join)
      products.push_back(*ready[products.size()].second);
    joins[join].products = products.size();
  }
}

std::vector<std::vector<Part>> gather(const Numbering& numbering, std::span<const Part> parts) {
  std::map<std::tuple<u64, u32, LineSet>, std::vector<Part>> groups;
  for (const Part part : parts) {
    const auto [layer, run, index] = numbering.locate(part.unit);
    groups[{numbering.batch(part.unit).first, part.index, layer.batch_key(run, index)}].push_back(part);
  }
  std::vector<std::vector<Part>> batches;
  batches.reserve(groups.size());
  for (auto& [key, group] : groups) batches.push_back(std::move(group));
  return batches;
}

}  // namespace queens::split
