// The readers of each kind of plan file. They throw InputError, or std::invalid_argument.
#pragma once

#include "import/drawing.hpp"

namespace throng {

/// One or more geometries, with or without the SRID that PostGIS writes.
Drawing read_wkt_drawing(std::string_view text);

Drawing read_geojson_drawing(const std::string& text, const std::string& file, const std::string& asked_level);

/// What a DXF file's model space holds, in the form that snapshots keep: a line of JSON with the unit, the
/// hidden layers and the notes, then GeoJSON. In the first release that line was the unit alone.
std::string convert_dxf(const fs::path& path);
Drawing read_converted_dxf(const std::string& converted, const std::string& file);

/// Notes the first few of the entities that could not be read, and counts the rest.
void note_unreadable(const std::vector<std::string>& places_and_causes, Drawing& drawing);

}  // namespace throng
