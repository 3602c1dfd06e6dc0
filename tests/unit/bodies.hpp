// What the tests of matter and of bodies share.
#pragma once

#include <glm/gtc/quaternion.hpp>

#include "dice.hpp"
#include "params/reflect.hpp"
#include "support.hpp"

namespace throng::test {

inline Json listed(glm::dvec3 point) { return {point.x, point.y, point.z}; }

inline glm::dquat any_turn(Dice& dice) {
  return {glm::dvec3{dice.between(0, 6), dice.between(0, 6), dice.between(0, 6)}};
}

/// As a mesh's `rotation`.
inline Json degrees_of(glm::dquat turn) { return listed(glm::degrees(glm::eulerAngles(turn))); }

inline RigidFigures rigid_of(const Simulation& run, size_t mesh) {
  return run.summary().meshes.at(mesh).rigid.value();
}

inline glm::dquat turn_of(const RigidFigures& body) {
  return {body.orientation.w, glm::dvec3(body.orientation)};
}

}  // namespace throng::test
