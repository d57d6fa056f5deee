#include "host/engines/split/split.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "host/engines/split/join.hpp"
#include "host/engines/split/workers.hpp"

namespace queens::split {
namespace {

// The seconds of one core for a unit of cost, fitted to sampled batches of N = 20 to 30 on a Zen 5 core. The costs were
// fitted to an earlier join, and overrate the layers with a heavy colour, most of all on small boards.
double pace(const Scheme& scheme) {
  const double share = static_cast<double>(scheme.queens(scheme.heavier_colour())) / scheme.board();
  const double heavy = std::max(0.06, 0.045 * std::pow(1.5, scheme.board() - 26));
  const double stacked = std::lerp(0.22, heavy, std::clamp((share - 0.52) / 0.14, 0.0, 1.0));
  return Layer::cost_unit * 1e-9 * stacked * (scheme.turns() ? 1 : 2) * join_slowdown();
}

class SplitSearch final : public Search {
 public:
  SplitSearch(const Problem& problem, const Division& division, bool is_trial = false)
      : numbering_(problem, division), store_(numbering_), is_trial_(is_trial) {
    outline_.label = fmt::format("{0}x{0}", problem.size);
    outline_.denominator = Scheme::denominator(problem);
    outline_.units = numbering_.units();
    u64 first_unit = 0;
    for (const Layer& layer : numbering_.layers()) {
      // The costs know nothing of closed squares.
      if (layer.scheme().kind() != Scheme::Kind::restricted) outline_.paces[first_unit] = pace(layer.scheme());
      for (const Layer::Run& run : layer.runs()) {
        outline_.cpu_seconds += static_cast<double>(run.cost_of_d) * run.ds / 2e9;
        first_unit += run.units;
      }
    }
    outline_.gpu_speedup = 100;
    outline_.workers_per_gpu = workers_per_gpu;
  }

  Outline outline() const override { return outline_; }

  std::uint32_t parts(std::uint64_t number) const override {
    const Numbering::Unit unit = numbering_.locate(number);
    return unit.layer.parts(unit.run);
  }

  std::uint64_t cost(std::uint64_t number) const override {
    const Numbering::Unit unit = numbering_.locate(number);
    return unit.layer.cost(unit.run, unit.index);
  }

  Units batch(std::uint64_t number) const override { return numbering_.batch(number); }

  std::optional<int> layer(std::uint64_t number) const override {
    return numbering_.locate(number).layer.scheme().size(Role::a);
  }

  void prepare(std::uint64_t memory, int workers) override { store_.prepare(memory, workers); }
  std::unique_ptr<Worker> cpu_worker() override { return make_cpu_worker(store_); }
  std::unique_ptr<Search> trial() const override {
    const Problem small{7, SquareSet::whole({7, 7})};
    return std::make_unique<SplitSearch>(small, divide(small), true);
  }
  std::unique_ptr<Worker> audit_worker() override { return make_audit_worker(numbering_); }

  std::unique_ptr<Worker> gpu_worker(const Gpu& gpu) override {
    return make_gpu_worker(store_, cards_, gpu, {.every_kernel = is_trial_});
  }

 private:
  Numbering numbering_;
  ListStore store_;
  Cards cards_;
  bool is_trial_;
  Outline outline_;
};

}  // namespace

std::unique_ptr<Search> make_search(const Problem& problem, const Division& division) {
  return std::make_unique<SplitSearch>(problem, division);
}

}  // namespace queens::split
