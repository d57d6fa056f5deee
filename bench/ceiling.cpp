#include <algorithm>
#include <array>
#include <chrono>

#include "bench/suite.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/ceiling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace queens::bench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The least that a probe of six queens takes: a row of each of three tables, and one operation to add them in. Returns
// how many probes it made.
double probe_in_cache() {
  constexpr size_t row_bytes = 64;
  constexpr size_t rows = 128;
  constexpr int rounds = 4000;
  constexpr hn::ScalableTag<std::uint8_t> bytes;
  constexpr size_t step = hn::MaxLanes(bytes);
  alignas(row_bytes) std::array<std::uint8_t, 3 * rows * row_bytes> table{};
  const auto fits = [&](size_t at) HWY_ATTR {
    const auto piece = [&](size_t number) HWY_ATTR { return hn::Load(bytes, &table[number * rows * row_bytes + at]); };
    return hn::And(hn::And(piece(0), piece(1)), piece(2));
  };
  for (int round = 0; round < rounds; ++round) {
    asm volatile("" : : "r"(table.data()) : "memory");  // the compiler may not know what the table holds
    auto even = hn::Zero(bytes);
    auto odd = hn::Zero(bytes);
    for (size_t at = 0; at < rows * row_bytes; at += 4 * step) {
      even = hn::Add(even, hn::Add(fits(at), fits(at + step)));
      odd = hn::Add(odd, hn::Add(fits(at + 2 * step), fits(at + 3 * step)));
    }
    hn::Store(hn::Add(even, odd), bytes, table.data());
  }
  return double{rows} * rounds;
}

}  // namespace queens::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::bench {

HWY_EXPORT(probe_in_cache);

double core_ceiling() {
  double best = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    const double probes = HWY_DYNAMIC_DISPATCH(probe_in_cache)();
    best = std::max(best, probes / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace queens::bench
#endif
