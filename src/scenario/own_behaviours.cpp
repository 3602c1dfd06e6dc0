#include "scenario/own_behaviours.hpp"

#include <atomic>

#include "base/problems.hpp"
#include "params/reflect.hpp"
#include "scenario/crowd.hpp"
#include "scenario/scenario.hpp"

namespace throng {
namespace {

/// The behaviours at one time, and the keys of a scenario with them.
struct Vocabulary {
  explicit Vocabulary(std::vector<const OwnBehaviour*> all)
      : behaviours(std::move(all)), spec(describe(Settings())) {
    std::ranges::sort(behaviours, {}, &OwnBehaviour::name);
    Spec& crowd = const_cast<Spec*>(spec.member("crowds"))->children.front();
    crowd.takes_behaviours = true;
    for (const OwnBehaviour* behaviour : behaviours) {
      if (crowd.member(behaviour->name()) != nullptr) {
        throw InputError(behaviour->file(), behaviour->name(), "crowds already have this key: choose another");
      }
      crowd.children.push_back(behaviour->spec());
    }
  }

  std::vector<const OwnBehaviour*> behaviours;
  Spec spec;
  const Vocabulary* earlier = nullptr;  ///< none is ever destroyed, since other threads may be reading it
};

std::atomic<const Vocabulary*>& vocabulary() {
  static std::atomic<const Vocabulary*> latest = new Vocabulary(OwnBehaviour::built_in());
  return latest;
}

}  // namespace

const Spec& scenario_spec() { return vocabulary().load()->spec; }

const std::vector<const OwnBehaviour*>& loaded_behaviours() { return vocabulary().load()->behaviours; }

const OwnBehaviour* load_behaviour(const OwnBehaviour& behaviour) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<const OwnBehaviour*> all = loaded_behaviours();
  const auto same = std::ranges::find(all, behaviour.name(), &OwnBehaviour::name);
  const OwnBehaviour* replaced =
      std::exchange(same != all.end() ? *same : all.emplace_back(nullptr), &behaviour);
  if (replaced != &behaviour) {
    auto* next = new Vocabulary(std::move(all));
    next->earlier = vocabulary();
    vocabulary() = next;
  }
  return replaced;
}

/// Gives the crowds that were just read the versions that this scenario has had so far.
void Scenario::keep_behaviours(Settings& settings, Problems& problems) {
  behaviours_.clear();
  for (size_t index = 0; index < settings.crowds.size(); ++index) {
    for (size_t own = 0; own < settings.crowds[index].own.size(); ++own) {
      const OwnBehaviour* read_with = settings.crowds[index].own[own].behaviour;
      const OwnBehaviour* kept = versions_.emplace(read_with->name(), read_with).first->second;
      if (kept != read_with) {
        Crowd crowd = settings.crowds[index];
        crowd.own[own] = OwnValues(*kept, crowd.own[own].given);
        for (const std::string& key : crowd.own[own].misfits) {
          problems.add(fmt::format("crowds.{}.{}.{}", crowd.name, kept->name(), key),
                       "belongs to a later version of the behaviour than this run has: reload its behaviours");
        }
        settings.crowds.replace(index, std::move(crowd));
      }
      if (settings.crowds[index].own[own].is_enabled && std::ranges::count(behaviours_, kept) == 0) {
        behaviours_.push_back(kept);
      }
    }
  }
  std::ranges::sort(behaviours_, {}, &OwnBehaviour::name);
  if (constexpr size_t kMost = 32; behaviours_.size() > kMost) {
    problems.add("crowds",
                 fmt::format("have {} behaviours of your own; the limit is {}", behaviours_.size(), kMost));
  }
}

uint32_t Scenario::bit_of(const std::string& name) const {
  const auto found = std::ranges::find(behaviours_, name.substr(0, name.find('.')), &OwnBehaviour::name);
  return found != behaviours_.end() ? 1U << (found - behaviours_.begin()) : 0;
}

bool Scenario::has_latest_behaviours() const {
  return std::ranges::all_of(
      versions_, [](const auto& kept) { return std::ranges::count(loaded_behaviours(), kept.second) > 0; });
}

Scenario Scenario::with_latest_behaviours() const {
  Scenario result = *this;
  if (!has_latest_behaviours()) {
    result.versions_.clear();
    result.read(parts_.with_member("crowds", parts_["crowds"].json()));
  }
  return result;
}

const OwnState* Scenario::own_state(const std::string& name) const {
  for (const OwnBehaviour* behaviour : behaviours_) {
    for (const OwnState& state : behaviour->states()) {
      if (name.empty() || state.name == name) {
        return &state;
      }
    }
  }
  return nullptr;
}

}  // namespace throng
