// The part of the CUDA runtime API that the launchers use, over simulated devices. The declarations are the toolkit's.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <limits>
#include <set>
#include <tuple>

namespace harness {

// What the simulated machine has. Change it only between runs. QUEENS_HARNESS_DEVICES sets the first count.
struct Machine {
  int devices = 1;
  int multiprocessors = 2;
  std::size_t memory = std::size_t{4} << 30;
  std::size_t shared_memory = 99 << 10;  // as on consumer cards; an H100 has 227 KB
  bool reports_no_free_memory = false;   // so that the workers take the least that they can
  bool poses_as_real = false;            // so that `auto` will pick the devices

  // What is wrong with one of the devices.
  struct Faults {
    int device = -1;
    // After this many more calls it fails, and as on a card, so does every later call.
    long calls_before_death = std::numeric_limits<long>::max();
    bool has_no_code = false;  // for any kernel, as when the build is for other cards
    bool skips_kernels = false;
    double slowdown = 1;  // of its kernels
  } faults;

  // What the devices have seen.
  long launches = 0;
  std::size_t most_allocated = 0;  // on any one
  std::set<const void*> kernels;
};
Machine& machine();

// Counts a call on the current device, and says whether that still works.
cudaError_t call();
cudaError_t raise_shared_limit(const void* kernel, int bytes);
cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel, const std::function<void()>& body);

}  // namespace harness

// Static shared memory is not measured here; nvcc refuses a kernel with too much.
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* /*kernel*/) {
  *attributes = {};
  return harness::call();
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  return harness::raise_shared_limit(reinterpret_cast<const void*>(kernel), bytes);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel* /*kernel*/, int /*threads*/,
                                                          std::size_t /*shared*/) {
  *blocks = 1;
  return harness::call();
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "CUDA limits the size of a kernel's parameters");
  const std::tuple<Parameters...> parameters(arguments...);
  return harness::launch(*config, reinterpret_cast<const void*>(kernel), [&] { std::apply(kernel, parameters); });
}
