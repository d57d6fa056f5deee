// A search whose parts hold pseudo-random placements, so that its answer can be had by a plain loop.
#pragma once

#include <atomic>
#include <functional>
#include <random>
#include <thread>

#include "host/run/runner.hpp"

namespace queens::test {

inline constexpr int on_cpu = -1;
inline constexpr int in_audit = -2;

struct ToySearch : Search {
  Outline the_plan{"toy", {Goal::Kind::all, 9, 3}, 1, 300, 1, 100};
  std::uint64_t seed = 1;
  std::uint32_t most_parts = 4;
  int least_score = 0;
  std::uint64_t barren_units = 0;  // at the start
  // Sees each result before it is handed in, and may wait, throw or alter it. `where` is a GPU's index or one of the
  // above.
  std::function<void(int where, Part, Tally&)> tamper;
  std::function<void(int where, const Control&)> before_part;
  std::atomic<std::uint64_t> parts_run = 0;

  std::uint64_t noise(std::uint64_t unit, std::uint64_t salt) const {
    std::uint64_t value = (seed << 40) + (unit << 8) + salt + 1;
    for (int round = 0; round < 3; ++round) value = (value ^ value >> 31) * 0x9e3779b97f4a7c15;
    return value >> 16;
  }

  Tally find(Part part, int bound) const {
    Tally tally{bound};
    const std::uint64_t bits = noise(part.unit, part.index + 2);
    const int score = least_score + static_cast<int>(bits / 3 % 12);
    if (bits % 3 != 0 || score > bound || part.unit < barren_units) return tally;
    const Placement board{{{static_cast<int>(bits >> 8 & 31), static_cast<int>(bits >> 16 & 31)}, Piece::rook}};
    tally.by_score[score] = {Count{bits} << 40, bits, {board}};
    return tally;
  }

  Tally expected() const {
    const Goal& goal = the_plan.goal;
    Tally total{goal.bound};
    for (std::uint64_t unit = 0; unit < the_plan.units; ++unit) {
      for (std::uint32_t index = 0; index < parts(unit); ++index) {
        total.add(find({unit, index}, goal.bound), goal);
        if (goal.kind == Goal::Kind::first && !total.by_score.empty()) return total;
      }
    }
    return total;
  }

  struct ToyWorker : Worker {
    ToyWorker(ToySearch& owner, int place) : search(owner), where(place) {}
    void run(std::span<const Part> parts, Control& control) override {
      for (std::size_t at = 0; at < parts.size() && !control.cancelled(); ++at) {
        const Part part = parts[where >= 0 ? parts.size() - 1 - at : at];  // any order is allowed
        if (search.before_part) search.before_part(where, control);
        if (control.cancelled()) return;
        Tally tally = search.find(part, control.bound());
        if (search.tamper) search.tamper(where, part, tally);
        ++search.parts_run;
        control.deliver(part, std::move(tally));
      }
    }
    ToySearch& search;
    int where;
  };

  Outline outline() const override { return the_plan; }
  std::uint32_t parts(std::uint64_t unit) const override { return 1 + noise(unit, 0) % most_parts; }
  std::uint64_t cost(std::uint64_t unit) const override { return 1 + noise(unit, 1) % 20; }
  std::unique_ptr<Worker> cpu_worker() override { return std::make_unique<ToyWorker>(*this, on_cpu); }
  std::unique_ptr<Worker> gpu_worker(const Gpu& gpu) override { return std::make_unique<ToyWorker>(*this, gpu.index); }
  std::unique_ptr<Worker> audit_worker() override { return std::make_unique<ToyWorker>(*this, in_audit); }
};

inline const Job toy_job{"toy", "{}"};

inline void pause(int microseconds) { std::this_thread::sleep_for(std::chrono::microseconds(microseconds)); }

inline Outcome run_job(Search& search, const RunOptions& options) {
  Runner runner(options, toy_job);
  Outcome outcome = runner.run(search);
  runner.finish();
  return outcome;
}

}  // namespace queens::test
