#include "host/search/bytes.hpp"

#include <bit>

#include "queens/errors.hpp"

namespace queens {

void ByteWriter::number(Count value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<char>(value | 0x80));
  bytes_.push_back(static_cast<char>(value));
}

void ByteWriter::signed_number(int value) {
  const std::int64_t wide = value;
  number(wide < 0 ? -2 * wide - 1 : 2 * wide);
}

void ByteWriter::real(double value) { number(std::bit_cast<std::uint64_t>(value)); }

void ByteWriter::text(std::string_view value) {
  number(value.size());
  bytes_ += value;
}

void ByteWriter::tally(const Tally& value) {
  signed_number(value.bound);
  number(value.by_score.size());
  for (const auto& [score, bucket] : value.by_score) {
    signed_number(score);
    number(bucket.weight);
    number(bucket.stabilised);
    number(bucket.boards.size());
    for (const Placement& board : bucket.boards) {
      number(board.size());
      for (const auto& [square, piece] : board) {
        number(square.row);
        number(square.column);
        number(static_cast<unsigned char>(piece));
      }
    }
  }
}

std::string_view ByteReader::take(std::size_t size) {
  if (size > rest_.size()) throw InputError("a stored result is cut short");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

Count ByteReader::wide_number() {
  Count value = 0;
  for (int shift = 0; shift < 128; shift += 7) {
    const auto digit = static_cast<unsigned char>(take(1)[0]);
    value |= Count{digit & 0x7fU} << shift;
    if (digit < 0x80) return value;
  }
  throw InputError("a stored number is too long");
}

int ByteReader::signed_number() {
  const std::uint64_t folded = number();
  return static_cast<int>(folded % 2 == 0 ? folded / 2 : ~(folded / 2));
}

double ByteReader::real() { return std::bit_cast<double>(number()); }

Tally ByteReader::tally() {
  Tally value{signed_number()};
  for (std::uint64_t buckets = number(); buckets > 0; --buckets) {
    Bucket& bucket = value.by_score[signed_number()];
    bucket.weight = wide_number();
    bucket.stabilised = wide_number();
    for (std::uint64_t boards = number(); boards > 0; --boards) {
      Placement& board = bucket.boards.emplace_back();
      for (std::uint64_t pieces = number(); pieces > 0; --pieces) {
        board.push_back({{static_cast<int>(number()), static_cast<int>(number())}, static_cast<Piece>(number())});
      }
    }
  }
  return value;
}

std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far) {
  for (const char byte : bytes) so_far = (so_far ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return so_far;
}

}  // namespace queens
