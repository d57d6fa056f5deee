#include "kernels/device.hpp"

#include "kernels/launch.cuh"

namespace queens {
namespace {

bool simulated() {
#ifdef __CUDACC__
  return false;
#else
  return !harness::machine().poses_as_real;
#endif
}

// Throws the reason if the device cannot be used.
Gpu describe_gpu(int index) {
  constexpr int oldest_capability = 75;
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, index), "reading a device's properties");
  const int capability = 10 * properties.major + properties.minor;
  if (capability < oldest_capability) {
    throw std::runtime_error(std::string(properties.name) + " is older than compute capability 7.5");
  }
  int kilohertz = 0;
  gpu::check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, index), "reading a device's clock rate");
  return {index,
          properties.name,
          capability,
          properties.multiProcessorCount,
          properties.totalGlobalMem,
          properties.sharedMemPerBlockOptin,
          simulated(),
          kilohertz / 1000};
}

}  // namespace

std::string gpu_support() { return simulated() ? "simulated on the host" : "CUDA"; }

Gpus find_gpus() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorInsufficientDriver) return {{}, "the NVIDIA driver is missing, or too old for this build"};
  if (error != cudaSuccess) return {{}, cudaGetErrorString(error)};

  Gpus gpus;
  std::string why_not = "there is no device";
  for (int index = 0; index < count; ++index) {
    try {
      gpus.usable.push_back(describe_gpu(index));
    } catch (const std::runtime_error& reason) {
      why_not = reason.what();
    }
  }
  if (gpus.usable.empty()) gpus.why_none = why_not;
  return gpus;
}

void gpu::bind_thread(int device) {
  gpu::check(cudaSetDevice(device), "choosing a device");
  // By default a thread spins while it waits for the card, on a core that could be planning or counting.
  gpu::check(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync), "asking a device to block");
}

std::uint64_t gpu::free_memory() {
  size_t free = 0;
  size_t total = 0;
  gpu::check(cudaMemGetInfo(&free, &total), "reading free memory");
  return free;
}

}  // namespace queens
