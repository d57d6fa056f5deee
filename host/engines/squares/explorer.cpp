// Gains are bytes, one per candidate. A child's are its parent's, less one table row for each square newly covered.
// The rows hold two candidates to a byte, so 15 of them add up before they need unpacking.
#include "host/engines/squares/explorer.hpp"

#include <algorithm>
#include <cstring>

#include "common/squares/branch.hpp"
#include "host/engines/squares/gain_bytes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/squares/explorer.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::squares::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::CappedTag<u8, widest_vector>;
using Narrow = hn::CappedTag<u8, half_word>;  // never spans two words of candidates
constexpr int wide_lanes = hn::MaxLanes(Wide{});
constexpr int narrow_lanes = hn::MaxLanes(Narrow{});

// The offsets of some table rows. It has room to spare, since `add` writes in eights to mispredict less.
struct RowList {
  std::array<u32, max_side * max_side + 8> offsets;
  int count = 0;

  HWY_INLINE void add(u64 squares, int first_square, int stride) {
    u32* at = offsets.data() + count;
    count += count_bits(squares);
    do {
      for (int i = 0; i < 8; ++i, squares &= squares - 1) {
        *at++ = (first_square + lowest_index(squares | u64{1} << 63)) * stride;
      }
    } while (squares != 0);
  }
};

// Adds the listed rows to `from`, or takes them away, for a run of `Vectors` vectors. The high halves are `half` on.
template <int Vectors, bool Adding>
HWY_INLINE void apply_rows(const RowList& rows, const u8* table, const u8* from, u8* to, int half) {
  constexpr int rows_per_nibble = 15;
  const Wide d;
  int row = 0;
  do {
    hn::Vec<Wide> sums[Vectors];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (const int end = std::min(row + rows_per_nibble, rows.count); row < end; ++row) {
      const u8* const bytes = table + rows.offsets[row];
      for (int i = 0; i < Vectors; ++i) sums[i] = hn::Add(sums[i], hn::LoadU(d, bytes + i * wide_lanes));
    }
    for (int i = 0; i < Vectors; ++i) {
      for (const int at : {i * wide_lanes, i * wide_lanes + half}) {
        const auto change = at == i * wide_lanes ? hn::And(sums[i], hn::Set(d, 15)) : hn::ShiftRight<4>(sums[i]);
        const auto before = hn::LoadU(d, from + at);
        hn::StoreU(Adding ? hn::Add(before, change) : hn::Sub(before, change), d, to + at);
      }
    }
    from = to;
  } while (row < rows.count);
}

// As many vectors at once as `bytes` needs, up to `Most`.
template <int Most, bool Adding>
HWY_INLINE void apply_run(int bytes, const RowList& rows, const u8* table, const u8* from, u8* to, int half) {
  if constexpr (Most > 1) {
    if (bytes <= (Most - 1) * wide_lanes) return apply_run<Most - 1, Adding>(bytes, rows, table, from, to, half);
  }
  apply_rows<Most, Adding>(rows, table, from, to, half);
}

// The same calls as CountedGains.
class ByteGains : public GainBytes {
 public:
  ByteGains(const Tables& tables, const GainBytes& zeros)
      : GainBytes(tables), tables_(&tables), words_(tables.rules.words), zeros_(zeros.address(0)) {}

  // The next update starts from the parent's gains.
  void derive_from(const ByteGains* base) { base_ = base; }

  // For a node that is no child of the last. With one kind, no gain is ever left out of date, so those will still do.
  void derive_from_last() { base_ = tables_->rules.kinds == 1 ? this : nullptr; }

  HWY_NOINLINE void update(Node node) {
    // Kinds that are all placed need no gains.
    int first = 0;
    int last = tables_->rules.kinds;
    while (node.left[first] == 0) ++first;
    while (node.left[last - 1] == 0) --last;
    const int begin = first * words_ * half_word;
    const int end = last * words_ * half_word;

    int open = 0;
    int closed = 0;
    int reopened = 0;
    for (int word = 0; base_ != nullptr && word < words_; ++word) {
      open += count_bits(node.open[word]);
      closed += count_bits(base_->open_[word] & ~node.open[word]);
      reopened += count_bits(node.open[word] & ~base_->open_[word]);
    }
    if (open <= closed + reopened) {
      const std::array<u64, max_words> nothing{};
      apply<true>(node.open, nothing.data(), zeros_, begin, end);
    } else {
      apply<false>(base_->open_.data(), node.open, base_->bytes_.get(), begin, end);
      if (reopened != 0) apply<true>(node.open, base_->open_.data(), bytes_.get(), begin, end);
    }
    for (int word = 0; word < words_; ++word) open_[word] = node.open[word];
    base_ = this;
  }

  int highest(Node node, int kind) const {
    const Narrow d;
    auto top = hn::Zero(d);
    for (int word = kind * words_; word < (kind + 1) * words_; ++word) {
      for (int bit = 0; bit < 64; bit += narrow_lanes) {
        const u64 alive = node.alive[word] >> bit;
        const auto mask = hn::LoadMaskBits(d, reinterpret_cast<const u8*>(&alive));
        top = hn::Max(top, hn::IfThenElseZero(mask, hn::Load(d, address(64 * word + bit))));
      }
    }
#if HWY_TARGET == HWY_SCALAR
    return hn::GetLane(top);
#else
    const hn::Repartition<u16, Narrow> pairs;
    const auto both = hn::BitCast(pairs, top);
    return hn::GetLane(hn::MaxOfLanes(pairs, hn::Max(hn::And(both, hn::Set(pairs, 255)), hn::ShiftRight<8>(both))));
#endif
  }

  void keep(Node node, int kind, int least, int greatest) const {
    const Narrow d;
    const auto floor = hn::Set(d, std::max(least, 0));
    const auto ceiling = hn::Set(d, greatest);
    for (int word = kind * words_; word < (kind + 1) * words_; ++word) {
      u64 kept = 0;
      for (int bit = 0; bit < 64; bit += narrow_lanes) {
        const auto gains = hn::Load(d, address(64 * word + bit));
        u64 bits = 0;
        hn::StoreMaskBits(d, hn::Eq(gains, hn::Min(hn::Max(gains, floor), ceiling)), reinterpret_cast<u8*>(&bits));
        kept |= bits << bit;
      }
      node.alive[word] &= kept;
    }
  }

 private:
  // Applies the rows of the squares in `these` but not in `those`.
  template <bool Adding>
  HWY_INLINE void apply(const u64* these, const u64* those, const u8* from, int begin, int end) {
    RowList rows;
    const int stride = tables_->nibble_stride;
    for (int word = 0; word < words_; ++word) rows.add(these[word] & ~those[word], 64 * word, stride);
    const u8* const table = tables_->nibbles.get();
    u8* const to = bytes_.get();
    constexpr int vectors = Adding ? 4 : 8;  // adding is for small sets of candidates, or rare
    for (int at = begin; at < end; at += vectors * wide_lanes) {
      apply_run<vectors, Adding>(end - at, rows, table + at, from + at, to + at, half_);
    }
  }

  const Tables* tables_;
  int words_;
  const u8* zeros_;
  const ByteGains* base_ = nullptr;
  std::array<u64, max_words> open_{};  // what the bytes are the gains of
};

class SimdExplorer final : public Explorer {
 public:
  SimdExplorer(const Tables& tables, const Rules& rules) : rules_(rules), zeros_(tables) {
    for (size_t depth = 0; depth <= tables.problem.pieces.size(); ++depth) {
      levels_.push_back(
          {NodeWords(rules.node_words()), std::vector<u16>(rules.candidates()), ByteGains(tables, zeros_)});
    }
  }

  int examine(NodeWords& node, int bound, std::vector<u16>& order) override {
    Level& level = levels_[0];
    level.node.swap(node);
    level.gains.derive_from_last();
    visit(level, bound);
    level.node.swap(node);
    order.assign(level.order.begin(), level.order.begin() + std::max(level.children, 0));
    return level.children;
  }

  void rate(NodeWords& words, std::vector<u8>& gains) override {
    const Node node(rules_, words.data());
    ByteGains& bytes = levels_[0].gains;
    bytes.derive_from_last();
    bytes.update(node);
    gains.resize(rules_.candidates());
    for (int first = 0; first < rules_.candidates(); first += half_word)
      std::memcpy(&gains[first], bytes.address(first), half_word);
  }

  bool search(const NodeWords& start, Recorder& recorder, const Control& control) override {
    constexpr u32 nodes_per_poll = 1024;
    Level* const root = levels_.data();
    Level* level = root;
    root->node = start;
    root->gains.derive_from_last();
    for (u64 nodes = 0;; ++nodes) {
      if (nodes % nodes_per_poll == 0) {
        if (control.cancelled()) return false;
        recorder.tighten(control.bound());
      }
      visit(*level, recorder.bound());
      if (level->children == finished) recorder.add(Node(rules_, level->node.data()));
      for (; level->next >= level->children; --level) {
        if (level != root) continue;
        control.count_work(nodes + 1);
        return true;
      }
      // Taken out of the parent, the candidate is out of all the later children too.
      const Node parent(rules_, level->node.data());
      const int candidate = level->order[level->next++];
      ++level;
      take(rules_, parent, candidate, Node(rules_, level->node.data()));
      clear_bit(parent.alive, candidate);
      level->gains.derive_from(&level[-1].gains);
    }
  }

 private:
  struct Level {
    NodeWords node;
    std::vector<u16> order;
    ByteGains gains;
    int children = 0;
    int next = 0;
  };

  HWY_NOINLINE void visit(Level& level, int bound) const {
    level.children = squares::examine(rules_, Node(rules_, level.node.data()), level.gains, bound, level.order.data());
    level.next = 0;
  }

  Rules rules_;
  GainBytes zeros_;
  std::vector<Level> levels_;
};

}  // namespace

Explorer* new_explorer(const Tables& tables, const Rules& rules) { return new SimdExplorer(tables, rules); }

}  // namespace queens::squares::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::squares {

HWY_EXPORT(new_explorer);

std::unique_ptr<Explorer> make_explorer(const Tables& tables, const Rules& rules) {
  return std::unique_ptr<Explorer>(HWY_DYNAMIC_DISPATCH(new_explorer)(tables, rules));
}

}  // namespace queens::squares
#endif
