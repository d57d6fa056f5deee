// The lines search on a GPU, without CUDA types.
#pragma once

#include <memory>

#include "common/lines/frontier.hpp"
#include "queens/devices.hpp"

namespace queens::lines {

// The calling thread must be bound to the device.
std::unique_ptr<Frontier> make_gpu_frontier(const Board& board, const Gpu& device);

}  // namespace queens::lines
