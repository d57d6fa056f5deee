#include "host/engines/squares/squares.hpp"

#include <fmt/core.h>

#include "host/engines/squares/work.hpp"
#include "host/model/dominate_problem.hpp"

namespace queens::squares {
namespace {

class CpuWorker final : public Worker {
 public:
  explicit CpuWorker(const Work& work) : work_(work), finder_(work) {}

  void run(std::span<const Part> parts, Control& control) override {
    for (const Part part : parts) {
      const Branch& branch = finder_.find(part);
      Recorder recorder(work_.recording, work_.tree.anchor(branch), control.bound());
      if (!finder_.explorer().search(branch.node, recorder, control)) return;
      control.deliver(part, recorder.take_tally());
    }
  }

 private:
  const Work& work_;
  PartFinder finder_;
};

class SquaresSearch final : public Search {
 public:
  SquaresSearch(std::shared_ptr<const Tables> tables, Tree tree, const Goal& goal)
      : work_(std::move(tables), std::move(tree), goal) {}

  Outline outline() const override {
    const DominateProblem& problem = work_.tables->problem;
    const Goal& goal = work_.recording.goal;
    const TreeSize size = work_.tree.size();
    Outline outline{.fingerprint = fmt::format("squares 1, {}", search_key(problem, goal)),
                    .label = search_label(problem),
                    .goal = goal,
                    .denominator = weight_denominator,
                    .units = work_.units.size(),
                    .cpu_seconds = work_.tree.seconds()};
    // Finished nodes are weighed on the host, so a card gains little where they are common.
    outline.gpu_speedup = (size.nodes + 1) / (size.nodes / 80 + size.finished + 1);
    outline.workers_per_gpu = 2;
    // A part is a fixed set of placements, so it can be searched under any bound.
    outline.check_slack = std::clamp(work_.tables->rules.area - goal.bound, 0, 15);
    return outline;
  }

  std::uint32_t parts(std::uint64_t unit) const override { return work_.units[unit].parts; }
  std::uint64_t cost(std::uint64_t unit) const override { return work_.units[unit].cost; }
  std::unique_ptr<Worker> cpu_worker() override { return std::make_unique<CpuWorker>(work_); }
  std::unique_ptr<Worker> audit_worker() override { return make_audit_worker(work_); }

  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return make_gpu_worker(work_); }

 private:
  Work work_;
};

}  // namespace

const Tree& Engine::tree(int bound) {
  if (!tree_ || tree_->bound() != bound) tree_.emplace(*tables_, bound);
  return *tree_;
}

std::unique_ptr<Search> Engine::make_search(const Goal& goal) {
  return std::make_unique<SquaresSearch>(tables_, tree(goal.bound), goal);
}

}  // namespace queens::squares
