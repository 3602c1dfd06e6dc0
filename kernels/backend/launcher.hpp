// Launches passes by their type. The file that launches a pass compiles its code for the CPU.
#pragma once

#include <stdexcept>

#include "kernels/backend/backend.hpp"
#include "kernels/backend/cpu/vectors.hpp"
#include "kernels/core/features.hpp"
#include "kernels/core/lanes.hpp"
#include "kernels/core/pass.hpp"

namespace throng {

namespace detail {

template <class Pass>
concept ServesLanes = requires(const Pass& pass, const SimParams& sim) { pass.in_lanes(sim, 0U); };

template <class Pass>
[[gnu::flatten, gnu::noinline]] void run_range(const void* pass, const SimParams& sim, uint32_t begin,
                                               uint32_t end) {
  for (uint32_t index = begin; index < end; ++index) {
    (*static_cast<const Pass*>(pass))(sim, index);
  }
}

template <class Pass>
THRONG_WIDE_VECTORS [[gnu::flatten, gnu::noinline]] void run_wide(const void* pass, const SimParams& sim,
                                                                  uint32_t begin, uint32_t end) {
  const Pass& typed = *static_cast<const Pass*>(pass);
  if constexpr (ServesLanes<Pass>) {
    for (uint32_t first = begin; first < end; first += kLanes) {
      for_each_lane(end - first < kLanes ? (1U << (end - first)) - 1 : kAllLanes ^ typed.in_lanes(sim, first),
                    [&](uint32_t lane) { typed(sim, first + lane); });
    }
  } else {
    for (uint32_t index = begin; index < end; ++index) {
      typed(sim, index);
    }
  }
}

/// A pass's lead jobs, as a pass of their own.
template <class Pass>
struct LeadOf {
  Pass pass;

  void operator()(const SimParams& sim, uint32_t job) const { pass.lead(sim, job); }
};

template <class Pass, class Runs>
PassHandle::Runners runners_of() {
  if constexpr (UsesLanes<Pass> || ServesLanes<Runs>) {
    return {run_range<Runs>, run_wide<Runs>};
  } else {
    return {run_range<Runs>, run_range<Runs>};
  }
}

template <class Pass>
PassHandle make_handle(const CudaKernel* cuda) {
  PassHandle handle{Pass::kLabel, typeid(Pass), sizeof(Pass), 4096, runners_of<Pass, Pass>(),
                    nullptr,      {},           cuda};
  if constexpr (requires { Pass::kGrain; }) {
    handle.grain = Pass::kGrain;
  }
  if constexpr (HasLead<Pass>) {
    handle.lead_jobs = [](const void* pass, const SimParams& sim) {
      return static_cast<const Pass*>(pass)->lead_jobs(sim);
    };
    handle.run_lead = runners_of<Pass, LeadOf<Pass>>();
  }
  return handle;
}

/// Whether `Listed` is `Pass` compiled for all the features in `used`, and for as many dimensions.
template <template <Features> class Pass, class Listed>
struct CompiledFor {
  static constexpr bool kIsPass = false;
};

template <template <Features> class Pass, Features Set>
struct CompiledFor<Pass, Pass<Set>> {
  static constexpr bool kIsPass = true;
  static bool covers(Features used) {
    return (used & ~Set & ~feature::kApart) == 0 && ((used ^ Set) & feature::kExact) == 0;
  }
};

}  // namespace detail

template <class List>
class Launcher;

/// Runs the passes of one list on a back end.
template <class... Passes>
class Launcher<PassList<Passes...>> {
 public:
  explicit Launcher(Backend& backend) : backend_(backend) {}

  /// Calls the pass for each index below `count`.
  template <class Pass>
  void run(const Pass& pass, uint32_t count) const {
    static_assert((std::is_same_v<Pass, Passes> || ...), "the pass is missing from its PassList");
    static const PassHandle handle = detail::make_handle<Pass>(cuda_kernel<Pass>());
    backend_.run(handle, &pass, count);
  }

  /// The same, for the first `Pass` in the list that was compiled for the features in `used`. Where people
  /// stand in a 3D world it runs a second time, for them, so it must pass over those that it does not `serve`.
  template <template <Features> class Pass, class... Arguments>
  void run_for(Features used, uint32_t count, const Arguments&... arguments) const {
    if (!(run_if_it_covers<Pass, Passes>(aloft(used), count, arguments...) || ...) ||
        (aloft(used) != used &&
         !(run_if_it_covers<Pass, Passes>(used & ~feature::k3D, count, arguments...) || ...))) {
      throw std::logic_error("no pass was compiled for these features");
    }
  }

 private:
  template <class Pass>
  static const CudaKernel* cuda_kernel() {
#ifdef THRONG_WITH_CUDA
    if constexpr (!requires { Pass::kIsForCpu; }) {
      uint32_t index = 0;
      static_cast<void>(((std::is_same_v<Pass, Passes> || (++index, false)) || ...));
      return CudaModule<PassList<Passes...>>::kernel(index);
    }
#endif
    return nullptr;
  }

  template <template <Features> class Pass, class Listed, class... Arguments>
  [[nodiscard]] bool run_if_it_covers(Features used, uint32_t count, const Arguments&... arguments) const {
    if constexpr (detail::CompiledFor<Pass, Listed>::kIsPass) {
      if (detail::CompiledFor<Pass, Listed>::covers(used)) {
        run(Listed{arguments...}, count);
        return true;
      }
    }
    return false;
  }

  Backend& backend_;
};

}  // namespace throng
