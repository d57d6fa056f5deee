// Runs a CUDA grid on the calling thread: a fibre per CUDA thread, one block after another.
//
// A fibre runs until it meets a barrier, and odd blocks run their threads in reverse, so a missing barrier gives a
// wrong result every time. ThreadSanitizer sees each fibre as a thread, ordered only by __syncthreads and __syncwarp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

struct GridIndex {
  unsigned x;
};
inline thread_local GridIndex threadIdx, blockIdx, blockDim, gridDim;

namespace harness {

void* dynamic_shared();

// Each returns once every thread of the block, or of the warp, has called it.
bool sync_block(bool vote);  // whether any thread voted true
void sync_warp();
// Every lane's value. As on a GPU, this orders no memory.
std::array<std::uint64_t, 32> exchange(std::uint64_t value);

// False if threads were left waiting at a barrier that others never reached.
bool run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel);

}  // namespace harness
