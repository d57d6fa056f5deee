#include "kernels/pool.hpp"

#include <bit>
#include <list>
#include <mutex>

#include "kernels/buffer.cuh"

namespace queens::gpu {

struct Pool::Spares {
  explicit Spares(std::size_t limit) : most_bytes(limit) {}

  Buffer<std::byte> take(std::size_t size) {
    Buffer<std::byte> buffer;
    {
      const std::scoped_lock lock(mutex);
      const auto fitting = std::ranges::find_if(buffers, [&](const auto& spare) { return spare.size() == size; });
      if (fitting != buffers.end()) {
        buffer = std::move(*fitting);
        buffers.erase(fitting);
        bytes -= size;
      }
    }
    buffer.reset(size);
    return buffer;
  }

  void keep(Buffer<std::byte> buffer) {
    const std::scoped_lock lock(mutex);
    bytes += buffer.size();
    buffers.push_front(std::move(buffer));
    for (; bytes > most_bytes; buffers.pop_back()) bytes -= buffers.back().size();
  }

  const std::size_t most_bytes;
  std::mutex mutex;
  std::list<Buffer<std::byte>> buffers;  // the latest first
  std::size_t bytes = 0;
};

Pool::Pool(std::size_t spare) : spares_(std::make_shared<Spares>(spare)) {}

Pool::Arrays Pool::send(std::span<const std::span<const std::byte>> arrays) {
  const auto round_up = [](std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; };
  constexpr std::size_t alignment = 256;
  std::size_t size = alignment;
  for (const auto array : arrays) size += round_up(array.size(), alignment);
  // Four sizes to each doubling.
  size = round_up(size, std::bit_floor(size) / 4);

  const std::shared_ptr<Buffer<std::byte>> buffer(new Buffer(spares_->take(size)), [spares = spares_](auto* own) {
    spares->keep(std::move(*std::unique_ptr<Buffer<std::byte>>(own)));
  });
  Arrays sent{{}, size, buffer};
  std::byte* next = buffer->data();
  for (const auto array : arrays) {
    sent.starts.push_back(next);
    start_copy(next, array.data(), array.size(), cudaMemcpyHostToDevice);
    next += round_up(array.size(), alignment);
  }
  wait();
  return sent;
}

}  // namespace queens::gpu
