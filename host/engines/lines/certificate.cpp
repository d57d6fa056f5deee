#include "host/engines/lines/certificate.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "host/model/assert.hpp"
#include "host/model/where.hpp"
#include "host/search/bytes.hpp"
#include "queens/errors.hpp"

namespace queens::lines {
namespace {

constexpr std::string_view certificate_header = "queens certificate 1\n";
constexpr size_t longest_record = size_t{1} << 26;
enum RecordKind : char { question_record = 1, proof_record, witness_record, note_record };

std::string numbers(std::initializer_list<u64> values) {
  std::string bytes;
  for (const u64 value : values) ByteWriter(bytes).number(value);
  return bytes;
}

std::string record_start(RecordKind kind, size_t length) {
  QUEENS_ASSERT(length <= longest_record);
  return numbers({static_cast<u64>(kind), length});
}

template <class Test>
std::string list_of_squares(Size size, Test is_listed) {
  std::string bytes(SparseList::most_bytes(size.rows * size.columns), 0);
  SparseList list(bytes.data());
  for (int at = 0; at < size.rows * size.columns; ++at) {
    if (is_listed(Square{at / size.columns, at % size.columns})) list.add(at, 1);
  }
  bytes.resize(list.close() - bytes.data());
  return bytes;
}

bool holds(const Placement& queens, Square square) {
  return std::ranges::count(queens, square, &PlacedPiece::square) > 0;
}

Spans span_of(u64 part) { return {whole_units(part, part + 1)}; }

}  // namespace

Certificate::Certificate(const std::filesystem::path& path, std::string_view job, const Poll& poll) : path_(path) {
  std::error_code ignored;
  const bool is_stream = exists(path, ignored) && !is_regular_file(path, ignored);
  file_.reset(std::fopen(path.c_str(), is_stream ? "wbe" : "a+be"));
  if (!file_)
    throw InputError(fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  const std::string note = numbers({checksum(job)});
  const std::string opening = std::string(certificate_header) + record_start(note_record, note.size()) + note;
  std::string found;
  if (!is_stream) {
    if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw InputError(fmt::format("another run is writing {}", path.string()));
    found.resize(opening.size());
    found.resize(std::fread(found.data(), 1, found.size(), file_.get()));
    if (!opening.starts_with(found)) {
      throw InputError(fmt::format("{} holds {}; remove it, or give `certificate` a new file", path.string(),
                                   found.starts_with(certificate_header) ? "the certificate of another problem or shard"
                                                                         : "something other than a certificate"));
    }
    read_notes(found.size(), poll);
  }
  write({std::string_view(opening).substr(found.size())});
}

// Reads to the end, and cuts off a last record that a crash left unfinished.
void Certificate::read_notes(size_t start, const Poll& poll) {
  std::FILE* const file = file_.get();
  const auto size = static_cast<off_t>(file_size(path_));
  auto whole = static_cast<off_t>(start);
  for (int kind = 0; (kind = std::getc(file)) >= question_record && kind <= note_record;) {
    poll();
    std::string digits;
    while (digits.size() < 4 && (digits.empty() || (digits.back() & 128) != 0))
      digits += static_cast<char>(std::getc(file));
    if ((digits.back() & 128) != 0) break;
    const u64 length = ByteReader(digits).number();
    const off_t end = ftello(file) + static_cast<off_t>(length);
    if (end > size) break;
    if (kind == note_record) {
      std::string note(length, 0);
      if (std::fread(note.data(), 1, length, file) != length) break;
      take_note(note);
    }
    fseeko(file, whole = end, SEEK_SET);
  }
  if (std::ferror(file) != 0 || (whole < size && ftruncate(fileno(file), whole) != 0) || fseeko(file, 0, SEEK_END) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot go on with " + path_.string());
}

void Certificate::take_note(std::string_view note) {
  ByteReader reader(note);
  PartSet& proved = proved_[reader.number()];
  for (u64 left = reader.number(); left > 0; --left) {
    const Spans part = span_of(reader.number());
    if (proved.within(part).empty()) proved.insert(part.front());
  }
}

void Certificate::write(std::initializer_list<std::string_view> pieces) {
  const std::scoped_lock lock(mutex_);
  for (const std::string_view piece : pieces) {
    if (error_ == 0 && !piece.empty() && std::fwrite(piece.data(), piece.size(), 1, file_.get()) != 1) error_ = errno;
  }
  if (error_ == 0 && std::fflush(file_.get()) != 0) error_ = errno;
  if (error_ != 0) throw std::system_error(error_, std::generic_category(), "cannot write " + path_.string());
}

void Certificate::ask(const Problem& problem, std::optional<int> most_safe, bool first) {
  const Size size = problem.size;
  const WideSquareSet allowed = wide_allowed_squares(size, problem.where);
  const int flags = (problem.independent ? 1 : 0) + (problem.total ? 2 : 0) + (first ? 4 : 0);
  const int limit = most_safe ? std::min(*most_safe, size.rows * size.columns) + 1 : 0;
  question_.clear();
  for (const int value : {size.rows, size.columns, flags, problem.queens, limit}) ByteWriter(question_).number(value);
  question_ += list_of_squares(size, [&](Square square) { return holds(problem.where.place, square); });
  question_ += list_of_squares(size, [&](Square square) { return !allowed.contains(square); });
  write({record_start(question_record, question_.size()), question_});
}

void Certificate::add_witness(const Problem& problem, const Placement& placement) {
  const std::string others = list_of_squares(
      problem.size, [&](Square square) { return holds(placement, square) && !holds(problem.where.place, square); });
  write({record_start(witness_record, others.size()), others});
}

Series Certificate::series(int queens, int number, const Division& division) const {
  return {
      queens, number,
      checksum(fmt::format("{} {} {} {}", queens, number, division.unit_depth, division.depth), checksum(question_))};
}

void Certificate::add_proof(const Series& series, int bound, std::string_view trees, std::span<const u64> parts) {
  std::string start;
  for (const int value : {series.queens, series.number, bound}) ByteWriter(start).number(value);
  std::string note = numbers({series.key, parts.size()});
  for (const u64 part : parts) ByteWriter(note).number(part);
  write({record_start(proof_record, start.size() + trees.size()), start, trees, record_start(note_record, note.size()),
         note});
  const std::scoped_lock lock(mutex_);
  take_note(note);
}

bool Certificate::has_proof(const Series& series, u64 part) {
  const std::scoped_lock lock(mutex_);
  return !proved_[series.key].within(span_of(part)).empty();
}

}  // namespace queens::lines
