// A table of parameters, made from their declarations: one row each, and one column for each thing edited.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

/// One thing that is edited, or several that are edited as one.
struct Column {
  std::string title;
  std::vector<std::string> paths;  ///< of the sections that it edits, all at once; it shows the first
  const Json* values;              ///< that section's, with defaults filled in
};

/// Narrows the rows that are shown, and says where changes go.
struct TableOptions {
  std::string filter;                ///< only rows whose label or key holds this
  std::vector<std::string> keys;     ///< only these, if any
  std::vector<std::string> skipped;  ///< none of these
  /// Takes the changes in place of the workspace, by their path below the section.
  std::function<void(const std::string&, const Json&)> receiver;
};

void param_table(Workspace& workspace, const Spec& section, const std::vector<Column>& columns,
                 const TableOptions& options = {});

/// `section` with `key` as its one shape.
Json with_shape(Json section, const std::string& key, const Json& value);

}  // namespace throng::ui
