// Semi-implicit Euler is stable while h²Ω² + 2hD < 4, for the stiffest mode's frequency Ω and damping
// rate D. Keeping hΩ ≤ 1 and hD ≤ 1.3 leaves a margin, and gives a collision about six substeps.
#include "scene/stability.hpp"

#include <numbers>

#include "scene/fields.hpp"
#include "scene/spring_tables.hpp"

namespace throng {
namespace {

/// The extremes over all crowds, which any one of them may meet.
struct Extremes {
  ContactParams contact{.spring = 0, .damping = 0};
  double smallest_radius = kFar;
  double fluid_push = 0;  ///< mass times stiffness
  float viscosity = 0;
  double smallest_support = kFar;

  explicit Extremes(const std::vector<CrowdRow>& rows) {
    for (const CrowdRow& row : rows) {
      if (row.contact.enabled) {
        contact.spring = std::max(contact.spring, row.contact.spring);
        contact.damping = std::max(contact.damping, row.contact.damping);
        contact.shear = std::max(contact.shear, row.contact.shear);
        smallest_radius = std::min<double>(smallest_radius, row.radius.min);
      }
      if (row.fluid.enabled) {
        fluid_push = std::max(fluid_push, static_cast<double>(row.mass.max) * row.fluid.stiffness);
        viscosity = std::max(viscosity, row.fluid.viscosity);
        smallest_support = std::min<double>(smallest_support, row.fluid_kernel.support);
      }
    }
  }
};

double fall_speed(const Scenario& scenario) {
  const World& world = scenario.settings().world;
  double squared = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gravity = std::abs(world.gravity.at[axis]);
    const double height = scenario.floor()->high[axis] - scenario.floor()->low[axis];
    // Round a periodic world a fall has no end. A minute of it sets the cap, unless max_speed does.
    squared += world.edge(axis) == Edge::periodic ? std::pow(gravity * 60, 2) : 2 * gravity * height;
  }
  return world.drag > 0 ? std::min(std::sqrt(squared), glm::length(world.gravity.at) / world.drag)
                        : std::sqrt(squared);
}

/// After falling all the way to a beacon, whose level drops by 20 dB for each tenfold distance.
double lured_speed(const Scenario& scenario, const SignalParams& signal) {
  double work = 0;  // dB·m
  for (const auto& [name, beacon] : scenario.settings().beacons) {
    const double above = beacon.level - signal.threshold;
    const double range =
        std::min(std::pow(10, above / 20), glm::distance(scenario.floor()->low, scenario.floor()->high));
    work += range * (above - 20 * std::log10(range / std::numbers::e));
  }
  const double drag = scenario.settings().world.drag;
  constexpr double kLoudest = 100;  // dB above the threshold
  return std::min(std::sqrt(2 * std::abs(signal.attraction) * work),
                  drag > 0 ? std::abs(signal.attraction) * kLoudest / drag : HUGE_VAL);
}

double expected_speed(const Scenario& scenario) {
  double speed = expected_body_speed(scenario.settings());
  for (const Crowd& crowd : scenario.settings().crowds) {
    const double drive = compile_behaviours(crowd).needs().speed;
    const double lured = crowd.signal.attraction != 0 && drive == 0 ? lured_speed(scenario, crowd.signal) : 0;
    speed = std::max({speed, drive, lured, glm::length(crowd.spawn.velocity.at)});
  }
  return std::min<double>(std::hypot(speed, fall_speed(scenario)),
                          scenario.settings().world.max_speed.value_or(kFar));
}

/// The stiffest values that each crowd meets with.
std::vector<PairRow> stiffest_pairs(const std::vector<CrowdRow>& rows,
                                    const std::vector<PairOverride>& overrides, const Extremes& extremes) {
  std::vector<PairRow> pairs;
  for (const CrowdRow& row : rows) {
    CrowdRow stiffest = row;
    stiffest.contact = extremes.contact;
    stiffest.contact.attraction = row.contact.attraction;
    stiffest.fluid.viscosity = extremes.viscosity;
    pairs.push_back(mix_crowds(row, stiffest));
    pairs.back().grip = row.contact.friction > 0 ? pairs.back().spring * row.contact.grip : 0;
  }
  for (const PairOverride& entry : overrides) {
    for (const uint32_t crowd : {entry.a, entry.b}) {
      for (const auto member :
           {&PairRow::spring, &PairRow::damping, &PairRow::shear, &PairRow::attraction, &PairRow::viscosity}) {
        pairs[crowd].*member = std::max(pairs[crowd].*member, entry.row.*member);
      }
    }
  }
  return pairs;
}

}  // namespace

Pace work_out_pace(const Scenario& scenario, const std::vector<CrowdRow>& rows,
                   const std::vector<PairOverride>& overrides) {
  const Settings& settings = scenario.settings();
  const Extremes extremes(rows);
  const std::vector<PairRow> pairs = stiffest_pairs(rows, overrides, extremes);
  const double speed = expected_speed(scenario);
  const bool fields = has_fields(settings);
  double rate = 0;  // substeps a second
  double burst = 0;
  double largest_size = 0;
  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    const CrowdRow& row = rows[crowd];
    const PairRow& pair = pairs[crowd];
    if (row.fixed) {
      continue;
    }
    const double mass = row.mass.min;
    double frequency_squared = 0;
    double damping = row.needs().rate;
    if (row.contact.enabled) {
      // A lattice's stiffest mode feels 6 springs in 2D and 8 in 3D; a large body among small ones, more.
      const double crowding = (row.radius.max + extremes.smallest_radius) / (2 * extremes.smallest_radius);
      const double contacts = settings.dims() == 3 ? 8 * crowding * crowding : 6 * crowding;
      frequency_squared += contacts * (pair.spring + pair.grip + pair.attraction) / mass;
      damping += contacts * (pair.damping + pair.shear) / mass;
      rate = std::max(rate, speed / (0.5 * row.radius.min));
      burst = std::max(burst, 2 * row.radius.max * std::sqrt(2 * (pair.spring + pair.attraction) / mass));
    }
    if (row.fluid.enabled) {
      const double sound = std::sqrt(extremes.fluid_push / mass);
      frequency_squared += std::pow(sound / (0.3 * extremes.smallest_support), 2);
      damping += 28 * pair.viscosity / std::pow(extremes.smallest_support, 2);  // the viscous kernel's integral
      rate = std::max(rate, speed / (0.25 * extremes.smallest_support));
      burst = std::max(burst, 2 * sound);
    }
    if (fields) {
      frequency_squared += std::pow(field_frequency(scenario, row, rows), 2);
    }
    rate = std::max({rate, std::sqrt(frequency_squared), damping / 1.3});
    largest_size =
        std::max<double>({largest_size, 2 * row.radius.max, row.fluid.enabled ? row.fluid_kernel.support : 0});
  }

  Pace pace;
  pace.substeps_needed = std::max(1.0, std::ceil(rate * settings.time_step - 1e-6));
  pace.substeps =
      settings.substeps.value_or(static_cast<uint32_t>(std::min<double>(pace.substeps_needed, kMostSubsteps)));
  pace.expected_speed = static_cast<float>(speed);
  pace.burst_speed = static_cast<float>(std::min(burst, largest_size * pace.substeps / settings.time_step));
  return pace;
}

}  // namespace throng
