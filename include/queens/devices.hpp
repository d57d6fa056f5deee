// The GPUs that a run could use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace queens {

struct Gpu {
  int index = 0;
  std::string name;
  int capability = 0;  // 90 for compute capability 9.0
  int multiprocessors = 0;
  std::uint64_t memory = 0;         // bytes
  std::uint64_t shared_memory = 0;  // the most bytes that a block may have
  bool simulated = false;           // the test harness, which runs kernels on the CPU
  int clock_mhz = 0;
};

struct Gpus {
  std::vector<Gpu> usable;
  std::string why_none;
};

// "CUDA", "simulated on the host", or empty for a build with no kernels.
std::string gpu_support();

// Starts CUDA, which takes about half a second where there is a GPU.
Gpus find_gpus();

// What this process may use of the host, within its affinity mask, its cgroup and its ulimits.
struct Host {
  std::string name;
  int cores = 1;
  std::uint64_t free_memory = 0;  // bytes
};

Host find_host();

std::string processor_name();
// The widest instruction set that both this build and this processor have, by Highway's name for it.
std::string simd_target();

}  // namespace queens
