#include "base/stopwatch.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Spawning);

constexpr const char* kYard =
    R"({ "world": { "min": [0, 0], "max": [40, 40], "obstacles": [{ "box": [[30, 30], [38, 38]] }] },
  "crowds": [{ "name": "a", "count": 600 }] })";

double deepest_overlap(const std::vector<Particle>& particles) {
  double deepest = 0;
  for (const Particle& a : particles) {
    for (const Particle& b : particles) {
      deepest =
          std::max(deepest, a.id == b.id ? 0 : a.radius + b.radius - glm::distance(a.position, b.position));
    }
  }
  return deepest;
}

TEST_P(Spawning, PeopleStartAtSixPerSquareMetreWithoutOverlap) {
  const auto people =
      start(kYard, {{"crowds.a.walk", true}, {"crowds.a.spawn.box", {{5, 5}, {15, 15}}}})->particles();
  ASSERT_EQ(people.size(), 600);
  EXPECT_LT(deepest_overlap(people), 1e-5);
  EXPECT_TRUE(std::ranges::all_of(people, [](const Particle& person) {
    return std::max(std::abs(person.position.x - 10), std::abs(person.position.y - 10)) <= 5;
  }));
}

TEST_P(Spawning, ShapesHoldTheirCrowdsAndCrowdsMakeRoomForEachOther) {
  const auto all =
      start(kYard,
            {{"crowds.a.spawn", {{"polygon", {{0, 0}, {20, 0}, {0, 20}}}}},
             {"crowds.b",
              {{"count", 40}, {"radius", 0.5}, {"spawn", {{"circle", {{"center", {9, 9}}, {"radius", 6}}}}}}},
             {"crowds.c", {{"count", 200}, {"spawn", {{"box", {{26, 26}, {40, 40}}}}}}}})
          ->particles();
  EXPECT_LT(deepest_overlap(all), 1e-5);
  for (const auto& [id, crowd, at, velocity, radius] : all) {
    const glm::dvec2 point(at);
    EXPECT_TRUE(crowd != 0 || (at.x + at.y <= 20 && std::min(at.x, at.y) > 0.1999));
    EXPECT_TRUE(crowd != 1 || glm::distance(point, glm::dvec2(9)) <= 6.0001);
    EXPECT_GT(glm::distance(point, glm::clamp(point, 30.0, 38.0)), 0.19);
  }
}

TEST_P(Spawning, AGridTakesTheWidestSpacingCentredInItsCells) {
  const auto grid = start(kYard, {{"crowds.a.count", 6},
                                  {"crowds.a.spawn", {{"box", {{2, 2}, {8, 6}}}, {"formation", "grid"}}}})
                        ->particles();
  for (const Particle& particle : grid) {
    EXPECT_EQ(particle.position, glm::dvec3(3 + particle.id % 3 * 2, 3 + particle.id / 3 * 2, 0));
  }
  const auto disc =
      start(kYard,
            {{"crowds.a.spawn", {{"circle", {{"center", {10, 10}}, {"radius", 8}}}, {"formation", "grid"}}}})
          ->particles();
  EXPECT_NEAR(glm::distance(disc[300].position, disc[301].position), std::sqrt(M_PI * 64 / 600), 0.02);
}

TEST_P(Spawning, DistributionsHaveTheirMeanAndSpread) {
  double sum = 0;
  double squares = 0;
  for (const Particle& particle :
       start(kYard, {{"crowds.a.count", 10000}, {"crowds.a.radius", {{"mean", 0.1}, {"deviation", 0.01}}}})
           ->particles()) {
    sum += particle.radius;
    squares += std::pow(particle.radius - 0.1, 2);
  }
  EXPECT_NEAR(sum / 10000, 0.1, 3e-4);
  EXPECT_NEAR(std::sqrt(squares / 10000), 0.01, 3e-4);
}

TEST_P(Spawning, WhatDoesNotFitIsRefusedWithinASecond) {
  static_cast<void>(start(kYard));  // the GPU's start is no part of it
  const Stopwatch clock;
  const Json nook = {{"box", {{5, 5}, {7, 7}}}};
  EXPECT_THAT(refusal([&] { return start(kYard, {{"crowds.a.count", 500}, {"crowds.a.spawn", nook}}); }),
              testing::ContainsRegex("crowds.a.spawn: asked for 500, but about [23][0-9] fit"));
  EXPECT_THAT(refusal([&] { return start(kYard, {{"crowds.a.count", 40}, {"crowds.a.spawn", nook}}); }),
              HasSubstr("asked for 40"));
  EXPECT_THAT(
      refusal([&] { return start(kYard, {{"crowds.a.spawn", nook}, {"crowds.a.spawn.formation", "grid"}}); }),
      HasSubstr("about 25 fit"));
  EXPECT_THAT(refusal([&] { return start(kYard, {{"crowds.a.spawn.box", {{31, 31}, {37, 37}}}}); }),
              HasSubstr("inside an obstacle"));
  EXPECT_THAT(
      refusal([&] { return start(kYard, {{"crowds.a.count", 1e9}, {"crowds.a.contact.friction", 1}}); }),
      HasSubstr("GiB"));
  EXPECT_LT(clock.seconds(), 1);
}

TEST_P(Spawning, ARateReleasesUntilTheCountAndTheRunWaitsForIt) {
  const auto run =
      start(kYard, {{"world.edges", "open"},
                    {"crowds.a.count", 7},
                    {"crowds.a.spawn", {{"box", {{1, 1}, {3, 9}}}, {"rate", 0.5}, {"velocity", {-4, 0}}}}});
  run->advance(300);
  EXPECT_EQ(run->summary().crowds[0].spawned, 3);
  const Summary summary = finish(*run);
  EXPECT_EQ(summary.status, Status::emptied);
  EXPECT_EQ(summary.crowds[0].exited, 7);
  EXPECT_NEAR(summary.time, 14.5, 0.3);
}

TEST_P(Spawning, ABlockedSourceWaitsForRoom) {
  const auto run = start(kYard, {{"crowds.a.spawn", {{"box", {{1, 1}, {3, 3}}}, {"rate", 500}}}});
  run->advance(100);
  EXPECT_THAT(run->count(), AllOf(testing::Gt(15), testing::Lt(40)));
  EXPECT_LT(deepest_overlap(run->particles()), 1e-3);
}

TEST_P(Spawning, ArrivalsAppearWhenAndWhereTheFileSays) {
  const auto run = start(kYard, {{"crowds.a.count", nullptr}, {"crowds.a.spawn.arrivals", "a.csv"}},
                         {{"a.csv", "time,x,y\n2.5,7,8\n1,3,4\n"}});
  run->advance(49);
  EXPECT_EQ(run->count(), 0);
  run->advance(1);
  EXPECT_EQ(run->particles().at(0).position, glm::dvec3(3, 4, 0));
  run->advance(75);
  EXPECT_EQ(run->particles().at(1).position, glm::dvec3(7, 8, 0));
}

TEST_P(Spawning, ASourceThatAnEventWillReopenKeepsTheRunGoing) {
  const Json events = Json::parse(
      R"([{ "at": 3, "set": "crowds.a.spawn.rate", "to": 0 }, { "at": 30, "set": "crowds.a.spawn.rate", "to": 1 }])");
  const Json spawn = {{"box", {{1, 1}, {3, 9}}}, {"rate", 1}, {"velocity", {-4, 0}}};
  EXPECT_EQ(finish(*start(kYard, {{"world.edges", "open"},
                                  {"crowds.a.count", 9},
                                  {"crowds.a.spawn", spawn},
                                  {"events", events}}))
                .crowds[0]
                .exited,
            9);
}

TEST_P(Spawning, SourcesShareASpotUnlessTheyNeedRoom) {
  const Json crowd = {{"count", 900}, {"spawn", {{"points", {{5, 5}}}, {"rate", 1000}}}};
  const auto solid = start(kYard, {{"crowds.a", crowd}, {"crowds.b", crowd}});
  const auto airy = start(kYard, {{"crowds.a", crowd}, {"crowds.a.contact", false}});
  solid->advance(10);
  airy->advance(10);
  EXPECT_EQ(solid->count(), 1);
  EXPECT_EQ(airy->count(), 200);
}

TEST_P(Spawning, ArrivalsThatCanHardlyBeMeantAreReported) {
  const auto run = start(kYard, {{"crowds.a.count", nullptr}, {"crowds.a.spawn.arrivals", "a.csv"}},
                         {{"a.csv", "time,x,y\n1700000000,250,325\n"}});
  EXPECT_THAT(run->summary().warnings,
              testing::ElementsAre(HasSubstr("outside the world"), HasSubstr("after the run's end")));
}

}  // namespace
}  // namespace throng::test
