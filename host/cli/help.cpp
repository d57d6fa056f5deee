#include "host/cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "config.hpp"
#include "host/cli/command.hpp"
#include "queens/devices.hpp"
#include "queens/errors.hpp"

namespace queens::cli {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

// The name that starts with what was typed, or else the nearest, if any is near.
std::optional<std::string> meant_by(std::string_view typed, const std::vector<std::string>& names) {
  const auto longer = std::ranges::find_if(names, [&](const std::string& name) { return name.starts_with(typed); });
  if (longer != names.end()) return *longer;
  const auto distance = [&](const std::string& name) { return edit_distance(typed, name); };
  const std::string& nearest = *std::ranges::min_element(names, {}, distance);
  return distance(nearest) <= std::max<size_t>(2, typed.size() / 3) ? std::optional(nearest) : std::nullopt;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\n' ? "\n\\&" : std::string(1, c);
  return escaped;
}

}  // namespace

std::string version_text() {
  const std::string gpu = gpu_support();
  return fmt::format("queens {}\nbackends: cpu ({}){}{}", config::version, simd_target(),
                     gpu.empty() ? "" : ", gpu (" + gpu + ")", config::with_mpi ? ", MPI" : "");
}

std::string man_page() {
  std::string page = fmt::format(
      ".TH QUEENS 1 \"\" \"queens {}\"\n.SH NAME\nqueens \\- {}\n.SH SYNOPSIS\n.B queens\n.I "
      "COMMAND\n[\\fIOPTIONS\\fR]\n"
      ".SH DESCRIPTION\nResults go to standard output, and progress and notes to standard error.\n"
      "Squares are named as in chess, with a1 at the bottom left.\n.SH COMMANDS\n",
      config::version, program_summary);
  for (const Command& command : commands()) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(option.name), roff(option.value), roff(option.help));
    }
    page += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(command.example));
  }
  return page +
         ".SH EXIT STATUS\n.TP\n0\nAnswered.\n.TP\n1\nFailed.\n.TP\n2\nBad usage or input.\n"
         ".TP\n3\nA cross-check disagreed.\n.TP\n75\nStopped early; the same command goes on.\n";
}

void require_command(std::string_view name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) names.push_back(command.name);
  if (std::ranges::contains(names, name)) return;
  const std::optional<std::string> meant = meant_by(name, names);
  if (!meant) throw InputError(fmt::format("'{}' is not a command; `queens --help` lists them", name));
  throw InputError(fmt::format("'{}' is not a command; did you mean '{}'?", name, *meant));
}

void require_options(const std::vector<std::string>& words, const std::vector<std::string>& known) {
  for (const std::string& word : words) {
    if (word == "--") return;
    const std::string name = word.substr(0, word.find('='));
    if (!name.starts_with("--") || std::ranges::contains(known, name)) continue;
    const std::optional<std::string> meant = meant_by(name, known);
    if (!meant) throw InputError(fmt::format("'{}' is not an option here; --help lists them", name));
    throw InputError(fmt::format("'{}' is not an option here; did you mean '{}'?", name, *meant));
  }
}

std::string wrapped_help(std::string_view help, size_t description_column) {
  constexpr size_t width = 80;
  std::string text;
  for (const auto part : help | std::views::split('\n')) {
    std::string line(part.begin(), part.end());
    const size_t indent = line.starts_with(' ') ? description_column : 0;
    for (size_t cut = 0; line.size() > width && (cut = line.rfind(' ', width)) != std::string::npos && cut > indent;) {
      text += line.substr(0, cut) + '\n';
      line.replace(0, cut + 1, indent, ' ');
    }
    text += line + '\n';
  }
  text.pop_back();
  return text;
}

}  // namespace queens::cli
