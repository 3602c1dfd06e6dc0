// Sorts GeoJSON features by their layer and level.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

#include "import/plan_formats.hpp"
#include "import/text_lines.hpp"

namespace throng {
namespace {

/// GEOS 3.11 refuses a third coordinate.
void drop_heights(Json& node) {
  if (node.is_array() && node.size() > 2 && node[0].is_number()) {
    node.erase(node.begin() + 2, node.end());
  } else if (node.is_structured()) {
    std::ranges::for_each(node, drop_heights);
  }
}

/// Null where it is missing.
const Json& member_of(const Json& object, const char* key) {
  static const Json none;
  return object.contains(key) ? object[key] : none;
}

/// A list's items are joined by semicolons.
std::string property_text(const Json& value) {
  if (value.is_array()) {
    std::vector<std::string> items;
    std::ranges::transform(value, std::back_inserter(items), property_text);
    return fmt::format("{}", fmt::join(items, ";"));
  }
  if (value.is_string()) {
    return value.get<std::string>();
  }
  return value.is_null() ? "" : value.dump();
}

/// By its key in any letter case, as shapefiles have theirs in capitals.
std::string property_of(const Json& feature, const std::string& key) {
  for (const auto& [name, value] : member_of(feature, "properties").items()) {
    if (lower_case(name) == key && !property_text(value).empty()) {
      return property_text(value);
    }
  }
  return "";
}

/// "1", "1.0" and "+1" are one level.
std::string level_name(std::string_view text) {
  const std::string name(without_blanks(text));
  const std::optional<double> number = number_in(name, false);
  return number ? fmt::format("{}", *number + 0.0) : name;
}

/// As OpenStreetMap writes them: "0;1" is a list, and "-1-2" a range.
std::set<std::string> levels_in(std::string list) {
  static const std::regex range(R"((-?\d{1,3}) ?- ?(-?\d{1,3}))");
  std::set<std::string> levels;
  std::ranges::replace(list, ',', ';');
  for (const std::string& item : split_cells(list, ';')) {
    if (std::smatch ends; item.size() < 12 && std::regex_match(item, ends, range)) {
      const int first = std::stoi(ends[1]);
      const int last = std::stoi(ends[2]);
      for (int level = std::min(first, last); level <= std::max(first, last); ++level) {
        levels.insert(std::to_string(level));
      }
    } else if (!item.empty()) {
      levels.insert(level_name(item));
    }
  }
  return levels;
}

std::set<std::string> levels_of(const Json& feature) {
  return levels_in(property_of(feature, "level") + ";" + property_of(feature, "repeat_on"));
}

/// The levels asked for, or else the one with the most features. None stands for all features.
std::set<std::string> choose_levels(const Json& features, const std::string& asked, Drawing& drawing) {
  std::map<std::string, size_t> counts;
  for (const Json& feature : features) {
    std::ranges::for_each(levels_of(feature), [&](const std::string& level) { ++counts[level]; });
  }
  std::vector<std::string> names;
  std::ranges::transform(counts, std::back_inserter(names), [](const auto& level) { return level.first; });
  std::set<std::string> chosen = levels_in(asked);
  if (!std::ranges::all_of(chosen, [&](const std::string& level) { return counts.contains(level); })) {
    throw std::invalid_argument(fmt::format("has no level \"{}\"{}", asked, suggestion(asked, names)));
  }
  if (!chosen.empty() || counts.size() < 2) {
    return chosen;
  }
  const std::string& fullest =
      std::ranges::max_element(counts, {}, [](const auto& level) { return level.second; })->first;
  drawing.notes.push_back(
      fmt::format("has the levels {}; took {} (world.plan.level chooses)", fmt::join(names, ", "), fullest));
  return {fullest};
}

/// The member "crs" of GeoJSON's first edition, which GIS programs still write. PostGIS puts it in the
/// geometry.
void take_coordinate_system(const Json& object, Drawing& drawing) {
  const Json& crs = member_of(object, "crs");
  if (crs.is_null()) {
    return;
  }
  const Json& properties = member_of(crs, "properties");
  std::string code = crs.is_string() ? crs.get<std::string>() : plain_json(crs);
  for (const char* key : {"href", "urn", "name"}) {
    code = properties.contains(key) ? property_text(properties[key]) : code;
  }
  if (properties.contains("code")) {
    code = "EPSG:" + property_text(properties["code"]);
  }
  if (!drawing.coordinate_system.empty() && drawing.coordinate_system != code) {
    throw std::invalid_argument(fmt::format("names two coordinate systems, {} and {}",
                                            excerpt(drawing.coordinate_system), excerpt(code)));
  }
  drawing.coordinate_system = code;
}

Json features_in(Json root) {
  if (root.is_array()) {
    return root;
  }
  if (member_of(root, "features").is_array()) {
    return std::move(root["features"]);
  }
  return Json::array({std::move(root)});
}

}  // namespace

Drawing read_geojson_drawing(const std::string& text, const std::string& file, const std::string& asked_level) {
  Json root = parse_json(text, file);
  Drawing drawing;
  take_coordinate_system(root, drawing);
  Json features = features_in(std::move(root));
  const std::set<std::string> levels = choose_levels(features, asked_level, drawing);
  std::vector<std::string> unreadable;
  size_t number = 0;
  size_t elsewhere = 0;
  for (Json& feature : features) {
    ++number;
    if (!levels.empty() && !std::ranges::includes(levels_of(feature), levels)) {
      ++elsewhere;
      continue;
    }
    const bool is_bare = !feature.contains("geometry") && member_of(feature, "type") != "Feature";
    Json& geometry = is_bare ? feature : feature["geometry"];
    if (geometry.is_null()) {
      continue;
    }
    const std::string layer = property_of(feature, "layer");
    take_coordinate_system(geometry, drawing);
    drop_heights(geometry);
    try {
      Figures figures = read_geojson_geometry(geometry.dump());
      drawing.layers[layer].append(std::move(figures));
    } catch (const std::invalid_argument& error) {
      unreadable.push_back(fmt::format("feature {}: {}", number, error.what()));
    }
  }
  note_unreadable(unreadable, drawing);
  if (elsewhere > 0) {
    drawing.notes.push_back(
        fmt::format("skipped {} features that are not on level {}", elsewhere, fmt::join(levels, ";")));
  }
  return drawing;
}

}  // namespace throng
