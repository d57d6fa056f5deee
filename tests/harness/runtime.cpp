#include "tests/harness/runtime.hpp"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "tests/harness/scheduler.hpp"

namespace {

thread_local int current_device = 0;
std::mutex mutex;
std::map<std::pair<int, const void*>, std::size_t> shared_limits;  // by device and kernel

bool exists(int device) { return device >= 0 && device < harness::machine().devices; }

}  // namespace

namespace harness {

Machine& machine() {
  static Machine simulated = [] {
    const char* const devices = std::getenv("QUEENS_HARNESS_DEVICES");
    return Machine{.devices = devices != nullptr ? std::stoi(devices) : 1};
  }();
  return simulated;
}

cudaError_t raise_shared_limit(const void* kernel, int bytes) {
  if (bytes < 0 || static_cast<std::size_t>(bytes) > machine().shared_memory) return cudaErrorInvalidValue;
  const std::scoped_lock lock(mutex);
  shared_limits[{current_device, kernel}] = bytes;
  return cudaSuccess;
}

cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel, const std::function<void()>& call) {
  const unsigned blocks = config.gridDim.x;
  const unsigned threads = config.blockDim.x;
  if (blocks < 1 || blocks > 0x7fffffff || threads < 1 || threads > 1024) return cudaErrorInvalidConfiguration;
  {
    const std::scoped_lock lock(mutex);
    const std::size_t limit = shared_limits.try_emplace({current_device, kernel}, 48 << 10).first->second;
    if (config.dynamicSmemBytes > limit) return cudaErrorInvalidValue;
    if (current_device == machine().failing_device && machine().launches_before_failure-- <= 0) {
      return cudaErrorLaunchFailure;
    }
  }
  return run_grid(blocks, threads, config.dynamicSmemBytes, call) ? cudaSuccess : cudaErrorLaunchFailure;
}

}  // namespace harness

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return "no error";
    case cudaErrorInvalidValue:
    case cudaErrorInvalidConfiguration:
      return "past the device's limits";
    case cudaErrorLaunchFailure:
      return "the device failed, or threads missed a barrier";
    default:
      return "no such device";
  }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the toolkit abbreviates
cudaError_t cudaGetDeviceCount(int* count) {
  if (!exists(0)) return cudaErrorNoDevice;
  *count = harness::machine().devices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (!exists(device)) return cudaErrorInvalidDevice;
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!exists(device)) return cudaErrorInvalidDevice;
  const harness::Machine& machine = harness::machine();
  *properties = {};
  std::strcpy(properties->name, "host harness (not a GPU)");
  properties->major = 9;
  properties->multiProcessorCount = machine.multiprocessors;
  properties->totalGlobalMem = machine.memory;
  properties->sharedMemPerBlockOptin = machine.shared_memory;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (!exists(device)) return cudaErrorInvalidDevice;
  constexpr int kilohertz = 1'000'000;
  *value = attribute == cudaDevAttrClockRate ? kilohertz : static_cast<int>(harness::machine().shared_memory);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = harness::machine().memory;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return cudaSuccess; }

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  if (bytes > 0) std::memset(to, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
  if (bytes > 0) std::memcpy(to, from, bytes);
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
