// What is known of the particle that was picked, and the ring around it.
#pragma once

#include "ui/tools/stage.hpp"

namespace throng::ui {

void show_inspector(const Stage& stage);

}  // namespace throng::ui
