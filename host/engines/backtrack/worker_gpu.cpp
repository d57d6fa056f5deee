#include "host/engines/backtrack/worker_gpu.hpp"

#include "kernels/backtrack.hpp"
#include "kernels/launch_sizer.hpp"

namespace queens::backtrack {
namespace {

// A few milliseconds for a warp.
constexpr Count task_nodes = 1 << 19;
constexpr u64 first_nodes_per_multiprocessor = 1 << 20;
constexpr std::size_t most_tasks = 1 << 18;

// Gathers tasks until they make a launch, so a launch may hold many parts, or a piece of one.
class GpuWorker final : public Worker {
 public:
  GpuWorker(const Prefixes& prefixes, int scale, const Gpu& gpu)
      : prefixes_(prefixes), scale_(scale), launch_nodes_(first_nodes_per_multiprocessor * gpu.multiprocessors) {}

  void run(std::span<const Part> parts, Control& control) override {
    clear();
    totals_.assign(parts.size(), 0);
    std::size_t delivered = 0;
    const auto deliver_before = [&](std::size_t end) {
      for (; delivered < end; ++delivered) control.deliver(parts[delivered], Tally::of(scale_ * totals_[delivered]));
    };
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const auto launch_if_full = [&] {
        if (nodes_ < launch_nodes_.size() && batch_.tasks.size() < most_tasks) return;
        launch();
        deliver_before(part);
      };
      const bool whole = prefixes_.for_each_branch(parts[part], [&](const Branch& branch) {
        ++branches_;
        for (const Prefix& prefix : branch.prefixes) split(branch, prefix, part, control, launch_if_full);
        return !control.cancelled();
      });
      if (!whole) return;
    }
    launch();
    deliver_before(parts.size());
  }

 private:
  // Whose a layout of the batch is.
  struct Owner {
    u64 branch;
    std::size_t part;
    int weight;
  };

  template <class Launch>
  void split(const Branch& branch, const Prefix& prefix, std::size_t part, const Control& control,
             const Launch& launch_if_full) {
    const RowTree tree{branch.layout};
    if (tree.is_leaf(prefix)) {
      totals_[part] += Count{1} * branch.weight * count_bits(choices_of(prefix.node, branch.layout.moves));
    } else if (prefix.nodes > task_nodes) {
      std::vector<Prefix> children = children_of(tree, prefix);
      for (Prefix& child : children) {
        child.nodes = prefix.nodes / children.size();
        if (!control.cancelled()) split(branch, child, part, control, launch_if_full);
      }
    } else {
      if (owners_.empty() || owners_.back().branch != branches_) {
        owners_.push_back({branches_, part, branch.weight});
        batch_.layouts.push_back(branch.layout);
      }
      batch_.tasks.push_back({prefix.node, static_cast<u32>(owners_.size() - 1)});
      nodes_ += prefix.nodes;
      launch_if_full();
    }
  }

  void launch() {
    std::vector<u64> sums;
    launch_nodes_.time(static_cast<u64>(nodes_), [&] { sums = backtracker_.count(batch_); });
    for (std::size_t i = 0; i < sums.size(); ++i) totals_[owners_[i].part] += Count{sums[i]} * owners_[i].weight;
    clear();
  }

  void clear() {
    batch_.layouts.clear();
    batch_.tasks.clear();
    owners_.clear();
    nodes_ = 0;
  }

  const Prefixes& prefixes_;
  int scale_;
  gpu::LaunchSizer launch_nodes_;
  gpu::Backtracker backtracker_;
  gpu::BacktrackBatch batch_;
  std::vector<Owner> owners_;
  Count nodes_ = 0;  // in the batch, by estimate
  u64 branches_ = 0;
  std::vector<Count> totals_;  // by part
};

}  // namespace

std::unique_ptr<Worker> make_gpu_worker(const Prefixes& prefixes, int scale, const Gpu& gpu) {
  return std::make_unique<GpuWorker>(prefixes, scale, gpu);
}

}  // namespace queens::backtrack
