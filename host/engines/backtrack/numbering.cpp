#include "host/engines/backtrack/numbering.hpp"

#include <algorithm>
#include <numeric>

namespace queens::backtrack {
namespace {

Count pieces(Count whole, Count piece) { return (whole + piece - 1) / piece; }

}  // namespace

Numbering::Numbering(Count nodes, PartLimits limits) : nodes_(std::max<Count>(nodes, 1)) {
  // Enough parts to keep many cores busy, while each is worth handing out.
  constexpr Count wanted_parts = 4096;
  constexpr Count least_nodes = 1 << 16;
  constexpr Count most_parts = 1 << 30;
  const Count aim = std::min<Count>(std::max(nodes_ / wanted_parts, least_nodes), limits.most_nodes);
  const Count all_parts = pieces(nodes_, aim);
  units_ = static_cast<u64>(std::min<Count>(all_parts, limits.most_units));
  parts_ = static_cast<u32>(std::min(pieces(all_parts, units_), most_parts));
  part_length_ = pieces(nodes_, Count{units_} * parts_);

  // Steps of the golden ratio spread any run of units evenly over the line, so every run costs about the same.
  stride_ = static_cast<u64>(Count{units_} * 618034 / 1000000);
  while (std::gcd(stride_, units_) != 1) ++stride_;
}

Stretch Numbering::stretch_of(Part part) const {
  const Count slot = Count{part.unit} * stride_ % units_ * parts_ + part.index;
  return {slot * part_length_, (slot + 1) * part_length_};
}

std::string Numbering::fingerprint() const {
  return "nodes=" + to_string(nodes_) + " units=" + std::to_string(units_) + " parts=" + std::to_string(parts_);
}

}  // namespace queens::backtrack
