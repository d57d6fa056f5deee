#include "host/cli/help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "config.hpp"
#include "host/cli/command.hpp"
#include "queens/devices.hpp"
#include "queens/errors.hpp"

namespace queens::cli {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == b[i - 1] ? 0 : 1)}));
    }
  }
  return row.back();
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
  const auto distance = [&](const Command& command) { return edit_distance(name, command.name); };
  const Command& nearest = *std::ranges::min_element(commands(), {}, distance);
  if (nearest.name == name) return;
  const auto longer =
      std::ranges::find_if(commands(), [&](const Command& command) { return command.name.starts_with(name); });
  if (longer == commands().end() && distance(nearest) > std::max<size_t>(2, name.size() / 3)) {
    throw InputError(fmt::format("'{}' is not a command; `queens --help` lists them", name));
  }
  throw InputError(fmt::format("'{}' is not a command; did you mean '{}'?", name,
                               (longer != commands().end() ? *longer : nearest).name));
}

}  // namespace queens::cli
