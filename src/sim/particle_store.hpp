// The per-particle arrays on the back end, and their copy on the host.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "kernels/memory.hpp"
#include "kernels/sim_params.hpp"

namespace throng {

/// The particles in storage order, as raw arrays by the names of State's columns.
struct HostParticles {
  uint32_t count = 0;
  std::map<std::string, std::vector<std::byte>> columns;

  /// Empty if there is no such column.
  template <class Record>
  [[nodiscard]] std::span<const Record> column(const std::string& name) const {
    const auto found = columns.find(name);
    return found == columns.end() ? std::span<const Record>()
                                  : std::span(reinterpret_cast<const Record*>(found->second.data()), count);
  }
  template <class Record>
  [[nodiscard]] std::span<Record> column(const std::string& name) {
    const std::span<const Record> records = std::as_const(*this).column<Record>(name);
    return {const_cast<Record*>(records.data()), records.size()};
  }
  [[nodiscard]] std::span<const Position> positions() const { return column<Position>("position"); }
  [[nodiscard]] std::span<const Velocity> velocities() const { return column<Velocity>("velocity"); }

  /// Keeps those whose new crowd is not kNone, in their order.
  void reassign(const std::vector<uint32_t>& new_crowds);

  /// Of all their state, whatever their order.
  [[nodiscard]] uint64_t hash() const;
};

class ParticleStore {
 public:
  explicit ParticleStore(Memory& memory) : memory_(memory) {}

  /// Makes room for `capacity` particles with these features, keeping those there, and points `params`
  /// at the arrays. A new column is zero, which every law takes as a fresh particle.
  void reserve(uint32_t capacity, SimParams& params);

  void write(const HostParticles& particles);
  void append(uint32_t first, std::span<const Position> positions, std::span<const Velocity> velocities);
  [[nodiscard]] HostParticles read(uint32_t count) const;

  [[nodiscard]] uint32_t capacity() const { return capacity_; }
  [[nodiscard]] static size_t bytes_per_particle(const SimParams& params);

 private:
  struct Column {
    size_t record;
    Array<std::byte> now;
    Array<std::byte> next;
  };

  Memory& memory_;
  uint32_t capacity_ = 0;
  std::map<std::string, Column> columns_;
  Array<Ticket> tickets_{memory_};
  Array<uint32_t> members_{memory_};
  Array<uint32_t> keys_{memory_};
  Array<uint32_t> counts_{memory_};
  Array<uint32_t> starts_{memory_};
  Array<uint8_t> exit_flags_{memory_};
  Array<uint32_t> exit_indices_{memory_};
  Array<uint32_t> exit_count_{memory_};
  Array<FluidSample> fluid_{memory_};
  Array<Burden> burdens_{memory_};
  Array<int64_t> blows_{memory_};
  Array<float> loads_{memory_};
  Array<PointSource> charges_{memory_};
  Array<PointSource> masses_{memory_};
};

}  // namespace throng
