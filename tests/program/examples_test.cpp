// Runs every `console` block of the README and the manual, and compares what it prints.
#include <fstream>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/program.hpp"

using namespace queens::test;

namespace {

struct Example {
  std::string command;
  std::string output;
};

std::vector<Example> examples_in(const std::filesystem::path& page) {
  std::vector<Example> examples;
  std::ifstream file(page);
  bool inside = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({line.substr(2)});
    } else if (inside) {
      REQUIRE(!examples.empty());
      examples.back().output += line + '\n';
    }
  }
  return examples;
}

}  // namespace

TEST_CASE("the manual's examples print what it says", "[slow]") {
  std::vector pages{source_folder() / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  size_t tried = 0;
  for (const std::filesystem::path& page : pages) {
    const ScratchFolder folder;
    for (const auto& [command, output] : examples_in(page)) {
      CAPTURE(page.filename(), command);
      // The examples show the CPU as the backend.
      CHECK(shell("cd '" + folder.path().string() + "'; export CUDA_VISIBLE_DEVICES=; " + command).out == output);
      ++tried;
    }
  }
  CHECK(tried > 20);
}
