// Parses the command line, runs one command, and turns what it throws into a line and an exit status.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "host/cli/command.hpp"
#include "host/cli/help.hpp"
#include "host/cli/streams.hpp"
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

std::vector<std::string> option_names(const CLI::App& parser) {
  std::vector<std::string> names;
  for (const CLI::Option* const option : parser.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

void run(int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const bool names_command = !words.empty() && !words[0].starts_with('-');
  if (names_command) require_command(words[0]);
  CLI::App app(program_summary, "queens");
  app.footer("Try `queens count 20`, `queens dominate 8 --queens 4` or `queens help COMMAND`.");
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
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return fmt::print("{}", wrapped_help(app.help(), app.get_formatter()->get_column_width()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    require_options(words, option_names(names_command ? *app.get_subcommand(words[0]) : app));
    throw InputError(error.what());
  }
  for (const Command& command : commands()) {
    if (app.got_subcommand(command.name)) return command.run(read(command, *app.get_subcommand(command.name)));
  }
  throw InputError("no command given; try `queens count 8`, or `queens --help`");
}

int fail(std::string_view why, int status) {
  std::fflush(stdout);
  note(why);
  return status;
}

// fmt has its own words for a failed write. A reader that has left wants no message.
int fail_in_system(const std::system_error& error) {
  if (std::ferror(stdout) == 0) return fail(error.what(), 1);
  if (error.code() == std::errc::broken_pipe) return 128 + SIGPIPE;
  return fail("cannot write the result: " + error.code().message(), 1);
}

}  // namespace
}  // namespace queens::cli

int main(int argc, char** argv) {
  using namespace queens;
  try {
    cli::guard_streams();
    cli::run(argc, argv);
    cli::flush_results();
    return 0;
  } catch (const InputError& error) {
    return cli::fail(error.what(), 2);
  } catch (const Mismatch& error) {
    return cli::fail(error.what(), 3);
  } catch (const Stopped& error) {
    return cli::fail(error.what(), 75);
  } catch (const std::bad_alloc&) {
    return cli::fail("ran out of memory; lower --memory or --threads, or raise the limit that `ulimit -v` shows", 1);
  } catch (const std::system_error& error) {
    return cli::fail_in_system(error);
  } catch (const std::exception& error) {
    return cli::fail(error.what(), 1);
  }
}
