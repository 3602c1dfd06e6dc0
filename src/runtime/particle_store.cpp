#include "runtime/particle_store.hpp"

#include <cstring>

#include "kernels/neighbours/key_filter.hpp"
#include "kernels/step/sim_params.hpp"

namespace throng {

namespace {

constexpr size_t kPiece = 16;  // bytes of a tiled record that stay together

/// Transposes each block of so many rows and columns of pieces.
std::vector<std::byte> transposed(const std::vector<std::byte>& from, size_t rows, size_t columns) {
  std::vector<std::byte> to(from.size());
  for (size_t first = 0; first < from.size() / kPiece; first += rows * columns) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) {
        std::memcpy(&to[(first + column * rows + row) * kPiece],
                    &from[(first + row * columns + column) * kPiece], kPiece);
      }
    }
  }
  return to;
}

}  // namespace

void ParticleStore::reserve(uint32_t capacity, const OwnColumns& own, SimParams& params) {
  capacity_ = std::max(capacity, 1U);
  const auto size_if = [&](Features feature) {
    return feature == 0 || (params.features & feature) != 0 ? size_t{capacity_} : 0;
  };
  const auto column_of = [&](const std::string& name, size_t record, size_t tile = 1) -> Column& {
    return columns_
        .try_emplace(name, Column{record, tile, Array<std::byte>(memory_), Array<std::byte>(memory_)})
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
    size_t tile = 1;
    if constexpr (IsTiled<Record>) {
      tile = Record::kTile;
    }
    Column& column = column_of(name, sizeof(Record), tile);
    const size_t bytes = column.bytes_for(size_if(feature) + (feature == 0 ? kGroup : 0));
    column.now.resize(bytes);
    column.next.resize(bytes);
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
  params.lists.fronts = list_fronts_.fit(params.lists.are_used() ? capacity_ : 0);
  params.lists.tails = list_tails_.fit(params.lists.are_used() ? capacity_ : 0);
}

void ParticleStore::reserve_near_lists(float skin) {
  const size_t size = skin > 0 ? (size_t{capacity_} / NearLists::kWarp + 1) * NearLists::kWarp : 0;
  near_ = {skin, anchors_.fit(size), near_sizes_.fit(size), near_members_.fit(size * NearLists::kMost),
           near_state_.fit(skin > 0 ? 1 : 0)};
}

void ParticleStore::write(const HostParticles& particles) {
  for (auto& [name, column] : columns_) {
    if (const auto found = particles.columns.find(name);
        found == particles.columns.end() || column.now.size() == 0) {
      column.now.clear();
    } else if (column.tile == 1) {
      column.now.write(found->second);
    } else {
      std::vector<std::byte> records = found->second;
      records.resize(column.bytes_for(particles.count));
      column.now.write(transposed(records, column.tile, column.record / kPiece));
    }
  }
}

void ParticleStore::append(uint32_t first, std::span<const Position> positions,
                           std::span<const Velocity> velocities) {
  for (auto& [name, column] : columns_) {
    if (column.now.size() == 0 || positions.empty()) {
      continue;
    }
    const size_t begin = column.bytes_for(first);
    memory_.clear(column.now.data() + begin, column.bytes_for(first + positions.size()) - begin);
    // In a tile that others share, it is enough to clear the heads.
    if (const size_t others = first % column.tile; others > 0) {
      memory_.clear(column.now.data() + (first - others) * column.record + others * kPiece,
                    (column.tile - others) * kPiece);
    }
  }
  columns_.at("position").now.write(std::as_bytes(positions), first * sizeof(Position));
  columns_.at("velocity").now.write(std::as_bytes(velocities), first * sizeof(Velocity));
}

HostParticles ParticleStore::read(uint32_t count) const {
  HostParticles particles{count, {}};
  for (const auto& [name, column] : columns_) {
    if (column.now.size() > 0) {
      std::vector<std::byte>& records = particles.columns[name] = column.now.read(column.bytes_for(count));
      if (column.tile > 1) {
        records = transposed(records, column.record / kPiece, column.tile);
        records.resize(count * column.record);
      }
    }
  }
  particles.clear_unused();
  return particles;
}

size_t ParticleStore::bytes_per_particle(Features features) {
  size_t bytes = sizeof(CellSlot) + 2 * sizeof(uint32_t) +
                 ((features & feature::kWalk) != 0 ? sizeof(ListFront) + sizeof(ListTail) : 0);
  for_each_column([&]<class Record, class Owner>(const char*, Features feature, Record* Owner::*) {
    bytes += feature == 0 || (features & feature) != 0 ? 2 * sizeof(Record) : 0;
  });
  return bytes;
}

}  // namespace throng
