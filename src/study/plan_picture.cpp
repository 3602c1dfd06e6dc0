#include "study/plan_picture.hpp"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "output/markup.hpp"
#include "output/png.hpp"
#include "render/color_scale.hpp"
#include "scenario/plan_sheet.hpp"

namespace throng::study {
namespace {

using Kind = MapScale::Kind;

/// White at 0, so that it prints well, and darker from there on.
Vec3 ink_of(double value, const MapScale& scale) {
  if (scale.kind == Kind::service_levels) {
    constexpr std::array<Vec3, 7> kLevels = {{{1, 1, 1},
                                              {0.86F, 0.93F, 0.98F},
                                              {0.6F, 0.85F, 0.66F},
                                              {0.85F, 0.68F, 0.13F},
                                              {0.87F, 0.39F, 0.08F},
                                              {0.62F, 0.09F, 0.12F},
                                              {0.15F, 0.02F, 0.2F}}};
    return kLevels[static_cast<size_t>(std::clamp(std::round(value), 0.0, 6.0))];
  }
  const float size = saturate(static_cast<float>(std::abs(value) / scale.top));
  const bool is_difference = scale.kind == Kind::difference;
  const Vec3 full = is_difference ? (value < 0 ? Vec3(0, 0.35F, 0.65F) : Vec3(0.78F, 0.25F, 0))
                                  : ramp_color(ColorScale::Ramp::hot, 1 - size);
  return glm::clamp(glm::mix(Vec3(1.0F), full, is_difference ? size : saturate(8 * size)), 0.0F, 1.0F);
}

std::string hex_of(Vec3 ink) {
  const glm::ivec3 color(255.0F * ink);
  return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

class Drawing {
 public:
  /// With a `pin`, it shows only what lies within `reach` m of that.
  explicit Drawing(const Scenario& scenario, const Pin* pin = nullptr, double reach = 0)
      : scenario_(scenario),
        settings_(scenario.settings()),
        sheet_(scenario),
        bounds_(pin == nullptr ? sheet_.bounds
                               : Extent{place_of(*pin) - reach * glm::dvec2(1, 0.56),
                                        place_of(*pin) + reach * glm::dvec2(1, 0.56)}),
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
      const bool is_large = size_of(sheet_.area_of(zone)) * scale_ * scale_ > 1500;
      if (zone.smoke) {
        fill(sheet_.area_of(zone), R"(fill="#555" fill-opacity=".3" stroke="#333" stroke-dasharray="1 2")");
      } else if (rooms_.contains(name)) {
        fill(sheet_.area_of(zone), R"(fill="#0072b2" fill-opacity=".13")");
      } else {
        fill(sheet_.area_of(zone),
             fmt::format(R"(fill="#009e73" fill-opacity="{}" stroke="#00573f" stroke-width=".7")",
                         is_large ? 0.18 : 0.7)
                 .c_str());
      }
    }
  }

  /// What is less than zero is striped.
  void add_map(const Raster& map, const MapScale& scale) {
    const auto cell_at = [&](glm::dvec2 point) {
      return glm::ivec2(glm::clamp((point - map.origin) / map.cell, glm::dvec2(0.0), glm::dvec2(map.size - 1)));
    };
    const glm::ivec2 first = cell_at(bounds_.low);
    const glm::ivec2 cells = cell_at(bounds_.high) - first + 1;
    const int fine = scale.kind == Kind::difference ? std::max(2 * static_cast<int>(kWidth) / cells.x, 2) : 1;
    Pixels pixels;
    for (int row = fine * cells.y - 1; row >= 0; --row) {
      for (int column = 0; column < fine * cells.x; ++column) {
        const float value =
            map.values[static_cast<size_t>(first.y + row / fine) * map.size.x + first.x + column / fine];
        const glm::u8vec3 color(255.0F *
                                (value < 0 && (row + column) % 8 < 3 ? Vec3(1.0F) : ink_of(value, scale)));
        pixels.insert(pixels.end(), {color.r, color.g, color.b});
      }
    }
    const glm::dvec2 extent = glm::dvec2(cells) * map.cell;
    const glm::dvec2 corner = pixel(map.origin + glm::dvec2(first) * map.cell + glm::dvec2(0, extent.y));
    svg_ += fmt::format(
        R"(<image x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}" preserveAspectRatio="none"{} href="{}"/>)",
        corner.x, corner.y, extent.x * scale_, extent.y * scale_,
        scale.kind == Kind::service_levels ? R"( style="image-rendering:pixelated")" : "",
        data_uri("image/png", encode_png(pixels, fine * cells)));
    Area solid = sheet_.walkable;
    solid.push_back(
        rectangle(glm::min(bounds_.low, sheet_.bounds.low), glm::max(bounds_.high, sheet_.bounds.high)));
    fill(solid, R"(fill="#d5d9de")");
  }

  /// Queues, servers, stages and the arrows of what is one-way.
  void add_event() {
    for (const auto& [name, service] : settings_.services) {
      fill({{line_of(service.queue, service.level)}}, R"(fill="none" stroke="#5b2c83" stroke-width="1.2")");
      for (const glm::dvec2 server : line_of(service.servers, service.level)) {
        svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="#5b2c83"/>)", pixel(server).x,
                            pixel(server).y, std::max(0.3 * scale_, 0.8));
      }
    }
    for (const auto& [name, zone] : settings_.zones) {
      if (zone.stage) {
        fill({{line_of(zone.stage->line, zone.level)}}, R"(stroke="#000" stroke-width="4")");
      }
      if (zone.one_way) {
        add_arrow(Extent::of(sheet_.area_of(zone)), zone.one_way);
      }
    }
    for (const auto& [name, door] : settings_.doors) {
      if (door.one_way) {
        add_arrow(Extent::of(line_of(door.line, door.level)), door.one_way);
      }
    }
  }

  void add_pin(const Pin& pin) {
    const glm::dvec2 at = pixel(place_of(pin));
    for (const char* style : {R"(stroke="#fff" stroke-width="3.5")", R"(stroke="#000" stroke-width="1.3")"}) {
      svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="7" fill="none" {}/>)", at.x, at.y, style);
    }
    add_label(std::to_string(pin.number), {place_of(pin) - 7 / scale_, place_of(pin) + 7 / scale_});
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
           door.open ? R"(stroke="#009e73")" : R"(stroke="#8f0d10" stroke-width="4" stroke-dasharray="2 1")");
    }
  }

  /// The exits' come first, since a name that finds no room is left out.
  void add_names() {
    constexpr size_t kMostNames = 80;
    std::vector<std::pair<std::string, Extent>> names;
    for (const auto& [name, zone] : settings_.zones) {
      if (!rooms_.contains(name) && names.size() < 4 * kMostNames) {
        names.emplace_back(name, Extent::of(sheet_.area_of(zone)));
      }
    }
    std::ranges::stable_sort(
        names, {}, [](const auto& named) { return glm::distance(named.second.low, named.second.high); });
    for (const auto& [name, service] : settings_.services) {
      names.emplace_back(name, Extent::of(line_of(service.servers, service.level)));
    }
    for (const auto& [name, door] : settings_.doors) {
      if (settings_.doors.size() < kMostNames / 4 || !door.open) {
        const Chain line = line_of(door.line, door.level);
        const std::string state = door.open ? fmt::format("{:.3g} m", glm::distance(line[0], line[1])) : "shut";
        // An exit and its door often share their name, and then a label.
        std::erase_if(names, [&, &name = name](const auto& named) {
          return named.first == name && named.second.widened(1).meets(Extent::of(line));
        });
        names.emplace(door.open && !settings_.zones.has(name) ? names.end() : names.begin(),
                      fmt::format("{} ({})", name, state), Extent::of(line));
      }
    }
    for (const auto& [name, extent] : names) {
      if (glm::distance(extent.low, extent.high) * scale_ < 40) {
        taken_.push_back(
            {{pixel(extent.low).x, pixel(extent.high).y}, {pixel(extent.high).x, pixel(extent.low).y}});
      }
    }
    for (const auto& [name, extent] : names | std::views::take(kMostNames)) {
      add_label(name, extent);
    }
  }

  [[nodiscard]] Markup finish(const MapScale* legend = nullptr) const {
    const double metres = round_down_nicely(static_cast<float>(80 / scale_));
    const glm::dvec2 size = scale_ * (bounds_.high - bounds_.low) + 2 * kMargin;
    return {fmt::format(
        R"(<svg role="img" viewBox="0 0 460 {0:.0f}"><svg width="{8:.1f}" height="{9:.1f}" style="width:{8:.1f}px;height:{9:.1f}px">{1}</svg>{10}<path d="M{2} {3:.1f}h{4:.1f}" stroke="#000" stroke-width="2"/><text x="{5:.1f}" y="{6:.1f}">{7:g} m</text>{11}</svg>)",
        bottom() + 24, svg_, kMargin, bottom() + 13, metres * scale_, kMargin + metres * scale_ + 5,
        bottom() + 17, metres, size.x, size.y, labels_, legend != nullptr ? legend_of(*legend) : "")};
  }

 private:
  static constexpr double kWidth = 452;
  static constexpr double kMargin = 4;

  [[nodiscard]] glm::dvec2 pixel(glm::dvec2 point) const {
    return kMargin + scale_ * glm::dvec2(point.x - bounds_.low.x, bounds_.high.y - point.y);
  }
  [[nodiscard]] double bottom() const { return pixel(bounds_.low).y; }

  [[nodiscard]] glm::dvec2 place_of(const Pin& pin) const {
    return pin.at + (scenario_.building() ? sheet_.shift_of(scenario_.building()->deck_at(pin.level, pin.at))
                                          : glm::dvec2(0.0));
  }

  [[nodiscard]] Chain line_of(const std::vector<Point>& points, const std::string& level) const {
    Chain line;
    std::ranges::for_each(
        points, [&](const Point& point) { line.push_back(sheet_.line_of({point, point}, level)[0]); });
    return line;
  }

  void add_arrow(const Extent& place, const Point& way) {
    const glm::dvec2 middle = (place.low + place.high) / 2.0;
    const glm::dvec2 ahead = 7 / scale_ * glm::normalize(glm::dvec2(way.at));
    const glm::dvec2 left(-ahead.y / 2, ahead.x / 2);
    fill({{{middle - ahead, middle + ahead},
           {middle + 0.3 * ahead + left, middle + ahead, middle + 0.3 * ahead - left}}},
         R"(fill="none" stroke="#000" stroke-width="1.3")");
  }

  /// Inside the thing if that is large, and else where there is room beside it, with a line to it.
  void add_label(const std::string& name, const Extent& thing) {
    constexpr double kHeight = 10;
    const glm::dvec2 half(2.6 * static_cast<double>(name.size()) + 1, kHeight / 2);
    const glm::dvec2 middle = pixel((thing.low + thing.high) / 2.0);
    const glm::dvec2 own = scale_ * (thing.high - thing.low) / 2.0;
    std::vector<glm::dvec2> tries;
    if (own.x > half.x && own.y > half.y) {
      tries = {{0, 0}, {0, kHeight + 1}, {0, -kHeight - 1}};
    }
    const size_t inside = tries.size();
    // It leans away from its neighbours, so that their lines do not cross.
    glm::dvec2 away(0.0);
    for (const Extent& other : taken_) {
      const glm::dvec2 offset = middle - (other.low + other.high) / 2.0;
      away += glm::length(offset) < 2 * kHeight ? offset : glm::dvec2(0.0);
    }
    std::array<glm::dvec2, 8> sides = {{{1, -1}, {-1, -1}, {1, 1}, {-1, 1}, {1, 0}, {-1, 0}, {0, -1}, {0, 1}}};
    std::ranges::stable_sort(sides, {}, [&](glm::dvec2 side) { return -glm::dot(glm::normalize(side), away); });
    for (const double gap : {4.0, 16.0}) {
      std::ranges::transform(sides, std::back_inserter(tries),
                             [&](glm::dvec2 side) { return side * (own + half + gap); });
    }
    for (const glm::dvec2& shift : tries) {
      const Extent box{middle + shift - half, middle + shift + half};
      const bool is_on_page = box.low.x >= 0 && box.low.y >= 0 && box.high.x <= kWidth + 2 * kMargin &&
                              box.high.y <= bottom() + kMargin;
      if (is_on_page && std::ranges::none_of(taken_, [&](const Extent& other) { return other.meets(box); })) {
        taken_.push_back(box);
        if (const glm::dvec2 end = glm::clamp(middle, box.low, box.high); &shift >= tries.data() + inside) {
          labels_ += fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#000" stroke-width=".4"/>)",
                                 middle.x, middle.y, end.x, end.y);
        }
        labels_ += fmt::format(
            R"(<text x="{:.1f}" y="{:.1f}" font-size="9.5" text-anchor="middle" stroke="#fff" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke">{}</text>)",
            middle.x + shift.x, middle.y + shift.y + 3.3, escaped(name));
        return;
      }
    }
  }

  [[nodiscard]] std::string legend_of(const MapScale& scale) const {
    std::string svg;
    const auto add_patch = [&](int x, int width, Vec3 ink) {
      svg += fmt::format(R"(<rect x="{}" y="{:.1f}" width="{}.5" height="9" fill="{}"/>)", x, bottom() + 8,
                         width, hex_of(ink));
    };
    if (scale.kind == Kind::service_levels) {
      for (int level = 0; level < 6; ++level) {
        add_patch(190 + 44 * level, 22, ink_of(level + 1, scale));
        svg += fmt::format(R"(<text x="{}" y="{:.1f}">{}</text>)", 216 + 44 * level, bottom() + 17,
                           static_cast<char>('A' + level));
      }
      return svg;
    }
    constexpr int kStops = 40;
    const double low = scale.kind == Kind::difference ? -scale.top : 0;
    for (int stop = 0; stop < kStops; ++stop) {
      const double value = glm::mix(low, scale.top, (stop + 0.5) / kStops);
      add_patch(190 + 5 * stop, value < 0 ? 2 : 5, ink_of(value, scale));
    }
    return svg +
           fmt::format(
               R"(<text x="185" y="{0:.1f}" text-anchor="end">{1:g}</text><text x="396" y="{0:.1f}">{2:g} {3}</text>)",
               bottom() + 17, low, scale.top, escaped(scale.unit));
  }

  void fill(const Area& area, const char* style) {
    std::string path;
    for (const Polygon& polygon : area) {
      for (const Chain& chain : polygon) {
        if (!Extent::of(chain).meets(bounds_)) {
          continue;
        }
        for (const glm::dvec2& point : chain) {
          path += fmt::format("{}{:.1f} {:.1f}", &point == chain.data() ? "M" : "L", pixel(point).x,
                              pixel(point).y);
        }
      }
    }
    svg_ += fmt::format(R"(<path fill-rule="evenodd" {} d="{}"/>)", style, path);
  }

  const Scenario& scenario_;
  const Settings& settings_;
  PlanSheet sheet_;
  Extent bounds_;
  std::set<std::string> rooms_;  ///< zones over which a crowd is spread
  double scale_;
  std::string svg_;
  std::string labels_;
  std::vector<Extent> taken_;  ///< by labels and small things, in pixels
};

}  // namespace

Markup plan_picture(const Scenario& scenario) {
  Drawing drawing(scenario);
  drawing.add_places();
  drawing.add_walls();
  drawing.add_event();
  drawing.add_names();
  return drawing.finish();
}

Markup map_picture(const Scenario& scenario, const Raster& map, const MapScale& scale,
                   const std::vector<Pin>& pins) {
  Drawing drawing(scenario);
  drawing.add_map(map, scale);
  drawing.add_walls();
  std::ranges::for_each(pins, [&](const Pin& pin) { drawing.add_pin(pin); });
  return drawing.finish(&scale);
}

Markup close_up(const Scenario& scenario, const Raster& map, const MapScale& scale, const Pin& pin) {
  constexpr double kLeastReach = 9;  // m
  Drawing drawing(scenario, &pin, std::max(kLeastReach, 14 * map.cell));
  drawing.add_map(map, scale);
  drawing.add_walls();
  drawing.add_event();
  drawing.add_pin(pin);
  drawing.add_names();
  return drawing.finish(&scale);
}

}  // namespace throng::study
