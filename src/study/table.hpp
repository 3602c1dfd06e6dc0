// A table of a report, which is shown on the page and written as CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace throng::study {

/// What the page shows, and the number that the CSV file has in its place, if any.
struct Cell {
  Cell(std::string words = "") : text(std::move(words)) {}  // NOLINT(google-explicit-constructor)
  Cell(const char* words) : text(words) {}                  // NOLINT(google-explicit-constructor)
  Cell(std::string words, std::optional<double> number)
      : text(std::move(words)), value(number), is_number(true) {}

  /// With so many decimals, or a dash for nothing.
  static Cell of(std::optional<double> number, int decimals);

  std::string text;
  std::optional<double> value;
  std::optional<double> margin;  ///< it gets a column of its own
  bool is_number = false;
};

struct Table {
  /// A row that `is_alert` is marked, in a way that grey printing keeps.
  struct Row {
    std::vector<Cell> cells;
    bool is_alert = false;
  };

  std::string name;  ///< of its file, less the extension
  std::vector<std::string> header;
  size_t text_columns = 1;  ///< these are set left, and the rest right
  size_t key_columns = 0;   ///< the page leaves these blank where they repeat the row above
  std::vector<Row> rows = {};

  void add(std::vector<Cell> cells, bool is_alert = false) { rows.push_back({std::move(cells), is_alert}); }
  /// Removes the columns that have nothing in them.
  void drop_empty_columns();
  [[nodiscard]] std::string csv() const;
};

}  // namespace throng::study
