#include "import/text_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/json.hpp"
#include "base/problems.hpp"

namespace throng {
namespace {

constexpr std::string_view kBlanks = " \t\f\v\x1A";  // the last ends files from DOS

}  // namespace

std::optional<double> number_in(std::string word, bool decimal_comma) {
  if (decimal_comma) {
    std::ranges::replace(word, ',', '.');
  }
  constexpr std::string_view kMinusSign = "−";
  word = word.starts_with(kMinusSign) ? "-" + word.substr(kMinusSign.size())
                                      : word.substr(word.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() && std::abs(value) < 1e18
             ? std::optional(value)
             : std::nullopt;
}

uint64_t unsigned_in(std::string_view bytes, bool big_endian) {
  uint64_t number = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    number = number << 8U | static_cast<uint8_t>(bytes[big_endian ? at : bytes.size() - 1 - at]);
  }
  return number;
}

int64_t signed_in(std::string_view bytes, bool big_endian) {
  const size_t spare_bits = 64 - 8 * bytes.size();
  return static_cast<int64_t>(unsigned_in(bytes, big_endian) << spare_bits) >> spare_bits;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view line(
        text.begin(), std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }));
    const size_t ending = text.substr(line.size()).starts_with("\r\n") ? 2 : 1;
    text.remove_prefix(std::min(text.size(), line.size() + ending));
    lines.push_back(line);
  }
  return lines;
}

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  for (size_t start = line.find_first_not_of(kBlanks); start != std::string::npos;
       start = line.find_first_not_of(kBlanks, start + words.back().size())) {
    words.emplace_back(line.substr(start, line.find_first_of(kBlanks, start) - start));
  }
  return words;
}

std::vector<std::string> split_cells(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  std::ranges::for_each(cells, [](std::string& cell) { cell = std::string(without_blanks(cell)); });
  return cells;
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

TextLines::TextLines(std::string_view text, std::string file_name, char comment_mark)
    : file(std::move(file_name)) {
  if (text.find('\0') != std::string::npos) {
    throw InputError(file, "", "is not UTF-8 text");
  }
  size_t number = 0;
  for (std::string_view rest : split_lines(without_byte_order_mark(text))) {
    if (const size_t mark = rest.find(comment_mark); mark != std::string::npos) {
      comments.emplace_back(rest.substr(mark + 1));
      rest = rest.substr(0, mark);
    }
    TextLine line{++number, split_words(rest)};
    if (!line.words.empty()) {
      lines.push_back(std::move(line));
    }
  }
  if (lines.empty()) {
    throw InputError(file, "", "the file is empty");
  }
}

std::vector<double> TextLines::numbers(const TextLine& line, size_t least, size_t most,
                                       const std::string& should_hold) const {
  std::vector<double> values;
  for (const std::string& word : line.words) {
    if (const auto value = number_in(word, true)) {
      values.push_back(*value);
    }
  }
  if (values.size() != line.words.size() || values.size() < least || values.size() > most) {
    refuse(line, fmt::format("expected {}, found {}", should_hold,
                             excerpt(fmt::format("{}", fmt::join(line.words, " ")))));
  }
  return values;
}

void TextLines::refuse(const TextLine& line, const std::string& cause) const {
  throw InputError(file, fmt::format("line {}", line.number), cause);
}

}  // namespace throng
