// Each door is probed by rays square to its line, which show what walls it lies on and how thick they are.
#include "scenario/doorways.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>

namespace throng {
namespace {

constexpr double kThickestOuterWall = 1.5;  // m; floor that is farther behind the outline is another building's
constexpr double kThickestObstacle = 5;     // m
constexpr size_t kRays = 41;

/// A wall's segment, in a door's coordinates: along it, and to its left.
struct Face {
  enum class Kind : uint8_t { thin, outer, obstacle };
  glm::dvec2 from;
  glm::dvec2 to;  ///< the floor lies left of a face that is not thin
  Kind kind;
};

/// The wall that one ray finds at the door.
struct Section {
  bool is_walled = false;
  std::optional<double> surface = {};  ///< the offset of the nearest face, unless the door lies within a solid
  double low = 0;
  double high = 0;
  bool is_solid = false;
  std::optional<Face::Kind> endless = {};  ///< what it is, if it is too thick to cut through
};

class DoorProbe {
 public:
  DoorProbe(const Floor& floor, glm::dvec2 a, glm::dvec2 b) : frame{a, b, 0, 0}, width(glm::distance(a, b)) {
    for (const Polygon& polygon : floor.outline) {
      for (const Chain& ring : polygon) {
        add(ring, floor.enclosed && &ring == polygon.data() ? Face::Kind::outer : Face::Kind::obstacle,
            !floor.enclosed);
      }
    }
    std::ranges::for_each(floor.thin_walls, [&](const Chain& chain) { add(chain, Face::Kind::thin, false); });
    for (size_t ray = 0; ray < kRays; ++ray) {
      sections.push_back(section_at(along(ray)));
    }
  }

  [[nodiscard]] double along(size_t ray) const {
    return width * std::clamp(static_cast<double>(ray) / (kRays - 1), 1e-6, 1 - 1e-6);
  }
  /// How far beside a wall the door may be drawn.
  [[nodiscard]] double tolerance() const { return std::min(0.25, width / 4); }

  /// The widths of the stretches where the door lies on no wall, but for slits.
  [[nodiscard]] std::vector<double> gaps() const {
    std::vector<double> widths = {0};
    for (const Section& section : sections) {
      if (section.is_walled) {
        widths.push_back(0);
      } else {
        widths.back() += width / (kRays - 1);
      }
    }
    std::erase_if(widths, [&](double gap) { return gap < std::min(0.3, width / 5); });
    return widths;
  }

  /// The door's ends, moved onto the wall's face.
  [[nodiscard]] Chain snapped() const {
    std::vector<glm::dvec2> hits;
    for (size_t ray = 0; ray < kRays; ++ray) {
      if (sections[ray].surface) {
        hits.emplace_back(along(ray), *sections[ray].surface);
      }
    }
    if (2 * hits.size() < kRays) {
      return {frame.a, frame.b};
    }
    const double slope = (hits.back().y - hits.front().y) / (hits.back().x - hits.front().x);
    const auto on_wall = [&](double x) {
      return frame.point_at(x, hits.front().y + slope * (x - hits.front().x));
    };
    return {on_wall(0), on_wall(width)};
  }

  Strip frame;
  double width;
  std::vector<Section> sections;

 private:
  struct Hit {
    double offset;
    Face::Kind kind;
    bool floor_is_above;
    bool runs_along;
  };

  void add(const Chain& chain, Face::Kind kind, bool reversed) {
    for (size_t end = 1; end < chain.size(); ++end) {
      const glm::dvec2 from = frame.coordinates(chain[reversed ? end : end - 1]);
      const glm::dvec2 to = frame.coordinates(chain[reversed ? end - 1 : end]);
      if (stretch_in_box(from, to, {0, -2 * kThickestObstacle}, {width, 2 * kThickestObstacle})) {
        faces_.push_back({from, to, kind});
      }
    }
  }

  [[nodiscard]] std::vector<Hit> hits_at(double x) const {
    std::vector<Hit> hits;
    for (const Face& face : faces_) {
      if (const glm::dvec2 run = face.to - face.from; (face.from.x > x) != (face.to.x > x)) {
        hits.push_back({face.from.y + (x - face.from.x) / run.x * run.y, face.kind, run.x > 0,
                        std::abs(run.x) >= std::abs(run.y)});
      }
    }
    std::ranges::sort(hits, {}, &Hit::offset);
    return hits;
  }

  /// Each thin wall and each solid that the ray passes, in order.
  [[nodiscard]] std::vector<Section> layers_at(double x) const {
    std::vector<Section> layers;
    Hit entered{-HUGE_VAL, Face::Kind::outer, false, true};
    bool is_inside = false;
    const auto add_solid = [&](double low, double high, Face::Kind kind) {
      const bool too_thick = high - low > (kind == Face::Kind::outer ? kThickestOuterWall : kThickestObstacle);
      layers.push_back({.is_walled = true,
                        .surface = {},
                        .low = low,
                        .high = high,
                        .is_solid = true,
                        .endless = too_thick ? std::optional(kind) : std::nullopt});
    };
    for (const Hit& hit : hits_at(x)) {
      if (hit.kind == Face::Kind::thin) {
        if (hit.runs_along) {
          layers.push_back({true, {}, hit.offset, hit.offset});
        }
      } else if (hit.floor_is_above) {
        add_solid(entered.offset, hit.offset, hit.kind);
        is_inside = false;
      } else {
        entered = hit;
        is_inside = true;
      }
    }
    if (is_inside) {
      add_solid(entered.offset, HUGE_VAL, entered.kind);
    }
    std::ranges::sort(layers, {}, &Section::low);
    return layers;
  }

  [[nodiscard]] Section section_at(double x) const {
    const std::vector<Section> layers = layers_at(x);
    const auto distance = [](const Section& layer) { return std::max({layer.low, -layer.high, 0.0}); };
    const auto nearest = std::ranges::min_element(layers, {}, distance);
    if (nearest == layers.end() || distance(*nearest) > tolerance()) {
      return {};
    }
    Section wall = *nearest;
    const double face = std::abs(wall.low) < std::abs(wall.high) ? wall.low : wall.high;
    if (distance(wall) > 0 || wall.low == wall.high || (wall.endless && std::abs(face) <= tolerance())) {
      wall.surface = face;
    }
    // CAD programs draw a wall as two lines or more. Between those, nobody could walk.
    const double cavity = std::min(0.45, width / 2);
    const auto join = [&](const Section& layer) {
      if (layer.low < wall.high + cavity && layer.high > wall.low - cavity) {
        wall = {.is_walled = true,
                .surface = wall.surface,
                .low = std::min(wall.low, layer.low),
                .high = std::max(wall.high, layer.high),
                .is_solid = wall.is_solid || layer.is_solid,
                .endless = wall.endless ? wall.endless : layer.endless};
      }
    };
    std::for_each(nearest, layers.end(), join);
    std::for_each(std::make_reverse_iterator(nearest), layers.rend(), join);
    return wall;
  }

  std::vector<Face> faces_;
};

/// Gathers the openings, and then cuts them all.
class Mason {
 public:
  Mason(const Floor& floor, std::vector<std::string>& warnings) : floor_(floor), warnings_(warnings) {}

  Doorway fit(const std::string& name, glm::dvec2 a, glm::dvec2 b) {
    if (a == b) {
      return {{a, b}, {}};
    }
    const DoorProbe drawn(floor_, a, b);
    if (const std::vector<double> gaps = drawn.gaps(); !gaps.empty()) {
      // A door that overlaps its jambs by less is taken for a rough drawing.
      const double overlap = std::max(drawn.width / 10, std::min(0.25, drawn.width / 2));
      if (gaps.size() == 1 && gaps[0] < drawn.width - overlap) {
        warnings_.push_back(fmt::format(
            "doors.{}: is {:.2g} m wide, but lies across a gap of about {:.1f} m, which it does not widen",
            name, drawn.width, gaps[0]));
      }
      return {{a, b}, {}};
    }
    const Chain line = drawn.snapped();
    return {line, cut(name, DoorProbe(floor_, line[0], line[1]))};
  }

  /// Null if there is nothing to cut.
  [[nodiscard]] std::shared_ptr<const Floor> finish() const {
    if (strips_.empty()) {
      return nullptr;
    }
    auto floor = std::make_shared<Floor>(floor_);
    if (Area all = passages_; !all.empty()) {
      all.insert(all.end(), floor_.outline.begin(), floor_.outline.end());
      floor->outline = floor_.enclosed ? combine(all) : combine(floor_.outline, passages_);
    }
    for (const Strip& strip : strips_) {
      std::vector<Chain> left;
      for (const Chain& chain : floor->thin_walls) {
        std::ranges::move(cut_out(chain, strip, true), std::back_inserter(left));
      }
      floor->thin_walls = std::move(left);
    }
    floor->thin_walls.insert(floor->thin_walls.end(), jambs_.begin(), jambs_.end());
    return floor;
  }

 private:
  /// Returns the cut in the outline, for a door that leads out of the plan.
  std::optional<Strip> cut(const std::string& name, const DoorProbe& probe) {
    // A wall that meets this one end-on looks thick to a few rays, so the usual thickness decides.
    std::vector<Section> sections = probe.sections;
    std::erase_if(sections, [](const Section& section) { return !section.is_walled; });
    if (sections.empty()) {
      return std::nullopt;
    }
    const auto thickness = [](const Section& section) { return section.high - section.low; };
    std::ranges::sort(sections, {}, thickness);
    const Section usual = sections[sections.size() / 2];
    if (usual.endless == Face::Kind::obstacle) {
      warnings_.push_back(fmt::format("doors.{}: makes no opening, since the obstacle is over {} m thick", name,
                                      kThickestObstacle));
      return std::nullopt;
    }
    Strip strip{probe.frame.a, probe.frame.b, -probe.tolerance(), probe.tolerance()};
    if (usual.endless) {
      strips_.push_back(strip);
      return strip;
    }
    strip.low = strip.high = 0;
    for (const Section& section : sections) {
      if (thickness(section) <= thickness(usual) + probe.tolerance()) {
        strip.low = std::min(strip.low, section.low);
        strip.high = std::max(strip.high, section.high);
      }
    }
    const double slack = 1e-4 * probe.width;
    if (!usual.is_solid && thickness(usual) > slack) {
      jambs_.push_back({strip.point_at(0, usual.low), strip.point_at(0, usual.high)});
      jambs_.push_back({strip.point_at(probe.width, usual.low), strip.point_at(probe.width, usual.high)});
    }
    strip.low -= slack;
    strip.high += slack;
    strips_.push_back(strip);
    if (usual.is_solid) {
      passages_.push_back(strip.outline());
    }
    return std::nullopt;
  }

  const Floor& floor_;
  std::vector<std::string>& warnings_;
  std::vector<Strip> strips_;
  Area passages_;
  std::vector<Chain> jambs_;
};

}  // namespace

Doorways::Doorways(std::shared_ptr<const Floor> drawn, const Named<Door>& doors) : floor(std::move(drawn)) {
  Mason mason(*floor, warnings);
  for (const auto& [name, door] : doors) {
    all.push_back(mason.fit(name, floor->locate(door.line[0]), floor->locate(door.line[1])));
  }
  if (std::shared_ptr<const Floor> opened = mason.finish()) {
    floor = std::move(opened);
  }
}

}  // namespace throng
