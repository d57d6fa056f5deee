#include "queens/report.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace queens {
namespace {

std::string shell_word(const std::filesystem::path& path) {
  std::string text = (path.string().starts_with('-') ? "./" : "") + path.string();
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '/' || c == '.' || c == '-' || c == '_';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

bool RefereeReport::sound() const { return std::ranges::all_of(checks, &ReportCheck::passed); }

std::vector<std::string> repeat_commands(const Pass& pass, std::size_t number) {
  std::vector<std::string> commands;
  std::string journal = shell_word(pass.journals.at(0));
  if (pass.journals.size() > 1) {
    std::string& merge = commands.emplace_back("queens merge");
    for (const std::filesystem::path& path : pass.journals) merge += ' ' + shell_word(path);
    journal = fmt::format("pass-{}.journal", number);
    merge += " --output " + journal;
  }
  for (const SearchAccount& search : pass.searches) {
    if (search.first_unit)
      commands.push_back(
          fmt::format("queens audit {} --search {} --unit {}", journal, search.index, *search.first_unit));
  }
  return commands;
}

}  // namespace queens
