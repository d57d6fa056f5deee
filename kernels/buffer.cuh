// A device array that keeps its memory when it shrinks, because freeing device memory stalls every stream.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "kernels/launch.cuh"

namespace queens::gpu {

// Waits for the copy, so that the host's side of it may change or go.
template <class Element>
void copy(Element* to, const Element* from, std::size_t count, cudaMemcpyKind kind) {
  if (count == 0) return;
  check(cudaMemcpyAsync(to, from, count * sizeof(Element), kind, cudaStreamPerThread), "copying a buffer");
  wait();
}

template <class Element>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Element>);

 public:
  Element* data() { return memory_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(Element); }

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
    reset(size);
    if (size > 0) check(cudaMemsetAsync(data(), 0, bytes(), cudaStreamPerThread), "clearing a buffer");
    return data();
  }

  // Returns where the new elements start.
  std::size_t append(std::span<const Element> elements) {
    const std::size_t start = size_;
    if (capacity_ < start + elements.size()) {
      Buffer larger;
      copy(larger.reset(start + start / 2 + elements.size()), data(), start, cudaMemcpyDeviceToDevice);
      *this = std::move(larger);
    }
    size_ = start + elements.size();
    copy(data() + start, elements.data(), elements.size(), cudaMemcpyHostToDevice);
    return start;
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

}  // namespace queens::gpu
