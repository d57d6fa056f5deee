// The bounds, and the choice of a node's children. docs/domination.md proves each.
//
// A branching is an order of candidates and a count of children: child i takes order[i] and none before it. The count
// stops where a placement with none of those candidates could not be within the bound.
#pragma once

#include <algorithm>

#include "common/squares/moves.hpp"
#include "common/squares/node.hpp"

namespace queens::squares {

// In place of a count of children: every way to complete the node is legal, and score() is the score of each.
inline constexpr int finished = -1;

// Scarce squares are looked for only up to this bound, since each square that may stay safe adds a pass over them.
inline constexpr int max_bound_by_square = 12;

// What the remaining pieces could cover if each had the highest gain of its kind.
struct Reach {
  std::array<int, max_kinds> highest;
  int slack;  // by how much that beats the bound; with `most`, how much more may be covered
};

// The quick test, which most nodes fail.
template <class Gains>
QUEENS_SHARED bool promising(const Rules& rules, Node node, Gains& gains, int bound, Reach& reach) {
  reach.slack = bound - score(rules, node);
  if (rules.most || pieces_left(rules, node) == 0) return reach.slack >= 0;
  gains.update(node);
  for (int kind = 0; kind < rules.kinds; ++kind) {
    if (node.left[kind] == 0) continue;
    reach.highest[kind] = gains.highest(node, kind);
    reach.slack += static_cast<int>(node.left[kind]) * reach.highest[kind];
  }
  return reach.slack >= 0;
}

// Drops the candidates that no placement within the bound can use. Returns the kind to branch on, or -1 if some kind
// has too few candidates left.
template <class Gains>
QUEENS_SHARED int drop_useless(const Rules& rules, Node node, Gains& gains, Reach& reach) {
  if (rules.most) gains.update(node);
  int chosen = -1;
  for (int kind = 0; kind < rules.kinds; ++kind) {
    if (node.left[kind] == 0) continue;
    if (rules.most) {
      gains.keep(node, kind, 0, reach.slack < max_gain ? reach.slack : max_gain);
      reach.highest[kind] = gains.highest(node, kind);
    } else if (reach.highest[kind] > reach.slack) {
      gains.keep(node, kind, reach.highest[kind] - reach.slack, max_gain);
    }
    if (count_set(node.alive + kind * rules.words, rules.words) < static_cast<int>(node.left[kind])) return -1;
    // With `most` the kinds go in their given order, which puts blockers before the pieces that they block.
    if (chosen < 0 || (!rules.most && reach.highest[kind] > reach.highest[chosen])) chosen = kind;
  }
  return chosen;
}

// Orders one kind's candidates by falling gain. A child is worth having while its gain and the next few add up to
// `needed`, the least that this kind must cover.
template <class Gains>
QUEENS_SHARED int branch_by_gain(const Rules& rules, Node node, const Gains& gains, int kind, int highest, int needed,
                                 u16* order) {
  const int left = static_cast<int>(node.left[kind]);
  const int first = kind * rules.words;
  const int last = first + rules.words;
  std::array<u16, max_gain + 1> with_gain{};
  for_each_bit(node.alive, first, last, [&](int candidate) { ++with_gain[gains.of(candidate)]; });

  int window = 0;  // the sum of the `left` highest gains
  int weakest = highest + 1;
  for (int wanted = left; wanted > 0;) {
    const int used = std::min<int>(wanted, with_gain[--weakest]);
    window += used * weakest;
    wanted -= used;
  }
  if (window < needed) return 0;
  const int least = std::max(0, weakest - (window - needed));
  if (least > 0) gains.keep(node, kind, least, max_gain);

  int count = 0;
  for (int gain = highest; gain >= least; --gain) {
    const int start = count;
    count += with_gain[gain];
    with_gain[gain] = static_cast<u16>(start);
  }
  for_each_bit(node.alive, first, last,
               [&](int candidate) { order[with_gain[gains.of(candidate)]++] = static_cast<u16>(candidate); });

  int children = 1;
  for (; children + left <= count; ++children) {
    window += gains.of(order[children + left - 1]) - gains.of(order[children - 1]);
    if (window < needed) break;
  }
  return children;
}

// Of any bound + 1 open squares one must be covered, so their coverers will do as children. Takes the scarcest squares
// one by one, and returns `limit` without touching `order` unless it can do with fewer children than that.
template <class Gains>
QUEENS_SHARED int branch_by_square(const Rules& rules, Node node, const Gains& gains, int bound, int limit,
                                   u16* order) {
  const int words = rules.candidate_words();
  std::array<u64, max_kinds * max_words> unused;
  for (int word = 0; word < words; ++word) unused[word] = node.alive[word];
  int children = 0;
  for (;;) {
    int lost = 0;  // squares that only the children so far can cover
    int scarcest = -1;
    int fewest = rules.candidates() + 1;
    for_each_bit(node.open, 0, rules.words, [&](int square) {
      int coverers = 0;
      for (int word = 0; word < words; ++word)
        coverers += count_bits(rules.coverers[square * words + word] & unused[word]);
      lost += coverers == 0 ? 1 : 0;
      if (coverers != 0 && coverers < fewest) {
        fewest = coverers;
        scarcest = square;
      }
    });
    if (lost > bound) break;
    children += fewest;
    if (scarcest < 0 || children >= limit) return limit;
    for (int word = 0; word < words; ++word) unused[word] &= ~rules.coverers[scarcest * words + word];
    if (lost == bound) break;
  }
  int listed = 0;
  for (int word = 0; word < words; ++word) unused[word] ^= node.alive[word];
  for_each_bit(unused.data(), 0, words, [&](int candidate) {
    const int gain = gains.of(candidate);
    int at = listed++;
    for (; at > 0 && gains.of(order[at - 1]) < gain; --at) order[at] = order[at - 1];
    order[at] = static_cast<u16>(candidate);
  });
  return children;
}

// Some piece still to come must meet a taken one, so those that may will do as children. Returns `limit` without
// touching `order` unless they are fewer. The pieces are all of one kind, so attacks are mutual.
QUEENS_SHARED int branch_by_contact(const Rules& rules, Node node, int limit, u16* order) {
  std::array<u64, max_words> touching{};
  for_each_bit(node.taken, 0, rules.words, [&](int taken) {
    for (int word = 0; word < rules.words; ++word)
      touching[word] |= rules.covers[taken * rules.words + word] & node.alive[word];
  });
  if (count_set(node.taken, rules.words) == 0 || count_set(touching.data(), rules.words) >= limit) return limit;
  int listed = 0;
  for_each_bit(touching.data(), 0, rules.words, [&](int candidate) { order[listed++] = static_cast<u16>(candidate); });
  return listed;
}

// Narrows the node to what may be within the bound. Returns `finished`, or the number of its children, whose candidates
// it writes to `order`. That needs room for Rules::candidates().
template <class Gains>
QUEENS_SHARED int examine(const Rules& rules, Node node, Gains& gains, int bound, u16* order) {
  Reach reach;
  // Blocking is costly to work out, so it waits until the node has passed without it.
  for (bool settled = !rules.blocking;; settled = true) {
    if (!promising(rules, node, gains, bound, reach)) return 0;
    if (settled || !settle(rules, node)) break;
  }
  const int pieces = pieces_left(rules, node);
  if (pieces == 0) return finished;
  const int kind = drop_useless(rules, node, gains, reach);
  if (kind < 0) return 0;

  const int left = static_cast<int>(node.left[kind]);
  const int highest = reach.highest[kind];
  const bool any_will_do =
      left == pieces && !rules.blocking && !rules.connected && (left == 1 || rules.conflicts == nullptr);
  if (highest == 0 && any_will_do) return finished;
  if (left == 1 && any_will_do && reach.slack == 0 && !rules.most) {
    // With no slack, every choice left for the last piece has the same gain, so any one of them gives the score.
    int word = kind * rules.words;
    while (node.alive[word] == 0) ++word;
    const u64* const covers = rules.covers + (64 * word + lowest_index(node.alive[word])) * rules.words;
    for (int at = 0; at < rules.words; ++at) node.open[at] &= ~covers[at];
    return finished;
  }
  const int needed = rules.most ? 0 : left * highest - reach.slack;
  int children = branch_by_gain(rules, node, gains, kind, highest, needed, order);
  if (rules.connected && rules.kinds == 1) children = branch_by_contact(rules, node, children, order);
  if (!rules.by_square || children < 2 || pieces < 2 || bound > max_bound_by_square) return children;
  return branch_by_square(rules, node, gains, bound, children, order);
}

}  // namespace queens::squares
