// Stairs, escalators and whole buildings.
#include "verify/buildings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "verify/cases.hpp"
#include "verify/layouts.hpp"

namespace throng::verify {
namespace {

using Figures = Bench::Figures;

Json on_level(Json thing, const std::string& name) {
  thing["level"] = name;
  return thing;
}

/// Two flights and a half landing, between two storeys.
struct DogLeg {
  Box lower;    ///< the line at the foot
  Box upper;    ///< the line at the head
  Box landing;  ///< the flights meet it where they have gone `run`
  glm::dvec2 run;

  void add_to(Json& document, const std::string& name, const std::string& below,
              const std::string& above) const {
    const auto moved = [&](Box line) {
      return Box{line.left + run.x, line.bottom + run.y, line.right + run.x, line.top + run.y};
    };
    const double height = (document["levels"][below]["elevation"].get<double>() +
                           document["levels"][above]["elevation"].get<double>()) /
                          2;
    document["levels"][name] = level(height, {landing});
    document["links"][name + " lower"] = link("stair", below, lower, name, moved(lower));
    document["links"][name + " upper"] = link("stair", name, moved(upper), above, upper);
  }
};

/// RiMEA's plan: four rows of rooms of 2 × 3 m along two corridors, with four people in each.
Json three_storeys() {
  Json document = {{"duration", 1500}, {"zones", {{"out", shape({19, 13.8, 21, 14})}}}};
  for (int storey = 0; storey < 3; ++storey) {
    const std::string name = std::to_string(storey);
    document["levels"][name] = level(
        3.4 * storey, {{0, 0, 22, 4}, {0, 4, 16, 10}, {20, 4, 22, 10}, {16, 8.8, 20, 10}, {0, 10, 22, 14}});
    const auto add_wall = [&](const Json& points) {
      document["world"]["walls"].push_back({{"points", points}, {"level", name}});
    };
    // The side with the door, the far side, and the rooms in the row.
    for (const auto& [front, back, rooms] :
         {std::tuple(3, 0, 11), {4, 7, 8}, {10, 7, 8}, {11, 14, storey == 0 ? 9 : 11}}) {
      for (int room = 0; room < rooms; ++room) {
        const double left = 2.0 * room;
        add_wall({{left + 0.5, front}, {left, front}});
        add_wall({{left + 1.5, front}, {left + 2, front}});
        if (left + 2 < 22 && (left + 2 < 16 || back != 7)) {
          add_wall({{left + 2, front}, {left + 2, back}});
        }
        const Box inside{left, 1.0 * std::min(front, back), left + 2, 1.0 * std::max(front, back)};
        document["crowds"].push_back(
            {{"count", 4}, {"spawn", on_level(shape(inside), name)}, {"walk", {{"goal", "out"}}}});
      }
    }
    add_wall({{0, 7}, {16, 7}});
    add_wall({{16, 8.8}, {16, 10}});
    add_wall({{20, 8.8}, {20, 10}});
    if (storey > 0) {
      DogLeg{{18, 8.8, 20, 8.8}, {16, 8.8, 18, 8.8}, {16, 4, 20, 6}, {0, -2.8}}.add_to(
          document, "stair " + name, std::to_string(storey - 1), name);
    }
  }
  return document;
}

/// The worked example of the SFPE Handbook: 300 people on each of eight upper floors, and a stair at each end.
Json nine_storeys() {
  constexpr double kRun = 1.83 / 0.178 * 0.279;
  Json document = {{"duration", 3000}};
  // Each stair's landing lies behind a door in the corridor's end.
  const std::vector<Box> landings = {
      {-1.4, -1.2, -0.2, 1.2}, {-0.2, -0.455, 0, 0.455}, {91.4, -0.455, 91.6, 0.455}, {91.6, -1.2, 92.8, 1.2}};
  for (int storey = 1; storey <= 9; ++storey) {
    const std::string name = std::to_string(storey);
    std::vector<Box> rooms = landings;
    rooms.push_back({0, -1.22, 91.4, 1.22});
    if (storey > 1) {
      rooms.insert(rooms.end(), {{0, 1.42, 91.4, 12.2}, {0, -12.2, 91.4, -1.42}});
      for (int door = 0; door < 10; ++door) {
        rooms.push_back({4.1 + 9.14 * door, -2, 5.01 + 9.14 * door, 2});
      }
      document["crowds"].push_back(
          {{"count", 300}, {"spawn", {{"level", name}}}, {"walk", {{"goal", {"west", "east"}}}}});
    }
    document["levels"][name] = level(3.66 * (storey - 1), rooms);
    if (const std::string below = std::to_string(storey - 1); storey > 1) {
      DogLeg{
          {-1.4, -1.2, -1.4, -0.08}, {-1.4, 0.08, -1.4, 1.2}, {-2.6 - kRun, -1.2, -1.4 - kRun, 1.2}, {-kRun, 0}}
          .add_to(document, "west " + name, below, name);
      DogLeg{{92.8, -1.2, 92.8, -0.08}, {92.8, 0.08, 92.8, 1.2}, {92.8 + kRun, -1.2, 94 + kRun, 1.2}, {kRun, 0}}
          .add_to(document, "east " + name, below, name);
    }
  }
  document["zones"] = {{"west", shape({3, -1.22, 4, 1.22})}, {"east", shape({87.4, -1.22, 88.4, 1.22})}};
  return document;
}

/// The Handbook finds 1,524 s. Other programs give 1,471 to 1,871 s.
void hand_calculation(Bench& bench) {
  const Figures found = bench.mean_of_summaries(2, nine_storeys(), [](const Summary& summary) -> Figures {
    return {or_nan(summary.egress_time),
            (or_nan(summary.link("west 2 lower").flow) + or_nan(summary.link("east 2 lower").flow)) / 2};
  });
  bench.expect_between("egress time, s", found[0], 1370, 1870).expected = 1524;
  bench.expect_near("flow down the last flight, 1/(m s)", found[1] / 1.12, 0.78, 0.078);
}

/// The stairwell of an office in Helsinki (Hostikka and others 2007). People appear at its doors when they were
/// seen to.
Json helsinki_office(const std::string& entries, Assets::Contents& files) {
  constexpr std::array kHeights = {0.0, 4.0, 7.5, 11.0, 14.5, 18.0};
  Json document = {{"duration", 900},
                   {"zones", {{"out", shape({0, 13, 5, 14})}}},
                   {"measures", {{"exit", {{"line", {{1.7, 11.5}, {2.8, 11.5}}}}}}}};
  document["levels"]["1"] =
      level(0, {{0.5, 1, 3.25, 11.5}, {-2, 1.25, 6, 2.25}, {1.715, 11.5, 2.785, 11.7}, {0, 11.7, 5, 14}});
  document["world"]["obstacles"] = {shape({1.75, 2.25, 2, 3}), shape({1.75, 3.5, 2, 4.25})};
  document["levels"]["foot"] = level(0.5, {{2, -0.25, 3.25, 0}});
  document["links"]["last steps"] = link("stair", "1", {2, 1, 3.25, 1}, "foot", {2, 0, 3.25, 0});
  for (size_t floor = 2; floor <= kHeights.size(); ++floor) {
    const std::string name = std::to_string(floor);
    document["levels"][name] =
        level(kHeights[floor - 1], {{0, -0.25, 3.25, 2.5}, {-2, 1, 0, 2}, {3.25, 0.75, 6, 1.75}});
    DogLeg{{2, -0.25, 3.25, -0.25}, {0.5, -0.25, 1.75, -0.25}, {0.5, -4.75, 3.25, -3.5}, {0, -3.25}}.add_to(
        document, "stair " + name, floor > 2 ? std::to_string(floor - 1) : "foot", name);
  }

  std::istringstream rows(entries.substr(entries.find('\n') + 1));
  for (std::string floor, door, time;
       std::getline(rows, floor, ',') && std::getline(rows, door, ',') && std::getline(rows, time);) {
    const glm::dvec2 at = floor == "1" ? glm::dvec2(door == "west" ? 0.3 : 3.45, 1.75)
                                       : (door == "west" ? glm::dvec2(-0.2, 1.5) : glm::dvec2(3.45, 1.25));
    std::string& file = files[floor + ".csv"];
    if (file.empty()) {
      file = "time,x,y\n";
      document["crowds"].push_back(
          {{"spawn", {{"level", floor}, {"arrivals", floor + ".csv"}}}, {"walk", {{"goal", "out"}}}});
    }
    file += fmt::format("{},{},{}\n", std::stod(time), at.x, at.y);
  }
  return document;
}

/// Nothing was fitted to this drill.
void real_drill(Bench& bench) {
  constexpr std::array<std::pair<double, double>, 4> kSeen = {{{180, 91}, {240, 175}, {300, 249}, {360, 281}}};
  Assets::Contents files;
  Json document = helsinki_office(read_file(bench.data() / kDrillEntries), files);
  const auto counts_with = [&](const char* preset) {
    std::ranges::for_each(document["crowds"], [&](Json& crowd) { crowd["walk"]["preset"] = preset; });
    return bench.mean_over_seeds(
        10, document,
        [&](Simulation& simulation) {
          Figures counts;
          for (const auto& [time, seen] : kSeen) {
            simulation.advance(simulation.scenario().settings().step_at(time) - simulation.step());
            counts.push_back(static_cast<double>(simulation.summary().line("exit").count));
          }
          return counts;
        },
        files);
  };
  const Figures design = counts_with("design");
  const Figures measured = counts_with("measured");
  for (size_t index = 0; index < kSeen.size(); ++index) {
    const auto [time, seen] = kSeen[index];
    const auto [least, most] = std::minmax(design[index], measured[index]);
    bench.expect_between(fmt::format("seen out by {} s, against the two presets", time), seen, 0.9 * least,
                         1.1 * most);
    bench.expect_at_most(fmt::format("design: out by {} s", time), design[index], 1.1 * seen);
  }
}

/// ISO 20414 test 12: a stair of 45°, 3 m high.
void flow_and_width(Bench& bench) {
  for (const int rising : {1, -1}) {
    double narrower = 0;
    for (const double width : {1.0, 1.2, 1.4, 1.6, 1.8}) {
      const Json document = layout_with_stair({{0, 0, 10, 10}}, 100, {0, 0, 10, 10},
                                              {10, 5 - width / 2, 17, 5 + width / 2}, 3, 3 * rising);
      const double flow = bench.mean_of_summaries(
          4, document, [](const Summary& summary) { return Figures{or_nan(summary.link("flight").flow)}; })[0];
      // Nothing passes more than the Green Guide's 66 a metre and minute on steps.
      bench.expect_between(fmt::format("flow {} {} m, 1/s", rising > 0 ? "up" : "down", width), flow,
                           std::max(1.01 * narrower, 0.2), 1.1 * width);
      narrower = flow;
    }
  }
}

/// ISO 20414 test 20: two rooms 3.5 m apart in height, with a lift that starts below. Then two lifts that are
/// too small.
void lift_rides(Bench& bench) {
  const auto with_lifts = [](int lifts, int people) {
    Json document = layout({}, people, {0, 0, 8, 4}, {7, 2, 8, 3},
                           {{"world", nullptr},
                            {"levels.below", level(0, {{0, 0, 8, 5}})},
                            {"levels.above", level(3.5, {{0, 0, 8, 5}})},
                            {"crowds.people.spawn.level", "above"}});
    for (int lift = 0; lift < lifts; ++lift) {
      const double left = 2 + 2.4 * lift;
      document["lifts"][std::to_string(lift)] = {{"front", {{left, 5}, {left + 1.6, 5}}},
                                                 {"back", {{left, 6.5}, {left + 1.6, 6.5}}},
                                                 {"stops", {"below", "above"}},
                                                 {"capacity", 8},
                                                 {"speed", 1},
                                                 {"door_time", 2}};
    }
    return document;
  };
  // Twice 3.5 m at 1 m/s and 1 m/s², and the doors three times, besides up to 20 m on foot.
  const double by_lift = 2 * 4.5 + 3 * 2;
  bench.expect_between("one person: egress time, s", or_nan(bench.run(with_lifts(1, 1)).egress_time),
                       by_lift + 2, by_lift + 20);

  const Summary crowd = bench.run(with_lifts(2, 60));
  bench.expect_near("60 people: carried down",
                    static_cast<double>(crowd.link("0").count + crowd.link("1").count), 60, 0);
  bench.expect_near("60 people: left", crowd.crowd("people").exited, 60, 0);
  bench.expect_between("60 people: trips with anyone aboard", crowd.lifts[0].trips + crowd.lifts[1].trips, 8,
                       10);
  bench.expect_near("60 people: by the first lift", static_cast<double>(crowd.link("0").count), 30, 8);
}

/// ISO 20414 test 21: an escalator 2 m wide, of 45° and 3 m high. The way in is longer, so that the start does
/// not count.
void escalator_speed(Bench& bench) {
  const double along = std::sqrt(0.5);  // over the ground, for each metre of slope
  for (const int rising : {1, -1}) {
    for (const int walks : {0, 1}) {
      const Json document = layout_with_stair({{-4, 0, 0, 2}}, 1, {-3, 1, -3, 1}, {0, 0, 7, 2}, 3, 3 * rising,
                                              {{"crowds.people.walk.speed", 1},
                                               {"links.flight.kind", "escalator"},
                                               {"links.flight.runs", rising > 0 ? "up" : "down"},
                                               {"links.flight.belt_speed", 0.75},
                                               {"links.flight.walking", walks},
                                               {"links.flight.speed_up", 0.5 * along},
                                               {"links.flight.speed_down", 0.5 * along}});
      const double expected = 0.75 + 0.5 * walks;
      bench.expect_near(fmt::format("{} {}: speed along the slope, m/s", walks == 1 ? "walking" : "standing",
                                    rising > 0 ? "up" : "down"),
                        2 / along / time_between(bench, document, 1, 3), expected, 0.05 * expected);
    }
  }
}

}  // namespace

void check_three_storeys(Bench& bench) {
  const auto time_at = [&](const Json& speed) {
    Json document = three_storeys();
    std::ranges::for_each(document["crowds"], [&](Json& crowd) { crowd["walk"]["speed"] = speed; });
    return bench.mean_egress_time(2, document);
  };
  // The guideline asks only for the plot. No time is under that of 304 people on 2 m of steps, at the Green
  // Guide's rate.
  const double longest = time_at(0.5);
  const double usual = time_at(0.75);
  bench.expect_at_least("egress time at 0.5 m/s, s", longest, 1.1 * usual);
  bench.expect_between("egress time at 1 m/s, s", time_at(1), 304 / 2.2, usual / 1.1);
  const double spread = time_at({{"min", 0.5}, {"max", 1}});
  bench.expect_between("egress time at 0.5 to 1 m/s, s", spread, usual, longest);
  bench.expect_at_least("egress time at 0.25 to 1.25 m/s, s", time_at({{"min", 0.25}, {"max", 1.25}}), spread);
}

/// The band is RiMEA's as JuPedSim has coded it, from the least of its slow walkers to the most of its fast
/// ones.
void check_crowds_on_stairs(Bench& bench) {
  check_jam_at_stairs(bench, {0, 0, 8, 5}, 1, {});
  constexpr std::array kDensities = {0.6, 0.9, 1.2, 1.5};
  std::array<double, 2> means{};
  for (const int rising : {1, -1}) {
    const Json document =
        layout_with_stair({{0, 0, 10, 10}, {10, 4, 12, 6}}, 100, {0, 0, 10, 10}, {12, 4, 19, 6}, 5, 3 * rising,
                          {{"measures.flight", on_level(shape({12, 4, 17, 6}), "flight")}});
    // For each density, the sum of the speeds at about that density, and the number of samples.
    const Figures sums = bench.mean_of_summaries(10, document, [&](const Summary& summary) {
      Figures own(2 * kDensities.size());
      const AreaFigures& flight = summary.area("flight");
      for (size_t row = 0; row < flight.densities.size(); ++row) {
        for (size_t bin = 0; bin < kDensities.size(); ++bin) {
          const double weight = std::abs(flight.densities[row] - kDensities[bin]) < 0.15 ? 1 : 0;
          own[2 * bin] += weight * flight.speeds[row];
          own[2 * bin + 1] += weight;
        }
      }
      own.push_back(or_nan(flight.speed));
      return own;
    });
    for (size_t bin = 0; bin < kDensities.size(); ++bin) {
      const double d = kDensities[bin];
      const double low = rising > 0 ? 0.48 + 0.01 * d - (0.10 - 0.02 * d) : 0.67 - 0.08 * d - (0.14 - 0.06 * d);
      const double high = rising > 0 ? 0.18 * d * d - 0.55 * d + 1.02 + (0.35 - 0.14 * d)
                                     : 0.33 * d * d - 1.02 * d + 1.39 + (0.29 - 0.11 * d);
      bench.expect_between(fmt::format("speed {} at {} per m², m/s", rising > 0 ? "up" : "down", d),
                           sums[2 * bin] / sums[2 * bin + 1], low, high);
    }
    means[rising > 0 ? 0 : 1] = sums.back();
  }
  bench.expect_at_least("speed down over speed up", means[1] / means[0], 1.01);
}

/// People take the way that is quicker when it is empty. The short one is 20 m, with 10 m of stairs that take
/// as long as 21 m.
void check_route_over_stairs(Bench& bench) {
  for (const auto& [detour, by_stairs] : {std::pair(3.0, 0.0), {12.0, 100.0}}) {
    Json document = layout({}, 100, {-10, 0, -2, 8}, {22, 0, 24, 8}, {{"world", nullptr}});
    document["levels"]["up"] = level(3, {{-10, 0, 0, 8},
                                         {20, 0, 24, 8},
                                         {-2, 6 + detour, 22, 8 + detour},
                                         {-2, 8, 0, 6 + detour},
                                         {20, 8, 22, 6 + detour}});
    document["levels"]["down"] = level(0, {{5, 6, 15, 8}});
    document["links"] = {{"first", link("stair", "up", {0, 6, 0, 8}, "down", {5, 6, 5, 8})},
                         {"second", link("stair", "down", {15, 6, 15, 8}, "up", {20, 6, 20, 8})}};
    document["zones"]["out"]["level"] = document["crowds"][0]["spawn"]["level"] = "up";
    const Summary summary = bench.run(document);
    bench.expect_near(fmt::format("by the stairs, if the level way is {} m longer", 2 * detour),
                      static_cast<double>(summary.link("second").count), by_stairs, 0);
    bench.expect_near("people who got out", summary.crowd("people").exited, 100, 0);
  }
}

std::vector<Case> building_cases() {
  return {{"iso-10-up", [](Bench& bench) { check_jam_at_stairs(bench, {0, 0, 8, 5}, 1, {}); }, false},
          {"iso-10-down", [](Bench& bench) { check_jam_at_stairs(bench, {0, 0, 8, 5}, -1, {}); }, false},
          {"iso-12", flow_and_width, false},
          {"iso-20", lift_rides},
          {"iso-21", escalator_speed},
          {"nine-storeys", hand_calculation, false},
          {"drill", real_drill, false}};
}

}  // namespace throng::verify
