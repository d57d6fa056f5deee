#include "host/cli/where_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "host/model/notation.hpp"

namespace queens::cli {

std::vector<std::string> names(const std::vector<Square>& squares, Size size) {
  std::vector<std::string> all;
  all.reserve(squares.size());
  for (const Square square : squares) all.push_back(square_name(square, size));
  return all;
}

std::vector<std::string> names(const std::vector<PlacedPiece>& pieces, Size size, bool letters) {
  std::vector<std::string> all;
  all.reserve(pieces.size());
  for (const auto [square, piece] : pieces) {
    all.push_back(std::string(letters ? 1 : 0, static_cast<char>(piece)) + square_name(square, size));
  }
  return all;
}

std::vector<std::string> where_phrases(const Where& where, Size size, bool letters) {
  std::vector<std::string> phrases;
  if (!where.place.empty())
    phrases.push_back(fmt::format("with {}", fmt::join(names(where.place, size, letters), " ")));
  if (!where.forbid.empty()) phrases.push_back(counted(where.forbid.size(), "square") + " forbidden");
  if (where.only) phrases.push_back("on " + counted(where.only->size(), "square") + " only");
  return phrases;
}

void add_where(const Where& where, Size size, bool letters, nlohmann::ordered_json& json) {
  if (!where.place.empty()) json["place"] = names(where.place, size, letters);
  if (!where.forbid.empty()) json["forbid"] = names(where.forbid, size);
  if (where.only) json["only"] = names(*where.only, size);
}

}  // namespace queens::cli
