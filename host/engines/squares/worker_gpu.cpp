// Feeds parts to the card in groups, and records the finished nodes that come back.
#include <algorithm>

#include "host/engines/squares/work.hpp"
#include "kernels/squares.hpp"

namespace queens::squares {
namespace {

class GpuWorker final : public Worker {
 public:
  GpuWorker(const Work& work, std::size_t widest)
      : work_(work), finder_(work), device_(work.tree.rules(), work.tables->problem.pieces.size(), widest) {}

  void run(std::span<const Part> parts, Control& control) override {
    while (!parts.empty()) {
      const auto group = parts.first(std::min(parts.size(), device_.width()));
      if (!run_group(group, control)) return;
      parts = parts.subspan(group.size());
    }
  }

 private:
  bool run_group(std::span<const Part> parts, Control& control) {
    int bound = control.bound();
    std::vector<u64> roots;
    std::vector<Recorder> recorders;
    for (const Part part : parts) {
      const Branch& branch = finder_.find(part);
      roots.append_range(branch.node);
      recorders.emplace_back(work_.recording, work_.tree.anchor(branch), bound);
    }
    const auto record = [&](std::size_t root, Node node) {
      recorders[root].tighten(bound);
      recorders[root].add(node);
      bound = recorders[root].bound();
    };
    device_.start(roots);
    do {
      if (control.cancelled()) return false;
      bound = std::min(bound, control.bound());
    } while (device_.step(bound, record));
    for (std::size_t root = 0; root < parts.size(); ++root) {
      recorders[root].tighten(bound);
      control.deliver(parts[root], recorders[root].take_tally());
    }
    return true;
  }

  const Work& work_;
  PartFinder finder_;
  DeviceSearch device_;
};

}  // namespace

std::unique_ptr<Worker> make_gpu_worker(const Work& work, std::size_t widest) {
  return std::make_unique<GpuWorker>(work, widest);
}

}  // namespace queens::squares
