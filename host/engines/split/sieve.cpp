#include "host/engines/split/sieve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/engines/split/sieve.cpp"
#include <hwy/foreach_target.h>

#include "host/engines/split/sieve-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace queens::split::HWY_NAMESPACE {

size_t sieve_three(Arrays<const u32, 3> from, size_t count, u32 blocked, Arrays<u32, 3> to) {
  return sieve<0>(from, count, blocked, to);
}

}  // namespace queens::split::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace queens::split {

HWY_EXPORT(sieve_three);

size_t sieve_list(Arrays<const u32, 3> from, size_t count, u32 blocked, Arrays<u32, 3> to) {
  return HWY_DYNAMIC_DISPATCH(sieve_three)(from, count, blocked, to);
}

}  // namespace queens::split
#endif
