// Lays out what a DXF file's model space shows. GDAL gives each entity's shape, and the blocks are placed here.
#include <fmt/format.h>
#include <fmt/ranges.h>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/matrix_transform_2d.hpp>

#include "geometry/outlines.hpp"
#include "import/dxf_file.hpp"
#include "import/ogr.hpp"
#include "import/plan_formats.hpp"

namespace throng {
namespace {

constexpr std::array kDxfShapes = {"LINE",   "LWPOLYLINE", "POLYLINE", "MLINE", "ARC",   "CIRCLE", "ELLIPSE",
                                   "SPLINE", "HELIX",      "HATCH",    "SOLID", "TRACE", "3DFACE"};
constexpr std::array kDxfLabels = {"POINT",     "TEXT",        "MTEXT",         "ATTRIB",
                                   "ATTDEF",    "DIMENSION",   "ARC_DIMENSION", "LARGE_RADIAL_DIMENSION",
                                   "LEADER",    "MULTILEADER", "MLEADER",       "TOLERANCE",
                                   "ACAD_TABLE"};
constexpr double kMostDxfPoints = 5e6;
constexpr int kDeepestBlock = 100;

/// Why an entity has no shape in a plan, or nothing if it should have one.
std::string lack_of_shape(const DxfRecord& entity) {
  if (!entity.fault.empty()) {
    return entity.fault;
  }
  if (std::ranges::count(kDxfShapes, entity.type) == 0) {
    return "this kind of entity is not read; draw its outline as a polyline";
  }
  if (entity.type == "POLYLINE" && entity.has_flag(16 | 64)) {
    return "a polyface or polygon mesh is not read; draw its outline as a polyline";
  }
  if (entity.type == "SPLINE" && entity.text(10).empty()) {
    return "a spline with fit points alone is not read; convert it to a polyline";
  }
  return "";
}

bool is_on_print_sheet(const DxfRecord& entity) {
  return entity.number(67) == 1 || !(entity.text(410).empty() || lower_case(entity.text(410)) == "model");
}

/// A reference's columns and rows.
glm::dvec2 copies_of(const DxfRecord& insert) {
  return glm::max(glm::floor(glm::dvec2(insert.number(70), insert.number(71))), 1.0);
}

class DxfLayout {
 public:
  explicit DxfLayout(DxfFile file) : file_(std::move(file)) {
    read_shapes();
    if (points_in(file_.entities, 0) > kMostDxfPoints) {
      throw std::invalid_argument(fmt::format(
          "has more than {:.0f} points once its blocks are placed, which is the limit", kMostDxfPoints));
    }
    for (const DxfRecord& entity : file_.entities) {
      if (is_on_print_sheet(entity)) {
        on_sheets_ += entity.type == "VIEWPORT" ? 0 : 1;
        layer_of(entity, {});
      } else {
        place(entity, {});
      }
    }
    write_notes();
  }

  /// See convert_dxf.
  [[nodiscard]] std::string text() const {
    Json head = {
        {"unit", file_.unit}, {"hidden", Json::array()}, {"points", Json::object()}, {"notes", notes_}};
    Json features = Json::array();
    const auto coordinates = [](const std::vector<Chain>& chains) {
      Json all = Json::array();
      for (const Chain& chain : chains) {
        Json& points = all.emplace_back(Json::array());
        std::ranges::for_each(chain, [&](glm::dvec2 point) { points.push_back({point.x, point.y}); });
      }
      return all;
    };
    for (const auto& [key, figures] : placed_) {
      const DxfLayer& layer = file_.layers.at(key);
      const auto add = [&](const char* type, Json numbers) {
        features.push_back({{"properties", {{"layer", layer.name}}},
                            {"geometry", {{"type", type}, {"coordinates", std::move(numbers)}}}});
      };
      std::ranges::for_each(figures.areas, [&](const Polygon& area) { add("Polygon", coordinates(area)); });
      if (!figures.lines.empty()) {
        add("MultiLineString", coordinates(figures.lines));
      }
      head["points"][layer.name] = figures.points;
      if (layer.is_off || layer.is_frozen) {
        head["hidden"].push_back(layer.name);
      }
    }
    return plain_json(head) + "\n" + plain_json({{"features", std::move(features)}});
  }

 private:
  /// What the references around an entity make of it.
  struct Placement {
    glm::dmat3 transform{1.0};
    std::string layer = "0";       ///< that of entities on layer 0
    std::set<std::string> frozen;  ///< the references' layers that are
    int depth = 0;
  };

  struct Skipped {
    std::set<const DxfRecord*> entities;
    std::set<std::string> layers;
    const DxfRecord* first = nullptr;
  };

  /// GDAL gets each entity once and flat, on a layer named by its number.
  void read_shapes() {
    std::vector<const DxfRecord*> sent;
    std::string text = "0\nSECTION\n2\nENTITIES\n";
    const auto send = [&](const DxfRecord& entity) {
      if (!lack_of_shape(entity).empty()) {
        return;
      }
      fmt::format_to(std::back_inserter(text), "0\n{}\n8\n{}\n", entity.type, sent.size());
      for (const DxfTag& tag : entity.tags) {
        if (tag.code != 5 && tag.code != 6 && tag.code != 8 &&
            tag.code != 39) {  // handle, style, layer, height
          fmt::format_to(std::back_inserter(text), "{}\n{}\n", tag.code, tag.value);
        }
      }
      text += entity.type == "POLYLINE" ? "0\nSEQEND\n" : "";
      sent.push_back(&entity);
    };
    std::ranges::for_each(file_.entities, send);
    std::ranges::for_each(file_.blocks,
                          [&](const auto& block) { std::ranges::for_each(block.second.entities, send); });
    if (sent.empty()) {
      return;
    }
    OgrResult result = read_with_ogr(text + "0\nENDSEC\n0\nEOF\n", ".dxf");
    for (auto& [number, figures] : result.figures) {
      shapes_[sent.at(number)] = std::move(figures);
    }
    notes_ = std::move(result.warnings);
  }

  [[nodiscard]] const DxfBlock* block_of(const DxfRecord& entity) const {
    const auto found =
        entity.type == "INSERT" ? file_.blocks.find(lower_case(entity.text(2))) : file_.blocks.end();
    return found == file_.blocks.end() ? nullptr : &found->second;
  }

  static void check_depth(int depth) {
    if (depth > kDeepestBlock) {
      throw std::invalid_argument(fmt::format("has blocks nested more than {} deep", kDeepestBlock));
    }
  }

  /// Counts before anything is placed, since a few nested arrays make billions. Finds blocks that hold
  /// themselves.
  double points_in(const std::vector<DxfRecord>& entities, int depth) {
    check_depth(depth);
    double points = 0;
    for (const DxfRecord& entity : entities) {
      points += 1;
      if (const auto shape = shapes_.find(&entity); shape != shapes_.end()) {
        shape->second.for_each_chain([&](const Chain& chain) { points += static_cast<double>(chain.size()); });
      } else if (const DxfBlock* block = block_of(entity)) {
        if (block_points_.try_emplace(block).second) {
          const double inside = points_in(block->entities, depth + 1);
          block_points_[block] = inside;
        }
        if (const std::optional<double> inside = block_points_[block]) {
          points += copies_of(entity).x * copies_of(entity).y * (*inside + 1);
        } else {
          circular_.insert(&entity);
        }
      }
    }
    return points;
  }

  /// Its key. The layer can be named from now on, even if it comes to show nothing.
  std::string layer_of(const DxfRecord& entity, const Placement& around) {
    const std::string own = entity.text(8);
    std::string layer = own.empty() || own == "0" ? around.layer : lower_case(own);
    file_.layers.try_emplace(layer, DxfLayer{own.empty() ? layer : own});
    placed_.try_emplace(layer);
    return layer;
  }

  void place(const DxfRecord& entity, const Placement& around) {
    const std::string layer = layer_of(entity, around);
    // A frozen reference hides all that it holds. What lies on its layer is kept, since that can be named.
    const bool is_frozen_out = entity.type != "INSERT" && around.frozen.size() > around.frozen.count(layer);
    if (entity.number(60) != 0 || is_frozen_out) {
      ++hidden_;
    } else if (entity.type == "INSERT") {
      place_block(entity, layer, around);
    } else if (std::ranges::count(kDxfLabels, entity.type) > 0) {
      ++placed_[layer].points;
    } else if (const auto shape = shapes_.find(&entity); shape != shapes_.end()) {
      Figures figures = shape->second;
      figures.for_each_chain([&](Chain& chain) {
        std::ranges::for_each(chain,
                              [&](glm::dvec2& point) { point = around.transform * glm::dvec3(point, 1); });
      });
      placed_[layer].append(std::move(figures));
    } else {
      const std::string cause = lack_of_shape(entity);
      skip(entity, layer, cause.empty() ? "GDAL finds no shape in it" : cause);
    }
  }

  [[nodiscard]] std::string lack_of_block(const DxfRecord& insert) const {
    const DxfBlock* block = block_of(insert);
    const auto of_block = [&](const char* cause) {
      return fmt::format("the block {} {}", excerpt(insert.text(2)), cause);
    };
    if (!insert.fault.empty()) {
      return insert.fault;
    }
    if (block == nullptr) {
      return of_block("is not in the file");
    }
    if (!block->head.fault.empty()) {
      return of_block("cannot be read");
    }
    if (block->entities.empty() && block->head.has_flag(4)) {
      return of_block("is an external reference; bind it to the drawing");
    }
    if (circular_.contains(&insert)) {
      return of_block("holds itself");
    }
    if (std::hypot(insert.number(210), insert.number(220)) > 1e-6) {
      return "a block that is tilted out of the plan is not read; explode it";
    }
    return "";
  }

  void place_block(const DxfRecord& insert, const std::string& layer, const Placement& around) {
    if (const std::string cause = lack_of_block(insert); !cause.empty()) {
      skip(insert, layer, cause);
      return;
    }
    if (file_.clips.contains(insert.text(360))) {
      clipped_.insert(insert.text(2));
    }
    Placement inside{around.transform, layer, around.frozen, around.depth + 1};
    check_depth(inside.depth);
    if (file_.layers.at(layer).is_frozen) {
      inside.frozen.insert(layer);
    }
    // A plane that is seen from below has its x axis reversed.
    glm::dmat3 frame = glm::scale(around.transform, {insert.number(230, 1) < 0 ? -1 : 1, 1});
    frame = glm::rotate(glm::translate(frame, {insert.number(10), insert.number(20)}),
                        glm::radians(insert.number(50)));
    const DxfBlock& block = *block_of(insert);
    const glm::dvec2 scale(insert.number(41, 1), insert.number(42, 1));
    const glm::dvec2 spacing(insert.number(44), insert.number(45));
    const glm::dvec2 base(block.head.number(10), block.head.number(20));
    const glm::ivec2 copies = copies_of(insert);
    for (int copy = 0; copy < copies.x * copies.y; ++copy) {
      const glm::dvec2 offset = spacing * glm::dvec2(glm::ivec2(copy % copies.x, copy / copies.x));
      inside.transform = glm::translate(glm::scale(glm::translate(frame, offset), scale), -base);
      for (const DxfRecord& entity : block.entities) {
        if (entity.type != "ATTDEF") {  // only its copies, the ATTRIBs, show
          place(entity, inside);
        }
      }
    }
  }

  void skip(const DxfRecord& entity, const std::string& layer, const std::string& cause) {
    Skipped& kind = skipped_[{entity.type, cause}];
    kind.first = kind.first == nullptr ? &entity : kind.first;
    kind.entities.insert(&entity);
    kind.layers.insert(excerpt(file_.layers.at(layer).name));
  }

  void write_notes() {
    for (const auto& [kind, skipped] : skipped_) {
      const size_t count = skipped.entities.size();
      notes_.push_back(fmt::format("skipped {} {} on the layer{} {} ({}{}): {}", count, kind.first,
                                   skipped.layers.size() > 1 ? "s" : "", fmt::join(skipped.layers, ", "),
                                   count > 1 ? "the first at " : "",
                                   skipped.first->line > 0 ? fmt::format("line {}", skipped.first->line)
                                                           : "handle " + skipped.first->text(5),
                                   kind.second));
    }
    for (const std::string& block : clipped_) {
      notes_.push_back(fmt::format("took all of the block {}, though the drawing clips it", excerpt(block)));
    }
    if (on_sheets_ > 0) {
      notes_.push_back(fmt::format("skipped {} entities on print sheets", on_sheets_));
    }
    if (hidden_ > 0) {
      notes_.push_back(fmt::format("skipped {} hidden entities", hidden_));
    }
  }

  DxfFile file_;
  std::map<const DxfRecord*, Figures> shapes_;
  std::map<const DxfBlock*, std::optional<double>> block_points_;  ///< nothing while it is being counted
  std::set<const DxfRecord*> circular_;
  std::map<std::string, Figures> placed_;                           ///< by the layer's key
  std::map<std::pair<std::string, std::string>, Skipped> skipped_;  ///< by type and cause
  std::set<std::string> clipped_;
  std::vector<std::string> notes_;
  size_t on_sheets_ = 0;
  size_t hidden_ = 0;
};

}  // namespace

std::string convert_dxf(const fs::path& path) { return DxfLayout(read_dxf_file(read_file(path))).text(); }

Drawing read_converted_dxf(const std::string& converted, const std::string& file) {
  const size_t line_end = std::min(converted.find('\n'), converted.size());
  Drawing drawing = read_geojson_drawing(converted.substr(line_end), file, "");
  drawing.is_cad = true;
  try {
    const Json head = parse_json(converted.substr(0, line_end), file);
    drawing.unit = (head.is_object() ? head.at("unit") : head).get<double>();
    if (head.is_object()) {
      head.at("hidden").get_to(drawing.hidden_layers);
      for (const Json& note : head.at("notes")) {
        drawing.notes.push_back(note.get<std::string>());
      }
      for (const auto& [layer, points] : head.at("points").items()) {
        drawing.layers[layer].points = points.get<size_t>();
      }
    }
  } catch (const Json::exception&) {
    throw std::invalid_argument("the snapshot's copy of it is damaged");
  }
  // Ends that should meet differ by rounding: up to 0.1 mm, or a thousandth of a smaller unit.
  const double tolerance = std::min(1e-3, 1e-4 / (drawing.unit > 0 ? drawing.unit : 1));
  for (auto& [name, layer] : drawing.layers) {
    close_outlines(layer, tolerance);
  }
  return drawing;
}

}  // namespace throng
