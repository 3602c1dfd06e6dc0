// What the tests of plan files share.
#pragma once

#include "support.hpp"

namespace throng::test {

/// DXF from tags that are written as "code value", between commas.
inline std::string dxf_tags(std::string_view tags) {
  std::string text;
  while (!tags.empty()) {
    tags.remove_prefix(std::min(tags.find_first_not_of(" \n,"), tags.size()));
    const std::string_view tag = tags.substr(0, tags.find(','));
    tags.remove_prefix(tag.size());
    if (!tag.empty()) {
      text += fmt::format("{}\n{}\n", tag.substr(0, tag.find(' ')), tag.substr(tag.find(' ') + 1));
    }
  }
  return text;
}

struct DxfParts {
  std::string entities;
  std::string blocks{};
  std::string layers{};
  std::string header = "9 $INSUNITS, 70 6";

  [[nodiscard]] std::string text() const {
    return dxf_tags(fmt::format(
        "0 SECTION, 2 HEADER, {}, 0 ENDSEC, 0 SECTION, 2 TABLES, 0 TABLE, 2 LAYER, {}, 0 ENDTAB, 0 ENDSEC,"
        "0 SECTION, 2 BLOCKS, {}, 0 ENDSEC, 0 SECTION, 2 ENTITIES, {}, 0 ENDSEC, 0 EOF",
        header, layers, blocks, entities));
  }
};

inline std::string dxf_line(const std::string& layer, glm::dvec2 from, glm::dvec2 to) {
  return fmt::format("0 LINE, 8 {}, 10 {}, 20 {}, 11 {}, 21 {},", layer, from.x, from.y, to.x, to.y);
}

/// The floor of a scene with this plan file. `keys` are further ones of world.plan.
inline std::shared_ptr<const Floor> floor_from(const std::string& name, const std::string& bytes,
                                               Json keys = Json::object()) {
  write_file(scratch(name), bytes);
  keys["file"] = scratch(name);
  auto floor = Scenario(Json{{"world", {{"plan", keys}}}}).floor();
  fs::remove(scratch(name));
  return floor;
}

inline double floor_area(const std::shared_ptr<const Floor>& floor) { return size_of(floor->walkable()); }

inline double wall_length(const std::shared_ptr<const Floor>& floor) {
  double length = 0;
  for (const Chain& wall : floor->thin_walls) {
    for (size_t end = 1; end < wall.size(); ++end) {
      length += glm::distance(wall[end - 1], wall[end]);
    }
  }
  return length;
}

inline double distance_to(const std::vector<Chain>& chains, glm::dvec2 point) {
  double least = HUGE_VAL;
  for (const Chain& chain : chains) {
    for (size_t end = 1; end < chain.size(); ++end) {
      const glm::dvec2 along = chain[end] - chain[end - 1];
      const glm::dvec2 offset = point - chain[end - 1];
      const double share =
          std::clamp(glm::dot(offset, along) / std::max(glm::dot(along, along), 1e-30), 0.0, 1.0);
      least = std::min(least, glm::distance(offset, share * along));
    }
  }
  return least;
}

}  // namespace throng::test
