// Sums of counts that may pass 128 bits on the way to one that does not.
#pragma once

#include "queens/count_type.hpp"
#include "queens/errors.hpp"

namespace queens::cliques {

inline constexpr Count too_many = ~Count{0};  // stands for itself and all above

inline void add_to(Count& sum, Count more) {
  if (__builtin_add_overflow(sum, more, &sum)) sum = too_many;
}

inline Count times(Count one, Count other) {
  Count product = 0;
  return __builtin_mul_overflow(one, other, &product) ? too_many : product;
}

inline Count exact(Count count) {
  if (count == too_many) throw InputError("there are too many placements to count in 128 bits");
  return count;
}

}  // namespace queens::cliques
