// What the agenda keeps of each person, and what it asks of their walk.
#pragma once

#include "kernels/core/math.hpp"

namespace throng {

enum class Doing : uint8_t {
  fresh,  ///< it has just appeared
  waiting,
  travelling,
  seeking,  ///< it follows a queue's line to the tail, which is out of sight
  nearing,  ///< it makes straight for the tail
  joining,
  queueing,
  called,
  served,
  outside,  ///< at the rim of a zone with a capacity
  admitted,
  reacting,  ///< to an alarm
};

/// Which family of a leg's fields leads a person. Zeros stand for all its zones, and for the body's size.
struct Preference {
  uint8_t option;  ///< 1 + the one zone that it makes for
  uint8_t body;    ///< 1 + its class of body
};

/// It is all zero for someone who has just appeared. Times are 1 + a step, or 0 for never.
struct alignas(16) Person {
  uint32_t member;   ///< 1 + its place in the crowd's roster; 0 for someone whom a script has added
  uint32_t alarmed;  ///< when its alarm came
  uint32_t began;    ///< its leg, its walk to a server or its service
  uint32_t stopped;  ///< first, in the queue that it is in
  uint32_t desk;     ///< the key of the desk that it has come to
  uint32_t place;    ///< the zone that it stays in, its server, or the desk that has admitted it
  float along;       ///< m from the queue's head
  float gap;         ///< m to the place that it bids for
  float delay;       ///< s that it still has to wait
  float held;        ///< s that it has stood for the rest of its group
  Preference preference;
  Doing doing;
  uint8_t stage;     ///< its Walker's, in the last round
  uint8_t profile;   ///< in its crowd's mix
  uint8_t entrance;  ///< 1 + the zone of its goal that it came in by
  uint16_t unused;

  [[nodiscard]] THRONG_HD bool is_at_service() const {
    return doing >= Doing::seeking && doing <= Doing::served;
  }
};

/// What the agenda asks of a walker until the next decision. Zeros leave it alone.
struct alignas(16) Cue {
  enum class Kind : uint8_t {
    way,     ///< it follows its field, and `direction` is added to that
    queue,   ///< likewise, but it waits on purpose
    direct,  ///< it walks along `direction`
    leave,
  };
  static constexpr float kHaltUnits = 255;
  static constexpr float kEaseUnits = 32;    ///< to the 1/m²
  static constexpr uint8_t kInsists = 0x80;  ///< it goes on, whoever is ahead
  Vec2 direction;
  float gain;  ///< its free speed is 1 + this times its own
  Kind kind;
  uint8_t halt;   ///< 1 − the share of the possible speed at which it goes on
  uint8_t ease;   ///< the density ahead at which it stops, or 0
  uint8_t flags;  ///< the kinds of steps that it cannot take, and kInsists

  THRONG_HD static Cue of(Kind kind, Vec2 direction, float pace, float ease) {
    return {direction,
            0,
            kind,
            static_cast<uint8_t>(kHaltUnits * saturate(1 - pace)),
            static_cast<uint8_t>(bounded(ease * kEaseUnits, 1, 255)),
            0};
  }
  [[nodiscard]] THRONG_HD uint32_t avoids() const { return flags & ~uint32_t{kInsists}; }
  [[nodiscard]] THRONG_HD float pace() const { return 1 - static_cast<float>(halt) / kHaltUnits; }
};

}  // namespace throng
