#include "python/core/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "queens/check.hpp"
#include "queens/notation.hpp"

namespace queens::python {
namespace {

[[noreturn]] void refuse(nb::handle value, std::string_view wanted) {
  const nb::str brief(nb::module_::import_("reprlib").attr("repr")(value));
  throw InputError(fmt::format("expected {}, not {}", wanted, brief.c_str()));
}

bool is_text(nb::handle value) { return nb::isinstance<nb::str>(value); }

template <typename Value>
Value cast_or_refuse(nb::handle value, std::string_view wanted) {
  Value result{};
  if (!nb::try_cast(value, result)) refuse(value, wanted);
  return result;
}

// Such as a drawn grid, or whatever else the program reads from a file.
bool has_lines(nb::handle value) { return is_text(value) && to_text(value).contains('\n'); }

// Each item as the program would be given it.
std::vector<std::string> square_texts(nb::handle value, Size size) {
  if (is_text(value)) return {to_text(value)};
  return list_of([&](nb::handle item) {
    if (is_text(item)) return to_text(item);
    if (PySequence_Check(item.ptr()) == 0 || nb::len(item) != 2) refuse(item, "a square such as 'd4' or (4, 3)");
    return square_name({integer_from(0, size.rows - 1)(item[0]), integer_from(0, size.columns - 1)(item[1])}, size);
  })(value);
}

}  // namespace

Arguments::Arguments(const nb::dict& locals) {
  unread_.update(locals);
  unread_.update(unread_.attr("pop")("options", nb::dict()));
}

Arguments Arguments::copy() const {
  // An iterator would be empty the second time.
  for (const nb::handle name : unread_.keys()) {
    if (PyIter_Check(unread_[name].ptr()) != 0) unread_[name] = nb::cast(items_of(unread_[name]));
  }
  return Arguments(unread_);
}

bool Arguments::has(const char* name) const { return !unread_.attr("get")(name).is_none(); }

void Arguments::finish() const {
  if (unread_.size() == 0) return;
  throw nb::type_error(fmt::format("unexpected keyword argument {}", nb::repr(unread_.keys()[0]).c_str()).c_str());
}

bool to_flag(nb::handle value) {
  // By equality, so that NumPy's booleans do, and "no" does not.
  if (value.equal(nb::bool_(true))) return true;
  if (!value.equal(nb::bool_(false))) refuse(value, "True or False");
  return false;
}

long long to_integer(nb::handle value, long long least, long long most) {
  long long number = 0;
  const bool is_integer = PyIndex_Check(value.ptr()) != 0 && !nb::isinstance<nb::bool_>(value);
  if (!is_integer || !nb::try_cast(value, number) || number < least || number > most) {
    refuse(value, fmt::format("a whole number from {} to {}", least, most));
  }
  return number;
}

double to_seconds(nb::handle value) {
  double seconds = 0;
  if (!nb::try_cast(value, seconds) || !std::isfinite(seconds) || seconds <= 0)
    refuse(value, "a positive number of seconds");
  return seconds;
}

std::string to_text(nb::handle value) { return cast_or_refuse<std::string>(value, "a string"); }

std::filesystem::path to_path(nb::handle value) {
  auto path = cast_or_refuse<std::filesystem::path>(value, "a path");
  if (path.empty()) refuse(value, "a path");
  return path;
}

std::vector<std::filesystem::path> to_paths(nb::handle value) {
  auto paths = list_of(to_path)(value);
  if (paths.empty()) refuse(value, "at least one path");
  return paths;
}

nb::object to_callable(nb::handle value) {
  if (PyCallable_Check(value.ptr()) == 0) refuse(value, "a function");
  return nb::borrow(value);
}

std::vector<nb::object> items_of(nb::handle value) {
  if (is_text(value) || !nb::hasattr(value, "__iter__")) refuse(value, "a list");
  constexpr std::size_t most_items = 1 << 20;
  std::vector<nb::object> items;
  for (const nb::handle item : value) {
    if (items.size() == most_items) refuse(value, fmt::format("at most {} items", most_items));
    items.push_back(nb::borrow(item));
  }
  return items;
}

std::size_t index_of(nb::handle value, const std::vector<std::string>& names) {
  const auto found = is_text(value) ? std::ranges::find(names, to_text(value)) : names.end();
  if (found == names.end()) refuse(value, fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

Size to_size(nb::handle value, int longest_side) {
  if (is_text(value)) return parse_size(to_text(value), longest_side);
  const auto side = integer_from(1, longest_side);
  if (PySequence_Check(value.ptr()) == 0) return {side(value), side(value)};
  if (nb::len(value) != 2) refuse(value, "a side, or a pair of rows and columns");
  return {side(value[0]), side(value[1])};
}

std::vector<Square> to_squares(nb::handle value, Size size) {
  if (has_lines(value)) return read_squares(to_text(value), size);
  const std::vector<std::string> texts = square_texts(value, size);
  return texts.empty() ? std::vector<Square>() : parse_squares(fmt::format("{}", fmt::join(texts, ",")), size);
}

std::vector<PlacedPiece> to_placed_pieces(nb::handle value, Size size, Piece unnamed) {
  if (has_lines(value)) return read_placed_pieces(to_text(value), size, unnamed);
  const std::vector<std::string> texts = square_texts(value, size);
  return texts.empty() ? Placement() : parse_placed_pieces(fmt::format("{}", fmt::join(texts, ",")), size, unnamed);
}

}  // namespace queens::python
