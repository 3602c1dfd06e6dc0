// GDAL's ogr2ogr, which turns curves into chains of points. It runs as a program, because the library takes
// longer to load than most scenes do.
#pragma once

#include <map>

#include "geometry/polygons.hpp"

namespace throng {

/// The geometry that ogr2ogr could convert, and what it said about the rest.
struct OgrResult {
  std::map<size_t, Figures> figures;  ///< by the number in the field "Layer"; what failed is missing
  std::vector<std::string> warnings;  ///< GDAL's own
};

/// Reads `text` as a file with that extension would be. Throws std::invalid_argument.
OgrResult read_with_ogr(const std::string& text, const std::string& extension,
                        const std::vector<std::string>& options = {});

}  // namespace throng
