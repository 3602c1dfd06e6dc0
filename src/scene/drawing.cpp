#include "scene/drawing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "params/json.hpp"
#include "params/problems.hpp"
#include "params/process.hpp"

namespace throng {
namespace {

void append(Figures& to, Figures from) {
  std::ranges::move(from.areas, std::back_inserter(to.areas));
  std::ranges::move(from.lines, std::back_inserter(to.lines));
  to.points += from.points;
}

/// One or more geometries, with or without the SRID that PostGIS writes.
Drawing from_wkt(const std::string& bytes) {
  const std::string text(without_byte_order_mark(bytes));
  Drawing drawing;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : (text[at] == ')' ? -1 : 0);
    if (depth > 32) {
      throw std::invalid_argument("nested more than 32 levels deep");
    }
    if (depth == 0 && text[at] == ')') {
      append(drawing.layers[""], read_wkt(text.substr(start, at + 1 - start)));
    }
    start = depth == 0 && (text[at] == ')' || text[at] == ';') ? at + 1 : start;
  }
  if (text.find_first_not_of(" \t\r\n", start) != std::string::npos) {
    append(drawing.layers[""], read_wkt(text.substr(start)));
  }
  return drawing;
}

/// GEOS 3.11 refuses a third coordinate.
void flatten(Json& node) {
  if (node.is_array() && node.size() > 2 && node[0].is_number()) {
    node.erase(node.begin() + 2, node.end());
  } else if (node.is_structured()) {
    std::ranges::for_each(node, flatten);
  }
}

std::string property(const Json& feature, const char* key) {
  const Json value = feature.contains("properties") && feature["properties"].contains(key)
                         ? feature["properties"][key]
                         : Json();
  return value.is_string() ? value.get<std::string>() : (value.is_null() ? "" : value.dump());
}

/// The level asked for, or else the one with the most features.
std::string choose_level(const Json& features, const std::string& asked, Drawing& drawing) {
  std::map<std::string, size_t> levels;
  for (const Json& feature : features) {
    ++levels[property(feature, "level")];
  }
  levels.erase("");
  std::vector<std::string> names;
  std::ranges::transform(levels, std::back_inserter(names), [](const auto& level) { return level.first; });
  if (!asked.empty() && !levels.contains(asked)) {
    throw std::invalid_argument(fmt::format("has no level \"{}\"{}", asked, suggestion(asked, names)));
  }
  if (!asked.empty() || levels.size() < 2) {
    return asked;
  }
  std::string fullest =
      std::ranges::max_element(levels, {}, [](const auto& level) { return level.second; })->first;
  drawing.notes.push_back(
      fmt::format("has the levels {}; took {} (world.plan.level chooses)", fmt::join(names, ", "), fullest));
  return fullest;
}

Drawing from_geojson(const std::string& text, const std::string& file, const std::string& asked_level) {
  Json root = parse_json(text, file);
  const bool is_mercator = root.contains("crs") &&
                           std::regex_search(plain_json(root["crs"]).substr(0, 200), std::regex("3857|900913"));
  Json features = root.contains("features")
                      ? std::move(root["features"])
                      : Json::array({root.contains("geometry") ? root : Json{{"geometry", root}}});
  Drawing drawing;
  drawing.is_mercator = is_mercator;
  const std::string level = choose_level(features, asked_level, drawing);
  size_t number = 0;
  size_t elsewhere = 0;
  for (Json& feature : features) {
    ++number;
    if (!level.empty() && property(feature, "level") != level) {
      ++elsewhere;
    } else if (feature.contains("geometry") && !feature["geometry"].is_null()) {
      flatten(feature["geometry"]);
      try {
        append(drawing.layers[property(feature, "layer") + property(feature, "Layer")],
               read_geojson_geometry(feature["geometry"].dump()));
      } catch (const std::invalid_argument& error) {
        throw InputError(file, fmt::format("feature {}", number), error.what());
      }
    }
  }
  if (elsewhere > 0) {
    drawing.notes.push_back(fmt::format("skipped {} features that are not on level {}", elsewhere, level));
  }
  return drawing;
}

/// Metres to the unit that a DXF header names, or 0.
double dxf_unit(const std::string& text) {
  const std::map<std::string, double> units = {
      {"1", 0.0254}, {"2", 0.3048}, {"3", 1609.344},      {"4", 0.001}, {"5", 0.01},
      {"6", 1},      {"7", 1000},   {"10", 0.9144},       {"13", 1e-6}, {"14", 0.1},
      {"15", 10},    {"16", 100},   {"21", 1200.0 / 3937}};
  const std::string entry = text.substr(std::min(text.find("$INSUNITS"), text.size()), 40);
  std::smatch match;
  return std::regex_search(entry, match, std::regex(R"(\s70\s+(\d+))")) && units.contains(match[1])
             ? units.at(match[1])
             : 0;
}

/// The unit on the first line, then the GeoJSON.
std::string convert_dxf(const fs::path& path) {
  const double unit = dxf_unit(read_file(path));
  Process converter({"ogr2ogr", "-f", "GeoJSON", "-dim", "XY", "/vsistdout/", fs::absolute(path).string()});
  if (!converter.wait()) {
    const std::string errors = converter.errors();
    throw InputError(
        path.string(), "",
        "ogr2ogr could not read it as DXF: " + errors.substr(0, errors.find(" with the following")));
  }
  return fmt::format("{}\n{}", unit, converter.output());
}

Drawing from_dxf(const std::string& converted, const std::string& file) {
  const size_t line_end = converted.find('\n');
  Drawing drawing = from_geojson(converted.substr(line_end), file, "");
  drawing.unit = parse_json(converted.substr(0, line_end), file).get<double>();
  drawing.is_cad = true;
  for (auto& [name, layer] : drawing.layers) {
    std::vector<Chain> loose;
    std::vector<Chain> open;
    const auto sort_out = [&layer = layer](Chain& line, std::vector<Chain>& rest) {
      // A circle's ends differ by rounding.
      if (line.size() > 3 &&
          glm::distance(line.front(), line.back()) < 1e-6 * glm::distance(line[0], line[1]) + 1e-12) {
        line.back() = line.front();
        layer.areas.push_back({line});
      } else {
        rest.push_back(line);
      }
    };
    std::ranges::for_each(layer.lines, [&](Chain& line) { sort_out(line, loose); });
    std::ranges::for_each(loose = join_lines(loose), [&](Chain& line) { sort_out(line, open); });
    layer.lines = open;
  }
  return drawing;
}

}  // namespace

bool is_plan_file(const fs::path& file) {
  return std::ranges::count(std::array{".wkt", ".geojson", ".dxf", ".png", ".jpg", ".jpeg", ".bmp"},
                            extension_of(file)) > 0;
}

Drawing read_drawing(const PlanSource& source, Assets& assets) {
  const std::string& name = source.file.path;
  const std::string file = assets.path_of(name).string();
  const std::string extension = extension_of(name);
  if (name.empty() || extension == ".wkt" || extension == ".txt") {
    return from_wkt(name.empty() ? source.wkt : assets.get(name));
  }
  if (extension == ".geojson" || extension == ".json") {
    return from_geojson(assets.get(name), file, source.level);
  }
  if (extension == ".dxf") {
    return from_dxf(assets.get(name, convert_dxf), file);
  }
  if (!is_plan_file(name)) {
    throw std::invalid_argument("is no kind of plan; expected .wkt, .geojson, .dxf, .png, .jpg or .bmp");
  }
  if (!source.scale) {
    throw std::invalid_argument("an image needs world.plan.scale, in metres to a pixel");
  }
  Drawing drawing;
  drawing.layers[""].areas = trace_image(assets.get(name));
  drawing.is_image = true;
  return drawing;
}

}  // namespace throng
