// Room for the split's long arrays: aligned for vectors, not cleared, and on huge pages where the system has them,
// since the join reads and writes all over arrays of many megabytes.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "common/bits.hpp"

namespace queens::split {

template <class T>
class Buffer {
 public:
  // A vector loop may read or write this many elements past the size that it asked for.
  static constexpr size_t padding = std::max<size_t>(4, 256 / sizeof(T));

  // If it has to grow, it keeps only the first `kept` elements.
  T* make_room(size_t size, size_t kept = 0) {
    if (size + padding <= capacity_) return data();
    if (kept == 0) elements_.reset();
    constexpr size_t huge_page = 2 << 20;
    const size_t wanted = (std::max(size, 2 * kept) + padding) * sizeof(T);
    const size_t alignment = wanted < huge_page ? 64 : huge_page;
    const size_t bytes = divide_up(wanted, alignment) * alignment;
    std::unique_ptr<T, Free> grown(static_cast<T*>(std::aligned_alloc(alignment, bytes)));
    if (!grown) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page) madvise(grown.get(), bytes, MADV_HUGEPAGE);
#endif
    std::copy_n(data(), kept, grown.get());
    elements_ = std::move(grown);
    capacity_ = bytes / sizeof(T);
    return data();
  }

  // Gives back the room past the first `size` elements.
  void shrink(size_t size) {
    if (!elements_) return;
    Buffer exact;
    std::copy_n(data(), size, exact.make_room(size));
    *this = std::move(exact);
  }

  T* data() const { return elements_.get(); }
  T& operator[](size_t at) const { return data()[at]; }
  size_t bytes() const { return capacity_ * sizeof(T); }

 private:
  struct Free {
    void operator()(T* elements) const { std::free(elements); }
  };
  std::unique_ptr<T, Free> elements_;
  size_t capacity_ = 0;
};

}  // namespace queens::split
