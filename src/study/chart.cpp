#include "study/chart.hpp"

#include <fmt/format.h>

#include "output/markup.hpp"
#include "render/color_scale.hpp"

namespace throng::study {
namespace {

/// Okabe and Ito's, which those who confuse red and green can tell apart.
constexpr std::array<const char*, 7> kInks = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                              "#e69f00", "#56b4e9", "#333333"};

/// These tell the curves apart in grey.
constexpr std::array<const char*, 7> kDashes = {"none", "7 3", "2 2.5",      "9 3 2 3",
                                                "13 4", "5 5", "9 2 2 2 2 2"};

std::string shape_svg(Chart::Style style, const Chart::Points& pixels, const char* ink,
                      const char* dashes = "none") {
  using Style = Chart::Style;
  std::string svg;
  if (style == Style::dots || style == Style::rings) {
    for (const glm::dvec2 at : pixels) {
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" stroke="{}" fill="{}"/>)", at.x, at.y, ink,
                         style == Style::dots ? ink : "#fff");
    }
    return svg;
  }
  for (const glm::dvec2 at : pixels) {
    svg += fmt::format("{:.1f},{:.1f} ", at.x, at.y);
  }
  return style == Style::band
             ? fmt::format(R"(<polygon points="{}" fill="{}" fill-opacity=".25"/>)", svg, ink)
             : fmt::format(
                   R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}"/>)",
                   svg, ink, style == Style::line ? 1.6 : 0.8, style == Style::dashed ? "4 3" : dashes);
}

}  // namespace

void Chart::add(Style style, Points points, size_t color, std::string label) {
  std::erase_if(points, [](glm::dvec2 point) { return !std::isfinite(point.x + point.y); });
  series_.push_back({style, std::move(points), color, std::move(label)});
}

Markup Chart::draw() const {
  constexpr glm::dvec2 kCorner(58, 232);  // where the axes meet
  constexpr glm::dvec2 kSize(385, -222);
  glm::dvec2 low(0.0);
  glm::dvec2 high(1e-30);
  for (const Series& series : series_) {
    for (const glm::dvec2 point : series.points) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
  }
  const glm::dvec2 tick(round_down_nicely(std::max(static_cast<float>(high.x - low.x) / 3.5F, least_x_tick_)),
                        round_down_nicely(static_cast<float>(high.y - low.y) / 3.5F));
  const glm::ivec2 first(glm::floor(low / tick));
  const glm::ivec2 last(glm::ceil(high / tick - 1e-6));
  const auto pixel = [&](glm::dvec2 point) {
    return kCorner + kSize * (point / tick - glm::dvec2(first)) / glm::dvec2(last - first);
  };

  std::string svg;
  for (int axis = 0; axis < 2; ++axis) {
    for (int mark = first[axis]; mark <= last[axis]; ++mark) {
      glm::dvec2 from = kCorner;
      from[axis] = pixel(tick * static_cast<double>(mark))[axis];
      glm::dvec2 to = from;
      to[1 - axis] += kSize[1 - axis];
      svg += shape_svg(Style::bar, {from, to}, mark == 0 ? "#59636f" : "#dde2e7");
      svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{:.5g}</text>)", from.x - 5 * axis,
                         from.y + (axis == 0 ? 15 : 4), axis == 0 ? "middle" : "end", tick[axis] * mark);
    }
  }
  svg += fmt::format(
      R"svg(<text x="250" y="264" text-anchor="middle">{}</text><text transform="translate(11 121) rotate(-90)" text-anchor="middle">{}</text>)svg",
      escaped(labels_.first), escaped(labels_.second));
  double bottom = 270;
  for (const Series& series : series_) {
    Points pixels;
    std::ranges::transform(series.points, std::back_inserter(pixels), pixel);
    const char* ink = kInks[series.color % kInks.size()];
    const char* dashes = series.style == Style::line ? kDashes[series.color % kDashes.size()] : "none";
    svg += shape_svg(series.style, pixels, ink, dashes);
    if (!series.label.empty()) {
      const bool dotted = series.style == Style::dots || series.style == Style::rings;
      svg += shape_svg(series.style,
                       dotted ? Points{{68, bottom + 8}} : Points{{48, bottom + 8}, {78, bottom + 8}}, ink,
                       dashes);
      svg += fmt::format(R"(<text x="84" y="{}">{}</text>)", bottom + 12, escaped(series.label));
      bottom += 16;
    }
  }
  return {fmt::format(R"(<svg role="img" viewBox="0 0 460 {}">{}</svg>)", bottom + 2, svg)};
}

}  // namespace throng::study
