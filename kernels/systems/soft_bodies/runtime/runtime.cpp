// Strands, meshes and colliders in a run: their vertices on the back end, and their spring substeps.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/soft_bodies/passes.hpp"
#include "kernels/systems/soft_bodies/runtime/collision_solver.hpp"
#include "kernels/systems/soft_bodies/runtime/short_link_tables.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using SoftBodiesLauncher = Launcher<SoftBodiesPasses>;

/// The compiled pins, with the state of those among `held` that were made by the same recipe on the same piece.
template <class Inherit>
std::vector<Pin> with_state(const SoftBodyTopology& topology, std::vector<Pin> pins,
                            const std::vector<Pin>& held, Inherit&& inherit) {
  const auto key_of = [&](const Pin& pin) {
    return std::pair(topology.piece_of(pin.vertex).first_vertex, pin.recipe);
  };
  std::map<std::pair<uint32_t, uint64_t>, const Pin*> by_key;
  std::ranges::for_each(held, [&](const Pin& pin) { by_key[key_of(pin)] = &pin; });
  for (Pin& pin : pins) {
    const Pin* old = by_key[key_of(pin)];
    pin.released = old != nullptr ? old->released : 0;
    inherit(pin, old);
  }
  return pins;
}

void list_touches(const StepContext& context, const CollisionSolver& collisions) {
  const SoftBodiesLauncher passes(context.backend);
  const Features features = aloft(context.params.features);
  const uint32_t elements = context.params.springs.elements.size;
  // Few elements would leave most of a GPU idle. A CPU shares a little too, so that its tests take this way.
  const uint32_t threads = context.backend.on_gpu() ? 1U << 16U : 16;
  const uint32_t each = std::clamp(std::bit_floor(threads / std::max(elements, 1U)), 1U, 32U);
  passes.run_for<FindTouches>(features, elements * each, each);
  passes.run_for<ListTouches>(features, elements + context.capacity);
  if (collisions.is_used()) {
    collisions.list_touches(context);
  }
}

/// All the spring substeps of one of the particles' substeps.
void step_springs(const StepContext& context, const Hinges& hinges, bool any_in_mesh, ShortLinks short_links,
                  const CollisionSolver& collisions) {
  const SoftBodiesLauncher passes(context.backend);
  const SimParams& params = context.params;
  const Springs& springs = params.springs;
  const bool is_full =
      springs.touching || !springs.rings.empty() || !params.walls.all.empty() || hinges.forces != nullptr;
  for (uint32_t substep = 0; substep < springs.substeps; ++substep) {
    passes.run(SolveContacts{substep}, springs.lanes);
    const Vertices& state = substep % 2 == 0 ? springs.even : springs.odd;
    passes.run(MeasureFolds{hinges, state, springs.parts}, any_in_mesh ? hinges.all.size : 0);
    passes.run(Bend{hinges, state, springs.parts}, hinges.all.empty() ? 0 : springs.homes.size);
    if (collisions.is_used()) {
      collisions.press(params, substep, hinges.forces, !hinges.all.empty());
    }
    if (is_full) {
      passes.run(StepSprings<true>{substep, hinges.forces}, springs.homes.size + springs.lanes);
    } else {
      passes.run(StepSprings<false>{substep, nullptr, short_links}, springs.homes.size);
    }
    passes.run(SlideThroughRings{substep}, springs.rings.empty() ? 0 : 1);
    if (collisions.is_used()) {
      collisions.follow(params, substep);
    }
  }
  passes.run(EndTouches{}, springs.lanes);
}

RigidFigures figures_of(const RigidState& state, const CompiledScene& scene, size_t piece) {
  return {scene.springs.collisions.masses[piece], state.centre + scene.invariants.origin, state.orientation,
          state.velocity, state.spin};
}

class SoftBodiesRuntime final : public SystemRuntime, public HasVertices {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    const SoftBodyTopology& topology = *scene.topology;
    const size_t scratch = topology.homes.size() * sizeof(TouchedVertex) +
                           scene.planned * (sizeof(Toucher) + sizeof(Touch)) +
                           topology.elements.size() * (sizeof(Touch) + sizeof(uint64_t));
    return topology.homes.size() *
               (2 * sizeof(VertexPosition) + 2 * sizeof(VertexVelocity) + sizeof(Home) + 2 * sizeof(uint32_t)) +
           topology.links.size() * (sizeof(Link) + sizeof(ShortLink)) +
           std::span(topology.elements).size_bytes() + std::span(topology.fans).size_bytes() +
           std::span(topology.hinges).size_bytes() + (scene.params.springs.touching ? scratch : 0) +
           CollisionSolver::bytes_needed(scene);
  }

  static bool fits(const CompiledScene& scene, const HostParticles& /*particles*/, const SnapshotParts& parts) {
    return HostBodies::from(parts).fits(scene) && CollisionSolver::fits(scene, parts);
  }

  void carry_over(const SceneChange& change, uint32_t& next_id) override {
    const CompiledScene* earlier = change.earlier;
    const CompiledScene& scene = change.scene;
    if (earlier == nullptr || topology_ != scene.topology.value) {
      install(scene, rearranged(earlier != nullptr ? read() : HostBodies(),
                                earlier != nullptr ? topology_.get() : nullptr, scene, next_id));
    }
    take_values(scene);
    collisions_.take_values(scene, earlier);
    pins_.assign(with_state(*topology_, scene.springs.pins, pins_.read(), [](Pin&, const Pin*) {}));
    rings_.assign(with_state(*topology_, scene.springs.rings, rings_.read(), [&](Pin& ring, const Pin* old) {
      if (old != nullptr) {
        ring.vertex = old->vertex;
        ring.target = ring.speed > 0 ? ring.target : old->target;
      } else if (ring.speed == 0) {
        backend_.download(&ring.target, &positions_.data()[ring.vertex].at, sizeof ring.target);
      }
    }));
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    Springs& springs = params.springs;
    const auto scratch = [&](auto& array, size_t size) {
      array.resize(springs.touching ? size : 0);
      return array.data();
    };
    springs.even = {positions_.data(), velocities_.data()};
    springs.odd = {odd_positions_.data(), odd_velocities_.data()};
    springs.homes = {homes_.data(), homes_.span().size};
    springs.link_starts = link_starts_.data();
    springs.links = links_.data();
    springs.elements = {elements_.data(), elements_.span().size};
    springs.parts = parts_.data();
    springs.pins = pins_.span();
    springs.rings = rings_.span();
    springs.strains = strains_.data();
    springs.nearest_particles = scratch(nearest_particles_, elements_.size());
    springs.touchers = scratch(touchers_, capacity);
    springs.touched = scratch(touched_, homes_.size());
    springs.touches = scratch(touches_, size_t{collisions_.is_used() ? 4U : 1U} * capacity + elements_.size());
    collisions_.reserve(capacity, params);
    springs.touch_count = touch_count_.data();
    // Seldom do more than half of those touch that could.
    springs.lanes = backend_.on_gpu() ? std::min((touches_.span().size + 1) / 2, 32768U)
                                      : std::min((touches_.span().size + 63) / 64, 1024U);
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (!scene.topology->homes.empty()) {
      const Hinges hinges{{hinges_.data(), hinges_.span().size},
                          hinge_starts_.data(),
                          hinge_lists_.data(),
                          hinge_strains_.data(),
                          other_forces_.data()};
      const bool any_in_mesh = !hinges.all.empty() && !scene.topology->hinges.back().is_in_strand();
      schedule.each_substep(Stage::constrain, [=, this](const StepContext& context) {
        constexpr uint32_t kFewVertices = 8192;
        const auto step = [&] { step_springs(context, hinges, any_in_mesh, short_links_.view(), collisions_); };
        if (context.params.springs.touching) {
          list_touches(context, collisions_);
        }
        if (homes_.size() <= kFewVertices && !collisions_.is_used()) {
          context.backend.run_together(StepSprings<true>::kLabel, step);
        } else {
          step();
        }
      });
    }
    if (collisions_.is_used()) {
      constexpr double kTreeSeconds = 0.1;  // after which bodies have mixed enough for a new tree to pay
      schedule.every(scene.steps_in(kTreeSeconds), Stage::decide,
                     [this](const StepContext& context) { collisions_.renew(context.params); });
    }
    if (!scene.topology->rigid_bodies.empty() && scene.params.springs.touching && scene.uses(feature::kFluid)) {
      schedule.each_substep(Stage::sense, [this](const StepContext& context) { collisions_.wet(context); });
    }
  }

  void derive(const CompiledScene& /*scene*/, const StepContext& context) override {
    SoftBodiesLauncher(backend_).run(RefreshPins{}, homes_.span().size);
    if (collisions_.is_used()) {
      collisions_.renew(context.params);
    }
  }

  void save(SnapshotParts& parts) const override {
    read().save(parts);
    collisions_.save(parts);
  }
  void restore(const CompiledScene& scene, const SnapshotParts& parts) override {
    install(scene, HostBodies::from(parts));
    collisions_.take_values(scene, nullptr);
    collisions_.restore(parts);
  }
  [[nodiscard]] uint64_t hash() const override { return read().hash(); }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    const SoftBodyTopology& topology = *topology_;
    const std::vector<Strain> strains = measure_strains();
    const std::vector<RigidState> rigid = collisions_.rigid_states();
    std::vector<uint32_t> released(topology.pieces.size());
    for (const std::vector<Pin>& pins : {pins_.read(), rings_.read()}) {
      std::ranges::for_each(pins, [&](const Pin& pin) {
        released[&topology.piece_of(pin.vertex) - topology.pieces.data()] += pin.released;
      });
    }
    for (size_t index = 0; index < strains.size() && topology.pieces[index].kind != Piece::Kind::collider;
         ++index) {
      const Piece& piece = topology.pieces[index];
      const Strain& strain = strains[index];
      (piece.kind == Piece::Kind::mesh ? summary.meshes : summary.strands)
          .push_back({piece.name, piece.vertices, piece.springs, piece.elements, strain.broken_ends / 2,
                      released[index], float_of(strain.tension),
                      float_of(std::max(strain.tension, strain.peak_tension)),
                      piece.rigid != kNone ? std::optional(figures_of(rigid[piece.rigid], run.scene, index))
                                           : std::nullopt});
    }
    if (collisions_.has_overflowed()) {
      summary.warnings.emplace_back(
          "too many parts of bodies have come near each other at once, so some may have passed through, and "
          "the run "
          "does not repeat exactly; use a smaller radius or coarser meshes");
    }
  }

  [[nodiscard]] HostBodies read() const override {
    HostBodies bodies{positions_.read(), velocities_.read(), {},         pins_.read(),
                      rings_.read(),     strains_.read(),    first_ids_, collisions_.rigid_states()};
    if (std::ranges::any_of(bodies.velocities, [](const VertexVelocity& velocity) {
          return velocity.has(VertexVelocity::kTorn);
        })) {
      const std::vector<Link> links = links_.read();
      for (uint32_t link = 0; link < links.size(); ++link) {
        if (links[link].other != topology_->links[link].other) {
          bodies.torn.push_back(link);
        }
      }
    }
    return bodies;
  }

  void publish(Array<RenderVertex>& render_vertices, Shade shade, float lag) const override {
    SoftBodiesLauncher(backend_).run(
        PublishVertices{render_vertices.fit(homes_.size()), fan_starts_.data(), fans_.data(), shade, lag},
        homes_.span().size);
  }

 private:
  void install(const CompiledScene& scene, const HostBodies& bodies) {
    const SoftBodyTopology& topology = *scene.topology;
    if (std::exchange(topology_, scene.topology.value) != scene.topology.value) {
      homes_.assign(topology.homes);
      link_starts_.assign(topology.link_starts);
      short_links_.install(topology);
      elements_.assign(topology.elements);
      fan_starts_.assign(topology.fan_starts);
      fans_.assign(topology.fans);
      hinge_starts_.assign(topology.hinge_starts);
      hinge_lists_.assign(topology.hinge_lists);
      hinges_.assign(topology.hinges);
      hinge_strains_.resize(topology.hinges.size());
      other_forces_.resize(topology.hinges.empty() && topology.element_rows.empty() ? 0
                                                                                    : topology.homes.size());
      odd_positions_.resize(topology.homes.size());
      odd_velocities_.resize(topology.homes.size());
    }
    std::vector<Link> links = topology.links;
    for (const uint32_t link : bodies.torn) {
      links[link] = {static_cast<uint32_t>(std::ranges::upper_bound(topology.link_starts, link) -
                                           topology.link_starts.begin() - 1),
                     0};
    }
    links_.assign(links);
    positions_.assign(bodies.positions);
    velocities_.assign(bodies.velocities);
    pins_.assign(bodies.pins);
    rings_.assign(bodies.rings);
    strains_.assign(bodies.strains);
    first_ids_ = bodies.first_ids;
    collisions_.install(scene, bodies.rigid);
    take_values(scene);
  }

  void take_values(const CompiledScene& scene) {
    std::vector<Part> parts = scene.springs.parts;
    for (Part& part : parts) {
      part.id_offset = first_ids_[part.body] - topology_->pieces[part.body].first_vertex;
    }
    parts_.assign(parts);
  }

  /// By piece.
  [[nodiscard]] std::vector<Strain> measure_strains() const {
    measured_.assign(strains_.read());
    SoftBodiesLauncher(backend_).run(MeasureTension{measured_.data()}, homes_.span().size);
    return measured_.read();
  }

  std::shared_ptr<const SoftBodyTopology> topology_;
  std::vector<uint32_t> first_ids_;
  Array<VertexPosition> positions_{backend_};
  Array<VertexVelocity> velocities_{backend_};
  Array<VertexPosition> odd_positions_{backend_};
  Array<VertexVelocity> odd_velocities_{backend_};
  Array<Home> homes_{backend_};
  Array<uint32_t> link_starts_{backend_};
  Array<Link> links_{backend_};
  ShortLinkTables short_links_{backend_};
  Array<Element> elements_{backend_};
  Array<uint32_t> fan_starts_{backend_};
  Array<uint32_t> fans_{backend_};
  Array<uint32_t> hinge_starts_{backend_};
  Array<uint32_t> hinge_lists_{backend_};
  Array<Hinge> hinges_{backend_};
  Array<float> hinge_strains_{backend_};
  Array<Vec3> other_forces_{backend_};
  Array<Part> parts_{backend_};
  Array<Pin> pins_{backend_};
  Array<Pin> rings_{backend_};
  Array<Strain> strains_{backend_};
  Array<uint64_t> nearest_particles_{backend_};
  Array<Toucher> touchers_{backend_};
  Array<TouchedVertex> touched_{backend_};
  Array<Touch> touches_{backend_};
  Array<uint32_t> touch_count_{backend_, 1};
  mutable Array<Strain> measured_{backend_};
  CollisionSolver collisions_{backend_};
};

}  // namespace

extern const RuntimeKind kSoftBodiesRuntime = kind_of<SoftBodiesRuntime>();

}  // namespace throng
