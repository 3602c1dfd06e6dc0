// Places new particles. The result is a function of the scenario, the seed and the ids.
#pragma once

#include <span>

#include "scene/tables.hpp"

namespace throng {

struct SpawnOrder {
  uint32_t crowd;
  uint32_t count;
  uint32_t first_id;
  uint32_t before;  ///< how many the crowd has spawned already
};

struct Newcomers {
  std::vector<Position> positions;
  std::vector<Velocity> velocities;
  std::vector<std::string> warnings;
};

/// `orders` have consecutive ids. Those placed at random overlap neither each other nor any of
/// `present`. Throws InputError where there is no room.
Newcomers spawn(const Tables& tables, const std::vector<SpawnOrder>& orders, std::span<const Position> present);

/// Where a crowd that appears over time does so.
std::vector<Site> source_sites(const Tables& tables, uint32_t crowd);

/// Warnings about listed places and times that can hardly be meant.
std::vector<std::string> doubts_about_sites(const Tables& tables, const Source& source,
                                            std::span<const Site> sites);

}  // namespace throng
