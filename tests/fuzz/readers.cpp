// libFuzzer's way into the readers. THRONG_FUZZ names the one to try. Any input may be refused with an
// InputError; whatever is accepted must also run.
#include <zstd.h>

#include <cstdlib>

#include "base/problems.hpp"
#include "compile/compiled_scene.hpp"
#include "import/dxf_file.hpp"
#include "sim/choose_backend.hpp"
#include "sim/simulation.hpp"

namespace throng {
namespace {

/// Larger scenes find nothing more, and take seconds.
bool is_small(const CompiledScene& scene) {
  return Simulation::bytes_needed(scene) < 20'000'000 && (scene.planned + scene.topology->homes.size() + 10) *
                                                                 scene.params.substeps *
                                                                 std::max(scene.params.springs.substeps, 1U) <
                                                             20'000;
}

template <class Start>
void run_briefly(const Start& start, const CompiledScene& scene) {
  if (is_small(scene)) {
    Simulation simulation(start, BackendChoice{"cpu", 1}.make());
    simulation.advance(3);
    static_cast<void>(to_json(simulation.summary()));
  }
}

void run_briefly(const Scenario& scenario) {
  run_briefly(scenario, CompiledScene(scenario, RunInvariants::of(scenario)));
}

/// A small scene with these keys, which name the file.
void run_with_file(const char* keys, const char* name, const std::string& bytes) {
  Json document = Json::parse(keys);
  document["world"] = {{"min", {0, 0}}, {"max", {4, 4}}};
  run_briefly(Scenario(document, "fuzz.json", {{name, bytes}}));
}

void try_scenario(const std::string& bytes) { run_briefly(Scenario::parse(bytes, "fuzz.json")); }

/// The input is what the file holds before compression, or the checksum would stop every mutation.
void try_snapshot(const std::string& bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  const Snapshot snapshot = Snapshot::parse("THRONGSN" + packed, "fuzz.snapshot");
  run_briefly(snapshot, CompiledScene(snapshot.scenario, snapshot.invariants));
}

void try_csv(const std::string& bytes) {
  run_with_file(R"({ "crowds": [{ "spawn": { "arrivals": "a.csv" } }] })", "a.csv", bytes);
}

void try_antenna(const std::string& bytes) {
  // The length picks the format, so that mutations stay within one or move to another.
  const char* name = std::array{"a.az", "a.el", "a.msi"}[bytes.size() % 3];
  Assets assets("", {{name, bytes}});
  if (!std::ranges::all_of(read_gains(name, assets), [](float gain) { return std::isfinite(gain); })) {
    std::abort();
  }
}

void try_mesh(const std::string& bytes) {
  read_surface(bytes, std::array{"a.obj", "a.ply", "a.stl"}[bytes.size() % 3]);
}

void try_gltf(const std::string& bytes) {
  run_with_file(R"({ "crowds": [{ "count": 1, "figure": { "file": "a.gltf" } }] })", "a.gltf", bytes);
}

/// As far as GDAL, which would take a process for each input.
void try_dxf(const std::string& bytes) {
  try {
    read_dxf_file(bytes);
  } catch (const std::invalid_argument& error) {
    throw InputError("a.dxf", "", error.what());
  }
}

void try_trajectory(const std::string& bytes) {
  run_with_file(R"({ "recordings": { "a": "a.txt" },
                     "measures": { "line": { "line": [[0, 1], [4, 1]] }, "area": { "box": [[0, 0], [2, 2]] } } })",
                "a.txt", bytes);
}

}  // namespace
}  // namespace throng

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::map<std::string, void (*)(const std::string&)> readers = {
      {"scenario", throng::try_scenario}, {"snapshot", throng::try_snapshot},
      {"csv", throng::try_csv},           {"antenna", throng::try_antenna},
      {"mesh", throng::try_mesh},         {"dxf", throng::try_dxf},
      {"gltf", throng::try_gltf},         {"trajectory", throng::try_trajectory}};
  const char* chosen = std::getenv("THRONG_FUZZ");
  try {
    readers.at(chosen != nullptr ? chosen : "scenario")({data, data + size});
  } catch (const throng::InputError&) {
    return 0;
  }
  return 0;
}
