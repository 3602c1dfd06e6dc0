// The structure of a DXF file, as text or binary: its unit, layers, blocks and entities. GDAL reports too
// little of it to tell what a drawing shows, or which entity it could not read.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace throng {

/// A group code, which says what the value means, and the value as text.
struct DxfTag {
  int code;
  std::string value;
};

/// A tag of code 0 and those that follow it. A POLYLINE holds its vertices' too.
struct DxfRecord {
  std::string type;
  size_t line = 0;  ///< 0 in a binary file
  std::vector<DxfTag> tags;
  std::string fault;  ///< why it cannot be read, if it cannot

  /// The first value with that code.
  [[nodiscard]] std::string text(int code) const;
  [[nodiscard]] double number(int code, double otherwise = 0) const;
  /// Whether the flags in code 70 have one of these bits.
  [[nodiscard]] bool has_flag(unsigned bits) const;
};

/// An entry of the layer table. What lies on a layer that is off or frozen is not shown in CAD.
struct DxfLayer {
  std::string name;
  bool is_off = false;
  bool is_frozen = false;
};

/// A named group of entities, which INSERT entities place in the drawing.
struct DxfBlock {
  DxfRecord head;
  std::vector<DxfRecord> entities;
};

/// The names of layers and blocks are in UTF-8. Letter case means nothing in them, so the keys are in lower
/// case.
struct DxfFile {
  double unit = 0;  ///< m; 0 if it names none
  std::map<std::string, DxfLayer> layers;
  std::map<std::string, DxfBlock> blocks;
  std::vector<DxfRecord> entities;
  std::set<std::string> clips;  ///< the handles of the dictionaries by which a block reference is clipped
};

/// Throws std::invalid_argument.
DxfFile read_dxf_file(std::string_view bytes);

}  // namespace throng
