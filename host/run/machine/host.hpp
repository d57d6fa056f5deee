// The cores and memory that this process may use. A container or a batch job usually has less than the machine.
#pragma once

#include <filesystem>
#include <limits>
#include <vector>

namespace queens {

struct Limits {
  double cores = std::numeric_limits<double>::infinity();
  double memory = std::numeric_limits<double>::infinity();  // bytes not yet used
};

// `membership` is in the form of /proc/self/cgroup, and `mount` of /sys/fs/cgroup, in version 1 or 2.
Limits cgroup_limits(const std::filesystem::path& membership, const std::filesystem::path& mount);

// The affinity mask.
std::vector<int> allowed_cores();

}  // namespace queens
