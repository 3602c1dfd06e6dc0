// A copy of the particles on the host.
#pragma once

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "kernels/core/particle.hpp"

namespace throng {

/// The particles in storage order, as raw arrays by the names of State's columns.
struct HostParticles {
  uint32_t count = 0;
  std::map<std::string, std::vector<std::byte>> columns;

  /// Whether that is a column of a user's behaviour.
  static bool is_own(const std::string& name) { return name.find('#') != std::string::npos; }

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

  /// Whether each record is one that a run could have made, as far as its own `is_valid` can tell.
  [[nodiscard]] bool are_valid() const;
  /// Zeroes the parts of records that are not in use, which are left over from others.
  void clear_unused();
  /// Of all their state, whatever their order.
  [[nodiscard]] uint64_t hash() const;
};

}  // namespace throng
