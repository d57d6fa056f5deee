#include "kernels/device.hpp"

#include "kernels/launch.cuh"

namespace queens {

#ifdef __CUDACC__
constexpr bool simulated = false;
#else
constexpr bool simulated = true;
#endif

std::string gpu_support() { return simulated ? "simulated on the host" : "CUDA"; }

Gpus find_gpus() {
  constexpr int oldest_capability = 75;
  // With no driver this fails and leaves the count unwritten, and Thrust would throw a misleading bad_alloc.
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorInsufficientDriver) return {{}, "the NVIDIA driver is missing, or too old for this build"};
  if (error != cudaSuccess) return {{}, cudaGetErrorString(error)};

  Gpus gpus;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, index), "reading a device's properties");
    const int capability = 10 * properties.major + properties.minor;
    if (capability < oldest_capability) continue;
    int kilohertz = 0;
    gpu::check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, index), "reading a device's clock rate");
    gpus.usable.push_back({index, properties.name, capability, properties.multiProcessorCount,
                           properties.totalGlobalMem, properties.sharedMemPerBlockOptin, simulated, kilohertz / 1000});
  }
  if (gpus.usable.empty()) gpus.why_none = "no device has compute capability 7.5 or later";
  return gpus;
}

void gpu::bind_thread(int device) { gpu::check(cudaSetDevice(device), "choosing a device"); }

std::uint64_t gpu::free_memory() {
  size_t free = 0;
  size_t total = 0;
  gpu::check(cudaMemGetInfo(&free, &total), "reading free memory");
  return free;
}

}  // namespace queens
