#include "compile/deck_tables.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/outline.hpp"
#include "kernels/systems/walking/approaches.hpp"

namespace throng {
namespace {

/// Over the ground, for someone of kUsualSpeed. Weidmann's means hold for a usual stair. On others, the speed
/// along the slope goes with the root of tread over riser, as in the SFPE Handbook.
float usual_speed_on(LinkKind kind, double gradient) {
  if (kind == LinkKind::ramp) {
    return kUsualSpeed * pace_on_gradient(static_cast<float>(gradient));
  }
  constexpr double kUsualGradient = 0.6;
  const auto ease = [](double steepness) { return 1 / std::sqrt(steepness * (1 + steepness * steepness)); };
  const double speed = (gradient > 0 ? Stairs().speed_up : Stairs().speed_down) * ease(std::abs(gradient)) /
                       ease(kUsualGradient);
  return static_cast<float>(std::min<double>(speed, kUsualSpeed));
}

Deck deck_of(const DeckPlan& plan, const Scenario& scenario, glm::dvec2 origin, uint32_t first_tally) {
  Deck deck{};
  deck.shift = plan.shift;
  deck.elevation = static_cast<float>(plan.elevation);
  deck.tally = kNone;
  deck.stop = plan.stop;
  if (!plan.flight) {
    return deck;
  }
  const LevelLink& link = scenario.building()->links[plan.link].given;
  const Flight& flight = *plan.flight;
  const auto line_of = [&](const Nosing& line) {
    return Segment{line.left + plan.shift - origin, line.right + plan.shift - origin};
  };
  const double gradient = gradient_of(scenario.building()->links[plan.link].flights);
  const double upwards = gradient >= 0 ? 1 : -1;
  const auto speed_along = [&](double sign) {
    const std::optional<float> given = sign == upwards ? link.speed_up : link.speed_down;
    return StairSpeed{given.value_or(usual_speed_on(link.kind, sign * gradient)), given.has_value()};
  };
  deck.elevation = static_cast<float>(flight.from.height);
  deck.rise = static_cast<float>(flight.to.height - flight.from.height);
  deck.slope = {line_of(flight.from), line_of(flight.to)};
  deck.onwards = speed_along(1);
  deck.backwards = speed_along(-1);
  if (link.kind == LinkKind::escalator && link.runs != Running::stopped) {
    deck.belt = static_cast<float>((link.runs == Running::up ? upwards : -upwards) * link.belt_speed /
                                   std::hypot(1, gradient));
  }
  deck.walking = link.walking;
  deck.tally = first_tally + plan.link;
  deck.kind = link.kind;
  return deck;
}

float pace_through(const Deck& link, bool is_onwards) {
  const float factor = (is_onwards ? link.onwards : link.backwards).speed / kUsualSpeed;
  return link.belt != 0 ? 1 : (link.kind == LinkKind::ramp ? factor : flow_on_steps(factor));
}

class GhostBuilder {
 public:
  GhostBuilder(const Building& building, glm::dvec3 origin, DeckTables& tables)
      : building_(building), origin_(origin), tables_(tables) {}

  void add_ghosts_of(uint32_t home) {
    const DeckPlan& deck = building_.decks[home];
    std::vector<uint32_t> order(deck.ghosts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t ghost) { return deck.ghosts[ghost].deck; });
    const auto first = static_cast<uint32_t>(tables_.ghosts.size());
    for (const uint32_t index : order) {
      const GhostPlan& plan = deck.ghosts[index];
      const Portal& portal = building_.portals[plan.portal];
      const Strip line = portal.strip_into(portal.other_than(home), 0, 0);
      const glm::dvec2 to_local = deck.shift - glm::dvec2(origin_);
      const bool is_onwards = portal.decks[0] == home;
      const Deck& link = tables_.all[portal.decks[portal.side == LinkSide::from ? 1 : 0]];
      if (plan.first == index) {
        add_doorstep(plan.portal, pace_through(link, is_onwards));
      }
      tables_.ghosts.push_back(
          {.portal = {line.a + to_local, line.b + to_local},
           .region = region_of(shifted(plan.area, deck.shift)),
           .shift = building_.decks[plan.deck].shift - deck.shift,
           .home = home,
           .deck = plan.deck,
           .first = first + static_cast<uint32_t>(std::ranges::find(order, plan.first) - order.begin()),
           .side = portal.side,
           .leads_on = link.belt == 0 || (link.belt > 0) == is_onwards});
    }
  }

 private:
  void add_doorstep(uint32_t portal, float pace) {
    const auto own = static_cast<uint32_t>(tables_.doorsteps.size());
    const auto [other, is_first] = first_sides_.emplace(portal, own);
    tables_.doorsteps.push_back(
        {static_cast<uint32_t>(tables_.ghosts.size()), is_first ? kNone : other->second, pace});
    if (!is_first) {
      tables_.doorsteps[other->second].twin = own;
    }
  }

  Region region_of(const Area& area) {
    const std::vector<Segment> outline = segments_of(area, origin_);
    const Extent extent = Extent::of(area);
    const Region region{extent.low - glm::dvec2(origin_), extent.high - glm::dvec2(origin_),
                        static_cast<uint32_t>(tables_.edges.size()), static_cast<uint32_t>(outline.size())};
    tables_.edges.insert(tables_.edges.end(), outline.begin(), outline.end());
    return region;
  }

  const Building& building_;
  glm::dvec3 origin_;
  DeckTables& tables_;
  std::map<uint32_t, uint32_t> first_sides_;  ///< by portal
};

}  // namespace

DeckTables::DeckTables(const Scenario& scenario, glm::dvec3 origin, float reach, uint32_t first_tally)
    : relief(scenario.relief()) {
  const Building* building = scenario.building().get();
  if (building == nullptr && !relief) {
    return;
  }
  const glm::dvec2 low = scenario.atlas()->low;
  const glm::dvec2 high = scenario.atlas()->high;
  layout.origin = low - glm::dvec2(origin);
  layout.size =
      building != nullptr ? glm::ivec2(glm::round((high - low) / double{Atlas::kSquare})) : glm::ivec2(1);
  squares.resize(static_cast<size_t>(layout.size.x) * layout.size.y);

  const DeckPlan only;
  for (const DeckPlan& plan : building != nullptr ? std::span(building->decks) : std::span(&only, 1)) {
    all.push_back(deck_of(plan, scenario, origin, first_tally));
  }
  if (relief) {
    Deck& deck = all[building != nullptr ? building->decks_of(scenario.settings().world.terrain->level).data() -
                                               building->decks.data()
                                         : 0];
    terrain = std::make_shared<const Terrain>(relief->view(glm::dvec2(origin) - glm::dvec2(deck.shift)));
    deck.terrain = terrain.get();
  }
  if (building == nullptr) {
    return;
  }

  GhostBuilder builder(*building, origin, *this);
  for (uint32_t deck = 0; deck < all.size(); ++deck) {
    builder.add_ghosts_of(deck);
    const DeckPlan& plan = building->decks[deck];
    const glm::ivec2 first(glm::round((plan.box.low + plan.shift - low) / double{Atlas::kSquare}));
    const glm::ivec2 end(glm::round((plan.box.high + plan.shift - low) / double{Atlas::kSquare}));
    for (int y = first.y; y < end.y; ++y) {
      std::fill_n(&squares[y * layout.size.x + first.x], end.x - first.x, deck);
    }
  }
  std::vector<IndexTables::Item> portals;
  std::ranges::for_each(ghosts, [&](const Ghost& ghost) { portals.push_back({ghost.portal}); });
  constexpr float kDrift = 0.3F;  // m that someone may have gone since the last sort
  index = IndexTables(portals, layout.origin, high - glm::dvec2(origin), reach + kDrift);
}

Atlas DeckTables::view() const {
  Atlas atlas = layout;
  atlas.decks = all.data();
  atlas.ghosts = ghosts.data();
  atlas.edges = edges.data();
  atlas.squares = squares.data();
  atlas.index = index.view();
  return atlas;
}

}  // namespace throng
