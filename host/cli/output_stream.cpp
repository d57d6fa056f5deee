#include "host/cli/output_stream.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace queens::cli {

OutputStream::OutputStream() : buffer_(capacity + most_room) {}

void OutputStream::write(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); at += most_room)
    wrote(std::ranges::copy(text.substr(at, most_room), room()).out);
}

void OutputStream::flush() {
  pollfd output{STDOUT_FILENO, 0, 0};
  if (size_ == 0 && ::poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0) has_reader_ = false;
  for (std::size_t done = 0; done < size_ && has_reader_;) {
    const ssize_t written = ::write(STDOUT_FILENO, buffer_.data() + done, size_ - done);
    if (written >= 0) {
      done += written;
    } else if (errno == EPIPE) {
      has_reader_ = false;
    } else if (errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot write the result");
    }
  }
  size_ = 0;
}

}  // namespace queens::cli
