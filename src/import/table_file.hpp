// Tables of numbers in CSV files, as spreadsheets save them.
#pragma once

#include <string>
#include <vector>

namespace throng {

/// Tells `read_table` how to recognise a column, and in which unit to return it.
struct ColumnWanted {
  std::vector<std::string> names;  ///< any of these, in lower case
  std::string unit = "m";          ///< or "s"
  bool required = true;            ///< else it reads as zeros where it is missing
};

/// One row of the wanted columns for each data row. The header is the first row that names them all,
/// in any letter case and with or without units in brackets. Commas, semicolons or tabs separate the
/// cells; a decimal comma is understood where it cannot group thousands. Throws InputError.
std::vector<std::vector<double>> read_table(const std::string& text, const std::string& file,
                                            const std::vector<ColumnWanted>& wanted);

}  // namespace throng
