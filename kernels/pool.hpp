// Device memory that the threads of one card share, without CUDA types. What is let go is kept for the next of about
// its size, since allocating is slow and freeing stalls every stream.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace queens::gpu {

// Every call, and letting go of what it sent, must be on a thread that is bound to the card.
class Pool {
 public:
  // It keeps at most `spare` bytes that nobody holds.
  explicit Pool(std::size_t spare);

  struct Arrays {
    std::vector<const void*> starts;  // on the device, each aligned to 256 bytes
    std::size_t bytes = 0;
    std::shared_ptr<void> hold;  // may outlive the pool
  };
  Arrays send(std::span<const std::span<const std::byte>> arrays);

 private:
  struct Spares;
  std::shared_ptr<Spares> spares_;
};

}  // namespace queens::gpu
