// A panel for each question. Colour tells the method, and the dashes tell the hardware.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "bench/suite.hpp"

namespace queens::bench {
namespace {

constexpr int panel_width = 640;
constexpr int panel_height = 360;
constexpr double left = 64;
constexpr double right = 470;
constexpr double top = 40;
constexpr double bottom = 312;

std::string text(double x, double y, const char* anchor, const std::string& words) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor, words);
}

std::string line(const std::string& points, const std::string& style) {
  return fmt::format("<polyline points=\"{}\" fill=\"none\" {}/>\n", points, style);
}

std::string point(double x, double y) { return fmt::format("{:.1f},{:.1f} ", x, y); }

std::string style_of(const Measurement& measurement) {
  static const std::map<std::string, const char*> colours = {{"reference", "#777777"}, {"backtrack", "#e69f00"},
                                                             {"split", "#0072b2"},     {"split-1", "#56b4e9"},
                                                             {"squares", "#d55e00"},   {"lines", "#009e73"}};
  const char* const dashes = measurement.backend == "gpu" ? "2 3" : measurement.threads > 1 ? "7 4" : "none";
  return fmt::format(R"(stroke="{}" stroke-width="2" stroke-dasharray="{}")", colours.at(measurement.method), dashes);
}

std::string panel(std::span<const Measurement> all) {
  const auto [smallest, largest] = std::ranges::minmax(all, {}, &Measurement::size);
  const auto [quickest, slowest] = std::ranges::minmax(all, {}, &Measurement::seconds);
  const int lowest = static_cast<int>(std::floor(std::log10(quickest.seconds)));
  const int highest = static_cast<int>(std::floor(std::log10(slowest.seconds))) + 1;
  const int first = smallest.size;
  const int sizes = std::max(1, largest.size - first);
  const auto x_of = [&](int size) { return left + (right - left) * (size - first) / sizes; };
  const auto y_of = [&](double power) { return bottom - (bottom - top) * (power - lowest) / (highest - lowest); };

  std::string svg =
      text(left, top - 16, "start",
           all[0].question == "count" ? "Counting N queens" : "Fewest safe squares with N/2 queens, rounded up");
  for (int power = lowest; power <= highest; ++power) {
    svg += line(point(left, y_of(power)) + point(right, y_of(power)), R"(stroke="#dddddd")");
    svg += text(left - 8, y_of(power) + 4, "end",
                fmt::format("{:g} {}", std::pow(10, power < 0 ? power + 3 : power), power < 0 ? "ms" : "s"));
  }
  for (int size = first; size <= largest.size; ++size)
    svg += text(x_of(size), bottom + 18, "middle", std::to_string(size));
  svg += text((left + right) / 2, bottom + 38, "middle", "N");

  double legend = top;
  for (auto start = all.begin(); start != all.end(); legend += 20) {
    const Measurement& head = *start;
    std::string points;
    for (; start != all.end() && start->series() == head.series(); ++start)
      points += point(x_of(start->size), y_of(std::log10(start->seconds)));
    svg += line(points, style_of(head)) + line(point(right + 16, legend) + point(right + 44, legend), style_of(head));
    svg += text(right + 50, legend + 4, "start", head.series());
  }
  return svg;
}

}  // namespace

std::string plot_svg(const std::vector<Measurement>& measurements) {
  std::string panels;
  int height = 0;
  for (auto start = measurements.begin(); start != measurements.end(); height += panel_height) {
    const auto end =
        std::find_if(start, measurements.end(), [&](const Measurement& m) { return m.question != start->question; });
    panels += fmt::format("<g transform=\"translate(0 {})\">\n{}</g>\n", height, panel({start, end}));
    start = end;
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
      "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"{0}\" height=\"{1}\" fill=\"white\"/>\n{2}</svg>\n",
      panel_width, height, panels);
}

}  // namespace queens::bench
