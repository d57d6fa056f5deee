// A device array that keeps its memory when it shrinks, because freeing device memory stalls every stream.
#pragma once

#include <thrust/device_vector.h>

#include <span>
#include <vector>

#include "kernels/launch.cuh"

namespace queens::gpu {

template <class Element>
class Buffer {
  static_assert(std::is_trivially_copyable_v<Element>);

 public:
  Element* data() {
    const auto address = reinterpret_cast<std::uintptr_t>(thrust::raw_pointer_cast(bytes_.data()));
    return reinterpret_cast<Element*>(thrust::raw_pointer_cast(bytes_.data()) + (0 - address) % alignof(Element));
  }
  thrust::device_ptr<Element> begin() { return thrust::device_pointer_cast(data()); }
  thrust::device_ptr<Element> end() { return begin() + size_; }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(Element); }

  // The contents are then undefined.
  Element* reset(std::size_t size) {
    if (bytes_.size() < room_for(size)) {
      bytes_ = Bytes();  // first, so that both never exist at once
      bytes_.resize(room_for(size));
    }
    size_ = size;
    return data();
  }

  Element* zero(std::size_t size) {
    check(cudaMemsetAsync(reset(size), 0, size * sizeof(Element), cudaStreamPerThread), "clearing a buffer");
    return data();
  }

  // Returns where the new elements start.
  std::size_t append(std::span<const Element> elements) {
    const std::size_t start = size_;
    if (bytes_.size() < room_for(start + elements.size())) {
      Buffer larger;
      copy(larger.reset(start + start / 2 + elements.size()), data(), start, cudaMemcpyDeviceToDevice);
      bytes_.swap(larger.bytes_);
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
  using Bytes = thrust::device_vector<char>;

  static std::size_t room_for(std::size_t size) { return size * sizeof(Element) + alignof(Element) - 1; }

  static void copy(Element* to, const Element* from, std::size_t count, cudaMemcpyKind kind) {
    if (count == 0) return;
    check(cudaMemcpyAsync(to, from, count * sizeof(Element), kind, cudaStreamPerThread), "copying a buffer");
    wait();
  }

  Bytes bytes_;
  std::size_t size_ = 0;
};

}  // namespace queens::gpu
