#include "host/cli/b_file.hpp"

#include <fmt/format.h>

#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

bool wants_b_file(const Arguments& arguments) {
  return arguments.has("--format") && arguments.text("--format") == "bfile";
}

}  // namespace

Option offset_option() {
  return {"--offset", "I", "Number a b-file's terms from I, as they come, and not by the side"};
}

std::vector<Size> read_sizes(const Arguments& arguments, std::string_view name, int longest_side) {
  std::vector<Size> sizes = parse_sizes(arguments.text(name), longest_side);
  const bool has_both_ranges = sizes.front().rows != sizes.back().rows && sizes.front().columns != sizes.back().columns;
  if (wants_b_file(arguments) && has_both_ranges)
    std::erase_if(sizes, [](Size size) { return size.columns > size.rows; });
  if (sizes.empty())
    throw InputError("a b-file of rectangles takes those no wider than they are tall, and there are none");
  return sizes;
}

Arguments with_default_offset(Arguments arguments, bool one_for_each_side) {
  if (wants_b_file(arguments) && !one_for_each_side)
    arguments.given.try_emplace("--offset", std::vector<std::string>{"1"});
  return arguments;
}

BFile::BFile(const Arguments& arguments) {
  if (!arguments.has("--offset")) return;
  if (!wants_b_file(arguments)) throw InputError("--offset goes with --format bfile");
  next_ = arguments.integer("--offset", -1'000'000'000, 1'000'000'000);
}

void BFile::require_indexable(Size size) const {
  if (!next_ && !size.is_square())
    throw InputError("a b-file is indexed by the side, so it needs square boards, or --offset");
}

void BFile::print(Size size, Count term) { fmt::print("{} {}\n", next_ ? (*next_)++ : size.rows, to_string(term)); }

}  // namespace queens::cli
