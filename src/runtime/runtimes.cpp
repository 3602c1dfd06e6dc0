#include "runtime/runtimes.hpp"

#include "runtime/runtime_list.hpp"

namespace throng {

namespace {

std::vector<const RuntimeKind*> all_kinds() {
  std::vector<const RuntimeKind*> kinds = {&kCrowdRuntime, &kGroundRuntime};
  kinds.insert(kinds.end(), kSystemRuntimes.begin(), kSystemRuntimes.end());
  return kinds;
}

}  // namespace

Runtimes::Runtimes(Backend& backend) {
  for (const RuntimeKind* kind : all_kinds()) {
    all_.push_back(kind->make(backend));
  }
}

size_t Runtimes::bytes_needed(const CompiledScene& scene) {
  size_t bytes = 0;
  for (const RuntimeKind* kind : all_kinds()) {
    bytes += kind->bytes_needed(scene);
  }
  return bytes;
}

bool Runtimes::fit(const CompiledScene& scene, const HostParticles& particles, const SnapshotParts& parts) {
  return std::ranges::all_of(all_kinds(),
                             [&](const RuntimeKind* kind) { return kind->fits(scene, particles, parts); });
}

}  // namespace throng
