// The encoding of journal rows and of messages between ranks: integers in base 128, least digit first, so that it is
// short and the same on every machine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "host/search/tally.hpp"

namespace queens {

class ByteWriter {
 public:
  explicit ByteWriter(std::string& bytes) : bytes_(bytes) {}

  void number(Count value);
  void signed_number(int value);
  void real(double value);
  void text(std::string_view value);
  void tally(const Tally& value);

 private:
  std::string& bytes_;
};

// Throws InputError if the bytes run out.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  Count wide_number();
  std::uint64_t number() { return static_cast<std::uint64_t>(wide_number()); }
  int signed_number();
  double real();
  std::string text() { return std::string(take(number())); }
  Tally tally();

 private:
  std::string_view take(std::size_t size);

  std::string_view rest_;
};

// 64-bit FNV-1a. It guards against accidents, not forgery.
std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far = 0xcbf29ce484222325);

}  // namespace queens
