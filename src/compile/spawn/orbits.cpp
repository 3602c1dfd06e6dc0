#include "compile/spawn/orbits.hpp"

#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace throng {
namespace {

/// A cluster or a disc. In the disc's plane, both have the potential −GM/√(r² + a²).
struct Component {
  double pull;  ///< GM, in m³/s²
  double core;  ///< a, in m

  Component(const World& world, const Crowd& crowd)
      : pull(world.gravitational_constant * crowd.size() * crowd.mass.mean),
        core(crowd.spawn.core.value_or(crowd.spawn.circle->radius / 10)) {}

  /// In 1/s², of a circular orbit.
  [[nodiscard]] double frequency_squared(double radius) const {
    return pull / std::pow(std::hypot(radius, core), 3);
  }
};

/// One star's random numbers.
class StarDice {
 public:
  StarDice(uint32_t seed, uint32_t key) : seed_(seed), key_(key) {}

  double unit() { return random_unit(seed_, key_, Purpose::placement, thrown_++); }
  double normal() { return normal_quantile(static_cast<float>(unit())); }
  glm::dvec3 in_plane() {
    const double angle = 2 * std::numbers::pi * unit();
    return {std::cos(angle), std::sin(angle), 0};
  }
  glm::dvec3 in_space() {
    const double height = 2 * unit() - 1;
    return std::sqrt(1 - height * height) * in_plane() + glm::dvec3(0, 0, height);
  }

 private:
  uint32_t seed_;
  uint32_t key_;
  uint64_t thrown_ = 0;
};

/// From the centre.
struct Star {
  glm::dvec3 position;
  glm::dvec3 velocity;
};

class Galaxy {
 public:
  Galaxy(const Settings& settings, const Crowd& crowd)
      : own_(settings.world, crowd),
        edge_(crowd.spawn.circle->radius / own_.core),
        depth_(settings.dims() == 3 ? 1 : 0) {
    for (const Crowd& other : settings.crowds) {
      if (other.spawn.orbits() && other.spawn.circle->center.at == crowd.spawn.circle->center.at) {
        all_.emplace_back(settings.world, other);
      }
    }
  }

  /// After Aarseth, Hénon and Wielen (1974).
  [[nodiscard]] Star in_cluster(StarDice& dice) const {
    const double share = std::cbrt(dice.unit()) * edge_ / std::hypot(edge_, 1);
    const double radius = own_.core * share / std::sqrt(1 - share * share);
    double speed = 0;  // over the speed of escape
    do {
      speed = dice.unit();
    } while (0.1 * dice.unit() > speed * speed * std::pow(1 - speed * speed, 3.5));
    const double escape = std::sqrt(2 * frequency_squared(radius)) * std::hypot(radius, own_.core);
    const glm::dvec3 position = radius * dice.in_space();
    return {position, speed * escape * dice.in_space()};
  }

  /// About the z axis. Some thickness and some random motion keep it from breaking into clumps at once.
  [[nodiscard]] Star in_disc(StarDice& dice) const {
    constexpr double kThickness = 0.06;  // of the core
    constexpr double kUnrest = 0.1;      // of the orbit's speed
    const double outside = 1 - dice.unit() * (1 - 1 / std::hypot(edge_, 1));
    const double radius = own_.core * std::sqrt(1 / (outside * outside) - 1);
    const double speed = radius * std::sqrt(frequency_squared(radius));
    const glm::dvec3 out = dice.in_plane();
    const double height = depth_ * kThickness * own_.core * dice.normal();
    const glm::dvec3 unrest{dice.normal(), dice.normal(), 0.5 * depth_ * dice.normal()};
    return {radius * out + glm::dvec3(0, 0, height), speed * (glm::dvec3(-out.y, out.x, 0) + kUnrest * unrest)};
  }

 private:
  [[nodiscard]] double frequency_squared(double radius) const {
    double sum = 0;
    std::ranges::for_each(all_, [&](const Component& one) { sum += one.frequency_squared(radius); });
    return sum;
  }

  Component own_;
  double edge_;  ///< in cores
  double depth_;
  std::vector<Component> all_;
};

}  // namespace

void place_in_orbits(const SpawnGround& ground, Placed& result) {
  const CompiledScene& scene = ground.scene;
  const Settings& settings = scene.scenario.settings();
  const SpawnOrder& order = result.order;
  const Crowd& crowd = settings.crowds[order.crowd];
  const Galaxy galaxy(settings, crowd);
  const glm::dvec3 centre = scene.local(crowd.spawn.circle->center);
  const glm::dquat tilt(glm::dvec3(0, 0, 1),
                        crowd.spawn.axis ? glm::normalize(crowd.spawn.axis.at) : glm::dvec3(0, 0, 1));
  result.points.resize(order.count);
  result.orbits.resize(order.count);
  uint32_t astray = 0;
#pragma omp parallel for reduction(+ : astray) if (order.count > 10'000)
  for (uint32_t member = 0; member < order.count; ++member) {
    StarDice dice(settings.seed, order.first_id + member + scene.rows[order.crowd].key_shift);
    const Star star =
        crowd.spawn.formation == Formation::cluster ? galaxy.in_cluster(dice) : galaxy.in_disc(dice);
    result.points[member] = centre + tilt * star.position;
    result.orbits[member] = tilt * star.velocity;
    if (settings.dims() == 2) {
      result.points[member].z = result.orbits[member].z = 0;
    }
    astray += ground.is_astray(result.points[member]) ? 1 : 0;
  }
  if (astray > 0) {
    result.refusal = std::to_string(astray) +
                     " would start outside the world or inside an obstacle: make the circle smaller";
  }
}

}  // namespace throng
