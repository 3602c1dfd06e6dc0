// Services and their queues, stops on a route, zones with a capacity, and audiences.
#include "placing.hpp"
#include "sim/timeline.hpp"
#include "support.hpp"

namespace throng::test {
namespace {

THRONG_TEST_SUITE(Services);

/// A service at this y, whose queue runs back along x from 20 to 4.
Json service_at(const Placing& at, double y, int servers, const Json& time) {
  Json service = {{"queue", {at.point(20, y), at.point(4, y)}}, {"time", time}};
  for (int server = 0; server < servers; ++server) {
    service["servers"].push_back(at.point(20.6, y + 0.8 * (server - (servers - 1) / 2.0)));
  }
  return service;
}

/// People appear in a corner of a hall of 30 × 12 m, visit the service "desk" and leave.
Json hall_with_a_desk(const Placing& at, int people, double rate, int servers, const Json& time) {
  Json document = at.layout({{0, 0, 30, 12}}, people, {0, 0, 3, 12}, {29, 0, 30, 12});
  document["services"]["desk"] = service_at(at, 4, servers, time);
  document["crowds"][0]["spawn"]["rate"] = rate;
  document["crowds"][0]["walk"]["route"] = {"desk"};
  document["duration"] = 3000;
  return document;
}

TEST_P(Services, NobodyWaitsForAFreeServer) {
  const DeskFigures desk = finish(*start(hall_with_a_desk(Placing(1), 6, 0.04, 1, 5).dump())).service("desk");
  EXPECT_EQ(desk.served, 6);
  EXPECT_EQ(desk.max_wait, 0);
}

TEST_P(Services, WaitsFollowLindleysRecursionHoweverTheQueueIsTurned) {
  // One comes every 20 s, and a service takes 30 s and up to 1 s of stepping up. So the n-th waits 10 to 11 s
  // more than the one before, less the few seconds that a shorter walk to the tail cannot save.
  for (uint32_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = hall_with_a_desk(at, 11, 0.05, 1, 30);
    document["crowds"][0]["spawn"] = {{"points", {at.point(2, 6)}}, {"rate", 0.05}};
    document["crowds"][0]["walk"]["speed"] = 1.3;
    const DeskFigures desk = finish(*start(document.dump())).service("desk");
    EXPECT_EQ(desk.served, 11);
    EXPECT_THAT(desk.mean_wait.value(), AllOf(testing::Gt(50 - 2), testing::Lt(55 + 3)));
    EXPECT_THAT(desk.max_wait, AllOf(testing::Gt(100 - 2), testing::Lt(110 + 4)));
  }
}

TEST_P(Services, AQueueStandsOnItsLineAndIsServedInOrder) {
  const Placing at(5);
  const auto run = start(hall_with_a_desk(at, 15, 0.5, 1, 20).dump());
  run->advance(2900);
  std::vector<std::pair<double, uint32_t>> line;
  for (const Particle& person : run->particles()) {
    if (const glm::dvec2 place = at.drawn(person.position); place.x < 20.3) {
      EXPECT_NEAR(place.y, 4, 0.25);
      line.emplace_back(-place.x, person.id);
    }
  }
  ASSERT_GE(line.size(), 12);
  std::ranges::sort(line);
  EXPECT_NEAR((line.back().first - line.front().first) / static_cast<double>(line.size() - 1), 0.6, 0.1);
  std::vector<uint32_t> passed;
  for (; !run->halted(); run->advance(100)) {
    for (const Particle& person : run->particles()) {
      if (at.drawn(person.position).x > 23 && std::ranges::count(passed, person.id) == 0 &&
          std::ranges::count(line, person.id, &std::pair<double, uint32_t>::second) > 0) {
        passed.push_back(person.id);
      }
    }
  }
  EXPECT_TRUE(std::ranges::equal(passed, line, {}, {}, &std::pair<double, uint32_t>::second));
}

TEST_P(Services, PeopleFindTheirWayThroughAMazeOfBarriers) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = hall_with_a_desk(at, 40, 1, 2, 8);
    // Three lanes of 1 m, which are entered at (10, 6).
    document["world"]["walls"] = {{at.point(20, 3.5), at.point(10, 3.5), at.point(10, 5.5), at.point(19, 5.5)},
                                  {at.point(11, 4.5), at.point(20, 4.5), at.point(20, 6.5), at.point(10, 6.5)}};
    document["services"]["desk"]["queue"] = {at.point(20, 4),   at.point(10.5, 4), at.point(10.5, 5),
                                             at.point(19.5, 5), at.point(19.5, 6), at.point(6, 6)};
    document["services"]["desk"]["servers"] = {at.point(21, 3.4), at.point(21, 4.4)};
    const Summary summary = finish(*start(document.dump()));
    EXPECT_EQ(summary.service("desk").served, 40);
    // Two servers take 20 turns of 8 s, with up to 2 s of stepping up. The walks before and after are 45 m.
    EXPECT_THAT(summary.egress_time.value_or(0), AllOf(testing::Gt(160 + 20), testing::Lt(200 + 50)));
  }
}

TEST_P(Services, PeopleChooseAmongSeveralByTheWait) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = hall_with_a_desk(at, 60, 0.2, 1, 30);
    document["services"]["fast"] = service_at(at, 8, 3, 30);
    document["crowds"][0]["walk"]["route"] = {{{"zones", {"desk", "fast"}}}};
    const Summary summary = finish(*start(document.dump()));
    // Each server gets a quarter, and both queues take equally long.
    EXPECT_NEAR(summary.service("desk").served, 15, 2);
    EXPECT_EQ(summary.service("desk").served + summary.service("fast").served, 60);
    EXPECT_NEAR(summary.service("desk").max_wait, summary.service("fast").max_wait, 45);
  }
}

TEST_P(Services, AQueueMovesOverWhenItsServiceCloses) {
  const Placing at(3);
  Json document = hall_with_a_desk(at, 20, 1, 1, 10);
  document["services"]["other"] = service_at(at, 8, 1, 10);
  document["crowds"][0]["walk"]["route"] = {{{"zones", {"desk", "other"}}}};
  const auto run = start(document.dump());
  run->advance(2000);
  const uint32_t before = run->summary().service("desk").served;
  run->apply({{"services.desk.open", false}});
  const Summary summary = finish(*run);
  EXPECT_LE(summary.service("desk").served, before + 1);
  EXPECT_EQ(summary.service("desk").served + summary.service("other").served, 20);
  EXPECT_EQ(summary.status, Status::emptied);
}

TEST_P(Services, AQueueThatOutgrowsItsLineIsServedAllTheSameAndSaysSo) {
  const Placing at(4);
  Json document = hall_with_a_desk(at, 50, 3, 1, 4);
  document["services"]["desk"]["queue"] = {at.point(20, 4), at.point(17, 4)};
  const Summary summary = finish(*start(document.dump()));
  EXPECT_EQ(summary.service("desk").served, 50);
  EXPECT_THAT(summary.warnings, Contains(HasSubstr("services.desk.queue: it outgrew its line")));
  // The last comes after 17 s, and is called after 49 turns of 4 to 5.5 s.
  EXPECT_THAT(summary.service("desk").max_wait, AllOf(testing::Gt(49 * 4 - 30), testing::Lt(49 * 5.5)));
}

TEST_P(Services, ACrowdRoundAFullQueueDoesNotStopIt) {
  for (uint32_t seed = 0; seed < 2; ++seed) {
    const Placing at(seed);
    Json document = hall_with_a_desk(at, 500, 2, 6, 2);
    document["services"]["desk"]["queue"] = {at.point(20, 4), at.point(11, 4), at.point(11, 2),
                                             at.point(18, 2)};
    const auto run = start(document.dump());
    run->advance(5000);
    const uint32_t before = run->summary(Effort::quick).service("desk").served;
    run->advance(5000);
    // People in single file pass 0.7 to 0.8 a second (Seyfried and others 2005).
    EXPECT_NEAR(run->summary(Effort::quick).service("desk").served - before, 75, 20) << seed;
  }
}

TEST_P(Services, AnAlarmEmptiesTheQueue) {
  const Summary summary = finish(*start(hall_with_a_desk(Placing(6), 20, 2, 1, 1000).dump(),
                                        {{"world.alarm", 60}, {"crowds.people.walk.premovement", 10}}));
  EXPECT_EQ(summary.service("desk").served, 0);
  EXPECT_EQ(summary.service("desk").unserved, 19);
  EXPECT_THAT(summary.egress.value().time.value(),
              AllOf(testing::Gt(10 + 20 / 1.34), testing::Lt(10 + 22 / 0.55)));
}

TEST(ServiceInput, MistakesAreNamedAtLoad) {
  const Placing at(0);
  const auto refused = [&](const std::vector<Edit>& edits) {
    return refusal([&] {
      Simulation(Scenario(scene(hall_with_a_desk(at, 5, 1, 1, 5).dump(), edits)), make_cpu_backend(1));
    });
  };
  EXPECT_THAT(refused({{"services.desk.servers", Json::array()}}),
              HasSubstr("services.desk.servers: has no server"));
  EXPECT_THAT(refused({{"world.walls", {{{10, 2}, {10, 6}}}}}),
              HasSubstr("services.desk.queue: goes through a wall"));
  EXPECT_THAT(refused({{"services.desk.queue", {{20, 4}, {20, 40}}}}), HasSubstr("is not on the floor"));
  EXPECT_THAT(refused({{"world.walls", {{{20.3, 2}, {20.3, 6}}}}}), HasSubstr("a wall lies between"));
  EXPECT_THAT(refused({{"crowds.people.walk.route", {"dask"}}}), HasSubstr("\"desk\""));
  EXPECT_THAT(refused({{"crowds.people.walk.goal", "desk"}}), HasSubstr("crowds.people.walk.goal"));
}

TEST_P(Services, AStopHasAChanceAndAStay) {
  const Placing at(7);
  Json document = at.layout({{0, 0, 40, 40}}, 400, {0, 0, 12, 40}, {39, 0, 40, 40});
  document["zones"]["bar"] = at.shape({18, 0, 28, 15});
  document["crowds"][0]["walk"]["route"] = {{{"zones", "bar"}, {"chance", 0.3}, {"wait", 50}}};
  const Summary summary = finish(*start(document.dump()));
  const auto visitors = static_cast<double>(summary.zone("bar").count);
  EXPECT_NEAR(visitors, 120, 3.5 * std::sqrt(400 * 0.3 * 0.7));
  EXPECT_NEAR(summary.egress.value().staying, 50 * visitors / 400, 0.3);
}

TEST_P(Services, AZoneHoldsItsCapacityAndNoMore) {
  for (uint32_t seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document =
        at.layout({{0, 0, 20, 10}, {19, 4.2, 21, 5.8}, {20.3, 0, 28, 10}}, 30, {2, 0, 12, 10}, {0, 0, 1, 10});
    document["zones"]["room"] = at.shape({20.3, 0, 28, 10});
    document["zones"]["room"].update({{"capacity", 6}, {"one_in_one_out", true}});
    document["crowds"][0]["walk"]["route"] = {{{"zones", "room"}, {"wait", 30}}};
    const auto run = start(document.dump());
    for (; !run->halted(); run->advance(50)) {
      ASSERT_LE(
          std::ranges::count_if(run->particles(),
                                [&](const Particle& person) { return at.drawn(person.position).x > 20.3; }),
          6);
    }
    const Summary summary = run->summary();
    EXPECT_EQ(summary.capacities.at(0).served, 30);
    EXPECT_THAT(summary.egress_time.value_or(0), AllOf(testing::Gt(5 * 30), testing::Lt(5 * (30 + 15) + 40)));

    // Without the rule, those who find it full pass it by.
    const DeskFigures room =
        finish(*start(document.dump(), {{"zones.room.one_in_one_out", false}})).capacities.at(0);
    EXPECT_EQ(room.served, 6);
    EXPECT_EQ(room.unserved, 24);
  }
}

TEST_P(Services, AnAudienceIsDensestAtTheStage) {
  for (uint32_t seed = 0; seed < 2; ++seed) {
    SCOPED_TRACE(seed);
    const Placing at(seed);
    Json document = at.layout({{0, 0, 45, 14}}, 700, {36, 0, 44, 14}, {44.5, 0, 45, 14});
    document["zones"]["field"] = at.shape({0, 0, 35, 14});
    document["zones"]["field"]["stage"] = {{"line", at.line(0, 0, 14)["line"]}, {"density", 4}, {"depth", 8}};
    document["crowds"][0]["spawn"]["rate"] = 10;
    document["crowds"][0]["walk"]["route"] = {{{"zones", "field"}, {"wait", 1e4}}};
    const auto run = start(document.dump(), {{"duration", 150}});
    finish(*run);
    for (const double depth : {2.0, 8.0, 14.0}) {
      const auto people = std::ranges::count_if(run->particles(), [&](const Particle& person) {
        return std::abs(at.drawn(person.position).x - depth) < 2;
      });
      const double stated = 1 + 3 * std::exp2(-depth / 8);
      EXPECT_NEAR(static_cast<double>(people) / (4 * 14), stated, 0.2 * stated) << depth;
    }
  }
}

TEST_P(Services, WhatWouldQuietlySpoilAnEventIsNamedAtLoad) {
  const Placing at(5);
  const Json document = hall_with_a_desk(at, 200, 1, 1, 5);
  const auto warnings_with = [&](const std::vector<Edit>& edits) {
    return start(document.dump(), edits)->summary().warnings;
  };
  const auto is_named = [](const char* words) { return testing::ElementsAre(HasSubstr(words)); };
  const Edit shut{"doors.gate", {{"line", at.line(12, 2, 6)["line"]}, {"open", false}}};
  EXPECT_THAT(warnings_with({shut}),
              Contains(HasSubstr("services.desk.queue: goes through the door \"gate\"")));
  EXPECT_THAT(
      warnings_with({shut, {"events", Json::array({{{"at", 5}, {"set", "doors.gate.open"}, {"to", true}}})}}),
      testing::Not(Contains(HasSubstr("services.desk"))));

  EXPECT_THAT(warnings_with({{"crowds.people.mix", {{"adult", 0.999}, {"wheelchair", 0.001}}}}),
              is_named("gives nobody the profile \"wheelchair\""));
  EXPECT_THAT(warnings_with({{"crowds.people.mix", {{"adult", 0.995}, {"wheelchair", 0.005}}}}),
              testing::IsEmpty());

  const auto audience_in = [&](double depth) {
    Json zone = at.shape({28 - depth, 0, 28, 12});
    zone["stage"] = at.line(28, 0, 12);
    return warnings_with({{"zones.field", zone},
                          {"crowds.people.walk.route", Json::array({{{"zones", "field"}, {"until", 900}}})}});
  };
  EXPECT_THAT(audience_in(5), is_named("zones.field: its audience of 200 needs 3.3 per m²"));
  EXPECT_THAT(audience_in(8), testing::IsEmpty());
}

/// All that an agenda can hold, in one small scene.
Json small_event() {
  const Placing at(0);
  Json document = hall_with_a_desk(at, 60, 2, 2, {{"exponential", 3}});
  document["services"]["other"] = service_at(at, 8, 1, {{"log_mean", 1}, {"log_deviation", 0.3}});
  document["zones"]["tent"] = at.shape({23, 8, 28, 12});
  document["zones"]["tent"].update({{"capacity", 5}, {"one_in_one_out", true}});
  document["zones"]["field"] = at.shape({22, 0, 28, 5});
  document["zones"]["field"].update(
      {{"stage", at.line(28, 0, 5)}, {"smoke", {{"extinction", 2}, {"start", 40}, {"over", 20}}}});
  document["world"]["alarm"] = 55;
  document["criteria"] = {{"time", {{"egress_time", 60}}}, {"room", {{"density", 2}, {"duration", 5}}}};
  Json& crowd = document["crowds"][0];
  crowd["mix"] = {{"adult", 0.7}, {"child", 0.2}, {"wheelchair", 0.1}};
  crowd["groups"] = {{"1", 0.5}, {"3", 0.5}};
  crowd["walk"]["premovement"] = {{"min", 0}, {"max", 8}};
  crowd["walk"]["route"] = {{{"zones", {"desk", "other"}}},
                            {{"zones", "tent"}, {"chance", 0.5}, {"wait", 5}},
                            {{"zones", "field"}, {"wait", 1e4}}};
  return document;
}

TEST_P(Services, AnEventResumesAndRewindsAtAnyMoment) {
  const std::string text = small_event().dump();
  const auto whole = start(text);
  const Json figures = to_json(finish(*whole));
  EXPECT_EQ(figures["status"], "emptied");
  for (const uint64_t pause : {0, 403, 1500, 2501, 2752, 3100, 3500, 4100}) {
    const auto first = start(text);
    first->advance(pause);
    first->snapshot().save(scratch("event.snapshot"));
    Simulation second(Snapshot::load(scratch("event.snapshot")), backend().make());
    EXPECT_EQ(to_json(finish(second)), figures) << pause;
    EXPECT_EQ(second.hash(), whole->hash()) << pause;
  }
  Timeline timeline(Scenario(scene(text)), backend(), 1U << 20U);
  for (const uint64_t step : {3100, 900, 100000}) {
    timeline.rewind_towards(step);
    while (timeline.simulation().step() < step && !timeline.simulation().halted()) {
      timeline.advance(std::min<uint64_t>(step - timeline.simulation().step(), 100));
    }
  }
  EXPECT_EQ(to_json(timeline.simulation().summary()), figures);
}

TEST(ServicesOnThreads, ChangeNothing) {
  const Json document = scene(small_event().dump(), {{"world.plan", Placing(0).plan({{0, 0, 30, 400}})},
                                                     {"crowds.people.count", 6000},
                                                     {"crowds.people.spawn", {{"box", {{0, 0}, {20, 400}}}}},
                                                     {"duration", 12}});
  const auto figures_on = [&](int threads) {
    Simulation run{Scenario(document), BackendChoice{"cpu", threads}.make()};
    return std::pair(to_json(finish(run)), run.hash());
  };
  EXPECT_EQ(figures_on(1), figures_on(5));
}

TEST_P(Services, NamesChangeNothing) {
  std::string text = small_event().dump();
  const std::optional<double> time = finish(*start(text)).egress_time;
  for (const std::string name : {"\"desk\"", "\"tent\"", "\"people\""}) {
    for (size_t at = text.find(name); at != std::string::npos; at = text.find(name)) {
      text.replace(at, 1, "\"zz ");
    }
  }
  EXPECT_EQ(finish(*start(text)).egress_time, time);
}

TEST_P(Services, AnyPartOfAnEventCanBeEditedWhileItRuns) {
  const Placing at(0);
  const std::vector<std::vector<Edit>> changes = {
      {{"services.desk.servers", Json::array({at.point(20.6, 4)})}},
      {{"services.desk.time", 0}},
      {{"services.desk.queue", {at.point(20, 3), at.point(10, 1)}}},
      {{"crowds.people.walk.route.0", "other"}, {"services.desk", nullptr}},
      {{"zones.tent.capacity", 1}},
      {{"zones.tent.one_in_one_out", false}, {"zones.tent.capacity", nullptr}},
      {{"crowds.people.walk.route", Json::array()}},
      {{"crowds.people.mix", {{"elderly", 1}}}},
      {{"crowds.people.groups", {{"5", 1}}}},
      {{"crowds.people.count", 25}},
      {{"crowds.people.count", 80}},
      {{"criteria", nullptr}}};
  for (const std::vector<Edit>& change : changes) {
    SCOPED_TRACE(change[0].path);
    const auto run = start(small_event().dump());
    run->advance(1703);
    run->apply(change);
    run->advance(100);
    Simulation resumed(run->snapshot(), backend().make());
    const Summary summary = finish(*run);
    EXPECT_EQ(summary.status, Status::emptied);
    EXPECT_EQ(finish(resumed).egress_time, summary.egress_time);
  }
}

TEST_P(Services, AServiceCanBeAddedToARunThatHadNone) {
  const Placing at(2);
  const auto run = start(at.layout({{0, 0, 30, 12}}, 10, {0, 0, 3, 12}, {29, 0, 30, 12}).dump(),
                         {{"crowds.people.walk.delay", 5}});
  run->advance(100);
  run->apply({{"services.desk", service_at(at, 4, 1, 2)}, {"crowds.people.walk.route", {"desk"}}});
  EXPECT_EQ(finish(*run).service("desk").served, 10);
}

}  // namespace
}  // namespace throng::test
