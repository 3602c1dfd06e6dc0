// The format: "THRONGSN", then one Zstandard frame with a checksum, which holds one CBOR map.
// Arrays are little-endian records as the passes store them, each under its name with its record size.
#include "sim/snapshot.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <fstream>

#include "params/problems.hpp"

namespace throng {
namespace {

constexpr std::string_view kMagic = "THRONGSN";
constexpr int kVersion = 2;

Json bytes_to_json(std::span<const std::byte> bytes) {
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  return Json::binary(std::vector<uint8_t>(first, first + bytes.size()));
}

template <class Record>
Json array_to_json(const std::vector<Record>& records) {
  return {{"record", sizeof(Record)}, {"bytes", bytes_to_json(std::as_bytes(std::span(records)))}};
}

template <class Record>
std::vector<Record> array_from_json(const Json& json, size_t record = sizeof(Record)) {
  const auto& bytes = json.at("bytes").get_binary();
  if (json.at("record") != record || bytes.size() % record != 0) {
    throw std::invalid_argument("an array has records of the wrong size");
  }
  std::vector<Record> records(bytes.size() / sizeof(Record));
  std::ranges::copy(std::as_bytes(std::span(bytes)), std::as_writable_bytes(std::span(records)).begin());
  return records;
}

/// The plain values, each named once for both directions.
template <class SomeSnapshot, class Visit>
void for_each_value(SomeSnapshot& snapshot, Visit&& visit) {
  visit("origin_x", snapshot.heritage.origin.x);
  visit("origin_y", snapshot.heritage.origin.y);
  visit("origin_z", snapshot.heritage.origin.z);
  visit("top_speed", snapshot.heritage.top_speed);
  visit("had_combat", snapshot.heritage.had_combat);
  visit("line_bits", snapshot.heritage.line_bits);
  visit("pattern_slots", snapshot.heritage.pattern_slots);
  visit("map_cells", snapshot.heritage.map_cells);
  visit("key_shifts", snapshot.heritage.key_shifts);
  visit("step", snapshot.clock.step);
  visit("next_id", snapshot.clock.next_id);
  visit("any_left", snapshot.clock.any_left);
  visit("halt", snapshot.clock.halt);
  visit("fault", snapshot.clock.fault);
  visit("events_done", snapshot.events_done);
  visit("warnings", snapshot.warnings);
  visit("overrides", snapshot.overrides);
  visit("count", snapshot.particles.count);
  visit("tally_stride", snapshot.tallies.stride);
  visit("tally_steps", snapshot.tallies.steps);
  visit("tally_totals", snapshot.tallies.totals);
  visit("tally_latest", snapshot.tallies.latest);
}

template <class SomeSnapshot, class Visit>
void for_each_array(SomeSnapshot& snapshot, Visit&& visit) {
  visit("ledgers", snapshot.ledgers);
  visit("turnstiles", snapshot.turnstiles);
  visit("queues", snapshot.queues);
  visit("map", snapshot.map);
  visit("vertex_positions", snapshot.bodies.positions);
  visit("vertex_velocities", snapshot.bodies.velocities);
  visit("torn_links", snapshot.bodies.torn);
  visit("pins", snapshot.bodies.pins);
  visit("rings", snapshot.bodies.rings);
  visit("strains", snapshot.bodies.strains);
  visit("first_vertex_ids", snapshot.bodies.first_ids);
}

std::string compress(const std::vector<uint8_t>& bytes) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) {
    throw std::runtime_error(std::string("could not compress the snapshot: ") + ZSTD_getErrorName(size));
  }
  packed.resize(size);
  return packed;
}

/// Grows as data really comes, since the size in a damaged header could be anything.
std::string decompress(std::string_view packed) {
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  std::string bytes;
  std::string piece(ZSTD_DStreamOutSize(), '\0');
  for (size_t left = 1; left != 0;) {
    ZSTD_outBuffer output{piece.data(), piece.size(), 0};
    left = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(left) != 0 || (left != 0 && output.pos == 0 && input.pos == input.size)) {
      throw std::invalid_argument(ZSTD_isError(left) != 0 ? ZSTD_getErrorName(left) : "it ends too early");
    }
    bytes.append(piece, 0, output.pos);
  }
  return bytes;
}

bool has_fractions(const Json& json) {
  return json.is_structured() ? std::any_of(json.begin(), json.end(), has_fractions) : json.is_number_float();
}

/// Brings a snapshot of an earlier version up to this one.
void migrate(Json& json) {
  if (json.at("version") == 1) {
    json["version"] = 2;
    json["key_shifts"] = Json::array();  // traits were drawn by id
  }
}

Snapshot from_json(Json json, const fs::path& file) {
  migrate(json);
  if (json.at("version") != kVersion) {
    throw InputError(
        file.string(), "",
        fmt::format("is a snapshot of version {}, which needs a newer Throng; this one reads up to version {}",
                    json["version"].dump(), kVersion));
  }
  Assets::Contents files;
  for (const auto& [name, bytes] : json.at("files").items()) {
    files[name].assign(bytes.get_binary().begin(), bytes.get_binary().end());
  }
  Snapshot snapshot{
      Scenario(json.at("scenario"), json.at("scenario_file").get<std::string>(), std::move(files))};
  for_each_value(snapshot, [&]<class Value>(const char* key, Value& value) {
    if (!std::is_floating_point_v<Value> && has_fractions(json.at(key))) {
      throw std::invalid_argument(fmt::format("\"{}\" is not whole", key));
    }
    json.at(key).get_to(value);
  });
  for_each_array(snapshot, [&]<class Record>(const char* key, std::vector<Record>& records) {
    records = array_from_json<Record>(json.at(key));
  });
  for_each_column([&]<class Record>(const char* name, Features, Record* State::*) {
    if (json.at("particles").contains(name)) {
      const auto& bytes = snapshot.particles.columns[name] =
          array_from_json<std::byte>(json["particles"][name], sizeof(Record));
      if (bytes.size() != snapshot.particles.count * sizeof(Record)) {
        throw std::invalid_argument(fmt::format("the array \"{}\" has the wrong length", name));
      }
    }
  });
  snapshot.clock.count = snapshot.particles.count;
  if (!snapshot.is_plausible()) {
    throw std::invalid_argument("it holds values that no run has");
  }
  return snapshot;
}

}  // namespace

size_t Snapshot::bytes() const {
  size_t total = tallies.steps.size() * (tallies.totals.size() + 1) * sizeof(int64_t);
  for_each_array(*this, [&](const char*, const auto& records) { total += std::span(records).size_bytes(); });
  for (const auto& [name, column] : particles.columns) {
    total += column.size();
  }
  return total;
}

void Snapshot::save(const fs::path& file) const {
  Json json = {{"version", kVersion},
               {"scenario", scenario.document()},
               {"scenario_file", fs::absolute(scenario.file()).string()},
               {"files", Json::object()}};
  for (const auto& [name, bytes] : scenario.assets().contents()) {
    json["files"][name] = bytes_to_json(std::as_bytes(std::span(bytes)));
  }
  for_each_value(*this, [&](const char* key, const auto& value) { json[key] = value; });
  for_each_array(*this, [&](const char* key, const auto& records) { json[key] = array_to_json(records); });
  for_each_column([&]<class Record>(const char* name, Features, Record* State::*) {
    if (const auto found = particles.columns.find(name); found != particles.columns.end()) {
      json["particles"][name] = {{"record", sizeof(Record)}, {"bytes", bytes_to_json(found->second)}};
    }
  });
  AtomicFile output(file);
  output.write(kMagic);
  output.write(compress(Json::to_cbor(json)));
  output.commit();
}

bool Snapshot::is_one(const fs::path& file) {
  std::string start(kMagic.size(), '\0');
  return std::ifstream(file, std::ios::binary).read(start.data(), kMagic.size()) && start == kMagic;
}

Snapshot Snapshot::parse(std::string_view bytes, const fs::path& file) {
  if (!bytes.starts_with(kMagic)) {
    throw InputError(file.string(), "", "is not a Throng snapshot");
  }
  try {
    return from_json(parse_cbor(decompress(bytes.substr(kMagic.size())), file.string()), file);
  } catch (const Json::exception& error) {
    throw InputError(file.string(), "", std::string("the snapshot is damaged: ") + error.what());
  } catch (const std::invalid_argument& error) {
    throw InputError(file.string(), "", std::string("the snapshot is damaged: ") + error.what());
  }
}

}  // namespace throng
