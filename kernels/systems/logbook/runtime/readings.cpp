#include "kernels/systems/logbook/runtime/readings.hpp"

#include <fmt/format.h>

#include <numeric>

#include "kernels/systems/walking/maps.hpp"

namespace throng {
namespace {

/// The value that this share of `total` do not exceed. Those beyond `sorted` have none yet.
std::optional<double> value_of_share(const std::vector<double>& sorted, double share, size_t total) {
  const auto rank = static_cast<size_t>(std::ceil(share * static_cast<double>(total) - 1e-9));
  return rank > 0 && rank <= sorted.size() ? std::optional(sorted[rank - 1]) : std::nullopt;
}

/// Some people's times, in s.
struct Party {
  std::vector<double> exits;
  std::vector<double> queueing;
  std::array<double, LogEntry::kUses> sums = {};
  size_t to_come = 0;

  void add(const LogEntry& entry, std::optional<double> exit, double interval) {
    if (exit) {
      exits.push_back(*exit);
    }
    queueing.push_back(std::max(entry.samples[LogEntry::kQueueing] * interval, 0.0));
    for (size_t use = 0; use < sums.size(); ++use) {
      sums[use] += entry.samples[use] * interval;
    }
  }

  /// `others` never get out.
  [[nodiscard]] std::optional<double> time_of(double share, size_t others = 0) const {
    return value_of_share(exits, share, queueing.size() + to_come + others);
  }

  EgressFigures figures(const std::string& name) {
    std::ranges::sort(exits);
    std::ranges::sort(queueing);
    const double people = std::max<double>(static_cast<double>(queueing.size()), 1);
    return {name,
            static_cast<uint32_t>(queueing.size()),
            static_cast<uint32_t>(exits.size()),
            time_of(1),
            time_of(0.95),
            time_of(0.99),
            sums[LogEntry::kBeforeAlarm] / people,
            sums[LogEntry::kPremovement] / people,
            sums[LogEntry::kWalking] / people,
            sums[LogEntry::kQueueing] / people,
            sums[LogEntry::kStaying] / people,
            queueing.empty() ? 0 : queueing.back()};
  }
};

/// Those who were still there at the first alarm, or without one all. Returns them as one party.
Party read_entries(const CompiledScene& scene, const std::vector<LogEntry>& entries, Summary& summary) {
  const Settings& settings = scene.scenario.settings();
  const uint32_t alarm = scene.agenda.first_alarm;
  const uint64_t period = scene.sample_steps();
  const double interval = static_cast<double>(period) * settings.time_step;
  summary.egress_start = alarm > 0 ? (alarm - 1) * settings.time_step : 0;
  const double end = summary.egress_time.value_or(summary.time) - summary.egress_start;
  Party all;
  std::map<uint32_t, Party> by_profile;
  std::map<std::string, Party> by_storey;
  const Building* building = scene.scenario.building().get();
  uint32_t last_seen = 0;
  std::ranges::for_each(entries, [&](const LogEntry& entry) { last_seen = std::max(last_seen, entry.last); });
  for (const LogEntry& entry : entries) {
    if (entry.last <= alarm) {
      continue;
    }
    std::optional<double> exit;
    if (entry.deck != kNone && (summary.egress_time || entry.last - 1 + period <= summary.steps)) {
      // Half way to the first sample that it was missing from, but the very last one's time is known.
      const double time = (entry.last - 1) * settings.time_step + interval / 2 - summary.egress_start;
      exit = summary.egress_time && entry.last == last_seen ? end : std::min(time, end);
    }
    all.add(entry, exit, interval);
    by_profile[entry.profile].add(entry, exit, interval);
    if (building != nullptr && entry.deck < building->decks.size()) {
      by_storey[building->decks[entry.deck].name].add(entry, exit, interval);
    }
  }
  for (size_t crowd = 0; crowd < settings.crowds.size(); ++crowd) {
    if (const Crowd& given = settings.crowds[crowd];
        given.walk.enabled && given.walk.goal && given.spawn.over_time()) {
      all.to_come += given.size() - std::min(given.size(), summary.crowds[crowd].spawned);
    }
  }
  if (all.queueing.empty()) {
    return all;
  }
  summary.egress = all.figures("");
  for (const std::string& name : scene.profile_names) {
    if (const auto found = by_profile.find(static_cast<uint32_t>(hash_of(name))); found != by_profile.end()) {
      summary.by_profile.push_back(found->second.figures(name));
    }
  }
  for (const std::vector<std::string>& names :
       {settings.levels.names(), settings.links.names(), settings.lifts.names()}) {
    for (const std::string& name : names) {
      if (const auto found = by_storey.find(name); found != by_storey.end()) {
        summary.by_storey.push_back(found->second.figures(name));
      }
    }
  }
  return all;
}

/// The worst level that a cell has been at or beyond for 10 s in all, from 0 for A.
uint32_t lasting_level(const FloorLog& log, const LogCell& cell, Scale scale) {
  constexpr double kLasting = 10;  // s
  uint32_t level = 0;
  while (level < 5 && cell.above[Thresholds::end_of(scale, level)] * log.interval >= kLasting - 1e-6) {
    ++level;
  }
  return level;
}

class Examiner {
 public:
  Examiner(const CompiledScene& scene, const FloorLog& floor, const Party& all, Summary& summary)
      : scene_(scene), floor_(floor), all_(all), summary_(summary) {}

  /// Adds its figures to the summary, and what stands in the way of a pass to the warnings.
  void examine(const std::string& name, const Limit& limit) {
    name_ = name;
    CriterionFigures figures = limit.density ? density(limit) : time(limit);
    figures.name = name;
    // What only grows has failed once it is over its limit, and has passed once the run is over.
    const bool is_over = summary_.egress_time || (is_at_end() && !is_cut_short());
    if (figures.value && (*figures.value > figures.limit + 1e-9 || limit.egress_time || is_over)) {
      figures.passes = *figures.value <= figures.limit + 1e-9;
    } else if (limit.egress_time && (summary_.time - summary_.egress_start > figures.limit ||
                                     summary_.status == Status::stalled || summary_.egress_time)) {
      figures.passes = all_.queueing.empty() ? std::nullopt : std::optional(false);
    }
    if (limit.waiting_time && figures.passes == true && might_have_waited_longer(limit)) {
      figures.passes.reset();
    }
    summary_.criteria.push_back(figures);
  }

 private:
  void warn(const std::string& doubt) {
    summary_.warnings.push_back(fmt::format("criteria.{}: {}", name_, doubt));
  }

  /// The people whom the log leaves out, since they have nowhere to leave by.
  [[nodiscard]] size_t count_without_goal(const Limit& limit) {
    size_t people = 0;
    const Settings& settings = scene_.scenario.settings();
    for (size_t index = 0; index < settings.crowds.size(); ++index) {
      const Crowd& crowd = settings.crowds[index];
      const uint32_t left = summary_.crowds[index].alive;
      if (crowd.walk.enabled && !crowd.walk.goal && left > 0 &&
          std::ranges::count(limit.staying, crowd.name) == 0) {
        people += left;
        warn(fmt::format(
            R"(the {} of "{}" have no goal, and count as not out. If they need not leave, name their crowd in `staying`)",
            left, crowd.name));
      }
    }
    return people;
  }

  /// Those that the limit is about.
  [[nodiscard]] std::vector<const DeskFigures*> desks_of(const Limit& limit) const {
    std::vector<const DeskFigures*> found;
    for (const std::vector<DeskFigures>* desks : {&summary_.services, &summary_.capacities}) {
      for (const DeskFigures& desk : *desks) {
        if (desk.has_waits &&
            (limit.service + limit.zone == desk.name || (limit.service.empty() && limit.zone.empty()))) {
          found.push_back(&desk);
        }
      }
    }
    return found;
  }

  /// An alarm ends the waits of those in a queue. They would have gone on until the service had got through
  /// them all.
  [[nodiscard]] bool might_have_waited_longer(const Limit& limit) {
    bool might = false;
    for (const DeskFigures* figures : desks_of(limit)) {
      const DeskTables& desks = *scene_.agenda.desks;
      const Desk& desk = desks.all[std::ranges::find(desks.names, figures->name) - desks.names.begin()];
      DeskFigures uncut = *figures;
      uncut.longest_wait +=
          figures->unserved * (desk.is_service() && desk.is_open ? double{desk.interval} : double{kFar});
      if (uncut.wait_of(limit.share, figures->unserved) > limit.waiting_time) {
        might = true;
        warn(fmt::format(
            R"(the alarm sent {} away from the queue of "{}", and they might have waited longer than the limit)",
            figures->unserved, figures->name));
      }
    }
    return might;
  }

  [[nodiscard]] bool is_at_end() const {
    const Settings& settings = scene_.scenario.settings();
    return summary_.status == Status::emptied ||
           (summary_.status == Status::finished && summary_.steps >= settings.step_at(settings.duration));
  }
  /// A study of the way in may end with all inside, but an evacuation that is cut short proves nothing.
  [[nodiscard]] bool is_cut_short() const {
    const Settings& settings = scene_.scenario.settings();
    const auto is_waiting = [](const DeskFigures& desk) { return desk.waiting > 0; };
    const auto only_leaves = [](const Crowd& crowd) { return crowd.walk.goal && crowd.walk.route.empty(); };
    return std::ranges::any_of(summary_.services, is_waiting) ||
           std::ranges::any_of(summary_.capacities, is_waiting) || all_.to_come > 0 ||
           scene_.agenda.first_alarm > 0 || std::ranges::any_of(settings.crowds, only_leaves);
  }

  [[nodiscard]] CriterionFigures density(const Limit& limit) {
    const auto* const thresholds = floor_.thresholds.densities;
    const auto slot =
        std::find(thresholds + Thresholds::kFruin, thresholds + Thresholds::kAll, *limit.density) - thresholds;
    const Places& places = *scene_.places;
    const auto region_of = [&](const std::string& zone) {
      return &places.zones[scene_.scenario.settings().zones.index_of(zone)].region;
    };
    const Region* inside = limit.zone.empty() ? nullptr : region_of(limit.zone);
    std::vector<const Region*> outside(limit.outside.size());
    std::ranges::transform(limit.outside, outside.begin(), region_of);
    const Span<const Segment> edges{places.edges.data(), static_cast<uint32_t>(places.edges.size())};
    std::optional<double> longest;
    std::optional<double> peak;
    for (uint32_t index = 0; index < floor_.cells.size(); ++index) {
      const LogCell& cell = floor_.cells[index];
      const auto holds_centre = [&](const Region* region) {
        return region->contains(edges, floor_.layout.centre_of(index));
      };
      const auto holds_cell = [&](const Region* region) {
        return region->is_within(edges, floor_.layout.centre_of(index), floor_.layout.cell / 2);
      };
      if ((cell.peak > 0 || !peak) && floor_.patches[index].area > 0 &&
          (inside == nullptr || holds_cell(inside)) && std::ranges::none_of(outside, holds_centre)) {
        longest = std::max(longest.value_or(0), cell.above[slot] * floor_.interval);
        peak = std::max<double>(peak.value_or(0), cell.peak / LogCell::kUnits);
      }
    }
    if (!peak) {
      warn("applies to no part of the floor");
    }
    return limit.duration > 0 ? CriterionFigures{"", "s", limit.duration, longest, {}}
                              : CriterionFigures{"", "1/m²", json_number(*limit.density), peak, {}};
  }

  [[nodiscard]] CriterionFigures time(const Limit& limit) {
    if (limit.egress_time) {
      return {"", "s", *limit.egress_time, all_.time_of(limit.share, count_without_goal(limit)), {}};
    }
    if (limit.queueing_time) {
      return {
          "", "s", *limit.queueing_time, value_of_share(all_.queueing, limit.share, all_.queueing.size()), {}};
    }
    std::optional<double> longest;
    for (const DeskFigures* desk : desks_of(limit)) {
      // Those who were never called count as having waited longest.
      longest = std::max(longest, desk->wait_of(limit.share, desk->unserved + desk->waiting));
    }
    return {"", "s", limit.waiting_time.value_or(0), longest, {}};
  }

  const CompiledScene& scene_;
  const FloorLog& floor_;
  const Party& all_;
  Summary& summary_;
  std::string name_;  ///< of the criterion in hand
};

}  // namespace

Thresholds thresholds_of(const Settings& settings) {
  constexpr std::array kRoom = {3.25F, 2.32F, 1.86F, 1.39F, 1.21F, 0.93F,
                                0.65F, 0.46F, 0.37F, 0.28F, 0.19F};  // m²
  std::vector<float> densities;
  std::ranges::transform(kRoom, std::back_inserter(densities), [](float room) { return 1 / room; });
  const auto add = [&](float density) {
    if (std::count(densities.begin() + kRoom.size(), densities.end(), density) == 0) {
      densities.push_back(density);
    }
  };
  for (const auto& [name, limit] : settings.criteria) {
    if (limit.density) {
      add(*limit.density);
    }
  }
  add(kCrowdedDensity);
  densities.resize(Thresholds::kAll, kFar);
  Thresholds thresholds{};
  std::ranges::copy(densities, thresholds.densities);
  return thresholds;
}

uint64_t stretch_at(uint64_t sample) { return std::bit_ceil(sample / DensityCourse::kBins + 1); }

CrowdingMaps FloorLog::maps() const {
  CrowdingMaps maps{layout, {}, {}, {}};
  for (size_t index = 0; index < cells.size(); ++index) {
    const LogCell& cell = cells[index];
    const Scale scale = patches[index].is_stair != 0 ? Scale::stairs : Scale::walkway;
    maps.peak_density.push_back(static_cast<float>(cell.peak) / LogCell::kUnits);
    maps.crowded_time.push_back(static_cast<float>(cell.above[Thresholds::kFruin] * interval));
    maps.service_level.push_back(cell.peak > 0 ? static_cast<float>(lasting_level(*this, cell, scale) + 1) : 0);
  }
  return maps;
}

CrowdingFigures FloorLog::figures(const CompiledScene& scene) const {
  constexpr size_t kMostPlaces = 5;
  const float apart = std::max(6.0F, 4 * layout.cell);  // m
  CrowdingFigures figures;
  figures.density = json_number(thresholds.densities[Thresholds::kFruin]);
  const std::array scales = {&figures.walkway, &figures.stairs, &figures.queue};
  std::vector<uint32_t> used;
  for (uint32_t index = 0; index < cells.size(); ++index) {
    if (cells[index].peak == 0) {
      continue;
    }
    used.push_back(index);
    figures.peak_density = std::max<double>(figures.peak_density, cells[index].peak / LogCell::kUnits);
    figures.crowded_time = std::max(figures.crowded_time, cells[index].above[Thresholds::kFruin] * interval);
    for (const Scale scale : {Scale::walkway, Scale::stairs, Scale::queue}) {
      if ((scale == Scale::stairs) == (patches[index].is_stair != 0)) {
        scales[static_cast<size_t>(scale)]->area[lasting_level(*this, cells[index], scale)] +=
            square(layout.cell);
      }
    }
  }
  for (size_t index = 0; index < people_time.size(); ++index) {
    scales[index / 6]->time[index % 6] =
        static_cast<double>(people_time[index]) / LogCell::kUnits * square(layout.cell) * interval;
  }
  while (!used.empty() && figures.places.size() < kMostPlaces) {
    const uint32_t worst = std::ranges::max(used, {}, [&](uint32_t index) {
      return std::pair(cells[index].above[Thresholds::kFruin], cells[index].peak);
    });
    const Vec2 centre = layout.centre_of(worst);
    const glm::ivec2 block = glm::ivec2(worst % layout.size.x, worst / layout.size.x) / DensityCourse::kSide;
    const DensityCourse course =
        course_of(block.y * ((layout.size.x + DensityCourse::kSide - 1) / DensityCourse::kSide) + block.x);
    const auto [at, level] = scene.spot_of(centre);
    const uint64_t stretch = stretch_at(samples);
    CrowdedPlace& place =
        figures.places.emplace_back(CrowdedPlace{at,
                                                 level,
                                                 0,
                                                 cells[worst].above[Thresholds::kFruin] * interval,
                                                 static_cast<double>(stretch) * interval,
                                                 {}});
    std::ranges::transform(std::span(course.peaks).first(samples / stretch + 1),
                           std::back_inserter(place.course),
                           [](uint8_t peak) { return static_cast<float>(peak) / DensityCourse::kUnits; });
    place.peak_density = std::ranges::max(place.course);
    std::erase_if(used, [&](uint32_t index) { return glm::distance(layout.centre_of(index), centre) < apart; });
  }
  return figures;
}

void read_logbook(const CompiledScene& scene, const std::vector<LogEntry>& entries, const FloorLog& floor,
                  Summary& summary) {
  const Party all = read_entries(scene, entries, summary);
  summary.crowding = floor.figures(scene);
  Examiner examiner(scene, floor, all, summary);
  for (const auto& [name, limit] : scene.scenario.settings().criteria) {
    examiner.examine(name, limit);
  }
}

}  // namespace throng
