#include "kernels/systems/soft_bodies/compile/spring_tables.hpp"

#include <fmt/format.h>

#include <glm/packing.hpp>
#include <numeric>

#include "base/problems.hpp"
#include "compile/compiled_scene.hpp"
#include "params/reflect.hpp"

namespace throng {
namespace {

constexpr double kMostSpringSubsteps = 20'000;  // in a step
/// Semi-implicit Euler is stable while h²Ω² + 2hD < 4. Touches take 1.5 of that, and `calm` a little.
constexpr double kStabilityBudget = 2.25;
/// Collisions between bodies take up to 1.3 more.
constexpr double kBudgetBesideCollisions = 1;

class SpringCompiler {
 public:
  SpringCompiler(CompiledScene& scene, SpringTables& result)
      : scene_(scene), settings_(scene.scenario.settings()), topology_(*scene.topology), result_(result) {}

  void run() {
    for (const Strand& strand : settings_.strands) {
      add_body(strand, Vec3(0.0F)).keeps_peak = true;
      add_pins(strand, nullptr);
    }
    std::ranges::for_each(settings_.meshes, [&](const Mesh& mesh) { add_mesh(mesh); });
    std::ranges::for_each(settings_.colliders, [&](const auto& collider) { add_collider(collider.second); });
    for (const auto& [vertex, pin] : pins_) {
      result_.pins.push_back(pin);
    }
    result_.collisions = CollisionTables(settings_, topology_, result_.parts, problems_);
    problems_.throw_if_any(scene_.scenario.file().string());
    choose_substeps();
    prepare_touches();
  }

 private:
  [[nodiscard]] const Piece& piece() const { return topology_.pieces[result_.starts.size() - 1]; }
  [[nodiscard]] Vec3 local(const Point& point) const {
    return scene_.scenario.floor()->locate(point) - scene_.invariants.origin;
  }
  static uint32_t bytes_of(Color color) { return glm::packUnorm4x8(glm::vec4(color.rgb, 1)); }

  Part& add_body(const SoftBody& body, Vec3 shift) {
    result_.starts.push_back({shift, body.velocity.at});
    least_substeps_ = std::max<double>(least_substeps_, body.substeps.value_or(0));
    const Edges& edges = scene_.params.edges;
    const auto outside = std::ranges::count_if(
        std::span(topology_.homes).subspan(piece().first_vertex, piece().vertices), [&](const Home& home) {
          const Vec3 beyond = glm::max(edges.low - home.at, home.at - edges.high);
          return std::max({beyond.x, beyond.y, settings_.dims() == 3 ? beyond.z : 0}) >
                 1e-6F * glm::length(home.at);
        });
    if (outside > 0) {
      scene_.warnings.push_back(fmt::format("{}: {} of its {} vertices lie outside the world", piece().path(),
                                            outside, piece().vertices));
    }
    return result_.parts.emplace_back(
        Part{1 / body.point_mass, body.stiffness, body.damping, body.break_force.value_or(kFar), 0, 0,
             body.radius, body.contact.friction, static_cast<uint32_t>(result_.starts.size() - 1), 0,
             bytes_of(body.color), body.contact.enabled, false, body.bending,
             body.stiffness > 0 ? lesser(body.bending * (body.damping / body.stiffness), kFar) : 0});
  }

  void add_mesh(const Mesh& mesh) {
    Part& whole = add_body(mesh, mesh.shift.at);
    result_.starts.back().velocity *= mesh.rigid.enabled && mesh.rigid.fixed ? 0.0F : 1.0F;
    whole.home_stiffness = mesh.home_stiffness;
    whole.home_damping = mesh.home_damping;
    for (const Part usual = whole; const auto& [name, own] : mesh.parts) {
      Part& part = result_.parts.emplace_back(usual);
      part.inverse_mass = 1 / own.point_mass.value_or(mesh.point_mass);
      part.stiffness = own.stiffness.value_or(usual.stiffness);
      part.damping = own.damping.value_or(usual.damping);
      part.home_stiffness = own.home_stiffness.value_or(usual.home_stiffness);
      part.home_damping = own.home_damping.value_or(usual.home_damping);
      part.break_force = own.break_force.value_or(usual.break_force);
      part.color = bytes_of(own.color.value_or(mesh.color));
    }
    add_pins(mesh, mesh.sheet ? &*mesh.sheet : nullptr);
  }

  void add_collider(const Collider& collider) {
    const Vec3 target = local(collider.position);
    result_.starts.push_back({target, Vec3(0.0F)});
    result_.parts.push_back({1, 0, 0, kFar, 0, 0, collider.radius, 0,
                             static_cast<uint32_t>(result_.starts.size() - 1), 0, bytes_of(collider.color),
                             true, false});
    pins_[piece().first_vertex] = {0, piece().first_vertex, 0, target, Vec3(0.0F), collider.speed, HUGE_VALF};
  }

  std::vector<uint32_t> select(const Constraint& pin, const Sheet* sheet, const std::string& place) {
    const uint32_t first = piece().first_vertex;
    const uint32_t last = first + piece().vertices - 1;
    std::vector<uint32_t> chosen;
    if (!pin.box.empty()) {
      chosen =
          topology_.inside(piece(), scene_.scenario.floor()->locate_all(pin.box), scene_.invariants.origin);
    } else if (pin.vertex == "first" || pin.vertex == "last") {
      chosen = {pin.vertex == "first" ? first : last};
    } else if (pin.vertex == "corners" && sheet != nullptr) {
      chosen = {first, first + sheet->columns - 1, last + 1 - sheet->columns, last};
    } else if (pin.vertex == "border") {
      chosen = topology_.border(piece());
    } else if (pin.vertex == "all") {
      chosen.resize(piece().vertices);
      std::iota(chosen.begin(), chosen.end(), first);
    } else if (pin.vertex.is_number() && pin.vertex < piece().vertices) {
      chosen = {first + pin.vertex.get<uint32_t>()};
    }
    if (chosen.empty()) {
      problems_.add(place, fmt::format("names none of the vertices, which are 0 to {}", last - first));
    }
    return chosen;
  }

  void add_pins(const SoftBody& body, const Sheet* sheet) {
    for (size_t index = 0; index < body.pins.size(); ++index) {
      const Constraint& given = body.pins[index];
      const std::vector<uint32_t> chosen =
          select(given, sheet, fmt::format("{}.pins.{}", piece().path(), index));
      // A ring that is moved keeps its place on the strand; any other change takes a released pin up again.
      const uint64_t recipe = given.slide ? 0 : hash_of(dump(given).dump());
      for (const uint32_t vertex : chosen) {
        const Vec3 home = topology_.homes[vertex].at;
        const Pin pin{scramble(recipe + vertex - piece().first_vertex),
                      vertex,
                      0,
                      given.to ? local(given.to) + (home - topology_.homes[chosen.front()].at) : home,
                      given.velocity.at,
                      given.to ? given.speed : 0,
                      given.release_force.value_or(HUGE_VALF)};
        if (given.slide) {
          result_.rings.emplace_back(pin).vertex =
              std::min(vertex, piece().first_vertex + piece().vertices - 2);
        } else {
          pins_[vertex] = pin;
        }
      }
    }
  }

  /// Ω² and D of a part's stiffest mode, by Gershgorin's bound.
  [[nodiscard]] glm::dvec2 rates_of(uint32_t index, const std::vector<Vec2>& stiffest) const {
    const Part& part = result_.parts[index];
    const double ends = 2.0 * topology_.most_links[index];
    const double hinges = topology_.most_bending.empty() ? 0 : topology_.most_bending[index];
    return glm::dvec2(ends * harmonic_mean(part.stiffness, stiffest[part.body].x) + part.home_stiffness +
                          hinges * part.bending,
                      ends * harmonic_mean(part.damping, stiffest[part.body].y) + part.home_damping +
                          hinges * part.bending_damping) *
           static_cast<double>(part.inverse_mass);
  }

  /// A touch is as stiff as its share of a vertex's mass and the spring substep allow. This many spring
  /// substeps in a substep make it stiffer than the particles' own contacts can be, even where they cover the
  /// body.
  [[nodiscard]] double substeps_for_touches(const Part& part) const {
    constexpr double kMost = 200;
    const Piece& body = topology_.pieces[part.body];
    double load = 0;  // kg on one vertex
    for (size_t crowd = 0; crowd < scene_.rows.size() && part.touches; ++crowd) {
      if (const CrowdRow& row = scene_.rows[crowd]; touches_bodies(row) && !row.fixed) {
        const double spacing =
            std::max(2 * row.radius.mean, row.contact.enabled ? 0 : row.fluid_kernel.spacing);
        const double abreast = std::pow(body.longest_spring / spacing,
                                        body.kind == Piece::Kind::mesh && settings_.dims() == 3 ? 2 : 1);
        load = std::max(load, row.mass.mean * std::min<double>(abreast, settings_.crowds[crowd].size()));
      }
    }
    return std::min(std::sqrt(load * part.inverse_mass), kMost);
  }

  /// Rounding shakes a very stiff spring, which would heat up if it had no damping at all.
  void calm(Part& part, double spring_substep) const {
    const double spacing =
        0x1p-23 * glm::length(scene_.params.edges.high - scene_.params.edges.low);  // of floats
    const double shake = spacing * std::sqrt(static_cast<double>(part.stiffness) * part.inverse_mass);  // m/s
    part.damping = std::max(part.damping, static_cast<float>(0.05 * part.stiffness * spring_substep *
                                                             std::min(shake * shake / 1e-3, 1.0)));
  }

  [[nodiscard]] double budget() const {
    return result_.collisions.bodies.empty() ? kStabilityBudget : kBudgetBesideCollisions;
  }

  /// In a step. It warns if they are more than can be taken.
  [[nodiscard]] double substeps_for_collisions() const {
    if (result_.collisions.bodies.empty()) {
      return 0;
    }
    const Vec3 gravity = scene_.params.gravity;
    const Edges& edges = scene_.params.edges;
    const float lowest = glm::dot(glm::max(gravity * edges.low, gravity * edges.high), Vec3(1.0F));
    float fall = 0;  // m²/s²
    for (const Home& home : topology_.homes) {
      if (const uint32_t body = result_.parts[home.part].body; !result_.collisions.bodies[body].is_fixed) {
        fall = std::max(fall, lowest - glm::dot(gravity, home.at + result_.starts[body].shift));
      }
    }
    double speed = expected_body_speed(settings_) + std::sqrt(2 * fall);
    for (size_t rigid = 0; rigid < result_.collisions.shapes.size(); ++rigid) {
      speed = std::max<double>(
          speed, glm::length(result_.collisions.spins[rigid]) * result_.collisions.shapes[rigid].size);
    }
    const double needed = settings_.time_step / result_.collisions.longest_substep(topology_, result_.parts,
                                                                                   glm::length(gravity), speed);
    if (needed > kMostSpringSubsteps) {
      scene_.warnings.push_back(
          fmt::format("bodies may sink into each other or pass through: their collisions need {:.3g} substeps, "
                      "and the limit is {}. "
                      "Shorten time_step, or make the lightest body heavier or the thinnest thicker",
                      needed, kMostSpringSubsteps));
    }
    return std::min(needed, kMostSpringSubsteps);
  }

  void choose_substeps() {
    std::vector<Vec2> stiffest(topology_.pieces.size(), Vec2(0.0F));
    for (const Part& part : result_.parts) {
      stiffest[part.body] = glm::max(stiffest[part.body], Vec2(part.stiffness, part.damping));
    }
    double needed = std::max(least_substeps_, substeps_for_collisions());
    for (uint32_t part = 0; part < result_.parts.size(); ++part) {
      const glm::dvec2 rates = rates_of(part, stiffest);
      needed = std::max(needed, settings_.time_step *
                                    (rates.y + std::sqrt(rates.y * rates.y + budget() * rates.x)) / budget());
    }
    Springs& springs = scene_.params.springs;
    const uint32_t substeps = scene_.params.substeps;
    std::ranges::for_each(result_.parts, [&](const Part& part) {
      needed = std::max(needed, std::min(substeps * substeps_for_touches(part), kMostSpringSubsteps));
    });
    springs.substeps = 2 * static_cast<uint32_t>(std::max(
                               1.0, std::ceil(std::min(needed, kMostSpringSubsteps) / substeps / 2 - 1e-6)));
    const double spring_substep = settings_.time_step / substeps / springs.substeps;
    const double drag = settings_.world.drag;
    springs.substep = static_cast<float>(spring_substep);
    springs.drag_loss = static_cast<float>(-std::expm1(-drag * spring_substep));
    springs.drag_kick =
        static_cast<float>(drag > 0 ? -std::expm1(-drag * spring_substep) / drag : spring_substep);
    springs.speed_cap = settings_.world.max_speed.value_or(kNoSpeedCap);
    if (needed > kMostSpringSubsteps) {
      soften(spring_substep, stiffest, needed);
    }
    std::ranges::for_each(result_.parts, [&](Part& part) { calm(part, spring_substep); });
  }

  void soften(double spring_substep, const std::vector<Vec2>& stiffest, double needed) {
    std::vector<double> excess(topology_.pieces.size(), 1);
    for (uint32_t part = 0; part < result_.parts.size(); ++part) {
      const glm::dvec2 rates = rates_of(part, stiffest);
      double& most = excess[result_.parts[part].body];
      most =
          std::max(most, (spring_substep * spring_substep * rates.x + 2 * spring_substep * rates.y) / budget());
    }
    for (Part& part : result_.parts) {
      for (float* value : {&part.stiffness, &part.damping, &part.home_stiffness, &part.home_damping,
                           &part.bending, &part.bending_damping}) {
        *value = static_cast<float>(*value / excess[part.body]);
      }
    }
    for (size_t body = 0; body < excess.size(); ++body) {
      if (excess[body] > 1) {
        scene_.warnings.push_back(
            fmt::format("{} is made {:.3g} times softer: a stable step would need {:.3g} substeps, and the "
                        "limit is {}. Shorten time_step, or raise point_mass",
                        topology_.pieces[body].path(), excess[body], needed, kMostSpringSubsteps));
      }
    }
  }

  void prepare_touches() {
    Springs& springs = scene_.params.springs;
    for (int axis = 0; axis < settings_.dims(); ++axis) {
      if (const Edges& edges = scene_.params.edges; edges.is_wall[axis]) {
        springs.low[axis] = edges.low[axis];
        springs.high[axis] = edges.high[axis];
      }
    }
    float lightest = HUGE_VALF;
    for (const CrowdRow& row : scene_.rows) {
      if (touches_bodies(row)) {
        springs.largest_radius = std::max(springs.largest_radius, row.radius.max);
        lightest = std::min(lightest, row.mass.min);
      }
    }
    const bool any_take_footholds = std::ranges::any_of(scene_.rows, takes_footholds);
    for (const Part& part : result_.parts) {
      if (part.touches && springs.largest_radius > 0) {
        springs.touching = true;
        springs.largest_thickness = std::max(springs.largest_thickness, part.radius);
        lightest = std::min(lightest, part.inverse_mass > 0 ? 1 / part.inverse_mass : HUGE_VALF);
        scene_.params.features |= part.friction > 0 && any_take_footholds ? feature::kFoothold : 0;
      }
    }
    // One unit moves the lightest thing by a billionth of a radius in a substep.
    springs.impulse_unit =
        std::max(lightest * (springs.largest_radius / scene_.params.substep) * 0x1p-30F, 1e-36F);
  }

  CompiledScene& scene_;
  const Settings& settings_;
  const SoftBodyTopology& topology_;
  SpringTables& result_;
  std::map<uint32_t, Pin> pins_;
  double least_substeps_ = 0;
  Problems problems_;
};

}  // namespace

SpringTables::SpringTables(CompiledScene& scene) {
  if (!scene.topology->pieces.empty()) {
    SpringCompiler(scene, *this).run();
  }
}

double expected_body_speed(const Settings& settings) {
  double speed = 0;
  const auto consider = [&](const SoftBody& body, double swing) {
    double own = glm::length(body.velocity.at) + swing;
    for (const Constraint& pin : body.pins) {
      own = std::max(own, glm::length(pin.velocity.at) + (pin.to ? pin.speed : 0));
    }
    speed = std::max(speed, body.contact.enabled ? own : 0);
  };
  std::ranges::for_each(settings.strands, [&](const Strand& strand) { consider(strand, 0); });
  for (const Mesh& mesh : settings.meshes) {
    consider(mesh, glm::length(mesh.shift.at) * std::sqrt(mesh.home_stiffness / mesh.point_mass));
  }
  for (const auto& [name, collider] : settings.colliders) {
    speed = std::max<double>(speed, collider.speed);
  }
  return speed;
}

}  // namespace throng
