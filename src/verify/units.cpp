#include "verify/units.hpp"

#include <fmt/format.h>

#include <set>

#include "verify/cases.hpp"

namespace throng::verify {
namespace {

constexpr double kEarthGravity = 9.81;  // m/s²

Json with(Json crowd, const char* more) {
  crowd.merge_patch(Json::parse(more));
  return crowd;
}

Json field(glm::dvec2 size, double duration, const std::vector<Json>& crowds) {
  return {{"duration", duration}, {"world", {{"min", {0, 0}}, {"max", {size.x, size.y}}}}, {"crowds", crowds}};
}

double unbroken(const Summary& summary, const std::string& name) {
  return summary.crowd(name).alive - summary.crowd(name).fleeing;
}

void wheel(Bench& bench) {
  const Json red = with(block("red", 30, 20, {25, 25}, {1, 0}),
                        R"({ "orders": [{ "at": 1, "march": [[65, 25], [65, 75]], "speed": 1.4 }] })");
  const Bench::Figures figures =
      bench.mean_over_seeds(2, field({120, 110}, 100, {red}), [](Simulation& simulation) -> Bench::Figures {
        const auto centre = [&] {
          return glm::dvec2(simulation.summary().crowd("red").centroid.value_or(glm::dvec3(0.0)));
        };
        simulation.advance(400);
        const glm::dvec2 early = centre();
        simulation.advance(500);
        const glm::dvec2 later = centre();
        const double marching = share_in_place(simulation, 0, {30, 20}, later, {1, 0});
        finish(simulation);
        return {(later.x - early.x) / 10, marching, share_in_place(simulation, 0, {30, 20}, {65, 75}, {0, 1})};
      });
  bench.expect_near("speed of a march at 1.4 m/s", figures[0], 1.4, 0.02);
  bench.expect_at_least("on the march: share within 0.3 m of a place", figures[1], 0.95);
  bench.expect_at_least("after the wheel and the halt: the same", figures[2], 0.95);
}

void gate(Bench& bench) {
  Json document = field(
      {130, 60}, 130,
      {with(block("red", 30, 20, {25, 30}, {1, 0}), R"({ "orders": [{ "at": 1, "march": [[100, 30]] }] })")});
  document["world"]["walls"] = Json::parse("[[[60, 0], [60, 28]], [[60, 32], [60, 60]]]");
  const Bench::Figures figures =
      bench.mean_over_seeds(2, document, [](Simulation& simulation) -> Bench::Figures {
        finish(simulation);
        return {1.0 * static_cast<double>(std::ranges::count_if(
                          simulation.particles(), [](const Particle& one) { return one.position.x > 60; })),
                share_in_place(simulation, 0, {30, 20}, {100, 30}, {1, 0})};
      });
  bench.expect_near("of 600 in 30 files, through a 4 m gate", figures[0], 600, 0);
  bench.expect_at_least("beyond it: share within 0.3 m of a place", figures[1], 0.95);
}

/// Foot and archers on each side. The tolerance is three standard deviations of a fair coin.
void mirrored_armies(Bench& bench) {
  std::vector<Json> crowds;
  for (const auto& [side, enemy, way] : {std::tuple("west", "east", 1), {"east", "west", -1}}) {
    const Json team = {{"combat", {{"team", side}}}};
    crowds.push_back(block(side, 12, 5, {50 - 12 * way, 30}, {way, 0}));
    crowds.back().update(team);
    crowds.back()["orders"] = Json::array({{{"at", 3}, {"charge", enemy}}});
    crowds.push_back(block(std::string(side) + " bows", 10, 2, {50 - 35 * way, 30}, {way, 0}));
    crowds.back().update(team);
    crowds.back()["orders"] = Json::array({{{"at", 0}, {"shoot", enemy}, {"volleys", 1}}});
  }
  const Bench::Figures wins =
      bench.mean_of_summaries(200, field({100, 60}, 35, crowds), [](const Summary& summary) -> Bench::Figures {
        // Where both have broken, the side that has lost fewer wins.
        const double lead = 1000 * (unbroken(summary, "west") - unbroken(summary, "east")) +
                            summary.crowd("west").alive - summary.crowd("east").alive;
        return {lead > 0 ? 1.0 : 0.0, lead < 0 ? 1.0 : 0.0};
      });
  const double tolerance = 1.5 / std::sqrt(bench.seeds(200));
  bench.expect_near("share of seeds that the west wins", wins[0] / (wins[0] + wins[1]), 0.5, tolerance);
  bench.expect_at_least("share of seeds with a winner", wins[0] + wins[1], 0.9);
}

/// The defenders are a square, so each of their sides is as wide as the others. The attackers are fewer, since
/// as many would win from any side.
void flank(Bench& bench) {
  const auto attack = [&](const Json& facing) {
    const Json attackers = with(block("attackers", 10, 7, {25, 30}, {1, 0}),
                                R"({ "orders": [{ "at": 0, "charge": "defenders" }] })");
    return bench.mean_of_summaries(
        20, field({100, 60}, 35, {attackers, block("defenders", 10, 10, {45, 30}, facing)}),
        [](const Summary& summary) -> Bench::Figures {
          return {unbroken(summary, "attackers") > unbroken(summary, "defenders") ? 1.0 : 0.0,
                  1.0 * summary.crowd("attackers").dead};
        });
  };
  const Bench::Figures front = attack({-1, 0});
  const Bench::Figures side = attack({0, 1});
  bench.expect_at_least("wins on the flank less wins on the front, as a share", side[0] - front[0], 0.2);
  bench.expect_at_most("attackers' dead on the flank, over those on the front", side[1] / front[1], 0.8);
  bench.expect_at_most("the same from the rear, over those on the flank", attack({1, 0})[1] / side[1], 1);
}

/// From a height h at a speed v and an elevation θ, an arrow comes down after
/// v cos θ (v sin θ + √(v² sin² θ + 2gh)) / g, which is at most (v / g) √(v² + 2gh).
void arrow_range(Bench& bench) {
  constexpr double kSpeed = 50;
  constexpr double kShoulder = 0.85 * 1.75;
  const auto shoot = [&](double distance, bool lobs) {
    Json archer = block("archer", 1, 1, {10, 10}, {1, 0});
    archer["formation"]["looseness"] = 0;
    archer["combat"]["bow"] = {{"speed", kSpeed}, {"scatter", 0}};
    archer["orders"] = Json::array(
        {{{"at", 0}, {"shoot", {10 + distance, 10}}, {"volleys", 1}, {"lob", lobs}, {"spread", 0}}});
    return bench.start(field({300, 20}, 12, {archer}));
  };
  for (const auto& [name, distance, lobs] : {std::tuple("low", 120.0, false), {"high", 120.0, true}}) {
    const auto run = shoot(distance, lobs);
    run->advance(5);
    const glm::dvec3 launch =
        glm::dvec3(run->arrows().at(0).velocity) + glm::dvec3(0, 0, kEarthGravity * run->time());
    finish(*run);
    const double landing = run->arrows().at(0).position.x - 10;
    bench.expect_near(fmt::format("{} arc: speed at the bow, m/s", name), glm::length(launch), kSpeed, 0.01);
    bench.expect_near(
        fmt::format("{} arc: range, m", name), landing,
        launch.x * (launch.z + std::sqrt(launch.z * launch.z + 2 * kEarthGravity * kShoulder)) / kEarthGravity,
        0.02);
    bench.expect_near(fmt::format("{} arc: miss of its mark, m", name), landing - distance, 0, 0.02);
  }
  const double farthest = kSpeed / kEarthGravity * std::sqrt(kSpeed * kSpeed + 2 * kEarthGravity * kShoulder);
  const auto longest = shoot(farthest - 0.05, false);
  finish(*longest);
  bench.expect_near("longest shot, m", longest->arrows().at(0).position.x - 10, farthest, 0.1);
  bench.expect_near("arrows shot at 0.1 m beyond that",
                    finish(*shoot(farthest + 0.1, false)).unit("archer").arrows, 0, 0);
}

/// 1,000 thin archers against 600, each side spread over a square of its own. One arrow kills.
Json duel(double side, double duration, const Json& bow, bool is_aimed) {
  Json document = field({2 * side + 10, side}, duration, {});
  document["time_step"] = 0.5;
  for (const auto& [name, enemy, count, left] :
       {std::tuple("many", "few", 1000, 0.0), {"few", "many", 600, side + 10}}) {
    const std::string ground = fmt::format("ground of {}", name);
    document["zones"][ground] = {{"box", {{left, 0}, {left + side, side}}}};
    const Json order = {{"shoot", is_aimed ? enemy : fmt::format("ground of {}", enemy)},
                        {"lob", !is_aimed},
                        {"spread", bow["reload"]}};
    document["crowds"].push_back(
        {{"name", name},
         {"count", count},
         {"radius", 0.05},
         {"contact", false},
         {"spawn", {{"zone", ground}}},
         {"combat", {{"speed", 0}, {"strike_rate", 0}, {"sight", 0}, {"morale", 1000}, {"bow", bow}}},
         {"orders", Json::array({order})}});
  }
  return document;
}

/// Each archer kills 0.001 a second, whatever the enemy's number.
void aimed_fire(Bench& bench) {
  const Json document =
      duel(20, 693, {{"speed", 200}, {"scatter", 0}, {"reload", 1000}, {"damage", 100}}, true);
  const Bench::Figures alive =
      bench.mean_over_seeds(100, document, [](Simulation& simulation) -> Bench::Figures {
        simulation.advance(600);
        const Summary early = simulation.summary();
        return {1.0 * early.crowd("many").alive, 1.0 * early.crowd("few").alive,
                1.0 * finish(simulation).crowd("many").alive};
      });
  const double tolerance = 8 * std::sqrt(100.0 / bench.seeds(100));
  bench.expect_near("of 1000, alive at 300 s", alive[0], 862.6, tolerance);
  bench.expect_near("of 600, alive at 300 s", alive[1], 322.7, tolerance);
  bench.expect_near("of 1000, alive at the end", alive[2], 800, tolerance);
}

/// Each side's losses go with the product of both numbers, so both lose as many. By the square law, 844 would
/// be left.
void area_fire(Bench& bench) {
  const Json document = duel(60, 3000, {{"speed", 50}, {"scatter", 0}, {"reload", 5}, {"damage", 100}}, false);
  const Bench::Figures alive =
      bench.mean_over_seeds(100, document, [](Simulation& simulation) -> Bench::Figures {
        while (simulation.step() < simulation.last_step() && simulation.summary().crowd("few").alive > 269) {
          simulation.advance(2);
        }
        return {1.0 * simulation.summary().crowd("many").alive, 1.0 * simulation.summary().crowd("few").alive};
      });
  bench.expect_near("of 600, alive when it is stopped", alive[1], 269, 2);
  bench.expect_near("of 1000, alive by then", alive[0], 669.1, 12 * std::sqrt(100.0 / bench.seeds(100)));
}

}  // namespace

Json block(const std::string& name, int files, int ranks, const Json& centre, const Json& facing) {
  return {{"name", name},
          {"count", files * ranks},
          {"radius", 0.27},
          {"combat", Json::object()},
          {"spawn", {{"points", Json::array({centre})}}},
          {"formation", {{"files", files}, {"spacing", 1}, {"facing", facing}}}};
}

double share_in_place(const Simulation& simulation, uint32_t crowd, glm::ivec2 files_and_ranks,
                      glm::dvec2 centre, glm::dvec2 facing) {
  const glm::dvec2 last(files_and_ranks - 1);
  std::set<std::pair<double, double>> taken;
  for (const Particle& soldier : simulation.particles()) {
    const glm::dvec2 offset = glm::dvec2(soldier.position) - centre;
    const glm::dvec2 at =
        glm::dvec2(facing.x * offset.y - facing.y * offset.x, glm::dot(facing, offset)) + last / 2.0;
    if (const glm::dvec2 place = glm::clamp(glm::round(at), glm::dvec2(0.0), last);
        soldier.crowd == crowd && glm::distance(at, place) <= 0.3) {
      taken.emplace(place.x, place.y);
    }
  }
  return static_cast<double>(taken.size()) / (files_and_ranks.x * files_and_ranks.y);
}

std::vector<Case> unit_cases() {
  return {{"wheel", wheel},
          {"gate", gate},
          {"mirrored-armies", mirrored_armies, false},
          {"flank", flank, false},
          {"arrow-range", arrow_range},
          {"aimed-fire", aimed_fire, false},
          {"area-fire", area_fire, false}};
}

}  // namespace throng::verify
