#include "importer/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "base/helper_python.hpp"
#include "base/process.hpp"
#include "base/resources.hpp"
#include "import/plan_units.hpp"

namespace throng {
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_((fs::absolute(fs::temp_directory_path()) / "throng-XXXXXX").string()) {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
    }
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  [[nodiscard]] fs::path path() const { return path_; }

 private:
  std::string path_;
};

Json ask_reader(const Json& request, const std::string& file) {
  const TemporaryFolder folder;
  fs::create_directory(folder.path() / "importer");
  for (const auto& [name, bytes] : resources()) {
    if (name.starts_with("python/importer/")) {
      write_file(folder.path() / "importer" / fs::path(name).filename(), bytes);
    }
  }
  // The folder takes the place of the current one, whose files must not pass for modules.
  Process reader({helper_python(), "-c",
                  "import sys; sys.path[0] = sys.argv[1]; from importer.main import main; main()",
                  folder.path().string(), file});
  static_cast<void>(reader.feed(plain_json(request)));
  if (!reader.wait()) {
    std::string errors = reader.errors();
    errors.erase(errors.find_last_not_of('\n') + 1);
    throw InputError(file, "",
                     "cannot be read: " + (errors.empty() ? "the reader ended without a word"
                                                          : errors.substr(errors.rfind('\n') + 1)));
  }
  Json answer = parse_json(read_file(folder.path() / "answer.json"), file);
  if (answer.contains("missing")) {
    throw std::runtime_error(fmt::format("Importing needs the Python package {}. Install it with:\n  {}",
                                         answer["missing"].get<std::string>(),
                                         command_to_install("ifcopenshell pyproj shapely")));
  }
  if (answer.contains("refusal")) {
    throw InputError(file, "", answer["refusal"].get<std::string>());
  }
  return answer;
}

Json points_json(const Chain& chain) {
  Json points = Json::array();
  std::ranges::for_each(chain, [&](glm::dvec2 point) { points.push_back({point.x, point.y}); });
  return points;
}

/// Adds a storey's figures to the request, in metres. Storeys in degrees all take the origin of the first.
void add_drawing(const fs::path& file, PlanSource& source, Json& request, std::vector<std::string>& notes) {
  Assets assets(".");
  source.file.path = file.string();
  Drawing drawing = read_drawing(source, assets);
  if (const auto projection = convert_to_metres(drawing, source); projection && !source.origin) {
    source.origin = {{projection->origin, 0}, 2};
  }
  for (const auto& [name, layer] : drawing.layers) {
    const auto add = [&](const char* type, Json coordinates, const char* otherwise) {
      request["figures"].push_back(
          {{"type", type},
           {"coordinates", std::move(coordinates)},
           {"tags",
            {{"layer", name.empty() ? std::string(otherwise) + "s" : name},
             {"level", std::to_string(request["names"].size())},
             {"throng:otherwise", drawing.hidden_layers.contains(name) ? "skip" : otherwise}}}});
    };
    for (const Polygon& polygon : layer.areas) {
      Json rings = Json::array();
      std::ranges::transform(polygon, std::back_inserter(rings), points_json);
      add("Polygon", rings, drawing.is_cad ? "wall" : "floor");
    }
    std::ranges::for_each(layer.lines,
                          [&](const Chain& line) { add("LineString", points_json(line), "wall"); });
  }
  request["names"].push_back(file.stem().string());
  request["unit"] = source.scale.value_or(drawing.unit > 0 ? drawing.unit : 1);
  std::ranges::for_each(
      drawing.notes, [&](const std::string& note) { notes.push_back(file.filename().string() + ": " + note); });
}

/// "ifc", "osm" or "geojson" for a file that may hold a whole building, and else "drawings".
std::string format_of(const fs::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".ifc" || extension == ".ifczip" || extension == ".osm") {
    return extension.substr(1, 3);
  }
  return extension == ".geojson" || extension == ".json" ? "geojson" : "drawings";
}

/// Scenarios call these keys world.plan.KEY.
std::string with_options(std::string text) {
  constexpr std::string_view kKey = "world.plan.scale";
  const size_t at = text.find(kKey);
  return at == std::string::npos ? text : text.replace(at, kKey.size(), "--scale");
}

}  // namespace

bool is_building_file(const fs::path& file) {
  if (format_of(file) != "geojson") {
    return format_of(file) != "drawings";
  }
  const Json root = fs::is_regular_file(file) ? Json::parse(std::ifstream(file), nullptr, false) : Json();
  std::set<std::string> levels;
  for (const Json& feature : root.contains("features") ? root["features"] : Json::array()) {
    for (const char* key : {"level", "LEVEL"}) {
      if (feature.contains("properties") && feature["properties"].contains(key)) {
        levels.insert(plain_json(feature["properties"][key]));
      }
    }
  }
  return levels.size() > 1;
}

Json read_draft(const ImportSource& source) {
  const std::string first = source.files.front().string();
  for (const fs::path& file : source.files) {
    if (!fs::is_regular_file(file) || !std::ifstream(file)) {
      throw InputError(file.string(), "",
                       fs::exists(file) ? "cannot be read" : "cannot be read: there is no such file");
    }
    if (format_of(file) == "drawings" && !is_plan_file(file)) {
      throw InputError(
          file.string(), "",
          "cannot be imported; expected .ifc, .ifczip, .osm, .geojson, .dxf, .wkt, .png, .jpg or .bmp");
    }
    if (source.files.size() > 1 && is_building_file(file)) {
      throw InputError(file.string(), "", "holds a whole building, and must be imported alone");
    }
  }
  const std::string format = source.files.size() > 1 ? "drawings" : format_of(first);
  if (format == "ifc" ? source.storey_height.has_value() : format != "drawings" && source.scale) {
    throw InputError(first, format == "ifc" ? "--storey-height" : "--scale",
                     "does not apply, since the file gives it");
  }
  Json request = {{"format", format},
                  {"roles", source.roles},
                  {"names", Json::array()},
                  {"figures", Json::array()},
                  {"scale", source.scale ? Json(*source.scale) : Json()},
                  {"storey_height", source.storey_height ? Json(*source.storey_height) : Json()}};
  std::vector<std::string> notes;
  PlanSource plan;
  plan.scale = source.scale;
  for (const fs::path& file : std::span(source.files).first(format == "drawings" ? source.files.size() : 0)) {
    try {
      add_drawing(file, plan, request, notes);
    } catch (const std::invalid_argument& error) {
      throw InputError(file.string(), "", with_options(error.what()));
    }
  }
  Json draft = ask_reader(request, first);
  std::ranges::transform(notes, std::back_inserter(draft["notes"]), with_options);
  return draft;
}

}  // namespace throng
