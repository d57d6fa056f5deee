#include "host/engines/backtrack/numbering.hpp"

#include <algorithm>
#include <numeric>

namespace queens::backtrack {
namespace {

Count pieces(Count whole, Count piece) { return (whole + piece - 1) / piece; }

}  // namespace

Division divide_line(Count nodes, const Tuning& tuning) {
  constexpr Count most_parts = 1 << 30;
  Division line{std::max<Count>(nodes, 1)};
  const Count aim =
      std::min<Count>(std::max<Count>(line.nodes / tuning.wanted_parts, tuning.least_nodes), tuning.most_nodes);
  const Count all_parts = pieces(line.nodes, aim);
  line.units = static_cast<u64>(std::min<Count>(all_parts, tuning.most_units));
  line.parts = static_cast<u32>(std::min(pieces(all_parts, line.units), most_parts));
  line.grain = line.part_length() / tuning.subtrees_per_part + 1;
  // Steps of the golden ratio spread any run of units evenly over the line, so every run costs about the same.
  line.stride = static_cast<u64>(Count{line.units} * 618034 / 1000000);
  while (std::gcd(line.stride, line.units) != 1) ++line.stride;
  return line;
}

Stretch Division::stretch_of(Part part) const {
  const Count slot = Count{part.unit} * stride % units * parts + part.index;
  const Count length = part_length();
  return {slot * length, (slot + 1) * length};
}

}  // namespace queens::backtrack
