#include "study/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "output/csv.hpp"

namespace throng::study {

Cell Cell::of(std::optional<double> number, int decimals) {
  return {number ? fmt::format("{:.{}f}", *number, decimals) : "–", number};
}

void Table::drop_empty_columns() {
  for (size_t column = header.size(); column-- > 0 && !rows.empty();) {
    const auto is_empty = [&](const Row& row) {
      const Cell& cell = row.cells[column];
      return cell.is_number ? !cell.value : cell.text.empty();
    };
    if (std::ranges::all_of(rows, is_empty)) {
      header.erase(header.begin() + static_cast<std::ptrdiff_t>(column));
      std::ranges::for_each(
          rows, [&](Row& row) { row.cells.erase(row.cells.begin() + static_cast<std::ptrdiff_t>(column)); });
      text_columns -= column < text_columns ? 1 : 0;
      key_columns -= column < key_columns ? 1 : 0;
    }
  }
}

std::string Table::csv() const {
  const auto has_margins = [&](size_t column) {
    return std::ranges::any_of(rows, [&](const Row& row) { return row.cells[column].margin.has_value(); });
  };
  const auto number = [](std::optional<double> value) { return value ? fmt::format("{:.10g}", *value) : ""; };
  std::vector<std::vector<std::string>> lines(rows.size() + 1);
  for (size_t column = 0; column < header.size(); ++column) {
    const bool with_margin = has_margins(column);
    lines[0].push_back(csv_text(header[column]));
    if (with_margin) {
      lines[0].push_back(csv_text(header[column] + " ±"));
    }
    for (size_t row = 0; row < rows.size(); ++row) {
      const Cell& cell = rows[row].cells[column];
      lines[row + 1].push_back(cell.is_number ? number(cell.value) : csv_text(cell.text));
      if (with_margin) {
        lines[row + 1].push_back(number(cell.margin));
      }
    }
  }
  std::string text;
  std::ranges::for_each(lines, [&](const auto& line) { text += fmt::format("{}\n", fmt::join(line, ",")); });
  return text;
}

}  // namespace throng::study
