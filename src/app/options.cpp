#include <fmt/format.h>

#include <regex>

#include "app/commands.hpp"
#include "base/problems.hpp"
#include "output/point_cache.hpp"
#include "params/edit.hpp"
#include "scenario/own_behaviours.hpp"

namespace throng {

std::vector<Edit> Options::edits() const {
  std::vector<Edit> all;
  std::ranges::transform(assignments, std::back_inserter(all), parse_assignment);
  for (const auto& [path, value] :
       {std::pair{"seed=", seed}, {"duration=", duration}, {"view.speed=", speed}}) {
    if (value) {
      all.push_back(parse_assignment(path + (value->starts_with('.') ? "0" + *value : *value)));
    }
  }
  return all;
}

void Options::check_fps(double time_step) const {
  // A film's second is the viewer's, but a trajectory's is the scene's, at whatever scale that has.
  constexpr double kFilmRange = 1e6;
  const bool is_usual = fps <= kFilmRange && fps >= 1 / kFilmRange;
  if (!is_usual &&
      (trajectories.empty() || !frames.empty() || !video.empty() || !points.empty() || !usd.empty())) {
    throw InputError("--fps", fmt::format("{:g}", fps),
                     "expected 1e-6 to 1e6; only --trajectories alone may go beyond");
  }
  if (!is_usual && fps * time_step > 1.001) {
    throw InputError("--fps", fmt::format("{:g}", fps),
                     fmt::format("is more than a frame a step, which is {:g}", 1 / time_step));
  }
}

PointCachePlan Options::point_plan(const Scenario& scene) const {
  std::smatch ends;
  if (!std::regex_match(points_range, ends, std::regex(R"((?:(\d{0,12})[:-](\d{0,12}))?)"))) {
    throw InputError("--points-range", points_range, "expected FIRST:LAST, such as 100:250");
  }
  return {.file = points,
          .fps = fps,
          .speed = scene.settings().view.speed,
          .first = ends.length(1) > 0 ? std::stoull(ends[1]) : 0,
          .last = ends.length(2) > 0 ? std::stoull(ends[2]) : UINT64_MAX,
          .crowds = points_crowds,
          .y_up = points_up == "y"};
}

void refuse_overwriting(const Scenario& scenario, std::vector<fs::path> inputs,
                        const std::vector<fs::path>& outputs) {
  std::ranges::copy(scenario.assets().paths(), std::back_inserter(inputs));
  inputs.push_back(scenario.file());
  std::ranges::transform(loaded_behaviours(), std::back_inserter(inputs), &OwnBehaviour::file);
  for (const fs::path& output : outputs) {
    if (output.empty() || fs::is_other(output)) {
      continue;
    }
    if (std::ranges::any_of(inputs, [&](const fs::path& input) { return is_same_file(input, output); })) {
      throw InputError(output.string(), "",
                       "is an input or another output of this run, and will not be overwritten");
    }
    inputs.push_back(output);
  }
}

glm::ivec2 parse_size(const std::string& size, const char* option) {
  constexpr int kLargest = 8192;
  std::smatch match;
  if (std::regex_match(size, match, std::regex(R"((\d{1,4}) ?(?:x|X|×) ?(\d{1,4}))"))) {
    if (const auto [least, most] = std::minmax({std::stoi(match[1]), std::stoi(match[2])});
        least >= 16 && most <= kLargest) {
      return {std::stoi(match[1]), std::stoi(match[2])};
    }
  }
  throw InputError(option, size, "expected WIDTHxHEIGHT, each from 16 to 8192");
}

}  // namespace throng
