// What the tests of units share.
#pragma once

#include "placing.hpp"
#include "support.hpp"
#include "verify/units.hpp"

namespace throng::test {

using verify::block;
using verify::share_in_place;

inline Json with(Json thing, const std::string& more) {
  thing.merge_patch(Json::parse(more));
  return thing;
}

inline std::string field(double width, double height, const std::vector<Json>& crowds) {
  return Json{{"duration", 600}, {"world", {{"min", {0, 0}}, {"max", {width, height}}}}, {"crowds", crowds}}
      .dump();
}

inline glm::dvec2 vector_in(const Json& json) { return {json[0].get<double>(), json[1].get<double>()}; }

inline void run_until(Simulation& run, double seconds) {
  run.advance(run.scenario().settings().step_at(seconds) - run.step());
}

/// Until the unit has arrived and had time to dress its ranks. Returns whether it did arrive.
inline bool march_to_the_end(Simulation& run, const std::string& unit) {
  while (!run.summary().unit(unit).has_arrived && run.step() < run.last_step()) {
    run.advance(50);
  }
  run.advance(750);
  return run.summary().unit(unit).has_arrived;
}

inline std::vector<Particle> members_of(const Simulation& run, uint32_t crowd) {
  std::vector<Particle> members = run.particles();
  std::erase_if(members, [&](const Particle& particle) { return particle.crowd != crowd; });
  return members;
}

/// All that units do at once, within 25 s.
inline constexpr const char* kSkirmish = R"({ "duration": 25,
  "world": { "min": [0, 0], "max": [90, 50], "walls": [[[22, 0], [22, 23]], [[22, 27], [22, 50]]], "wall_height": 2 },
  "doors": { "gate": { "line": [[22, 23], [22, 27]], "open": false } },
  "crowds": [
    { "name": "red", "count": 60, "radius": 0.27, "combat": { "team": "west" }, "spawn": { "points": [[12, 25]] },
      "formation": { "files": 10 }, "orders": [{ "at": 1, "march": [[34, 25]], "speed": 2.5 }, { "at": 12, "charge": "blue" }] },
    { "name": "bows", "count": 30, "radius": 0.27, "combat": { "team": "west", "bow": { "speed": 25, "reload": 3 } },
      "spawn": { "box": [[4, 4], [14, 12]] }, "orders": [{ "at": 2, "shoot": "blue", "lob": true }] },
    { "name": "riders", "count": 8, "radius": 0.55, "mass": 550, "spawn": { "points": [[75, 8]] }, "formation": "wedge",
      "combat": { "team": "west", "speed": 7, "turning_radius": 5, "fight_radius": 1.6 }, "orders": [{ "at": 10, "charge": "blue" }] },
    { "name": "blue", "count": 90, "radius": 0.27, "combat": {}, "spawn": { "points": [[50, 25]] },
      "formation": { "files": 15, "facing": [-1, 0] },
      "orders": [{ "at": 6, "formation": "wedge" }, { "when": { "broken": 0.5 }, "delay": 3, "rally": true }] }],
  "events": [{ "at": 4, "set": "doors.gate.open", "to": true }, { "at": 15, "set": "crowds.red.mass", "to": 90 }] })";

}  // namespace throng::test
