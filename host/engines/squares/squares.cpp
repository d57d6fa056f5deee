#include "host/engines/squares/squares.hpp"

#include <fmt/format.h>

#include "host/engines/squares/sampler.hpp"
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
  SquaresSearch(const DominateProblem& problem, const Goal& goal, const Division& division)
      : work_(problem, goal, division),
        nodes_(static_cast<double>(division.nodes)),
        finished_nodes_(static_cast<double>(division.finished_nodes)) {}

  Outline outline() const override {
    const DominateProblem& problem = work_.tables->problem;
    const Goal& goal = work_.recording.goal;
    Outline outline{.label = search_label(problem),
                    .goal = goal,
                    .denominator = weight_denominator,
                    .units = work_.tree.units().size(),
                    .cpu_seconds = seconds_for(nodes_, work_.tree.rules(), {})};
    // Finished nodes are weighed on the host, so a card gains little where they are common.
    outline.gpu_speedup = (nodes_ + 1) / (nodes_ / 80 + finished_nodes_ + 1);
    outline.workers_per_gpu = 2;
    // A part is a fixed set of placements, so it can be searched under any bound.
    outline.check_slack = std::clamp(work_.tables->rules.area - goal.bound, 0, 15);
    return outline;
  }

  std::uint32_t parts(std::uint64_t unit) const override {
    return std::max<std::size_t>(1, work_.tree.units()[unit].parts.size());
  }
  std::uint64_t cost(std::uint64_t unit) const override { return work_.tree.units()[unit].cost; }
  std::unique_ptr<Worker> cpu_worker() override { return std::make_unique<CpuWorker>(work_); }
  std::unique_ptr<Search> trial() const override {
    const DominateProblem small{.size = {5, 5}, .pieces = {Piece::queen, Piece::queen, Piece::rook}};
    return make_search(small, {}, Sampler(Tables(small), 0, {}, [] {}).divide());
  }
  std::unique_ptr<Worker> audit_worker() override { return make_audit_worker(work_); }

  std::unique_ptr<Worker> gpu_worker(const Gpu& /*gpu*/) override { return make_gpu_worker(work_); }

 private:
  Work work_;
  double nodes_;
  double finished_nodes_;
};

}  // namespace

std::unique_ptr<Search> make_search(const DominateProblem& problem, const Goal& goal, const Division& division) {
  return std::make_unique<SquaresSearch>(problem, goal, division);
}

}  // namespace queens::squares
