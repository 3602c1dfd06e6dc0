// Applies edits to a scenario's document, before it is read.
#pragma once

#include "base/problems.hpp"
#include "params/edit.hpp"

namespace throng {

/// Orders, pairs and the view follow the crowds that an edit renames or removes.
void apply_edits(Document& document, const std::vector<Edit>& edits, Problems& problems);

/// As much as can be said of the events while the rest of the document is at fault.
void check_event_values(Document document, Problems& problems);

}  // namespace throng
