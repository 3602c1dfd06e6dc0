#include "scenario/cues.hpp"

#include <algorithm>
#include <set>

#include "scenario/crowd.hpp"
#include "scenario/events.hpp"

namespace throng {
namespace {

std::string orders_path(const std::string& crowd) { return "crowds." + crowd + ".orders"; }

bool lies_in(const std::string& path, const std::string& whole) {
  return path == whole || path.starts_with(whole + ".");
}

/// In the order in which they act, each with its step.
std::vector<std::pair<uint64_t, Json>> by_step(const Settings& settings, const Document& list) {
  std::vector<std::pair<uint64_t, Json>> cues;
  for (const Json& cue : list.json()) {
    const Json at = cue.value("at", Json());
    cues.emplace_back(settings.step_at(at.is_number() ? at.get<double>() : 0), cue);
  }
  std::ranges::stable_sort(cues, {}, &std::pair<uint64_t, Json>::first);
  return cues;
}

uint64_t first_difference(const Settings& settings, const Document& one, const Document& other) {
  if (one == other) {
    return UINT64_MAX;
  }
  const auto ones = by_step(settings, one);
  const auto others = by_step(settings, other);
  const auto [own, theirs] = std::ranges::mismatch(ones, others);
  return std::min(own != ones.end() ? own->first : UINT64_MAX,
                  theirs != others.end() ? theirs->first : UINT64_MAX);
}

/// What a run knows of its events from the start: whether an alarm will come, and which doors will open.
auto foreknowledge_of(const Settings& settings) {
  std::map<std::string, bool> doors;
  std::vector<Event> events(settings.events.begin(), settings.events.end());
  std::ranges::stable_sort(events, {}, &Event::at);
  for (const Event& event : events) {
    if (event.set.starts_with("doors.") && event.set.ends_with(".open")) {
      doors[event.set] = event.to != false;
    }
  }
  std::erase_if(doors, [](const auto& door) { return !door.second; });
  return std::pair(settings.has_alarm(), doors);
}

/// A run does not stall while an event is to come, nor end while one may add particles. This is the step of the
/// last of each kind.
std::pair<uint64_t, uint64_t> last_events_of(const Settings& settings) {
  std::pair<uint64_t, uint64_t> last;
  for (const Event& event : settings.events) {
    const uint64_t step =
        event.at <= settings.duration ? settings.step_at(event.at.value_or(0) + event.over) : 0;
    last = {std::max(last.first, step), std::max(last.second, may_add_particles(event) ? step : 0)};
  }
  return last;
}

/// Whether particles can leave or be stuck, now or after some event.
bool may_end_early(const Settings& settings) {
  const auto brings_walkers = [](const Event& event) {
    return (event.set + event.to.dump()).find("walk") != std::string::npos;
  };
  return settings.anyone_walks() || std::ranges::count(settings.world.edges, Edge::open) > 0 ||
         std::ranges::any_of(settings.crowds, [](const Crowd& crowd) { return !crowd.own.empty(); }) ||
         std::ranges::any_of(settings.events, brings_walkers);
}

uint64_t first_difference_of_events(const Scenario& one, const Scenario& other) {
  const uint64_t step = first_difference(one.settings(), one.parts()["events"], other.parts()["events"]);
  if (step == UINT64_MAX) {
    return step;
  }
  if (!may_end_early(one.settings()) && !may_end_early(other.settings())) {
    return step;
  }
  const auto [stalls, empties] = last_events_of(one.settings());
  const auto [other_stalls, other_empties] = last_events_of(other.settings());
  return std::min({step, stalls != other_stalls ? std::min(stalls, other_stalls) : step,
                   empties != other_empties ? std::min(empties, other_empties) : step});
}

}  // namespace

std::optional<std::string> orders_holding(const Settings& settings, const std::string& path) {
  if (path.starts_with("crowds.") && path.find(".orders") != std::string::npos) {
    for (const Crowd& crowd : settings.crowds) {
      if (lies_in(path, orders_path(crowd.name))) {
        return orders_path(crowd.name);
      }
    }
  }
  return std::nullopt;
}

std::optional<uint64_t> step_where_cues_part(const Scenario& one, const Scenario& other) {
  const std::set<std::string> apart = {"crowds", "events", "view", "duration", "name", "description"};
  for (const Scenario* scenario : {&one, &other}) {
    if (std::ranges::any_of(scenario->parts().keys(), [&](const std::string& key) {
          return !apart.contains(key) && one.parts()[key] != other.parts()[key];
        })) {
      return std::nullopt;
    }
  }
  const Settings& settings = one.settings();
  const Document& crowds = one.parts()["crowds"];
  const Document& others = other.parts()["crowds"];
  if (&one.assets() != &other.assets() || settings.crowds.size() != other.settings().crowds.size() ||
      settings.view.side_by_side != other.settings().view.side_by_side) {
    return std::nullopt;
  }
  if ((may_end_early(settings) || may_end_early(other.settings())) &&
      foreknowledge_of(settings) != foreknowledge_of(other.settings())) {
    return std::nullopt;
  }
  uint64_t step = first_difference_of_events(one, other);
  for (size_t crowd = 0; crowd < settings.crowds.size(); ++crowd) {
    if (crowds.part(crowd) == others.part(crowd)) {
      continue;
    }
    if (settings.is_unit(crowd) != other.settings().is_unit(crowd) ||
        crowds.part(crowd).without_member("orders") != others.part(crowd).without_member("orders")) {
      return std::nullopt;
    }
    step =
        std::min(step, first_difference(settings, crowds.part(crowd)["orders"], others.part(crowd)["orders"]));
    // `with_cues_of` finds the orders only as they began, and under their crowd's first name.
    const std::string own = "crowds." + settings.crowds[crowd].name;
    for (const Event& event : settings.events) {
      if (lies_in(event.set, own + ".orders") || lies_in(own, event.set) || event.set == own + ".name") {
        step = std::min(step, settings.step_at(event.at.value_or(0)));
      }
    }
  }
  return step;
}

Scenario with_cues_of(const Scenario& later, const Scenario& before, const Scenario& after) {
  std::vector<Edit> edits;
  if (before.parts()["events"] != after.parts()["events"]) {
    edits.push_back({"events", after.parts()["events"].json()});
    if (std::ranges::count(after.settings().events, "duration", &Event::set) == 0) {
      edits.push_back({"duration", after.settings().duration});
    }
  }
  for (size_t crowd = 0; crowd < after.settings().crowds.size(); ++crowd) {
    if (const Document& orders = after.parts()["crowds"].part(crowd)["orders"];
        orders != before.parts()["crowds"].part(crowd)["orders"]) {
      edits.push_back({orders_path(after.settings().crowds[crowd].name), orders.json()});
    }
  }
  return edits.empty() ? later : later.edited(edits);
}

bool replace_orders_in(Edit& edit, const std::string& path, const Json& from, const Json& to) {
  if (!lies_in(path, edit.path) || edit.path == path || edit.value.is_null()) {
    return false;
  }
  Json document = Json::object();
  apply_edit(scenario_spec(), document, edit);
  const std::string crowd = path.substr(0, path.rfind('.'));
  if (value_at(scenario_spec(), document, crowd).is_null() ||
      value_at(scenario_spec(), document, path) != from) {
    return false;
  }
  apply_edit(scenario_spec(), document, {path, to});
  edit.value = value_at(scenario_spec(), document, edit.path);
  return true;
}

}  // namespace throng
