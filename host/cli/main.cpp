// Parses the command line, runs one command, and turns what it throws into a line and an exit status.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstring>

#include "host/cli/command.hpp"
#include "host/cli/help.hpp"
#include "host/cli/run_display.hpp"
#include "queens/errors.hpp"

namespace queens::cli {
namespace {

void describe(const Command& command, CLI::App& app) {
  CLI::App* const parser = app.add_subcommand(command.name, command.summary);
  parser->footer("Example:\n" + command.example);
  for (const Option& option : command.options) {
    if (option.name.starts_with("-") && option.value.empty()) {
      parser->add_flag(option.name, option.help)->disable_flag_override();
      continue;
    }
    CLI::Option* const added = parser->add_option(option.name)->description(option.help)->type_name(option.value);
    added->required(option.required);
    if (option.repeats && option.value.empty()) added->expected(1, -1)->allow_extra_args();
    if (option.repeats) added->take_all();
  }
}

Arguments read(const Command& command, const CLI::App& parser) {
  Arguments arguments;
  for (const Option& option : command.options) {
    const CLI::Option* const parsed = parser.get_option(option.name);
    if (parsed->count() > 0) arguments.given[option.name] = parsed->results();
  }
  return arguments;
}

void run(int argc, char** argv) {
  if (argc > 1 && argv[1][0] != '-') require_command(argv[1]);
  CLI::App app(program_summary, "queens");
  app.footer("Try `queens count 20`, `queens dominate 8 --queens 4`, or `queens COMMAND --help`.");
  app.add_flag_callback(
      "--man",
      [] {
        fmt::print("{}", man_page());
        throw CLI::Success();
      },
      "Print the manual page");
  app.set_version_flag("--version", version_text());
  app.require_subcommand(0, 1);
  for (const Command& command : commands()) describe(command, app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  for (const Command& command : commands()) {
    if (app.got_subcommand(command.name)) return command.run(read(command, *app.get_subcommand(command.name)));
  }
  throw InputError("no command given; try `queens count 8`, or `queens --help`");
}

int fail(const std::exception& error, int status) {
  std::fflush(stdout);
  if (!is_silent()) std::fprintf(stderr, "queens: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace queens::cli

int main(int argc, char** argv) {
  using namespace queens;
  try {
    cli::run(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::runtime_error(fmt::format("cannot write the result: {}", std::strerror(errno)));
    }
    return 0;
  } catch (const InputError& error) {
    return cli::fail(error, 2);
  } catch (const Mismatch& error) {
    return cli::fail(error, 3);
  } catch (const Stopped& error) {
    return cli::fail(error, 75);
  } catch (const std::exception& error) {
    return cli::fail(error, 1);
  }
}
