// Indexed tables of the ground, on the back end.
#pragma once

#include "compile/wall_chains.hpp"
#include "kernels/backend/memory.hpp"

namespace throng {

/// A copy of the table, as passes read it.
template <class T>
Span<const T> upload_table(Array<T>& array, const std::vector<T>& rows) {
  array.assign(rows);
  return {array.data(), static_cast<uint32_t>(rows.size())};
}

/// Owns the arrays that an uploaded PlaneIndex points to.
class DeviceIndex {
 public:
  explicit DeviceIndex(Memory& memory) : starts_(memory), items_(memory) {}

  PlaneIndex upload(const IndexTables& tables) {
    PlaneIndex index = tables.layout;
    index.starts = upload_table(starts_, tables.starts).data;
    index.items = upload_table(items_, tables.items).data;
    return index;
  }

 private:
  Array<uint32_t> starts_;
  Array<uint32_t> items_;
};

/// Owns the arrays that uploaded Walls point to. They hold until the next upload.
class DeviceWalls {
 public:
  explicit DeviceWalls(Memory& memory) : walls_(memory), index_(memory) {}

  Walls upload(const WallTables& tables) {
    return {upload_table(walls_, tables.all), index_.upload(tables.index)};
  }

 private:
  Array<Wall> walls_;
  DeviceIndex index_;
};

}  // namespace throng
