// What the tests share.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <glm/glm.hpp>

#include "base/problems.hpp"
#include "compile/compiled_scene.hpp"
#include "kernels/backend/backends.hpp"
#include "verify/bench.hpp"

namespace throng::test {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using verify::finish;
using verify::scene;

/// Runs each test on both back ends, and skips the GPU where there is none.
class OnEachBackend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const auto obstacle = cuda_obstacle(); obstacle && GetParam() == "cuda") {
      GTEST_SKIP() << "no GPU: " << *obstacle;
    }
  }

  [[nodiscard]] static BackendChoice backend() { return {GetParam(), 0}; }

  [[nodiscard]] static std::unique_ptr<Simulation> start(const std::string& text,
                                                         const std::vector<Edit>& edits = {},
                                                         Assets::Contents files = {}) {
    return std::make_unique<Simulation>(Scenario(scene(text, edits), "test.json", std::move(files)),
                                        backend().make());
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name
#define THRONG_TEST_SUITE(Name)                                      \
  using Name = test::OnEachBackend;                                  \
  INSTANTIATE_TEST_SUITE_P(On, Name, testing::Values("cpu", "cuda"), \
                           [](const auto& backend) { return backend.param; })

// NOLINTEND(bugprone-macro-parentheses)

/// The message of the InputError that `action` throws.
template <class Action>
std::string refusal(Action&& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

/// The folder of reference data, which is no part of the project.
inline fs::path shared_folder() {
  const char* named = std::getenv("THRONG_SHARED");
  return named != nullptr ? named : "../shared";
}

#define THRONG_NEEDS_SHARED()                               \
  if (!fs::exists(test::shared_folder() / "data")) {        \
    GTEST_SKIP() << "no reference data: set THRONG_SHARED"; \
  }

inline fs::path scratch(const std::string& name) {
  return fs::path(testing::TempDir()) / ("throng-" + std::to_string(getpid()) + "-" + name);
}

inline bool has_finite_state(const Particle& particle) {
  return std::isfinite(glm::length(particle.position)) && std::isfinite(glm::length(particle.velocity));
}

/// Every behaviour at once, with walls, bodies, a source, measures and events.
inline constexpr const char* kEverything = R"({
  "world": { "min": [0, 0], "max": [40, 30], "walls": [[[20, 0], [20, 12]], [[20, 15], [20, 30]]] },
  "zones": { "a": { "box": [[38, 0], [40, 4]] }, "b": { "box": [[38, 26], [40, 30]] } },
  "doors": { "gap": { "line": [[20, 12], [20, 15]], "flow_limit": 2 } },
  "measures": { "gap": { "line": [[21, 10], [21, 17]] }, "hall": { "box": [[15, 10], [20, 17]] },
                "route": { "pattern": ["b", "a"] }, "short": { "pattern": "a" } },
  "beacons": { "siren": { "position": [12, 15], "pattern": "cone", "level": 80 } },
  "strands": [{ "from": [17, 4], "to": [17, 26], "segments": 30, "point_mass": 1, "break_force": 300,
                "pins": ["first", { "vertex": 15, "slide": true }, { "vertex": "last", "release_force": 200 }] }],
  "meshes": [{ "sheet": { "corners": [[21.5, 8, 0], [21.5, 22, 0], [21.5, 8, 1]], "columns": 8, "rows": 2 },
               "point_mass": 5, "home_stiffness": 500 }],
  "crowds": [
    { "name": "people", "count": 400, "spawn": { "box": [[10, 5], [20, 25]] },
      "walk": { "goal": { "zones": ["a", "b"], "choose": "quickest" }, "delay": { "min": 0, "max": 1 } } },
    { "name": "late", "count": 50, "spawn": { "box": [[32, 1], [36, 5]], "rate": 8 }, "walk": { "goal": "a" } },
    { "name": "red", "count": 300, "spawn": { "box": [[1, 1], [9, 14]] }, "fluid": {}, "combat": { "damage": 60 } },
    { "name": "blue", "count": 300, "spawn": { "box": [[1, 14], [9, 29]] }, "fluid": {}, "combat": { "damage": 60, "sight": 12 } },
    { "name": "crates", "count": 150, "radius": { "min": 0.2, "max": 0.4 }, "mass": { "mean": 90, "deviation": 10 },
      "spawn": { "box": [[22, 8], [32, 22]], "velocity": [-2, 0] }, "contact": { "friction": 0.5 },
      "charge": 1e-5, "signal": { "threshold": 40, "attraction": 0.01 } }],
  "events": [{ "at": 1, "set": "crowds.red.count", "to": 320 }, { "at": 3, "set": "crowds.people.walk.urgency", "to": 0.5 }]})";

}  // namespace throng::test
