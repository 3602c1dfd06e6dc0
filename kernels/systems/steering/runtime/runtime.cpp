// Steering in a run.
#include "kernels/backend/launcher.hpp"
#include "kernels/systems/steering/passes.hpp"
#include "runtime/interfaces.hpp"
#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

class SteeringRuntime final : public SystemRuntime, public TakesSteering {
 public:
  using SystemRuntime::SystemRuntime;

  [[nodiscard]] float steer(uint32_t count, const Chosen& chosen, const VectorRows& velocities) const override {
    fastest_.resize(1);
    Launcher<SteeringPasses>(backend_).run(Steer{chosen, velocities, fastest_.data()}, count);
    const uint32_t bits = fastest_.read().front();
    if (bits != 0) {
      fastest_.clear();
    }
    return float_of(bits);
  }

 private:
  mutable Array<uint32_t> fastest_{backend_};
};

}  // namespace

extern const RuntimeKind kSteeringRuntime = kind_of<SteeringRuntime>();

}  // namespace throng
