// Plans as GIS programs and databases save them.
#include <numbers>

#include "plan_support.hpp"

namespace throng::test {
namespace {

Json square_feature(glm::dvec2 low, glm::dvec2 size, const Json& properties = Json::object()) {
  Json ring = Json::array();
  for (const Polygon corners = rectangle(low, low + size); const glm::dvec2 corner : corners[0]) {
    ring.push_back({corner.x, corner.y});
  }
  return {{"type", "Feature"},
          {"properties", properties},
          {"geometry", {{"type", "Polygon"}, {"coordinates", Json::array({ring})}}}};
}

std::shared_ptr<const Floor> square_in(const std::string& system, glm::dvec2 low, double side,
                                       const Json& keys = Json::object()) {
  const Json root = {{"crs", {{"type", "name"}, {"properties", {{"name", system}}}}},
                     {"features", Json::array({square_feature(low, glm::dvec2(side))})}};
  return floor_from("p.geojson", root.dump(), keys);
}

TEST(Gis, ASurveyGridKeepsItsCoordinatesInMetres) {
  constexpr double kSurveyFoot = 1200.0 / 3937;
  for (const char* name :
       {"EPSG:2263", "urn:ogc:def:crs:EPSG::2263", "http://www.opengis.net/def/crs/EPSG/0/2263",
        "urn:ogc:def:crs,crs:EPSG::2263,crs:EPSG::6360"}) {
    const auto floor = square_in(name, {988'000, 215'000}, 100);
    EXPECT_NEAR(floor_area(floor), 1e4 * kSurveyFoot * kSurveyFoot, 1e-5) << name;
    for (const double unit : {1.0, kSurveyFoot}) {
      EXPECT_NEAR(floor->locate({{988'050 * unit, 215'050 * unit, 0}, 2}).x, 988'050 * kSurveyFoot, 1e-6);
    }
  }
  // UTM; Gauss-Krüger, which defines north first; and a Lambert grid on a globe in grads.
  for (const auto& [name, low] : {std::pair{"EPSG:25832", glm::dvec2(300'000, 5'600'000)},
                                  {"EPSG:31467", glm::dvec2(3'500'000, 5'400'000)},
                                  {"EPSG:27572", glm::dvec2(600'000, 2'430'000)}}) {
    const auto floor = square_in(name, low, 20);
    EXPECT_EQ(glm::dvec2(floor->low), low - 1.0) << name;
    EXPECT_THAT(floor->notes(), testing::IsEmpty());
  }
}

TEST(Gis, MercatorIsProjectedAnew) {
  // At 60° a degree is 55,800 m east and 111,412 m north. Web Mercator draws them 111,319.5 and 222,639 long.
  const double area = 1e4 * (55'800 / 111'319.5) * (111'412 / 222'639.0);
  const glm::dvec2 low(1e6, 8'399'688);
  EXPECT_NEAR(floor_area(square_in("urn:ogc:def:crs:EPSG::3857", low, 100)), area, 0.05);
  EXPECT_NEAR(square_in("EPSG:3857", low, 100)->locate({{low.x + 100, low.y + 50, 0}, 2}).x, 25.06, 0.01);
  EXPECT_DOUBLE_EQ(floor_area(square_in("EPSG:3857", low, 100, {{"scale", 0.5}})), 2500);
  for (const int srid : {3857, 900913, 102100}) {
    const std::string text = fmt::format("SRID={};{}", srid, to_wkt({rectangle(low, low + 100.0)}));
    EXPECT_NEAR(floor_area(floor_from("p.wkt", text)), area, 0.05) << srid;
  }
  Json from_postgis = square_feature(low, glm::dvec2(100))["geometry"];
  from_postgis["crs"] = {{"type", "EPSG"}, {"properties", {{"code", 3857}}}};
  EXPECT_NEAR(floor_area(floor_from("p.geojson", from_postgis.dump())), area, 0.05);
}

TEST(Gis, ALabelThatCannotBeRightIsRemarkedOn) {
  for (const auto& [name, said] : {std::pair{"urn:ogc:def:crs:OGC:1.3:CRS84", "no site in degrees"},
                                   {"EPSG:2154", "outside the area"},
                                   {"EPSG:999999", "does not know"}}) {
    const auto floor = square_in(name, {0, 0}, 20);
    EXPECT_DOUBLE_EQ(floor_area(floor), 400) << name;
    EXPECT_THAT(floor->notes(), Contains(HasSubstr(said)));
  }
  // On the equator a degree is 111,319.5 m east and 110,574.3 m north.
  EXPECT_NEAR(floor_area(square_in("EPSG:4326", {0.1, 0}, 0.001)), 111.3195 * 110.5743, 0.05);
  EXPECT_THAT(refusal([] { return floor_from("p.wkt", "SRID=3857;POINT(0 0)\nSRID=2263;POINT(0 0)"); }),
              HasSubstr("line 2: is in EPSG:2263"));
}

TEST(Gis, DegreesGiveTheMetresOfTheTangentPlane) {
  // The series to the second order, which is good to a tenth of a millimetre within a kilometre.
  const auto series = [](glm::dvec2 origin, glm::dvec2 at) {
    const auto across = [](double latitude) { return 1 - 6.69437999e-3 * std::pow(std::sin(latitude), 2); };
    const glm::dvec2 angle = glm::radians(at - origin);
    const double latitude = glm::radians(at.y);
    const double east = 6378137 / std::sqrt(across(latitude)) * std::cos(latitude) * angle.x;
    const double meridian = 6378137 * (1 - 6.69437999e-3) / std::pow(across(latitude - angle.y / 2), 1.5);
    return glm::dvec2(east, meridian * angle.y + east * angle.x * std::sin(latitude) / 2);
  };
  for (const glm::dvec2 origin : {glm::dvec2(2.36, 48.88), {-70.6, -33.4}, {18.9, 69.6}, {103.8, 1.3}}) {
    const auto floor = square_in("EPSG:4326", origin - 0.01, 0.02);
    for (const glm::dvec2 offset : {glm::dvec2(0.01, 0.01), {-0.01, 0.004}, {0.002, -0.01}}) {
      const glm::dvec2 ours(floor->locate({{origin + offset, 0}, 2}));
      EXPECT_LT(glm::distance(ours, series(origin, origin + offset)), 2e-4);
    }
  }
}

TEST(Gis, AFeatureIsOnEachLevelThatItLists) {
  Json features = Json::array();
  double size = 1;
  for (const char* properties :
       {R"({"level": "0"})", R"({"LEVEL": 0.0})", R"({"level": "-1; 0"})", R"({"level": "-1-2"})",
        R"({"level": [0, 1]})", R"({"level": "2", "repeat_on": "0"})", R"({"level": "10"})",
        R"({"level": "-1"})"}) {
    features.push_back(square_feature({size, 0}, {size, 1}, Json::parse(properties)));
    size *= 2;
  }
  const std::string text = Json{{"features", features}}.dump();
  for (const auto& [level, area] :
       {std::pair{"", 63}, {"0", 63}, {"1", 8 + 16}, {"-1", 4 + 8 + 128}, {"2", 8 + 32}}) {
    EXPECT_DOUBLE_EQ(floor_area(floor_from("p.geojson", text, {{"level", level}})), area) << level;
  }
}

TEST(Gis, OneFeatureThatCannotBeReadIsNamedAndSkipped) {
  for (const char* geometry :
       {R"({"type": "Polygon", "coordinates": [[[0, 0], [1, 0]]]})", R"({"type": "Circle"})",
        R"({"type": "LineString", "coordinates": [[0, "a"], [1, 0]]})", "7"}) {
    const Json features = {square_feature({0, 0}, {10, 10}, {{"LAYER", "walkable"}}),
                           {{"geometry", Json::parse(geometry)}},
                           square_feature({1, 1}, {2, 2}, {{"Layer", "Wände"}})};
    const auto floor = floor_from("p.geojson", Json{{"features", features}}.dump());
    EXPECT_DOUBLE_EQ(floor_area(floor), 96);
    EXPECT_THAT(floor->notes(), Contains(HasSubstr("skipped feature 2")));
  }
  const auto floor = floor_from("p.wkt", "POLYGON ((0 0, 9 0, 9 9))\nPOLYGON ((0 0, 4 0, 4 4, 0 0))");
  EXPECT_DOUBLE_EQ(floor_area(floor), 8);
  EXPECT_THAT(floor->notes(), Contains(HasSubstr("skipped the geometry in line 1")));
}

TEST(Gis, WktIsReadInEverySpelling) {
  for (const char* text :
       {"POLYGON EMPTY\nPOLYGON((0 0,4 0,4 4,0 0))\nPOINT Z EMPTY",
        "wkt_geom\tid\nPolygonZ ((0 0 1,4 0 1,4 4 1,0 0 1))\t7",
        "WKT\r\n\"POLYGON ZM ((0 0 1 2,4 0 1 2,4 4 1 2,0 0 1 2))\"\r\n",
        "SRID=0;POLYGONM((0 0 1,4 0 1,4 4 1,0 0 1));",
        "GEOMETRYCOLLECTION Z (LINESTRING EMPTY, GEOMETRYCOLLECTION (MULTIPOLYGON (((0 0,4 0,4 4,0 0)))))",
        "TRIANGLE ((0 0,4 0,4 4,0 0))", "TIN Z (((0 0 0,4 0 0,4 2 0,0 0 0)),((0 0 0,4 2 0,4 4 0,0 0 0)))"}) {
    EXPECT_DOUBLE_EQ(floor_area(floor_from("p.wkt", text)), 8) << text;
  }
}

TEST(Gis, ArcsInWktBecomeChains) {
  constexpr double kPi = std::numbers::pi;
  for (const auto& [text, area] :
       {std::pair{"CURVEPOLYGON (CIRCULARSTRING (0 0, 10 0, 0 0), (4 0, 6 0, 6 1, 4 0))", 25 * kPi - 1},
        {"MultiSurface (CurvePolygon (CompoundCurve ((0 0, 10 0),\n CircularString (10 0, 5 5, 0 0))))",
         12.5 * kPi},
        {"GEOMETRYCOLLECTION (POINT (1 1), CurvePolygonZ (CircularStringZ (0 0 1, 10 0 1, 0 0 1)))",
         25 * kPi}}) {
    EXPECT_NEAR(floor_area(floor_from("p.wkt", text)), area, 0.02) << text;
  }
  EXPECT_NEAR(wall_length(floor_from("p.wkt", "CIRCULARSTRING (0 0, 5 5, 10 0)")), 5 * kPi, 0.01);
}

TEST(Gis, APlanOutsideTheWorldOrLargerThanTheEarthIsNamed) {
  const auto with = [](const char* wkt) {
    return Scenario(Json{{"world", {{"min", {0, 0}}, {"max", {30, 20}}, {"plan", {{"wkt", wkt}}}}}}).floor();
  };
  EXPECT_THAT(with("LINESTRING (100 5, 120 5)")->notes(), Contains(HasSubstr("outside the world")));
  EXPECT_THAT(with("LINESTRING (10 5, 120 5)")->notes(), testing::IsEmpty());
  EXPECT_THAT(refusal([&] { return with("LINESTRING (0 0, 1e11 0)"); }), HasSubstr("1e+11 m across"));
}

}  // namespace
}  // namespace throng::test
