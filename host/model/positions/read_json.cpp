// The JSON of solve, list, dominate, sweep and check, as written or re-indented.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "host/model/positions/text.hpp"

namespace queens::reading {
namespace {

using nlohmann::json;

int whole_number(const json& value, int least, int most, std::string_view what, int line) {
  if (!value.is_number() || value < least || value > most || value != value.get<int>()) {
    fail(line, fmt::format("{} must be a whole number from {} to {}", what, least, most));
  }
  return value.get<int>();
}

Position from_columns(const json& object, int line) {
  const json& columns = object["queens"];
  const auto side = [&](const char* key) {
    return whole_number(object.contains(key) ? object[key] : json(columns.size()), 1, longest_checked_side, key, line);
  };
  Position position{{side("rows"), side("columns")}, {}, "JSON", line};
  if (std::ssize(columns) != position.size.rows) {
    fail(line, fmt::format("\"queens\" has {} entries for {} rows", columns.size(), position.size.rows));
  }
  for (int row = 0; row < position.size.rows; ++row) {
    if (columns[row].is_null()) continue;
    position.pieces.push_back({{row, whole_number(columns[row], 0, position.size.columns - 1, "each column", line)}});
  }
  return position;
}

void add_fen(const json& object, int line, Positions& positions) {
  if (!object.contains("fen")) return;
  if (!object["fen"].is_string()) fail(line, "\"fen\" must be a string");
  const auto& text = object["fen"].get_ref<const std::string&>();
  positions.push_back(parse_fen(std::string_view(text).substr(0, text.find(' ')), line));
  positions.back().notation = "JSON";
}

void add_positions(const json& object, int line, Positions& positions) {
  add_fen(object, line, positions);
  if (object.contains("queens") && object["queens"].is_array()) positions.push_back(from_columns(object, line));
  if (!object.contains("boards")) return;
  for (const json& board : object["boards"]) add_fen(board, line, positions);
}

}  // namespace

// Whatever lies between the outermost objects is a caption, or the array that holds them.
Positions read_json(std::string_view text) {
  Positions positions;
  std::istringstream stream{std::string(text)};
  int line = 1;
  size_t counted = 0;
  const auto line_at = [&](size_t offset) {
    const std::string_view passed = text.substr(counted, offset - counted);
    counted += passed.size();
    return line += static_cast<int>(std::ranges::count(passed, '\n'));
  };
  for (size_t start = text.find('{'); start != std::string_view::npos; start = text.find('{', stream.tellg())) {
    json object;
    try {
      stream.seekg(static_cast<std::streamoff>(start)) >> object;
    } catch (const json::parse_error& error) {
      fail(line_at(std::min(start + error.byte, text.size()) - 1), "the JSON is malformed or cut short");
    } catch (const json::out_of_range&) {
      fail(line_at(start), "a number in the JSON is too large");
    }
    add_positions(object, line_at(start), positions);
  }
  return positions;
}

}  // namespace queens::reading
