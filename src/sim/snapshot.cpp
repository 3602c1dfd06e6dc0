// The format: "THRONGSN", then one Zstandard frame with a checksum, which holds one CBOR map.
// Arrays are little-endian records as the passes store them, each under its name with its record size.
#include "sim/snapshot.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <fstream>

#include "base/problems.hpp"
#include "kernels/step/sim_params.hpp"
#include "sim/snapshot_migrations.hpp"

namespace throng {
namespace {

constexpr std::string_view kMagic = "THRONGSN";

SnapshotParts::Part part_from_json(const Json& json) {
  const auto bytes = std::as_bytes(std::span(json.at("bytes").get_binary()));
  if (!json.at("record").is_number_unsigned()) {
    throw std::invalid_argument("an array has records of no size");
  }
  return {json["record"].get<size_t>(), {bytes.begin(), bytes.end()}};
}

/// Whether a scene can be compiled with it. The systems check the rest once there is one.
bool is_plausible(const Snapshot& snapshot) {
  const RunInvariants& invariants = snapshot.invariants;
  const Vec3 origin(invariants.origin);
  return !glm::any(glm::isnan(origin)) && !glm::any(glm::isinf(origin)) &&
         std::isfinite(invariants.top_speed) && std::isfinite(snapshot.clock.drift) &&
         invariants.line_bits.size() <= Crossings::kMostLines &&
         invariants.pattern_slots.size() <= PatternProgress::kMostPatterns &&
         invariants.room_for_added <= UINT32_MAX && snapshot.clock.halt <= Halt::failed &&
         snapshot.clock.step < uint64_t{1} << 56U;
}

/// The plain values, each named once for both directions.
template <class SomeSnapshot, class Visit>
void for_each_value(SomeSnapshot& snapshot, Visit&& visit) {
  visit("origin_x", snapshot.invariants.origin.x);
  visit("origin_y", snapshot.invariants.origin.y);
  visit("origin_z", snapshot.invariants.origin.z);
  visit("top_speed", snapshot.invariants.top_speed);
  visit("had_combat", snapshot.invariants.had_combat);
  visit("line_bits", snapshot.invariants.line_bits);
  visit("pattern_slots", snapshot.invariants.pattern_slots);
  visit("map_cells", snapshot.invariants.map_cells);
  visit("key_shifts", snapshot.invariants.key_shifts);
  visit("is_steered", snapshot.invariants.is_steered);
  visit("room_for_added", snapshot.invariants.room_for_added);
  visit("step", snapshot.clock.step);
  visit("next_id", snapshot.clock.next_id);
  visit("drift", snapshot.clock.drift);
  visit("any_left", snapshot.clock.any_left);
  visit("halt", snapshot.clock.halt);
  visit("fault", snapshot.clock.fault);
  visit("events_done", snapshot.events_done);
  visit("warnings", snapshot.warnings);
  visit("overrides", snapshot.overrides);
  visit("count", snapshot.particles.count);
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

/// The JSON library would cut a float down to an integer without complaint, so damage is looked for first.
bool has_fractions(const Json& json) {
  return json.is_structured() ? std::any_of(json.begin(), json.end(), has_fractions) : json.is_number_float();
}

Snapshot from_json(Json json, const fs::path& file) {
  migrate_snapshot(json);
  if (json.at("version") != kSnapshotVersion) {
    throw InputError(
        file.string(), "",
        fmt::format("is a snapshot of version {}, which needs a newer Throng; this one reads up to version {}",
                    json["version"].dump(), kSnapshotVersion));
  }
  Assets::Contents files;
  for (const auto& [name, bytes] : json.at("files").items()) {
    files[name].assign(bytes.get_binary().begin(), bytes.get_binary().end());
  }
  Snapshot snapshot{
      Scenario(json.at("scenario"), json.at("scenario_file").get<std::string>(), std::move(files))};
  for_each_value(snapshot, [&]<class Value>(const char* key, Value& value) {
    if (!std::is_floating_point_v<Value> && has_fractions(json.at(key))) {
      throw std::invalid_argument(fmt::format("\"{}\" is not an integer", key));
    }
    json.at(key).get_to(value);
  });
  for (const auto& [name, part] : json.at("parts").items()) {
    snapshot.parts.all[name] = part_from_json(part);
  }
  for_each_column([&]<class Record, class Owner>(const char* name, Features, Record* Owner::*) {
    if (json.at("particles").contains(name)) {
      SnapshotParts::Part column = part_from_json(json["particles"][name]);
      if (column.record != sizeof(Record) || column.bytes.size() != snapshot.particles.count * sizeof(Record)) {
        throw std::invalid_argument(fmt::format("the array \"{}\" has the wrong length", name));
      }
      snapshot.particles.columns[name] = std::move(column.bytes);
    }
  });
  for (const auto& [name, column] : json.at("particles").items()) {
    if (HostParticles::is_own(name)) {
      snapshot.particles.columns[name] = part_from_json(column).bytes;  // the simulation checks its length
    }
  }
  snapshot.clock.count = snapshot.particles.count;
  if (!is_plausible(snapshot)) {
    throw std::invalid_argument("it holds values that no run has");
  }
  return snapshot;
}

}  // namespace

size_t Snapshot::bytes() const {
  size_t total = 0;
  for (const auto& [name, part] : parts.all) {
    total += part.bytes.size();
  }
  for (const auto& [name, column] : particles.columns) {
    total += column.size();
  }
  return total;
}

Snapshot Snapshot::with_latest_behaviours() const {
  Snapshot result = *this;
  result.scenario = scenario.with_latest_behaviours();
  std::erase_if(result.particles.columns,
                [](const auto& column) { return HostParticles::is_own(column.first); });
  for (const auto& [name, record] : columns_of(result.scenario.behaviours())) {
    const auto kept = particles.columns.find(name);
    result.particles.columns[name] =
        kept != particles.columns.end() ? kept->second : std::vector<std::byte>(particles.count * record);
  }
  return result;
}

void Snapshot::save(const fs::path& file) const {
  Json json = {{"version", kSnapshotVersion},
               {"scenario", scenario.document()},
               {"scenario_file", fs::absolute(scenario.file()).string()},
               {"files", Json::object()}};
  for (const auto& [name, bytes] : scenario.assets().contents()) {
    json["files"][name] = Json::binary(std::vector<uint8_t>(bytes.begin(), bytes.end()));
  }
  for_each_value(*this, [&](const char* key, const auto& value) { json[key] = value; });
  for (const auto& [name, part] : parts.all) {
    json["parts"][name] = array_to_json(part.record, part.bytes.data(), part.bytes.size());
  }
  for_each_column([&]<class Record, class Owner>(const char* name, Features, Record* Owner::*) {
    if (const auto found = particles.columns.find(name); found != particles.columns.end()) {
      json["particles"][name] = array_to_json(sizeof(Record), found->second.data(), found->second.size());
    }
  });
  for (const auto& [name, record] : columns_of(scenario.behaviours())) {
    const std::vector<std::byte>& bytes = particles.columns.at(name);
    json["particles"][name] = array_to_json(record, bytes.data(), bytes.size());
  }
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
