// The pieces are drawn as paths, so that no chess font is needed, and the colours survive a black and white printer.
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "host/pictures/picture.hpp"
#include "queens/notation.hpp"

namespace queens {
namespace {

constexpr int side = 40;    // of a square
constexpr int margin = 30;  // round a board, holding its coordinates

// Each stands on the same base, within one square.
constexpr const char* base = "M10 31h20v3.5h-20z";

const char* outline_of(Piece piece) {
  switch (piece) {
    case Piece::queen:
      return "M12 29.5 6.5 13l7.3 9.5L13 10l4.9 11.5L20 8.5l2.1 13L27 10l-.8 12.5L33.5 13 28 29.5z"
             "M4.5 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0M11 9a2 2 0 1 0 4 0a2 2 0 1 0-4 0M18 7.5a2 2 0 1 0 4 0a2 2 0 1 0-4 0"
             "M25 9a2 2 0 1 0 4 0a2 2 0 1 0-4 0M31.5 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0";
    case Piece::amazon:
      return "M13 29.5c0-5 6-7 7-11l-5 2-3.5 3-4-3L14 12 12 4l4.5 4L19 2.5 21.5 8 26 4.5 25 11c4 4 4.5 11 4 18.5z";
    case Piece::semi_queen:
      return "M12 29.5V16.5l5.9 5L20 8.5l2.1 13L27 10l-.8 12.5L33.5 13 28 29.5zM18 7.5a2 2 0 1 0 4 0a2 2 0 1 0-4 0"
             "M25 9a2 2 0 1 0 4 0a2 2 0 1 0-4 0M31.5 12a2 2 0 1 0 4 0a2 2 0 1 0-4 0";
    case Piece::king:
      return "M12 29.5C2 19 11 11 18.7 17.5V11H15V8.4h3.7V5h2.6v3.4H25V11h-3.7v6.5C29 11 38 19 28 29.5z";
    case Piece::rook:
      return "M13 29.5l1.5-13L11 14V7h4v3h3V7h4v3h3V7h4v7l-3.5 2.5 1.5 13z";
    case Piece::bishop:
      return "M14 29.5l2-4C9 20 14 13 20 9l2.5 2-4 7 1.6 1 4-6.4C27.5 16.5 29 21.5 24 25.5l2 4z"
             "M17.8 7a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0";
    case Piece::knight:
      return "M13 29.5c0-5 6-7 7-11l-5 2-3.5 3-4-3L14 11l1-5.5 4 3C28 9 30 19 29 29.5z";
  }
  throw std::invalid_argument("there is no such piece");
}

std::string definitions(std::span<const Picture> pictures) {
  std::string text = fmt::format(
      "<defs>\n<pattern id=\"squares\" width=\"{0}\" height=\"{0}\" patternUnits=\"userSpaceOnUse\">"
      "<path d=\"M0 0h{1}v{0}h{1}v-{1}h-{0}z\" fill=\"#d5d9de\"/></pattern>\n",
      2 * side, side);
  for (const Piece piece : all_pieces()) {
    const auto holds_it = [&](const Picture& picture) {
      return std::ranges::find(picture.pieces, piece, &PlacedPiece::piece) != picture.pieces.end();
    };
    if (std::ranges::none_of(pictures, holds_it)) continue;
    text += fmt::format("<path id=\"{}\" d=\"{}{}\"/>\n", static_cast<char>(piece), outline_of(piece), base);
  }
  return text + "</defs>\n";
}

std::string label(int x, int y, int font_size, std::string_view text) {
  return fmt::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\">{}</text>\n", x, y, font_size, xml_escaped(text));
}

// About how wide text is, on the generous side.
int text_width(std::string_view text, int font_size) { return static_cast<int>(text.size()) * font_size * 11 / 20; }

// A wall is solid, a square that takes no piece is crossed, and a target or a placed piece is framed.
std::string marks_svg(const Picture& picture) {
  const Size size = picture.size;
  const auto path = [](Square square, std::string_view rest) {
    return fmt::format("<path d=\"M{} {}{}/>\n", square.column * side, square.row * side, rest);
  };
  std::string text;
  const std::string marks = square_marks(size, picture.where);
  for (int at = 0; at < std::ssize(marks); ++at) {
    const Square square{at / size.columns, at % size.columns};
    if (marks[at] == '#') text += path(square, R"(h40v40h-40z" fill="#555")");
    if (marks[at] == 'x') text += path(square, R"(m12 12l16 16m0-16l-16 16" stroke="#888" stroke-width="2")");
  }
  for (const Square square : picture.where.cover.value_or(std::vector<Square>())) {
    text += path(square, R"(m3 3h34v34h-34z" fill="none" stroke="#1b7f5c" stroke-width="2" stroke-dasharray="4 3")");
  }
  for (const PlacedPiece placed : picture.where.place) {
    text += path(placed.square, R"(m1.5 1.5h37v37h-37z" fill="none" stroke="#1f5fbf" stroke-width="3")");
  }
  for (int at = 0; at < std::ssize(picture.numbers); ++at) {
    text += label(at % size.columns * side + 6, at / size.columns * side + 11, 10, std::to_string(picture.numbers[at]));
  }
  return text;
}

// With its top left square at the origin.
std::string board(const Picture& picture, int caption_size) {
  const Size size = picture.size;
  const int width = size.columns * side;
  const int height = size.rows * side;
  std::string text = fmt::format("<desc>{}</desc>\n", fen(size, picture.pieces));
  // The pattern's dark squares start at its corner, and a1 must be one of them.
  const int shift = size.rows % 2 == 0 ? side : 0;
  text += fmt::format(
      "<rect x=\"{0}\" width=\"{1}\" height=\"{2}\" transform=\"translate({3})\" fill=\"url(#squares)\"/>\n", shift,
      width, height, -shift);
  for (const Square square : picture.safe) {
    const int x = square.column * side;
    const int y = square.row * side;
    text += fmt::format("<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" fill=\"#f4b942\"/>", x, y, side);
    text += fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"7\" fill=\"none\" stroke=\"#000\" stroke-width=\"2\"/>\n",
                        x + side / 2, y + side / 2);
  }
  text += marks_svg(picture);
  for (const auto [square, piece] : picture.pieces) {
    text += fmt::format("<use xlink:href=\"#{}\" x=\"{}\" y=\"{}\"/>\n", static_cast<char>(piece), square.column * side,
                        square.row * side);
  }
  text += fmt::format("<rect width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"#000\" stroke-width=\"1.5\"/>\n", width,
                      height);
  for (int row = 0; row < size.rows; ++row) text += label(-14, row * side + 25, 14, std::to_string(size.rows - row));
  for (int column = 0; column < size.columns; ++column) {
    text += label(column * side + side / 2, height + 18, 14, file_name(column));
  }
  if (!picture.caption.empty()) text += label(width / 2, height + margin + caption_size, caption_size, picture.caption);
  return text;
}

}  // namespace

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("<>&\"'").contains(c)) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;  // XML has no way to write most control characters
    }
  }
  return escaped;
}

std::string svg(std::span<const Picture> pictures, std::string_view title) {
  Size largest;
  for (const Picture& picture : pictures) {
    largest = {std::max(largest.rows, picture.size.rows), std::max(largest.columns, picture.size.columns)};
  }
  // A larger board is printed smaller, so its caption is set larger.
  const int caption_size = std::max(16, largest.columns * 3 / 2);
  const int title_size = caption_size * 5 / 4;
  int cell_width = largest.columns * side + 2 * margin;
  int cell_height = largest.rows * side + 2 * margin;
  for (const Picture& picture : pictures) {
    cell_width = std::max(cell_width, text_width(picture.caption, caption_size) + margin);
    if (!picture.caption.empty()) cell_height = largest.rows * side + 2 * margin + caption_size * 3 / 2;
  }
  // Near to square, and no wider than a page can show.
  const int count = static_cast<int>(pictures.size());
  const int across = count <= 4 ? std::max(count, 1) : count <= 6 || count == 9 ? 3 : count <= 24 ? 4 : 6;
  const int top = title.empty() ? 0 : 2 * title_size;
  const int width = std::max(across * cell_width, text_width(title, title_size) + margin);
  const long long height = top + std::max(1LL * margin, 1LL * (count + across - 1) / across * cell_height);

  std::string text = fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{0}\" "
      "height=\"{1}\" viewBox=\"0 0 {0} {1}\" font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\">\n"
      "{2}<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
      width, height, definitions(pictures));
  if (!title.empty()) text += label(width / 2, title_size * 3 / 2, title_size, title);
  for (int at = 0; at < count; ++at) {
    const Picture& picture = pictures[at];
    const int centre = (width - across * cell_width) / 2 + at % across * cell_width + cell_width / 2;
    text += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", centre - picture.size.columns * side / 2,
                        top + 1LL * at / across * cell_height + margin, board(picture, caption_size));
  }
  return text + "</svg>\n";
}

}  // namespace queens
