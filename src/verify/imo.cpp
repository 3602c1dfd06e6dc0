// The tests of IMO MSC.1/Circ.1533, at full size.
#include <fmt/format.h>

#include <numeric>

#include "verify/cases.hpp"
#include "verify/layouts.hpp"

namespace throng::verify {
namespace {

void level_corridor(Bench& bench) { bench.expect_near("40 m at 1 m/s, s", time_on_the_level(bench, 1), 40, 1); }

void one_on_stairs(Bench& bench, int rising) {
  bench.expect_near("10 m at 1 m/s, s", time_on_stairs(bench, rising, 1, 1.3), 10, 0.5);
}

void door_limit(Bench& bench) {
  const Bench::Figures flow =
      bench.mean_of_summaries(10, room_with_door(), [](const Summary& summary) -> Bench::Figures {
        const std::vector<float>& counts = summary.line("door").counts;
        const double whole =
            100 / summary.measures.times.at(std::ranges::find(counts, 100) - counts.begin() - 1);
        return {whole, whole > 1.33 ? 1.0 : 0.0};
      });
  // The lower limit is Throng's: a door that passes nobody would keep IMO's too.
  bench.expect_between("flow over the whole run, 1/s", flow[0], 1, 1.33).expected = 1.33;
  bench.expect_near("share of seeds above the limit", flow[1], 0, 0);
}

void speeds(Bench& bench) {
  const std::vector<double> found = free_speeds(bench, 50, imo_speeds().value);
  bench.expect_between("lowest speed, m/s", std::ranges::min(found), 0.965, 1.07);
  bench.expect_between("highest speed, m/s", std::ranges::max(found), 1.52, 1.625);
  bench.expect_near("mean speed, m/s", std::reduce(found.begin(), found.end()) / 50, 1.295, 0.08);
}

void counterflow(Bench& bench) {
  double before = 0;
  for (const int against : {0, 10, 50, 100}) {
    Json document = layout({{0, 0, 10, 10}, {10, 4, 20, 6}, {20, 0, 30, 10}}, 100, {0, 0, 3, 10},
                           {21, 0, 30, 10}, {imo_speeds(), {"zones.back", shape({0, 0, 9, 10})}});
    document["crowds"].push_back({{"count", against},
                                  {"spawn", shape({27, 0, 30, 10})},
                                  {"walk", {{"goal", "back"}, {"speed", imo_speeds().value}}}});
    const double time = bench.mean_of_summaries(4, document, [](const Summary& summary) {
      const std::vector<float>& counts = summary.zone("out").counts;
      const size_t row = std::ranges::find(counts, 100) - counts.begin();
      return Bench::Figures{row < counts.size() ? summary.measures.times[row] : std::nan("")};
    })[0];
    const std::string name = fmt::format("last arrival against {}, s", against);
    if (against == 0) {
      // The 2 m corridor passes 1 to 1.33 people a metre and second, and the walk takes 18 m / 1.62 to 21 m /
      // 0.97.
      bench.expect_between(name, time, 100 / (2 * 1.33) + 18 / 1.62, 100 / 2.0 + 21 / 0.97);
    } else {
      bench.expect_at_least(name, time, 1.01 * before);
    }
    before = time;
  }
}

void flow_and_density(Bench& bench) {
  const auto flow = [&](double density) {
    const Json document =
        endless_corridor(50, 4, density, {{"measures.all", shape({0, 0, 50, 4})}, {"duration", 60}});
    return density * or_nan(bench.run(document).area("all").speed);
  };
  const double moderate = flow(2);
  expect_weidmann(bench, "flow at 2 per m², 1/(m s)", moderate, 2, 0.15, 2);
  for (const double density : {4.0, 5.0}) {
    // The lower limit, half of Weidmann's flow, is Throng's: a standstill would keep IMO's too.
    bench.expect_between(fmt::format("flow at {} per m², against that at 2, 1/(m s)", density), flow(density),
                         density * weidmann_speed(density) / 2, 0.9 * moderate);
  }
}

}  // namespace

std::vector<Case> imo_cases() {
  return {{"imo-1", level_corridor},
          {"imo-2", [](Bench& bench) { one_on_stairs(bench, 1); }},
          {"imo-3", [](Bench& bench) { one_on_stairs(bench, -1); }},
          {"imo-4", door_limit},
          {"imo-5", check_reaction_times},
          {"imo-6", [](Bench& bench) { check_corner(bench, {0, 0, 4, 2}); }},
          {"imo-7", speeds},
          {"imo-8", counterflow, false},
          {"imo-9", [](Bench& bench) { check_closing_doors(bench, {imo_speeds()}); }, false},
          {"imo-10", [](Bench& bench) { check_assigned_exits(bench, 0.9); }},
          {"imo-11", [](Bench& bench) { check_jam_at_stairs(bench, {0, 0, 8, 6}, 1, {imo_speeds()}); }},
          {"imo-12", flow_and_density, false}};
}

}  // namespace throng::verify
