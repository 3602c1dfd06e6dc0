#include "scenario/events.hpp"

#include <fmt/format.h>

#include <numbers>
#include <set>
#include <sstream>

#include "base/problems.hpp"
#include "params/spec.hpp"

namespace throng {
namespace {

/// A ramp's changes: one every `stride` steps after `first`, and the last at `last`.
struct Ramp {
  static constexpr uint64_t kMostChanges = 250;

  Ramp(const Event& event, const Settings& settings)
      : first(settings.step_at(event.at.value_or(0))),
        last(settings.step_at(event.at.value_or(0) + event.over)),
        stride(std::max<uint64_t>((last - first + kMostChanges - 1) / kMostChanges, 1)) {}

  uint64_t first;
  uint64_t last;
  uint64_t stride;
};

/// Null if the two are not made of numbers in the same way. A number stands for a distribution without spread.
/// Whole numbers are rounded at an ever different `phase`, or a slow ramp would never move them.
Json blend(const Json& from, const Json& to, double share, bool whole, double phase) {
  if (from.is_number() && to.is_number()) {
    const double value = glm::mix(from.get<double>(), to.get<double>(), share);
    return whole ? std::floor(value + phase) : value;
  }
  Json blended = to.is_number() ? from : to;
  if (!blended.is_structured() || (from.is_array() && from.size() != to.size())) {
    return from == to ? to : Json();
  }
  for (const auto& [key, part] : blended.items()) {
    const auto part_of = [&, &key = key](const Json& side) {
      if (side.is_number()) {
        return blended.is_array() ? Json() : (key == "deviation" ? Json(0) : side);
      }
      return side.is_array() && blended.is_array() ? side[std::stoul(key)]
                                                   : (side.contains(key) ? side[key] : Json());
    };
    part = blend(part_of(from), part_of(to), share, key == "count", phase);
    if (part.is_null()) {
      return {};
    }
  }
  return blended;
}

}  // namespace

uint64_t next_step_of(const Event& event, const Settings& settings, uint64_t step) {
  const Ramp ramp(event, settings);
  const uint64_t strides = (std::max(step, ramp.first + 1) - ramp.first + ramp.stride - 1) / ramp.stride;
  return step > ramp.last ? UINT64_MAX : std::min(ramp.first + strides * ramp.stride, ramp.last);
}

Edit edit_of(const Event& event, const Scenario& scenario, uint64_t step) {
  const Ramp ramp(event, scenario.settings());
  if (step >= ramp.last) {
    return {event.set, event.to};
  }
  Json from = value_or_default(scenario.parts(), event.set);
  if (from.is_null() && event.set.ends_with(".count")) {  // it may follow from a file of arrivals
    from = value_at(scenario_spec(), dump_settings(scenario.settings()), event.set);
  }
  const Spec* spec = spec_at(scenario_spec(), scenario.parts(), event.set);
  if (from.is_null() && spec != nullptr && spec->kind == Spec::Kind::point && event.to.is_array()) {
    from = std::vector<double>(event.to.size());
  }
  const double share = static_cast<double>(ramp.stride) / static_cast<double>(ramp.last - step + ramp.stride);
  const Json value = blend(from, event.to, share, spec != nullptr && spec->kind == Spec::Kind::integer,
                           std::fmod(std::numbers::phi * static_cast<double>(step / ramp.stride % 1000), 1));
  if (value.is_null()) {
    throw InputError("", event.set,
                     fmt::format("a ramp needs numbers at both ends, but goes from {} to {}", excerpt(from),
                                 excerpt(event.to)));
  }
  return {event.set, value};
}

bool may_add_particles(const Event& event) {
  std::vector<std::string> keys;
  std::istringstream path(event.set);
  for (std::string key; std::getline(path, key, '.');) {
    keys.push_back(key);
  }
  if (keys.empty() || keys[0] != "crowds") {
    return false;
  }
  return keys.size() <= 2 ? !event.to.is_null() : keys[2] == "count" || keys[2] == "spawn";
}

Scenario without_spoilt_events(const Scenario& scenario) {
  try {
    scenario.check_events();
    return scenario;
  } catch (const InputError& error) {
    std::set<std::string> spoilt;
    for (const Problem& problem : error.problems()) {
      spoilt.insert(problem.place);
    }
    Json kept = Json::array();
    for (const auto& [index, event] : scenario.document()["events"].items()) {
      if (!spoilt.contains("events." + index)) {
        kept.push_back(event);
      }
    }
    return scenario.edited({{"events", kept}});
  }
}

}  // namespace throng
