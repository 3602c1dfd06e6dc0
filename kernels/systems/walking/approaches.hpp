// What those who take the quickest way know: the approaches through each opening, and the queues there.
// route_choice.hpp has the model.
#pragma once

#include "kernels/ground/geometry.hpp"

namespace throng {

/// The way across one room, to one of its openings or to a part of the goal. Each has a field of its own.
struct Approach {
  /// An opening's field holds this much more than the way that is left, in m, so that nobody seems at an exit.
  static constexpr float kOffset = 10;

  Segment
      line;   ///< the opening, which is crossed from its right to its left; or the diagonal of the goal's box
  bool ends;  ///< at the goal
  uint32_t family;  ///< the field of the shortest way to the same goal
  uint32_t field;
  uint32_t queue;
  uint32_t first_onward;
  uint32_t onward_count;
  float at_line = 0;  ///< m; its field's value at the opening
  float to_go = 0;    ///< m from there to the goal, or kFar
  Vec2 shift{0.0F};   ///< if the opening is a portal, to the deck behind it

  [[nodiscard]] THRONG_HD Vec2 middle() const { return 0.5F * (line.a + line.b); }
  [[nodiscard]] THRONG_HD Vec2 across() const { return direction_of(left_of(line.b - line.a)); }

  /// m; no way from the point is shorter.
  [[nodiscard]] THRONG_HD float least_length(Vec2 point) const {
    return ends ? glm::distance(point, glm::clamp(point, line.a, line.b))
                : positive(glm::length(line.offset_to(point)) - 0.5F * glm::distance(line.a, line.b));
  }
};

/// An approach that begins where another ends. The shortest way on comes first.
struct Onward {
  uint32_t approach;
  float length;  ///< m
};

/// One of the gaps through which a queue is served.
struct Gap {
  Vec2 at;
  float width;         ///< m
  uint32_t turnstile;  ///< or kNone
  float share;         ///< of that turnstile's flow
  float pace = 1;      ///< the share of a door's flow that the link here passes
};

/// The share of a door's flow that steps pass, on which people keep this share of their speed.
THRONG_HD float flow_on_steps(float factor) { return greater(factor, lesser(1.25F * factor, 1)); }

struct Queue {
  uint32_t first_gap;
  uint32_t gap_count;
};

/// A value for each time from now on. The times lie 0.4 s apart at first, and later a tenth of the time.
template <class Value>
struct Forecast {
  static constexpr uint32_t kBins = 96;
  static constexpr float kScale = 4;        // s
  static constexpr float kGrowth = 0.095F;  // of the logarithm, from one bin to the next
  Value values[kBins];                      // NOLINT(modernize-avoid-c-arrays): std::array is not device code

  THRONG_HD static float bin_at(float seconds) {
    return lesser(std::log(1 + seconds / kScale) / kGrowth, kBins - 1.001F);
  }
  THRONG_HD static float time_at(float bin) { return kScale * (std::exp(kGrowth * bin) - 1); }

  THRONG_HD Value& operator[](uint32_t bin) { return values[bin]; }
  THRONG_HD const Value& operator[](uint32_t bin) const { return values[bin]; }
  /// The value of the bin in which that time lies.
  THRONG_HD Value& during(float seconds) { return values[static_cast<int>(bin_at(seconds))]; }
  /// Interpolated.
  [[nodiscard]] THRONG_HD float at(float seconds) const {
    const float bin = bin_at(seconds);
    const int whole = static_cast<int>(bin);
    return glm::mix(values[whole], values[whole + 1], bin - static_cast<float>(whole));
  }
};

/// What is expected at one opening, by the time at which people would get there.
struct QueueForecast {
  static constexpr uint32_t kUnits = 64;  ///< to the person
  float flow;                             ///< 1/s
  Forecast<float> wait;                   ///< s
  Forecast<float> from_afar;              ///< people who have other openings to pass first, smoothed
  // These are being counted, and are zero between two updates.
  Forecast<uint32_t> counted_near;
  Forecast<uint32_t> counted_afar;
};

/// What is expected on the best way that begins with one approach, by the time at which people would get to its
/// end.
struct ApproachForecast {
  struct Outlook {
    Forecast<float> delay;  ///< s more than if there were no queues
    float least_flow;       ///< 1/s, of the openings on that way
  };

  /// The first is current. Each is worked out from the other approaches' other one.
  Outlook outlooks[2];         // NOLINT(modernize-avoid-c-arrays): std::array is not device code
  Forecast<uint32_t> onward;   ///< which of the approach's onward approaches is best
  Forecast<uint32_t> counted;  ///< the people on this approach; zero between two updates
};

/// The tables above, as passes read them. All are empty unless someone has a choice to make.
struct RouteChoice {
  Span<const Approach> approaches;
  const Onward* onward = nullptr;
  const Queue* queues = nullptr;
  const Gap* gaps = nullptr;
  ApproachForecast* approach_forecasts = nullptr;
  Span<QueueForecast> queue_forecasts;
  PlaneIndex index;         ///< of the approaches, by where their fields lie
  float usual_speed = 0;    ///< m/s, of all who walk
  float specific_flow = 0;  ///< 1/(m s), likewise

  /// For someone who gets to the approach's opening in so many seconds.
  [[nodiscard]] THRONG_HD Onward best_after(uint32_t approach, float seconds) const {
    const uint32_t best =
        glm::min(approach_forecasts[approach].onward.during(seconds), approaches[approach].onward_count - 1);
    return onward[approaches[approach].first_onward + best];
  }
};

}  // namespace throng
