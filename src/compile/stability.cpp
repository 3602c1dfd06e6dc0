// Semi-implicit Euler is stable while h²Ω² + 2hD < 4, for the stiffest mode's frequency Ω and damping
// rate D. Keeping hΩ ≤ 1 and hD ≤ 1.3 leaves a margin, and gives a collision about six substeps.
#include "compile/stability.hpp"

#include <fmt/format.h>

#include <numbers>
#include <ranges>

#include "kernels/systems/contact/hertz.hpp"
#include "kernels/systems/long_range/compile/fields.hpp"
#include "kernels/systems/soft_bodies/compile/spring_tables.hpp"
#include "scenario/crowd.hpp"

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

/// After falling through the world under a steady acceleration, with gyration at `gyration` in 1/s.
double fall_speed(const Scenario& scenario, glm::dvec3 acceleration, double endless_fall, double gyration) {
  const World& world = scenario.settings().world;
  const glm::dvec3 field = gyration > 0 ? glm::normalize(world.magnetic_field.at) : glm::dvec3(0.0);
  const double most_in_field = gyration > 0 ? std::hypot(2 * glm::length(acceleration) / gyration,
                                                         glm::dot(acceleration, field) * endless_fall)
                                            : HUGE_VAL;
  double squared = 0;
  for (int axis = 0; axis < scenario.settings().dims(); ++axis) {
    const double pull = std::abs(acceleration[axis]);
    const double height = scenario.floor()->high[axis] - scenario.floor()->low[axis];
    squared += world.edge(axis) == Edge::periodic ? std::pow(std::min(pull * endless_fall, most_in_field), 2)
                                                  : 2 * pull * height;
  }
  return std::min(std::sqrt(squared), world.drag > 0 ? glm::length(acceleration) / world.drag : HUGE_VAL);
}

/// What the fields can add to the speed of one crowd.
double field_speed(const Scenario& scenario, const CrowdRow& row, const std::vector<CrowdRow>& rows) {
  const Settings& settings = scenario.settings();
  const double charge_per_mass = row.charge / static_cast<double>(row.mass.min);
  // Fields come at any scale of time, so an endless fall is given as many steps as a usual minute has.
  const double falling =
      fall_speed(scenario, charge_per_mass * settings.world.electric_field.at, 3000 * settings.time_step,
                 std::abs(charge_per_mass) * glm::length(settings.world.magnetic_field.at));
  // Between particles, the contact's own frequency allows for any speed that it could stop. Bodies have none.
  const bool meets_bodies =
      !settings.strands.empty() || !settings.meshes.empty() || !settings.colliders.empty();
  return falling + trap_speed(scenario, row) + (meets_bodies ? mutual_speed(scenario, row, rows) : 0);
}

/// The substeps a second that each cause needs.
class Demands {
 public:
  explicit Demands(double time_step) : time_step_(time_step) {}

  /// `remedy` makes the advice for a demand that cannot be met.
  template <class Remedy>
  void add(double rate, Remedy&& remedy) {
    rate_ = std::max(rate_, rate);
    constexpr size_t kMostRemedies = 3;
    if (rate * time_step_ > kMostSubsteps && remedies.size() < kMostRemedies &&
        std::ranges::count(remedies, remedy()) == 0) {
      remedies.push_back(remedy());
    }
  }

  [[nodiscard]] double substeps() const { return std::max(1.0, std::ceil(rate_ * time_step_ - 1e-6)); }

  std::vector<std::string> remedies;

 private:
  double time_step_;
  double rate_ = 0;
};

/// Returns the angular frequency, in 1/s, that they add to the contacts'.
double allow_for_fields(const Scenario& scenario, const FieldFrequencies& frequencies, Demands& demands) {
  constexpr double kMostAngle = 0.25;  // of an orbit in a substep, which keeps its period within 0.5 %
  demands.add(frequencies.trap / kMostAngle, [] { return std::string("weaken world.trap"); });
  demands.add(frequencies.gyration / kMostAngle, [] { return std::string("weaken world.magnetic_field"); });
  demands.add(frequencies.encounter, [&] {
    return fmt::format(
        "change world.softening, within whose {:.3g} m two particles swing that fast: set it to the "
        "closest approach that you expect, or to 0 for point masses and charges",
        softening_of(scenario));
  });
  return std::hypot(frequencies.trap, frequencies.encounter);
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
  constexpr double kEndlessFall = 60;  // s; round a periodic world, a fall has no end of its own
  double speed = expected_body_speed(scenario.settings());
  for (const Crowd& crowd : scenario.settings().crowds) {
    const double drive = compile_behaviours(crowd).needs().speed;
    const double lured = crowd.signal.attraction != 0 && drive == 0 ? lured_speed(scenario, crowd.signal) : 0;
    speed = std::max({speed, drive, lured, glm::length(crowd.spawn.velocity.at)});
  }
  return std::min<double>(
      std::hypot(speed, fall_speed(scenario, scenario.settings().world.gravity.at, kEndlessFall, 0)),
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

/// Makes `pair` as stiff as Hertz's law gets for this crowd, in a collision at `speed` or under a column of
/// grains as tall as the world.
void allow_for_hertz(const Scenario& scenario, const CrowdRow& row, const std::vector<CrowdRow>& rows,
                     double speed, PairRow& pair) {
  const glm::dvec3 gravity = scenario.settings().world.gravity.at;
  const double load = row.mass.max *
                      glm::dot(glm::abs(gravity), scenario.floor()->high - scenario.floor()->low) /
                      (2 * row.radius.min);
  const CrowdRow& other = *std::ranges::max_element(
      rows, {}, [](const CrowdRow& one) { return one.contact.enabled ? one.contact.young : 0; });
  const double largest = std::ranges::max(rows | std::views::transform([](const CrowdRow& one) {
                                            return one.contact.young > 0 ? one.radius.max : 0;
                                          }));
  const auto radius = static_cast<float>(row.radius.max * largest / (row.radius.max + largest));
  const double strength = hertz_spring(row.contact, other.contact, radius, 1);  // N/m^1.5
  const double overlap = std::max(std::pow(1.25 * row.mass.max * speed * speed / strength, 0.4),
                                  std::pow(load / strength, 2.0 / 3));
  const PairRow most = hertz_pair({}, row.contact, other.contact, radius, row.mass.max / 2,
                                  static_cast<float>(std::clamp<double>(overlap, 1e-4 * radius, radius)));
  // Towards a crowd without the law, the spring still counts.
  if (std::ranges::all_of(rows,
                          [](const CrowdRow& one) { return one.contact.young > 0 || !one.contact.enabled; })) {
    pair.spring = pair.damping = pair.shear = pair.grip = 0;
  }
  pair.spring = std::max(pair.spring, 1.5F * most.spring);
  pair.damping = std::max(pair.damping, most.damping);
  pair.shear = std::max(pair.shear, row.contact.friction > 0 ? most.shear : 0);
  pair.grip = std::max(pair.grip, row.contact.friction > 0 ? most.grip : 0);
}

/// Ω² and D of a solid particle, which is pressed by as many of a liquid's as cover it.
glm::dvec2 rates_in_liquids(const CrowdRow& solid, const std::vector<CrowdRow>& rows, int dims) {
  glm::dvec2 rates(0.0);
  for (const CrowdRow& row : rows | std::views::filter(is_liquid)) {
    const double spacing = row.fluid_kernel.spacing;
    const double covering =
        2 * (dims - 1) * std::numbers::pi * std::pow(solid.radius.max / spacing + 0.5, dims - 1);
    const double ratio = covering * row.mass.max / solid.mass.min / (spacing * spacing);
    rates = glm::max(rates, ratio * glm::dvec2(0.5 * row.fluid.stiffness,
                                               (solid.contact.spin ? 8 : 4) * row.fluid.viscosity));
  }
  return rates;
}

/// A push on its rim moves a ball's surface 3.5 times as far as one through its centre. But each contact has
/// two directions across it and one along, so over many contacts that counts for about 2.
void allow_for_spin(const ContactParams& contact, PairRow& pair) {
  pair.grip = 2 * pair.grip + (contact.rolling > 0 ? 0.5F * pair.spring : 0);
  pair.shear = 2 * pair.shear + (contact.rolling > 0 ? 0.5F * pair.damping : 0);
}

/// A rigid body is pressed by as many of a fluid's particles as cover it. `area_to_mass` is in m²/kg.
void allow_for_rigid_bodies(const Settings& settings, const CrowdRow& row, double area_to_mass,
                            Demands& demands) {
  const double cover = area_to_mass * row.mass.max / std::pow(row.fluid_kernel.spacing, 4);  // 1/m²
  demands.add(std::sqrt(0.5 * cover * row.fluid.stiffness) +
                  (settings.world.slip < 1 ? 4 * cover * row.fluid.viscosity : 0),
              [] { return std::string("make the lightest rigid body heavier"); });
}

}  // namespace

StepPlan plan_step(const Scenario& scenario, const std::vector<CrowdRow>& rows,
                   const std::vector<PairOverride>& overrides, float earlier_speed, double area_to_mass) {
  const Settings& settings = scenario.settings();
  const Extremes extremes(rows);
  const std::vector<PairRow> pairs = stiffest_pairs(rows, overrides, extremes);
  const bool fields = has_fields(settings);
  double gain = 0;  // m/s
  for (const CrowdRow& row : rows) {
    gain = std::max(gain, fields && !row.fixed && touches_bodies(row) ? field_speed(scenario, row, rows) : 0);
  }
  const double top_speed = settings.world.max_speed.value_or(kFar);
  const double expected = std::min(expected_speed(scenario) + gain, top_speed);
  Demands demands(settings.time_step);
  const bool has_solids = std::ranges::any_of(rows, is_solid);
  double burst = 0;
  double largest_size = 0;
  for (size_t crowd = 0; crowd < rows.size(); ++crowd) {
    const CrowdRow& row = rows[crowd];
    PairRow pair = pairs[crowd];
    if (row.fixed) {
      continue;
    }
    const auto soften = [&] {
      return fmt::format("soften the stiffest crowd, \"{}\"", settings.crowds[crowd].name);
    };
    const auto slow_down = [] { return std::string("cap the speed with world.max_speed"); };
    // What no drive brakes keeps the speed that an earlier setting gave it.
    const double speed =
        std::max(expected, row.needs().rate > 0 ? 0 : std::min<double>(earlier_speed, top_speed));
    const double mass = row.mass.min;
    double frequency_squared = 0;
    double damping = row.needs().rate;
    if (row.contact.enabled && row.contact.young > 0) {
      allow_for_hertz(scenario, row, rows, speed, pair);
    }
    if (row.contact.enabled && row.contact.spin) {
      allow_for_spin(row.contact, pair);
    }
    if (row.contact.enabled && !row.fluid.enabled) {
      const glm::dvec2 rates = rates_in_liquids(row, rows, settings.dims());
      frequency_squared += rates.x;
      damping += rates.y;
    }
    if (row.contact.enabled) {
      // A lattice's stiffest mode feels 6 springs in 2D and 8 in 3D; a large body among small ones, more.
      const double crowding = (row.radius.max + extremes.smallest_radius) / (2 * extremes.smallest_radius);
      const double contacts = settings.dims() == 3 ? 8 * crowding * crowding : 6 * crowding;
      frequency_squared += contacts * (pair.spring + pair.grip + pair.attraction) / mass;
      damping += contacts * (pair.damping + pair.shear) / mass;
      demands.add(speed / (0.5 * row.radius.min), slow_down);
      burst = std::max(burst, 2 * row.radius.max * std::sqrt(2 * (pair.spring + pair.attraction) / mass));
    }
    if (row.fluid.enabled) {
      const double sound = std::sqrt(extremes.fluid_push / mass);
      frequency_squared += std::pow(sound / (0.3 * extremes.smallest_support), 2);
      damping += 28 * pair.viscosity / std::pow(extremes.smallest_support, 2);  // the viscous kernel's integral
      const double spacing = row.fluid_kernel.spacing;
      const bool is_held = settings.world.slip < 1 || (is_liquid(row) && has_solids);
      damping += is_held ? 6 * row.fluid.viscosity / (spacing * spacing) : 0;
      // Capillary waves two spacings long, with a margin for the lattice.
      frequency_squared += 100 * row.fluid.surface_tension * std::pow(spacing, settings.dims() - 3) / mass;
      burst = std::max(
          burst, 10 * std::sqrt(row.fluid.surface_tension * std::pow(spacing, settings.dims() - 1) / mass));
      demands.add(speed / (0.25 * extremes.smallest_support), slow_down);
      allow_for_rigid_bodies(settings, row, area_to_mass, demands);
      burst = std::max(burst, 2 * sound);
    }
    const double swing =
        fields ? allow_for_fields(scenario, FieldFrequencies(scenario, row, rows), demands) : 0;
    if (const double frequency = std::sqrt(frequency_squared); demands.remedies.empty() || frequency > swing) {
      demands.add(std::hypot(frequency, swing), soften);
    }
    demands.add(damping / 1.3, soften);
    // Under drag a throw falls short by half a substep's flight. Keep that to 1 % of the way, or 5 % of a
    // radius.
    const double thrown = fields ? 0 : glm::length(settings.crowds[crowd].spawn.velocity.at);
    demands.add(std::min(settings.world.drag / 0.02, thrown / (0.1 * row.radius.min)),
                [] { return std::string("lower world.drag"); });
    largest_size =
        std::max<double>({largest_size, 2 * row.radius.max, row.fluid.enabled ? row.fluid_kernel.support : 0});
  }

  StepPlan step_plan;
  step_plan.substeps_needed = demands.substeps();
  step_plan.remedies = demands.remedies;
  step_plan.substeps = settings.substeps.value_or(
      static_cast<uint32_t>(std::min<double>(step_plan.substeps_needed, kMostSubsteps)));
  step_plan.expected_speed = static_cast<float>(expected);
  step_plan.burst_speed =
      static_cast<float>(std::min(burst, largest_size * step_plan.substeps / settings.time_step));
  return step_plan;
}

}  // namespace throng
