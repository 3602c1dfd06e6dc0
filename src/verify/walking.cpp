// What the walking model promises beyond the standards' tests.
#include <fmt/format.h>

#include "verify/cases.hpp"
#include "verify/layouts.hpp"

namespace throng::verify {
namespace {

void weidmann(Bench& bench) {
  static constexpr Curve kDiagram = {"The design preset in an endless corridor", "Density, 1/m²", "Speed, m/s",
                                     "Weidmann", true};
  for (const double density : {0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0}) {
    const double speed = bench.mean_over_seeds(4, endless_corridor(16, 4, density), [](Simulation& simulation) {
      double sum = 0;
      simulation.advance(750);
      for (int look = 0; look < 30; ++look) {
        simulation.advance(50);
        for (const Particle& person : simulation.particles()) {
          sum += person.velocity.x;
        }
      }
      return Bench::Figures{sum / 30 / simulation.count()};
    })[0];
    expect_weidmann(bench, fmt::format("speed at {} per m², m/s", density), speed, density, 0.1)
        .on(kDiagram, density);
  }
}

/// Measurements at Jülich, of people who walk round an oval one behind the other.
void single_file(Bench& bench) {
  for (const auto& [per_metre, measured] :
       {std::pair{0.29, 1.04}, {0.56, 0.99}, {1.1, 0.65}, {1.35, 0.38}, {1.59, 0.33}}) {
    bench.expect_near(fmt::format("speed at {} per m, m/s", per_metre), speed_in_file(bench, per_metre),
                      measured, 0.15);
  }
}

/// The flow and the queue's density, of 150 people at a door 0.5 m deep.
Bench::Figures through_door(Bench& bench, int seeds, double width, std::vector<Edit> edits = {}) {
  edits.push_back({"measures.door", line_across(8, 0, 8)});
  edits.push_back({"measures.queue", shape({6, 3, 7.5, 5})});
  edits.push_back({"measures.queue.during", "door"});
  return bench.mean_of_summaries(seeds, room_with_neck(width, edits), [](const Summary& summary) {
    return Bench::Figures{summary.egress_time ? or_nan(summary.line("door").flow) : std::nan(""),
                          or_nan(summary.area("queue").density)};
  });
}

/// IMO's limit holds for each metre of width. The lower limit is Throng's.
void doors(Bench& bench) {
  for (const double width : {0.8, 1.2, 2.0, 3.0}) {
    bench.expect_between(fmt::format("flow through {} m, 1/(m s)", width),
                         through_door(bench, 4, width)[0] / width, 1, 1.33);
  }
}

void time_step(Bench& bench) {
  for (const char* preset : {"design", "measured"}) {
    for (const double width : {0.6, 1.0, 2.0}) {
      const Edit chosen{"crowds.people.walk.preset", preset};
      const Bench::Figures usual = through_door(bench, 16, width, {chosen});
      const auto compare = [&](const char* change, const Edit& edit) {
        const Bench::Figures found = through_door(bench, 16, width, {chosen, edit});
        bench.expect_near(fmt::format("{}, {} m door: flow at {}", preset, width, change), found[0] / usual[0],
                          1, 0.05);
        bench.expect_near(fmt::format("{}, {} m door: density at {}", preset, width, change),
                          found[1] / usual[1], 1, 0.05);
      };
      compare("0.01 s over 0.02 s", {"time_step", 0.01});
      compare("half the decision interval", {"world.decision_interval", 0.05});
    }
  }
}

/// Two rooms of 200 people each change places through a passage of 2 × 10 m.
Json opposing_streams(const char* preset) {
  Json document =
      layout({{0, 0, 10, 10}, {10, 4, 20, 6}, {20, 0, 30, 10}}, 200, {0, 0, 10, 10}, {29, 0, 30, 10},
             {{"zones.back", shape({0, 0, 1, 10})}, {"crowds.people.walk.preset", preset}});
  document["crowds"].push_back(
      {{"count", 200}, {"spawn", shape({20, 0, 30, 10})}, {"walk", {{"goal", "back"}, {"preset", preset}}}});
  return document;
}

void no_deadlock(Bench& bench) {
  for (const char* preset : {"design", "measured"}) {
    const Bench::Figures stuck = bench.mean_of_summaries(
        20, opposing_streams(preset),
        [](const Summary& summary) { return Bench::Figures{summary.egress_time ? 0.0 : 1.0}; });
    bench.expect_near(fmt::format("{}: share of seeds in which some do not get through", preset), stuck[0], 0,
                      0);
  }
}

void smoothness(Bench& bench) {
  for (const char* preset : {"design", "measured"}) {
    const Edit chosen{"crowds.people.walk.preset", preset};
    const auto check = [&](const char* place, const Json& document) {
      const Bench::Figures found = bench.mean_over_seeds(4, document, [](Simulation& simulation) {
        return Bench::Figures{finish_for_acceleration(simulation)};
      });
      bench.expect_between(fmt::format("{}, {}: acceleration, m/s²", preset, place), found[0], 0.01,
                           kSmoothEnough);
    };
    check("at a 1 m door", room_with_neck(1, {chosen}));
    check("at 2 per m²", endless_corridor(16, 4, 2, {chosen}));
    check("opposing streams", opposing_streams(preset));
  }
}

/// At Jülich, high motivation at a gate of 0.5 m raised the density 2.1 times and the flow 1.26 times. A crowd
/// that pushed hard reached 10 per m², and passed fewer than a calm one (Sieben and others 2017).
void urgency(Bench& bench) {
  for (const char* preset : {"design", "measured"}) {
    const auto at_gate = [&](double urgency) {
      return through_door(bench, 6, 0.5,
                          {{"crowds.people.walk.preset", preset}, {"crowds.people.walk.urgency", urgency}});
    };
    const Bench::Figures calm = at_gate(0);
    const Bench::Figures eager = at_gate(0.5);
    const Bench::Figures pushing = at_gate(1);
    bench.expect_at_least(fmt::format("{}: rise of the density at 0.5, against twice that of the flow", preset),
                          eager[1] / calm[1] - 1, std::max(0.1, 2 * (eager[0] / calm[0] - 1)));
    Finding& packed = bench.expect_near(fmt::format("{}: density at 1, 1/m²", preset), pushing[1], 10, 2.5);
    if (preset == std::string_view("design")) {
      packed.known_miss = {"a crowd that pushes packs less tightly than the real one did", 6, 10};
    }
    bench.expect_between(fmt::format("{}: flow at 1 over that at 0", preset), pushing[0] / calm[0], 0.2, 0.9);
  }
}

/// People of 80 kg before a barrier at x = 10, who neither keep their distance nor rub on anything.
Json at_barrier(double width, const Json& spawn, const std::vector<Edit>& edits) {
  Json document = scene(R"({ "duration": 60, "world": { "min": [0, 0], "stall_time": 1000 },
    "crowds": [{ "name": "people", "mass": 80, "radius": 0.2, "contact": { "friction": 0, "shear": 0 },
                 "walk": { "spacing": 0, "wall_spacing": 0, "avoidance": 0, "sidestep": 0 } }] })",
                        {{"world.max", {12, width}},
                         {"world.walls", Json::array({{{10, 0}, {10, width}}})},
                         {"crowds.people.spawn", spawn}});
  return scene(document.dump(), edits);
}

/// The balance of forces. No measurement of a real crowd's load is open to compare with.
void wall_load(Bench& bench) {
  const auto load_in = [&](const Json& document) {
    return bench.run(document).wall_load.value_or(WallLoad()).peak;
  };
  // The floor is tilted slowly, so that there is no impact.
  const auto tilted = [](double gravity) {
    return Edit{"events",
                Json::array({{{"at", 0}, {"set", "world.gravity"}, {"to", {gravity, 0}}, {"over", 40}}})};
  };
  const Edit level{"world.gravity", {0, 0}};
  Json row = Json::array();
  for (int person = 0; person < 8; ++person) {
    row.push_back({9.79, 0.25 + 0.5 * person});
  }
  for (const double gravity : {2.0, 60.0}) {
    const double expected = 2 * 80 * gravity;
    bench.expect_near(fmt::format("two people a metre lean at {:g} m/s², N/m", gravity),
                      load_in(at_barrier(4, {{"points", row}}, {level, tilted(gravity)})), expected,
                      0.02 * expected);
  }
  // One who pushes with the force F gives way by F / 3,950 N.
  const double free_push = 80 * 1.0 / 0.445;
  const double pushed = 2 * free_push / (1 + free_push / 3950);
  const Json hurry = Json::array({{{"at", 0}, {"set", "crowds.people.walk.speed"}, {"to", 1}, {"over", 20}}});
  bench.expect_near("two people a metre push at full urgency, N/m",
                    load_in(at_barrier(4, {{"points", row}},
                                       {{"crowds.people.walk.goal", {{"direction", {1, 0}}}},
                                        {"crowds.people.walk.urgency", 1},
                                        {"crowds.people.walk.speed", 0},
                                        {"duration", 22},
                                        {"events", hurry}})),
                    pushed, 0.02 * pushed);
  // In a deep crowd the force runs in chains, so the worst metre bears more than the mean.
  const double mean = 100 * 80 * 1.0 / 4;
  bench.expect_between(
      "100 people lean on 4 m at 1 m/s²: worst metre over the mean",
      load_in(at_barrier(4, shape({3, 0, 10, 4}), {{"crowds.people.count", 100}, level, tilted(1)})) / mean, 1,
      1.5);
}

}  // namespace

std::vector<Case> walking_cases() {
  return {{"weidmann", weidmann},          {"single-file", single_file},     {"doors", doors, false},
          {"time-step", time_step, false}, {"opposing", no_deadlock, false}, {"smoothness", smoothness, false},
          {"urgency", urgency, false},     {"wall-load", wall_load}};
}

}  // namespace throng::verify
