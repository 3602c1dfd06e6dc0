// The ways in which a scenario writes a Distribution.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "kernels/core/param.hpp"
#include "kernels/core/random.hpp"

namespace throng {

class Problems;

/// Returns the form that `load_distribution` reads, or null after it has added a problem.
Json check_distribution(const Param& param, const Json& value, const std::string& place, Problems& problems);
Distribution load_distribution(const Json& checked);
/// As a scenario would write it.
Json dump_distribution(const Distribution& distribution);

/// The pre-movement times that a name can stand for, wherever a distribution is in seconds.
std::vector<std::string> time_presets();

/// What is wrong with rows of a value and the share reached by then, or an empty string.
std::string fault_in_shares(const std::vector<glm::dvec2>& rows);

/// In words, such as "0.9 to 1.3 m/s".
std::string in_words(const Distribution& distribution, const std::string& unit);

}  // namespace throng
