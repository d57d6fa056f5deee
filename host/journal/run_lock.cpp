#include "host/journal/run_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "queens/errors.hpp"

namespace queens {
namespace {

// One byte just past the 512 that SQLite locks. flock() would not do: NFS turns it into a lock on the whole file.
struct flock run_byte() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0x40000000 + 512, .l_len = 1}; }

}  // namespace

RunLock::RunLock(std::filesystem::path path, Mode mode) : path_(std::move(path)) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path_, ignored);
  if (exists(status) && !is_regular_file(status)) throw InputError(fmt::format("{} is not a journal", path_.string()));
  const int flags = mode == Mode::look ? O_RDONLY : O_RDWR | (mode == Mode::create ? O_CREAT : 0);
  descriptor_ = open(path_.c_str(), flags | O_CLOEXEC, 0666);
  // In the place of a closed standard stream, the journal would be written over by whatever the program prints.
  if (const int low = descriptor_; low >= 0 && low <= STDERR_FILENO) {
    descriptor_ = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(low);
  }
  if (descriptor_ < 0) {
    const int error = errno;
    const std::string message = fmt::format("cannot open the journal {}: {}", path_.string(), std::strerror(error));
    if (error == ENOENT || error == ENOTDIR) throw InputError(message);
    throw std::runtime_error(message);
  }
  created_ = !exists(status);

  struct flock lock = run_byte();
  if (mode == Mode::look || fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return;
  const int error = errno;
  close(descriptor_);
  if (error == EAGAIN || error == EACCES) {
    throw JournalInUse(fmt::format("the journal {} is in use by another run", path_.string()));
  }
  throw std::runtime_error(fmt::format("cannot lock the journal {}: {}", path_.string(), std::strerror(error)));
}

RunLock::~RunLock() {
  std::error_code ignored;
  if (created_ && std::filesystem::file_size(path_, ignored) == 0) std::filesystem::remove(path_, ignored);
  close(descriptor_);
}

bool RunLock::held_by_another() const {
  struct flock lock = run_byte();
  return fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace queens
