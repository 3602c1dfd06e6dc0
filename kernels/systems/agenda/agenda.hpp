// The agenda system: who people are, and where they mean to go next. follow.hpp has the model.
//
// Before each decision of the walkers it has a round of three passes, which leave a Cue for the walking law.
#pragma once

#include "kernels/core/random.hpp"
#include "kernels/core/system.hpp"
#include "kernels/ground/geometry.hpp"
#include "kernels/systems/agenda/desks.hpp"
#include "kernels/systems/agenda/person.hpp"
#include "kernels/systems/beacons/beacons.hpp"

namespace throng {

/// One place in a crowd's roster, which repeats after its end. A group's members follow each other.
struct alignas(4) Member {
  uint8_t profile;
  uint8_t body;  ///< as in Preference; a group has that of its most hindered member
  uint8_t rank;  ///< in its group
  uint8_t size;  ///< of its group
};

/// One profile of one crowd.
struct ProfileRow {
  Distribution speed;
  Distribution radius;
  float upwards;  ///< its speed on stairs, over that of others who are as fast on the flat
  float downwards;
  float on_ramps;     ///< the share of its speed that it keeps, or 0 if that follows the slope
  float share_up_to;  ///< its own and those before it
  uint32_t body;
  uint32_t number;  ///< among the scene's profiles
  uint32_t key;     ///< of its name
  uint32_t avoids;  ///< kinds of steps, as bits
  float lift_area;  ///< m²
};

/// A crowd's values.
struct AgendaRow {
  Distribution premovement;
  Span<const Member> roster;  ///< empty without a mix or groups
  Span<const ProfileRow> profiles;
  uint32_t first_mate;
  uint32_t mate_count;  ///< 0 without groups
  uint32_t salt;        ///< of its groups' random numbers
  float familiarity;    ///< s
  float following;      ///< s
  bool has_goal;
  bool awaits_alarm;
  bool starts_alarmed;  ///< in a scene without an alarm
  bool enters_nearby;   ///< its people came in by the exit nearest to where they appear

  /// Of someone who is in it.
  [[nodiscard]] THRONG_HD Member member_of(const Person& person) const {
    return person.member > 0 && !roster.empty() ? roster[(person.member - 1) % roster.size]
                                                : Member{0, 0, 0, 1};
  }
};

/// What goes with a leg.
struct Stop {
  uint32_t first_option;
  uint32_t option_count;
  uint32_t until;  ///< 1 + a step, or 0
  float chance;
  bool is_split;      ///< each option has fields of its own
  bool has_leanings;  ///< people know or like some options better than others
};

/// One of a leg's zones or services.
struct Option {
  uint32_t desk;        ///< or kNone
  uint32_t queue;       ///< the forecast of its opening, or kNone
  float known;          ///< the share who know of it
  float entered_up_to;  ///< the share who came in by it, or by those before it
};

/// What a zone of the scenario is to the agenda.
struct Venue {
  uint32_t alarm;  ///< 1 + a step, or 0
  uint32_t desk;   ///< or kNone
  float area;      ///< m²
  Segment stage;
  float front_density;  ///< 1/m²; 0 without a stage
  float depth;          ///< m
  float extinction;     ///< 1/m
  float smoke_start;    ///< s
  float smoke_over;     ///< s

  /// 1/m.
  [[nodiscard]] THRONG_HD float smoke_at(float time) const {
    return time < smoke_start ? 0
                              : extinction * (smoke_over > 0 ? saturate((time - smoke_start) / smoke_over) : 1);
  }
};

/// What the members of a group know of each other in one round.
struct alignas(8) Mate {
  Vec2 position;
  uint32_t round;   ///< 1 + the step; someone with another is not there
  float remaining;  ///< m
  float speed;      ///< m/s
  uint8_t stage;
  uint8_t option;
  Doing doing;
  bool is_ready : 1;
  bool is_alarmed : 1;
};

/// The agenda's tables, state and scratch, as passes read them.
struct AgendaTables {
  const AgendaRow* rows = nullptr;
  const Stop* stops = nullptr;  ///< one for each leg
  const Option* options = nullptr;
  const Venue* venues = nullptr;
  uint32_t venue_count = 0;
  PlaneIndex watched;                     ///< the zones with an alarm, smoke or a capacity
  uint32_t alarm = 0;                     ///< of the world: 1 + a step, or 0
  uint32_t first_alarm = 0;               ///< of any kind
  const uint32_t* deck_alarms = nullptr;  ///< null without levels
  Span<const BeaconRow> sirens;           ///< in the order of their alarms
  const uint32_t* siren_alarms = nullptr;
  Desks desks;
  Mate* mates = nullptr;
  uint32_t* staying = nullptr;  ///< people in each zone, counted in each round
};

/// The desks' totals are state. All else that people share is counted anew in each round.
struct AgendaSystem : SystemParts<AgendaSystem> {
  /// They exist only in a scene with an agenda.
  struct Columns {
    Person* person = nullptr;
    Cue* cue = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("person", feature::kAgenda, &Columns::person);
      visit("cue", feature::kAgenda, &Columns::cue);
    }
  };

  /// Behind a pointer, since constant memory is scarce.
  struct Arrays {
    const AgendaTables* agenda = nullptr;
  };

  /// It only carries the columns along.
  template <class Self>
  class Law {
   public:
    THRONG_HD explicit Law(const Self& self) : self_(self) {}

    THRONG_HD void finish(Motion<Self::kDims>& /*motion*/) const {
      if (!Self::may(feature::kListed) && self_.uses(feature::kAgenda)) {
        self_.sim.next.person[self_.index] = self_.sim.now.person[self_.index];
        self_.sim.next.cue[self_.index] = self_.sim.now.cue[self_.index];
      }
    }

   private:
    const Self& self_;
  };
};

}  // namespace throng
