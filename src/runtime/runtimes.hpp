// The runtimes of one run: the engine's own two, and then one for each system.
#pragma once

#include "runtime/system_runtime.hpp"

namespace throng {

extern const RuntimeKind kCrowdRuntime;
extern const RuntimeKind kGroundRuntime;

class Runtimes {
 public:
  explicit Runtimes(Backend& backend);

  [[nodiscard]] static size_t bytes_needed(const CompiledScene& scene);
  /// Throws std::invalid_argument if a part is not even of the right type.
  [[nodiscard]] static bool fit(const CompiledScene& scene, const HostParticles& particles,
                                const SnapshotParts& parts);

  [[nodiscard]] auto begin() const { return all_.begin(); }
  [[nodiscard]] auto end() const { return all_.end(); }

  /// The one that offers this interface.
  template <class Interface>
  [[nodiscard]] Interface& find() const {
    for (const auto& runtime : all_) {
      if (auto* found = dynamic_cast<Interface*>(runtime.get())) {
        return *found;
      }
    }
    throw std::logic_error("no system offers this interface");
  }

 private:
  std::vector<std::unique_ptr<SystemRuntime>> all_;
};

}  // namespace throng
