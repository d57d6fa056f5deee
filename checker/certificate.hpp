// Reads the records of certificates on several threads, and says which of their questions they answer.
#pragma once

#include <atomic>
#include <cstdio>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "proof.hpp"

namespace checker {

struct NotACertificate : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What is proved for one number of queens.
struct Claim {
  int queens = 0;
  std::optional<int> safe;        // the fewest, unless no placement is within the question's limit
  std::map<int, Counts> by_safe;  // all that were asked for; none if the question is not to count
  std::vector<int> witness;       // if it is not
};

struct Question {
  Board board;
  bool first = false;  // not to count
  int queens = 0;      // or 0, for how few are enough
  std::optional<int> most_safe;

  std::map<int, std::map<int, Ledger>> ledgers;               // by queens, then by series
  std::map<int, std::pair<int, std::vector<int>>> witnesses;  // by queens: the best, and its squares

  int limit() const { return std::min(most_safe.value_or(board.area()), board.area()); }
  Int symmetries() const { return std::ssize(Rules(board, 0).group); }

  // The safe squares that the placed queens and these others leave, if they obey the rules.
  std::optional<int> score(const std::vector<int>& others) const {
    Rules rules(board, board.area());
    Node node = rules.root(static_cast<int>(board.placed.size() + others.size()));
    for (const int square : others) rules.place(node, square);
    rules.settle(node);
    return node.dead ? std::nullopt : std::optional(node.safe);
  }

  std::optional<Claim> claim_for(int k) const {
    std::vector<Tally> tallies{{-1, {}}};
    if (const auto tally = Proof(board, k, limit()).without_steps()) tallies.push_back(*tally);
    if (const auto found = ledgers.find(k); found != ledgers.end()) {
      for (const auto& [series, ledger] : found->second) {
        if (ledger.cubes.contains({})) tallies.push_back(ledger.cubes.at({}));
      }
    }
    const Tally& tally = *std::ranges::max_element(tallies, {}, &Tally::bound);
    Claim claim{k, {}, {tally.by_safe.begin(), tally.by_safe.upper_bound(limit())}, {}};
    if (!claim.by_safe.empty()) claim.safe = claim.by_safe.begin()->first;
    if (const auto found = witnesses.find(k); first && found != witnesses.end()) {
      const auto& [safe, squares] = found->second;
      if (safe <= claim.safe.value_or(limit()) && safe - 1 <= tally.bound) return Claim{k, safe, {}, squares};
    }
    if (tally.bound < limit() && (!claim.safe || (most_safe && !first))) return std::nullopt;
    if (first || !most_safe)
      std::erase_if(claim.by_safe, [&](const auto& entry) { return first || entry.first != claim.safe; });
    return claim;
  }

  // No more queens than this can be the fewest that are enough.
  int most_queens() const {
    std::vector<int> vacant;
    for (int square = 0; square < board.area(); ++square) {
      const auto is_in = [&](const std::vector<int>& squares) { return std::ranges::binary_search(squares, square); };
      if (!is_in(board.placed) && !is_in(board.forbidden)) vacant.push_back(square);
    }
    // Adding a queen never makes a square safe, and an independent one is never attacked.
    Question relaxed{board, false, 0, {}, {}, {}};
    relaxed.board.independent = false;
    if (relaxed.score(vacant).value_or(limit() + 1) > limit()) return -1;
    const int room = static_cast<int>(board.placed.size() + vacant.size());
    return board.independent ? std::min({room, board.rows, board.columns, board.total ? limit() : room}) : room;
  }
};

struct Verdict {
  const Question* question = nullptr;
  std::vector<Claim> claims;    // by rising number of queens; the last is the answer if it has placements
  std::optional<int> unproved;  // the number of queens at which the proof stops short
};

inline Verdict verdict_on(const Question& question) {
  Verdict verdict{&question, {}, {}};
  const int fewest = question.queens > 0 ? question.queens : static_cast<int>(question.board.placed.size());
  const int most = question.queens > 0 ? question.queens : question.most_queens();
  for (int k = fewest; k <= most && !verdict.unproved; ++k) {
    const std::optional<Claim> claim = question.claim_for(k);
    if (!claim) verdict.unproved = k;
    if (claim) verdict.claims.push_back(*claim);
    if (claim && claim->safe) break;
  }
  return verdict;
}

class Checker {
 public:
  // Takes in one file. `poll` is called on this thread between records, and may throw.
  void read(std::FILE* file, int threads, const std::function<void()>& poll = {}) {
    file_ = file;
    current_ = nullptr;
    if (std::getc(file) != 'q' || !read_header()) throw NotACertificate("it is no certificate of version 1");
    {
      std::vector<std::jthread> others;
      for (int thread = 1; thread < threads; ++thread) others.emplace_back([this] { work({}); });
      work(poll);
    }
    if (error_) std::rethrow_exception(error_);
    require(current_ != nullptr, "it asks no question");
  }

  // In the order in which the questions first came.
  std::vector<Verdict> verdicts() const {
    std::vector<Verdict> all;
    all.reserve(questions_.size());
    for (const Question& question : questions_) all.push_back(verdict_on(question));
    return all;
  }

 private:
  enum Kind { question_record = 1, proof_record, witness_record, note_record };

  bool read_header() {
    const std::string_view rest = "ueens certificate 1\n";
    return std::ranges::all_of(rest, [&](char letter) { return std::getc(file_) == letter; });
  }

  void grow(Int bytes) { require((kept_ += bytes) < Int{1} << 30, "it leaves too many loose ends"); }

  void ask(const std::string& record) {
    Question*& known = by_record_[record];
    if (known == nullptr) {
      Reader reader{record};
      Question question;
      Board& board = question.board;
      board.rows = reader.number(64);
      board.columns = reader.number(64);
      const int flags = reader.number(7);
      board.independent = has(flags, 0);
      board.total = has(flags, 1);
      question.first = has(flags, 2);
      question.queens = reader.number(64 * 64);
      if (const int most = reader.number(); most > 0) question.most_safe = most - 1;
      board.placed = reader.squares(board);
      board.forbidden = reader.squares(board);
      const auto is_forbidden = [&](int square) { return std::ranges::binary_search(board.forbidden, square); };
      require(reader.done() && board.area() > 0 && std::ranges::none_of(board.placed, is_forbidden) &&
                  (question.queens == 0 ? question.most_safe.has_value() : question.queens >= std::ssize(board.placed)),
              "a question makes no sense");
      grow(1024 + 9 * std::ssize(record));
      known = &questions_.emplace_back(std::move(question));
    }
    current_ = known;
  }

  void add_witness(const std::string& record) {
    Reader reader{record};
    const std::vector<int> others = reader.squares(current_->board);
    const std::optional<int> safe = current_->score(others);
    require(reader.done() && safe, "a witness breaks the rules");
    const std::pair witness{safe.value_or(0), others};
    const auto [best, is_new] = current_->witnesses.emplace(current_->board.placed.size() + others.size(), witness);
    if (is_new) grow(128 + 4 * std::ssize(others));
    best->second = std::min(best->second, witness);
  }

  // Reads on to the next proof, and returns its question. Nothing at the end of the file.
  Question* next_proof(std::string& record) {
    const std::scoped_lock lock(reading_);
    for (int kind = 0; !failed() && (kind = std::getc(file_)) != EOF;) {
      if (kind == 'q') {  // another certificate follows
        require(read_header(), "a header is damaged");
        current_ = nullptr;
        continue;
      }
      const int length = read_number([&] { return std::getc(file_); });
      require(kind >= question_record && kind <= note_record && length <= 1 << 26, "a record is damaged");
      record.resize(length);
      require(std::fread(record.data(), 1, length, file_) == record.size(), "it is cut short");
      if (kind == note_record) continue;
      if (kind == question_record) ask(record);
      require(current_ != nullptr, "a record comes before any question");
      if (kind == witness_record) add_witness(record);
      if (kind == proof_record) return current_;
    }
    return nullptr;
  }

  void check_proof(Question& question, const std::string& record) {
    Reader reader{record};
    const int queens = reader.number(64 * 64);
    const int series = reader.number();
    Proof proof(question.board, queens, reader.number(question.board.area()));
    while (!reader.done()) {
      proof.read_tree(reader, [&](const Cube& cube, const Tally& tally) {
        const std::scoped_lock lock(keeping_);
        grow(question.ledgers[queens][series].add(cube, tally));
      });
    }
  }

  void work(const std::function<void()>& poll) {
    try {
      std::string record;
      while (Question* const question = next_proof(record)) {
        check_proof(*question, record);
        if (poll) poll();
      }
    } catch (...) {
      const std::scoped_lock lock(keeping_);
      if (!error_) error_ = std::current_exception();
    }
  }

  bool failed() {
    const std::scoped_lock lock(keeping_);
    return error_ != nullptr;
  }

  std::mutex reading_;  // guards the file and the questions
  std::FILE* file_ = nullptr;
  std::deque<Question> questions_;
  std::map<std::string, Question*> by_record_;
  Question* current_ = nullptr;

  std::mutex keeping_;  // guards the ledgers and the error
  std::exception_ptr error_;
  std::atomic<Int> kept_ = 0;  // bytes
};

}  // namespace checker
