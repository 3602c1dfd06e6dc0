#include "verify/cases.hpp"

namespace throng::verify {
namespace {

/// Lanchester's square law: all within reach of all, and each kills 0.01 a second.
void lanchester(Bench& bench) {
  const Json combat = {
      {"fight_radius", 20}, {"speed", 0}, {"strike_rate", 0.01}, {"damage", 100}, {"morale", 1000}};
  const Json document = scene(R"({
    "time_step": 0.5, "duration": 69.5, "world": { "min": [0, 0], "max": [10, 10] },
    "crowds": [{ "name": "many", "count": 1000, "contact": false }, { "name": "few", "count": 600, "contact": false }]})",
                              {{"crowds.many.combat", combat}, {"crowds.few.combat", combat}});
  const Bench::Figures alive =
      bench.mean_over_seeds(100, document, [](Simulation& simulation) -> Bench::Figures {
        simulation.advance(60);
        const Summary early = simulation.summary();
        return {1.0 * early.crowd("many").alive, 1.0 * early.crowd("few").alive,
                1.0 * finish(simulation).crowd("many").alive};
      });
  const double tolerance = 8 * std::sqrt(100.0 / bench.seeds(100));
  bench.expect_near("of 1000, alive at 30 s", alive[0], 862.6, tolerance);
  bench.expect_near("of 600, alive at 30 s", alive[1], 322.7, tolerance);
  bench.expect_near("of 1000, alive at the end", alive[2], 800, tolerance);
}

constexpr const char* kSkirmish = R"({
  "duration": 120, "world": { "min": [0, 0], "max": [200, 60] },
  "crowds": [{ "name": "many", "count": 300, "spawn": { "box": [[70, 20], [85, 40]] }, "combat": {} },
             { "name": "few", "count": 100, "spawn": { "box": [[110, 22], [118, 38]] }, "combat": {} }]})";

void aggression(Bench& bench) {
  const auto first_blow = [&](double level) {
    // Every blow kills, so the first shows in the count.
    const Json combat = {{"aggression", level}, {"damage", 100}};
    return bench.mean_over_seeds(
        2, scene(kSkirmish, {{"crowds.many.combat", combat}, {"crowds.few.combat", combat}}),
        [](Simulation& simulation) {
          while (simulation.time() < 120 &&
                 simulation.summary().crowd("many").dead + simulation.summary().crowd("few").dead == 0) {
            simulation.advance(5);
          }
          return Bench::Figures{simulation.time()};
        })[0];
  };
  bench.expect_at_most("time to the first blow, at 0.9 over at 0.3", first_blow(0.9) / first_blow(0.3), 0.8);
}

void morale(Bench& bench) {
  const Bench::Figures few =
      bench.mean_of_summaries(4, scene(kSkirmish), [](const Summary& summary) -> Bench::Figures {
        const CrowdFigures& crowd = summary.crowd("few");
        return {crowd.dead / 100.0, 1.0 * crowd.fleeing / crowd.alive,
                crowd.centroid.value_or(glm::dvec3(0.0)).x -
                    summary.crowd("many").centroid.value_or(glm::dvec3(0.0)).x};
      });
  bench.expect_between("outnumbered 3 to 1: share dead", few[0], 0.02, 0.5);
  bench.expect_at_least("share of the rest that has fled", few[1], 0.99);
  // They start 36.5 m apart, so an army that never moved would fail.
  bench.expect_at_least("distance from the enemy at the end, m", few[2], 45);
}

}  // namespace

std::vector<Case> combat_cases() {
  return {{"lanchester", lanchester, false}, {"aggression", aggression}, {"morale", morale}};
}

}  // namespace throng::verify
