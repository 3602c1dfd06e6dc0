// A change to the format, or to a record in it, adds a migration here and a fixture to the tests.
#include "sim/snapshot_migrations.hpp"

#include <array>

namespace throng {

namespace {

/// Version 2 gives each crowd random numbers of its own. Before, traits were drawn by id.
void add_key_shifts(Json& snapshot) { snapshot["key_shifts"] = Json::array(); }

Json whole_numbers_to_json(const Json& list) {
  std::vector<int64_t> numbers;
  for (const Json& number : list) {
    if (!number.is_number_integer()) {
      throw std::invalid_argument("a tally is not whole");
    }
    numbers.push_back(number.get<int64_t>());
  }
  return array_to_json(sizeof(int64_t), numbers.data(), numbers.size() * sizeof(int64_t));
}

/// Version 3 keeps all that the systems save under "parts", as arrays of records.
void gather_parts(Json& snapshot) {
  Json parts = Json::object();
  for (const char* name : {"ledgers", "turnstiles", "queues", "map", "vertex_positions", "vertex_velocities",
                           "torn_links", "pins", "rings", "strains", "first_vertex_ids"}) {
    parts[name] = std::move(snapshot.at(name));
  }
  parts["tally_stride"] = whole_numbers_to_json(Json::array({snapshot.at("tally_stride")}));
  parts["tally_steps"] = whole_numbers_to_json(snapshot.at("tally_steps"));
  for (const auto& [key, series] : snapshot.at("tally_totals").items()) {
    parts["tally_totals:" + key] = whole_numbers_to_json(series);
  }
  for (const auto& [key, total] : snapshot.at("tally_latest").items()) {
    parts["tally_latest:" + key] = whole_numbers_to_json(Json::array({total}));
  }
  snapshot["parts"] = std::move(parts);
}

/// Version 4 can be taken between two sorts. Its walkers hold a drive, which is zero until they next decide.
void add_drift(Json& snapshot) { snapshot["drift"] = 0.0; }

/// Gives each record of a part, which had `size` bytes, so many more zeros at this offset.
void widen_records(Json& snapshot, const std::string& name, size_t size, size_t offset, size_t more) {
  Json& part = snapshot.at("parts").at(name);
  const std::vector<uint8_t> before = part.at("bytes").get_binary();
  if (part.at("record") != size || before.size() % size != 0) {
    throw std::invalid_argument("the array \"" + name + "\" has records of the wrong size");
  }
  std::vector<uint8_t> after(before.size() / size * (size + more));
  for (size_t byte = 0; byte < before.size(); ++byte) {
    after[byte + more * (byte / size + (byte % size < offset ? 0 : 1))] = before[byte];
  }
  part = array_to_json(size + more, after.data(), after.size());
}

/// Version 5 counts the particles that a script has added and removed, and may hold its steering.
void add_interventions(Json& snapshot) {
  widen_records(snapshot, "ledgers", 32, 32, 8);
  snapshot["is_steered"] = false;
  snapshot["room_for_added"] = 0;
}

/// Version 6 gives a lift's car its load, which the next round counts, and the state of a jammed door.
void add_loads_of_cars(Json& snapshot) {
  if (snapshot.at("parts").contains("cars")) {
    widen_records(snapshot, "cars", 32, 20, 4);
    widen_records(snapshot, "cars", 36, 28, 8);
  }
}

/// The first leads from version 1 to version 2, and so on.
constexpr std::array kMigrations = {add_key_shifts, gather_parts, add_drift, add_interventions,
                                    add_loads_of_cars};
static_assert(kMigrations.size() + 1 == kSnapshotVersion);

}  // namespace

void migrate_snapshot(Json& snapshot) {
  for (int version = 1; version < kSnapshotVersion; ++version) {
    if (snapshot.at("version") == version) {
      kMigrations[version - 1](snapshot);
      snapshot["version"] = version + 1;
    }
  }
}

Json array_to_json(size_t record, const void* data, size_t bytes) {
  const auto* first = static_cast<const uint8_t*>(data);
  return {{"record", record}, {"bytes", Json::binary(std::vector<uint8_t>(first, first + bytes))}};
}

}  // namespace throng
