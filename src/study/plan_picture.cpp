#include "study/plan_picture.hpp"

#include <fmt/format.h>

#include <set>

#include "output/markup.hpp"
#include "output/png.hpp"
#include "render/color_scale.hpp"
#include "scenario/plan_sheet.hpp"

namespace throng::study {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const unsigned pair = static_cast<uint8_t>(bytes[bit / 8]) << 8U |
                          (bit / 8 + 1 < bytes.size() ? static_cast<uint8_t>(bytes[bit / 8 + 1]) : 0U);
    text += kDigits[pair >> (10 - bit % 8) & 63U];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

/// White at 0, so that it prints well. `share` runs from −1 for a difference.
Vec3 ink_of(double share, bool is_difference) {
  const float size = saturate(static_cast<float>(std::abs(share)));
  const Vec3 full = is_difference ? (share < 0 ? Vec3(0, 0.35F, 0.65F) : Vec3(0.78F, 0.25F, 0))
                                  : ramp_color(ColorScale::Ramp::hot, 1 - size);
  return glm::clamp(glm::mix(Vec3(1.0F), full, is_difference ? size : saturate(8 * size)), 0.0F, 1.0F);
}

class Drawing {
 public:
  explicit Drawing(const Scenario& scenario)
      : settings_(scenario.settings()),
        sheet_(scenario),
        bounds_(sheet_.bounds),
        scale_(std::min(kWidth / (bounds_.high.x - bounds_.low.x), kWidth / (bounds_.high.y - bounds_.low.y))) {
    fill({rectangle(bounds_.low, bounds_.high)}, R"(fill="#d5d9de")");
    fill(sheet_.walkable, R"(fill="#fff")");
    for (const CrowdBasics& crowd : settings_.crowd_basics()) {
      rooms_.insert(crowd.spawn.zones.begin(), crowd.spawn.zones.end());
    }
  }

  void add_places() {
    for (const CrowdBasics& crowd : settings_.crowd_basics()) {
      if (crowd.spawn.kinds() > 0) {
        fill(sheet_.area_of(crowd.spawn), R"(fill="#0072b2" fill-opacity=".13")");
      }
    }
    for (const auto& [name, measure] : settings_.measures) {
      if (measure.pattern.empty()) {
        fill(measure.line.empty() ? sheet_.area_of(measure)
                                  : Area{{sheet_.line_of(measure.line, measure.level)}},
             R"(fill="none" stroke="#b8860b" stroke-dasharray="3 2")");
      }
    }
    for (const auto& [name, zone] : settings_.zones) {
      fill(sheet_.area_of(zone), rooms_.contains(name) ? R"(fill="#0072b2" fill-opacity=".13")"
                                                       : R"(fill="#009e73" fill-opacity=".55")");
    }
  }

  void add_map(const Raster& map, double top, bool is_difference) {
    Pixels pixels;
    for (int row = map.size.y - 1; row >= 0; --row) {
      for (const float value :
           std::span(map.values).subspan(static_cast<size_t>(row) * map.size.x, map.size.x)) {
        const glm::u8vec3 color(255.0F * ink_of(value / top, is_difference));
        pixels.insert(pixels.end(), {color.r, color.g, color.b});
      }
    }
    const glm::dvec2 extent = glm::dvec2(map.size) * map.cell;
    const glm::dvec2 corner = pixel(map.origin + glm::dvec2(0, extent.y));
    svg_ += fmt::format(
        R"(<image x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" preserveAspectRatio="none" href="data:image/png;base64,{}"/>)",
        corner.x, corner.y, extent.x * scale_, extent.y * scale_, base64(encode_png(pixels, map.size)));
    Area solid = sheet_.walkable;
    solid.push_back(rectangle(bounds_.low, bounds_.high));
    fill(solid, R"(fill="#d5d9de")");
  }

  void add_walls() {
    fill(sheet_.walkable, R"(fill="none" stroke="#39424d" stroke-width=".6")");
    fill({sheet_.thin_walls}, sheet_.panels.empty() ? R"(fill="none" stroke="#39424d")"
                                                    : R"(fill="none" stroke="#39424d" stroke-width=".6")");
    fill({sheet_.steps}, R"(fill="none" stroke="#39424d" stroke-width=".3")");
    for (const PlanSheet::Panel& panel : sheet_.panels) {
      const glm::dvec2 corner = pixel({panel.bounds.low.x, panel.bounds.high.y});
      svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}">{}</text>)", corner.x + 3, corner.y - 2,
                          escaped(panel.name));
    }
    for (const auto& [name, door] : settings_.doors) {
      fill({{sheet_.line_of(door.line, door.level)}},
           door.open ? R"(stroke="#009e73")" : R"(stroke="#d7191c" stroke-width="3")");
    }
  }

  void add_names() {
    constexpr size_t kMostNames = 24;
    for (const auto& [name, zone] : settings_.zones) {
      if (settings_.zones.size() - rooms_.size() > kMostNames || rooms_.contains(name)) {
        continue;
      }
      glm::dvec2 middle(0.0);
      const Area area = sheet_.area_of(zone);
      const std::span<const glm::dvec2> ring =
          area.empty() ? std::span<const glm::dvec2>() : std::span(area[0][0]).subspan(1);
      std::ranges::for_each(
          ring, [&](glm::dvec2 point) { middle += pixel(point) / static_cast<double>(ring.size()); });
      const double side = (middle.x - kMargin) / (pixel(bounds_.high).x - kMargin);
      svg_ += fmt::format(
          R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" stroke="#fff" stroke-width="3" paint-order="stroke">{}</text>)",
          middle.x + (side < 0.1 ? 8 : (side > 0.9 ? -8 : 0)),
          std::clamp(middle.y + 4, kMargin + 20, std::max(kMargin + 20, bottom() - 13)),
          side < 0.1 ? "start" : (side > 0.9 ? "end" : "middle"), escaped(name));
    }
  }

  void add_legend(double top, bool is_difference, const std::string& unit) {
    constexpr int kStops = 40;
    for (int stop = 0; stop < kStops; ++stop) {
      const glm::ivec3 color(
          255.0F * ink_of(glm::mix(is_difference ? -1.0 : 0.0, 1.0, (stop + 0.5) / kStops), is_difference));
      svg_ += fmt::format(R"(<rect x="{}" y="{:.1f}" width="5.5" height="9" fill="#{:02x}{:02x}{:02x}"/>)",
                          190 + 5 * stop, bottom() + 8, color.r, color.g, color.b);
    }
    svg_ += fmt::format(
        R"(<text x="185" y="{0:.1f}" text-anchor="end">{1:g}</text><text x="396" y="{0:.1f}">{2:g} {3}</text>)",
        bottom() + 17, is_difference ? -top : 0, top, escaped(unit));
  }

  [[nodiscard]] Markup finish() const {
    const double metres = round_down_nicely(static_cast<float>(80 / scale_));
    return {fmt::format(
        R"(<svg role="img" viewBox="0 0 460 {0:.0f}">{1}<path d="M{2} {3:.1f}h{4:.1f}" stroke="#000" stroke-width="2"/><text x="{5:.1f}" y="{6:.1f}">{7:g} m</text></svg>)",
        bottom() + 24, svg_, kMargin, bottom() + 13, metres * scale_, kMargin + metres * scale_ + 5,
        bottom() + 17, metres)};
  }

 private:
  static constexpr double kWidth = 452;
  static constexpr double kMargin = 4;

  [[nodiscard]] glm::dvec2 pixel(glm::dvec2 point) const {
    return kMargin + scale_ * glm::dvec2(point.x - bounds_.low.x, bounds_.high.y - point.y);
  }
  [[nodiscard]] double bottom() const { return pixel(bounds_.low).y; }

  void fill(const Area& area, const char* style) {
    std::string path;
    for (const Polygon& polygon : area) {
      for (const Chain& chain : polygon) {
        for (const glm::dvec2& point : chain) {
          path += fmt::format("{}{:.1f} {:.1f}", &point == chain.data() ? "M" : "L", pixel(point).x,
                              pixel(point).y);
        }
      }
    }
    svg_ += fmt::format(R"(<path fill-rule="evenodd" {} d="{}"/>)", style, path);
  }

  const Settings& settings_;
  PlanSheet sheet_;
  Extent bounds_;
  std::set<std::string> rooms_;  ///< zones over which a crowd is spread
  double scale_;
  std::string svg_;
};

}  // namespace

Markup plan_picture(const Scenario& scenario) {
  Drawing drawing(scenario);
  drawing.add_places();
  drawing.add_walls();
  drawing.add_names();
  return drawing.finish();
}

Markup map_picture(const Scenario& scenario, const Raster& map, double top, bool is_difference,
                   const std::string& unit) {
  Drawing drawing(scenario);
  drawing.add_map(map, top, is_difference);
  drawing.add_walls();
  drawing.add_legend(top, is_difference, unit);
  return drawing.finish();
}

}  // namespace throng::study
