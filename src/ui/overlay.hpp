// What is written over the picture: the clock, the scale bar and the legends.
#pragma once

#include "ui/workspace.hpp"

namespace throng::ui {

void draw_overlay(const Workspace& workspace, const Renderer& renderer, const Lens& lens, Vec2 corner);

/// 0.002 gives "2 mm".
std::string length_text(double metres);

}  // namespace throng::ui
