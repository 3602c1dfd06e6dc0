#include "runtime/particle_store.hpp"

#include "kernels/neighbours/key_filter.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

void ParticleStore::reserve(uint32_t capacity, const OwnColumns& own, SimParams& params) {
  capacity_ = std::max(capacity, 1U);
  const auto size_if = [&](Features feature) {
    return feature == 0 || (params.features & feature) != 0 ? size_t{capacity_} : 0;
  };
  const auto column_of = [&](const std::string& name, size_t record) -> Column& {
    return columns_.try_emplace(name, Column{record, Array<std::byte>(memory_), Array<std::byte>(memory_)})
        .first->second;
  };
  std::erase_if(columns_, [&](const auto& entry) {
    return HostParticles::is_own(entry.first) &&
           std::ranges::count(own, entry.first, &OwnColumns::value_type::first) == 0;
  });
  std::vector<OwnColumn> own_columns;
  for (const auto& [name, record] : own) {
    Column& column = column_of(name, record);
    own_columns.push_back({reinterpret_cast<uint32_t*>(column.now.fit(capacity_ * record)),
                           reinterpret_cast<uint32_t*>(column.next.fit(capacity_ * record)),
                           record / sizeof(uint32_t)});
  }
  params.own_columns = own_columns_.update(own_columns);
  for_each_column([&]<class Record, class Owner>(const char* name, Features feature, Record* Owner::* member) {
    Column& column = column_of(name, sizeof(Record));
    column.now.resize((size_if(feature) + (feature == 0 ? kGroup : 0)) * sizeof(Record));
    column.next.resize(size_if(feature) * sizeof(Record));
    params.now.*member = reinterpret_cast<Record*>(column.now.data());
    params.next.*member = reinterpret_cast<Record*>(column.next.data());
  });
  Grid& grid = params.grid;
  grid.cell_count = grid.sorts() ? grid.cell_count : capacity_;
  grid.cell_slots = cell_slots_.fit(capacity_);
  grid.members = members_.fit(capacity_);
  grid.keys = keys_.fit(size_t{capacity_} + kGroup);
  grid.counts = counts_.fit(grid.cell_count + size_t{1});
  grid.starts = starts_.fit(grid.cell_count + size_t{1});
  params.lists.heads = list_heads_.fit(params.lists.are_used() ? capacity_ : 0);
  params.lists.members = list_members_.fit(params.lists.are_used() ? capacity_ : 0);
}

void ParticleStore::reserve_near_lists(float skin) {
  const size_t size = skin > 0 ? (size_t{capacity_} / NearLists::kTile + 1) * NearLists::kTile : 0;
  near_ = {skin, anchors_.fit(size), near_sizes_.fit(size), near_members_.fit(size * NearLists::kMost),
           near_state_.fit(skin > 0 ? 1 : 0)};
}

void ParticleStore::write(const HostParticles& particles) {
  for (auto& [name, column] : columns_) {
    if (const auto found = particles.columns.find(name);
        found != particles.columns.end() && column.now.size() > 0) {
      column.now.write(found->second);
    } else {
      column.now.clear();
    }
  }
}

void ParticleStore::append(uint32_t first, std::span<const Position> positions,
                           std::span<const Velocity> velocities) {
  for (auto& [name, column] : columns_) {
    if (column.now.size() > 0 && !positions.empty()) {
      memory_.clear(column.now.data() + first * column.record, positions.size() * column.record);
    }
  }
  columns_.at("position").now.write(std::as_bytes(positions), first * sizeof(Position));
  columns_.at("velocity").now.write(std::as_bytes(velocities), first * sizeof(Velocity));
}

HostParticles ParticleStore::read(uint32_t count) const {
  HostParticles particles{count, {}};
  for (const auto& [name, column] : columns_) {
    if (column.now.size() > 0) {
      particles.columns[name] = column.now.read(count * column.record);
    }
  }
  particles.clear_unused();
  return particles;
}

size_t ParticleStore::bytes_per_particle(Features features) {
  size_t bytes = sizeof(CellSlot) + 2 * sizeof(uint32_t) +
                 ((features & feature::kWalk) != 0 ? sizeof(ListHead) + sizeof(ListMembers) : 0);
  for_each_column([&]<class Record, class Owner>(const char*, Features feature, Record* Owner::*) {
    bytes += feature == 0 || (features & feature) != 0 ? 2 * sizeof(Record) : 0;
  });
  return bytes;
}

}  // namespace throng
