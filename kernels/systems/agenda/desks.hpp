// Whatever makes people wait their turn: a service with its queue, or a zone with a capacity.
//
// A queue has no tickets. Its order is that in which people stand along its line, so nobody is ever called who
// is caught behind another.
#pragma once

#include "kernels/core/random.hpp"
#include "kernels/core/views.hpp"

namespace throng {

/// A corner of a queue's line.
struct QueuePoint {
  Vec2 at;
  float along;  ///< m from the head
};

/// A service, or with no servers the entrance of a zone.
struct Desk {
  static constexpr float kCell = 0.3F;  ///< m of the line
  Distribution time;                    ///< s
  uint32_t key;                         ///< of its name, which outlasts an edit
  uint32_t first_server;
  uint32_t server_count;
  uint32_t first_point;
  uint32_t point_count;
  uint32_t first_cell;
  uint32_t capacity;
  float length;    ///< m
  float spacing;   ///< m
  float reach;     ///< m from the head to the farthest server
  float interval;  ///< s from one call to the next, while it is busy
  bool is_open;
  bool holds;  ///< people wait outside the zone while it is full

  [[nodiscard]] THRONG_HD bool is_service() const { return server_count > 0; }
  [[nodiscard]] THRONG_HD uint32_t cell_at(float along) const {
    return first_cell + static_cast<uint32_t>(bounded(along, 0, length) / kCell);
  }
};

/// A person and a distance, packed so that numbers rank by the distance and then by the id.
struct Rank {
  uint64_t bits;

  THRONG_HD static Rank of(float distance, uint32_t id) {
    return {uint64_t{bits_of(distance)} << 32U | (id + 1)};
  }
  /// For finding the least by `atomic_max`, which starts from zero.
  [[nodiscard]] THRONG_HD Rank reversed() const { return {~bits}; }
  [[nodiscard]] THRONG_HD float distance() const { return float_of(static_cast<uint32_t>(bits >> 32U)); }
  [[nodiscard]] THRONG_HD uint32_t id() const { return static_cast<uint32_t>(bits) - 1; }
};

/// The first and the last in a stretch of a queue. They are zero if it is empty.
struct Ends {
  uint64_t first;  ///< a reversed Rank
  uint64_t last;   ///< a Rank
};

/// What is counted and settled at one desk in one round. It starts as zeros.
struct DeskRound {
  Ends line;
  uint64_t bid;      ///< the reversed Rank of the nearest who would join or enter
  uint32_t inside;   ///< in the line, or in the zone
  uint32_t near;     ///< about to join or to ask
  uint32_t asking;   ///< at a zone; at a service, those who have stopped outside its line
  uint32_t stopped;  ///< all whose wait has begun
  uint32_t busy;     ///< servers
  // RunDesks fills in the rest. Its people are 1 + an id, or 0.
  uint32_t joiner;
  uint32_t called;
  uint32_t server;
  float joins_at;  ///< m; the joiner's place
  float tail;      ///< m; the next one's
  uint32_t room;   ///< in the zone
};

/// What has happened at one desk since the start. Times are in steps.
struct DeskTotals {
  static constexpr uint32_t kBins = 1024;
  static constexpr float kGrowth = 0.012F;  ///< of log(1 + wait in s), from one bin to the next
  int64_t waited;
  int64_t busy;    ///< summed over its servers
  uint32_t calls;  ///< or admissions
  uint32_t served;
  uint32_t unserved;  ///< who have left the queue, or passed a full zone by
  uint32_t max_wait;
  uint32_t longest_wait;  ///< of all, called or not
  uint32_t waiting;       ///< people, in the last round
  uint32_t unused;
  uint32_t most;  ///< people waiting at once
  uint32_t most_inside;
  uint32_t overflowed;    ///< while people stood beyond the line's end
  uint32_t waits[kBins];  // NOLINT(modernize-avoid-c-arrays): std::array is not device code

  /// The first holds those who did not wait at all.
  THRONG_HD static uint32_t bin_of(float seconds) {
    return seconds > 0 ? static_cast<uint32_t>(lesser(1 + std::log(1 + seconds) / kGrowth, kBins - 1)) : 0;
  }
};

/// The desks' tables, state and scratch.
struct Desks {
  Span<const Desk> all;
  const Vec2* servers = nullptr;
  const QueuePoint* points = nullptr;
  DeskTotals* totals = nullptr;
  DeskRound* rounds = nullptr;
  Ends* cells = nullptr;
  uint32_t* taken = nullptr;  ///< for each server

  /// The point of a queue's line that is so far from its head.
  [[nodiscard]] THRONG_HD Vec2 point_at(const Desk& desk, float along) const {
    const QueuePoint* from = points + desk.first_point;
    for (uint32_t left = desk.point_count - 2; left > 0 && from[1].along < along; --left) {
      ++from;
    }
    return glm::mix(from[0].at, from[1].at,
                    saturate((along - from[0].along) / (from[1].along - from[0].along)));
  }

  /// How far from the head the line comes nearest to the point, between `low` and `high` m.
  [[nodiscard]] THRONG_HD float nearest_along(const Desk& desk, Vec2 point, float low, float high) const {
    float best = bounded(high, 0, desk.length);
    float least = kFar;
    for (const QueuePoint* from = points + desk.first_point;
         from + 1 < points + desk.first_point + desk.point_count; ++from) {
      if (from[1].along < low || from[0].along > high) {
        continue;
      }
      const Vec2 onward = (from[1].at - from[0].at) / (from[1].along - from[0].along);
      const float along = bounded(from[0].along + glm::dot(point - from[0].at, onward),
                                  greater(from[0].along, low), lesser(from[1].along, high));
      if (const float squared = length_squared(from[0].at + (along - from[0].along) * onward - point);
          squared < least) {
        least = squared;
        best = along;
      }
    }
    return best;
  }
};

}  // namespace throng
