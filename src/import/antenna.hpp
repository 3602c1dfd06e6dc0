// Gain tables: from SPLAT! and MSI files, or built in.
#pragma once

#include <array>

#include "import/assets.hpp"

namespace throng {

/// The built-in patterns.
enum class Beam : uint8_t { even, cone, dipole };
constexpr std::array<const char*, 3> choices(Beam /*beam*/) { return {"even", "cone", "dipole"}; }

/// The relative field, kGainRows by kGainColumns.
using GainTable = std::vector<float>;

/// Leaves notes on what it skipped with `assets`. Throws InputError.
GainTable read_gains(const std::string& name, Assets& assets);
/// Of an upright half-wave dipole.
GainTable dipole_gains();

}  // namespace throng
