#include "import/table_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "base/problems.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

struct Row {
  size_t line;
  std::vector<std::string> cells;
  bool ends_in_quotes = false;
};

std::string trimmed(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// The rows that hold anything, by RFC 4180 with any separator and line ending.
std::vector<Row> split(std::string_view text, char separator) {
  std::vector<Row> rows;
  Row row{1, {""}};
  size_t line = 1;
  bool quoted = false;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : '\n';
    const bool ends_line = letter == '\n' || (letter == '\r' && !text.substr(at).starts_with("\r\n"));
    line += ends_line ? 1 : 0;
    if (letter == '"' && (quoted || trimmed(row.cells.back()).empty() || text[at - 1] == '"')) {
      quoted = !quoted;
    } else if (ends_line && (!quoted || at == text.size())) {
      row.ends_in_quotes = quoted;
      std::ranges::transform(row.cells, row.cells.begin(), trimmed);
      if (!std::ranges::all_of(row.cells, &std::string::empty)) {
        rows.push_back(row);
      }
      row = {line, {""}};
    } else if (letter == separator && !quoted) {
      row.cells.emplace_back();
    } else if (letter != '\r') {
      row.cells.back() += letter;
    }
  }
  return rows;
}

/// "Time (s)" and "x/m" give "time" and "x", with the units "s" and "m".
std::pair<std::string, std::string> name_and_unit(std::string cell) {
  cell = lower_case(cell);
  const size_t mark = std::min(cell.find_first_of("([/"), cell.size());
  std::string unit = cell.substr(mark);
  std::erase_if(unit,
                [](char letter) { return std::string_view("([/]) ").find(letter) != std::string_view::npos; });
  std::string name = trimmed(cell.substr(0, mark));
  return {name.starts_with('#') ? trimmed(name.substr(1)) : name, unit};
}

std::string cell_of(const Row& row, size_t column) {
  return column < row.cells.size() ? row.cells[column] : "";
}

/// A row that starts with #, unless it has a number in a wanted column: then that is an id, or a spreadsheet's
/// error such as #N/A.
bool is_comment(const Row& row, const std::vector<size_t>& columns) {
  const std::string& first = row.cells.front();
  return first.starts_with('#') &&
         (first.starts_with("# ") || std::ranges::none_of(columns, [&](size_t column) {
            return number_in(cell_of(row, column), true).has_value();
          }));
}

/// Whether the commas in the wanted cells are decimal. Throws InputError if they might as well group thousands.
bool has_decimal_commas(std::span<const Row> rows, const std::vector<size_t>& columns, char separator,
                        const std::string& file) {
  std::optional<Problem> doubt;
  bool is_decimal = false;
  for (const Row& row : rows) {
    for (size_t place = 0; place < columns.size() && !is_comment(row, columns); ++place) {
      const std::string cell = cell_of(row, columns[place]);
      if (cell.find('.') != std::string::npos) {
        return false;
      }
      if (const size_t comma = cell.find(','); comma != std::string::npos) {
        // Semicolons between cells are the sign of a decimal comma.
        is_decimal |= separator == ';' || cell.size() != comma + 4 || cell.starts_with("0,");
        doubt = doubt.value_or(Problem{fmt::format("line {}", row.line), cell});
      }
    }
  }
  if (doubt && !is_decimal) {
    throw InputError(
        file, doubt->place,
        fmt::format("the comma in \"{}\" may mark decimals or thousands; save it with a decimal point "
                    "and no thousands separator",
                    doubt->cause));
  }
  return is_decimal;
}

/// Each wanted column's index, or nothing if this is not the header.
std::optional<std::vector<size_t>> match_header(const Row& row, const std::vector<ColumnWanted>& wanted,
                                                const std::string& file) {
  std::vector<size_t> columns;
  for (const ColumnWanted& column : wanted) {
    const auto named = [&](const std::string& cell) {
      return std::ranges::count(column.names, name_and_unit(cell).first) > 0;
    };
    const auto found = std::ranges::find_if(row.cells, named);
    if (found == row.cells.end() && column.required) {
      return std::nullopt;
    }
    columns.push_back(found == row.cells.end() ? std::string::npos : found - row.cells.begin());
    if (std::ranges::count_if(row.cells, named) > 1) {
      throw InputError(file, fmt::format("line {}", row.line),
                       fmt::format("two columns stand for \"{}\"", column.names.front()));
    }
  }
  for (size_t place = 0; place < columns.size(); ++place) {
    const std::string cell = cell_of(row, columns[place]);
    if (const std::string unit = name_and_unit(cell).second; !unit.empty() && unit != wanted[place].unit) {
      throw InputError(
          file, fmt::format("line {}", row.line),
          fmt::format("\"{}\" must be in {}", cell, wanted[place].unit == "s" ? "seconds" : "metres"));
    }
  }
  return columns;
}

std::vector<std::vector<double>> read_rows(const std::vector<Row>& rows, size_t header,
                                           const std::vector<size_t>& columns, char separator,
                                           const std::string& file) {
  const std::vector<std::string>& names = rows[header].cells;
  const bool decimal_comma = has_decimal_commas(std::span(rows).subspan(header + 1), columns, separator, file);
  Problems problems;
  std::vector<std::vector<double>> table;
  for (size_t index = header + 1; index < rows.size(); ++index) {
    const Row& row = rows[index];
    const std::string place = fmt::format("line {}", row.line);
    if (row.ends_in_quotes) {
      problems.add(place, "a quotation mark is never closed");
    }
    if (is_comment(row, columns) || row.cells == names) {
      continue;
    }
    if (row.cells.size() > names.size() && !row.cells.back().empty()) {
      problems.add(place,
                   fmt::format("has {} cells under a header of {}{}", row.cells.size(), names.size(),
                               separator == ',' ? " (decimal commas need semicolons between cells)" : ""));
    }
    std::vector<double>& values = table.emplace_back();
    for (const size_t column : columns) {
      const auto value = column == std::string::npos ? 0.0 : number_in(cell_of(row, column), decimal_comma);
      if (!value) {
        problems.add(
            place, fmt::format("expected a number for {}, found \"{}\"", names[column], cell_of(row, column)));
      }
      values.push_back(value.value_or(0));
    }
  }
  problems.throw_if_any(file);
  return table;
}

}  // namespace

std::vector<std::vector<double>> read_table(const std::string& text, const std::string& file,
                                            const std::vector<ColumnWanted>& wanted) {
  if (text.find('\0') != std::string::npos) {
    throw InputError(file, "", "is not UTF-8 text; save it as CSV in UTF-8");
  }
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<Row> rows = split(without_byte_order_mark(text), separator);
    for (size_t index = 0; index < std::min<size_t>(rows.size(), 50); ++index) {
      if (const auto columns = match_header(rows[index], wanted, file)) {
        return read_rows(rows, index, *columns, separator, file);
      }
    }
  }
  std::vector<std::string> names;
  for (const ColumnWanted& column : wanted) {
    if (column.required) {
      names.push_back(column.names.front());
    }
  }
  throw InputError(file, "",
                   fmt::format("has no header row with the columns {}, separated by commas, semicolons or tabs",
                               fmt::join(names, ", ")));
}

}  // namespace throng
