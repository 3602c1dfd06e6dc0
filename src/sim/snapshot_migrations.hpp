// Brings the snapshots of earlier releases up to date.
#pragma once

#include "base/json.hpp"

namespace throng {

inline constexpr int kSnapshotVersion = 6;

/// Takes `snapshot` through each later version in turn. It leaves one of an unknown version alone.
void migrate_snapshot(Json& snapshot);

/// An array of records as a snapshot's file holds it.
Json array_to_json(size_t record, const void* data, size_t bytes);

}  // namespace throng
