#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace queens::test {

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "queens-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path source_folder() { return QUEENS_SOURCE_DIR; }

// Found from the running test, so that a build still works after it is copied to a GPU host.
std::filesystem::path build_folder() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

Finished shell(const std::string& command, const std::string& input) {
  const ScratchFolder scratch;
  std::ofstream(scratch.path() / "in", std::ios::binary) << input;
  const std::string line = fmt::format(
      "export PATH='{0}':'{0}/tests':\"$PATH\" XDG_STATE_HOME='{1}'; ({2}\n) <'{1}/in' >'{1}/out' 2>'{1}/err'",
      build_folder().string(), scratch.path().string(), command);
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): a shell is the point
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(scratch.path() / "out"),
          read_file(scratch.path() / "err")};
}

}  // namespace queens::test
