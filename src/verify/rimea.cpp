// RiMEA 4.1.1, with the version 3 forms of tests 12 and 13, at full size.
#include <fmt/format.h>

#include <numeric>

#include "verify/buildings.hpp"
#include "verify/cases.hpp"
#include "verify/layouts.hpp"

namespace throng::verify {
namespace {

using Figures = Bench::Figures;

void corridor(Bench& bench) {
  bench.expect_between("40 m at 1.33 m/s, s", time_on_the_level(bench, 1.33), 26, 34);
}

void stairs_up(Bench& bench) {
  bench.expect_near("10 m at 0.55 m/s, s", time_on_stairs(bench, 1, 0.55, 1), 10 / 0.55, 0.5);
}

void stairs_down(Bench& bench) {
  bench.expect_near("10 m at 0.75 m/s, s", time_on_stairs(bench, -1, 0.75, 1), 10 / 0.75, 0.5);
}

/// The guideline asks only for the diagram. The limits, against Weidmann's curve, are Throng's.
void fundamental_diagram(Bench& bench) {
  const std::vector<Edit> set_up = {{"crowds.people.walk.speed", {{"min", 1.2}, {"max", 1.4}}},
                                    {"duration", 75}};
  for (const double density : {0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0}) {
    const auto simulation = bench.start(endless_corridor(1000, 10, density, set_up));
    simulation->advance(500);
    double sum = 0;
    double seen = 0;
    for (int second = 0; second < 60; ++second) {
      simulation->advance(50);
      for (const Particle& person : simulation->particles()) {
        const glm::dvec3 at = person.position;
        if (std::abs(at.y - 5) < 1 && at.x > 440 && at.x < 560 && std::abs(std::remainder(at.x, 50)) < 1) {
          sum += person.velocity.x;
          ++seen;
        }
      }
    }
    expect_weidmann(bench, fmt::format("speed at {} per m², m/s", density), sum / seen, density, 0.15);
    expect_weidmann(bench, fmt::format("flow at {} per m², 1/(m s)", density), sum / 60 / 12, density, 0.15,
                    density);
  }
  // Each is slower than the one before. The lower limits are those of a file that still moves, and up to 1.5
  // people a metre 0.15 m/s under what was measured on an oval at Jülich.
  double before = 1.4;
  for (const auto& [per_metre, least] :
       {std::pair{0.5, 0.85}, {1.0, 0.56}, {1.5, 0.2}, {2.0, 0.01}, {2.5, 0.01}}) {
    Json document = endless_corridor(1000, 0.5, 2 * per_metre, set_up);
    document["crowds"][0]["spawn"] = {{"box", {{0, 0.25}, {1000, 0.25}}}, {"formation", "grid"}};
    document["measures"]["file"] = shape({450, 0, 550, 0.5});
    const double speed = or_nan(bench.run(document).area("file").speed);
    bench.expect_between(fmt::format("single file at {} per m: speed, m/s", per_metre), speed, least,
                         0.99 * before);
    before = speed;
  }
}

void speeds_by_age(Bench& bench) {
  for (const auto& [age, mean] :
       {std::pair{20, 1.62}, {30, 1.54}, {40, 1.48}, {50, 1.41}, {60, 1.27}, {70, 1.07}}) {
    const std::vector<double> speeds = free_speeds(bench, 50, {{"mean", mean}, {"deviation", 0.15}});
    // Three standard errors of 50 people.
    bench.expect_near(fmt::format("mean speed at age {}, m/s", age),
                      std::reduce(speeds.begin(), speeds.end()) / 50, mean, 3 * 0.15 / std::sqrt(50));
  }
}

void exit_choice(Bench& bench) {
  const Json document =
      layout({{0, 0, 30, 20}, {21, 20, 22, 23}, {27, 20, 28, 23}}, 1000, {2, 2, 17.7, 18}, {21, 21, 22, 23},
             {{"zones.far", shape({27, 21, 28, 23})},
              {"crowds.people.walk.goal", {{"zones", {"out", "far"}}, {"choose", "quickest"}}}});
  const Figures used = bench.mean_of_summaries(2, document, [](const Summary& summary) -> Figures {
    return {static_cast<double>(summary.zone("out").count), static_cast<double>(summary.zone("far").count)};
  });
  bench.expect_between("people by the near exit", used[0], 501, 950).known_miss = {
      "people who weigh the queues share two equal exits evenly, give or take a few", 490, 501};
  bench.expect_near("people by either exit", used[0] + used[1], 1000, 0);
}

/// Two 10 × 10 m rooms with a bottleneck between them, and the goal `goal` metres behind it.
Json two_rooms(double length, double width, double goal, Box start, const std::vector<Edit>& edits = {}) {
  const double behind = 10 + length;
  Json document =
      layout({{0, 0, 10, 10}, {10, 5 - width / 2, behind, 5 + width / 2}, {behind, 0, behind + 11, 10}}, 150,
             start, {behind + goal, 0, behind + 11, 10}, edits);
  document["measures"]["neck"] = line_across(10, 0, 10);
  return document;
}

void jam_in_first_room(Bench& bench) {
  const Json document =
      layout({{0, 0, 10, 10}, {10, 4.5, 15, 5.5}, {15, 0, 25, 10}, {25, 4.5, 28, 5.5}}, 150, {0, 0, 5, 10},
             {26, 4.5, 28, 5.5},
             {{"measures.first", shape({8, 4, 10, 6})}, {"measures.second", shape({23, 4, 25, 6})}});
  const Figures density = bench.mean_of_summaries(4, document, [](const Summary& summary) -> Figures {
    return {or_nan(summary.area("first").density), or_nan(summary.area("second").density),
            1.0 * summary.crowd("people").exited};
  });
  bench.expect_at_least("density before the first bottleneck, 1/m²", density[0], 2.5);
  bench.expect_at_most("density before the second, 1/m²", density[1], 1.5);
  bench.expect_near("people who got out", density[2], 150, 0);
}

void goal_distance(Bench& bench) {
  const auto time = [&](double goal) {
    return bench.mean_of_summaries(8, two_rooms(0.2, 1, goal, {0, 0, 5, 10}), [](const Summary& summary) {
      const LineFigures& neck = summary.line("neck");
      return Figures{summary.measures.times[std::ranges::find(neck.counts, 150) - neck.counts.begin() - 1]};
    })[0];
  };
  const double at_five = time(5);
  // The guideline expects a rise, from models in which people vanish at their goal. Here they walk on behind
  // it.
  bench.expect_near("clearing time, goal at 5 m over at 0 m", at_five / time(0), 1, 0.1);
  bench.expect_near("clearing time, goal at 10 m over at 5 m", time(10) / at_five, 1, 0.05);
}

double neck_flow(Bench& bench, double length, double width) {
  return bench.mean_of_summaries(4, two_rooms(length, width, 10, {0, 0, 5, 10}), [](const Summary& summary) {
    return Figures{or_nan(summary.line("neck").flow)};
  })[0];
}

void neck_length(Bench& bench) {
  bench.expect_between("flow of a 5 m bottleneck over a 0.2 m bottleneck",
                       neck_flow(bench, 5, 1) / neck_flow(bench, 0.2, 1), 0.5, 0.99);
}

void necks_in_series(Bench& bench) {
  const Json document = layout({{0, 0, 10, 10}, {0, 4.5, 25, 5.5}, {10.2, 0, 20.2, 10}, {20.4, 0, 25.4, 10}},
                               150, {0, 0, 5, 10}, {24.4, 0, 25.4, 10},
                               {{"measures.first", line_across(10, 0, 10)},
                                {"measures.second", line_across(20.2, 0, 10)},
                                {"measures.middle", shape({10.2, 0, 20.2, 10})}});
  const Figures found = bench.mean_of_summaries(4, document, [](const Summary& summary) -> Figures {
    return {or_nan(summary.line("first").flow), or_nan(summary.line("second").flow),
            100 * summary.area("middle").peak_density};
  });
  bench.expect_near("flow of the second bottleneck, against the first's, 1/s", found[1], found[0],
                    0.1 * found[0]);
  bench.expect_at_most("most people in the middle room", found[2], 30);
}

void neck_width(Bench& bench) {
  const double middle = neck_flow(bench, 5, 1);
  bench.expect_between("flow at 0.8 m, against that at 1 m, 1/s", neck_flow(bench, 5, 0.8), 0.5 * middle,
                       0.99 * middle);
  bench.expect_between("flow at 1.2 m, against that at 1 m, 1/s", neck_flow(bench, 5, 1.2), 1.01 * middle,
                       1.5 * middle);
}

void corner(Bench& bench) {
  const Box start{0, 0, 6, 20};
  const auto straight = [&](double length) {
    return bench.mean_egress_time(2, layout({{0, 0, length + 1, 20}}, 500, start, {length, 0, length + 1, 20}));
  };
  const double bent =
      bench.mean_egress_time(2, layout({{0, 0, 54, 20}, {34, 0, 54, 31}}, 500, start, {34, 30, 54, 31}));
  bench.expect_between("time round the corner, between the straight ones', s", bent, straight(44),
                       straight(75.4));
}

/// The band is from the 10th to the 90th percentile of RiMEA's measurements (doi 10.5281/zenodo.8378592).
void file_against_band(Bench& bench) {
  struct Band {
    double per_metre, low, high;
  };
  constexpr std::array<Band, 6> kBands = {{{0.3, 0.840, 1.473},
                                           {0.7, 0.598, 1.305},
                                           {1.1, 0.316, 0.840},
                                           {1.5, 0.112, 0.485},
                                           {1.9, 0.048, 0.314},
                                           {2.3, 0.027, 0.239}}};
  for (const auto& [profile, edits] :
       {std::pair<const char*, std::vector<Edit>>{"default speeds", {}}, {"IMO's speeds", {imo_speeds()}}}) {
    for (const auto& [per_metre, low, high] : kBands) {
      bench.expect_between(fmt::format("{}, {} per m: speed, m/s", profile, per_metre),
                           speed_in_file(bench, per_metre, edits), low, high);
    }
  }
}

}  // namespace

std::vector<Case> rimea_cases() {
  return {{"rimea-1", corridor},
          {"rimea-2", stairs_up},
          {"rimea-3", stairs_down},
          {"rimea-4", fundamental_diagram, false},
          {"rimea-5", check_reaction_times},
          {"rimea-6", [](Bench& bench) { check_corner(bench, {0, 0, 6, 2}); }},
          {"rimea-7", speeds_by_age},
          {"rimea-8", check_three_storeys, false},
          {"rimea-9",
           [](Bench& bench) { check_closing_doors(bench, {{"crowds.people.spawn", shape({0, 0, 30, 20})}}); },
           false},
          {"rimea-10", [](Bench& bench) { check_assigned_exits(bench, 1); }},
          {"rimea-11", exit_choice, false},
          {"rimea-12", jam_in_first_room},
          {"rimea-12a", goal_distance, false},
          {"rimea-12b", neck_length, false},
          {"rimea-12c", necks_in_series, false},
          {"rimea-12d", neck_width, false},
          {"rimea-13", check_crowds_on_stairs, false},
          {"rimea-14", check_route_over_stairs},
          {"rimea-15", corner, false},
          {"rimea-16", file_against_band, false}};
}

}  // namespace throng::verify
