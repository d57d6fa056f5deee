// Runs the built program as a user would.
#pragma once

#include <filesystem>
#include <string>

namespace queens::test {

// A fresh folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct Finished {
  int status;
  std::string out;
  std::string err;
};

std::filesystem::path source_folder();
std::filesystem::path build_folder();
std::string read_file(const std::filesystem::path& path);

// Runs a shell command with `queens` and `queens-on-host` on its PATH, and an empty state folder of its own.
Finished shell(const std::string& command, const std::string& input = "");

}  // namespace queens::test
