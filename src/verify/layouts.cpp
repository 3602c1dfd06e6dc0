#include "verify/layouts.hpp"

#include <fmt/format.h>

namespace throng::verify {

namespace {

std::string wkt_of(const std::vector<Box>& rooms) {
  Area floor;
  for (const Box& room : rooms) {
    floor.push_back(rectangle({room.left, room.bottom}, {room.right, room.top}));
  }
  return to_wkt(floor);
}

}  // namespace

Json shape(Box box) { return {{"box", {{box.left, box.bottom}, {box.right, box.top}}}}; }

Json line_across(double x, double bottom, double top) { return {{"line", {{x, bottom}, {x, top}}}}; }

Json layout(const std::vector<Box>& rooms, int count, Box start, Box goal, const std::vector<Edit>& edits) {
  std::vector<Edit> all = {{"world.plan.wkt", wkt_of(rooms)},
                           {"zones.out", shape(goal)},
                           {"crowds.people.count", count},
                           {"crowds.people.spawn", shape(start)}};
  all.insert(all.end(), edits.begin(), edits.end());
  return scene(R"({ "duration": 1500, "crowds": [{ "name": "people", "walk": { "goal": "out" } }] })", all);
}

Edit imo_speeds() { return {"crowds.people.walk.speed", {{"min", 0.97}, {"max", 1.62}}}; }

double weidmann_speed(double density) {
  return std::max(0.0, 1.34 * (1 - std::exp(-1.913 * (1 / density - 1 / 5.4))));
}

Finding& expect_weidmann(Bench& bench, const std::string& name, double obtained, double density,
                         double tolerance, double factor) {
  const double speed = weidmann_speed(density);
  if (speed == 0) {
    // The curve has ended, but laboratory crowds still move at 7.5 per m².
    return bench.expect_between(name, obtained, 0.01 * factor, tolerance * factor);
  }
  Finding& finding = bench.expect_near(name, obtained, speed * factor, std::min(tolerance, speed / 2) * factor);
  if (density >= 5) {
    finding.known_miss = {
        "a jammed crowd creeps on at 0.03 m/s or more, where Weidmann's curve falls to nothing", speed * factor,
        (speed + 0.05) * factor};
  }
  return finding;
}

Json endless_corridor(double length, double width, double density, const std::vector<Edit>& edits) {
  std::vector<Edit> all = {{"world.max", {length, width}},
                           {"crowds.people.count", std::round(length * width * density)}};
  all.insert(all.end(), edits.begin(), edits.end());
  return scene(R"({
    "duration": 75, "world": { "min": [0, 0], "edges": ["periodic", "wall"], "stall_time": 1000 },
    "crowds": [{ "name": "people", "walk": { "goal": { "direction": [1, 0] } } }]})",
               all);
}

Json room_with_door(const std::vector<Edit>& edits) {
  std::vector<Edit> all = {{"measures.door", line_across(8, 2, 3)}};
  all.insert(all.end(), edits.begin(), edits.end());
  return layout({{0, 0, 8, 5}, {8, 2, 8.2, 3}, {8.2, 0, 12, 5}}, 100, {0, 0, 8, 5}, {10, 0, 12, 5}, all);
}

Json room_with_neck(double width, const std::vector<Edit>& edits) {
  return layout({{0, 0, 8, 8}, {8, 4 - width / 2, 8.5, 4 + width / 2}, {8.5, 0, 12, 8}}, 150, {0, 0, 8, 8},
                {11, 0, 12, 8}, edits);
}

double speed_in_file(Bench& bench, double per_metre, const std::vector<Edit>& edits) {
  Json document = endless_corridor(200, 0.5, 2 * per_metre, edits);
  document["crowds"][0]["spawn"] = {{"box", {{0, 0.25}, {200, 0.25}}}, {"formation", "grid"}};
  return bench.mean_over_seeds(2, document, [](Simulation& simulation) {
    const Settings& settings = simulation.scenario().settings();
    simulation.advance(settings.step_at(240));  // for the quick to catch up with the slow
    double sum = 0;
    for (int look = 0; look < 30; ++look) {
      simulation.advance(settings.step_at(1));
      std::ranges::for_each(simulation.particles(), [&](const Particle& person) { sum += person.velocity.x; });
    }
    return Bench::Figures{sum / 30 / simulation.count()};
  })[0];
}

double finish_for_acceleration(Simulation& simulation) {
  const Settings& settings = simulation.scenario().settings();
  const uint64_t tenth = settings.step_at(0.1);
  std::map<uint32_t, int> looks;
  double sum = 0;
  double count = 0;
  while (!simulation.halted() && simulation.time() < settings.duration) {
    simulation.advance(6 * tenth);  // out of step with all that happens once a second
    const std::vector<Particle> before = simulation.particles();
    simulation.advance(tenth);
    for (const Particle& person : simulation.particles()) {
      const auto earlier = std::ranges::lower_bound(before, person.id, {}, &Particle::id);
      if (earlier != before.end() && earlier->id == person.id && ++looks[person.id] > 2) {
        sum += length_squared(person.velocity - earlier->velocity);
        ++count;
      }
    }
  }
  return std::sqrt(sum / count) / (static_cast<double>(tenth) * settings.time_step);
}

Json level(double elevation, const std::vector<Box>& rooms) {
  return {{"elevation", elevation}, {"plan", {{"wkt", wkt_of(rooms)}}}};
}

Json link(const char* kind, const std::string& from, Box first, const std::string& to, Box last) {
  return {{"kind", kind},
          {"from", {{"level", from}, {"line", shape(first)["box"]}}},
          {"to", {{"level", to}, {"line", shape(last)["box"]}}}};
}

Json layout_with_stair(const std::vector<Box>& rooms, int count, Box start, Box way, double run, double rise,
                       const std::vector<Edit>& edits) {
  const double end = way.left + run;
  std::vector<Edit> all = {{"world", nullptr},
                           {"levels.start", level(0, rooms)},
                           {"levels.end", level(rise, {{end, way.bottom, way.right, way.top}})},
                           {"links.flight", link("stair", "start", {way.left, way.bottom, way.left, way.top},
                                                 "end", {end, way.bottom, end, way.top})},
                           {"zones.out.level", "end"},
                           {"crowds.people.spawn.level", "start"}};
  all.insert(all.end(), edits.begin(), edits.end());
  return layout(rooms, count, start, {way.right - 1, way.bottom, way.right, way.top}, all);
}

double time_between(Bench& bench, const Json& document, double from, double to) {
  const auto simulation = bench.start(document);
  const auto time_at = [&](double x) {
    while (!simulation->halted() && simulation->particles().front().position.x < x) {
      simulation->advance(1);
    }
    return simulation->time();
  };
  const double entered = time_at(from);
  return time_at(to) - entered;
}

double time_on_the_level(Bench& bench, double speed) {
  return time_between(
      bench, layout({{-4, 0, 44, 2}}, 1, {-3, 1, -3, 1}, {43, 0, 44, 2}, {{"crowds.people.walk.speed", speed}}),
      0, 40);
}

double time_on_stairs(Bench& bench, int rising, double speed, double level_speed) {
  const double run = std::sqrt(75.0);
  const Json document =
      layout_with_stair({{-4, 0, 0, 2}}, 1, {-3, 1, -3, 1}, {0, 0, run + 4, 2}, run, 5 * rising,
                        {{"crowds.people.walk.speed", level_speed},
                         {rising > 0 ? "links.flight.speed_up" : "links.flight.speed_down", speed * run / 10}});
  return time_between(bench, document, 0, run);
}

void check_reaction_times(Bench& bench) {
  constexpr int kPeople = 10;
  Json document = room_with_door({{"crowds", Json::array()}});
  const auto delay_of = [](int person) { return 10.0 + 10 * (person * 7 % kPeople); };
  for (int person = 0; person < kPeople; ++person) {
    document["crowds"].push_back({{"spawn", {{"points", {{1 + 1.4 * (person % 5), person < 5 ? 1.2 : 3.8}}}}},
                                  {"walk", {{"goal", "out"}, {"delay", delay_of(person)}}}});
  }
  const auto simulation = bench.start(document);
  std::vector<double> started(kPeople, HUGE_VAL);
  while (!simulation->halted() && simulation->time() < 150) {
    simulation->advance(1);
    for (const Particle& person : simulation->particles()) {
      // Stepping aside for a passer-by is slower than this.
      if (glm::length(person.velocity) > 0.5F) {
        started[person.crowd] = std::min(started[person.crowd], simulation->time());
      }
    }
  }
  double worst = 0;
  for (int person = 0; person < kPeople; ++person) {
    worst = std::max(worst, std::abs(started[person] - delay_of(person)));
  }
  bench.expect_at_most("largest miss of a starting time, s", worst, 0.5);
}

void check_corner(Bench& bench, Box start) {
  const auto simulation = bench.start(layout({{0, 0, 12, 2}, {10, 0, 12, 12}}, 20, start, {10, 11, 12, 12}));
  int outside = 0;
  while (!simulation->halted() && simulation->time() < 100) {
    simulation->advance(1);
    for (const Particle& person : simulation->particles()) {
      const glm::dvec3 at = person.position;
      outside += at.x < 0 || at.y < 0 || at.x > 12 || (at.x < 10 && at.y > 2) ? 1 : 0;
    }
  }
  bench.expect_near("people who got round", simulation->summary().crowd("people").exited, 20, 0);
  bench.expect_near("positions beyond a wall", outside, 0, 0);
}

void check_closing_doors(Bench& bench, const std::vector<Edit>& edits) {
  Json document =
      layout({{0, 0, 30, 20}, {4, -0.2, 5, 20.2}, {25, -0.2, 26, 20.2}, {0, -3, 30, -0.2}, {0, 20.2, 30, 23}},
             1000, {2, 2, 28, 18}, {0, -3, 30, -2}, edits);
  document["zones"]["north"] = shape({0, 22, 30, 23});
  document["crowds"][0]["walk"]["goal"] = {"out", "north"};
  const double four = bench.mean_egress_time(2, document);
  document["doors"] = {{"west", {{"line", {{4, 20}, {5, 20}}}, {"open", false}}},
                       {"east", {{"line", {{25, 20}, {26, 20}}}, {"open", false}}}};
  bench.expect_between("time with two doors over time with four", bench.mean_egress_time(2, document) / four,
                       1.6, 2.4);
}

void check_assigned_exits(Bench& bench, double corridor_width) {
  constexpr double kWall = 0.1;
  const double top = corridor_width + kWall;
  std::vector<Box> rooms = {{0, 0, 21, corridor_width}, {7.8, 0, 9, top + 7}};
  Json crowds = Json::array();
  for (int room = 0; room < 12; ++room) {
    const double left = 3.0 * (room % 6);
    const double width = room == 2 ? 1.8 : 3;
    const Box inside = room < 6 ? Box{left, top, left + width - kWall, top + 5}
                                : Box{left, -5 - kWall, left + width - kWall, -kWall};
    const double door = left + (width - kWall - 0.9) / 2;
    rooms.insert(rooms.end(), {inside, {door, room < 6 ? 0.0 : -1.0, door + 0.9, room < 6 ? top + 1 : 0}});
    crowds.push_back({{"count", room == 2 ? 1 : 2},
                      {"spawn", shape(inside)},
                      {"walk", {{"goal", room % 6 < 4 ? "out" : "second"}}}});
  }
  const Summary summary = bench.run(layout(rooms, 0, rooms[0], {7.8, top + 6, 9, top + 7},
                                           {{"crowds", crowds},
                                            {"zones.second", shape({20, 0, 21, corridor_width})},
                                            {"measures.main", {{"line", {{7.8, top + 5}, {9, top + 5}}}}},
                                            {"measures.second", line_across(18, 0, corridor_width)}}));
  bench.expect_near("people through the main exit", static_cast<double>(summary.line("main").count), 15, 0);
  bench.expect_near("people through the second exit", static_cast<double>(summary.line("second").count), 8, 0);
}

void check_jam_at_stairs(Bench& bench, Box room, int rising, const std::vector<Edit>& edits) {
  const int people = rising > 0 ? 150 : 100;
  const double foot = room.right + 12;
  const Box way{foot, room.top / 2 - 1, foot + 6, room.top / 2 + 1};
  Json document = layout_with_stair({room, {room.right, way.bottom, foot, way.top}}, people, room, way, 3,
                                    1.8 * rising, edits);
  document["measures"] = {{"exit", shape({room.right - 2, way.bottom, room.right, way.top})},
                          {"foot", shape({foot - 2, way.bottom, foot, way.top})}};
  document["measures"]["exit"]["level"] = document["measures"]["foot"]["level"] = "start";
  const Bench::Figures found =
      bench.mean_of_summaries(4, document, [](const Summary& summary) -> Bench::Figures {
        return {or_nan(summary.area("exit").speed), or_nan(summary.area("foot").speed),
                summary.area("foot").peak_density, 1.0 * summary.crowd("people").exited};
      });
  // A jam is at most half the free speed, and no standstill.
  bench.expect_between("speed before the room's exit, m/s", found[0], 0.05, 0.67);
  bench.expect_between("speed before the stairs, m/s", found[1], 0.05, 0.67);
  bench.expect_near("people who got out", found[3], people, 0);
  bench.expect_at_least("peak density before the stairs, 1/m²", found[2], 2);
}

std::vector<double> free_speeds(Bench& bench, int count, const Json& speed) {
  const auto simulation = bench.start(
      endless_corridor(100, 3.0 * count, 0,
                       {{"crowds.people.count", count},
                        {"crowds.people.walk.speed", speed},
                        {"crowds.people.spawn", {{"box", {{1, 0}, {1, 3 * count}}}, {"formation", "grid"}}}}));
  simulation->advance(250);
  const std::vector<Particle> before = simulation->particles();
  simulation->advance(1000);
  std::vector<double> speeds;
  for (const Particle& person : simulation->particles()) {
    speeds.push_back((person.position.x - before[person.id].position.x) / 20);
  }
  return speeds;
}

}  // namespace throng::verify
