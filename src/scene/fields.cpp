#include "scene/fields.hpp"

#include "scene/scenario.hpp"

namespace throng {
namespace {

struct Strongest {
  double charge = 0;
  double mass = 0;

  explicit Strongest(const std::vector<CrowdRow>& rows) {
    for (const CrowdRow& row : rows) {
      charge = std::max<double>(charge, std::abs(row.charge));
      mass = std::max<double>(mass, row.mass.max);
    }
  }
};

glm::dvec3 trap_stiffness(const World& world) {
  glm::dvec3 stiffness(world.trap ? world.trap->stiffness : 0.0);
  for (int axis = 0; world.trap && axis < world.trap->shape.dims; ++axis) {
    stiffness[axis] *= world.trap->shape.at[axis];
  }
  return stiffness;
}

bool has_pairs(const Settings& settings) {
  uint64_t particles = 0;
  for (const Crowd& crowd : settings.crowds) {
    particles += crowd.size();
  }
  return particles > 1;
}

double longest_side(const Floor& floor) {
  const glm::dvec3 extent = floor.high - floor.low;
  return std::max({extent.x, extent.y, extent.z});
}

}  // namespace

bool has_fields(const Settings& settings) {
  return settings.world.trap || settings.world.gravitational_constant > 0 ||
         std::ranges::any_of(settings.crowds, [](const Crowd& crowd) { return crowd.charge != 0; });
}

double softening_of(const Scenario& scenario) {
  const Settings& settings = scenario.settings();
  double usual = longest_side(*scenario.floor()) / 1000;
  for (const Crowd& crowd : settings.crowds) {
    usual = crowd.charge != 0 || settings.world.gravitational_constant > 0
                ? std::min<double>(usual, crowd.radius.min)
                : usual;
  }
  return settings.world.softening.value_or(usual);
}

double field_frequency(const Scenario& scenario, const CrowdRow& row, const std::vector<CrowdRow>& rows) {
  const World& world = scenario.settings().world;
  const Strongest strongest(rows);
  const glm::dvec3 trap = trap_stiffness(world);
  const double charge_per_mass = std::abs(row.charge) / static_cast<double>(row.mass.min);
  // Two particles inside each other's softening swing as on a spring. With none, no step is short enough.
  const double core = std::pow(softening_of(scenario), 3);
  const double pair = world.coulomb_constant * charge_per_mass * strongest.charge +
                      world.gravitational_constant * strongest.mass;
  const double swing = core > 0 && has_pairs(scenario.settings()) ? 2 * pair / core : 0;
  return std::sqrt(std::max({trap.x, trap.y, trap.z}) / row.mass.min + swing) +
         charge_per_mass * glm::length(world.magnetic_field.at);
}

Fields compile_fields(const Scenario& scenario, glm::dvec3 origin, const std::vector<CrowdRow>& rows,
                      uint64_t particles) {
  const World& world = scenario.settings().world;
  const Floor& floor = *scenario.floor();
  const Strongest strongest(rows);
  const double size = std::exp2(std::ceil(std::log2(longest_side(floor))));
  const double softening = softening_of(scenario) / size;
  const auto sum_for = [&](double constant, double strength) {
    constexpr uint64_t kMostShifts = 20;
    PairSum sum;
    sum.rows = 2 * static_cast<uint32_t>(
                       std::min((particles + PairSum::kTile - 1) / PairSum::kTile / 2 + 1, kMostShifts));
    sum.softening_squared =
        static_cast<float>(std::max(softening * softening, 1e-24));  // its inverse cube is finite
    sum.inverse_strongest = strength > 0 ? static_cast<float>(1 / strength) : 0;
    sum.scale = static_cast<float>(constant * strength / size / size);
    return sum;
  };
  Fields fields;
  fields.coulomb = sum_for(-world.coulomb_constant, strongest.charge);
  fields.newton = sum_for(world.gravitational_constant, strongest.mass);
  fields.inverse_size = static_cast<float>(1 / size);
  fields.dither = softening > 1e-4 && strongest.charge > 0 ? 0x1p-25F : 0;
  fields.electric = world.electric_field.at;
  fields.magnetic =
      world.magnetic_field.at * (scenario.settings().dims() == 3 ? glm::dvec3(1.0) : glm::dvec3(0, 0, 1));
  fields.trap_centre =
      (world.trap && world.trap->center ? floor.locate(world.trap->center) : (floor.low + floor.high) / 2.0) -
      origin;
  fields.trap_stiffness = trap_stiffness(world);
  return fields;
}

}  // namespace throng
