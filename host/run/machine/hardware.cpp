#include "host/run/machine/hardware.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "config.hpp"
#include "host/search/record.hpp"
#include "kernels/device.hpp"
#include "queens/errors.hpp"

namespace queens {

std::unique_ptr<Worker> Allocation::make_worker(std::size_t member, Search& search) const {
  const std::optional<Gpu>& card = members[member];
  if (!card) return search.cpu_worker();
  gpu::bind_thread(card->index);
  return search.gpu_worker(*card);
}

void Allocation::run_member(std::size_t member, const std::function<void()>& work) const {
  try {
    work();
  } catch (const Mismatch&) {
    throw;
  } catch (const InputError&) {
    throw;
  } catch (const std::logic_error&) {
    throw;
  } catch (const std::exception& error) {
    if (!members[member]) throw;
    throw GpuFailure(error.what(), members[member]->index);
  }
}

bool gpus_repay_starting(const Outline& outline, double share, int threads, int gpus, bool cuda_started) {
  if (outline.gpu_speedup <= 0 || gpus == 0) return false;
  const double overhead = cuda_started ? 0.05 : 0.6;
  const double work = outline.cpu_seconds * share;
  return overhead + work / (threads + outline.gpu_speedup * gpus) < work / threads;
}

Hardware::Hardware(const RunOptions& options, Sharing sharing)
    : gpu_demanded_(options.backend == Backend::gpu || !options.devices.empty()),
      gpu_allowed_(options.backend != Backend::cpu),
      wanted_(options.devices),
      local_rank_(sharing.gpus) {
  if (gpu_demanded_ && !gpu_allowed_) throw InputError("`devices` names GPUs, so it cannot go with `backend` cpu");
  if (options.threads < 0) throw InputError("the number of threads cannot be negative");
  const Host host = find_host();
  host_name_ = host.name;
  std::ranges::replace(host_name_, ' ', '_');
  threads_ = options.threads > 0 ? options.threads : std::max(1, host.cores / sharing.cores);
  constexpr std::uint64_t least_memory = 64 << 20;
  memory_ = options.memory > 0 ? options.memory : std::max(least_memory, host.free_memory / 4 * 3 / sharing.memory);
}

const std::vector<Gpu>& Hardware::gpus() {
  if (gpus_) return *gpus_;
  auto [usable, why_none] = find_gpus();
  if (gpu_demanded_ && usable.empty()) throw std::runtime_error("no usable GPU: " + why_none);
  why_none_ = why_none;
  for (const int index : wanted_) {
    if (std::ranges::count(usable, index, &Gpu::index) > 0) continue;
    throw std::runtime_error(fmt::format("there is no usable GPU {}; `queens devices` lists them", index));
  }
  std::erase_if(usable, [&](const Gpu& gpu) {
    return (gpu.simulated && !gpu_demanded_) || (!wanted_.empty() && std::ranges::count(wanted_, gpu.index) == 0);
  });
  gpus_.emplace();
  if (usable.empty()) return *gpus_;
  for (std::size_t at = local_rank_.index % usable.size(); at < usable.size(); at += local_rank_.count) {
    gpus_->push_back(usable[at]);
  }
  return *gpus_;
}

Allocation Hardware::choose(const Outline& outline, double share) {
  if (gpu_demanded_) {
    gpus();
    if (outline.gpu_speedup <= 0) return cpu_allocation();
  } else {
    // Counting the cards starts CUDA, so first ask whether a full node of them would do.
    constexpr int full_node = 8;
    if (!gpu_allowed_ || !gpus_repay_starting(outline, share, threads_, full_node, gpus_.has_value()))
      return cpu_allocation();
    if (!gpus_repay_starting(outline, share, threads_, static_cast<int>(gpus().size()), true)) return cpu_allocation();
  }
  Allocation allocation{{}, memory_};
  for (int round = 0; round < outline.workers_per_gpu; ++round) {
    allocation.members.append_range(gpus());
  }
  if (!gpu_demanded_) allocation.members.resize(allocation.members.size() + threads_);
  return allocation;
}

Allocation Hardware::cpu_allocation() const { return {std::vector<std::optional<Gpu>>(threads_), memory_}; }

std::optional<std::string> Hardware::note_on_missing_gpu(const Outline& outline, double share) {
  if (gpu_demanded_ && outline.gpu_speedup <= 0 && !std::exchange(missing_gpu_noted_, true))
    return outline.label + ": this search has no GPU kernels, so it runs on the CPU";
  constexpr double long_wait = 60;
  const bool none_usable = gpu_support() == "CUDA" && !gpu_demanded_ && gpus_ && gpus_->empty();
  if (!none_usable || outline.gpu_speedup <= 0 || outline.cpu_seconds * share / threads_ <= long_wait)
    return std::nullopt;
  if (std::exchange(missing_gpu_noted_, true)) return std::nullopt;
  return "running on the CPU, since no GPU is usable: " + why_none_;
}

std::optional<std::string> Hardware::retire(const GpuFailure& failure, const std::string& consequence) {
  if (std::erase_if(*gpus_, [&](const Gpu& card) { return card.index == failure.gpu; }) == 0) return std::nullopt;
  why_none_ = failure.what();
  missing_gpu_noted_ = true;
  return fmt::format("{} failed, and {}: {}", devices_of(source(Gpu{failure.gpu}))[0], consequence, why_none_);
}

void Hardware::fail_for_lack_of_devices() const { throw std::runtime_error("every GPU has failed: " + why_none_); }

std::string Hardware::source(const std::optional<Gpu>& gpu) const {
  return fmt::format("{}:{}@{}", host_name_, gpu ? fmt::format("gpu{}", gpu->index) : "cpu", config::version);
}

}  // namespace queens
