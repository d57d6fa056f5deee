#include "host/cli/streams.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "host/cli/command.hpp"
#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {
namespace {

bool silent = false;

// The library names a field as `max_safe`.
std::string option_for(std::string_view field) {
  if (field == "first_column") return "--from";
  if (field == "lines_together") return "--lines";
  std::string option = "--" + std::string(field);
  std::ranges::replace(option, '_', '-');
  for (const Command& command : commands()) {
    if (std::ranges::count(command.options, option, &Option::name) > 0) return option;
  }
  return fmt::format("`{}`", field);
}

std::string with_options(std::string_view text) {
  std::string result;
  for (std::size_t open = 0, close = 0;
       (open = text.find('`')) != text.npos && (close = text.find('`', open + 1)) != text.npos;
       text.remove_prefix(close + 1)) {
    (result += text.substr(0, open)) += option_for(text.substr(open + 1, close - open - 1));
  }
  return result += text;
}

}  // namespace

void guard_streams() {
  // Opened the wrong way round, each still fails as the closed one would have.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
  // A file that reaches the size limit should fail as on a full disk, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
}

void flush_results() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write the result");
}

void say(std::string_view line) {
  if (!silent) std::fprintf(stderr, "%.*s\n", static_cast<int>(line.size()), line.data());
}

void note(std::string_view text) { say("queens: " + with_options(text)); }

void say_time_taken(const RunReport& report, std::string_view method) {
  if (report.seconds + report.resumed_seconds < 1) return;
  say(fmt::format(
      "took {} ({}, {}){}", duration_name(report.seconds), method, report.backend,
      report.resumed_seconds > 0 ? ", after " + duration_name(report.resumed_seconds) + " in earlier runs" : ""));
}

std::string take_standard_output() {
  if (isatty(STDOUT_FILENO) != 0) throw InputError("this is not text, so send the standard output to a file or a pipe");
  const int copy = (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY ? -1 : dup(STDOUT_FILENO);
  if (copy < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
    throw std::runtime_error("cannot write to the standard output");
  return fmt::format("/dev/fd/{}", copy);
}

void fall_silent() {
  silent = true;
  if (std::freopen("/dev/null", "w", stdout) == nullptr) throw std::runtime_error("cannot open /dev/null");
}

}  // namespace queens::cli
