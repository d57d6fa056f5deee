// What the heat maps share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/pictures/picture.hpp"

namespace queens::heat_map {

// From pale yellow to dark blue, falling in lightness all the way so that it reads in grey too.
inline std::string shade(double share) {
  constexpr std::array<std::array<double, 3>, 4> stops{
      {{255, 248, 205}, {150, 212, 185}, {36, 130, 180}, {16, 40, 100}}};
  const size_t stop = std::min<size_t>(2, static_cast<size_t>(3 * share));
  std::string colour = "#";
  for (int channel = 0; channel < 3; ++channel) {
    colour +=
        fmt::format("{:02x}", std::lround(std::lerp(stops[stop][channel], stops[stop + 1][channel], 3 * share - stop)));
  }
  return colour;
}

inline std::string text_at(int x, int y, int size, std::string_view text, std::string_view extra = "") {
  return fmt::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\"{}>{}</text>\n", x, y, size, extra, xml_escaped(text));
}

inline std::string box(int x, int y, int width, int height, std::string_view fill) {
  return fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" fill=\"{}\"/>\n", x, y, width, height, fill);
}

}  // namespace queens::heat_map
