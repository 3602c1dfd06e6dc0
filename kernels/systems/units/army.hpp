// The tables and the state of all units, which their passes take as an argument.
//
// A round has these parts, in this order: the muster, command.hpp, path.hpp, corridor.hpp, march.hpp,
// dressing.hpp, soldier.hpp, archery.hpp and morale.hpp.
#pragma once

#include <numbers>

#include "kernels/core/duty.hpp"
#include "kernels/core/random.hpp"
#include "kernels/systems/units/roadmap.hpp"

namespace throng {

/// One place in a formation. Places are numbered by halving the formation again and again, so the same number
/// lies in about the same part of any formation, and an about-face reverses the numbers.
struct alignas(16) Place {
  Vec2 at;             ///< m ahead of the centre, and to its left
  uint32_t turn;       ///< the front is filled first, and each rank from its middle
  uint32_t behind;     ///< the next place in its file, or kNone
  glm::uvec2 beside;   ///< those that it is paired with in its rank, in even and in odd rounds
  glm::uvec2 in_file;  ///< and in its file
};

/// A formation, for a unit of one size.
struct FormationRow {
  uint32_t first_place;
  float spacing;    ///< m
  float looseness;  ///< m
  float width;      ///< m, with half a spacing on each side
  float middle;     ///< m from the centre to the middle of that width, leftwards
  float front;      ///< m ahead of the centre
  float rear;       ///< m behind it
  float radius;     ///< m to the farthest place
  bool follows_bends;
  bool faces_outwards;
};

/// A soldier's offset from its place, the same in every formation. It lies in the unit disc.
THRONG_HD Vec2 own_offset(uint32_t seed, uint32_t key) {
  const float angle = 2 * std::numbers::pi_v<float> * random_unit(seed, key, Purpose::looseness, 0);
  return std::sqrt(random_unit(seed, key, Purpose::looseness, 1)) * Vec2(std::cos(angle), std::sin(angle));
}

/// A corner of a path.
struct Corner {
  Spot spot;
  float along;         ///< m from the path's beginning
  uint32_t heads_for;  ///< the point of the order that comes next
};

/// What an order waits for. A limit that was not given always holds.
struct Condition {
  uint32_t crowd;
  float losses;
  float broken;
  float within;  ///< m
  bool contact;
  bool arrived;
  bool is_given;
};

struct OrderRow {
  uint64_t key;    ///< stays the same through edits that leave its time and its task alone
  uint64_t step;   ///< from which it may be given
  uint64_t delay;  ///< steps
  Condition condition;
  uint32_t crowd;         ///< that it is against, or kNone
  uint32_t zone;          ///< likewise
  Vec3 point;             ///< that it shoots at, if it has neither
  uint32_t first_corner;  ///< of its march, from its first point to its last
  uint32_t corner_count;
  uint32_t formation;  ///< or kNone
  Vec2 facing;         ///< or zero
  float speed;         ///< m/s
  float spread;        ///< s
  uint32_t volleys;
  Duty duty;
  bool is_timed;
  bool lobs;
};

/// What is fixed about a crowd as a unit.
struct UnitRow {
  uint32_t size;  ///< its places; 0 for a crowd that is no unit
  uint32_t slot;  ///< counts the units, for the scratch that each has
  uint32_t first_post;
  uint32_t formation;
  uint32_t first_order;  ///< they are in the order of their times
  uint32_t order_count;
  uint32_t first_arrow;
  uint32_t quiver;      ///< arrows that each archer may have in the air; 0 if it never shoots
  uint32_t first_mark;  ///< or kNone if no order is against it
  Roads roads;
  float detour;  ///< m
  float fear;
  float turning_radius;  ///< m
  float height;          ///< m, of a body
  float arrow_speed;     ///< m/s
  float scatter;         ///< rad
  float reload;          ///< s
  float arrow_damage;
  bool is_shot_at;
};

/// Where a formation stands.
struct Pose {
  Spot centre;
  Vec2 heading;
  float along;   ///< m on its path
  float volume;  ///< the same in its corridor's measure, while it follows that
};

/// A unit's state. Its indices are those of the present tables, and its keys find them again after an edit.
struct Unit {
  static constexpr uint32_t kMostCorners = 64;
  uint64_t order_key;
  uint64_t formation_key;
  uint64_t latest;  ///< the step for which the latest order was meant
  double since;     ///< s; when its duty began
  double rallied;   ///< s; when it last rallied, or long ago
  uint32_t order;   ///< or kNone
  uint32_t formation;
  Pose pose;    ///< in this round
  Pose next;    ///< in the next one
  Vec2 facing;  ///< that it turns to once it stands, or zero
  float speed;  ///< m/s
  uint32_t corner_count;
  uint32_t heads_for;  ///< the point of its march
  float end;           ///< m on its path, where its centre is to halt
  float barred;        ///< m on its path, where a door or a wall stops its front
  float rally_spread;  ///< s
  uint32_t forgotten;  ///< the dead, as of its last rally
  uint32_t arrows;
  uint32_t hits;
  Duty duty;
  bool is_enlisted;
  bool is_formed;    ///< false for a mob that has not moved yet
  bool is_reversed;  ///< by an about-face
  bool is_in_corridor;
  bool has_arrived;
  bool needs_path;
  bool ends_early;     ///< its path had no room for all corners
  bool is_open_ended;  ///< its path leads to an enemy, so nothing beyond its end narrows it
  glm::vec<3, uint8_t> unused;

  [[nodiscard]] THRONG_HD bool is_moving() const {
    return duty == Duty::charge || (duty == Duty::march && !has_arrived);
  }

  /// After its formation or the walls have changed, it needs a new path. In a corridor it keeps its trail.
  THRONG_HD void reform() {
    needs_path = true;
    corner_count = is_in_corridor ? corner_count : 0;
  }
};

/// Whether an order has been given.
struct OrderState {
  uint64_t due;    ///< 1 + the step for which it is meant, once its condition has held
  uint64_t given;  ///< 1 + the step at which it was given
};

/// A soldier's state, by id.
struct Soldier {
  static constexpr uint8_t kEngaged = 1;
  static constexpr uint8_t kLost = 2;       ///< walls hide its place
  static constexpr uint8_t kKeepsPace = 4;  ///< its lag counts
  uint32_t post;    ///< 1 + the number of its place before any about-face; 0 if it has none
  uint32_t number;  ///< the post with which it began, which owns its arrows
  float fear;
  float lag;      ///< m from its place
  uint16_t node;  ///< 1 + the node that it makes for while it is lost
  uint16_t last_node;
  uint16_t shots;
  uint8_t flags;
  uint8_t unused;
};

/// Who holds a place. The dead and the broken keep theirs until someone changes with them.
struct alignas(16) Post {
  Vec3 at;      ///< where its holder stands; kFar for the dead and the broken
  uint32_t id;  ///< 1 + the holder's, or 0

  [[nodiscard]] THRONG_HD bool is_manned() const { return id != 0 && at.x < kFar; }
};

/// A crowd's sums in one round.
struct RollCall {
  static constexpr float kLagUnits = 1024;  ///< to the m
  uint64_t bearer;  ///< in its low half, the index of the member who is nearest to its centroid
  int64_t lag;
  uint32_t keeping_pace;
  uint32_t engaged;
  uint32_t lost;
  uint32_t unused;
};

/// What a unit has to work out in this round.
struct Errand {
  Spot start;
  Spot goal;
  float branch;  ///< m on its old path, where the new one begins
  bool plans;
  bool searches;  ///< it needs signposts to both ends
  bool gathers;   ///< it needs signposts to the start, for the lost
  bool surveys;
};

/// A section across a unit's corridor.
struct alignas(16) Rib {
  static constexpr uint32_t kMost = 512;
  Spot spot;     ///< on the path
  Vec2 onward;   ///< unit vector
  float right;   ///< m to the left of the path, where the formation ends; at most 0
  float left;    ///< at least 0
  float volume;  ///< m that the ranks before it would take up in the open
  float pace;    ///< the most volume that may pass here while its people go 1 m
  float room;    ///< m by which walls leave the formation more than it needs, here and near by
  float height;  ///< m, of a building's floor
};

/// Who is aimed at: each lot falls to a random member of the crowd, anew in each round.
inline constexpr uint32_t kLots = 256;
/// Who is pursued, once all have broken. These lots follow the others, and stay with their holders.
inline constexpr uint32_t kQuarries = 64;

struct alignas(16) Arrow {
  /// An arrow that has hit someone is `spent`, and is gone after that round.
  enum class State : uint8_t { none, flying, landed, spent };
  Vec3 position;  ///< of its tip, when the round began
  float flight;   ///< s for which it flies in this round
  Vec3 velocity;
  uint16_t crowd;
  State state;
  uint8_t age;  ///< rounds, up to the most that fit
};

/// A deck as arrows meet it.
struct Cover {
  Region floor;  ///< in the atlas; without edges, it has no end
  Vec2 shift;
  float low;  ///< m; nothing of the deck lies outside these heights
  float high;
  float wall_height;  ///< m
};

struct Army {
  Span<const UnitRow> rows;  ///< for each crowd
  const FormationRow* formations = nullptr;
  const Place* places = nullptr;
  const OrderRow* orders = nullptr;
  const Corner* marches = nullptr;
  const uint16_t* post_crowds = nullptr;
  Wayfinding ways;
  Span<const Cover> covers;
  Span<const Segment> cover_edges;
  float lowest = 0;   ///< m; an arrow that misses all floors stops here
  float largest = 0;  ///< m, the radius of any body
  uint32_t round_steps = 1;
  bool is_building = false;

  Unit* units = nullptr;  ///< for each crowd
  Corner* corners = nullptr;
  OrderState* order_states = nullptr;
  Span<Soldier> soldiers;
  Arrow* arrows = nullptr;

  // Scratch. Only the ribs last longer than a round, and they follow from the paths.
  RollCall* calls = nullptr;  ///< for each crowd
  Errand* errands = nullptr;
  Post* posts = nullptr;
  uint8_t* manned = nullptr;  ///< each post, as the round began
  uint64_t* lots = nullptr;
  Rib* ribs = nullptr;
  Signpost* signposts = nullptr;
};

inline constexpr float kGravity = 9.81F;  ///< m/s², on arrows

/// The parts of the army that belong to one crowd.
struct UnitView {
  const Army& army;
  uint32_t crowd;
  const UnitRow& row = army.rows[crowd];
  Unit& state = army.units[crowd];

  [[nodiscard]] THRONG_HD bool exists() const { return row.size > 0; }
  [[nodiscard]] THRONG_HD const FormationRow& formation() const { return army.formations[state.formation]; }
  /// Its duty must come from an order.
  [[nodiscard]] THRONG_HD const OrderRow& order() const { return army.orders[state.order]; }
  [[nodiscard]] THRONG_HD const RollCall& call() const { return army.calls[crowd]; }
  [[nodiscard]] THRONG_HD Errand& errand() const { return army.errands[crowd]; }
  [[nodiscard]] THRONG_HD Corner* corners() const {
    return army.corners + size_t{row.slot} * Unit::kMostCorners;
  }
  [[nodiscard]] THRONG_HD Rib* ribs() const { return army.ribs + size_t{row.slot} * Rib::kMost; }
  [[nodiscard]] THRONG_HD Signpost* signposts() const {
    return army.signposts + size_t{row.slot} * army.ways.nodes.size;
  }
  [[nodiscard]] THRONG_HD const Place& place(uint32_t number) const {
    return army.places[formation().first_place + number];
  }
  /// From a post's number to its place's, and back.
  [[nodiscard]] THRONG_HD uint32_t faced(uint32_t number) const {
    return state.is_reversed ? row.size - 1 - number : number;
  }
};

}  // namespace throng
