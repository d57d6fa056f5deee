// Bit helpers for host and device. <bit> does not reach the GPU's own instructions, hence the two branches.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

// Marks a function that both backends call and that cannot be constexpr. A constexpr one needs no mark.
#ifdef __CUDACC__
#define QUEENS_SHARED __host__ __device__ __forceinline__
#else
#define QUEENS_SHARED [[gnu::always_inline]] inline
#endif

namespace queens {

using std::size_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
__extension__ using u128 = unsigned __int128;

template <std::unsigned_integral Word>
QUEENS_SHARED int count_bits(Word word) {
#ifdef __CUDA_ARCH__
  return sizeof(Word) == 8 ? __popcll(word) : __popc(static_cast<u32>(word));
#else
  return std::popcount(word);
#endif
}

// The index of the lowest set bit. `word` must not be zero.
template <std::unsigned_integral Word>
QUEENS_SHARED int lowest_index(Word word) {
#ifdef __CUDA_ARCH__
  return (sizeof(Word) == 8 ? __ffsll(static_cast<long long>(word)) : __ffs(static_cast<int>(word))) - 1;
#else
  return std::countr_zero(word);
#endif
}

// The index of the highest set bit. `word` must not be zero.
template <std::unsigned_integral Word>
QUEENS_SHARED int highest_index(Word word) {
#ifdef __CUDA_ARCH__
  return sizeof(Word) == 8 ? 63 - __clzll(static_cast<long long>(word)) : 31 - __clz(static_cast<int>(word));
#else
  return static_cast<int>(std::bit_width(word)) - 1;
#endif
}

QUEENS_SHARED int count_bits(u128 word) {
  return count_bits(static_cast<u64>(word)) + count_bits(static_cast<u64>(word >> 64));
}

QUEENS_SHARED int lowest_index(u128 word) {
  const auto low = static_cast<u64>(word);
  return low != 0 ? lowest_index(low) : 64 + lowest_index(static_cast<u64>(word >> 64));
}

template <std::unsigned_integral Word>
constexpr Word lowest_bit(Word word) {
  return word & (Word{0} - word);
}

// The lowest `count` bits, for a count from 0 to 32.
constexpr u32 low_bits(int count) { return static_cast<u32>((u64{1} << count) - 1); }

// The lowest `width` bits in reverse order, for a width from 0 to 32.
constexpr u32 reverse_bits(u32 word, int width) {
  word = (word & 0x55555555U) << 1 | (word >> 1 & 0x55555555U);
  word = (word & 0x33333333U) << 2 | (word >> 2 & 0x33333333U);
  word = (word & 0x0f0f0f0fU) << 4 | (word >> 4 & 0x0f0f0f0fU);
  word = (word & 0x00ff00ffU) << 8 | (word >> 8 & 0x00ff00ffU);
  word = word << 16 | word >> 16;
  return static_cast<u32>(u64{word} >> (32 - width));
}

// The same two for a count or width from 1 to 64.
constexpr u64 low_bits64(int count) { return ~u64{0} >> (64 - count); }
QUEENS_SHARED u64 reverse_bits64(u64 word, int width) {
#ifdef __CUDA_ARCH__
  return __brevll(word) >> (64 - width);
#else
  word = (word & 0x5555555555555555U) << 1 | (word >> 1 & 0x5555555555555555U);
  word = (word & 0x3333333333333333U) << 2 | (word >> 2 & 0x3333333333333333U);
  word = (word & 0x0f0f0f0f0f0f0f0fU) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0fU);
  return __builtin_bswap64(word) >> (64 - width);
#endif
}

template <std::integral Number>
constexpr Number divide_up(Number value, Number divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace queens
