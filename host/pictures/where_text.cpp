#include "host/pictures/where_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "queens/notation.hpp"

namespace queens {

std::vector<std::string> where_phrases(const Where& where, Size size, bool letters) {
  std::vector<std::string> phrases;
  if (!where.place.empty())
    phrases.push_back(fmt::format("with {}", fmt::join(names(where.place, size, letters), " ")));
  if (!where.forbid.empty()) phrases.push_back(counted(where.forbid.size(), "square") + " forbidden");
  if (where.only) phrases.push_back("on " + counted(where.only->size(), "square") + " only");
  if (!where.wall.empty()) phrases.push_back(counted(where.wall.size(), "wall"));
  if (where.cover) phrases.push_back(counted(where.cover->size(), "square") + " to cover");
  return phrases;
}

std::string where_cells(const Where& where, Size size, bool letters) {
  std::string cells = fmt::format("{}", fmt::join(names(where.place, size, letters), " "));
  const std::vector<Square> none;
  for (const std::vector<Square>& squares :
       {where.forbid, where.only.value_or(none), where.wall, where.cover.value_or(none)}) {
    cells += fmt::format(",{}", fmt::join(names(squares, size), " "));
  }
  return cells;
}

}  // namespace queens
