#include "host/cli/run_display.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "host/cli/run_options.hpp"
#include "host/cli/streams.hpp"
#include "host/pictures/headlines.hpp"

namespace queens::cli {
namespace {

bool bar_shown = false;
std::atomic<std::time_t> first_signal = 0;

// As under nohup. It is read before any library starts, since MPI's transport installs a handler of its own.
bool ignores_hang_ups = false;
[[gnu::section(".preinit_array"), gnu::used]] void (*const read_hang_up_action)() = [] {
  struct sigaction inherited{};
  ignores_hang_ups = sigaction(SIGHUP, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
};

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

// For a log: after 10 seconds, and then at gaps that double up to a quarter of an hour.
auto progress_logger() {
  using Clock = std::chrono::steady_clock;
  return [gap = std::chrono::seconds(10), last = Clock::now()](const Progress& progress) mutable {
    if (progress.ended || Clock::now() < last + gap) return;
    note(headline(progress));
    last = Clock::now();
    gap = std::min<std::chrono::seconds>(2 * gap, std::chrono::minutes(15));
  };
}

void on_signal(int number) {
  // `timeout` and mpirun can each deliver one request twice.
  constexpr std::time_t patience = 2;
  const std::time_t now = std::time(nullptr);
  if (first_signal == 0) first_signal = now;
  // Past the soft limit, the kernel sends SIGXCPU every second.
  if (now - first_signal <= patience || number == SIGXCPU) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void show_on_stderr(RunOptions& options) {
  options.on_note = [](const std::string& text) {
    erase_bar();
    note(text);
  };
  const char* const terminal = std::getenv("TERM");
  if (isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb")) {
    options.on_progress = draw_bar;
  } else {
    options.on_progress = progress_logger();
  }
}

void cancel_on_signals(RunOptions& options) {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) sigaction(number, &action, nullptr);
  if (ignores_hang_ups) action.sa_handler = SIG_IGN;
  sigaction(SIGHUP, &action, nullptr);
  options.cancelled = [] { return first_signal != 0; };
}

}  // namespace queens::cli
