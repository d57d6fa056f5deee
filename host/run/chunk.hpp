// The parts that one worker is busy with. A worker with nothing else to do may race it for some of them, and whoever
// finishes a part first hands it in.
#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "host/search/search.hpp"

namespace queens {

class Chunk {
 public:
  Chunk(std::vector<Part> parts, double cost)
      : parts_(std::move(parts)),
        cost_(cost),
        claimed_(parts_.size()),
        unclaimed_(parts_.size()),
        unshared_(parts_.size()) {}

  std::span<const Part> parts() const { return parts_; }
  double cost_of(std::span<const Part> some) const {
    return cost_ * static_cast<double>(some.size()) / static_cast<double>(parts_.size());
  }

  // True for the first caller alone, who must then hand the part in or give it back. `part` is one of parts() itself.
  bool claim(const Part& part) {
    if (claimed_[&part - parts_.data()].exchange(true)) return false;
    --unclaimed_;
    return true;
  }
  bool finished() const { return unclaimed_ == 0; }

  // Parts for about `cost` that no helper has had, from the end that the owner reaches last. One caller at a time.
  std::span<const Part> share(double cost, std::size_t most_parts) {
    while (unshared_ > 0 && claimed_[unshared_ - 1]) --unshared_;
    const double wanted =
        std::clamp(cost / std::max(cost_of(parts().first(1)), 1e-9), 1.0, static_cast<double>(most_parts));
    const std::size_t count = std::min(unshared_, static_cast<std::size_t>(wanted));
    unshared_ -= count;
    return parts().subspan(unshared_, count);
  }

 private:
  const std::vector<Part> parts_;
  const double cost_;
  std::vector<std::atomic<bool>> claimed_;
  std::atomic<std::size_t> unclaimed_;
  std::size_t unshared_;
};

}  // namespace queens
