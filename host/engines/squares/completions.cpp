#include "host/engines/squares/completions.hpp"

#include <algorithm>

namespace queens::squares {
namespace {

constexpr Count greatest = ~Count{0};

Count capped_sum(Count a, Count b) { return a > greatest - b ? greatest : a + b; }

Count capped_product(Count a, Count b) {
  Count product = 0;
  return __builtin_mul_overflow(a, b, &product) ? greatest : product;
}

int count_in(const Anchor& anchor, const u64* candidates) {
  int count = 0;
  for (const int candidate : anchor) count += has_bit(candidates, candidate) ? 1 : 0;
  return count;
}

}  // namespace

Completions::Completions(const Tables& tables)
    : tables_(tables), columns_(static_cast<int>(tables.problem.pieces.size()) + 1) {
  binomials_.resize((tables.rules.area + 1) * columns_);
  for (int of = 0; of <= tables.rules.area; ++of) {
    binomials_[of * columns_] = 1;
    for (int chosen = 1; chosen < columns_ && chosen <= of; ++chosen) {
      binomials_[of * columns_ + chosen] = capped_sum(binomial(of - 1, chosen - 1), binomial(of - 1, chosen));
    }
  }
}

// The ways to pick whole cycles that hold this many pieces between them.
Count Completions::choices(const Cycles& cycles, int pieces) const {
  if (cycles[2] == 0 && cycles[4] == 0) return binomial(cycles[1], pieces);
  Count ways = 0;
  for (int fours = 0; fours <= std::min(cycles[4], pieces / 4); ++fours) {
    for (int twos = 0; twos <= std::min(cycles[2], pieces / 2 - 2 * fours); ++twos) {
      const Count longer = capped_product(binomial(cycles[4], fours), binomial(cycles[2], twos));
      ways = capped_sum(ways, capped_product(longer, binomial(cycles[1], pieces - 4 * fours - 2 * twos)));
    }
  }
  return ways;
}

// The weight of the node's placements that the symmetry keeps. Each holds the whole cycle of every piece in it.
Count Completions::kept_by(Symmetry symmetry, Node node, const Anchor& anchor) const {
  const int words = tables_.rules.candidate_words();
  int left = pieces_left(tables_.rules, node);
  int anchored = count_in(anchor, node.taken);
  Cycles inside{};  // of the anchor
  Cycles outside{};
  if (symmetry == Symmetry::identity) {
    inside[1] = count_in(anchor, node.alive);
    outside[1] = count_set(node.alive, words) - inside[1];
  } else {
    std::array<u64, max_kinds * max_words> spare;
    std::copy_n(node.alive, words, spare.begin());
    const auto in_anchor = [&](int candidate) { return std::ranges::contains(anchor, candidate); };
    // Removes what follows a candidate in its cycle, up to a taken one. Returns how many, or -1 at one not spare.
    const auto follow = [&](int from) {
      int removed = 0;
      for (int at = from; (at = tables_.image_of(at, symmetry)) != from && !has_bit(node.taken, at); ++removed) {
        if (!has_bit(spare.data(), at)) return -1;
        clear_bit(spare.data(), at);
      }
      return removed;
    };
    bool possible = true;
    for_each_bit(node.taken, 0, words, [&](int candidate) {
      const int forced = follow(candidate);
      possible = possible && forced >= 0;
      left -= forced;
      anchored += in_anchor(candidate) ? forced : 0;
    });
    if (!possible || left < 0) return 0;
    for_each_bit(node.alive, 0, words, [&](int candidate) {
      if (!has_bit(spare.data(), candidate)) return;
      clear_bit(spare.data(), candidate);
      const int rest = follow(candidate);
      if (rest >= 0) ++(in_anchor(candidate) ? inside : outside)[rest + 1];
    });
  }
  if (anchor.empty()) return capped_product(weight_denominator, choices(outside, left));
  Count sum = 0;
  for (int more = 0; more <= std::min(left, inside[1] + 2 * inside[2] + 4 * inside[4]); ++more) {
    const Count each =
        choices(inside, more) * (weight_denominator * static_cast<int>(anchor.size()) / (anchored + more));
    sum = capped_sum(sum, capped_product(each, choices(outside, left - more)));
  }
  return sum;
}

Weights Completions::weigh(Node node, const Anchor& anchor) const {
  // Nearly always some piece's image is nowhere to be had, which rules a symmetry out cheaply.
  const int words = tables_.rules.candidate_words();
  std::array<u64, max_kinds * max_words> present;
  for (int word = 0; word < words; ++word) present[word] = node.taken[word] | node.alive[word];
  u32 possible = tables_.group.members & ~1U;
  for (int word = 0; word < words; ++word) {
    for (u64 rest = node.taken[word]; rest != 0 && possible != 0; rest &= rest - 1) {
      const auto& images = tables_.images[64 * word + lowest_index(rest)];
      u32 found = 0;
      for (int symmetry = 1; symmetry < symmetry_count; ++symmetry) {
        found |= u32{has_bit(present.data(), images[symmetry])} << symmetry;
      }
      possible &= found;
    }
  }
  const Count weight = kept_by(Symmetry::identity, node, anchor);
  Count stabilised = weight;
  for (; possible != 0; possible &= possible - 1) {
    stabilised = capped_sum(stabilised, kept_by(static_cast<Symmetry>(lowest_index(possible)), node, anchor));
  }
  return {weight, stabilised};
}

}  // namespace queens::squares
