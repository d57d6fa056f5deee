#include "host/pictures/by_square.hpp"

#include "host/pictures/headlines.hpp"
#include "host/pictures/heat_map.hpp"

namespace queens {
namespace {

Count busiest(const CountResult& result) {
  Count most = 0;
  for (const std::vector<Count>& row : result.by_square) most = std::max(most, std::ranges::max(row));
  return most;
}

}  // namespace

std::string by_square_text(const CountResult& result) {
  if (result.by_square.empty()) return "";
  const Size size = result.problem.size;
  const size_t margin = std::to_string(size.rows).size();
  const size_t width = std::max(to_string(busiest(result)).size(), file_name(size.columns - 1).size());
  std::string text;
  for (int row = 0; row <= size.rows; ++row) {
    text += fmt::format("{:>{}} ", row < size.rows ? std::to_string(size.rows - row) : "", margin);
    for (int column = 0; column < size.columns; ++column) {
      text +=
          fmt::format(" {:>{}}", row < size.rows ? to_string(result.by_square[row][column]) : file_name(column), width);
    }
    text += '\n';
  }
  return text;
}

std::string heat_map_svg(const CountResult& result) {
  const Size size = result.problem.size;
  const std::string title = headline(result);
  const std::string marks = square_marks(size, result.problem.where);
  const auto most = static_cast<double>(std::max<Count>(1, busiest(result)));
  constexpr int top = 50;
  const int side = std::max(40, 10 + 7 * static_cast<int>(to_string(busiest(result)).size()));
  const int width = std::max(side * size.columns + 70, 9 * static_cast<int>(title.size()) + 30);
  const int left = (width - side * size.columns) / 2;
  const int height = top + side * size.rows + 34;
  std::string body = heat_map::box(0, 0, width, height, "#fff") + heat_map::text_at(width / 2, 30, 16, title);
  for (int row = 0; row < size.rows; ++row) {
    const int y = top + row * side;
    body += heat_map::text_at(left - 15, y + side / 2 + 5, 14, std::to_string(size.rows - row));
    for (int column = 0; column < size.columns; ++column) {
      const int x = left + column * side;
      const Count solutions = result.by_square[row][column];
      const double share = static_cast<double>(solutions) / most;
      const char mark = marks[row * size.columns + column];
      body += heat_map::box(x + 1, y + 1, side - 2, side - 2,
                            mark == '#'   ? "#555"
                            : mark == 'x' ? "#eee"
                                          : heat_map::shade(share));
      if (mark == '.')
        body += heat_map::text_at(x + side / 2, y + side / 2 + 4, 12, to_string(solutions),
                                  share > 0.55 ? R"( fill="#fff")" : "");
      if (row == 0) body += heat_map::text_at(x + side / 2, top + side * size.rows + 18, 14, file_name(column));
    }
  }
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                     "font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">\n{2}</svg>\n",
                     width, height, body);
}

}  // namespace queens
