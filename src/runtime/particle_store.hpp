// The columns on the back end, and the sort's scratch.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "behaviour/own_behaviour.hpp"
#include "kernels/backend/memory.hpp"
#include "kernels/neighbours/contact_list.hpp"
#include "kernels/neighbours/grid.hpp"
#include "kernels/neighbours/near_list.hpp"
#include "runtime/host_particles.hpp"

namespace throng {

struct SimParams;

class ParticleStore {
 public:
  explicit ParticleStore(Memory& memory) : memory_(memory) {}

  /// Makes room for `capacity` particles with these features, keeping those there, and points `params`
  /// at the arrays. A new column is zero, which every law takes as a fresh particle.
  void reserve(uint32_t capacity, const OwnColumns& own, SimParams& params);

  /// The same for the NearLists, after `reserve`. A skin of 0 frees them.
  void reserve_near_lists(float skin);
  [[nodiscard]] const NearLists& near_lists() const { return near_; }
  [[nodiscard]] std::vector<Position> read_anchors(uint32_t count) const { return anchors_.read(count); }

  void write(const HostParticles& particles);
  void write_positions(std::span<const Position> positions) {
    columns_.at("position").now.write(std::as_bytes(positions));
  }
  void append(uint32_t first, std::span<const Position> positions, std::span<const Velocity> velocities);
  [[nodiscard]] HostParticles read(uint32_t count) const;

  /// Where a column's records lie in the back end's memory.
  [[nodiscard]] const std::byte* records(const std::string& name) const { return columns_.at(name).now.data(); }

  /// Where each cell's particles start, as of the last sort.
  [[nodiscard]] std::vector<uint32_t> read_cells() const { return starts_.read(); }
  void write_cells(const std::vector<uint32_t>& starts) { starts_.write(starts); }

  [[nodiscard]] uint32_t capacity() const { return capacity_; }
  [[nodiscard]] static size_t bytes_per_particle(Features features);

 private:
  /// Two copies of one column, since a pass reads one and writes the other.
  struct Column {
    [[nodiscard]] size_t bytes_for(size_t count) const { return (count + tile - 1) / tile * tile * record; }

    size_t record;  ///< bytes
    size_t tile;    ///< 1 unless the record IsTiled
    Array<std::byte> now;
    Array<std::byte> next;
  };

  Memory& memory_;
  uint32_t capacity_ = 0;
  std::map<std::string, Column> columns_;
  Table<OwnColumn> own_columns_{memory_};
  Array<CellSlot> cell_slots_{memory_};
  Array<uint32_t> members_{memory_};
  Array<uint32_t> keys_{memory_};
  Array<uint32_t> counts_{memory_};
  Array<uint32_t> starts_{memory_};
  Array<ListFront> list_fronts_{memory_};
  Array<ListTail> list_tails_{memory_};
  Array<Position> anchors_{memory_};
  Array<uint32_t> near_sizes_{memory_};
  Array<uint32_t> near_members_{memory_};
  Array<NearListState> near_state_{memory_};
  NearLists near_;
};

}  // namespace throng
