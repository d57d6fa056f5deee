// A list that needs no heap. A small count makes thousands of them in a millisecond.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "host/model/assert.hpp"

namespace queens::split {

template <class T, std::size_t capacity>
class ShortList {
 public:
  ShortList() = default;
  ShortList(std::size_t count, T item) {
    while (size_ < count) push_back(item);
  }
  explicit ShortList(std::span<const T> items) {
    for (const T item : items) push_back(item);
  }

  void push_back(T item) {
    QUEENS_ASSERT(size_ < capacity);
    items_[size_++] = item;
  }

  std::size_t size() const { return size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }
  T& operator[](std::size_t at) { return items_[at]; }
  const T& operator[](std::size_t at) const { return items_[at]; }
  friend auto operator<=>(const ShortList&, const ShortList&) = default;

 private:
  std::size_t size_ = 0;
  std::array<T, capacity> items_{};
};

}  // namespace queens::split
