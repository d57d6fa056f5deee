#include "host/cli/run_display.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "host/cli/run_options.hpp"

namespace queens::cli {
namespace {

bool silent = false;
bool bar_shown = false;
std::atomic<std::time_t> first_signal = 0;

void erase_bar() {
  if (bar_shown) std::fputs("\r\033[K", stderr);
  bar_shown = false;
}

int terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void draw_bar(const Progress& progress) {
  if (progress.ended) return erase_bar();
  std::string figures = fmt::format("{:5.1f}%  {}", 100 * progress.share_done, rate_name(progress.units_per_second));
  if (progress.seconds_left) figures += fmt::format("  {} left", duration_name(*progress.seconds_left));
  // A line that wraps cannot be drawn over.
  constexpr int room_for_figures = 46;
  const int width = terminal_width() - 1;
  const int length = std::clamp(width - room_for_figures - static_cast<int>(progress.label.size()), 5, 40);
  const std::string filled(static_cast<std::size_t>(progress.share_done * length), '#');
  const std::string line = fmt::format("{} [{:.<{}}] {}", progress.label, filled, length, figures);
  std::fprintf(stderr, "\r%.*s\033[K", width, line.c_str());
  bar_shown = true;
}

void on_signal(int number) {
  // `timeout` and mpirun can each deliver one request twice.
  constexpr std::time_t patience = 2;
  const std::time_t now = std::time(nullptr);
  if (first_signal == 0) first_signal = now;
  if (now - first_signal <= patience) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void show_on_stderr(RunOptions& options) {
  options.on_note = [](const std::string& note) {
    erase_bar();
    std::fprintf(stderr, "queens: %s\n", note.c_str());
  };
  const char* const terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb")) {
    options.on_progress = draw_bar;
  }
}

void cancel_on_signals(RunOptions& options) {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  options.cancelled = [] { return first_signal != 0; };
  // A journal that reaches the file size limit should fail as on a full disk, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
}

void fall_silent() {
  silent = true;
  if (std::freopen("/dev/null", "w", stdout) == nullptr) throw std::runtime_error("cannot open /dev/null");
}

bool is_silent() { return silent; }

}  // namespace queens::cli
