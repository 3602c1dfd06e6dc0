// CSV output.
#pragma once

#include "sim/simulation.hpp"

namespace throng {

/// Quoted where needed, and with an apostrophe before what a spreadsheet would run as a formula.
std::string csv_text(const std::string& text);

/// The crowds' names as CSV cells.
std::vector<std::string> crowd_cells(const Settings& settings);

/// `id,crowd,x,y,z,vx,vy,vz` for the living and for the vertices of strands and meshes, by id.
void write_state(const fs::path& file, const Simulation& simulation);

}  // namespace throng
