// Where a Scenario's shapes and seats lie in the atlas.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/core/random.hpp"
#include "scenario/crowd.hpp"
#include "scenario/scenario.hpp"

namespace throng {
namespace {

/// Of the seating of that name, or without one of all.
std::vector<glm::dvec2> seats_on(const Building& building, const std::string& level) {
  std::vector<glm::dvec2> seats;
  for (const DeckPlan& deck : level.empty() ? std::span(building.decks) : building.decks_of(level)) {
    if (deck.link != kNone) {
      std::ranges::copy(shifted(building.links[deck.link].seating.seats, deck.shift),
                        std::back_inserter(seats));
    }
  }
  return seats;
}

bool is_seated_on(const Crowd& crowd, const std::string& level) {
  return crowd.spawn.formation == Formation::seats && crowd.spawn.level == level;
}

}  // namespace

glm::dvec3 Scenario::lay(const Point& point, const std::string& level) const {
  const glm::dvec3 at = floor_of(level).locate(point);
  return building_ ? glm::dvec3(Building::lay(building_->deck_at(level, at), at), 0) : at;
}

Area Scenario::lay(const Shape& shape) const {
  return building_ ? building_->lay(shape.level, footprint(shape)) : footprint(shape);
}

Area Scenario::lay(const Spawn& spawn) const {
  Area all;
  for (const std::string& zone : spawn.zones) {
    std::ranges::move(lay(settings_->zones(zone)), std::back_inserter(all));
  }
  if (spawn.formation == Formation::seats && spawn.level.empty()) {
    return building_->laid_floors;
  }
  if (const Shape& shape = settings_->shape_of(spawn); spawn.zones.empty()) {
    return shape.kinds() > 0 ? lay(shape) : building_->laid_floor(shape.level);
  }
  return combine(all);
}

glm::dvec3 Scenario::place_of(const Point& point, const std::string& level) const {
  glm::dvec3 at = floor_of(level).locate(point);
  at.z += building_ ? building_->deck_at(level, at).height_at(at) : (relief_ ? relief_->height_at(at) : 0);
  return at;
}

std::vector<Chain> Scenario::lay(const std::vector<Point>& line, const std::string& level) const {
  const Chain chain = {floor_of(level).locate(line[0]), floor_of(level).locate(line[1])};
  return building_ ? building_->lay(level, chain) : std::vector<Chain>{chain};
}

/// Crowds on the same seating take its seats in turn, in an order that the seed shuffles.
std::vector<glm::dvec2> Scenario::seats_of(size_t crowd) const {
  const std::string& level = settings_->crowds[crowd].spawn.level;
  const std::vector<glm::dvec2> seats = seats_on(*building_, level);
  std::vector<std::pair<uint64_t, size_t>> order;
  order.reserve(seats.size());
  for (size_t seat = 0; seat < seats.size(); ++seat) {
    order.emplace_back(scramble(uint64_t{settings_->seed} << 32U | seat), seat);
  }
  std::ranges::sort(order);
  size_t first = 0;
  for (size_t earlier = 0; earlier < crowd; ++earlier) {
    first += is_seated_on(settings_->crowds[earlier], level) ? settings_->crowds[earlier].size() : 0;
  }
  const std::span taken = std::span(order).subspan(first, settings_->crowds[crowd].size());
  if (!settings_->crowds[crowd].groups.empty()) {
    std::ranges::sort(taken, {}, &std::pair<uint64_t, size_t>::second);  // so that they sit in a row
  }
  std::vector<glm::dvec2> own;
  for (const auto& [rank, seat] : taken) {
    own.push_back(seats[seat]);
  }
  return own;
}

/// A crowd without a count takes the seats that are left.
void Scenario::count_seats(Settings& settings, const Document& document, Problems& problems) const {
  std::map<std::string, size_t> left;
  for (size_t index = 0; index < settings.crowds.size(); ++index) {
    if (settings.crowds[index].spawn.formation != Formation::seats) {
      continue;
    }
    Crowd crowd = settings.crowds[index];
    const std::string& level = crowd.spawn.level;
    if (!left.contains(level)) {
      left[level] = seats_on(*building_, level).size();
    }
    if (document["crowds"].part(index)["count"].is_null() && crowd.count != left[level]) {
      crowd.count = static_cast<uint32_t>(left[level]);
      settings.crowds.replace(index, crowd);
    }
    if (left.size() > 1 && left.contains("")) {
      problems.add("crowds." + crowd.name + ".spawn.level",
                   "either all crowds in seats name their seating, or none does");
    } else if (crowd.size() > left[level]) {
      problems.add("crowds." + crowd.name + ".count",
                   fmt::format("is {}, but only {} seats are free", crowd.size(), left[level]));
    }
    left[level] -= std::min<size_t>(crowd.size(), left[level]);
  }
}

}  // namespace throng
