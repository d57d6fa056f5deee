#include "host/cli/board_options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>

#include "host/cli/check_text.hpp"
#include "host/cli/streams.hpp"
#include "queens/check.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

// All that an option gives, each time that it is used: `parse(text)` for a list, and `read(text, captions)` for @FILE.
auto gather(const Arguments& arguments, std::string_view option, const auto& parse, const auto& read) {
  static std::map<std::string, std::string>
      files;  // each board of a range asks again, and a pipe can be read only once
  const auto from_file = [&](const std::string& path) {
    const bool is_new = !files.contains(path);
    if (is_new) files[path] = read_input(path);
    try {
      std::vector<int> captions;
      auto items = read(files[path], &captions);
      const std::string passed = captions_text(captions);
      if (is_new && !passed.empty()) say(fmt::format("{}: {}", path, passed.substr(0, passed.size() - 1)));
      return items;
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} @{}: {}", option, path, error.what()));
    }
  };
  decltype(parse("")) all;
  for (const std::string& value : arguments.all(option)) {
    const auto items = value.starts_with('@') ? from_file(value.substr(1)) : parse(value);
    all.append_range(items);
  }
  return all;
}

std::vector<Square> read_set(const Arguments& arguments, std::string_view option, Size size) {
  std::vector<Square> squares = gather(
      arguments, option, [&](std::string_view text) { return parse_squares(text, size); },
      [&](std::string_view text, std::vector<int>* captions) { return read_squares(text, size, captions); });
  std::ranges::sort(squares);
  squares.erase(std::unique(squares.begin(), squares.end()), squares.end());
  return squares;
}

}  // namespace

std::string read_input(const std::string& path) {
  const bool named = path != "-";
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> opened(named ? std::fopen(path.c_str(), "rb") : nullptr, close);
  if (!named && isatty(STDIN_FILENO) != 0) say("Type or paste a position, then press Ctrl-D.");
  std::FILE* const file = named ? opened.get() : stdin;
  std::string text;
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0 && text.size() <= most_position_bytes) {
    char block[1 << 16];
    text.append(block, std::fread(block, 1, sizeof block, file));
  }
  if (file == nullptr || std::ferror(file) != 0) {
    throw InputError(fmt::format("cannot read {}: {}", named ? path : "standard input", std::strerror(errno)));
  }
  return text;
}

Options where_options() {
  return {{"--place", "LIST", "Pieces already on the board, counted among the pieces: d4,Bc3 or @FILE", false, true},
          {"--forbid", "SET", "Squares where no piece may stand: e4,a1:d4,diagonal,border or @FILE", false, true},
          {"--only", "SET", "The only squares where pieces may stand", false, true}};
}

Option wall_option() {
  return {"--wall", "SET", "Squares that take no piece, stop a sliding one, and need no covering", false, true};
}

Option cover_option() { return {"--cover", "SET", "The only squares that can count as safe", false, true}; }

Where read_where(const Arguments& arguments, Size size, Piece unnamed) {
  Where where;
  if (arguments.has("--place")) {
    where.place = gather(
        arguments, "--place", [&](std::string_view text) { return parse_placed_pieces(text, size, unnamed); },
        [&](std::string_view text, std::vector<int>* captions) {
          return read_placed_pieces(text, size, unnamed, captions);
        });
  }
  if (arguments.has("--forbid")) where.forbid = read_set(arguments, "--forbid", size);
  if (arguments.has("--only")) where.only = read_set(arguments, "--only", size);
  if (arguments.has("--wall")) where.wall = read_set(arguments, "--wall", size);
  if (arguments.has("--cover")) where.cover = read_set(arguments, "--cover", size);
  return where;
}

Options attack_rule_options() {
  return {{"--total", "", "An occupied square counts as safe unless it is attacked"},
          {"--torus", "", "Lines wrap around the edges of a square board"},
          {"--x-ray", "", "Pieces do not block lines"}};
}

AttackRules read_attack_rules(const Arguments& arguments) {
  return {arguments.has("--total"), arguments.has("--torus"), arguments.has("--x-ray")};
}

}  // namespace queens::cli
