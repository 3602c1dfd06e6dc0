// Units in a run: their tables and their state on the back end, and their rounds.
#include <numeric>

#include "base/files.hpp"
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/units/passes.hpp"
#include "kernels/systems/units/runtime/enlistment.hpp"
#include "kernels/systems/units/runtime/muster_roll.hpp"
#include "runtime/device_walls.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

using UnitLauncher = Launcher<UnitsPasses>;

std::vector<uint32_t> same_indices(size_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Whether the state of one means the same for the other.
bool has_same_layout(const ArmyTables& a, const ArmyTables& b) {
  const auto of_row = [](const UnitRow& row) {
    return std::tuple(row.size, row.formation, row.order_count, row.quiver);
  };
  const auto of_order = [](const OrderRow& order) { return std::pair(order.key, order.formation); };
  return a.layouts == b.layouts && a.ways.value == b.ways.value &&
         std::ranges::equal(a.rows, b.rows, {}, of_row, of_row) &&
         std::ranges::equal(a.orders, b.orders, {}, of_order, of_order);
}

class UnitsRuntime final : public SystemRuntime, public CommandsUnits {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    if (!scene.army) {
      return 0;
    }
    const ArmyTables& tables = *scene.army;
    return tables.posts * (sizeof(Post) + sizeof(Place) + 3) + scene.planned * sizeof(Soldier) +
           tables.arrows * sizeof(Arrow) +
           tables.units * (Rib::kMost * sizeof(Rib) + tables.ways->nodes.size() * sizeof(Signpost)) +
           tables.ways->lengths.size() * (sizeof(float) + sizeof(uint16_t));
  }

  static bool fits(const CompiledScene& scene, const HostParticles& /*particles*/, const SnapshotParts& parts) {
    const auto is_sound = [](const Soldier& soldier) {
      return std::isfinite(soldier.fear) && std::abs(soldier.lag) < 1e9F;
    };
    return !scene.army || (MusterRoll(parts).is_sound(scene.rows.size()) &&
                           std::ranges::all_of(parts.get<Soldier>("soldiers"), is_sound));
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    const std::shared_ptr<const ArmyTables> before = change.earlier != nullptr ? change.earlier->army : nullptr;
    const std::shared_ptr<const ArmyTables>& tables = change.scene.army;
    to_enlist_.clear();
    has_new_layout_ = !before || !tables || change.new_indices != same_indices(tables->rows.size()) ||
                      !has_same_layout(*before, *tables);
    if (!before || !tables) {
      soldiers_.resize(0);
    }
    if (!tables) {
      write({});
      return;
    }
    if (!has_new_layout_) {
      return;
    }
    const ArmyState held = before ? read() : ArmyState();
    ArmyState state =
        (before ? MusterRoll(*before, held) : MusterRoll()).state_for(*tables, change.new_indices);
    for (uint32_t was = 0; was < held.units.size(); ++was) {
      const uint32_t crowd = change.new_indices[was];
      if (crowd == kNone || !state.units[crowd].is_enlisted) {
        continue;
      }
      Unit& unit = state.units[crowd];
      const bool is_reshaped =
          before->layouts[held.units[was].formation]->spec != tables->layouts[unit.formation]->spec;
      if (is_reshaped || before->ways.value != tables->ways.value) {
        unit.reform();
      }
      unit.is_formed =
          unit.is_formed || (is_reshaped && change.scene.scenario.settings().crowds[crowd].starts_formed());
      if (before->rows[was].size != tables->rows[crowd].size) {
        to_enlist_.insert(crowd);
      }
    }
    for (uint32_t crowd = 0; crowd < tables->rows.size(); ++crowd) {
      if (tables->rows[crowd].size > 0 && !state.units[crowd].is_enlisted) {
        to_enlist_.insert(crowd);
      }
    }
    write(state);
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& /*params*/) override {
    const std::shared_ptr<const ArmyTables> before = std::exchange(tables_, scene.army);
    if (!tables_) {
      army_ = {};
      return;
    }
    const ArmyTables& tables = *tables_;
    if (!before || before->layouts != tables.layouts) {
      std::vector<Place> places;
      std::ranges::for_each(tables.layouts, [&](const auto& layout) {
        places.insert(places.end(), layout->places.begin(), layout->places.end());
      });
      army_.places = upload_table(places_, places).data;
    }
    if (!before || !std::ranges::equal(before->rows, tables.rows, {}, &UnitRow::size, &UnitRow::size)) {
      std::vector<uint16_t> crowds;
      for (size_t crowd = 0; crowd < tables.rows.size(); ++crowd) {
        crowds.insert(crowds.end(), tables.rows[crowd].size, static_cast<uint16_t>(crowd));
      }
      army_.post_crowds = upload_table(post_crowds_, crowds).data;
    }
    if (!before || before->ways.value != tables.ways.value) {
      const WayTables& ways = *tables.ways;
      army_.ways = {{upload_table(barriers_, ways.barriers), barrier_index_.upload(ways.index), ways.has_walls,
                     ways.has_portals},
                    upload_table(roadmaps_, ways.roadmaps),
                    upload_table(nodes_, ways.nodes),
                    upload_table(lengths_, ways.lengths).data,
                    upload_table(hops_, ways.hops).data};
    }
    army_.rows = rows_.update(tables.rows);
    army_.formations = formations_.update(tables.formations).data;
    army_.orders = orders_.update(tables.orders).data;
    army_.marches = marches_.update(tables.marches).data;
    army_.covers = covers_.update(tables.covers);
    army_.cover_edges = cover_edges_.update(tables.cover_edges);
    army_.lowest = tables.lowest;
    army_.largest = tables.largest;
    army_.round_steps = static_cast<uint32_t>(std::min<uint64_t>(scene.steps_in(kRoundSeconds), UINT32_MAX));
    army_.is_building = scene.scenario.building() != nullptr;
    round_seconds_ = army_.round_steps * scene.params.time_step;
    army_.units = units_.data();
    army_.corners = corners_.data();
    army_.order_states = order_states_.data();
    army_.soldiers = soldiers_.span();
    army_.arrows = arrows_.fit(tables.arrows);
    army_.calls = calls_.fit(tables.rows.size());
    army_.errands = errands_.fit(tables.rows.size());
    army_.posts = posts_.fit(tables.posts);
    army_.manned = manned_.fit(tables.posts);
    army_.lots = lots_.fit(tables.lots);
    army_.ribs = ribs_.fit(size_t{tables.units} * Rib::kMost);
    army_.signposts = signposts_.fit(tables.units * tables.ways->nodes.size());
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (scene.army) {
      schedule.every(army_.round_steps, Stage::decide,
                     [this](const StepContext& context) { take_round(context); });
    }
  }

  void derive(const CompiledScene& /*scene*/, const StepContext& /*context*/) override {
    UnitLauncher(backend_).run(SurveyCorridors{army_, true}, army_.rows.size * kUnitLanes);
    UnitLauncher(backend_).run(ShapeCorridors{army_}, army_.rows.size);
  }

  void settle(const SceneChange& change, const StepContext& context) override {
    if (!to_enlist_.empty()) {
      std::set<uint32_t> spawned = to_enlist_;
      for (size_t was = 0; was < change.new_indices.size(); ++was) {
        spawned.erase(change.earlier->scenario.settings().crowds[was].size() > 0 ? change.new_indices[was]
                                                                                 : kNone);
      }
      enlist(change.scene, context, spawned);
    } else if (change.earlier != nullptr && change.earlier->army && has_new_layout_) {
      UnitLauncher(backend_).run(TakeStances{army_}, context.capacity);
    }
  }

  void enlist(const CompiledScene& scene, const StepContext& context, uint32_t crowd) override {
    to_enlist_ = {crowd};
    enlist(scene, context, std::set<uint32_t>());
  }

  void save(SnapshotParts& parts) const override {
    if (tables_) {
      MusterRoll(*tables_, read()).save(parts);
      parts.put("soldiers", soldiers_.read());
    }
  }

  void restore(const CompiledScene& scene, const SnapshotParts& parts) override {
    write(scene.army ? MusterRoll(parts).state_for(*scene.army, same_indices(scene.rows.size())) : ArmyState());
    soldiers_.assign(scene.army ? parts.get<Soldier>("soldiers") : std::vector<Soldier>());
  }

  [[nodiscard]] uint64_t hash() const override {
    if (!tables_) {
      return 0;
    }
    const std::vector<Soldier> soldiers = soldiers_.read();
    return MusterRoll(*tables_, read()).hash() +
           hash_of({reinterpret_cast<const char*>(soldiers.data()), soldiers_.bytes()});
  }

  void summarise(const RunState& run, Effort /*effort*/, Summary& summary) const override {
    const std::vector<Unit> units = units_.read();
    const std::vector<OrderState> orders = order_states_.read();
    for (uint32_t crowd = 0; crowd < units.size(); ++crowd) {
      const Unit& unit = units[crowd];
      const UnitRow& row = tables_->rows[crowd];
      if (row.size == 0) {
        continue;
      }
      const FormationRow& formation = tables_->formations[unit.formation];
      const Vec3 centre(unit.next.centre.at, run.scene.places->decks.place_of(unit.next.centre.laid()).z);
      summary.units.push_back({summary.crowds[crowd].name,
                               unit.duty,
                               glm::dvec3(centre) + run.scene.invariants.origin,
                               unit.next.heading,
                               {formation.front + formation.rear + formation.spacing, formation.width},
                               unit.has_arrived && unit.duty == Duty::march,
                               unit.is_in_corridor && !formation.follows_bends,
                               unit.arrows,
                               unit.hits,
                               std::vector<std::optional<double>>(row.order_count)});
      for (uint32_t order = row.first_order; order < row.first_order + row.order_count; ++order) {
        if (orders[order].given != 0) {
          summary.units.back().given[tables_->order_numbers[order]] =
              tidy(static_cast<double>(orders[order].given - 1) * run.scene.params.time_step, 13);
        }
      }
    }
  }

  [[nodiscard]] std::vector<ArrowState> arrows(const CompiledScene& scene, double time) const override {
    std::vector<ArrowState> states;
    for (const Arrow& arrow : arrows_.read()) {
      const float seconds = std::min(since_round(time), arrow.flight);
      const bool flies = arrow.state == Arrow::State::flying || since_round(time) < arrow.flight;
      if (flies || arrow.state == Arrow::State::landed) {
        states.push_back({arrow.crowd, glm::dvec3(arrow_after(arrow, seconds)) + scene.invariants.origin,
                          arrow.velocity - Vec3(0, 0, kGravity * seconds), !flies});
      }
    }
    return states;
  }

  [[nodiscard]] uint32_t most_arrows() const override { return arrows_.span().size; }

  void publish(Array<Bar>& bars, double time, float lag) const override {
    if (most_arrows() > 0) {
      UnitLauncher(backend_).run(
          PublishArrows{arrows_.data(), bars.fit(most_arrows()), since_round(time) - lag}, most_arrows());
      backend_.finish();
    }
  }

 private:
  /// s since the last round began. At a round's own step, that round has yet to be taken.
  [[nodiscard]] float since_round(double time) const {
    return static_cast<float>(time - round_seconds_ * (std::ceil(time / round_seconds_ - 1e-6) - 1));
  }

  [[nodiscard]] ArmyState read() const {
    return {units_.read(), corners_.read(), order_states_.read(), arrows_.read()};
  }

  void write(const ArmyState& state) {
    units_.assign(state.units);
    corners_.assign(state.corners);
    order_states_.assign(state.orders);
    arrows_.assign(state.arrows);
  }

  /// Gives places anew in the crowds `to_enlist_`. Those in `spawned` have only just appeared.
  void enlist(const CompiledScene& scene, const StepContext& context, const std::set<uint32_t>& spawned) {
    Clock clock;
    backend_.download(&clock, context.params.clock, sizeof(clock));
    std::vector<Position> positions(clock.count);
    std::vector<Velocity> velocities(clock.count);
    if (clock.count > 0) {
      backend_.download(positions.data(), context.params.now.position, std::span(positions).size_bytes());
      backend_.download(velocities.data(), context.params.now.velocity, std::span(velocities).size_bytes());
    }
    std::vector<Soldier> soldiers = soldiers_.read();
    std::vector<std::vector<Recruit>> members(scene.rows.size());
    for (uint32_t index = 0; index < clock.count; ++index) {
      const Tag tag = positions[index].tag;
      if (const uint32_t id = velocities[index].id; to_enlist_.contains(tag.crowd())) {
        soldiers.resize(std::max<size_t>(soldiers.size(), id + size_t{1}));
        soldiers[id].post = 0;
        if (!tag.has(Tag::kDead)) {
          members[tag.crowd()].push_back(
              {id, Vec2(scene.places->decks.place_of(vector_of<2>(positions[index])))});
        }
      }
    }
    std::vector<Unit> units = units_.read();
    for (const uint32_t crowd : std::exchange(to_enlist_, {})) {
      std::ranges::sort(members[crowd], {}, &Recruit::id);
      const bool in_ranks = spawned.contains(crowd) && scene.scenario.settings().crowds[crowd].starts_formed();
      if (!units[crowd].is_enlisted) {
        units[crowd] = new_unit(scene, crowd, members[crowd], in_ranks);
      }
      assign_places(*tables_, units[crowd], members[crowd], in_ranks, soldiers);
    }
    units_.write(units);
    soldiers_.assign(soldiers);
    army_.soldiers = soldiers_.span();
    UnitLauncher(backend_).run(TakeStances{army_}, context.capacity);
  }

  void take_round(const StepContext& context) {
    const UnitLauncher passes(backend_);
    const uint32_t crowds = army_.rows.size;
    const Features features = context.params.features;
    calls_.clear();
    posts_.clear();
    manned_.clear();
    lots_.clear();
    passes.run(CallRoll{army_}, context.capacity);
    passes.run(GiveOrders{army_}, crowds);
    if (!army_.ways.nodes.empty()) {
      passes.run(RaiseSignposts{army_, false}, crowds * kUnitLanes);
      passes.run(RaiseSignposts{army_, true}, crowds * kUnitLanes);
    }
    passes.run(LayPaths{army_}, crowds);
    passes.run(SurveyCorridors{army_, false}, crowds * kUnitLanes);
    passes.run(MoveFormations{army_}, crowds);
    for (const Pairing pairing : {Pairing::in_file, Pairing::beside, Pairing::anywhere}) {
      passes.run(DressRanks{army_, pairing}, tables_->posts);
    }
    passes.run_for<DrillSoldiers>(features, context.capacity, army_);
    passes.run_for<FlyArrows>(features, tables_->arrows, army_);
    passes.run(EndRound{army_}, context.capacity);
  }

  std::shared_ptr<const ArmyTables> tables_;
  Army army_;
  double round_seconds_ = 1;
  // From `carry_over` to `settle`.
  std::set<uint32_t> to_enlist_;
  bool has_new_layout_ = false;

  Table<UnitRow> rows_{backend_};
  Table<FormationRow> formations_{backend_};
  Table<OrderRow> orders_{backend_};
  Table<Corner> marches_{backend_};
  Table<Cover> covers_{backend_};
  Table<Segment> cover_edges_{backend_};
  Array<Place> places_{backend_};
  Array<uint16_t> post_crowds_{backend_};
  Array<Barrier> barriers_{backend_};
  DeviceIndex barrier_index_{backend_};
  Array<Roadmap> roadmaps_{backend_};
  Array<Spot> nodes_{backend_};
  Array<float> lengths_{backend_};
  Array<uint16_t> hops_{backend_};

  Array<Unit> units_{backend_};
  Array<Corner> corners_{backend_};
  Array<OrderState> order_states_{backend_};
  Array<Soldier> soldiers_{backend_};
  Array<Arrow> arrows_{backend_};

  Array<RollCall> calls_{backend_};
  Array<Errand> errands_{backend_};
  Array<Post> posts_{backend_};
  Array<uint8_t> manned_{backend_};
  Array<uint64_t> lots_{backend_};
  Array<Rib> ribs_{backend_};
  Array<Signpost> signposts_{backend_};
};

}  // namespace

extern const RuntimeKind kUnitsRuntime = kind_of<UnitsRuntime>();

}  // namespace throng
