// Standard output for results of any length: large writes, and a reader that leaves is no error.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace queens::cli {

class OutputStream {
 public:
  static constexpr std::size_t most_room = 1024;

  OutputStream();

  // Write at most most_room bytes there, then pass their end to `wrote`.
  char* room() { return buffer_.data() + size_; }
  void wrote(const char* end) {
    size_ = end - buffer_.data();
    if (size_ >= capacity) flush();
  }
  void write(std::string_view text);

  // Also notices a reader that has left. Throws for any other failure.
  void flush();
  bool has_reader() const { return has_reader_; }

 private:
  static constexpr std::size_t capacity = 1 << 16;

  std::vector<char> buffer_;
  std::size_t size_ = 0;
  bool has_reader_ = true;
};

}  // namespace queens::cli
