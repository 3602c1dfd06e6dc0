// One random place, written in every format and drawn in other ways, gives the same floor and walls.
#include <fmt/ranges.h>

#include <numbers>
#include <random>

#include "plan_support.hpp"

namespace throng::test {
namespace {

enum class PlaceRole : uint8_t { floor, obstacle, wall };

struct PlaceFigure {
  PlaceRole role;
  Chain points;
};

/// A star-shaped hall with pillars and walls, each in a cell of its own, so that its figures are plain sums.
struct RandomPlace {
  explicit RandomPlace(std::mt19937& random) {
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    const auto star = [&](glm::dvec2 centre, int corners, double radius, double sign) {
      Chain ring;
      for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        ring.push_back(centre + between(radius, 1.4 * radius) * glm::dvec2(std::cos(angle), std::sin(angle)));
      }
      ring.push_back(ring.front());
      for (size_t end = 1; end < ring.size(); ++end) {
        area += sign * (ring[end - 1].x * ring[end].y - ring[end].x * ring[end - 1].y) / 2;
      }
      return ring;
    };
    figures.push_back({PlaceRole::floor, star({0, 0}, 12, 20, 1)});
    for (int cell = 0; cell < 16; ++cell) {
      const glm::dvec2 centre(glm::ivec2(cell % 4, cell / 4) * 6 - 9);
      if (random() % 2 == 0) {
        figures.push_back({PlaceRole::obstacle, star(centre, 3 + cell % 5, 1.5, -1)});
        continue;
      }
      Chain wall;
      for (const double x : {-2.0, 0.0, 2.0}) {
        wall.push_back(centre + glm::dvec2(x, between(-2, 2)));
      }
      length += glm::distance(wall[0], wall[1]) + glm::distance(wall[1], wall[2]);
      figures.push_back({PlaceRole::wall, wall});
    }
  }

  std::vector<PlaceFigure> figures;
  double area = 0;
  double length = 0;
};

using LayerNames = std::array<std::string, 3>;

std::string place_as_wkt(const std::vector<PlaceFigure>& figures) {
  std::vector<std::string> rings;
  std::string text;
  for (const auto& [role, points] : figures) {
    std::vector<std::string> pairs;
    std::ranges::for_each(points, [&](glm::dvec2 at) { pairs.push_back(fmt::format("{} {}", at.x, at.y)); });
    const std::string list = fmt::format("({})", fmt::join(pairs, ", "));
    if (role == PlaceRole::wall) {
      text += "LINESTRING " + list + "\n";
    } else {
      rings.insert(role == PlaceRole::floor ? rings.begin() : rings.end(), list);
    }
  }
  return fmt::format("{}POLYGON ({})", text, fmt::join(rings, ", "));
}

std::string place_as_geojson(const std::vector<PlaceFigure>& figures, const LayerNames& layers) {
  Json features = Json::array();
  for (const auto& [role, points] : figures) {
    Json list = Json::array();
    std::ranges::for_each(points, [&](glm::dvec2 at) { list.push_back({at.x, at.y}); });
    const bool is_line = role == PlaceRole::wall;
    features.push_back({{"properties", {{"layer", layers[static_cast<size_t>(role)]}}},
                        {"geometry",
                         {{"type", is_line ? "LineString" : "Polygon"},
                          {"coordinates", is_line ? list : Json::array({list})}}}});
  }
  return Json{{"features", features}}.dump();
}

/// In millimetres. Each figure is a polyline or loose lines, in model space or in a block.
std::string place_as_dxf(const std::vector<PlaceFigure>& figures, const LayerNames& layers,
                         std::mt19937& random, const std::string& reference = "") {
  DxfParts parts{"", "", "", "9 $ACADVER, 1 AC1032, 9 $INSUNITS, 70 4"};
  for (const auto& [role, points] : figures) {
    const bool in_block = !reference.empty() || random() % 2 == 0;
    const std::string& own = layers[static_cast<size_t>(role)];
    const std::string layer = in_block && random() % 2 == 0 ? "0" : own;
    std::string tags;
    if (random() % 2 == 0) {
      tags = fmt::format("0 LWPOLYLINE, 8 {}, 90 {},", layer, points.size());
      std::ranges::for_each(
          points, [&](glm::dvec2 at) { tags += fmt::format("10 {}, 20 {},", 1e3 * at.x, 1e3 * at.y); });
    } else {
      for (size_t end = 1; end < points.size(); ++end) {
        const size_t reversed = random() % 2;
        tags += dxf_line(layer, 1e3 * points[end - reversed], 1e3 * points[end - 1 + reversed]);
      }
    }
    if (in_block) {
      const size_t name = parts.blocks.size();
      parts.blocks += fmt::format("0 BLOCK, 2 b{}, {} 0 ENDBLK,", name, tags);
      tags = fmt::format("0 INSERT, 2 b{}, 8 {}, {},", name, layer == "0" ? own : "other", reference);
    }
    parts.entities += tags;
  }
  return parts.text();
}

void expect_same_place(const std::shared_ptr<const Floor>& floor, const RandomPlace& place,
                       const std::vector<PlaceFigure>& drawn) {
  EXPECT_NEAR(floor_area(floor), place.area, 1e-5);
  EXPECT_NEAR(wall_length(floor), place.length, 1e-5);
  ASSERT_EQ(floor->outline.size(), 1);
  for (const auto& [role, points] : drawn) {
    const std::vector<Chain>& ours = role == PlaceRole::wall ? floor->thin_walls : floor->outline[0];
    for (size_t end = 1; end < points.size(); ++end) {
      EXPECT_LT(distance_to(ours, (points[end - 1] + points[end]) / 2.0), 1e-6);
    }
  }
}

TEST(SamePlace, AsWktDxfAndGeojsonTurnedMirroredMovedRenamedAndReordered) {
  const char* asked = std::getenv("THRONG_SEEDS");
  for (int seed = 0; seed < (asked != nullptr ? std::stoi(asked) : 25); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const RandomPlace place(random);
    const double degrees = seed % 4 == 0 ? 0 : std::uniform_real_distribution(0.0, 360.0)(random);
    const double mirror = seed % 2 == 0 ? 1 : -1;
    const glm::dvec2 shift = seed % 3 == 0 ? glm::dvec2(0.0) : glm::dvec2(32'467'828.25, -5'600'000.5);
    const glm::dvec2 turn(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
    std::vector<PlaceFigure> drawn = place.figures;
    for (PlaceFigure& figure : drawn) {
      for (glm::dvec2& at : figure.points) {
        at = shift + mirror * at.x * turn + at.y * glm::dvec2(-turn.y, turn.x);
      }
      if (random() % 2 == 0) {
        std::ranges::reverse(figure.points);
      }
    }
    std::ranges::shuffle(drawn, random);
    LayerNames layers = {"walkable", "obstacles", "walls"};
    Json keys = Json::object();
    if (seed % 5 != 0) {
      layers = {"Fußboden", "Колонны", "壁 exit"};
      std::ranges::shuffle(layers, random);
      keys = {{"walkable", {layers[0]}}, {"obstacles", {layers[1]}}, {"walls", {layers[2]}}};
    }
    const std::string reference =
        fmt::format("10 {}, 20 {}, 50 {}, 41 {}", 1e3 * shift.x, 1e3 * shift.y, degrees, mirror);
    expect_same_place(floor_from("p.wkt", place_as_wkt(drawn)), place, drawn);
    expect_same_place(floor_from("p.geojson", place_as_geojson(drawn, layers), keys), place, drawn);
    expect_same_place(floor_from("p.dxf", place_as_dxf(drawn, layers, random), keys), place, drawn);
    expect_same_place(floor_from("p.dxf", place_as_dxf(place.figures, layers, random, reference), keys), place,
                      drawn);
  }
}

}  // namespace
}  // namespace throng::test
