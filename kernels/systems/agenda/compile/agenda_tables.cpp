#include "kernels/systems/agenda/compile/agenda_tables.hpp"

#include <fmt/format.h>

#include "compile/compiled_scene.hpp"
#include "compile/crowd_keys.hpp"

namespace throng {
namespace {

class AgendaBuilder {
 public:
  AgendaBuilder(const CompiledScene& scene, AgendaLists& lists)
      : scene_(scene), settings_(scene.scenario.settings()), lists_(lists) {}

  void add_crowds(const AgendaLists* earlier) {
    const bool has_alarm = settings_.has_alarm();
    const bool any_groups =
        std::ranges::any_of(settings_.crowds, [](const Crowd& crowd) { return !crowd.groups.empty(); });
    const std::vector<uint32_t> salts =
        any_groups ? first_keys_of(scene_.scenario) : std::vector<uint32_t>(settings_.crowds.size());
    lists_.rosters.resize(settings_.crowds.size());
    for (uint32_t index = 0; index < settings_.crowds.size(); ++index) {
      const Crowd& crowd = settings_.crowds[index];
      const Walk& walk = crowd.walk;
      AgendaRow& row = lists_.rows.emplace_back();
      row.premovement = walk.premovement;
      row.salt = salts[index];
      row.familiarity = walk.bonus_for_entrance();
      row.following = walk.following;
      row.has_goal = walk.enabled && walk.goal;
      row.awaits_alarm = has_alarm && row.has_goal && walk.route.empty() && !crowd.spawn.over_time();
      row.starts_alarmed = !has_alarm && walk.route.empty() && walk.premovement.max > 0;
      row.enters_nearby = walk.came_in_by.empty() && crowd.spawn.over_time();
      add_roster(index,
                 earlier != nullptr && index < earlier->rosters.size() ? &earlier->rosters[index] : nullptr);
      if (walk.enabled) {
        add_stops(index);
        remark_on(crowd, has_alarm);
        remark_on_mix(index);
      }
    }
  }

  void add_venues() {
    std::vector<IndexTables::Item> boxes;
    std::vector<uint32_t> watched;
    for (uint32_t index = 0; index < settings_.zones.size(); ++index) {
      const auto& [name, zone] = settings_.zones[index];
      const Region& region = scene_.places->zones[index].region;
      Venue& venue = lists_.venues.emplace_back();
      venue.alarm = time_of(zone.alarm);
      venue.desk = zone.capacity ? desk_of(name) : kNone;
      venue.area = area_of(region);
      if (zone.stage) {
        venue.stage = {Vec2(scene_.laid(zone.stage->line[0], zone.level)),
                       Vec2(scene_.laid(zone.stage->line[1], zone.level))};
        venue.front_density = zone.stage->density;
        venue.depth = zone.stage->depth;
      }
      if (zone.smoke) {
        venue.extinction = zone.smoke->extinction;
        venue.smoke_start = static_cast<float>(zone.smoke->start);
        venue.smoke_over = static_cast<float>(zone.smoke->over);
      }
      if ((zone.alarm || zone.capacity || zone.smoke) && region.edge_count > 0) {
        boxes.push_back({{region.low, region.high}, true});
        watched.push_back(index);
      }
    }
    constexpr float kReach = 4;  // m
    lists_.watched = IndexTables(boxes, Vec2(scene_.params.edges.low), Vec2(scene_.params.edges.high), kReach);
    std::ranges::for_each(lists_.watched.items, [&](uint32_t& item) { item = watched[item]; });
  }

  /// A door that stays shut is a wall to a queue.
  void remark_on_queues() {
    const DeskTables& desks = *lists_.desks;
    for (const auto& [name, door] : settings_.doors) {
      if (door.open || settings_.services.empty() || opens_in_the_end(settings_, name)) {
        continue;
      }
      const Segment line{scene_.laid(door.line[0], door.level), scene_.laid(door.line[1], door.level)};
      for (size_t index = 0; index < settings_.services.size(); ++index) {
        const auto points =
            std::span(desks.points).subspan(desks.all[index].first_point, desks.all[index].point_count);
        const auto crosses = [&](QueuePoint from, QueuePoint to) {
          return line.crossed_between(from.at, to.at);
        };
        if (std::ranges::adjacent_find(points, crosses) != points.end()) {
          lists_.warnings.push_back(fmt::format(
              R"(services.{}.queue: goes through the door "{}", which is shut)", desks.names[index], name));
        }
      }
    }
  }

  /// People get past each other in an audience only while it has room to spare.
  void remark_on_audiences() {
    constexpr double kMostOfFront = 0.85;
    for (size_t index = 0; index < lists_.venues.size(); ++index) {
      const auto& [name, zone] = settings_.zones[index];
      if (!zone.stage || zone.capacity) {
        continue;
      }
      std::map<double, double> audiences;  // by the time until which they stay
      double people = 0;
      for (const Crowd& crowd : settings_.crowds) {
        for (const Destination& stop : crowd.walk.route) {
          if (stop.until && stop.zones == std::vector{name}) {
            people = std::max(people, audiences[*stop.until] += double{stop.chance} * crowd.size());
          }
        }
      }
      if (const double density = people / lists_.venues[index].area;
          density > kMostOfFront * zone.stage->density) {
        lists_.warnings.push_back(
            fmt::format("zones.{}: its audience of {:.0f} needs {:.2g} per m² throughout, so the last to come "
                        "will be packed where they enter",
                        name, people, density));
      }
    }
  }

  void add_alarms() {
    lists_.alarm = time_of(settings_.world.alarm);
    lists_.first_alarm = time_of(settings_.first_alarm());
    if (const Building* building = scene_.scenario.building().get();
        building != nullptr && std::ranges::any_of(settings_.levels, [](const auto& level) {
          return level.second.alarm.has_value();
        })) {
      const auto alarm_of = [&](const std::string& level) {
        return settings_.levels.has(level) ? time_of(settings_.levels(level).alarm) : 0;
      };
      for (const DeckPlan& deck : building->decks) {
        const LevelLink* link = deck.link != kNone ? &building->links[deck.link].given : nullptr;
        // Less 1, so that "never" is the latest.
        lists_.deck_alarms.push_back(
            link == nullptr ? alarm_of(deck.name)
                            : std::min(alarm_of(link->from.level) - 1, alarm_of(link->to.level) - 1) + 1);
      }
    }
    std::multimap<uint32_t, BeaconRow> sirens;
    const BeaconRow* row = scene_.beacons.rows.data();
    for (const auto& [name, beacon] : settings_.beacons) {
      if (beacon.on && beacon.alarm) {
        sirens.emplace(time_of(beacon.alarm), *row);
      }
      row += beacon.on ? 1 : 0;
    }
    for (const auto& [alarm, siren] : sirens) {
      lists_.siren_alarms.push_back(alarm);
      lists_.sirens.push_back(siren);
    }
  }

 private:
  /// As a Person counts it.
  [[nodiscard]] uint32_t time_of(std::optional<double> seconds) const {
    return seconds ? static_cast<uint32_t>(std::min<uint64_t>(settings_.step_at(*seconds), kNone - 1)) + 1 : 0;
  }

  [[nodiscard]] uint32_t desk_of(const std::string& name) const {
    const std::vector<std::string>& names = lists_.desks->names;
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? static_cast<uint32_t>(found - names.begin()) : kNone;
  }

  [[nodiscard]] float area_of(const Region& region) const {
    float twice = 0;
    for (const Segment& edge : std::span(scene_.places->edges).subspan(region.first_edge, region.edge_count)) {
      twice += cross(edge.a - region.low, edge.b - region.low);
    }
    return std::max(std::fabs(twice) / 2, 0.1F);
  }

  void add_roster(uint32_t index, const Cached<std::vector<Member>, std::vector<Document>>* earlier) {
    const Crowd& crowd = settings_.crowds[index];
    const std::vector<MixPart>& mix = scene_.mixes[index];
    const Document& parts = scene_.scenario.parts();
    const Document& given = parts["crowds"].part(index);
    lists_.rosters[index].renew(
        earlier,
        {given["mix"], given["groups"], parts["profiles"],
         Document(Json{crowd.size(), crowd.walk.enabled, crowd.radius.min, crowd.radius.max})},
        [&] { return roster_of(crowd, mix); });
    AgendaRow& row = lists_.rows.back();
    row.roster.size = static_cast<uint32_t>(lists_.rosters[index]->size());
    row.profiles.size = static_cast<uint32_t>(mix.size());
    row.first_mate = lists_.mates;
    row.mate_count = crowd.groups.empty() ? 0 : crowd.size() + kLargestGroup;
    lists_.mates += row.mate_count;
    const std::vector<BodyClass> classes = body_classes_of(mix, crowd.radius);
    double share = 0;
    for (const MixPart& part : mix) {
      const float flat = std::max(part.speed.mean, 0.01F);
      const auto over_usual = [&](std::optional<float> own, float usual) {
        return own ? *own / flat * kUsualSpeed / usual : 1;
      };
      share += part.share;
      lists_.profiles.push_back({part.speed, part.radius, over_usual(part.speed_up, Stairs().speed_up),
                                 over_usual(part.speed_down, Stairs().speed_down),
                                 part.speed_on_ramps.value_or(0) / flat, static_cast<float>(share),
                                 body_of(part, classes),
                                 static_cast<uint32_t>(std::ranges::find(scene_.profile_names, part.name) -
                                                       scene_.profile_names.begin()),
                                 static_cast<uint32_t>(hash_of(part.name)),
                                 classes[body_of(part, classes) - 1].avoids, part.lift_area});
    }
  }

  /// The forecast at the end of a way to this zone of the tables, or kNone.
  [[nodiscard]] uint32_t queue_at(uint32_t zone) const {
    const ApproachGraph& graph = scene_.fields->graph;
    for (size_t approach = 0; approach < graph.approaches.size(); ++approach) {
      if (graph.approaches[approach].ends &&
          scene_.routes.zones_of(
              scene_.routes.goals[graph.reaches[approach].goal])[graph.reaches[approach].zone] == zone) {
        return graph.approaches[approach].queue;
      }
    }
    return kNone;
  }

  void add_stop(const Destination& destination, const Walk* leanings) {
    const Leg& leg = scene_.routes.legs[lists_.stops.size()];
    const bool is_split = leg.choice_count > leg.bodies;
    lists_.stops.push_back({static_cast<uint32_t>(lists_.options.size()),
                            static_cast<uint32_t>(destination.zones.size()), time_of(destination.until),
                            destination.chance, is_split, is_split && leanings != nullptr});
    float entered = 0;
    for (size_t option = 0; option < destination.zones.size(); ++option) {
      const std::string& name = destination.zones[option];
      const Goal& goal =
          scene_.routes
              .goals[scene_.routes.choices[leg.first_choice + (is_split ? (option + 1) * leg.bodies : 0)]];
      const uint32_t zone = scene_.routes.zones_of(goal).front();
      const bool is_exit = zone >= settings_.zones.size() && !settings_.services.has(name);
      entered += leanings != nullptr && leanings->came_in_by.has(name) ? leanings->came_in_by(name) : 0;
      lists_.options.push_back(
          {is_exit ? kNone : desk_of(name), is_split && leg.weighs_queues ? queue_at(zone) : kNone,
           leanings != nullptr && leanings->knows.has(name) ? leanings->knows(name) : 1, entered});
    }
    for (Option& option : std::span(lists_.options).last(destination.zones.size())) {
      option.entered_up_to /= entered > 0 ? entered : 1;
    }
  }

  void add_stops(uint32_t index) {
    const Walk& walk = settings_.crowds[index].walk;
    std::ranges::for_each(walk.route, [&](const Destination& stop) { add_stop(stop, nullptr); });
    if (walk.goal) {
      add_stop(*walk.goal, walk.has_leanings() ? &walk : nullptr);
    }
    std::ranges::for_each(walk.other_goals, [&](const Destination& goal) { add_stop(goal, nullptr); });
  }

  void remark_on_mix(uint32_t index) {
    const Crowd& crowd = settings_.crowds[index];
    const std::vector<Member>& roster = *lists_.rosters[index];
    const std::span members = std::span(roster).first(std::min<size_t>(roster.size(), crowd.size()));
    for (size_t profile = 0; profile < scene_.mixes[index].size() && !members.empty(); ++profile) {
      const MixPart& part = scene_.mixes[index][profile];
      if (part.share > 0 && crowd.mix.has(part.name) &&
          std::ranges::find(members, profile, &Member::profile) == members.end()) {
        lists_.warnings.push_back(
            fmt::format(R"(crowds.{}.mix: a share of {:.3g} among {} people gives nobody the profile "{}")",
                        crowd.name, part.share, crowd.size(), part.name));
      }
    }
  }

  void remark_on(const Crowd& crowd, bool has_alarm) {
    const Walk& walk = crowd.walk;
    const auto warn = [&](const std::string& key, const std::string& doubt) {
      lists_.warnings.push_back(fmt::format("crowds.{}.walk.{}: {}", crowd.name, key, doubt));
    };
    if (!has_alarm && !walk.route.empty() && walk.premovement.max > 0) {
      warn("premovement", "has no effect, since the scene has no alarm");
    }
    if (has_alarm && !walk.goal) {
      warn("goal", "is missing, so these people stay after the alarm");
    }
    for (const std::string& name :
         walk.goal&& walk.goal->wait.max == 0 ? walk.goal->zones : std::vector<std::string>()) {
      if (settings_.zones(name).capacity) {
        warn("goal",
             fmt::format("people leave by \"{}\" at once, so its capacity holds none of them back", name));
      }
    }
  }

  const CompiledScene& scene_;
  const Settings& settings_;
  AgendaLists& lists_;
};

}  // namespace

AgendaLists::AgendaLists(const CompiledScene& scene, const AgendaLists* earlier) {
  const Document& parts = scene.scenario.parts();
  desks.renew(earlier != nullptr ? &earlier->desks : nullptr,
              {{parts["services"], parts["zones"]}, scene.places.value},
              [&] { return DeskTables(scene.scenario, scene.invariants.origin, *scene.places); });
  if (!scene.uses(feature::kAgenda)) {
    return;
  }
  AgendaBuilder builder(scene, *this);
  builder.add_crowds(earlier);
  builder.add_venues();
  builder.add_alarms();
  builder.remark_on_queues();
  builder.remark_on_audiences();
}

const MixPart* AgendaLists::profile_of(const CompiledScene& scene, uint32_t crowd, uint32_t member) const {
  const std::vector<MixPart>& mix = scene.mixes[crowd];
  return mix.empty() ? nullptr : &mix[(*rosters[crowd])[member % rosters[crowd]->size()].profile];
}

}  // namespace throng
