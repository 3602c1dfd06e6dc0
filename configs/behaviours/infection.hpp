// Infection by proximity, in the stages of Kermack and McKendrick (1927). It moves nobody.
//
// Each infectious neighbour within `range` infects someone who is susceptible at `rate`. So k of them do so
// within a time t with the chance 1 − exp(−k · rate · t). Walls stop it. People recover after `duration`.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

struct InfectionParams {
  bool enabled = false;
  float infectious = 0;
  float range = 1.5F;
  float rate = 0.05F;
  Distribution duration = Distribution::constant(1e9F);

  template <class Visitor>
  void declare(Visitor& v) {
    v(enabled, {"enabled", "Infection", "", {}, "Whether these particles catch it and pass it on."});
    v(infectious, {"infectious", "Infectious at first", "", {0, 1}, "The chance of arriving with it."});
    v(range, {"range", "Range", "m", {0.01, 100, 0.1, 5}, "How near an infectious neighbour must be."});
    v(rate, {"rate", "Rate", "1/s", {0, 1000, 0, 1}, "How fast each such neighbour infects."});
    v(duration, {"duration", "Duration", "s", {0, 1e9, 1, 600}, "How long someone stays infectious."});
  }
};

enum class Illness : uint8_t { susceptible, infectious, recovered };
constexpr std::array<const char*, 3> choices(Illness /*stage*/) {
  return {"susceptible", "infectious", "recovered"};
}

/// One person's state. It starts as zeros, and has no padding, since all of its bytes are hashed.
struct Patient {
  Illness stage;
  bool was_infected;  ///< by a neighbour
  bool has_arrived;
  uint8_t unused;
  uint32_t substeps_ill;
  float exposure;

  template <class Visitor>
  void declare(Visitor& v) {
    v(stage, {"stage", "Stage", "", {}, "Where it is in the course of the illness."});
    v(was_infected, {"was_infected", "Infected here", "", {0, 1}, "Whether it caught it in this scene."});
    v(exposure,
      {"exposure", "Exposure", "s", {0, 1e9, 0, 60}, "Its time near each infectious neighbour, summed."});
  }
};

struct InfectionSystem : SystemParts<InfectionSystem> {
  struct Behaviour {
    InfectionParams infection;

    template <class Visitor>
    void declare(Visitor& v) {
      v(infection, {"infection", "Infection", "", {}, "An illness that passes between neighbours."});
    }

    [[nodiscard]] Needs needs() const { return {.range = infection.range}; }
  };

  struct Columns {
    Patient* patient = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("patient", feature::kOwn, &Columns::patient);
    }
  };

  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self), infection_(self.crowd.infection) {}

    [[nodiscard]] THRONG_HD float range() const { return infection_.range; }

    THRONG_HD void meet(const Neighbour<Self::kDims>& other) {
      // Someone who has left walks on unseen for a moment, and infects nobody any more.
      if (other.distance < infection_.range && !other.tag.has_left() &&
          self_.sim.now.patient[other.index].stage == Illness::infectious) {
        ++contacts_;
      }
    }

    THRONG_HD void finish(Motion<Self::kDims>& /*motion*/) const {
      enum Draw : uint8_t { kArrival, kDuration };
      Patient& patient = self_.sim.next.patient[self_.index];
      const float exposure = static_cast<float>(contacts_) * self_.sim.substep;
      patient.exposure += exposure;
      if (!patient.has_arrived && self_.trait(Distribution{0, 1}, kArrival) < infection_.infectious) {
        patient.stage = Illness::infectious;
      }
      patient.has_arrived = true;
      if (patient.stage == Illness::infectious) {
        const float seconds = static_cast<float>(patient.substeps_ill++) * self_.sim.substep;
        patient.stage =
            seconds < self_.trait(infection_.duration, kDuration) ? patient.stage : Illness::recovered;
      } else if (patient.stage == Illness::susceptible &&
                 self_.random() < -std::expm1(-infection_.rate * exposure)) {
        patient.stage = Illness::infectious;
        patient.was_infected = true;
      }
    }

   private:
    const Self& self_;
    const InfectionParams& infection_;
    uint32_t contacts_ = 0;
  };
};

}  // namespace throng
