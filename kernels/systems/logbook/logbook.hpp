// The logbook system: what each person's time went on, and how dense each place has been.
//
// It only watches. It has no columns and no part of SimParams, and a run that keeps no log launches nothing.
#pragma once

#include "kernels/core/system.hpp"

namespace throng {

/// What is known of the person with one id. It is zero until they are first seen.
struct LogEntry {
  enum Use : uint8_t { kBeforeAlarm, kPremovement, kWalking, kQueueing, kStaying, kUses };
  uint32_t first;        ///< 1 + the step from which its time is counted
  uint32_t last;         ///< 1 + the step at which it was last seen
  uint32_t profile;      ///< its key, or 0
  uint32_t deck;         ///< that it was on at first; kNone once it has died
  float samples[kUses];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

/// Fruin's three scales.
enum class Scale : uint8_t { walkway, stairs, queue };

/// The densities at which levels of service end, and those of the criteria.
struct Thresholds {
  static constexpr uint32_t kFruin = 11;  ///< the distinct ones of his three scales
  static constexpr uint32_t kAll = kFruin + 5;
  float densities[kAll];  // NOLINT(modernize-avoid-c-arrays): 1/m²; unused ones are kFar

  /// Among them, where a scale's level of this number ends: 0 for A, and 4 for E.
  THRONG_HD static uint32_t end_of(Scale scale, uint32_t level) {
    const uint32_t digits = scale == Scale::walkway ? 0x75310 : (scale == Scale::stairs ? 0x86532 : 0xA9654);
    return digits >> (4 * level) & 0xFU;
  }
};

/// What one square of the floor has seen.
struct LogCell {
  static constexpr float kUnits = 1000;  ///< to the 1/m²
  uint16_t above[Thresholds::kAll];      // NOLINT(modernize-avoid-c-arrays): samples, for each threshold
  uint16_t density;                      ///< at the last sample
  uint16_t peak;
};

/// The floor round one square.
struct FloorPatch {
  float area;  ///< m² in sight; 0 on a ghost
  uint32_t is_stair;
};

/// The peak density in a block of squares, in each stretch of time. The stretches double as the run goes on.
struct DensityCourse {
  static constexpr int kSide = 4;  ///< squares
  static constexpr uint32_t kBins = 128;
  static constexpr float kUnits = 20;  ///< to the 1/m²
  uint8_t peaks[kBins];                // NOLINT(modernize-avoid-c-arrays)
};

struct LogbookSystem : SystemParts<LogbookSystem> {};

}  // namespace throng
