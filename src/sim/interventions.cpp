// What a script does to single particles. Each call checks all that it is given before it changes anything.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "base/problems.hpp"
#include "compile/spawn/spawn.hpp"
#include "compile/spawn/spawn_region.hpp"
#include "kernels/step/stepper.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/runtimes.hpp"
#include "sim/simulation.hpp"

namespace throng {

namespace {

[[noreturn]] void refuse(const char* argument, const std::string& cause) {
  throw InputError("", argument, cause);
}

void check_rows(const char* argument, size_t rows, size_t wanted) {
  if (rows != wanted) {
    refuse(argument, fmt::format("has {} rows, for {} particles", rows, wanted));
  }
}

/// In the order of the ids.
std::vector<IdRow> rows_by_id(std::span<const int64_t> ids) {
  std::vector<IdRow> rows;
  rows.reserve(ids.size());
  for (const int64_t id : ids) {
    if (id < 0 || id > INT32_MAX) {
      refuse("ids", fmt::format("no particle has the id {}", id));
    }
    rows.push_back({static_cast<uint32_t>(id), static_cast<uint32_t>(rows.size())});
  }
  std::ranges::sort(rows, {}, &IdRow::id);
  if (const auto twice = std::ranges::adjacent_find(rows, {}, &IdRow::id); twice != rows.end()) {
    refuse("ids", fmt::format("{} is named twice", twice->id));
  }
  return rows;
}

/// Where each of the ids is stored.
std::vector<uint32_t> indices_of(std::span<const int64_t> ids, const HostParticles& all) {
  const std::vector<IdRow> rows = rows_by_id(ids);
  const Chosen chosen{nullptr, {rows.data(), static_cast<uint32_t>(rows.size())}};
  const std::span<const Position> positions = all.positions();
  const std::span<const Velocity> velocities = all.velocities();
  std::vector<uint32_t> indices(ids.size(), kNone);
  for (uint32_t index = 0; index < all.count; ++index) {
    if (const uint32_t row = chosen.row_of(positions[index].tag, velocities[index].id); row != kNone) {
      indices[row] = index;
    }
  }
  if (const auto missing = std::ranges::find(indices, kNone); missing != indices.end()) {
    refuse("ids", fmt::format("no living particle in the scene has the id {}", ids[missing - indices.begin()]));
  }
  return indices;
}

void check_vectors(const char* argument, std::span<const glm::dvec3> vectors, int dims) {
  for (size_t row = 0; row < vectors.size(); ++row) {
    if (const glm::dvec3 vector = vectors[row]; !(glm::length(vector) < kFar) || (dims == 2 && vector.z != 0)) {
      refuse(argument, fmt::format("row {} is ({}, {}, {}), which is {}", row, vector.x, vector.y, vector.z,
                                   glm::length(vector) < kFar ? "not in the plane of a 2D world"
                                                              : "too large or not a number"));
    }
  }
}

/// From the world's centre.
std::vector<Vec3> places_of(std::span<const glm::dvec3> positions, const CompiledScene& scene) {
  const int dims = scene.scenario.settings().dims();
  check_vectors("positions", positions, scene.uses(feature::kLevels) ? 3 : dims);
  const Building* building = scene.scenario.building().get();
  const SpawnGround ground(scene);
  std::vector<Vec3> places;
  for (const glm::dvec3& position : positions) {
    if (building != nullptr) {
      const DeckPlan* deck = building->deck_at(position);
      if (deck == nullptr) {
        refuse("positions",
               fmt::format("row {} is ({}), where no level or link has a floor within {} m of that height",
                           places.size(), fmt::join(&position.x, &position.x + 3, ", "), kHeadroom / 2));
      }
      places.emplace_back(Building::lay(*deck, position) - glm::dvec2(scene.invariants.origin), 0);
    } else if (ground.is_astray(places.emplace_back(scene.laid({position, dims}, "")))) {
      refuse("positions", fmt::format("row {} is ({}), which lies outside the world or inside an obstacle",
                                      places.size() - 1, fmt::join(&position.x, &position.x + dims, ", ")));
    }
  }
  return places;
}

float fastest_of(std::span<const glm::dvec3> velocities) {
  double fastest = 0;
  std::ranges::for_each(velocities,
                        [&](glm::dvec3 velocity) { fastest = std::max(fastest, glm::length(velocity)); });
  return static_cast<float>(fastest);
}

}  // namespace

/// The speed cap and the substeps follow from the speeds that a run expects.
void Simulation::expect(float speed, uint64_t particles, bool steering) {
  RunInvariants wider = scene_->invariants;
  wider.top_speed = std::max(wider.top_speed, speed);
  wider.is_steered = wider.is_steered || steering;
  if (particles > scene_->planned) {
    wider.room_for_added = std::bit_ceil(wider.room_for_added + particles - scene_->planned);
  }
  if (wider.top_speed > scene_->invariants.top_speed || wider.is_steered != scene_->invariants.is_steered ||
      particles > scene_->planned) {
    change_to(std::make_shared<const CompiledScene>(scenario(), std::move(wider), &compiled()), false);
  }
}

void Simulation::go_on_with(uint32_t count) {
  clock_ = {.step = clock_.step,
            .count = count,
            .next_id = clock_.next_id,
            .decides = params_->decisions.is_due(clock_.step, 0),
            .any_left = clock_.any_left};
  device_clock_.write({&clock_, 1});
  ranking_.forget();
  sort_cells();
}

void Simulation::check_ways() {
  runtimes_->find<SendsToGoals>().report_lost(compiled(), context(),
                                              [this](const std::string& text) { warn(text); });
}

std::vector<int64_t> Simulation::add(const std::string& crowd, std::span<const glm::dvec3> positions,
                                     std::span<const glm::dvec3> velocities) {
  const Settings& settings = scenario().settings();
  const uint32_t row = settings.crowd_index(crowd);
  if (row == settings.crowds.size()) {
    refuse("crowd",
           fmt::format("there is no crowd \"{}\"{}", crowd, suggestion(crowd, settings.crowd_names())));
  }
  check_rows("velocities", velocities.size(), positions.size());
  check_vectors("velocities", velocities, settings.dims());
  const std::vector<Vec3> places = places_of(positions, compiled());
  if (places.size() > INT32_MAX - clock_.next_id) {
    refuse("positions", "a run can have 2,147,483,647 particles in all");
  }
  if (places.empty()) {
    return {};
  }
  const auto count = static_cast<uint32_t>(places.size());
  expect(fastest_of(velocities), clock_.count + count, false);

  std::vector<int64_t> ids;
  Newcomers added;
  for (uint32_t member = 0; member < count; ++member) {
    const Vec3 velocity(velocities[member]);
    ids.push_back(clock_.next_id);
    const bool is_aloft = compiled().dims_of(row) == 3;
    added.positions.push_back({places[member].x, places[member].y, is_aloft ? places[member].z : 0, Tag{row}});
    added.velocities.push_back({velocity.x, velocity.y, is_aloft ? velocity.z : 0, clock_.next_id++});
  }
  if (clock_.count + count > store_->capacity()) {
    bind(static_cast<uint32_t>(std::min(1.25 * (clock_.count + count), double{INT32_MAX})));
  }
  store_->append(clock_.count, added.positions, added.velocities);
  std::vector<Ledger> ledgers = ledgers_.read();
  ledgers[row].added += count;
  ledgers_.write(ledgers);
  if (compiled().rows[row].charge != 0) {
    bind(store_->capacity());  // the sources have room of their own
  }
  go_on_with(clock_.count + count);
  redraw_traits(context());
  if (compiled().rows[row].combat.is_unit) {
    runtimes_->find<CommandsUnits>().enlist(compiled(), context(), row);
  }
  check_ways();
  return ids;
}

void Simulation::remove(std::span<const int64_t> ids) {
  HostParticles all = store_->read(clock_.count);
  const std::vector<uint32_t> indices = indices_of(ids, all);
  if (indices.empty()) {
    return;
  }
  std::vector<uint32_t> crowds(all.count);
  std::ranges::transform(all.positions(), crowds.begin(), [](const Position& at) { return at.tag.crowd(); });
  std::vector<Ledger> ledgers = ledgers_.read();
  for (const uint32_t index : indices) {
    ++ledgers[std::exchange(crowds[index], kNone)].removed;
  }
  all.reassign(crowds);
  store_->write(all);
  ledgers_.write(ledgers);
  clock_.any_left = true;
  go_on_with(all.count);
}

void Simulation::set_positions(std::span<const int64_t> ids, std::span<const glm::dvec3> positions) {
  check_rows("positions", positions.size(), ids.size());
  const std::vector<Vec3> places = places_of(positions, compiled());
  HostParticles all = store_->read(clock_.count);
  const std::vector<uint32_t> indices = indices_of(ids, all);
  if (indices.empty()) {
    return;
  }
  const std::span<Walker> walkers = all.column<Walker>("walker");
  for (size_t row = 0; row < indices.size(); ++row) {
    Position& position = all.column<Position>("position")[indices[row]];
    position = {places[row].x, places[row].y, compiled().dims_of(position.tag.crowd()) == 3 ? places[row].z : 0,
                Tag{position.tag.bits & ~Tag::kAtExit}};
    if (!walkers.empty()) {
      // Its way and its progress belong to where it stood.
      walkers[indices[row]].follow(walkers[indices[row]].choice().shortest());
    }
  }
  store_->write(all);
  go_on_with(all.count);
  check_ways();
}

void Simulation::set_velocities(std::span<const int64_t> ids, std::span<const glm::dvec3> velocities) {
  check_rows("velocities", velocities.size(), ids.size());
  check_vectors("velocities", velocities, scenario().settings().dims());
  HostParticles all = store_->read(clock_.count);
  const std::vector<uint32_t> indices = indices_of(ids, all);
  if (indices.empty()) {
    return;
  }
  for (size_t row = 0; row < indices.size(); ++row) {
    if (compiled().rows[all.positions()[indices[row]].tag.crowd()].fixed) {
      refuse("ids", fmt::format("{} belongs to a fixed crowd, which never moves", ids[row]));
    }
    Velocity& stored = all.column<Velocity>("velocity")[indices[row]];
    const Vec3 velocity(velocities[row]);
    const bool is_aloft = compiled().dims_of(all.positions()[indices[row]].tag.crowd()) == 3;
    stored = {velocity.x, velocity.y, is_aloft ? velocity.z : stored.z, stored.id};
  }
  const std::shared_ptr<const SceneView> before = scene_;
  expect(fastest_of(velocities), 0, false);
  if (scene_ != before) {
    set_velocities(ids, velocities);  // the change may have reordered the particles
    return;
  }
  store_->write(all);
  go_on_with(all.count);
}

void Simulation::set_state(const std::string& name, std::span<const int64_t> ids,
                           std::span<const double> values) {
  const OwnState* state = name.empty() ? nullptr : scenario().own_state(name);
  if (state == nullptr) {
    std::vector<std::string> names = column_names();
    std::erase_if(names, [](const std::string& one) { return one.find('.') == std::string::npos; });
    throw InputError("", name, "no behaviour in the scene has this state" + suggestion(name, names));
  }
  check_rows("values", values.size(), ids.size());
  const OwnField& field = *state->field;
  const std::array<glm::dvec2, 5> limits = {{{0, 1},
                                             {INT32_MIN, INT32_MAX},
                                             {0, UINT32_MAX},
                                             {-1e38, 1e38},
                                             {0, static_cast<double>(field.choices.size()) - 1}}};
  const glm::dvec2 limit = limits[static_cast<size_t>(field.kind)];
  HostParticles all = store_->read(clock_.count);
  const std::vector<uint32_t> indices = indices_of(ids, all);
  for (size_t row = 0; row < indices.size(); ++row) {
    const uint32_t crowd = all.positions()[indices[row]].tag.crowd();
    if ((compiled().rows[crowd].own_bits & scenario().bit_of(name)) == 0) {
      refuse("ids", fmt::format("{} belongs to a crowd without {}", ids[row], name));
    }
    const double value = values[row];
    const bool is_float = field.kind == OwnKind::float32;
    if (!(value >= limit.x && value <= limit.y) || (!is_float && value != std::floor(value))) {
      refuse("values", fmt::format("row {} is {}, and {} takes {}numbers from {} to {}", row, value, name,
                                   is_float ? "" : "whole ", limit.x, limit.y));
    }
    const uint32_t bits =
        is_float ? bits_of(static_cast<float>(value)) : static_cast<uint32_t>(static_cast<int64_t>(value));
    std::memcpy(&all.columns.at(state->column)[size_t{indices[row]} * state->record + field.offset], &bits,
                field.kind == OwnKind::boolean || field.kind == OwnKind::choice ? 1 : sizeof bits);
  }
  store_->write(all);
}

void Simulation::set_goal(std::span<const int64_t> ids, const Json& goal) {
  const HostParticles all = store_->read(clock_.count);
  std::map<uint32_t, uint32_t> places;  // of the goal among each crowd's other goals
  for (const uint32_t index : indices_of(ids, all)) {
    places.emplace(all.positions()[index].tag.crowd(), kNone);
  }
  std::vector<Edit> edits;
  for (auto& [crowd, place] : places) {
    const Crowd& before = scenario().settings().crowds[crowd];
    if (!before.walk.enabled) {
      refuse("ids", fmt::format("the crowd \"{}\" does not walk, so its particles take no goal", before.name));
    }
    if (goal.is_null()) {
      continue;
    }
    const std::string path = fmt::format("crowds.{}.walk.other_goals", before.name);
    const Destination wanted =
        scenario().edited({{path, Json::array({goal})}}).settings().crowds[crowd].walk.other_goals[0];
    if (const std::vector<Destination>& known = before.walk.other_goals; before.walk.goal != wanted) {
      place = static_cast<uint32_t>(std::ranges::find(known, wanted) - known.begin());
      if (place == known.size()) {
        edits.push_back({fmt::format("{}.{}", path, place), goal});
      }
    }
  }
  if (!edits.empty()) {
    // It would warn of ways that the chosen are about to give up.
    std::vector<std::string> warned = warnings_;
    change_to(scenario().edited_live(edits));
    warnings_ = std::move(warned);
  } else if (halted() && !places.empty()) {
    go_on_with(clock_.count);
  }
  Array<IdRow> rows(*backend_);
  rows.assign(rows_by_id(ids));
  for (const auto& [crowd, place] : places) {
    runtimes_->find<SendsToGoals>().send(compiled(), context(), {nullptr, {rows.data(), rows.span().size}},
                                         crowd, place);
  }
  check_ways();
}

void Simulation::steer(const VectorRows& velocities, size_t rows, std::optional<std::span<const int64_t>> ids) {
  check_rows("velocities", rows, ids ? ids->size() : ranking_.update(context(), clock_));
  Array<IdRow> list(*backend_);
  if (ids) {
    static_cast<void>(indices_of(*ids, store_->read(clock_.count)));
    list.assign(rows_by_id(*ids));
  }
  if (rows == 0) {
    return;
  }
  expect(0, 0, true);
  if (halted()) {
    go_on_with(clock_.count);
  }
  if (!ids) {
    ranking_.update(context(), clock_);
  }
  const Chosen chosen = ids ? Chosen{nullptr, {list.data(), list.span().size}} : ranking_.all();
  expect(runtimes_->find<TakesSteering>().steer(clock_.count, chosen, velocities), 0, true);
}

}  // namespace throng
