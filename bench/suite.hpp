// The benchmark: every method on every backend present, on ever larger boards, through the public API.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "queens/run.hpp"

namespace queens::bench {

struct Measurement {
  std::string question;  // "count", or "dominate" with half as many queens as the side, rounded up
  std::string method;
  std::string backend;  // "cpu" or "gpu"
  int threads = 0;      // of a CPU run
  int size = 0;
  std::string answer;
  double seconds = 0;
  std::uint64_t work = 0;
  std::optional<double> speedup;        // over the reference on one thread, where that was run
  std::optional<double> over_one_core;  // over the same method on one thread
  std::optional<double> ceiling_share;  // for the split

  std::string series() const;
};

struct Settings {
  double seconds = 2;  // a series ends when its next board would take longer
  std::string only;    // a question or a method; empty for all
  RunOptions run;
};

// Throws Mismatch if two methods disagree, or one contradicts a published value.
std::vector<Measurement> run_suite(const Settings& settings, const std::function<void(const Measurement&)>& on_each);

// Time against N, on a logarithmic scale.
std::string plot_svg(const std::vector<Measurement>& measurements);

// The most probes of a tile that one core could make in a second: the join's loads, AND, popcount and add, in cache.
double core_ceiling();

}  // namespace queens::bench
