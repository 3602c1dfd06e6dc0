// Where crowds that appear over time do so.
#pragma once

#include <span>

#include "compile/compiled_scene.hpp"

namespace throng {

/// 1/s; a crowd's `rate`, or the highest of its `schedule`.
double peak_rate_of(const CrowdBasics& crowd);

/// `key` seeds the choice of spots. Throws InputError where there is no room.
std::vector<Site> source_sites(const CompiledScene& scene, uint32_t crowd, uint32_t key);

/// Warnings about listed places and times that can hardly be meant.
std::vector<std::string> doubts_about_sites(const CompiledScene& scene, const Source& source,
                                            std::span<const Site> sites);

}  // namespace throng
