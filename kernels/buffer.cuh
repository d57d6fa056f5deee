// A device array that keeps its memory when it shrinks, because freeing device memory stalls every stream.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "kernels/launch.cuh"

namespace queens::gpu {

template <class Element>
void start_copy(Element* to, const Element* from, std::size_t count, cudaMemcpyKind kind) {
  if (count > 0)
    check(cudaMemcpyAsync(to, from, count * sizeof(Element), kind, cudaStreamPerThread), "copying a buffer");
}

// Waits for the copy, so that the host's side of it may change or go.
template <class Element>
void copy(Element* to, const Element* from, std::size_t count, cudaMemcpyKind kind) {
  start_copy(to, from, count, kind);
  if (count > 0) wait();
}

template <class Element>
void zero(Element* elements, std::size_t count) {
  if (count > 0) check(cudaMemsetAsync(elements, 0, count * sizeof(Element), cudaStreamPerThread), "clearing a buffer");
}

template <class Element>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Element>);

 public:
  Element* data() { return memory_.get(); }
  std::size_t size() const { return size_; }

  // The contents are then undefined.
  Element* reset(std::size_t size) {
    if (capacity_ < size) {
      const std::size_t capacity = std::max(size, capacity_ + capacity_ / 4);
      *this = {};  // first, so that both never exist at once
      void* memory = nullptr;
      check(cudaMalloc(&memory, capacity * sizeof(Element)), "allocating a buffer");
      memory_.reset(static_cast<Element*>(memory));
      capacity_ = capacity;
    }
    size_ = size;
    return data();
  }

  Element* zero(std::size_t size) {
    gpu::zero(reset(size), size);
    return data();
  }

  Element* upload(std::span<const Element> elements) {
    copy(reset(elements.size()), elements.data(), elements.size(), cudaMemcpyHostToDevice);
    return data();
  }

  std::vector<Element> download(std::size_t first, std::size_t count) {
    std::vector<Element> elements(count);
    copy(elements.data(), data() + first, count, cudaMemcpyDeviceToHost);
    return elements;
  }

 private:
  // After a fault every call on the device fails, this one too, and the fault is already on its way as an exception.
  struct Free {
    void operator()(Element* memory) const { cudaFree(memory); }
  };

  std::unique_ptr<Element, Free> memory_;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

// Sends several small arrays in one copy. They stay on the device until the next are sent.
class Parcel {
 public:
  template <class... Elements>
  std::tuple<const Elements*...> send(const std::vector<Elements>&... arrays) {
    host_.clear();
    const std::array starts{pack(std::as_bytes(std::span(arrays)))...};
    const std::byte* const sent = device_.upload(host_);
    return std::apply([&](auto... start) { return std::tuple{reinterpret_cast<const Elements*>(sent + start)...}; },
                      starts);
  }

 private:
  std::size_t pack(std::span<const std::byte> bytes) {
    constexpr std::size_t alignment = 16;
    const std::size_t start = (host_.size() + alignment - 1) / alignment * alignment;
    host_.resize(start + bytes.size());
    std::ranges::copy(bytes, host_.data() + start);
    return start;
  }

  std::vector<std::byte> host_;
  Buffer<std::byte> device_;
};

}  // namespace queens::gpu
