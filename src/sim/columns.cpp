// The particles' quantities as arrays, for scripts.
#include "base/problems.hpp"
#include "kernels/step/stepper.hpp"
#include "sim/simulation.hpp"

namespace throng {

namespace {

struct ColumnKind {
  const char* name;
  Quantity quantity;
  ColumnRequest::Type type = ColumnRequest::Type::float32;
  uint32_t width = 1;
};

constexpr std::array<ColumnKind, 16> kColumns = {
    {{"id", Quantity::id, ColumnRequest::Type::int64},
     {"crowd", Quantity::crowd, ColumnRequest::Type::int64},
     {"position", Quantity::position, ColumnRequest::Type::float64, 3},
     {"velocity", Quantity::velocity, ColumnRequest::Type::float32, 3},
     {"radius", Quantity::radius},
     {"mass", Quantity::mass},
     {"activity", Quantity::activity, ColumnRequest::Type::int64},
     {"body_force", Quantity::body_force},
     {"density", Quantity::density},
     {"health", Quantity::health},
     {"free_speed", Quantity::free_speed},
     {"heading", Quantity::heading, ColumnRequest::Type::float32, 3},
     {"level", Quantity::level},
     {"profile", Quantity::profile, ColumnRequest::Type::int64},
     {"group", Quantity::group, ColumnRequest::Type::int64},
     {"spin", Quantity::spin, ColumnRequest::Type::float32, 3}}};

}  // namespace

uint32_t Ranking::update(const StepContext& context, const Clock& clock) {
  if (!living_) {
    if (const size_t needed = clock.next_id + size_t{1}; indices_.size() < needed) {
      indices_.resize(needed + needed / 8);
    }
    indices_.clear();
    index_living(context, clock.count, indices_.data(), indices_.data() + clock.next_id);
    uint32_t dead = 0;
    context.backend.download(&dead, indices_.data() + clock.next_id, sizeof dead);
    is_whole_ = clock.count - dead == clock.next_id;
    if (!is_whole_) {
      marks_.resize(indices_.size());
      ranks_.resize(indices_.size());
      mark_living(context, clock.next_id, indices_.data(), marks_.data());
      context.backend.scan(marks_.data(), ranks_.data(), clock.next_id);
    }
    living_ = clock.count - dead;
  }
  return *living_;
}

std::vector<std::string> Simulation::column_names() const {
  std::vector<std::string> names;
  std::ranges::transform(kColumns, std::back_inserter(names), &ColumnKind::name);
  for (const OwnBehaviour* behaviour : scenario().behaviours()) {
    std::ranges::transform(behaviour->states(), std::back_inserter(names), &OwnState::name);
  }
  return names;
}

ParticleColumn Simulation::column(const std::string& name) const {
  const auto* known = std::ranges::find_if(kColumns, [&](const ColumnKind& kind) { return kind.name == name; });
  const OwnState* own = name.empty() ? nullptr : scenario().own_state(name);
  if (known == kColumns.end() && own == nullptr) {
    throw InputError("", name, "there is no such column" + suggestion(name, column_names()));
  }
  const ColumnKind kind = own != nullptr ? ColumnKind{"", Quantity::own, ColumnRequest::Type::float64} : *known;
  ParticleColumn column{nullptr, kind.type, ranking_.update(context(), clock_), kind.width};
  column.memory = backend_->lend(column.bytes());
  read_column(context(), clock_.count, clock_.next_id,
              {kind.quantity, kind.type, kind.width, own != nullptr ? own_number(name) : OwnNumber(),
               scene_->invariants.origin, ranking_.all(), ranking_.indices(), column.memory->data});
  return column;
}

}  // namespace throng
