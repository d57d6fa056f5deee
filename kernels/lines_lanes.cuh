// The relaxation for one CUDA thread: a lane is an int, its arrays are in shared memory, and its group is its block.
// The functions are named as Highway's are, and give the same values.
#pragma once

#include <algorithm>

#include "common/lines/branch.hpp"

namespace queens::lines {
namespace {

using Lanes = int;

constexpr Lanes splat(int value) { return value; }
constexpr Lanes Min(Lanes a, Lanes b) { return a < b ? a : b; }
constexpr Lanes Max(Lanes a, Lanes b) { return a < b ? b : a; }
constexpr Lanes saturated(int value) { return Min(Max(value, -32768), 32767); }
constexpr Lanes SaturatedAdd(Lanes a, Lanes b) { return saturated(a + b); }
constexpr Lanes SaturatedSub(Lanes a, Lanes b) { return saturated(a - b); }
constexpr Lanes MulFixedPoint15(Lanes a, Lanes b) { return (a * b + 16384) >> 15; }
constexpr Lanes IfThenElse(bool condition, Lanes yes, Lanes no) { return condition ? yes : no; }
constexpr Lanes IfThenElseZero(bool condition, Lanes yes) { return condition ? yes : 0; }
template <int bits>
constexpr Lanes ShiftLeft(Lanes value) {
  return value << bits;
}
template <int bits>
constexpr Lanes ShiftRight(Lanes value) {
  return value >> bits;
}

template <class Element>
struct Strided {
  Element* data;
  int stride;
  constexpr Strided operator+(int offset) const { return {data + offset * stride, stride}; }
  constexpr Lanes operator[](int at) const { return data[at * stride]; }
  constexpr void set(int at, Lanes value) const { data[at * stride] = static_cast<Element>(value); }
  // Rows that cross one line belong to different threads.
  __device__ void add(int at, Lanes value) const { atomicAdd(data + at * stride, value); }
  __device__ void raise(int at, Lanes value) const { atomicMax(data + at * stride, value); }
};
using Field = Strided<Fixed>;
using Sums = Strided<int>;

// What one instruction moves to or from global memory.
struct alignas(16) Granule {
  Fixed values[FieldOffsets::granule];
};

struct Total {
  int sum;
  explicit constexpr Total(int start) : sum(start) {}
  constexpr void add(Lanes value) { sum += value; }
  constexpr Lanes clamped() const { return saturated(sum); }
};

struct LaneGroup {
  int member;
  int members;

  template <class Function>
  __device__ void each(int count, Function function) const {
    for (int at = member; at < count; at += members) function(at);
    wait();
  }
  __device__ void wait() const { __syncthreads(); }
};

// In halves, since each operation on 64 bits is two, and from the top, which is one instruction to find.
template <class Function>
__device__ __forceinline__ void for_each_column(u64 columns, Function function) {
#pragma unroll 1
  for (int first = 0; columns != 0; first += 32, columns >>= 32) {
    for (auto rest = static_cast<u32>(columns); rest != 0;) {
      const int at = highest_index(rest);
      rest ^= u32{1} << at;
      function(first + at);
    }
  }
}

#define QUEENS_LANES __device__ __forceinline__
#include "common/lines/relaxation-inl.hpp"
#undef QUEENS_LANES

}  // namespace
}  // namespace queens::lines
