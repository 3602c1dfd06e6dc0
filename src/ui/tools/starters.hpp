// Edits that add a strand, a mesh, a beacon or an exit, with values that suit the scene at hand.
#pragma once

#include "ui/shell/workspace.hpp"

namespace throng::ui {

Edit new_strand(const Workspace& workspace, glm::dvec3 from, glm::dvec3 to);
/// A net across a 3D world, or a fence across a 2D one.
Edit new_sheet(const Workspace& workspace);
Edit new_box(const Workspace& workspace);
/// Scaled to half the world's smallest side and set in its middle. Throws InputError.
Edit new_mesh(const Scenario& scenario, const fs::path& file);
/// A cone aimed at `towards`, unless that is where it stands.
Edit new_beacon(const Workspace& workspace, glm::dvec3 at, glm::dvec3 towards);
/// A narrow zone along the line, at any angle.
Edit new_exit(const Settings& settings, glm::dvec3 from, glm::dvec3 to);

}  // namespace throng::ui
