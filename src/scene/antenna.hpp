// Gain tables: from SPLAT! and MSI files, or built in.
#pragma once

#include "scene/assets.hpp"
#include "scene/beacon.hpp"

namespace throng {

/// The relative field, kGainRows by kGainColumns.
using GainTable = std::vector<float>;

/// Leaves notes on what it skipped with `assets`. Throws InputError.
GainTable read_gains(const std::string& name, Assets& assets);
GainTable built_in_gains(Beam pattern, double beam_width);

}  // namespace throng
