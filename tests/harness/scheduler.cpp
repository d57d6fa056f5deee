#include "tests/harness/scheduler.hpp"

#include <ucontext.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

// Weak, so that they are null in a build without that sanitizer.
extern "C" {
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** save, const void* bottom, size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* save, const void** bottom, size_t* size);
}

namespace harness {
namespace {

constexpr size_t stack_bytes = 256 << 10;
constexpr unsigned lanes = 32;

// State is read through plain members here. An inline library function could be linked from an instrumented file.
struct Barrier {
  unsigned size = 0;
  unsigned arrived = 0;
  unsigned phase = 0;
  char clocks[2] = {};  // by phase, so that a thread that runs ahead cannot publish its later writes
};

struct Warp {
  Barrier barrier;
  std::uint64_t values[2][lanes] = {};
};

struct Fibre {
  ucontext_t context{};     // where it starts
  void* registers[5] = {};  // where it goes on, once started
  bool started = false;
  const void* stack = nullptr;
  size_t stack_size = 0;
  void* tsan = nullptr;
  const Barrier* waiting_at = nullptr;
  unsigned waiting_phase = 0;
  bool done = false;
};

struct Grid {
  const std::function<void()>* kernel = nullptr;
  void* shared = nullptr;
  Barrier barrier;
  bool votes[2] = {};
  Warp warps[lanes];
  Fibre scheduler;
  Fibre* fibres = nullptr;
  char started = 0, ended = 0;
};
thread_local Grid* grid;

void release(void* clock) {
  if (__tsan_release != nullptr) __tsan_release(clock);
}
void acquire(void* clock) {
  if (__tsan_acquire != nullptr) __tsan_acquire(clock);
}

[[noreturn, gnu::noinline]] void resume(Fibre& fibre) {
  if (fibre.started) __builtin_longjmp(fibre.registers, 1);
  setcontext(&fibre.context);
  std::abort();
}

// The compiler's own jumps: the C library's make a system call, or are intercepted by the sanitizers.
[[gnu::noinline]] void switch_to(Fibre& from, Fibre& to) {
  constexpr unsigned without_ordering = 1;
  void* saved = nullptr;
  from.started = true;
  if (__builtin_setjmp(from.registers) == 0) {
    if (__sanitizer_start_switch_fiber != nullptr) __sanitizer_start_switch_fiber(&saved, to.stack, to.stack_size);
    if (__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(to.tsan, without_ordering);
    resume(to);
  }
  if (__sanitizer_finish_switch_fiber != nullptr) __sanitizer_finish_switch_fiber(saved, nullptr, nullptr);
}

void leave() {
  release(&grid->ended);
  Fibre& self = grid->fibres[threadIdx.x];
  self.done = true;
  switch_to(self, grid->scheduler);
}

// A fibre lives as long as its pool, and runs one thread of each block in turn.
[[noreturn]] void fibre_main() {
  if (__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(nullptr, &grid->scheduler.stack, &grid->scheduler.stack_size);
  }
  for (;;) {
    acquire(&grid->started);
    (*grid->kernel)();
    leave();
  }
}

class Pool {
 public:
  static constexpr unsigned most_threads = lanes * lanes;
  Pool() { state.fibres = fibres_.data(); }
  ~Pool() {
    for (const Fibre& fibre : fibres_) {
      if (fibre.tsan != nullptr) __tsan_destroy_fiber(fibre.tsan);
    }
  }

  void grow(unsigned threads) {
    while (stacks_.size() < threads) {
      Fibre& fibre = fibres_[stacks_.size()];
      stacks_.push_back(std::make_unique_for_overwrite<char[]>(stack_bytes));
      getcontext(&fibre.context);
      fibre.stack = fibre.context.uc_stack.ss_sp = stacks_.back().get();
      fibre.stack_size = fibre.context.uc_stack.ss_size = stack_bytes;
      makecontext(&fibre.context, fibre_main, 0);
      if (__tsan_create_fiber != nullptr) fibre.tsan = __tsan_create_fiber(0);
    }
  }

  Grid state;

 private:
  std::vector<Fibre> fibres_{most_threads};
  std::vector<std::unique_ptr<char[]>> stacks_;
};
thread_local std::unique_ptr<Pool> pool;

void wait_at(Barrier& barrier, bool orders_memory) {
  const unsigned phase = barrier.phase;
  if (orders_memory) release(&barrier.clocks[phase % 2]);
  if (++barrier.arrived == barrier.size) {
    barrier.arrived = 0;
    ++barrier.phase;
  }
  // The last to arrive yields too, which keeps the threads in their order.
  Fibre& self = grid->fibres[threadIdx.x];
  self.waiting_at = &barrier;
  self.waiting_phase = phase;
  switch_to(self, grid->scheduler);
  if (barrier.phase == phase) leave();  // woken only because the block is stuck
  if (orders_memory) acquire(&barrier.clocks[phase % 2]);
}

bool run_block() {
  const unsigned threads = blockDim.x;
  grid->barrier.size = threads;
  for (unsigned t = 0; t < threads; ++t) {
    grid->warps[t / lanes].barrier.size = t % lanes + 1;
    grid->fibres[t].done = false;
    grid->fibres[t].waiting_at = nullptr;
  }
  release(&grid->started);
  bool stuck = false;
  for (unsigned running = threads; running > 0;) {
    bool moved = false;
    for (unsigned turn = 0; turn < threads; ++turn) {
      threadIdx.x = blockIdx.x % 2 == 0 ? turn : threads - 1 - turn;
      Fibre& fibre = grid->fibres[threadIdx.x];
      const bool waiting = fibre.waiting_at != nullptr && fibre.waiting_at->phase == fibre.waiting_phase;
      if (fibre.done || (waiting && !stuck)) continue;
      switch_to(grid->scheduler, fibre);
      moved = true;
      running -= fibre.done ? 1 : 0;
    }
    stuck = stuck || !moved;
  }
  acquire(&grid->ended);
  return !stuck;
}

}  // namespace

void* dynamic_shared() { return grid->shared; }

bool sync_block(bool vote) {
  bool& any = grid->votes[grid->barrier.phase % 2];
  any = vote || (any && grid->barrier.arrived > 0);
  wait_at(grid->barrier, true);
  return any;
}

void sync_warp() { wait_at(grid->warps[threadIdx.x / lanes].barrier, true); }

std::array<std::uint64_t, 32> exchange(std::uint64_t value) {
  Warp& warp = grid->warps[threadIdx.x / lanes];
  std::uint64_t* const values = warp.values[warp.barrier.phase % 2];
  values[threadIdx.x % lanes] = value;
  wait_at(warp.barrier, false);
  return __builtin_bit_cast(std::array<std::uint64_t, lanes>, *reinterpret_cast<std::uint64_t (*)[lanes]>(values));
}

bool run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel) {
  if (!pool) pool = std::make_unique<Pool>();
  pool->grow(threads);
  grid = &pool->state;
  grid->kernel = &kernel;
  gridDim.x = blocks;
  blockDim.x = threads;
  if (__tsan_get_current_fiber != nullptr) grid->scheduler.tsan = __tsan_get_current_fiber();
  // Exactly sized, so that AddressSanitizer sees an overrun, and poisoned for each block.
  const auto shared = std::make_unique_for_overwrite<char[]>(shared_bytes);
  grid->shared = shared.get();
  for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x) {
    std::memset(grid->shared, 0xa5, shared_bytes);
    if (!run_block()) {
      pool.reset();  // its fibres are stuck inside the kernel
      return false;
    }
  }
  return true;
}

}  // namespace harness
