// `queens verify` without the rest of the program:
//
//   c++ -std=c++20 -O2 -pthread main.cpp -o check-certificate && ./check-certificate < FILE
#include <iostream>

#include "certificate.hpp"

namespace {

void print_squares(const char* name, const std::vector<int>& squares, int columns) {
  if (!squares.empty()) std::cout << ", " << name;
  for (const int square : squares) std::cout << " (" << square / columns << ',' << square % columns << ')';
}

void print(const checker::Verdict& verdict) {
  const checker::Question& question = *verdict.question;
  const checker::Board& board = question.board;
  std::cout << board.rows << 'x' << board.columns << (board.independent ? ", independent" : "")
            << (board.total ? ", total" : "");
  print_squares("placed", board.placed, board.columns);
  print_squares("forbidden", board.forbidden, board.columns);
  std::cout << ", at most " << question.limit() << " safe squares\n";
  for (const checker::Claim& claim : verdict.claims) {
    std::cout << "  " << claim.queens
              << " queens: " << (claim.safe ? "the best leaves " + std::to_string(*claim.safe) : "none");
    for (const auto& [safe, counts] : claim.by_safe) {
      std::cout << "; " << counts.placements << " placements in " << counts.stabilisers / question.symmetries()
                << " classes leave " << safe;
    }
    std::cout << '\n';
  }
  if (verdict.unproved) std::cout << "  " << *verdict.unproved << " queens: NOT PROVED\n";
  if (!verdict.unproved && question.queens == 0 && (verdict.claims.empty() || !verdict.claims.back().safe))
    std::cout << "  no number of queens is enough\n";
}

}  // namespace

int main() {
  try {
    checker::Checker checker;
    checker.read(stdin, static_cast<int>(std::thread::hardware_concurrency()));
    bool proved = true;
    for (const checker::Verdict& verdict : checker.verdicts()) {
      print(verdict);
      proved = proved && !verdict.unproved;
    }
    std::cout << (proved ? "VERIFIED\n" : "INCOMPLETE\n");
    return proved ? 0 : 3;
  } catch (const checker::NotACertificate& error) {
    std::cerr << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "REJECTED: " << error.what() << '\n';
    return 3;
  }
}
