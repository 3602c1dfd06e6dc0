#include "scene/text_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "params/json.hpp"
#include "params/problems.hpp"

namespace throng {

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

TextLines::TextLines(std::string_view text, std::string file_name, char comment_mark)
    : file(std::move(file_name)) {
  if (text.find('\0') != std::string::npos) {
    throw InputError(file, "", "is not UTF-8 text");
  }
  text = without_byte_order_mark(text);
  constexpr std::string_view kBlanks = " \t\f\v\x1A";  // the last ends files from DOS
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view rest = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(
        std::min(text.size(), rest.size() + (text.substr(rest.size()).starts_with("\r\n") ? 2 : 1)));
    if (const size_t mark = rest.find(comment_mark); mark != std::string::npos) {
      comments.emplace_back(rest.substr(mark + 1));
      rest = rest.substr(0, mark);
    }
    TextLine line{number, {}};
    for (size_t start = rest.find_first_not_of(kBlanks); start != std::string::npos;
         start = rest.find_first_not_of(kBlanks, start + line.words.back().size())) {
      line.words.emplace_back(rest.substr(start, rest.find_first_of(kBlanks, start) - start));
    }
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
