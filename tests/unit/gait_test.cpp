// Figures' feet, turns and actions, measured on the parts that are drawn.
#include "placing.hpp"
#include "render/figure_parts.hpp"
#include "sim/frame.hpp"
#include "sim/timeline.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Gaits);

struct Seen {
  Sprite sprite;
  Posture posture;
};

std::map<uint32_t, Seen> figures_of(const Simulation& simulation, float lag = 0) {
  Frame frame;
  frame.needs_postures = true;
  frame.capture(simulation, {}, true, lag);
  std::map<uint32_t, Seen> figures;
  for (uint32_t index = 0; index < frame.postures.count(); ++index) {
    figures[frame.sprites.on_host()[index].id] = {frame.sprites.on_host()[index],
                                                  frame.postures.on_host()[index]};
  }
  return figures;
}

/// The middle of the toe of each shoe, which is the third part of its leg.
std::array<Vec3, 2> toes_of(const Seen& seen) {
  const std::vector<FigurePart> parts = parts_of(seen.posture, seen.sprite.id, Vec3(1));
  return {seen.sprite.position + parts[2].from, seen.sprite.position + parts[5].from};
}

/// Follows all feet from step to step. One is planted while it is within 1 cm of the ground under it.
struct Footprints {
  void follow(Simulation& simulation, int steps, const std::function<double(Vec2)>& ground) {
    std::map<std::pair<uint32_t, int>, Vec2> planted;
    std::map<uint32_t, Seen> before;
    for (int step = 0; step < steps && !simulation.halted(); ++step) {
      const std::map<uint32_t, Seen> figures = figures_of(simulation);
      for (const auto& [id, seen] : figures) {
        for (int side = 0; const Vec3 toe : toes_of(seen)) {
          const std::pair foot(id, side++);
          if (std::abs(toe.z - 0.033 * seen.posture.size - ground(toe)) > 0.01) {
            planted.erase(foot);
            continue;
          }
          const auto [first, is_new] = planted.emplace(foot, toe);
          footfalls += is_new ? 1 : 0;
          longest_slide = std::max(longest_slide, glm::distance(first->second, Vec2(toe)));
        }
        if (before.contains(id)) {
          fastest_turn = std::max<float>(
              fastest_turn,
              std::abs(std::remainder(seen.posture.facing - before[id].posture.facing, 2 * std::numbers::pi)) /
                  0.02);
          walked += glm::distance(Vec2(seen.sprite.position), Vec2(before[id].sprite.position));
        }
      }
      before = figures;
      simulation.advance(1);
    }
  }

  float longest_slide = 0;  ///< m
  float fastest_turn = 0;   ///< rad/s
  double walked = 0;        ///< m
  int footfalls = 0;
};

std::unique_ptr<Simulation> watched(const Json& document, const BackendChoice& backend) {
  auto simulation = std::make_unique<Simulation>(Scenario(document), backend.make());
  simulation->watch({});
  return simulation;
}

double level_ground(Vec2 /*point*/) { return 0; }

TEST_P(Gaits, APlantedFootStaysInAQueueAtADoorHoweverItIsDrawn) {
  for (uint32_t seed = 0; seed < seeds_to_try() / 5; ++seed) {
    const auto run =
        watched(Placing(seed).layout({{0, 0, 8, 8}, {8, 3.5, 12, 4.5}}, 40, {0, 0, 8, 8}, {11, 3.5, 12, 4.5}),
                backend());
    Footprints prints;
    prints.follow(*run, 500, level_ground);
    EXPECT_GT(prints.footfalls, 300) << seed;
    EXPECT_LT(prints.longest_slide, 0.05) << seed;
    EXPECT_LT(prints.fastest_turn, 5) << seed;
  }
}

// People take steps of about 0.7 m at 1.34 m/s, 0.4 m at half of that, and over a metre at a run.
TEST_P(Gaits, TheStepGrowsWithTheSpeed) {
  for (const auto& [speed, shortest, longest] :
       {std::tuple(0.67, 0.35, 0.55), {1.34, 0.62, 0.78}, {4.0, 1.0, 1.5}}) {
    Json document = Placing(0).layout({{0, 0, 100, 6}}, 1, {1, 2, 2, 4}, {99, 0, 100, 6});
    document["crowds"][0]["walk"]["speed"] = speed;
    const auto run = watched(document, backend());
    Footprints prints;
    prints.follow(*run, 1000, level_ground);
    EXPECT_THAT(prints.walked / prints.footfalls, AllOf(testing::Gt(shortest), testing::Lt(longest))) << speed;
    EXPECT_LT(prints.longest_slide, 0.05) << speed;
  }
}

// Twenty treads of 0.28 m rise by 0.17 m each, and each is drawn at the height of its middle.
TEST_P(Gaits, FeetStandOnTheTreadsOfAStair) {
  for (const bool climbs : {true, false}) {
    const Placing place(0);
    const verify::Box foot{-4, 0, -3, 2};
    const verify::Box head{8.6, 0, 9.6, 2};
    Json stair = place.link("stair", "low", "high", {0, 0, 5.6, 2});
    stair["riser"] = 0.17;
    const auto run = watched(
        {{"levels", {{"low", place.level(0, {{-4, 0, 0, 2}})}, {"high", place.level(3.4, {{5.6, 0, 9.6, 2}})}}},
         {"links", {{"stair", stair}}},
         {"zones", {{"out", Placing::on(climbs ? "high" : "low", place.shape(climbs ? head : foot))}}},
         {"crowds",
          Json::array({{{"count", 3},
                        {"spawn", Placing::on(climbs ? "low" : "high", place.shape(climbs ? foot : head))},
                        {"walk", {{"goal", "out"}}}}})}},
        backend());
    const double origin = run->scene()->invariants.origin.x;
    Footprints prints;
    // Off the stair no foot counts.
    prints.follow(*run, 900, [&](Vec2 point) {
      return point.x + origin > 0 && point.x + origin < 5.6
                 ? 0.17 * (std::floor((point.x + origin) / 0.28) + 0.5)
                 : -1;
    });
    EXPECT_GT(prints.footfalls, 3 * 12) << climbs;
    EXPECT_LT(prints.longest_slide, 0.05) << climbs;
  }
}

TEST_P(Gaits, WatchingChangesNoRunAndAFrameIsTheSameHoweverItWasReached) {
  const auto unseen = start(kEverything);
  unseen->advance(153);
  Timeline timeline(Scenario(scene(kEverything), "test.json"), backend());
  View view;
  view.trails = 1;
  timeline.watch(view);
  timeline.advance(71);
  timeline.keep_checkpoint();
  Simulation resumed(timeline.snapshot(), backend().make());
  resumed.watch(view);
  for (int step = 71; step < 153; ++step) {
    resumed.advance(1);
    static_cast<void>(figures_of(resumed, 0.01F));
  }
  timeline.advance(120);
  timeline.rewind_towards(153);
  timeline.advance(153 - timeline.simulation().step());
  EXPECT_EQ(resumed.hash(), unseen->hash());
  EXPECT_EQ(timeline.simulation().hash(), unseen->hash());
  for (const char* part : {"gaits", "traces", "trail_marks"}) {
    EXPECT_TRUE(resumed.snapshot().parts.all.at(part).bytes ==
                timeline.simulation().snapshot().parts.all.at(part).bytes)
        << part;
    EXPECT_FALSE(unseen->snapshot().parts.all.contains(part));
  }
}

TEST_P(Gaits, FightersStrikeShootAndFallWithoutAJump) {
  const auto run = watched(scene(R"({ "world": { "min": [0, 0], "max": [60, 30] }, "crowds": [
    { "name": "red", "count": 12, "combat": { "team": "a" }, "formation": { "files": 6, "facing": [1, 0] }, "spawn": { "points": [[25, 15]] },
      "orders": [{ "at": 0, "charge": "blue" }] },
    { "name": "bows", "count": 4, "combat": { "team": "a" }, "formation": { "facing": [1, 0] }, "spawn": { "points": [[10, 15]] },
      "orders": [{ "at": 0, "shoot": "blue" }] },
    { "name": "blue", "count": 12, "combat": {}, "formation": { "files": 6, "facing": [-1, 0] }, "spawn": { "points": [[33, 15]] } }]})"),
                           backend());
  std::set<std::pair<FigureKind, Action>> actions;
  std::map<uint32_t, Vec3> heads;
  float longest_move = 0;
  for (int step = 0; step < 700; ++step, run->advance(1)) {
    for (const auto& [id, seen] : figures_of(*run)) {
      constexpr size_t kHead = 16;
      const Vec3 head = parts_of(seen.posture, id, Vec3(1))[kHead].from;
      longest_move = std::max(longest_move, glm::distance(head, heads.emplace(id, head).first->second));
      heads[id] = head;
      actions.emplace(seen.posture.kind, seen.posture.action);
      if (seen.sprite.tag.has(Tag::kDead) && seen.posture.acting > 1 && seen.posture.action == Action::fall) {
        EXPECT_LT(head.z, 0.3F);
      }
    }
  }
  EXPECT_THAT(actions, testing::IsSupersetOf({std::pair(FigureKind::soldier, Action::strike),
                                              {FigureKind::soldier, Action::fall},
                                              {FigureKind::archer, Action::shoot}}));
  // A head that falls freely from 1.6 m covers 0.11 m in its last step.
  EXPECT_LT(longest_move, 0.13F);
}

TEST(Figures, NoneHasMorePartsThanThereIsRoomFor) {
  for (int kind = static_cast<int>(FigureKind::person); kind <= static_cast<int>(FigureKind::rider); ++kind) {
    for (uint32_t id = 0; id < 200; ++id) {
      Posture posture = steady_posture(static_cast<FigureKind>(kind), 0.04F * static_cast<float>(id),
                                       0.37F * static_cast<float>(id));
      posture.action = static_cast<Action>(id % 6);
      const std::vector<FigurePart> parts = parts_of(posture, id, Vec3(0.5F));
      ASSERT_LE(parts.size(), 40U);
      for (const FigurePart& part : parts) {
        ASSERT_LT(std::max(glm::length(part.from), glm::length(part.to)), 5.0F) << "the reach in cast.comp";
      }
    }
  }
}

}  // namespace
}  // namespace throng::test
