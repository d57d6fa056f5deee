// Relaxes as many nodes at once as a vector has 16-bit lanes. On the stack a node's fields lie together, and they are
// transposed on the way in and out.
#include <hwy/aligned_allocator.h>

#include <cstring>

#include "common/lines/branch.hpp"
#include "host/engines/lines/workers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/lines/cpu_frontier.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::lines::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<Fixed> tag;
constexpr int width = hn::MaxLanes(tag);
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

#define QUEENS_LANES HWY_INLINE
#include "common/lines/relaxation-inl.hpp"
#undef QUEENS_LANES

// Reads eight runs of eight values, and writes them with runs and positions exchanged.
template <class From, class To>
HWY_INLINE void transpose(From from, To to) {
  constexpr hn::Full128<Fixed> shorts;
  hn::Vec<decltype(shorts)> runs[FieldOffsets::granule];
  for (int run = 0; run < 8; ++run) runs[run] = hn::LoadU(shorts, from(run));
  for (int round = 0; round < 3; ++round) {
    hn::Vec<decltype(shorts)> mixed[FieldOffsets::granule];
    for (int run = 0; run < 4; ++run) {
      mixed[2 * run] = hn::InterleaveLower(shorts, runs[run], runs[run + 4]);
      mixed[2 * run + 1] = hn::InterleaveUpper(shorts, runs[run], runs[run + 4]);
    }
    for (int run = 0; run < 8; ++run) runs[run] = mixed[run];
  }
  for (int run = 0; run < 8; ++run) hn::StoreU(runs[run], shorts, to(run));
}

class CpuFrontier final : public Frontier {
 public:
  explicit CpuFrontier(const Board& board)
      : board_(board),
        layout_(board),
        lanes_(hwy::AllocateAligned<Fixed>(static_cast<size_t>(layout_.fields + board.line_count()) * width)),
        cold_(layout_.inherited),
        unwanted_(layout_.inherited) {
    for (int field = 0; field < layout_.inherited; ++field) cold_[field] = layout_.cold(board, field);
  }

  size_t wanted_nodes() const override { return width - std::min<size_t>(nodes_.size(), width); }
  void push(std::span<const Node> roots) override { nodes_.insert(nodes_.end(), roots.begin(), roots.end()); }
  std::span<const Node> nodes() override { return nodes_; }
  void clear() override { nodes_.clear(); }

  HWY_FLATTEN size_t step(int bound, std::vector<Node>& leaves) override {
    if (nodes_.empty()) return 0;
    const size_t count = std::min<size_t>(nodes_.size(), width);
    const size_t base = nodes_.size() - count;
    inherited_.resize(std::max(inherited_.size(), (base + 2 * count) * layout_.inherited));

    // Spare lanes repeat a node, so that they add nothing to the sweeps.
    std::array<Node, width> batch;
    std::array<Fixed*, width> homes;
    for (size_t lane = 0; lane < width; ++lane) {
      const size_t at = base + std::min(lane, count - 1);
      batch[lane] = nodes_[at];
      homes[lane] = nodes_[at].warm ? home(at) : cold_.data();
    }
    exchange</*into_lanes=*/true>(homes);
    const auto slack = relax(batch, bound);

    nodes_.resize(base);
    std::array<bool, width> twins{};
    homes.fill(unwanted_.data());
    for (size_t lane = 0; lane < count; ++lane) {
      if (slack[lane] < 0) continue;
      const size_t before = nodes_.size();
      const Fixed* const verdicts = (fields() + layout_.terms).data + lane;
      branch(
          board_, batch[lane], bound, [&](int line) { return verdicts[line * width]; },
          [&](const Node& child) { (is_leaf(board_, child) ? leaves : nodes_).push_back(child); });
      if (nodes_.size() > before) homes[lane] = home(before);
      twins[lane] = nodes_.size() > before + 1;
    }
    exchange</*into_lanes=*/false>(homes);
    for (size_t lane = 0; lane < count; ++lane) {
      if (twins[lane]) std::memcpy(homes[lane] + layout_.inherited, homes[lane], layout_.inherited * sizeof(Fixed));
    }
    return count;
  }

 private:
  Field fields() const { return {lanes_.get()}; }
  Fixed* home(size_t at) { return &inherited_[at * layout_.inherited]; }

  template <bool into_lanes>
  void exchange(const std::array<Fixed*, width> homes) {
    Fixed* const lanes = lanes_.get();
    const int inherited = layout_.inherited;
    for (int lane = 0; lane < width; lane += FieldOffsets::granule) {
      for (int field = 0; field < inherited; field += FieldOffsets::granule) {
        const auto at_home = [&](int run) { return homes[lane + run] + field; };
        const auto in_lanes = [&](int run) { return lanes + (field + run) * width + lane; };
        into_lanes ? transpose(at_home, in_lanes) : transpose(in_lanes, at_home);
      }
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
  void write_status(const std::array<Node, width>& batch) {
    for (int direction = 0; direction < direction_count; ++direction) {
      const Field status = fields() + (layout_.status + board_.first(direction));
      for (int from = 0; from < board_.lines(direction); from += 16) {
        const Lanes empty = collect([&](int lane) { return batch[lane].empty[direction] >> from; });
        const Lanes needed = collect([&](int lane) { return batch[lane].waiting(board_, direction) >> from; });
        for (int index = from; index < std::min(from + 16, board_.lines(direction)); ++index) {
          const Lanes bit = splat(1 << (index - from));
          status.set(index, hn::IfThenElse(
                                hn::TestBit(empty, bit), splat(empty_line),
                                hn::IfThenElse(hn::TestBit(needed, bit), splat(needed_line), splat(undecided_line))));
        }
      }
    }
  }

  std::array<Fixed, width> relax(const std::array<Node, width>& batch, int bound) {
    write_status(batch);
    // Neighbours on the stack agree on most lines, so the sweeps can pass over much of the board.
    SquareSet slots;
    SquareSet cells;
    std::array<Steps, width> steps;
    for (int lane = 0; lane < width; ++lane) {
      steps[lane] = steps_for(board_, batch[lane]);
      for (int row = 0; row < board_.size.rows; ++row) {
        slots.rows[row] |= batch[lane].slots_in(board_, row);
        cells.rows[row] |= batch[lane].cells_in(board_, row);
      }
    }

    const Board board = board_;  // a copy, which the compiler knows that no store can change
    const Relaxation relaxation(board, layout_, LaneGroup{}, fields(), fields() + layout_.fields, slots.rows.data(),
                                cells.rows.data());
    const auto step_size = [&](Fixed Steps::* which) { return collect([&](int lane) { return steps[lane].*which; }); };
    relaxation.improve(step_size(&Steps::share), step_size(&Steps::weight), step_size(&Steps::bonus),
                       step_size(&Steps::queen_price));
    std::array<Fixed, width> slack;
    hn::StoreU(relaxation.judge(bound), tag, slack.data());
    return slack;
  }

  const Board& board_;
  FieldOffsets layout_;
  hwy::AlignedFreeUniquePtr<Fixed[]> lanes_;  // the batch's fields, then its sums
  std::vector<Node> nodes_;
  std::vector<Fixed> inherited_;  // for each node on the stack
  std::vector<Fixed> cold_;       // what a root inherits
  std::vector<Fixed> unwanted_;   // where a lane with no children is written
};

std::unique_ptr<Frontier> make_frontier(const Board& board) { return std::make_unique<CpuFrontier>(board); }

}  // namespace queens::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::lines {

HWY_EXPORT(make_frontier);

std::unique_ptr<Frontier> make_cpu_frontier(const Board& board) { return HWY_DYNAMIC_DISPATCH(make_frontier)(board); }

}  // namespace queens::lines
#endif
