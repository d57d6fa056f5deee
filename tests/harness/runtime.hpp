// The part of the CUDA runtime API that the launchers use, over simulated devices. The declarations are the toolkit's.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>
#include <tuple>

namespace harness {

// What the simulated machine has. Change it only between runs. QUEENS_HARNESS_DEVICES sets the first count.
struct Machine {
  int devices = 1;
  int multiprocessors = 2;
  std::size_t memory = std::size_t{4} << 30;
  std::size_t shared_memory = 99 << 10;  // as on consumer cards; an H100 has 227 KB
  // Launches on this device fail after it has made `launches_before_failure` more.
  int failing_device = -1;
  int launches_before_failure = 0;
};
Machine& machine();

cudaError_t raise_shared_limit(const void* kernel, int bytes);
cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel, const std::function<void()>& call);

}  // namespace harness

// Static shared memory is not measured here; nvcc refuses a kernel with too much.
template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel* /*kernel*/) {
  *attributes = {};
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute /*attribute*/, int bytes) {
  return harness::raise_shared_limit(reinterpret_cast<const void*>(kernel), bytes);
}

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "CUDA limits the size of a kernel's parameters");
  const std::tuple<Parameters...> parameters(arguments...);
  return harness::launch(*config, reinterpret_cast<const void*>(kernel), [&] { std::apply(kernel, parameters); });
}
