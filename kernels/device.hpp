// Choosing a GPU, without CUDA types, so that host code builds without the toolkit.
#pragma once

#include <cstdint>

#include "queens/devices.hpp"

namespace queens::gpu {

// Sends the calling thread's launches and buffers to this device.
void bind_thread(int device);

// Of the device that the calling thread is bound to, in bytes.
std::uint64_t free_memory();

}  // namespace queens::gpu
