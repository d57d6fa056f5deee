// A command as data. Only main.cpp includes the parser, which is slow to compile, and the help and the man page come
// from the same descriptions.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace queens::cli {

struct Option {
  std::string name;   // "--threads", or "SIZE" for a positional
  std::string value;  // how the help names its value; empty for a flag or a positional
  std::string help;
  bool required = false;
  bool repeats = false;
};
using Options = std::vector<Option>;

Options join(std::initializer_list<Options> groups);

// What the user gave, by option name. Each reader throws InputError for a value that it cannot take.
struct Arguments {
  std::map<std::string, std::vector<std::string>, std::less<>> given;

  bool has(std::string_view name) const { return given.contains(name); }
  const std::vector<std::string>& all(std::string_view name) const { return given.at(std::string(name)); }
  const std::string& text(std::string_view name) const { return all(name).front(); }
  std::vector<std::filesystem::path> paths(std::string_view name) const { return {all(name).begin(), all(name).end()}; }
  long long integer(std::string_view name, long long least, long long most) const;
  // One of `choices`; the first of them if the option is absent.
  std::string choice(std::string_view name, std::initializer_list<std::string_view> choices) const;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;  // a command line and what it prints
  Options options;
  void (*run)(const Arguments&);  // reports a failure by throwing
};

Command count_command();
Command list_command();
Command solve_command();
Command check_command();
Command dominate_command();
Command sweep_command();
Command verify_command();
Command status_command();
Command merge_command();
Command audit_command();
Command report_command();
Command selftest_command();
Command bench_command();
Command devices_command();

// In the order of the help.
const std::vector<Command>& commands();

}  // namespace queens::cli
