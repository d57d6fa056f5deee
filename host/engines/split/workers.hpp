// The three ways to do a part of the count.
#pragma once

#include <memory>
#include <optional>

#include "host/engines/split/list_store.hpp"
#include "host/search/search.hpp"

namespace queens::split {

// A GPU worker plans tiles on the host between its launches, and the others keep the card busy meanwhile.
inline constexpr int workers_per_gpu = 3;

// What is on each card, by its index.
struct Residents;
using Cards = WhileUsed<int, Residents>;

struct GpuChoices {
  std::optional<Counting> counting;
  bool every_kernel = false;  // as in DeviceCounter
};

// The faster on the CPU, which is what tiles are planned for.
Counting usual_counting(const Scheme& scheme, int colour);

// Tests force `counting`; by default each colour gets the faster.
std::unique_ptr<Worker> make_cpu_worker(ListStore& store, std::optional<Counting> counting = {});
std::unique_ptr<Worker> make_gpu_worker(ListStore& store, Cards& cards, const Gpu& gpu, const GpuChoices& choices = {});
std::unique_ptr<Worker> make_audit_worker(const Numbering& numbering);

}  // namespace queens::split
