// The camera's lens, place, keys and slow motion, against the optics of a pinhole.
#include "dice.hpp"
#include "render/camera_path.hpp"
#include "sim/frame.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

constexpr glm::ivec2 kSize(1800, 1000);

struct Filmed {
  explicit Filmed(const Json& view, glm::dvec2 shift = {0, 0}) {
    Json document = Json::parse(
        R"({ "crowds": [{ "name": "a", "walk": { "speed": 1, "goal": { "direction": [1, 0] } } }] })");
    document["world"] = {{"min", {shift.x - 50, shift.y - 50}}, {"max", {shift.x + 50, shift.y + 70}}};
    document["crowds"][0]["spawn"]["points"] = Json::array({{shift.x, shift.y}});
    document["view"] = view;
    run = std::make_unique<Simulation>(Scenario(document), BackendChoice{"cpu", 1}.make());
    run->watch({});
  }

  [[nodiscard]] Lens lens_at(double time) const {
    const View& view = run->scenario().settings().view;
    return camera_at(view, *run->scene(), Subjects::of(*run, view, 0), time, time).lens(*run->scene(), kSize);
  }
  [[nodiscard]] glm::dvec3 eye_at(double time) const {
    return lens_at(time).ray_through(kSize / 2).first + run->scene()->invariants.origin;
  }
  [[nodiscard]] Vec2 pixel_of(glm::dvec3 point, double time = 0) const {
    return lens_at(time).pixel_of(point - run->scene()->invariants.origin).value_or(Vec2(-1));
  }

  std::unique_ptr<Simulation> run;
};

// On a sensor 36 mm wide, a point 1 m aside and d m away lies f / d mm from the middle.
TEST(Cameras, AFocalLengthIsThatOfAPinholeWhereverItStands) {
  for (uint32_t seed = 1; seed <= seeds_to_try(); ++seed) {
    Dice dice(seed);
    const glm::dvec2 shift(dice.between(-1e5, 1e5), dice.between(-1e5, 1e5));
    const double turn = dice.between(0, 6.283);
    const double focal = dice.spread(15, 200);
    const glm::dvec3 ahead(std::cos(turn), std::sin(turn), 0);
    const glm::dvec3 eye(shift, dice.between(0.3, 30));
    const glm::dvec3 target = eye + 20.0 * ahead;
    const Filmed film(
        {{"eye", {eye.x, eye.y, eye.z}}, {"target", {target.x, target.y, target.z}}, {"focal_length", focal}},
        shift);
    const Vec2 pixel = film.pixel_of(target + glm::dvec3(ahead.y, -ahead.x, 0.5));
    EXPECT_NEAR(pixel.x, 900 + focal / 20 * 50, 0.1) << seed;
    EXPECT_NEAR(pixel.y, 500 - focal / 40 * 50, 0.1) << seed;
  }
}

TEST(Cameras, KeysEaseOrMoveEvenlyAndACutJumps) {
  const Filmed film(Json::parse(R"({ "keys": [
    { "at": 0, "eye": [0, -10, 2], "target": [0, 0, 1] }, { "at": 4, "eye": [16, -10, 2], "target": [0, 0, 1] },
    { "at": 6, "eye": [0, 30, 5], "target": [0, 0, 1], "cut": true }, { "at": 10, "eye": [8, 30, 5], "target": [0, 0, 1], "ease": false }]})"));
  for (const auto& [time, eye] : {std::pair(1.0, glm::dvec3(16 * (3.0 / 16 - 2.0 / 64), -10, 2)),
                                  {5.99, {16, -10, 2}},
                                  {6, {0, 30, 5}},
                                  {7, {2, 30, 5}}}) {
    EXPECT_LT(glm::distance(film.eye_at(time), eye), 1e-3) << time;
  }
}

TEST(Cameras, ItFollowsACrowdUnderAnyNameAndSeesThroughAPersonsEyes) {
  const Filmed following(Json::parse(R"({ "follow": "a", "eye": [0, -10] })"));
  following.run->apply({{"crowds.a.name", "b"}});
  following.run->advance(600);
  const glm::dvec3 walker = following.run->particles()[0].position;
  EXPECT_GT(walker.x, 10);
  EXPECT_LT(glm::distance(following.pixel_of(walker + glm::dvec3(0, 0, 1)), Vec2(900, 500)), 10);
  EXPECT_NEAR(following.eye_at(0).z, 1.65, 1e-3);

  const Filmed inside(Json::parse(R"({ "eyes_of": 0 })"));
  inside.run->advance(600);
  EXPECT_LT(glm::distance(inside.eye_at(0), walker + glm::dvec3(0, 0, 1.63)), 0.13);
  EXPECT_NEAR(inside.pixel_of(walker + glm::dvec3(20, 0, 1)).x, 900, 20);

  EXPECT_THAT(refusal([] { const Filmed film(Json::parse(R"({ "follow": "b" })")); }),
              HasSubstr("view.follow: no crowd is named \"b\""));
}

TEST(Cameras, SlowMotionSpreadsTheFrames) {
  const Filmed film(
      Json::parse(R"({ "keys": [{ "at": 1, "slow_motion": 4 }, { "at": 2, "slow_motion": 1 }] })"));
  FrameClock clock(0, 0.04, 0.02, Tempo(film.run->scenario().settings().view));
  for (const auto& [frame, time] : {std::pair(25, 1.0), {26, 1.01}, {125, 2.0}, {150, 3.0}}) {
    clock.tick(frame - clock.frame());
    EXPECT_NEAR(0.02 * static_cast<double>(clock.step()) - clock.lag(), time, 1e-9);
  }
}

}  // namespace
}  // namespace throng::test
