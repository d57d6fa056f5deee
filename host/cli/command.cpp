#include "host/cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/model/notation.hpp"
#include "queens/errors.hpp"

namespace queens::cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> all;
  return all;
}

}  // namespace

Options join(std::initializer_list<Options> groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

long long Arguments::integer(std::string_view name, long long least, long long most) const {
  return parse_integer(text(name), least, most, name);
}

std::string Arguments::choice(std::string_view name, std::initializer_list<std::string_view> choices) const {
  if (!has(name)) return std::string(*choices.begin());
  if (std::ranges::find(choices, text(name)) == choices.end()) {
    throw InputError(fmt::format("{} must be one of {} here, not '{}'", name, fmt::join(choices, ", "), text(name)));
  }
  return text(name);
}

Registration::Registration(Command command) {
  const auto after = std::ranges::upper_bound(registry(), command.position, {}, &Command::position);
  registry().insert(after, std::move(command));
}

const std::vector<Command>& commands() { return registry(); }

}  // namespace queens::cli
