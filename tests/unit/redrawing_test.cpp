// One place, drawn in other ways, must give the same answer within the spread of seeds.
#include <fmt/ranges.h>

#include <numeric>

#include "dice.hpp"
#include "placing.hpp"
#include "support.hpp"
#include "verify/layouts.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Redrawn);

enum class ExitDrawn : uint8_t { beyond, in_doorway, over_jambs, on_outline };

struct Draughtsman {
  double angle = 0;
  bool mirrored = false;
  glm::dvec2 shift{0.0};
  std::string prefix = {};  ///< of every name
  bool reordered = false;
  bool cuts_walls = false;
  ExitDrawn exit = ExitDrawn::beyond;
  std::string format = "wkt";
};

/// A room with a pillar and one door, and two crowds in it.
class RandomRoom {
 public:
  explicit RandomRoom(uint32_t seed) {
    Dice dice(seed);
    size_ = {dice.between(6, 9), dice.between(5, 7)};
    door_ = dice.between(1, 3);
    width_ = dice.between(0.9, 1.4);
    pillar_ = {dice.between(2, 3.5), dice.between(2, 3.5)};
  }

  [[nodiscard]] Scenario drawn_by(const Draughtsman& way) const {
    const auto [x, y, low, high] = std::array{size_.x, size_.y, door_, door_ + width_};
    Chain outline = {{0, 0}, {x, 0}, {x, y}, {0, y}, {0, 0}};
    if (way.exit != ExitDrawn::on_outline) {
      outline.insert(outline.begin() + 2, {{x, low},
                                           {x + 0.2, low},
                                           {x + 0.2, 0},
                                           {x + 4, 0},
                                           {x + 4, y},
                                           {x + 0.2, y},
                                           {x + 0.2, high},
                                           {x, high}});
    }
    const std::array exits = {rectangle({x + 3, 0}, {x + 4, y}), rectangle({x, low}, {x + 0.2, high}),
                              rectangle({x - 0.4, low - 0.3}, {x + 0.6, high + 0.3}),
                              rectangle({x - 0.1, low}, {x + 0.5, high})};
    const auto shape = [&](const Polygon& polygon) {
      return Json{{"polygon", points(way, Chain(polygon[0].begin(), polygon[0].end() - 1))}};
    };
    const std::string out = way.prefix + "out";
    Json crowds = {{{"name", way.prefix + "quick"},
                    {"count", 30},
                    {"spawn", shape(rectangle({0, 0}, {x - 1, y}))},
                    {"walk", {{"goal", out}}}},
                   {{"name", way.prefix + "slow"},
                    {"count", 20},
                    {"spawn", shape(rectangle({0, 0}, {x / 2, y}))},
                    {"walk", {{"goal", out}, {"speed", 1}}}}};
    if (way.reordered) {
      std::swap(crowds[0], crowds[1]);
    }
    const fs::path plan = scratch("redrawn." + way.format);
    write_file(plan, plan_text(way, {points(way, redrawn(way, outline)),
                                     points(way, redrawn(way, rectangle(pillar_, pillar_ + 0.6)[0]))}));
    Json source = {{"file", plan.string()}, {"coordinates", "metres"}};
    if (way.format == "dxf") {
      source.update({{"walkable", "walkable"}, {"obstacles", "obstacles"}});
    }
    Scenario scenario(
        Json{{"duration", 200},
             {"world", {{"plan", source}}},
             {"zones", {{out, shape(exits[static_cast<size_t>(way.exit)])}}},
             {"measures", {{way.prefix + "door", {{"line", points(way, {{x, low}, {x, high}})}}}}},
             {"crowds", crowds}});
    fs::remove(plan);
    return scenario;
  }

 private:
  static Json points(const Draughtsman& way, const Chain& chain) {
    Json all;
    for (glm::dvec2 point : chain) {
      point.y = way.mirrored ? -point.y : point.y;
      all.push_back({way.shift.x + point.x * std::cos(way.angle) - point.y * std::sin(way.angle),
                     way.shift.y + point.x * std::sin(way.angle) + point.y * std::cos(way.angle)});
    }
    return all;
  }

  static Chain redrawn(const Draughtsman& way, const Chain& ring) {
    Chain all = {ring.front()};
    for (size_t end = 1; end < ring.size(); ++end) {
      if (way.cuts_walls) {
        all.push_back(glm::mix(ring[end - 1], ring[end], 0.37));
      }
      all.push_back(ring[end]);
    }
    return way.reordered ? Chain(all.rbegin(), all.rend()) : all;
  }

  static std::string plan_text(const Draughtsman& way, const std::array<Json, 2>& rings) {
    if (way.format == "geojson") {
      const Json geometry = {{"type", "Polygon"}, {"coordinates", rings}};
      return Json{{"type", "Feature"}, {"properties", Json::object()}, {"geometry", geometry}}.dump();
    }
    const auto listed = [](const Json& ring, fmt::format_string<double, double> pattern,
                           const char* separator) {
      std::vector<std::string> corners;
      std::ranges::for_each(ring, [&](const Json& at) {
        corners.push_back(fmt::format(pattern, at[0].get<double>(), at[1].get<double>()));
      });
      return fmt::format("{}", fmt::join(corners, separator));
    };
    if (way.format == "wkt") {
      return fmt::format("POLYGON (({}), ({}))", listed(rings[0], "{} {}", ", "),
                         listed(rings[1], "{} {}", ", "));
    }
    const auto polyline = [&](const char* layer, const Json& ring) {
      return fmt::format("0\nLWPOLYLINE\n8\n{}\n90\n{}\n70\n1\n{}", layer, ring.size(),
                         listed(ring, "10\n{}\n20\n{}\n", ""));
    };
    return "0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n6\n0\nENDSEC\n0\nSECTION\n2\nENTITIES\n" +
           polyline("walkable", rings[0]) + polyline("obstacles", rings[1]) + "0\nENDSEC\n0\nEOF\n";
  }

  glm::dvec2 size_{0.0};
  double door_ = 0;
  double width_ = 0;
  glm::dvec2 pillar_{0.0};
};

TEST(AbuttingRooms, AreOneFloorAtAnyAngle) {
  for (uint32_t seed = 0; seed < seeds_to_try(); ++seed) {
    const Scenario scenario(
        Placing(seed).layout({{-10, 0, 2, 4}, {2, 1.5, 5, 2.5}}, 1, {-10, 0, 0, 4}, {4, 1.5, 5, 2.5}));
    const Area floor = scenario.floor()->walkable();
    ASSERT_EQ(floor.size(), 1) << seed;
    EXPECT_EQ(simplified(floor, 1e-3)[0][0].size(), 9) << seed;
    EXPECT_NEAR(size_of(floor), 51, 1e-3);
  }
}

TEST_P(Redrawn, APlaceEmptiesInTheSameTimeHoweverItIsDrawn) {
  // When the door's line has counted the last but one, over some seeds.
  const auto times = [](const Scenario& scenario, int seeds) {
    std::vector<double> all;
    Simulation run(scenario, backend().make());
    for (int seed = 1; seed <= seeds; ++seed) {
      run.restart(scenario.edited({{"seed", seed}}));
      const Summary summary = finish(run);
      const LineFigures& door = summary.measures.lines[0];
      EXPECT_EQ(door.count, 50);
      EXPECT_THAT(summary.warnings, testing::IsEmpty());
      all.push_back(
          summary.measures.times.at(std::ranges::lower_bound(door.counts, 49) - door.counts.begin() - 1));
    }
    return all;
  };
  const auto mean_of = [](const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  };
  for (uint32_t seed = 1; seed <= (seeds_to_try() + 12) / 13; ++seed) {
    Dice dice(100 + seed);
    const RandomRoom room(seed);
    const std::vector<double> plain = times(room.drawn_by({}), 12);
    const double mean = mean_of(plain);
    double variance = 0;
    std::ranges::for_each(plain, [&](double time) { variance += (time - mean) * (time - mean) / 11; });
    ASSERT_LT(std::sqrt(variance), 0.06 * mean) << "a wide spread would let anything pass";

    const std::map<std::string, Draughtsman> ways = {
        {"turned", {.angle = dice.between(0.1, 6)}},
        {"mirrored", {.mirrored = true}},
        {"far from the origin", {.shift = {dice.between(3e5, 7e5), dice.between(1e6, 8e6)}}},
        {"renamed", {.prefix = "count of spawn ü "}},
        {"reordered", {.reordered = true}},
        {"with each wall cut in two", {.cuts_walls = true}},
        {"with the exit in the doorway", {.angle = dice.between(0, 6), .exit = ExitDrawn::in_doorway}},
        {"with the exit over the jambs",
         {.angle = dice.between(0, 6), .cuts_walls = true, .exit = ExitDrawn::over_jambs}},
        {"with the exit on the outline",
         {.angle = dice.between(0, 6), .mirrored = true, .cuts_walls = true, .exit = ExitDrawn::on_outline}},
        {"as GeoJSON", {.format = "geojson"}},
        {"as DXF", {.angle = dice.between(0, 6), .format = "dxf"}}};
    for (const auto& [name, way] : ways) {
      // The mean of three seeds lies within 2.5 deviations of single ones, which is about four of its own.
      EXPECT_NEAR(mean_of(times(room.drawn_by(way), 3)), mean, 2.5 * std::sqrt(variance))
          << "room " << seed << ", " << name;
    }
  }
}

}  // namespace
}  // namespace throng::test
