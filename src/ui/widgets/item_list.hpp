// The items of one of the scenario's lists, each of which opens to its values.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

/// `heading(index)` draws what stands above an open item's values.
void show_items(Workspace& workspace, const std::string& path, const std::function<void(size_t)>& heading = {});

}  // namespace throng::ui
