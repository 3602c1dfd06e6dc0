#include "study/passages.hpp"

#include <numeric>

namespace throng::study {
namespace {

bool is_walked(const Passage& passage) {
  return !passage.widths.empty() &&
         (passage.kind == "exit" || passage.kind == "stair" || passage.kind == "ramp");
}

}  // namespace

double Passage::width() const { return std::reduce(widths.begin(), widths.end()); }

/// People keep 0.15 m from each jamb or wall. On a stair, their speed is k (1 − 0.266 D) at a density D.
std::optional<double> Passage::sfpe_capacity() const {
  constexpr double kBoundaryLayers = 0.3;  // m
  constexpr double kLevel = 1.3;           // 1/(m s)
  if (!is_walked(*this)) {
    return std::nullopt;
  }
  const double specific =
      kind == "stair" ? std::min(0.863 / std::sqrt(gradient) / (4 * 0.266), kLevel) : kLevel;
  double effective = 0;
  std::ranges::for_each(widths, [&](double own) { effective += std::max(own - kBoundaryLayers, 0.0); });
  return specific * effective;
}

std::optional<double> Passage::green_guide_capacity() const {
  return is_walked(*this) ? std::optional((kind == "stair" ? 66 : 82) / 60.0 * width()) : std::nullopt;
}

void note_passages(const SceneView& scene, std::vector<Passage>& passages) {
  const auto note = [&](const Passage& passage) {
    const auto known = std::ranges::find(passages, passage.path(), &Passage::path);
    if (known == passages.end()) {
      passages.push_back(passage);
    } else if (passage.width() > known->width()) {
      *known = passage;
    }
  };
  const Settings& settings = scene.scenario.settings();
  const Places& places = *scene.ground();
  for (const Zone& exit : std::span(places.zones).subspan(settings.zones.size())) {
    if (exit.drawn < settings.zones.size()) {
      Passage passage{settings.zones[exit.drawn].first, "exit", {}};
      for (const Segment& line : std::span(places.edges).subspan(exit.first_threshold, exit.threshold_count)) {
        passage.widths.push_back(std::round(1000 * glm::distance(line.a, line.b)) / 1000.0);
      }
      note(passage);
    }
  }
  for (size_t index = 0; index < settings.links.size(); ++index) {
    const LinkPlan& link = scene.scenario.building()->links[index];
    double width = HUGE_VAL;
    std::ranges::for_each(link.flights, [&](const Flight& flight) {
      width = std::min({width, flight.from.width(), flight.to.width()});
    });
    const bool is_stopped = link.given.kind == LinkKind::escalator && link.given.runs == Running::stopped;
    if (link.given.kind != LinkKind::seating) {
      note({settings.links[index].first,
            is_stopped ? "stair" : choices(LinkKind{})[static_cast<size_t>(link.given.kind)],
            {width},
            std::abs(gradient_of(link.flights))});
    }
  }
}

void to_json(Json& json, const Passage& passage) {
  json = {{"name", passage.name},
          {"kind", passage.kind},
          {"widths", passage.widths},
          {"gradient", passage.gradient}};
}

void from_json(const Json& json, Passage& passage) {
  passage = {json.at("name"), json.at("kind"), json.at("widths"), json.at("gradient")};
}

}  // namespace throng::study
