// Spells a layer's parts out as shapes, terms, rectangles and cells.
#include <algorithm>

#include "host/engines/split/layer.hpp"

namespace queens::split {

Shape Layer::shape(int colour, Lines lines, int when) const {
  Shape shape{colour == 0 ? lines.first : complement(lines.first, scheme_.width(Role::a)),
              colour == 0 ? lines.second : complement(lines.second, scheme_.width(Role::d)), -lines.parity};
  if (scheme_.kind() != Scheme::Kind::restricted && shape.tiled != 0 && shape.probing != 0) {
    const int tiled_gap = lowest_index(shape.tiled);
    const int probing_gap = lowest_index(shape.probing);
    shape = {shape.tiled >> tiled_gap, shape.probing >> probing_gap, shape.shift + probing_gap - tiled_gap};
  }
  shape.when = when;
  const Spread spread = Spread().add(shape.tiled, 0).add(shape.probing, 1 + 2 * shape.shift);
  shape.possible = leaves_room(spread, Spread::widest(spread.count(), scheme_.board()));
  return shape;
}

// Trading the colours keeps a unit's subtotal, but moves cells from one part to another.
bool Layer::trades_colours(const Run& run) const {
  const LineSet other = complement(run.a, scheme_.width(Role::a));
  return scheme_.cyclic() && parts(run) == 1 && count_bits(other) == count_bits(run.a) &&
         std::min(scheme_.necklace(Role::a, other), scheme_.necklace(Role::a, mirror(other, scheme_.width(Role::a)))) ==
             run.a;
}

// A part's subtotal is that of any turn of its rows, and of their mirror image. This picks the image that has a turn of
// A and the least D, so that the units of a batch share their joins.
Lines Layer::seen_from_d(const Run& run, LineSet d) const {
  const int width = scheme_.width(Role::a);
  Lines best{run.a, d};
  const auto consider = [&](Lines lines) {
    for (const Lines image : {lines, Lines{mirror(lines.first, width), turn(mirror(lines.second, width), width)}}) {
      if (scheme_.necklace(Role::a, image.first) == run.a &&
          scheme_.necklace(Role::d, image.second) < scheme_.necklace(Role::d, best.second))
        best = image;
    }
  };
  consider({run.a, d});
  if (trades_colours(run)) consider({complement(run.a, width), complement(d, width)});
  while (best.second != scheme_.necklace(Role::d, best.second)) best = best.turned(width).turned(width);
  return best;
}

// Where A and D are both turns of their mirror images, half of their batch's units are left out, and those that remain
// would leave every join half unused. A shape has the counts of its mirror image, so each is replaced by whichever
// starts sooner after D's axis, and then half the joins are not needed.
void Layer::fold_shapes(Lines start, Rows& rows) const {
  const int board = scheme_.board();
  const u32 d = on_board(start.second, 1);
  int axis = 0;  // the mirror takes row r to row 2 x axis - r
  const auto reflected = [&] {
    const u64 twice = reverse_bits(d, board) * ((u64{1} << board) + 1);
    return static_cast<u32>(twice >> (board - 1 - 2 * axis)) & low_bits(board);
  };
  while (axis < board / 2 && reflected() != d) ++axis;
  if (axis == board / 2 || !scheme_.mirror_is_turn(start.first)) return;
  for (std::vector<Shape>& shapes : rows.shapes) {
    for (Shape& shape : shapes) {
      const int tiled = std::bit_width(shape.tiled);
      const int probing = std::bit_width(shape.probing);
      const int span = std::max(2 * tiled - 2, 2 * (shape.shift + probing) - 1) - std::min(0, 2 * shape.shift + 1);
      const Shape image{mirror(shape.tiled, tiled), mirror(shape.probing, probing), tiled - probing - shape.shift - 1,
                        (2 * board + axis - shape.when - span) % board, shape.possible};
      shape.when = (board + shape.when - axis) % board;
      if (image.when < shape.when) shape = image;
    }
  }
}

Rows Layer::rows(const Run& run, u32 unit) const {
  Rows rows;
  rows.terms.reserve(max_side);
  for (std::vector<Shape>& shapes : rows.shapes) shapes.reserve(max_side);
  for (const LineSet d : ds(run, unit)) {
    const u32 images = scheme_.row_images(run.a, d);
    if (images == 0) continue;
    Term term;
    const int row_ties = scheme_.rank(Role::d, d) == scheme_.rank(Role::a, run.a) ? 2 : 1;
    for (int ties = 0; ties <= 2; ++ties) {
      for (const u32 column_images : {1, 2}) {
        term.weights[cell_class(ties, column_images)] = images * column_images * Scheme::tie_unit / (row_ties + ties);
      }
    }

    if (!scheme_.cyclic()) {
      // Turning an odd board's A and D together translates one colour, so those shapes are best joined one after
      // another.
      int turns = 0;
      for (LineSet set = scheme_.necklace(Role::d, d); set != d; set = turn(set, scheme_.width(Role::d))) ++turns;
      for (const LineSet a : scheme_.turns() ? turns_of(run.a, scheme_.width(Role::a)) : std::vector{run.a}) {
        term.shape = static_cast<int>(rows.terms.size());
        term.partners = 1U << term.shape;
        rows.terms.push_back(term);
        for (int colour = 0; colour < 2; ++colour)
          rows.shapes[colour].push_back(
              shape(colour, {a, d, scheme_.parity(Role::a)}, scheme_.turns() ? turns : term.shape));
      }
      continue;
    }
    // A turn only translates the colour that does not own row 0, so each keeps its next listed shape until it does.
    Lines lines = seen_from_d(run, d);
    rows.terms.assign(scheme_.queens(0), term);
    for (int turns = 0; turns < scheme_.board(); ++turns, lines = lines.turned(scheme_.width(Role::a))) {
      const int next = static_cast<int>(rows.shapes[0].size()) % scheme_.queens(0);
      const u32 partner = 1U << rows.shapes[1].size() % scheme_.queens(1);
      // Where each colour's rows are all adjacent, the same two shapes meet twice, in either order.
      Term& meeting = (rows.terms[next].partners & partner) == 0 ? rows.terms[next] : rows.terms.emplace_back(term);
      meeting.shape = next;
      meeting.partners |= partner;
      rows.shapes[lines.owner_of_line_0()].push_back(shape(lines.owner_of_line_0(), lines, turns));
    }
    fold_shapes(lines, rows);
  }
  for (Term& term : rows.terms) {
    for (size_t partner = 0; partner < rows.shapes[1].size(); ++partner) {
      if (!rows.shapes[1][partner].possible) term.partners &= ~(1U << partner);
    }
  }
  std::erase_if(rows.terms,
                [&](const Term& term) { return term.partners == 0 || !rows.shapes[0][term.shape].possible; });
  return rows;
}

// Places in `columns_`.
struct Layer::Stretch {
  u32 first;
  u32 end;        // of the sets that are in the run's range
  u32 block_end;  // of those that higher ranks will reach
};

Layer::Stretch Layer::stretch(const Run& run, u32 part, int side, u32 piece, u32 pieces) const {
  const u32* const block = &block_starts_[side][block_of(run, part, side)];
  const auto border = [&](u32 before) {
    const std::vector<LineSet>& all = columns_[side];
    u32 at = block[0] + (block[1] - block[0]) * before / pieces;
    while (at > block[0] && at < block[1] &&
           scheme_.necklace(role_of(side), all[at]) == scheme_.necklace(role_of(side), all[at - 1]))
      ++at;
    return at;
  };
  const u32 first = side == cut_side() ? border(piece) : block[0];
  const u32 end = side == cut_side() ? border(piece + 1) : block[1];
  return {first, std::clamp(side == 0 ? run.us : run.vs, first, end), end};
}

// Where a colour's count for the columns (U, V) lies in its plane: at the translate that is joined.
u32 Layer::locate(const Columns& columns, int colour, Lines lines) const {
  while (scheme_.cyclic() && lines.owner_of_line_0() != colour) lines = lines.turned(scheme_.width(Role::u));
  LineSet tiled = colour == 0 ? lines.first : complement(lines.second, scheme_.width(Role::v));
  LineSet probing = colour == 0 ? lines.second : complement(lines.first, scheme_.width(Role::u));
  int index = lines.parity;
  if (scheme_.kind() == Scheme::Kind::odd_cyclic) {
    const int gap = lowest_index(tiled | probing);
    tiled >>= gap;
    probing >>= gap;
    index = static_cast<int>(~(colour == 0 ? probing : tiled) & 1);
  }
  const Rectangle& rectangle = columns.rectangles[colour][index];
  const auto group = [](const ListKey& list, LineSet set) { return list.family->index_of[set] - list.first; };
  return rectangle.offset + rectangle.pitch * group(rectangle.tiled, tiled) + group(rectangle.probing, probing);
}

Columns Layer::columns(const Run& run, u32 part, u32 piece, u32 pieces) const {
  const std::array stretches{stretch(run, part, 0, piece, pieces), stretch(run, part, 1, piece, pieces)};
  std::array<std::span<const LineSet>, 2> sets;
  for (int side = 0; side < 2; ++side)
    sets[side] = std::span(columns_[side]).subspan(stretches[side].first, stretches[side].end - stretches[side].first);
  Columns columns;
  for (int colour = 0; colour < 2; ++colour) {
    for (int index = 0; index < rectangles(); ++index) {
      const auto list = [&](int side, bool whole_block) {
        const Selection& selection = selections_[colour][index][side];
        const u32 first = selection.before[stretches[side].first];
        const u32 end = selection.before[whole_block ? stretches[side].block_end : stretches[side].end];
        return ListKey{&selection.family, 0, first, end - first};
      };
      const int side = tiled_side(colour);
      Rectangle rectangle{list(side, false), list(1 - side, false), list(1 - side, true).groups,
                          column_parity(index, side), columns.plane_size[colour]};
      rectangle.pitch = divide_up(rectangle.probing.groups, Rectangle::pitch_unit) * Rectangle::pitch_unit;
      columns.plane_size[colour] += rectangle.tiled.groups * rectangle.pitch;
      columns.rectangles[colour].push_back(rectangle);
    }
  }

  // One colour's plane is the other's transposed, so a few U at a time keeps both in cache.
  const u32 top = scheme_.rank(Role::a, run.a);
  constexpr size_t strip = 16;
  std::vector<int> v_ties;
  for (const LineSet v : sets[1]) v_ties.push_back(scheme_.rank(Role::v, v) == top ? 1 : 0);
  for (size_t first = 0; first < sets[0].size(); first += strip) {
    const auto us = sets[0].subspan(first, std::min(strip, sets[0].size() - first));
    std::array<int, strip> classes{};
    for (size_t u = 0; u < us.size(); ++u) {
      classes[u] = cell_class(scheme_.rank(Role::u, us[u]) == top ? 1 : 0, scheme_.column_images(us[u]));
    }
    for (size_t v = 0; v < sets[1].size(); ++v) {
      for (size_t u = 0; u < us.size(); ++u) {
        for (int parity = 0; parity < (scheme_.cyclic() ? 2 : 1); ++parity) {
          const Lines lines{us[u], sets[1][v], parity};
          columns.cells[classes[u] + cell_class(v_ties[v], 1)].push_back(
              {locate(columns, 0, lines), locate(columns, 1, lines)});
        }
      }
    }
  }
  return columns;
}

}  // namespace queens::split
