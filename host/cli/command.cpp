#include "host/cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "queens/errors.hpp"
#include "queens/notation.hpp"

namespace queens::cli {

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.append_range(group);
  return all;
}

long long Arguments::integer(std::string_view name, long long least, long long most) const {
  return parse_integer(text(name), least, most, name);
}

std::string Arguments::choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
  if (!has(name)) return std::string(*choices.begin());
  if (std::ranges::find(choices, text(name)) == choices.end()) {
    throw InputError(fmt::format("{} must be one of {} here, not '{}'", name,
                                 fmt::join(choices.begin(), choices.end(), ", "), text(name)));
  }
  return text(name);
}

const std::vector<Command>& commands() {
  static const std::vector<Command> all{count_command(),    list_command(),   solve_command(),  check_command(),
                                        dominate_command(), sweep_command(),  verify_command(), status_command(),
                                        merge_command(),    audit_command(),  report_command(), selftest_command(),
                                        bench_command(),    devices_command()};
  return all;
}

}  // namespace queens::cli
