// The lines, words and numbers in a file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace throng {

/// With `decimal_comma`, a comma stands for the point.
std::optional<double> number_in(std::string word, bool decimal_comma);

/// Of one to eight bytes.
uint64_t unsigned_in(std::string_view bytes, bool big_endian);
int64_t signed_in(std::string_view bytes, bool big_endian);

/// At any line ending.
std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string> split_words(std::string_view line);
/// A cell may stand in quotation marks. Those are dropped, and so are the blanks around it.
std::vector<std::string> split_cells(std::string_view line, char separator);
/// At both ends.
std::string_view without_blanks(std::string_view text);

/// A line that holds data, with its number in the file for error messages.
struct TextLine {
  size_t number;
  std::vector<std::string> words;  ///< at least one
};

/// A text file cut into words, with its comments set apart and its blank lines dropped.
struct TextLines {
  /// Takes any line ending and a byte-order mark. Throws InputError for a file that is empty or no text.
  TextLines(std::string_view text, std::string file_name, char comment_mark);

  /// The line's words as numbers. Throws InputError, which says that it `should_hold` something else.
  [[nodiscard]] std::vector<double> numbers(const TextLine& line, size_t least, size_t most,
                                            const std::string& should_hold) const;
  [[noreturn]] void refuse(const TextLine& line, const std::string& cause) const;

  std::string file;
  std::vector<TextLine> lines;
  std::vector<std::string> comments;
};

}  // namespace throng
