// Checked launches. There is no <<<>>> anywhere, so that the test harness can compile the launch code as plain C++.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace queens::gpu {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;

inline void check(cudaError_t error, const char* action) {
  if (error != cudaSuccess) throw std::runtime_error(std::string("CUDA, ") + action + ": " + cudaGetErrorString(error));
}

struct LaunchShape {
  std::size_t blocks = 0;
  int threads = 0;
  std::size_t shared_bytes = 0;  // dynamic
};

// The limit belongs to the kernel, not the launch. Threads that share a device all set the same, highest, value.
template <class... Parameters>
void allow_shared_memory(void (*kernel)(Parameters...), std::size_t bytes) {
  constexpr std::size_t always_allowed = 32 << 10;  // of 48 KB, beside any static shared memory
  if (bytes <= always_allowed) return;
  int device = 0;
  int most = 0;
  cudaFuncAttributes attributes{};
  check(cudaGetDevice(&device), "finding the device");
  check(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device), "reading a limit");
  check(cudaFuncGetAttributes(&attributes, kernel), "reading a kernel's attributes");
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             most - static_cast<int>(attributes.sharedSizeBytes)),
        "raising the shared memory limit");
}

// On each multiprocessor, and at least 1.
template <class... Parameters>
int resident_blocks(void (*kernel)(Parameters...), int threads, std::size_t shared_bytes) {
  allow_shared_memory(kernel, shared_bytes);
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes), "sizing a launch");
  return blocks > 0 ? blocks : 1;
}

// Queues a kernel on the calling thread's stream. No blocks, no launch.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), LaunchShape shape, const Arguments&... arguments) {
  if (shape.blocks == 0) return;
  if (shape.blocks > 0x7fffffff) throw std::runtime_error("a launch has too many blocks");
  allow_shared_memory(kernel, shape.shared_bytes);
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = dim3(static_cast<unsigned>(shape.threads));
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = cudaStreamPerThread;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

// Waits for the calling thread's launches, and reports any fault in them.
inline void wait() { check(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel"); }

// The block's dynamic shared memory, aligned to 16 bytes.
template <class Element>
__device__ Element* dynamic_shared() {
#ifdef __CUDACC__
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<Element*>(bytes);
#else
  return static_cast<Element*>(harness::dynamic_shared());
#endif
}

// Brings a line of global memory into the second cache level.
__device__ inline void prefetch([[maybe_unused]] const void* at) {
#ifdef __CUDACC__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(at)));
#endif
}

// An atomic addition to global memory that returns the old value, or with nothing to add, 0 without an access. The
// compiler would branch around it.
__device__ inline unsigned add_unless_zero(unsigned* at, unsigned value) {
#ifdef __CUDACC__
  unsigned old = value;
  asm volatile("{ .reg .pred adds; setp.ne.u32 adds, %0, 0; @adds atom.global.add.u32 %0, [%1], %0; }"
               : "+r"(old)
               : "l"(__cvta_generic_to_global(at)));
  return old;
#else
  return value == 0 ? 0 : atomicAdd(at, value);
#endif
}

}  // namespace queens::gpu
