// The widget for one value, chosen by its declaration.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

/// Returns the new value if the user has changed it. Null stands for the default.
std::optional<Json> edit_value(Workspace& workspace, const Spec& spec, const Json& value, float width);

}  // namespace throng::ui
