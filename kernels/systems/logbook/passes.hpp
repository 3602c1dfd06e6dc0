// The passes that write the logbook.
#pragma once

#include <numbers>

#include "kernels/systems/walking/field_recipe.hpp"
#include "kernels/systems/walking/maps.hpp"

namespace throng {

/// Runs over particles, and books a sample of each person's time. Of the time on a leg, what the distance
/// covered would have taken at the free speed there is walking. The rest is lost to others, and is queueing.
struct LogPeople {
  static constexpr const char* kLabel = "logbook";
  static constexpr uint32_t kGrain = 1024;
  Span<LogEntry> entries;
  uint32_t alarm;  ///< the first: 1 + a step, or 0

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    if (index >= sim.active()) {
      return;
    }
    const Position position = sim.now.position[index];
    const Velocity velocity = sim.now.velocity[index];
    const CrowdRow& crowd = sim.crowds[position.tag.crowd()];
    const Walker walker = sim.now.walker[index];
    if (position.tag.has_left() || velocity.id >= entries.size || !crowd.walk.enabled ||
        !crowd.has_way_for(walker) || sim.legs[crowd.first_leg + crowd.last_leg_of(walker)].wait.min >= kFar) {
      return;
    }
    LogEntry entry = entries[velocity.id];
    const uint32_t now = static_cast<uint32_t>(sim.clock->step) + 1;
    const bool has_alarm = alarm != 0 && alarm < now;
    if (entry.first == 0 || (has_alarm && entry.first <= alarm)) {
      entry = {now, 0, 0, sim.has_levels() ? sim.atlas.deck_at(vector_of<2>(position)) : 0, {}};
    }
    entry.last = now;
    entry.deck = position.tag.has(Tag::kDead) ? kNone : entry.deck;
    const Person person = sim.agenda != nullptr ? sim.now.person[index] : Person{};
    if (sim.agenda != nullptr && !sim.agenda->rows[position.tag.crowd()].profiles.empty()) {
      entry.profile = sim.agenda->rows[position.tag.crowd()].profiles[person.profile].key;
    }
    const bool is_unaware =
        (has_alarm && person.alarmed == 0 && walker.stage + 1U < 2 * crowd.leg_count) ||
        (walker.stage == 0 && person.alarmed == 0 && crowd.signal.wakes && !position.tag.has(Tag::kAlerted));
    if (is_unaware) {
      ++entry.samples[LogEntry::kBeforeAlarm];
    } else if (walker.stage == 0 || person.doing == Doing::reacting) {
      ++entry.samples[LogEntry::kPremovement];
    } else if (walker.waiting() || person.doing == Doing::served) {
      ++entry.samples[LogEntry::kStaying];
    } else {
      const float walked = share_walked(sim, index, crowd, walker);
      entry.samples[LogEntry::kWalking] += walked;
      entry.samples[LogEntry::kQueueing] += 1 - walked;
    }
    entries[velocity.id] = entry;
  }

 private:
  /// A ride on an escalator or in a lift counts as walking.
  THRONG_HD static float share_walked(const SimParams& sim, uint32_t index, const CrowdRow& crowd,
                                      Walker walker) {
    const Vec2 point = vector_of<2>(sim.now.position[index]);
    const Velocity velocity = sim.now.velocity[index];
    const Vec2 heading = direction_of(unpack_pair(velocity.z));
    const Footing footing = sim.footing_at(point, heading, crowd.walk.speed.mean);
    const float free =
        walker.speed() * footing.factor * (sim.agenda != nullptr ? 1 + sim.now.cue[index].gain : 1);
    if (footing.belt != Vec2(0.0F) || free <= 0 ||
        (sim.has_levels() && sim.atlas.decks[sim.atlas.deck_at(point)].stop != kNone)) {
      return 1;
    }
    return bounded(glm::dot(vector_of<2>(velocity), heading) / free, -1, 1);
  }
};

/// Runs over sources, and keeps for each crowd the most who were due and had found no room to appear.
struct LogBacklogs {
  static constexpr const char* kLabel = "logbook";
  uint32_t* most;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Source& source = sim.sources[index];
    const Ledger& ledger = sim.ledgers[source.crowd];
    if (source.rate > 0 && ledger.owed > 0 && ledger.spawned < source.count) {
      const auto behind = static_cast<uint32_t>(glm::min<double>(ledger.owed, source.count - ledger.spawned));
      most[source.crowd] = glm::max(most[source.crowd], behind);
    }
  }
};

/// m, within which the log counts people. It is wide enough that someone alone on open floor is at level A.
THRONG_HD float log_radius(const Map& layout) { return greater(kWalkRange, 0.75F * layout.cell); }

/// Runs over the cells of `layout`.
struct SurveyFloor {
  static constexpr const char* kLabel = "logbook";
  static constexpr uint32_t kGrain = 256;
  Map layout;
  FloorPatch* patches;

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    constexpr int kPoints = 144;
    constexpr float kGoldenAngle = 2.39996323F;  // rad
    constexpr float kLeastArea = 1.5F;           // m²; one person in a nook is no crowd
    const Vec2 centre = layout.centre_of(index);
    const float radius = log_radius(layout);
    const NearWalls walls(sim.walls, centre);
    const auto is_in_world = [&](Vec2 point) {
      bool inside = true;
      for (int axis = 0; axis < 2; ++axis) {
        inside &= sim.edges.period[axis] > 0 ||
                  (point[axis] >= sim.edges.low[axis] && point[axis] <= sim.edges.high[axis]);
      }
      return inside;
    };
    if (centre.x > sim.edges.high.x || centre.y > sim.edges.high.y ||
        (sim.has_levels() && sim.atlas.ghost_at(centre) != kNone)) {
      patches[index] = {};
      return;
    }
    const bool is_open =
        walls.distance() > radius && is_in_world(centre - radius) && is_in_world(centre + radius);
    int seen = is_open ? kPoints : 0;
    for (int point = 0; point < kPoints && !is_open; ++point) {
      const float angle = std::fmod(kGoldenAngle * static_cast<float>(point), 2 * std::numbers::pi_v<float>);
      const Vec2 way = radius * std::sqrt((static_cast<float>(point) + 0.5F) / kPoints) *
                       Vec2(std::cos(angle), std::sin(angle));
      seen += is_in_world(centre + way) && !walls.hide(way) ? 1 : 0;
    }
    const bool is_stair = sim.marks.footing_at(centre, Vec2(0.0F), kUsualSpeed).steps != 1 ||
                          (sim.has_levels() && steps_of(sim.atlas.decks[sim.atlas.deck_at(centre)]) != 0);
    patches[index] = {
        greater(std::numbers::pi_v<float> * square(radius) * static_cast<float>(seen) / kPoints, kLeastArea),
        is_stair ? 1U : 0U};
  }
};

/// Runs over the cells of `layout`. The density is the people in sight over the floor in sight, so it is as
/// true on a stair as in a hall.
struct LogDensities {
  static constexpr const char* kLabel = "logbook";
  static constexpr uint32_t kGrain = 1024;
  Map layout;
  Thresholds thresholds;
  const FloorPatch* patches;
  LogCell* cells;
  int64_t* people_time;  ///< for each scale and level: sums of LogCell::density

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    const Vec2 centre = layout.centre_of(index);
    const float radius = log_radius(layout);
    LogCell& cell = cells[index];
    const FloorPatch patch = patches[index];
    const bool is_near_portal = sim.has_levels() && !sim.atlas.index.near(centre).empty();
    if (sim.clock->halt != Halt::none || patch.area == 0 ||
        (cell.density == 0 && !is_near_portal && is_deserted<feature::kAll2D>(sim, centre, radius))) {
      return;
    }
    float people = 0;
    for_each_near<feature::kAll2D>(
        sim, centre, radius, kNone, NearWalls(sim.walls, centre),
        [&](uint32_t, Tag tag, Vec2, float) { people += sim.crowds[tag.crowd()].walk.enabled ? 1 : 0; });
    const float density = people / patch.area;
    const auto units = static_cast<uint16_t>(lesser(density * LogCell::kUnits + 0.5F, 0xFFFF));
    cell.density = units;
    if (units == 0) {
      return;
    }
    cell.peak = units > cell.peak ? units : cell.peak;
    for (uint32_t threshold = 0; threshold < Thresholds::kAll; ++threshold) {
      if (density > thresholds.densities[threshold] && cell.above[threshold] < 0xFFFF) {
        ++cell.above[threshold];
      }
    }
    add_time(patch.is_stair != 0 ? Scale::stairs : Scale::walkway, density, units);
    if (patch.is_stair == 0) {
      add_time(Scale::queue, density, units);
    }
  }

 private:
  THRONG_HD void add_time(Scale scale, float density, int64_t units) const {
    uint32_t level = 0;
    while (level < 5 && density > thresholds.densities[Thresholds::end_of(scale, level)]) {
      ++level;
    }
    atomic_add_together(people_time[6 * static_cast<uint32_t>(scale) + level], units);
  }
};

/// Runs over blocks of cells, after LogDensities.
struct LogCourses {
  static constexpr const char* kLabel = "logbook";
  glm::ivec2 size;  ///< cells
  const LogCell* cells;
  DensityCourse* courses;
  uint32_t bin;
  bool doubles;  ///< the stretches, from this sample on

  THRONG_HD void operator()(const SimParams& sim, uint32_t index) const {
    constexpr int kSide = DensityCourse::kSide;
    constexpr uint32_t kBins = DensityCourse::kBins;
    if (sim.clock->halt != Halt::none) {
      return;
    }
    uint8_t* peaks = courses[index].peaks;
    for (size_t own = 0; own < kBins && doubles; ++own) {
      peaks[own] = 2 * own < kBins ? glm::max(peaks[2 * own], peaks[2 * own + 1]) : 0;
    }
    const int across = (size.x + kSide - 1) / kSide;
    const glm::ivec2 first = kSide * glm::ivec2(index % across, index / across);
    uint32_t most = 0;
    for (int y = first.y; y < glm::min(first.y + kSide, size.y); ++y) {
      for (int x = first.x; x < glm::min(first.x + kSide, size.x); ++x) {
        most = glm::max<uint32_t>(most, cells[y * size.x + x].density);
      }
    }
    const float units = static_cast<float>(most) * (DensityCourse::kUnits / LogCell::kUnits) + 0.5F;
    peaks[bin] = glm::max(peaks[bin], static_cast<uint8_t>(lesser(units, 255)));
  }
};

using LogbookPasses = PassList<LogPeople, LogBacklogs, SurveyFloor, LogDensities, LogCourses>;

}  // namespace throng
