// What the `design` preset promises beyond the standards' tests.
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

/// Of 150 people through a door 0.5 m deep.
double door_flow(Bench& bench, int seeds, double width, std::vector<Edit> edits = {}) {
  edits.push_back({"measures.door", line_across(8, 0, 8)});
  const Json document = layout({{0, 0, 8, 8}, {8, 4 - width / 2, 8.5, 4 + width / 2}, {8.5, 0, 12, 8}}, 150,
                               {0, 0, 8, 8}, {11, 0, 12, 8}, edits);
  return bench.mean_of_summaries(seeds, document, [](const Summary& summary) {
    return Bench::Figures{summary.egress_time ? or_nan(summary.line("door").flow) : std::nan("")};
  })[0];
}

/// IMO's limit holds for each metre of width. The lower limit is Throng's.
void doors(Bench& bench) {
  for (const double width : {0.8, 1.2, 2.0, 3.0}) {
    bench.expect_between(fmt::format("flow through {} m, 1/(m s)", width), door_flow(bench, 4, width) / width,
                         1, 1.33);
  }
}

void time_step(Bench& bench) {
  for (const char* preset : {"design", "measured"}) {
    for (const double width : {0.6, 1.0, 2.0}) {
      const auto flow = [&](double step) {
        return door_flow(bench, 16, width, {{"time_step", step}, {"crowds.people.walk.preset", preset}});
      };
      bench.expect_near(fmt::format("{}, {} m door: flow at 0.01 s over 0.02 s", preset, width),
                        flow(0.01) / flow(0.02), 1, 0.05);
    }
  }
}

}  // namespace

std::vector<Case> walking_cases() {
  return {{"weidmann", weidmann}, {"doors", doors, false}, {"time-step", time_step, false}};
}

}  // namespace throng::verify
