// How a system declares itself. docs/extending.md builds a whole one.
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
  /// column exists while the scene has the feature. With feature::kOther, it exists while a crowd needs this
  /// system, and the engine carries it from `now` to `next` before the law runs.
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
  static_assert(feature::kFirstSystemBit + sizeof...(Each) <= 8 * sizeof(Features), "Features needs more bits");

  using Behaviours = BehaviourSet<typename Each::Behaviour...>;
  /// The pointers to the per-particle state of all systems.
  struct Columns : Each::Columns... {};
  /// The constants, tables and scratch of all systems, which become part of SimParams.
  struct Arrays : Each::Arrays... {};

  /// The feature of a scene in which some crowd needs feature::kOther for this system.
  template <class System>
  THRONG_HD static constexpr Features own_feature() {
    uint32_t index = 0;
    static_cast<void>(((std::is_same_v<System, Each> || (++index, false)) || ...));
    return 1U << (feature::kFirstSystemBit + index);
  }

  /// All that a crowd with these behaviours brings to a scene.
  static Features features_of(const Behaviours& behaviours) {
    return behaviours.needs().features | (own_feature_if_needed<Each>(behaviours) | ...);
  }

  /// Calls `visit(name, feature, member)` for each column of each system.
  template <class Visit>
  THRONG_HD static void for_each_column(Visit&& visit) {
    (for_each_column_of<Each>(visit), ...);
  }

 private:
  template <class System>
  static Features own_feature_if_needed(const typename System::Behaviour& behaviour) {
    return (behaviour.needs().features & feature::kOther) != 0 ? own_feature<System>() : 0;
  }

  template <class System, class Visit>
  THRONG_HD static void for_each_column_of(Visit& visit) {
    System::Columns::declare([&](const char* name, Features feature, auto member) {
      visit(name, feature == feature::kOther ? own_feature<System>() : feature, member);
    });
  }
};

}  // namespace throng
