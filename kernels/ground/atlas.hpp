// The floors of a building, laid out side by side in one plane.
//
// A deck is a level, or one straight flight of a link. Each lies in a box of its own, moved there by a whole
// number of squares. So the grid, the walls, the zones, the fields and the maps stay flat, and people on floors
// that lie over one another never meet. A portal is a line where two decks join. Behind it, each deck has a
// ghost of the other: a copy of its floor and walls, which people see and walk onto. At the next sort, whoever
// stands on a ghost moves to the real deck.
#pragma once

#include <array>

#include "kernels/ground/geometry.hpp"
#include "kernels/ground/marks.hpp"
#include "kernels/ground/terrain.hpp"

namespace throng {

enum class LinkKind : uint8_t { stair, ramp, escalator, seating };
constexpr std::array<const char*, 4> choices(LinkKind /*kind*/) {
  return {"stair", "ramp", "escalator", "seating"};
}

/// Floors that overlap lie at least this far above each other, in m.
inline constexpr float kHeadroom = 2;

/// An even rise from one line to another. Both lines run from left to right, for someone who goes from the
/// first.
struct Slope {
  Segment from;
  Segment to;

  /// 0 on the first line and 1 on the second.
  [[nodiscard]] THRONG_HD float share_at(Vec2 point) const {
    const float gone = cross(direction_of(from.b - from.a), point - from.a);
    const float left = -cross(direction_of(to.b - to.a), point - to.a);
    return saturate(gone / greater(gone + left, 1e-6F));
  }
  /// The unit vector towards the second line, where `share_at` gives that share.
  [[nodiscard]] THRONG_HD Vec2 onward(float share) const {
    return direction_of(left_of(glm::mix(direction_of(from.b - from.a), direction_of(to.b - to.a), share)));
  }
};

/// A level, one flight of a link, or a lift's car at one stop.
struct Deck {
  Vec2 shift;       ///< m from its true place to that in the atlas
  float elevation;  ///< m; of a flight, at its first line
  float rise;       ///< m from there to its second
  Slope slope;
  StairSpeed onwards;
  StairSpeed backwards;
  float belt;      ///< m/s over the ground, towards the second line
  float walking;   ///< the share of people who walk on a belt that runs
  uint32_t tally;  ///< of a link, counts those who have gone through; kNone for a level
  uint32_t stop;   ///< of a lift's car, among all lifts' stops; else kNone
  LinkKind kind;
  const Terrain* terrain;  ///< or null; its heights add to the elevation

  [[nodiscard]] THRONG_HD bool is_link() const { return tally != kNone; }
  [[nodiscard]] THRONG_HD float height_at(Vec2 point) const {
    if (terrain != nullptr) {
      return elevation + terrain->height_at(point);
    }
    return rise == 0 ? elevation : elevation + rise * slope.share_at(point);
  }

  /// For a walker from a crowd of `mean_speed`.
  [[nodiscard]] THRONG_HD Footing footing_at(Vec2 point, Vec2 heading, float mean_speed) const {
    if (!is_link()) {
      return {.factor =
                  terrain != nullptr ? pace_on_gradient(glm::dot(terrain->gradient_at(point), heading)) : 1};
    }
    const Vec2 onward = slope.onward(slope.share_at(point));
    const float along = glm::dot(heading, onward);
    const float factor = (along >= 0 ? onwards : backwards).factor(mean_speed);
    if (kind == LinkKind::stair || kind == LinkKind::escalator) {
      return {factor, factor, belt * onward};
    }
    // Across a ramp, and along a row of seats, the way is level.
    const float partly = glm::mix(1.0F, factor, std::fabs(along));
    return {partly, kind == LinkKind::seating ? partly : 1};
  }
};

/// The end of a link at which someone steps on or off.
enum class LinkSide : uint8_t { none, from, to };

/// The part of one deck that is seen from another, through one portal.
struct Ghost {
  Segment portal;
  Region region;
  Vec2 shift;      ///< from the ghost to the real deck
  uint32_t home;   ///< the deck whose box it lies in
  uint32_t deck;   ///< the one that it is a copy of
  uint32_t first;  ///< the ghost right behind the portal, which is this one unless that is short
  LinkSide side;   ///< none between two flights of one link
  bool leads_on;   ///< false against a running escalator
};

/// The decks, as passes read them. All is empty in a scene without levels or terrain.
struct Atlas {
  /// The side of a square, in m. It is a whole number of the fields' tiles, and over twice the distance between
  /// any two in a contact list.
  static constexpr float kSquare = 3.2F;

  const Deck* decks = nullptr;
  const Ghost* ghosts = nullptr;  ///< by home, and then by deck
  const Segment* edges = nullptr;
  const uint16_t* squares = nullptr;  ///< the deck that each belongs to, row by row
  Vec2 origin{0.0F};
  glm::ivec2 size{0};  ///< squares
  PlaneIndex index;    ///< of the ghosts, by their portals

  /// The offset between two particles that are near each other, from that between their places in the atlas.
  THRONG_HD static Vec2 true_offset(Vec2 offset) {
    return offset -
           kSquare * Vec2(floor_of(offset.x * (1 / kSquare) + 0.5F), floor_of(offset.y * (1 / kSquare) + 0.5F));
  }

  /// The deck in whose box the point lies.
  [[nodiscard]] THRONG_HD uint32_t deck_at(Vec2 point) const {
    const glm::ivec2 square = glm::clamp(glm::ivec2((point - origin) * (1 / kSquare)), glm::ivec2(0), size - 1);
    return squares[square.y * size.x + square.x];
  }

  [[nodiscard]] THRONG_HD Span<const Segment> edges_of(const Ghost& ghost) const {
    return {edges, ghost.region.first_edge + ghost.region.edge_count};
  }
  [[nodiscard]] THRONG_HD bool covers(const Ghost& ghost, Vec2 point) const {
    return ghost.region.contains(edges_of(ghost), point);
  }

  /// The ghost that the point lies on, or kNone. It finds those within the index's reach of a portal.
  [[nodiscard]] THRONG_HD uint32_t ghost_at(Vec2 point) const {
    uint32_t found = kNone;
    THRONG_NO_UNROLL
    for (const uint32_t ghost : index.near(point)) {
      found = covers(ghosts[ghost], point) ? ghost : found;
    }
    return found;
  }

  /// Where a point of the atlas really is, from the world's centre, with the height of the floor there.
  [[nodiscard]] THRONG_HD Vec3 place_of(Vec2 point) const {
    if (const uint32_t ghost = ghost_at(point); ghost != kNone) {
      point += ghosts[ghost].shift;
    }
    const Deck& deck = decks[deck_at(point)];
    return {point - deck.shift, deck.height_at(point)};
  }
};

/// Steps through the decks that can be seen from a point within some range, its own first.
class DecksInSight {
 public:
  THRONG_HD DecksInSight(const Atlas& atlas, Vec2 point, float range)
      : atlas_(atlas), near_(atlas.index.near(point)), point_(point), range_(range) {}

  /// From the point to the same place on the deck in hand.
  [[nodiscard]] THRONG_HD Vec2 shift() const { return shift_; }

  /// Whether someone near that place counts. The far end of a flight may lie over the point, and other decks
  /// beside it.
  [[nodiscard]] THRONG_HD bool admits(Vec2 other) const {
    return deck_ == kNone || (atlas_.deck_at(other) == deck_ &&
                              std::fabs(atlas_.decks[deck_].height_at(other) - height_) < 0.95F * kHeadroom);
  }

  /// Goes on to the next deck, and returns whether there was one.
  THRONG_HD bool next() {
    THRONG_NO_UNROLL
    while (tried_ < near_.size) {
      const Ghost& ghost = atlas_.ghosts[near_[tried_++]];
      if (ghost.deck != deck_ && length_squared(ghost.portal.offset_to(point_)) < square(range_) &&
          ghost.home == atlas_.deck_at(point_)) {
        deck_ = ghost.deck;
        shift_ = ghost.shift;
        height_ = atlas_.decks[ghost.home].height_at(point_);
        return true;
      }
    }
    return false;
  }

 private:
  const Atlas& atlas_;
  Span<const uint32_t> near_;
  Vec2 point_;
  float range_;
  uint32_t tried_ = 0;
  uint32_t deck_ = kNone;  ///< kNone for the point's own
  Vec2 shift_{0.0F};
  float height_ = 0;
};

}  // namespace throng
