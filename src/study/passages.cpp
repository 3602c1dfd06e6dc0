#include "study/passages.hpp"

#include <numeric>

#include "compile/measured_gaps.hpp"
#include "geometry/narrows.hpp"

namespace throng::study {
namespace {

bool is_walked(const Passage& passage) {
  return !passage.widths.empty() && (passage.kind == "exit" || passage.kind == "door" ||
                                     passage.kind == "stair" || passage.kind == "ramp");
}

/// A zone that can be entered from both sides of a door, or from both ends of a corridor, has a threshold on
/// each. They are one way out, of the narrower one's width.
std::vector<double> widths_of(const Zone& exit, const Places& places) {
  constexpr float kSameDoor = 3.5F;  // m
  const std::span all = std::span(places.edges).subspan(exit.first_threshold, exit.threshold_count);
  std::vector<Segment> lines(all.begin(), all.end());
  std::ranges::stable_sort(lines, {}, [](Segment line) { return length_of(line); });
  std::vector<Segment> kept;
  std::vector<double> widths;
  for (const Segment line : lines) {
    const Vec2 along = direction_of(line.b - line.a);
    const auto lies_across = [&](Segment narrower) {
      const Vec2 middle = midpoint_of(narrower);
      const float place = glm::dot(middle - line.a, along);
      const Vec2 opposite = line.a + place * along;
      return std::abs(glm::dot(direction_of(narrower.b - narrower.a), along)) > 0.7F && place > 0 &&
             place < length_of(line) &&
             (glm::distance(middle, opposite) < kSameDoor ||
              exit.region.contains({places.edges.data(), static_cast<uint32_t>(places.edges.size())},
                                   (middle + opposite) / 2.0F));
    };
    if (std::ranges::none_of(kept, lies_across)) {
      kept.push_back(line);
      widths.push_back(std::round(1000 * length_of(line)) / 1000.0);
    }
  }
  return widths;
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
      note({settings.zones[exit.drawn].first, "exit", widths_of(exit, places)});
    }
  }
  for (const auto& [name, widths] : measured_gaps(scene)) {
    note({name, "door", widths});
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
