#include "kernels/systems/long_range/compile/fields.hpp"

#include "scenario/crowd.hpp"
#include "scenario/scenario.hpp"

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

glm::dvec3 trap_centre(const Scenario& scenario) {
  const Floor& floor = *scenario.floor();
  const auto& trap = scenario.settings().world.trap;
  return trap && trap->center ? floor.locate(trap->center) : (floor.low + floor.high) / 2.0;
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

FieldFrequencies::FieldFrequencies(const Scenario& scenario, const CrowdRow& row,
                                   const std::vector<CrowdRow>& rows) {
  const World& world = scenario.settings().world;
  const Strongest strongest(rows);
  const glm::dvec3 stiffness = trap_stiffness(world);
  const double charge_per_mass = std::abs(row.charge) / static_cast<double>(row.mass.min);
  trap = std::sqrt(std::max({stiffness.x, stiffness.y, stiffness.z}) / row.mass.min);
  gyration = charge_per_mass * glm::length(world.magnetic_field.at);
  // Two particles inside each other's softening swing as on a spring. With none, no step is short enough.
  const double core = std::pow(softening_of(scenario), 3);
  const double pair = world.coulomb_constant * charge_per_mass * strongest.charge +
                      world.gravitational_constant * strongest.mass;
  encounter = core > 0 && has_pairs(scenario.settings()) ? std::sqrt(2 * pair / core) : 0;
}

double trap_speed(const Scenario& scenario, const CrowdRow& row) {
  const Floor& floor = *scenario.floor();
  const glm::dvec3 centre = trap_centre(scenario);
  const glm::dvec3 farthest = glm::max(glm::abs(floor.low - centre), glm::abs(floor.high - centre));
  return std::sqrt(glm::dot(trap_stiffness(scenario.settings().world), farthest * farthest) / row.mass.min);
}

double mutual_speed(const Scenario& scenario, const CrowdRow& row, const std::vector<CrowdRow>& rows) {
  const Settings& settings = scenario.settings();
  const double softening = softening_of(scenario);
  double energy = 0;  // J/kg, with each crowd packed into a ball that this particle touches
  for (size_t other = 0; other < rows.size(); ++other) {
    const double count = settings.crowds[other].size();
    const double each = settings.world.coulomb_constant *
                            std::abs(static_cast<double>(row.charge) * rows[other].charge) / row.mass.min +
                        settings.world.gravitational_constant * rows[other].mass.max;
    const double distance = row.radius.min + rows[other].radius.min * std::pow(count, 1.0 / settings.dims());
    energy += count * each / std::hypot(distance, softening);
  }
  return std::sqrt(2 * energy);
}

uint64_t most_charges(const Settings& settings, uint64_t added) {
  uint64_t charged = added;
  bool any_neutral = false;
  for (const Crowd& crowd : settings.crowds) {
    charged += crowd.charge != 0 ? crowd.size() : 0;
    any_neutral |= crowd.charge == 0;
  }
  return any_neutral ? std::min<uint64_t>(charged, kNone - 1) : kNone;
}

Fields compile_fields(const Scenario& scenario, glm::dvec3 origin, const std::vector<CrowdRow>& rows,
                      uint64_t particles, uint64_t added) {
  const World& world = scenario.settings().world;
  const Floor& floor = *scenario.floor();
  const Strongest strongest(rows);
  const double size = std::exp2(std::ceil(std::log2(longest_side(floor))));
  const double softening = softening_of(scenario) / size;
  const auto sum_for = [&](double constant, double strength, uint64_t sources) {
    constexpr uint64_t kMostShifts = 20;
    MutualField sum;
    sum.rows = 2 * static_cast<uint32_t>(
                       std::min((sources + PairSum::kTile - 1) / PairSum::kTile / 2 + 1, kMostShifts));
    sum.inverse_strongest = strength > 0 ? static_cast<float>(1 / strength) : 0;
    sum.scale = static_cast<float>(constant * strength / size / size);
    return sum;
  };
  Fields fields;
  fields.coulomb = sum_for(-world.coulomb_constant, strongest.charge,
                           std::min(most_charges(scenario.settings(), added), particles));
  fields.newton = sum_for(world.gravitational_constant, strongest.mass, particles);
  fields.inverse_size = static_cast<float>(1 / size);
  fields.dither = softening > 1e-4 && strongest.charge > 0 ? 0x1p-25F : 0;
  fields.electric = world.electric_field.at;
  fields.magnetic =
      world.magnetic_field.at * (scenario.settings().dims() == 3 ? glm::dvec3(1.0) : glm::dvec3(0, 0, 1));
  fields.trap_centre = trap_centre(scenario) - origin;
  fields.trap_stiffness = trap_stiffness(world);
  return fields;
}

}  // namespace throng
