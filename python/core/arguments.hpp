// A Python call's arguments, read by name.
#pragma once

#include <nanobind/nanobind.h>

#include <climits>
#include <filesystem>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "queens/board.hpp"
#include "queens/errors.hpp"

namespace queens::python {

namespace nb = nanobind;

class Arguments {
 public:
  // The call's locals. Its `options`, which are its ** arguments, count as arguments too.
  explicit Arguments(const nb::dict& locals);
  Arguments(Arguments&&) = default;
  Arguments& operator=(Arguments&&) = default;

  // Sets `field` unless the argument is absent or None. What `convert` refuses becomes an InputError that names it.
  void read(const char* name, auto& field, const auto& convert) {
    const nb::object value = unread_.attr("pop")(name, nb::none());
    if (value.is_none()) return;
    try {
      field = convert(value);
    } catch (const InputError& error) {
      throw InputError(error.field() == name ? error.what() : '`' + std::string(name) + "`: " + error.what());
    }
  }

  void require(const char* name, auto& field, const auto& convert) {
    if (!has(name)) throw InputError('`' + std::string(name) + "` is needed");
    read(name, field, convert);
  }

  bool has(const char* name) const;
  // Those that are unread, to be read afresh.
  Arguments copy() const;
  // Raises TypeError for one that nothing has read.
  void finish() const;

 private:
  nb::dict unread_;
};

// Each throws InputError for a value that it cannot take.
bool to_flag(nb::handle value);
long long to_integer(nb::handle value, long long least, long long most);
double to_seconds(nb::handle value);
std::string to_text(nb::handle value);
std::filesystem::path to_path(nb::handle value);
// At least one.
std::vector<std::filesystem::path> to_paths(nb::handle value);
nb::object to_callable(nb::handle value);
// Of any iterable but a string.
std::vector<nb::object> items_of(nb::handle value);

// 8, (5, 12) or "5x12".
Size to_size(nb::handle value, int longest_side);
// The program's text for a set, or an iterable of such texts and of (row, column) pairs.
std::vector<Square> to_squares(nb::handle value, Size size);
std::vector<PlacedPiece> to_placed_pieces(nb::handle value, Size size, Piece unnamed);

template <typename Integer>
auto integer_from(Integer least, std::type_identity_t<Integer> most) {
  return [=](nb::handle value) { return static_cast<Integer>(to_integer(value, least, most)); };
}

// A string, through one of the library's parsers.
auto parsed_by(auto parse) {
  return [=](nb::handle value) { return parse(to_text(value)); };
}

auto list_of(auto convert) {
  return [=](nb::handle value) {
    std::vector<decltype(convert(value))> values;
    for (const nb::object& item : items_of(value)) values.push_back(convert(item));
    return values;
  };
}

// The enumerator whose place its name has among `names`.
std::size_t index_of(nb::handle value, const std::vector<std::string>& names);
template <typename Enum>
auto one_of(std::vector<std::string> names) {
  return [names = std::move(names)](nb::handle value) { return static_cast<Enum>(index_of(value, names)); };
}

}  // namespace queens::python
