// Stands in for kernels/ and the other *_gpu.cpp files in a build without CUDA, so that all other code is the same in
// both. It reports no GPU, and so nothing else here is ever called.
#include <stdexcept>

#include "host/engines/backtrack/worker_gpu.hpp"
#include "host/engines/split/workers.hpp"
#include "host/engines/squares/work.hpp"
#include "kernels/device.hpp"
#include "kernels/lines.hpp"

namespace queens {
namespace {

[[noreturn]] void fail_without_kernels() { throw std::logic_error("this build has no kernels"); }

}  // namespace

std::string gpu_support() { return ""; }
Gpus find_gpus() { return {{}, "this build has no CUDA support; build it again with nvcc 12.0 or later on the PATH"}; }

void gpu::bind_thread(int /*device*/) { fail_without_kernels(); }

std::unique_ptr<Worker> backtrack::make_gpu_worker(const Prefixes& /*prefixes*/, int /*scale*/, const Gpu& /*gpu*/) {
  fail_without_kernels();
}

std::unique_ptr<Worker> split::make_gpu_worker(ListStore& /*store*/, Cards& /*cards*/, const Gpu& /*gpu*/,
                                               const GpuChoices& /*choices*/) {
  fail_without_kernels();
}

std::unique_ptr<Worker> squares::make_gpu_worker(const Work& /*work*/, std::size_t /*widest*/) {
  fail_without_kernels();
}

std::unique_ptr<lines::Frontier> lines::make_gpu_frontier(const Board& /*board*/, const Gpu& /*device*/) {
  fail_without_kernels();
}

}  // namespace queens
