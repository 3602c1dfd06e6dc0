// Compiles the forces at a distance.
#pragma once

#include <vector>

#include "kernels/step/sim_params.hpp"

namespace throng {

class Scenario;
struct Settings;

bool has_fields(const Settings& settings);

/// In m.
double softening_of(const Scenario& scenario);

/// The highest angular frequencies, in 1/s, that the fields give a particle of one crowd.
struct FieldFrequencies {
  FieldFrequencies(const Scenario& scenario, const CrowdRow& row, const std::vector<CrowdRow>& rows);

  double trap;
  double gyration;
  double encounter;  ///< within another particle's softening
};

/// The most, in m/s, that the trap can give a particle of this crowd.
double trap_speed(const Scenario& scenario, const CrowdRow& row);

/// An estimate of the same for the pull and push of all other particles.
double mutual_speed(const Scenario& scenario, const CrowdRow& row, const std::vector<CrowdRow>& rows);

/// kNone if all crowds are charged. `added` is the room for particles that a script adds.
uint64_t most_charges(const Settings& settings, uint64_t added);

/// With null pointers.
Fields compile_fields(const Scenario& scenario, glm::dvec3 origin, const std::vector<CrowdRow>& rows,
                      uint64_t particles, uint64_t added);

}  // namespace throng
