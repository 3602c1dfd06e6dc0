#include "output/png.hpp"
#include "plan_support.hpp"

namespace throng::test {
namespace {

Scenario with_plan(const Json& plan, Assets::Contents files = {}) {
  return Scenario(Json{{"world", {{"plan", plan}}}}, "test.json", std::move(files));
}

std::string real_plan(const char* name) { return fs::absolute(shared_folder() / "data/plans" / name).string(); }

double area_of(const Scenario& scenario) { return size_of(scenario.floor()->walkable()); }

TEST(Plans, WktTakesAreasHolesAndLooseLines) {
  const Scenario scenario = with_plan("p.WKT", {{"p.WKT",
                                                 "\xEF\xBB\xBFSRID=25832;polygon z ((0 0 1, 10 0 1, 10 10 1, 0 "
                                                 "10 1, 0 0 1), (1 1 1, 3 1 1, 3 3 1, 1 1 1))\r\n"
                                                 "LINESTRING (5 0, 5 8)\r\nPOINT (1 1)\r\n"}});
  EXPECT_NEAR(area_of(scenario), 98, 1e-9);
  EXPECT_EQ(scenario.floor()->thin_walls.size(), 1);
  EXPECT_THAT(scenario.floor()->plan->notes, Contains(HasSubstr("skipped 1 points")));
}

TEST(Plans, LongitudeAndLatitudeBecomeMetres) {
  // At 60° north a degree is 55,800 m east and 111,412 m north.
  const std::string square =
      R"({ "type": "Polygon", "coordinates": [[[10, 60, 5], [10.001, 60, 5], [10.001, 60.001, 5], [10, 60.001, 5], [10, 60, 5]]] })";
  const Scenario scenario = with_plan("p.geojson", {{"p.geojson", square}});
  EXPECT_NEAR(area_of(scenario), 55.8 * 111.412, 1);
  EXPECT_NEAR(scenario.floor()->locate({{10.001, 60.0005, 0}, 2}).x, 27.9, 0.01);
}

TEST(Plans, AnImageIsTracedAtItsScale) {
  constexpr size_t kWidth = 40;
  Pixels pixels(3 * kWidth * 20, 255);
  for (size_t row = 0; row < 15; ++row) {
    std::fill_n(&pixels[3 * (row * kWidth + 10)], 3 * 4, 0);  // a wall down from the top
  }
  write_file(scratch("mask.png"), encode_png(pixels, {kWidth, 20}));
  const Scenario scenario = with_plan({{"file", scratch("mask.png")}, {"scale", 0.5}, {"origin", {100, 200}}});
  EXPECT_NEAR(area_of(scenario), (800 - 60) * 0.25, 1e-9);
  EXPECT_THAT(scenario.floor()->outline.at(0).at(0), Contains(glm::dvec2(105, 202.5)));
  EXPECT_THAT(refusal([] { return with_plan(scratch("mask.png")); }), HasSubstr("needs world.plan.scale"));
}

TEST(Plans, AnUnbrokenLineOfOnePixelPartsTheFloorAtAnySlant) {
  constexpr int kSide = 60;
  for (int drift = -50; drift <= 50; drift += 5) {
    for (const bool steep : {false, true}) {
      Pixels pixels(size_t{3} * kSide * kSide, 255);
      for (int along = 0; along < kSide; ++along) {
        const auto across = static_cast<int>(30 + drift * (along / 59.0 - 0.5));
        std::fill_n(&pixels[3 * (steep ? along * kSide + across : across * kSide + along)], 3, 0);
      }
      const Scenario scenario =
          with_plan({{"file", "p.png"}, {"scale", 0.1}}, {{"p.png", encode_png(pixels, {kSide, kSide})}});
      const Area& floor = scenario.floor()->outline;
      ASSERT_EQ(floor.size(), 2) << drift;
      for (size_t side = 0; side < 2; ++side) {
        for (const glm::dvec2 corner : floor[side][0]) {
          EXPECT_GT(distance_to(floor[1 - side], corner), 0.01) << drift;
        }
      }
      EXPECT_NEAR(area_of(scenario), 35.2, 0.8);
    }
  }
}

TEST(Plans, BadFilesAreRefusedByNameAndCause) {
  EXPECT_THAT(refusal([] { return with_plan("gone.wkt"); }), HasSubstr("gone.wkt: cannot be read"));
  EXPECT_THAT(refusal([] { return with_plan("p.wkt", {{"p.wkt", "POLYGON ((0 0, 1 0"}}); }),
              HasSubstr("p.wkt: line 1: a bracket is never closed"));
  EXPECT_THAT(refusal([] { return with_plan("p.wkt", {{"p.wkt", ""}}); }), HasSubstr("no areas"));
  EXPECT_THAT(refusal([] { return with_plan("p.wkt", {{"p.wkt", "\nPOLYGON ((0 0, 1))"}}); }),
              HasSubstr("p.wkt: line 2: ParseException"));
  write_file(scratch("bad.dxf"), "hello");
  EXPECT_THAT(refusal([] { return with_plan(scratch("bad.dxf")); }),
              HasSubstr("bad.dxf: does not start with a SECTION"));
}

TEST(Plans, RealOnesLoadInTheirOwnCoordinates) {
  THRONG_NEEDS_SHARED();
  for (const auto& [name, area] : {std::pair{"BUW.wkt", 1378},
                                   {"aknz_evac.wkt", 13189},
                                   {"alter_markt.wkt", 2756},
                                   {"SiB2023_entrance_jupedsim.wkt", 62975}}) {
    EXPECT_NEAR(area_of(with_plan(real_plan(name))), area, 1) << name;
  }
  EXPECT_NEAR(with_plan(real_plan("alter_markt.wkt")).floor()->low.x, 32'467'828, 2);
  const Scenario drawing = with_plan(real_plan("SiB2023_entrance_jupedsim.dxf"));
  EXPECT_NEAR(area_of(drawing), 62975, 1);  // as the WKT file, which needs the 14 m² of its frozen gates
  const Scenario gallery = with_plan(real_plan("Gallery.dxf"));
  EXPECT_THAT(gallery.floor()->plan->notes, Contains(HasSubstr("skipped the layer \"jps-exits\"")));
  EXPECT_EQ(gallery.floor()->footprint({{}, {}, {}, "jps-exits", {}}).size(), 2);
  EXPECT_FALSE(with_plan(real_plan("ship.dxf")).floor()->thin_walls.empty());
  const Scenario station = with_plan(real_plan("gare-de-l-est.geojson"));
  EXPECT_THAT(station.floor()->plan->notes, Contains(HasSubstr("has the levels -1, 0")));
  EXPECT_THAT(area_of(station), AllOf(testing::Gt(5'000), testing::Lt(60'000)));
  EXPECT_NE(area_of(with_plan({{"file", real_plan("gare-de-l-est.geojson")}, {"level", "-1"}})),
            area_of(station));
}

THRONG_TEST_SUITE(RealPlans);

/// By the even-odd rule, in double precision.
bool is_inside(const Area& area, glm::dvec2 point) {
  bool inside = false;
  for (const Polygon& polygon : area) {
    for (const Chain& ring : polygon) {
      for (size_t end = 1; end < ring.size(); ++end) {
        const glm::dvec2 a = ring[end - 1];
        const glm::dvec2 b = ring[end];
        inside = inside != ((a.y > point.y) != (b.y > point.y) &&
                            point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y));
      }
    }
  }
  return inside;
}

TEST_P(RealPlans, PeopleFromAllOverReachAnExit) {
  THRONG_NEEDS_SHARED();
  for (const char* name : {"BUW.wkt", "aknz_evac.wkt", "alter_markt.wkt", "SiB2023_entrance_jupedsim.wkt"}) {
    SCOPED_TRACE(name);
    const Scenario bare = with_plan(real_plan(name));
    const Area& floor = bare.floor()->outline;
    const glm::dvec2 west = std::ranges::min(floor.at(0).at(0), {}, [](glm::dvec2 point) { return point.x; });
    Simulation run(bare.edited({{"zones.out", {{"circle", {{"center", {west.x, west.y}}, {"radius", 3}}}}},
                                {"crowds.a", {{"count", 400}, {"walk", {{"goal", "out"}}}}}}),
                   backend().make());
    EXPECT_THAT(run.summary().warnings, testing::IsEmpty());
    while (!run.halted() && run.time() < 2000) {
      run.advance(250);
      ASSERT_TRUE(std::ranges::all_of(
          run.particles(), [&](const Particle& person) { return is_inside(floor, person.position); }));
    }
    EXPECT_EQ(run.summary().crowds[0].exited, 400) << to_json(run.summary());
  }
}

}  // namespace
}  // namespace throng::test
