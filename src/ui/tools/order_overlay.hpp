// Draws the selected units' orders over the scene: their paths, their targets and the formations that they end
// in.
#pragma once

#include "ui/tools/stage.hpp"

namespace throng::ui {

/// Without `all_selected`, only the cue in hand is drawn.
void draw_orders(const Stage& stage, bool all_selected);

}  // namespace throng::ui
