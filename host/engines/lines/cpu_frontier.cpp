// Relaxes as many nodes at once as a vector has 16-bit lanes. On the stack a node's fields lie together, and they are
// transposed on the way in and out.
#include <hwy/aligned_allocator.h>

#include "common/lines/branch.hpp"
#include "host/engines/lines/workers.hpp"

// g++ compiles an implicit constructor for the SIMD target that first needs it, and the others would call that copy.
static_assert(queens::WideSquareSet().rows[0] == 0 && queens::lines::BasicNode<queens::u128>().part == 0);

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/lines/cpu_frontier.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::lines::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<Fixed> tag;
constexpr int width = hn::MaxLanes(tag);
constexpr int granule = FieldOffsets::granule;
using Lanes = hn::Vec<decltype(tag)>;
using hn::ShiftLeft;
using hn::ShiftRight;

HWY_INLINE Lanes splat(int value) { return hn::Set(tag, static_cast<Fixed>(value)); }

struct Field {
  Fixed* data;
  HWY_INLINE Field operator+(std::ptrdiff_t offset) const {
    Fixed* start = data + offset * width;
    asm("" : "+r"(start));  // or g++ adds the offset afresh at each use in the sweeps
    return {start};
  }
  HWY_INLINE Lanes operator[](std::ptrdiff_t at) const { return hn::Load(tag, data + at * width); }
  HWY_INLINE void set(std::ptrdiff_t at, Lanes value) const { hn::Store(value, tag, data + at * width); }
  HWY_INLINE void add(std::ptrdiff_t at, Lanes value) const { set(at, (*this)[at] + value); }
  HWY_INLINE void raise(std::ptrdiff_t at, Lanes value) const { set(at, hn::Max((*this)[at], value)); }
};
using Sums = Field;

class Total {
 public:
  HWY_INLINE explicit Total(int start) : lower_(hn::Set(wide, start)), upper_(lower_) {}
  HWY_INLINE void add(Lanes value) {
    lower_ += hn::PromoteTo(wide, hn::LowerHalf(half, value));
    upper_ += hn::PromoteTo(wide, hn::UpperHalf(half, value));
  }
  HWY_INLINE Lanes clamped() const { return hn::Combine(tag, hn::DemoteTo(half, upper_), hn::DemoteTo(half, lower_)); }

 private:
  static constexpr hn::Half<decltype(tag)> half{};
  static constexpr hn::ScalableTag<std::int32_t> wide{};
  hn::Vec<decltype(wide)> lower_, upper_;
};

struct LaneGroup {
  template <class Function>
  HWY_INLINE void each(int count, Function function) const {
    for (int at = 0; at < count; ++at) function(at);
  }
  HWY_INLINE void wait() const {}
};

template <class Function>
HWY_INLINE void for_each_column(u64 columns, Function function) {
  for (; columns != 0; columns &= columns - 1) function(lowest_index(columns));
}

#define QUEENS_LANES HWY_INLINE
#include "common/lines/relaxation-inl.hpp"
#undef QUEENS_LANES

// A vector of eight values from each of every eighth run, and back again.
template <class Tag>
HWY_INLINE hn::Vec<Tag> gather(Tag whole, Fixed* const* runs, int offset) {
  if constexpr (hn::MaxLanes(Tag()) == granule) {
    return hn::LoadU(whole, *runs + offset);
  } else {
    constexpr hn::Half<Tag> half;
    return hn::Combine(whole, gather(half, runs + hn::MaxLanes(half), offset), gather(half, runs, offset));
  }
}
template <class Tag>
HWY_INLINE void scatter(Tag whole, hn::Vec<Tag> values, Fixed* const* runs, int offset) {
  if constexpr (hn::MaxLanes(Tag()) == granule) {
    hn::StoreU(values, whole, *runs + offset);
  } else {
    constexpr hn::Half<Tag> half;
    scatter(half, hn::LowerHalf(half, values), runs, offset);
    scatter(half, hn::UpperHalf(half, values), runs + hn::MaxLanes(half), offset);
  }
}

// Within each block of eight lanes, exchanges the vectors with the positions.
HWY_INLINE void transpose(Lanes (&vectors)[granule]) {
  for (int round = 0; round < 3; ++round) {
    Lanes mixed[granule];
    for (int at = 0; at < 4; ++at) {
      mixed[2 * at] = hn::InterleaveLower(tag, vectors[at], vectors[at + 4]);
      mixed[2 * at + 1] = hn::InterleaveUpper(tag, vectors[at], vectors[at + 4]);
    }
    for (int at = 0; at < granule; ++at) vectors[at] = mixed[at];
  }
}

class CpuFrontier final : public Frontier {
 public:
  CpuFrontier(const Board& board, ProofWriter* proof)
      : board_(board),
        proof_(proof),
        layout_(board),
        lanes_(hwy::AllocateAligned<Fixed>(static_cast<size_t>(layout_.fields + board.line_count()) * width)),
        cold_(layout_.inherited),
        unwanted_(layout_.inherited) {
    for (int field = 0; field < layout_.inherited; ++field) cold_[field] = layout_.cold(board, field);
  }

  size_t wanted_nodes() const override { return step_nodes - std::min(nodes_.size(), step_nodes); }
  void push(std::span<const Node> roots) override {
    nodes_.append_range(roots);
    legacies_.resize(nodes_.size(), {cold_.data(), false});
  }
  size_t size() const override { return nodes_.size(); }
  int steps_between_looks() const override { return 1; }
  std::span<const Node> nodes() override { return nodes_; }
  void clear() override {
    nodes_.clear();
    legacies_.clear();
    unused_.clear();
    for (std::vector<Fixed>& home : homes_) unused_.push_back(home.data());
  }

  size_t step(int bound, std::vector<Node>& leaves) override {
    const size_t count = std::min(nodes_.size(), step_nodes);
    const size_t base = nodes_.size() - count;
    std::copy_n(nodes_.data() + base, count, taken_.begin());
    std::copy_n(legacies_.data() + base, count, taken_legacies_.begin());
    nodes_.resize(base);
    legacies_.resize(base);
    for (size_t first = 0; first < count; first += width)
      step_lanes(first, std::min<size_t>(count - first, width), bound, leaves);
    for (size_t at = 0; at < count; ++at) {
      if (taken_legacies_[at].owned) unused_.push_back(taken_legacies_[at].fields);
    }
    return count;
  }

 private:
  // The same for every width, so that every processor searches in the same order.
  static constexpr size_t step_nodes = 32;

  // What a node inherits. Twins share it, and the lower on the stack, which is taken last, owns it.
  struct Legacy {
    Fixed* fields;
    bool owned;
  };

  Field fields() const { return {lanes_.get()}; }

  Fixed* new_home() {
    if (unused_.empty()) return homes_.emplace_back(layout_.inherited).data();
    Fixed* const home = unused_.back();
    unused_.pop_back();
    return home;
  }

  HWY_FLATTEN void step_lanes(size_t first, size_t count, int bound, std::vector<Node>& leaves) {
    // Spare lanes repeat a node, so that they add nothing to the sweeps.
    std::array<Fixed*, width> homes;
    for (size_t lane = 0; lane < width; ++lane) {
      if (lane >= count) taken_[first + lane] = taken_[first];
      homes[lane] = taken_legacies_[first + (lane < count ? lane : 0)].fields;
    }
    const Node* const batch = &taken_[first];
    exchange</*into_lanes=*/true>(homes);
    const auto slack = relax(batch, bound);
    for (size_t lane = 0; lane < width; ++lane) {
      const size_t before = nodes_.size();
      if (lane < count && board_.is_narrow()) branch(batch[lane].as<u64>(), lane, bound, slack[lane], leaves);
      if (lane < count && !board_.is_narrow()) branch(batch[lane], lane, bound, slack[lane], leaves);
      homes[lane] = nodes_.size() > before ? new_home() : unwanted_.data();
      for (size_t child = before; child < nodes_.size(); ++child) legacies_.push_back({homes[lane], child == before});
    }
    exchange</*into_lanes=*/false>(homes);
  }

  template <class Mask>
  HWY_NOINLINE HWY_FLATTEN void branch(BasicNode<Mask> node, size_t lane, int bound, int slack,
                                       std::vector<Node>& leaves) {
    if (slack < 0) {
      if (proof_ == nullptr) return;
      write_prices(node.proof, lane);
      return proof_->end(node.proof);
    }
    const Fixed* const verdicts = (fields() + layout_.fields).data + lane;
    const Fork fork = choose_fork(board_, node, bound, slack, [&](int line) { return verdicts[line * width]; });
    ProofWriter::Children proofs{node.proof};
    if (proof_ != nullptr && fork.emptied) write_prices(node.proof, lane);
    if (proof_ != nullptr && fork.splits) proofs = proof_->fork(node.proof, fork.line);
    for (int which = 0; which < fork.children(); ++which) {
      BasicNode<Mask> child = node;
      child.proof = proofs[which];
      if (descend(board_, child, fork, which, bound)) {
        (is_leaf(board_, child) ? leaves : nodes_).push_back(child.template as<u128>());
      } else if (proof_ != nullptr) {
        proof_->end(child.proof);
      }
    }
  }

  // Exactly what the lane's test used.
  HWY_NOINLINE HWY_FLATTEN void write_prices(u32 id, size_t lane) {
    const auto array_at = [&](int offset) {
      return [values = (fields() + offset).data + lane](int at) -> int { return values[at * width]; };
    };
    const auto status = array_at(layout_.status);
    const auto prices = array_at(layout_.terms);
    const auto loads = array_at(layout_.loads);
    proof_->add_prices(id, cells_, array_at(layout_.weights),
                       [&](int line) { return status(line) == empty_line ? 0 : prices(line) - loads(line); });
  }

  template <bool into_lanes>
  HWY_NOINLINE void exchange(const std::array<Fixed*, width> homes) {
    const Field lanes = fields();
    const int inherited = layout_.inherited;
    for (int field = 0; field < inherited; field += granule) {
      Lanes vectors[granule];
      for (int at = 0; at < granule; ++at)
        vectors[at] = into_lanes ? gather(tag, &homes[at], field) : lanes[field + at];
      transpose(vectors);
      for (int at = 0; at < granule; ++at)
        into_lanes ? lanes.set(field + at, vectors[at]) : scatter(tag, vectors[at], &homes[at], field);
    }
  }

  // The lanes of one value per node.
  template <class Value>
  static HWY_INLINE Lanes collect(Value value) {
    std::array<Fixed, width> values;
    for (int lane = 0; lane < width; ++lane) values[lane] = static_cast<Fixed>(value(lane));
    return hn::LoadU(tag, values.data());
  }

  // As status_of, sixteen lines at a time.
  template <class Mask>
  void write_status(const Node* batch) {
    for (int direction = 0; direction < direction_count; ++direction) {
      const Field status = fields() + (layout_.status + board_.first(direction));
      for (int from = 0; from < board_.lines(direction); from += 16) {
        const Lanes empty = collect([&](int lane) { return static_cast<Mask>(batch[lane].empty[direction]) >> from; });
        const Lanes needed =
            collect([&](int lane) { return static_cast<Mask>(batch[lane].waiting(board_, direction)) >> from; });
        for (int index = from; index < std::min(from + 16, board_.lines(direction)); ++index) {
          const Lanes bit = splat(1 << (index - from));
          status.set(index, hn::IfThenElse(
                                hn::TestBit(empty, bit), splat(empty_line),
                                hn::IfThenElse(hn::TestBit(needed, bit), splat(needed_line), splat(undecided_line))));
        }
      }
    }
  }

  template <class Mask>
  HWY_NOINLINE HWY_FLATTEN void pose(const Node* batch) {
    write_status<Mask>(batch);
    // Neighbours on the stack agree on most lines, so the sweeps can pass over much of the board.
    slots_ = cells_ = {};
    for (int lane = 0; lane < width; ++lane) {
      const BasicNode<Mask> node = batch[lane].as<Mask>();
      for (auto rows = static_cast<u64>(node.live(board_, row_lines)); rows != 0; rows &= rows - 1)
        slots_.rows[lowest_index(rows)] |= node.slots_in(board_, lowest_index(rows));
      for (auto rows = static_cast<u64>(node.spare(board_, row_lines)); rows != 0; rows &= rows - 1)
        cells_.rows[lowest_index(rows)] |= node.cells_in(board_, lowest_index(rows));
    }
  }

  HWY_NOINLINE HWY_FLATTEN std::array<Fixed, width> relax(const Node* batch, int bound) {
    board_.is_narrow() ? pose<u64>(batch) : pose<u128>(batch);
    std::array<Steps, width> steps;
    for (int lane = 0; lane < width; ++lane) steps[lane] = steps_for(board_, batch[lane]);

    const Board board = board_;  // a copy, which the compiler knows that no store can change
    const Relaxation relaxation(board, layout_, LaneGroup{}, fields(), fields() + layout_.fields, slots_.rows.data(),
                                cells_.rows.data());
    const auto step_size = [&](Fixed Steps::* which) { return collect([&](int lane) { return steps[lane].*which; }); };
    relaxation.improve(step_size(&Steps::share), step_size(&Steps::weight), step_size(&Steps::bonus),
                       step_size(&Steps::queen_price));
    std::array<Fixed, width> slack;
    hn::StoreU(relaxation.judge(bound), tag, slack.data());
    return slack;
  }

  const Board& board_;
  ProofWriter* proof_;
  FieldOffsets layout_;
  hwy::AlignedFreeUniquePtr<Fixed[]> lanes_;  // the batch's fields, then its sums
  std::vector<Node> nodes_;
  std::vector<Legacy> legacies_;        // for each of those
  std::array<Node, step_nodes> taken_;  // off the stack, for this step
  std::array<Legacy, step_nodes> taken_legacies_{};
  WideSquareSet slots_, cells_;  // of any lane
  std::vector<std::vector<Fixed>> homes_;
  std::vector<Fixed*> unused_;   // of the homes
  std::vector<Fixed> cold_;      // what a root inherits
  std::vector<Fixed> unwanted_;  // where a lane with no children is written
};

std::unique_ptr<Frontier> make_frontier(const Board& board, ProofWriter* proof) {
  return std::make_unique<CpuFrontier>(board, proof);
}

}  // namespace queens::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::lines {

HWY_EXPORT(make_frontier);

std::unique_ptr<Frontier> make_cpu_frontier(const Board& board, ProofWriter* proof) {
  return HWY_DYNAMIC_DISPATCH(make_frontier)(board, proof);
}

}  // namespace queens::lines
#endif
