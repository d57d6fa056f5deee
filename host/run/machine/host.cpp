#include "host/run/machine/host.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <optional>

#include "queens/devices.hpp"

namespace queens {
namespace {

namespace fs = std::filesystem;

// A word such as `max`, or no such file, gives nothing.
std::optional<double> number_in(const fs::path& file, int position = 0) {
  std::ifstream in(file);
  double value = 0;
  for (int index = 0; index <= position; ++index) in >> value;
  return in && value >= 0 ? std::optional(value) : std::nullopt;
}

double number_after(const std::string& key, const fs::path& file) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(key)) return std::stod(line.substr(key.size()));
  }
  return 0;
}

void apply(const fs::path& group, bool version_2, Limits& limits) {
  const auto quota = number_in(group / (version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
  if (quota) {
    const auto period = version_2 ? number_in(group / "cpu.max", 1) : number_in(group / "cpu.cfs_period_us");
    if (period > 0) limits.cores = std::min(limits.cores, *quota / *period);
  }
  const auto most = number_in(group / (version_2 ? "memory.max" : "memory.limit_in_bytes"));
  if (most) {
    // The usage includes cached files, which give way.
    const double used = number_after(version_2 ? "anon " : "total_rss ", group / "memory.stat");
    limits.memory = std::min(limits.memory, std::max(0.0, *most - used));
  }
}

// `ulimit -v` and `ulimit -d` count addresses, of which each thread reserves a stack and a heap of its own.
void apply_ulimit(int resource, const std::string& usage, Limits& limits) {
  constexpr double per_thread = 72 << 20;
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  const double room =
      std::max(0.0, static_cast<double>(limit.rlim_cur) - 1024 * number_after(usage, "/proc/self/status"));
  limits.cores =
      std::min({limits.cores, static_cast<double>(allowed_cores().size()), std::floor(room / 2 / per_thread)});
  limits.memory = std::min(limits.memory, room - limits.cores * per_thread);
}

}  // namespace

Limits cgroup_limits(const fs::path& membership, const fs::path& mount) {
  Limits limits;
  std::ifstream in(membership);
  // Each line is `id:controllers:path`, with no controllers in version 2. A limit on any ancestor holds too.
  for (std::string id, controllers, path;
       std::getline(in, id, ':') && std::getline(in, controllers, ':') && std::getline(in, path);) {
    const bool has_cpu = fmt::format(",{},", controllers).contains(",cpu,");
    if (!controllers.empty() && controllers != "memory" && !has_cpu) continue;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      apply(mount / controllers / group, controllers.empty(), limits);
      if (group.empty()) break;
    }
  }
  return limits;
}

std::vector<int> allowed_cores() {
  std::array<cpu_set_t, 8> mask{};  // one holds only 1024
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return {0};
  std::vector<int> cores;
  for (int core = 0; core < static_cast<int>(8 * sizeof mask); ++core) {
    if (CPU_ISSET_S(core, sizeof mask, mask.data())) cores.push_back(core);
  }
  return cores;
}

Host find_host() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  Limits limits = cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
  apply_ulimit(RLIMIT_AS, "VmSize:", limits);
  apply_ulimit(RLIMIT_DATA, "VmData:", limits);
  const double cores = std::min(static_cast<double>(allowed_cores().size()), std::ceil(limits.cores));
  const double memory = std::min(1024 * number_after("MemAvailable:", "/proc/meminfo"), limits.memory);
  return {name.data(), std::max(1, static_cast<int>(cores)), static_cast<std::uint64_t>(memory)};
}

}  // namespace queens
