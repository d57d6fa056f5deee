#include "tests/harness/cuda.hpp"

#include <numeric>
#include <vector>

#include "kernels/launch.cuh"
#include "tests/support/catch.hpp"

using namespace queens;

namespace {

__global__ void reverse_and_sum(const unsigned* in, unsigned* reversed, unsigned* sum) {
  auto* const shared = gpu::dynamic_shared<unsigned>();
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  shared[threadIdx.x] = in[at];
  __syncthreads();
  unsigned value = reversed[at] = shared[blockDim.x - 1 - threadIdx.x];
  for (unsigned step = 16; step > 0; step /= 2) value += __shfl_down_sync(gpu::whole_warp, value, step);
  if (threadIdx.x % gpu::warp_size == 0) atomicAdd(sum, value);
}

__global__ void leave_before_barrier() {
  if (threadIdx.x != 3) __syncthreads();
}

__global__ void read_unwritten(unsigned* out) { *out = *gpu::dynamic_shared<unsigned>(); }

}  // namespace

TEST_CASE("the harness runs barriers, shuffles and atomics") {
  std::vector<unsigned> in(3 * 64);
  std::ranges::iota(in, 1);
  std::vector<unsigned> reversed(in.size());
  unsigned sum = 0;
  gpu::launch(reverse_and_sum, {3, 64, 64 * sizeof(unsigned)}, in.data(), reversed.data(), &sum);
  CHECK(sum == 192 * 193 / 2);
  for (size_t i = 0; i < in.size(); ++i) REQUIRE(reversed[i] == in[i ^ 63]);
}

TEST_CASE("the harness refuses what a GPU would") {
  unsigned out = 0;
  CHECK_THROWS(gpu::launch(read_unwritten, {1, 1025, 4}, &out));
  CHECK_THROWS(gpu::launch(read_unwritten, {1, 1, harness::machine().shared_memory + 1}, &out));
  CHECK_THROWS(gpu::launch(leave_before_barrier, {1, 32}));
}

TEST_CASE("the harness poisons shared memory") {
  unsigned out = 0;
  gpu::launch(read_unwritten, {1, 1, 4}, &out);
  CHECK(out == 0xa5a5a5a5);
}
