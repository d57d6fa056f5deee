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
  return phrases;
}

std::string where_cells(const Where& where, Size size, bool letters) {
  return fmt::format("{},{},{}", fmt::join(names(where.place, size, letters), " "),
                     fmt::join(names(where.forbid, size), " "),
                     fmt::join(names(where.only.value_or(std::vector<Square>()), size), " "));
}

}  // namespace queens
