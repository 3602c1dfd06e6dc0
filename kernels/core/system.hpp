// How a system declares itself. docs/behaviours.md builds a whole one.
//
// A system is a struct that derives from SystemParts and replaces the parts that it has:
//
// - `Behaviour` is its part of a crowd's row: the parameters, a `declare` that gives them their key, and
// `needs`.
// - `Law<Self>` is made for each particle in each substep. It may have any of these, which are called in order:
//   `decide()`, `range()`, `meet(neighbour)` and `finish(motion)`.
// - `Columns` points to its per-particle state, which is sorted, hashed, saved and rewound with the particles.
// - `Arrays` is its part of SimParams: constants, tables and scratch.
#pragma once

#include <algorithm>

#include "kernels/core/motion.hpp"
#include "kernels/core/param.hpp"
#include "kernels/core/particle.hpp"
#include "kernels/core/pass.hpp"

namespace throng {

/// What a behaviour asks of the passes, the grid and the substeps.
struct Needs {
  Features features = 0;
  float range = 0;  ///< m; how wide the grid's cells must be
  float speed = 0;  ///< m/s; the most that it drives a particle to
  float rate = 0;   ///< 1/s; how fast it changes a velocity

  /// The rates of two intents do not add up, since only one is chosen.
  friend Needs operator|(const Needs& a, const Needs& b) {
    return {a.features | b.features, std::max(a.range, b.range), std::max(a.speed, b.speed),
            std::max(a.rate, b.rate)};
  }
};

/// The behaviours of all systems together, as a crowd has them.
template <class... Each>
struct BehaviourSet : Each... {
  template <template <class> class Wrapper>
  using Wrapped = BehaviourSet<Wrapper<Each>...>;

  template <class Visitor>
  void declare(Visitor& v) {
    (Each::declare(v), ...);
  }

  [[nodiscard]] Needs needs() const { return (Each::needs() | ...); }
};

/// The parts of a system that has none. `System` only keeps one system's parts apart from another's.
template <class System>
struct SystemParts {  // NOLINT(bugprone-crtp-constructor-accessibility): it never casts to `System`
  /// Adds no key to a crowd, and asks nothing of the engine.
  struct Behaviour {
    template <class Visitor>
    void declare(Visitor& /*v*/) {}
    [[nodiscard]] static Needs needs() { return {}; }
  };

  /// Has none of the optional calls, and so leaves a particle alone.
  template <class Self>
  struct Law {
    THRONG_HD explicit Law(const Self& /*self*/) {}
  };

  /// `declare` calls `visit(name, feature, member)` for each column. The name is its key in snapshots, and the
  /// column exists while the scene has the feature. In a behaviour of the user's own, it exists while a crowd
  /// has that behaviour, and the engine carries it from `now` to `next` before the law runs.
  struct Columns {
    template <class Visit>
    THRONG_HD static void declare(Visit&& /*visit*/) {}
  };

  /// Adds nothing to SimParams.
  struct Arrays {};
};

/// Puts the parts of all systems together. kernels/systems/CMakeLists.txt has the list.
template <class... Each>
struct SystemList {
  using Behaviours = BehaviourSet<typename Each::Behaviour...>;
  /// The pointers to the per-particle state of all systems.
  struct Columns : Each::Columns... {};
  /// The constants, tables and scratch of all systems, which become part of SimParams.
  struct Arrays : Each::Arrays... {};

  /// Calls `visit(name, feature, member)` for each column of each system.
  template <class Visit>
  THRONG_HD static void for_each_column(Visit&& visit) {
    (Each::Columns::declare(visit), ...);
  }
};

}  // namespace throng
