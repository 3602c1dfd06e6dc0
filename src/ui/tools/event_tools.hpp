// What a stroke of the tools for queues, stages and one-way places does to the scene.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

/// A new service, a further corner of the queue that ends at `from`, or for a click a further server.
void draw_queue(Workspace& workspace, glm::dvec2 from, glm::dvec2 to, const std::string& level);
void draw_stage(Workspace& workspace, glm::dvec2 from, glm::dvec2 to);
/// For the door that the stroke crosses, or else the smallest zone at its middle.
void draw_one_way(Workspace& workspace, glm::dvec2 from, glm::dvec2 to);

}  // namespace throng::ui
