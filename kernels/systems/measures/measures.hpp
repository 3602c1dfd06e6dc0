// The measure system: lines, areas and route patterns. The lines and areas themselves are marks on the ground.
// Patterns are found by Knuth, Morris and Pratt's (1977) search in the sequence of zones that a particle
// enters.
#pragma once

#include <cstring>

#include "kernels/core/atomics.hpp"
#include "kernels/core/system.hpp"
#include "kernels/core/views.hpp"
#include "kernels/ground/marks.hpp"

namespace throng {

inline constexpr double kSampleSeconds = 0.2;  ///< between two samples of the areas

/// How far one particle has got in each pattern.
struct alignas(16) PatternProgress {
  static constexpr uint32_t kMostPatterns = 240;
  static constexpr uint32_t kLongestPattern = 127;
  static constexpr uint8_t kMatched = 0x80;  ///< beside the position, once the whole has been seen

  THRONG_HD void copy_from(const PatternProgress& other) {
    constexpr uint32_t kPiece = 16;
    used = other.used;
    last_zone = other.last_zone;
    for (uint32_t first = 0; first < other.used; first += kPiece) {
      std::memcpy(&progress[first], &other.progress[first], kPiece);
    }
  }
  void clear_unused() { std::fill(std::begin(progress) + used, std::end(progress), 0); }
  [[nodiscard]] bool is_valid() const { return used <= kMostPatterns; }

  uint32_t used;                    ///< entries of `progress`; 0 for a particle that has just appeared
  uint32_t last_zone;               ///< 1 + the zone last entered, until the particle is well clear of it
  glm::uvec2 unused;                ///< zero; it takes the place of padding, which could hold anything
  uint8_t progress[kMostPatterns];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code
};

/// One route pattern: its number of zones, and where its progress and its counts are kept.
struct PatternRow {
  uint32_t length;
  uint32_t slot;   ///< in PatternProgress::progress
  uint32_t tally;  ///< counts particles; the next counts occurrences
};

/// The search tables, with a row for each route pattern. `enter` moves all of a particle's searches on.
struct Patterns {
  Span<const PatternRow> all;
  Pitched<uint32_t> zones;
  Pitched<int> failures;  ///< for each number of zones matched, how many still are after a miss; −1 first
  uint32_t slots = 0;

  THRONG_HD void enter(uint32_t zone, PatternProgress& followed, Span<int64_t> tallies) const {
    for (uint32_t pattern = 0; pattern < all.size; ++pattern) {
      const PatternRow row = all[pattern];
      uint8_t& progress = followed.progress[row.slot];
      int seen = progress & PatternProgress::kMatched;
      int matched = glm::min<int>(progress - seen, static_cast<int>(row.length) - 1);
      while (matched >= 0 && zones[pattern][matched] != zone) {
        matched = failures[pattern][matched];
      }
      if (++matched == static_cast<int>(row.length)) {
        atomic_add(tallies[row.tally], seen == 0 ? 1 : 0);
        atomic_add(tallies[row.tally + 1], 1);
        seen = PatternProgress::kMatched;
        matched = failures[pattern][matched];
      }
      progress = static_cast<uint8_t>(seen + matched);
    }
  }
};

/// Each particle remembers the lines that it has crossed, and how far it has got in each pattern.
struct MeasuresSystem : SystemParts<MeasuresSystem> {
  /// Each exists only while the scene has measures of its kind.
  struct Columns {
    Crossings* crossings = nullptr;
    PatternProgress* pattern_progress = nullptr;

    template <class Visit>
    THRONG_HD static void declare(Visit&& visit) {
      visit("crossings", feature::kLines, &Columns::crossings);
      visit("itinerary", feature::kPatterns, &Columns::pattern_progress);
    }
  };

  /// Only the patterns are here, since lines and areas are among the ground's Marks.
  struct Arrays {
    Patterns patterns;
  };
};

}  // namespace throng
