#include "queens/devices.hpp"

#include "config.hpp"
#include "kernels/device.hpp"

namespace queens {

Gpus find_gpus() {
  if constexpr (config::with_gpu) {
    return gpu::probe();
  } else {
    return {{}, "this build has no CUDA support; build it again where nvcc is on the PATH"};
  }
}

}  // namespace queens
