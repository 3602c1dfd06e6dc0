// Which of a leg's zones or services a person makes for. Each has a cost in seconds, and the least wins.
#pragma once

#include "kernels/neighbours/visit.hpp"
#include "kernels/systems/agenda/attendee.hpp"

namespace throng {

class Chooser {
 public:
  THRONG_HD explicit Chooser(const Attendee& self) : self_(self), stop_(self.stop()) {}

  /// As Preference counts it. It keeps its own unless another is clearly better.
  [[nodiscard]] THRONG_HD uint8_t best() const {
    constexpr float kLeastShare = 0.1F;
    constexpr float kLeastGain = 1.5F;  // s
    const Vec2 stream = stop_.has_leanings && self_.row.following > 0 ? stream_around() : Vec2(0.0F);
    uint32_t best = 0;
    float least = kFar;
    for (uint32_t option = 1; option <= stop_.option_count; ++option) {
      const Way way = self_.way_to(option);
      if (way.remaining >= kFar) {
        continue;
      }
      const bool is_own = option == self_.person.preference.option;
      const float time = time_by(option, way.remaining, is_own);
      const float cost = (is_own ? (1 - kLeastShare) * time - kLeastGain : time) +
                         (stop_.has_leanings ? leaning(option, glm::dot(stream, way.direction), is_own) : 0);
      if (cost < least) {
        least = cost;
        best = option;
      }
    }
    return static_cast<uint8_t>(best);
  }

 private:
  /// s; it outweighs any way, and is still taken if there is nothing else.
  static constexpr float kLastResort = 1e5F;

  [[nodiscard]] THRONG_HD const Option& option_of(uint32_t option) const {
    return self_.tables.options[stop_.first_option + option - 1];
  }

  /// s until it would be there, or be called.
  [[nodiscard]] THRONG_HD float time_by(uint32_t option, float length, bool is_own) const {
    const float walk = length / greater(self_.walker.speed(), 0.1F);
    if (const uint32_t index = option_of(option).desk; index != kNone) {
      const Desk& desk = self_.tables.desks.all[index];
      const DeskRound& round = self_.tables.desks.rounds[index];
      const auto others = static_cast<float>(round.inside + round.near + round.busy) -
                          (is_own && self_.person.desk == desk.key ? 1.0F : 0.0F);
      const auto places = static_cast<float>(desk.is_service() ? desk.server_count : desk.capacity);
      const float ahead = positive(others + 1 - places);
      if (desk.is_service()) {
        return walk + ahead * desk.interval + (desk.is_open ? 0 : kLastResort);
      }
      return walk + ahead * self_.leg().wait.mean / greater(places, 1e-3F) +
             (round.room == 0 && !desk.holds ? kLastResort : 0);
    }
    return self_.leg().weighs_queues ? walk + delay_by(option, walk) : walk;
  }

  /// s that the queues on the way add, as route_choice.hpp forecasts them.
  [[nodiscard]] THRONG_HD float delay_by(uint32_t option, float walk) const {
    const SimParams& sim = self_.sim;
    const RouteChoice& tables = sim.route_choice;
    const uint32_t family = field_of(
        sim, self_.leg(),
        shortest_way(self_.leg(), self_.tag, {static_cast<uint8_t>(option), self_.person.preference.body}));
    const float speed = greater(self_.walker.speed(), 0.1F);
    float least = kFar;
    for (const uint32_t index : tables.index.near(self_.position)) {
      const Approach& approach = tables.approaches[index];
      if (approach.family != family || approach.to_go >= kFar) {
        continue;
      }
      if (const float length = sim.navigation.way(approach.field, self_.position).remaining; length < kFar) {
        const float arrival = positive(length - approach.at_line) / speed;
        least = lesser(least, arrival + approach.to_go / speed - walk +
                                  tables.approach_forecasts[index].outlooks[0].delay.at(arrival));
      }
    }
    const uint32_t queue = option_of(option).queue;
    return least < kFar ? least : (queue != kNone ? tables.queue_forecasts[queue].wait.at(walk) : 0);
  }

  /// s that this person adds to an exit. `followed` is the share of those around who are going that way.
  [[nodiscard]] THRONG_HD float leaning(uint32_t option, float followed, bool is_own) const {
    constexpr float kTaste = 2;  // s between two exits that are alike
    constexpr float kShown = 0.3F;
    const auto luck = [&](Purpose purpose) {
      return random_unit(self_.sim.seed, self_.group_key(), purpose, option);
    };
    const bool is_entrance = option == self_.person.entrance;
    const bool is_known = luck(Purpose::knowledge) < option_of(option).known || is_entrance ||
                          (self_.row.following > 0 && (is_own || followed > kShown));
    return (is_known ? 0 : kLastResort) + kTaste * luck(Purpose::taste) -
           (is_entrance ? self_.row.familiarity : 0) - self_.row.following * positive(followed);
  }

  /// The mean direction of those who walk in sight. One of them counts for a half.
  [[nodiscard]] THRONG_HD Vec2 stream_around() const {
    constexpr float kSight = 6;      // m
    constexpr float kWalks = 0.15F;  // m/s
    const SimParams& sim = self_.sim;
    Vec2 sum(0.0F);
    float count = 1;
    for_each_near<feature::kAll2D>(sim, self_.position, kSight, self_.index, NearWalls(),
                                   [&](uint32_t other, Tag, Vec2 offset, float) {
                                     const Velocity theirs = sim.now.velocity[other];
                                     if (length_squared(vector_of<2>(theirs)) > square(kWalks) &&
                                         !is_hidden(sim.walls, sim.edges, self_.position, offset)) {
                                       sum += unpack_pair(theirs.z);
                                       ++count;
                                     }
                                   });
    return sum / count;
  }

  const Attendee& self_;
  const Stop& stop_;
};

}  // namespace throng
