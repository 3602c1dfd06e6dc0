#include "import/drawing.hpp"

#include <fmt/format.h>

#include "import/plan_formats.hpp"

namespace throng {

std::optional<std::string> find_layer(const std::map<std::string, Figures>& layers, const std::string& name) {
  if (layers.contains(name)) {
    return name;
  }
  const auto found =
      std::ranges::find(layers, lower_case(name), [](const auto& layer) { return lower_case(layer.first); });
  return found == layers.end() ? std::nullopt : std::optional(found->first);
}

void note_unreadable(const std::vector<std::string>& places_and_causes, Drawing& drawing) {
  constexpr size_t kMostNamed = 10;
  for (size_t index = 0; index < std::min(places_and_causes.size(), kMostNamed); ++index) {
    drawing.notes.push_back("skipped " + places_and_causes[index]);
  }
  if (places_and_causes.size() > kMostNamed) {
    drawing.notes.push_back(
        fmt::format("skipped {} more that cannot be read", places_and_causes.size() - kMostNamed));
  }
}

bool is_plan_file(const fs::path& file) {
  return std::ranges::count(std::array{".wkt", ".geojson", ".dxf", ".png", ".jpg", ".jpeg", ".bmp"},
                            extension_of(file)) > 0;
}

Drawing read_drawing(const PlanSource& source, Assets& assets) {
  const std::string& name = source.file.path;
  const std::string file = assets.path_of(name).string();
  const std::string extension = extension_of(name);
  if (name.empty() || extension == ".wkt" || extension == ".txt") {
    return read_wkt_drawing(name.empty() ? source.wkt : assets.get(name));
  }
  if (extension == ".geojson" || extension == ".json") {
    return read_geojson_drawing(assets.get(name), file, source.level);
  }
  if (extension == ".dxf") {
    return read_converted_dxf(assets.get(name, convert_dxf), file);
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
