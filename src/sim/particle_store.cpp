#include "sim/particle_store.hpp"

#include "kernels/passes/neighbours.hpp"

namespace throng {

void HostParticles::reassign(const std::vector<uint32_t>& new_crowds) {
  const std::span<Position> position = column<Position>("position");
  for (uint32_t index = 0; index < count; ++index) {
    if (new_crowds[index] != kNone) {
      position[index].tag.set_crowd(new_crowds[index]);
    }
  }
  const auto kept = static_cast<uint32_t>(count - std::ranges::count(new_crowds, kNone));
  for (auto& [name, bytes] : columns) {
    const size_t record = bytes.size() / std::max(count, 1U);
    size_t end = 0;
    for (uint32_t index = 0; index < count; ++index) {
      if (new_crowds[index] != kNone) {
        std::memmove(&bytes[end], &bytes[index * record], record);
        end += record;
      }
    }
    bytes.resize(end);
  }
  count = kept;
}

uint64_t HostParticles::hash() const {
  // Each particle's hash covers its id, so their sum is as good as a hash taken in id order.
  uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (count > 100'000)
  for (uint32_t index = 0; index < count; ++index) {
    uint64_t own = 0;
    for (const auto& [name, bytes] : columns) {
      const size_t record = bytes.size() / count;
      for (size_t at = 0; at < record; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        std::memcpy(&word, &bytes[index * record + at], sizeof word);
        own = scramble(own + word + 1);
      }
    }
    sum += own;
  }
  return sum;
}

void ParticleStore::reserve(uint32_t capacity, SimParams& params) {
  capacity_ = std::max(capacity, 1U);
  const auto size_if = [&](Features feature) {
    return feature == 0 || (params.features & feature) != 0 ? size_t{capacity_} : 0;
  };
  for_each_column([&]<class Record>(const char* name, Features feature, Record* State::* member) {
    static_assert(sizeof(Record) % sizeof(uint64_t) == 0, "records are hashed in words");
    Column& column =
        columns_.try_emplace(name, Column{sizeof(Record), Array<std::byte>(memory_), Array<std::byte>(memory_)})
            .first->second;
    column.now.resize((size_if(feature) + (feature == 0 ? kGroup : 0)) * sizeof(Record));
    column.next.resize(size_if(feature) * sizeof(Record));
    params.now.*member = reinterpret_cast<Record*>(column.now.data());
    params.next.*member = reinterpret_cast<Record*>(column.next.data());
  });
  const auto fit = [](auto& array, size_t size) {
    array.resize(size);
    return array.data();
  };
  Grid& grid = params.grid;
  grid.cell_count = grid.sorts() ? grid.cell_count : capacity_;
  grid.tickets = fit(tickets_, capacity_);
  grid.members = fit(members_, capacity_);
  grid.keys = fit(keys_, size_t{capacity_} + kGroup);
  grid.counts = fit(counts_, grid.cell_count + size_t{1});
  grid.starts = fit(starts_, grid.cell_count + size_t{1});
  params.near_exit = {fit(exit_flags_, size_if(feature::kWalk)), fit(exit_indices_, size_if(feature::kWalk)),
                      fit(exit_count_, std::min<size_t>(size_if(feature::kWalk), 1))};
  params.fluid = fit(fluid_, size_if(feature::kFluid));
  params.burdens = fit(burdens_, grid.borne_jobs);
  params.blows = fit(blows_, size_if(feature::kCombat));
  params.loads = fit(loads_, size_if(feature::kWalk));
  for (const auto& [sum, array] :
       {std::pair{&params.fields.coulomb, &charges_}, {&params.fields.newton, &masses_}}) {
    sum->sources = fit(*array, sum->scale != 0 ? size_t{capacity_} * (1 + sum->rows) : 0);
    sum->sums = sum->scale != 0 ? sum->sources + capacity_ : nullptr;
    sum->count = &params.clock->count;
    sum->stride = capacity_;
  }
}

void ParticleStore::write(const HostParticles& particles) {
  for (auto& [name, column] : columns_) {
    if (const auto found = particles.columns.find(name);
        found != particles.columns.end() && column.now.size() > 0) {
      column.now.write(found->second);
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
  // What lies beyond the part of a record that is in use is left over from others, and is no part of the state.
  for (Grips& grips : particles.column<Grips>("grips")) {
    std::fill(std::begin(grips.with) + grips.count, std::end(grips.with), Grips::Grip{});
  }
  for (Itinerary& itinerary : particles.column<Itinerary>("itinerary")) {
    std::fill(std::begin(itinerary.progress) + itinerary.used, std::end(itinerary.progress), 0);
  }
  return particles;
}

size_t ParticleStore::bytes_per_particle(const SimParams& params) {
  const Features features = params.features;
  size_t bytes = sizeof(Ticket) + 2 * sizeof(uint32_t);
  for_each_column([&]<class Record>(const char*, Features feature, Record* State::*) {
    bytes += feature == 0 || (features & feature) != 0 ? 2 * sizeof(Record) : 0;
  });
  for (const auto& [feature, size] : {std::pair{feature::kFluid, sizeof(FluidSample)},
                                      {feature::kCombat, sizeof(int64_t)},
                                      {feature::kWalk, sizeof(float) + sizeof(uint32_t) + sizeof(uint8_t)}}) {
    bytes += (features & feature) != 0 ? size : 0;
  }
  for (const PairSum& sum : {params.fields.coulomb, params.fields.newton}) {
    bytes += sum.scale != 0 ? (1 + sum.rows) * sizeof(PointSource) : 0;
  }
  return bytes;
}

}  // namespace throng
