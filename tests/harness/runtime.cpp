#include "tests/harness/runtime.hpp"

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>
#include <string>
#include <thread>

#include "tests/harness/scheduler.hpp"

namespace {

thread_local int current_device = 0;
std::mutex mutex;
std::map<std::pair<int, const void*>, std::size_t> shared_limits;  // by device and kernel

struct Allocation {
  int device;
  std::size_t bytes;
};
std::map<void*, Allocation> allocations;
std::map<int, std::size_t> allocated;  // by device
constexpr std::align_val_t alignment{256};

bool exists(int device) { return device >= 0 && device < harness::machine().devices; }

cudaError_t call_on(int device) {
  if (!exists(device)) return cudaErrorInvalidDevice;
  const std::scoped_lock lock(mutex);
  harness::Machine::Faults& faults = harness::machine().faults;
  return device == faults.device && faults.calls_before_death-- <= 0 ? cudaErrorLaunchFailure : cudaSuccess;
}

}  // namespace

namespace harness {

Machine& machine() {
  static Machine simulated = [] {
    const char* const devices = std::getenv("QUEENS_HARNESS_DEVICES");
    return Machine{.devices = devices != nullptr ? std::stoi(devices) : 1};
  }();
  return simulated;
}

cudaError_t call() { return call_on(current_device); }

cudaError_t raise_shared_limit(const void* kernel, int bytes) {
  if (const cudaError_t error = call()) return error;
  if (bytes < 0 || static_cast<std::size_t>(bytes) > machine().shared_memory) return cudaErrorInvalidValue;
  const std::scoped_lock lock(mutex);
  shared_limits[{current_device, kernel}] = bytes;
  return cudaSuccess;
}

cudaError_t launch(const cudaLaunchConfig_t& config, const void* kernel, const std::function<void()>& body) {
  if (const cudaError_t error = call()) return error;
  Machine::Faults faults;
  const unsigned blocks = config.gridDim.x;
  const unsigned threads = config.blockDim.x;
  if (blocks < 1 || blocks > 0x7fffffff || threads < 1 || threads > 1024) return cudaErrorInvalidConfiguration;
  {
    const std::scoped_lock lock(mutex);
    const std::size_t limit = shared_limits.try_emplace({current_device, kernel}, 48 << 10).first->second;
    if (config.dynamicSmemBytes > limit) return cudaErrorInvalidValue;
    if (current_device == machine().faults.device) faults = machine().faults;
    ++machine().launches;
    machine().kernels.insert(kernel);
  }
  if (faults.has_no_code) return cudaErrorNoKernelImageForDevice;
  if (faults.skips_kernels) return cudaSuccess;
  const auto start = std::chrono::steady_clock::now();
  if (!run_grid(blocks, threads, config.dynamicSmemBytes, body)) return cudaErrorLaunchFailure;
  std::this_thread::sleep_for((faults.slowdown - 1) * (std::chrono::steady_clock::now() - start));
  return cudaSuccess;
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
    case cudaErrorMemoryAllocation:
      return "out of memory";
    case cudaErrorNoKernelImageForDevice:
      return "no kernel image is available";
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
  if (const cudaError_t error = call_on(device)) return error;
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned /*flags*/) { return harness::call(); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (const cudaError_t error = call_on(device)) return error;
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
  if (const cudaError_t error = call_on(device)) return error;
  constexpr int kilohertz = 1'000'000;
  *value = attribute == cudaDevAttrClockRate ? kilohertz : static_cast<int>(harness::machine().shared_memory);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  if (const cudaError_t error = harness::call()) return error;
  const std::scoped_lock lock(mutex);
  *total = harness::machine().memory;
  *free = harness::machine().reports_no_free_memory ? 0 : *total - allocated[current_device];
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (const cudaError_t error = harness::call()) return error;
  const std::scoped_lock lock(mutex);
  harness::Machine& machine = harness::machine();
  if (allocated[current_device] + bytes > machine.memory) return cudaErrorMemoryAllocation;
  machine.most_allocated = std::max(machine.most_allocated, allocated[current_device] += bytes);
  *memory = std::memset(operator new(bytes, alignment), 0xa5, bytes);
  allocations[*memory] = {current_device, bytes};
  return cudaSuccess;
}

// Frees even when it fails, as the driver does when the process ends.
cudaError_t cudaFree(void* memory) {
  const cudaError_t error = harness::call();
  const std::scoped_lock lock(mutex);
  const Allocation allocation = allocations.extract(memory).mapped();
  allocated[allocation.device] -= allocation.bytes;
  operator delete(memory, alignment);
  return error;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return harness::call(); }

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  if (const cudaError_t error = harness::call()) return error;
  std::memset(to, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
  if (const cudaError_t error = harness::call()) return error;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
