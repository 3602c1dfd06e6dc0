// Passes index tables with a snapshot's values, so these are checked before any pass sees them.
#include "sim/snapshot.hpp"

namespace throng {
namespace {

bool is_finite(Vec3 vector) { return !glm::any(glm::isnan(vector)) && !glm::any(glm::isinf(vector)); }

bool walkers_fit(const HostParticles& particles, const Tables& tables) {
  const std::span<const Walker> walkers = particles.column<Walker>("walker");
  for (size_t index = 0; index < walkers.size(); ++index) {
    const Walker walker = walkers[index];
    const CrowdRow& row = tables.rows[particles.positions()[index].tag.crowd()];
    if (walker.stage > 0 && row.walk.enabled && row.leg_count > 0 &&
        (walker.stage > 2 * row.leg_count ||
         walker.choice >=
             std::max(tables.routes.legs[row.first_leg + (walker.stage - 1) / 2].choice_count, 1U))) {
      return false;
    }
  }
  return true;
}

bool particles_fit(const HostParticles& particles, const Tables& tables) {
  using std::ranges::all_of;
  return particles.columns.contains("position") && particles.columns.contains("velocity") &&
         all_of(particles.positions(),
                [&](const Position& at) {
                  return at.tag.crowd() < tables.rows.size() && is_finite({at.x, at.y, 0});
                }) &&
         all_of(particles.column<Grips>("grips"),
                [](const Grips& grips) { return grips.count <= Grips::kMost; }) &&
         all_of(particles.column<Itinerary>("itinerary"),
                [](const Itinerary& itinerary) { return itinerary.used <= Itinerary::kMostPatterns; }) &&
         walkers_fit(particles, tables);
}

bool bodies_fit(const HostBodies& bodies, const Tables& tables) {
  const Weave& weave = *tables.weave;
  const auto is_on_strand = [&](const Pin& ring) {
    return size_t{ring.vertex} + 1 < weave.homes.size() &&
           weave.piece_of(ring.vertex).kind == Piece::Kind::strand &&
           &weave.piece_of(ring.vertex) == &weave.piece_of(ring.vertex + 1);
  };
  return bodies.positions.size() == weave.homes.size() && bodies.velocities.size() == weave.homes.size() &&
         bodies.strains.size() == weave.pieces.size() && bodies.first_ids.size() == weave.pieces.size() &&
         std::ranges::equal(bodies.pins, tables.springs.pins, {}, &Pin::vertex, &Pin::vertex) &&
         std::ranges::all_of(bodies.positions, is_finite, &VertexPosition::at) &&
         std::ranges::all_of(bodies.rings, is_on_strand) &&
         std::ranges::all_of(bodies.torn, [&](uint32_t link) { return link < weave.links.size(); });
}

}  // namespace

bool Snapshot::is_plausible() const {
  constexpr uint64_t kFarOff = uint64_t{1} << 56U;
  const auto is_count = [](int64_t tally) { return static_cast<uint64_t>(tally) < kFarOff; };
  return is_finite(heritage.origin) && std::isfinite(heritage.top_speed) &&
         heritage.line_bits.size() <= Crossings::kMostLines &&
         heritage.pattern_slots.size() <= Itinerary::kMostPatterns && clock.halt <= Halt::failed &&
         clock.step < kFarOff && tallies.stride > 0 && !tallies.steps.empty() &&
         std::ranges::is_sorted(tallies.steps) &&
         std::ranges::all_of(tallies.latest, [&](const auto& tally) { return is_count(tally.second); }) &&
         std::ranges::all_of(tallies.totals, [&](const auto& tally) {
           const std::vector<int64_t>& series = tally.second;
           return series.size() == tallies.steps.size() && series.front() == 0 &&
                  std::ranges::is_sorted(series) && is_count(series.back());
         });
}

bool Snapshot::fits(const Tables& tables) const {
  return ledgers.size() == tables.rows.size() && particles_fit(particles, tables) && bodies_fit(bodies, tables);
}

}  // namespace throng
