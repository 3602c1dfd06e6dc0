#include "geometry/polygons.hpp"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <iterator>
#include <memory>
#include <numeric>
#include <span>
#include <stdexcept>

namespace throng {
namespace {

/// The time that GEOS takes for a buffer grows with the square of the number of rings.
constexpr size_t kMostRingsToBuffer = 2000;

/// One thread's GEOS context, and the way between its geometries and ours.
class Geos {
 public:
  struct Deleter {
    GEOSContextHandle_t context;
    void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(context, geometry); }
  };
  using Geometry = std::unique_ptr<GEOSGeometry, Deleter>;

  Geos() {
    GEOSContext_setErrorMessageHandler_r(
        context, [](const char* message, void* error) { *static_cast<std::string*>(error) = message; },
        &error_);
  }
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos() { GEOS_finish_r(context); }

  Geometry own(GEOSGeometry* geometry) const {
    if (geometry == nullptr) {
      throw std::invalid_argument(error_);
    }
    return {geometry, {context}};
  }

  [[nodiscard]] Geometry as_it_is(const Polygon& polygon) const {
    std::vector<GEOSGeometry*> rings;
    for (const Chain& ring : polygon) {
      rings.push_back(own(GEOSGeom_createLinearRing_r(context, sequence(ring))).release());
    }
    return own(GEOSGeom_createPolygon_r(context, rings[0], rings.data() + 1, rings.size() - 1));
  }

  /// Each polygon is made valid by itself; the result may overlap.
  [[nodiscard]] Geometry from(const Area& area) const {
    std::vector<Geometry> parts;
    for (const Polygon& polygon : area) {
      const Geometry valid = own(GEOSMakeValid_r(context, as_it_is(polygon).get()));
      // Either way, parts that have collapsed to lines are dropped. A buffer also tidies the rings.
      if (polygon.size() <= kMostRingsToBuffer) {
        parts.push_back(own(GEOSBuffer_r(context, valid.get(), 0, 1)));
        continue;
      }
      for (const Polygon& part : figures(valid).areas) {
        parts.push_back(as_it_is(part));
      }
    }
    return collect(parts);
  }

  [[nodiscard]] Geometry from(const std::vector<Chain>& lines) const {
    std::vector<Geometry> parts;
    parts.reserve(lines.size());
    for (const Chain& line : lines) {
      parts.push_back(own(GEOSGeom_createLineString_r(context, sequence(line))));
    }
    return collect(parts);
  }

  [[nodiscard]] Geometry united(const Area& area) const {
    // So many are mostly pillars, which lie apart. It is ten times quicker to see that than to unite them.
    if (area.size() > kMostRingsToBuffer) {
      std::vector<Geometry> parts;
      std::ranges::transform(area, std::back_inserter(parts),
                             [&](const Polygon& part) { return as_it_is(part); });
      if (Geometry all = collect(parts, GEOS_MULTIPOLYGON); GEOSisValid_r(context, all.get()) == 1) {
        return all;
      }
    }
    return own(GEOSUnaryUnion_r(context, from(area).get()));
  }

  [[nodiscard]] Figures figures(const Geometry& geometry) const {
    Figures all;
    gather(geometry.get(), all);
    return all;
  }

  [[nodiscard]] GEOSCoordSequence* sequence(const Chain& chain) const {
    return GEOSCoordSeq_copyFromBuffer_r(context, &chain.front().x, chain.size(), 0, 0);
  }

  GEOSContextHandle_t context = GEOS_init_r();

 private:
  Geometry collect(std::vector<Geometry>& parts, int type = GEOS_GEOMETRYCOLLECTION) const {
    std::vector<GEOSGeometry*> released;
    released.reserve(parts.size());
    for (Geometry& part : parts) {
      released.push_back(part.release());
    }
    return own(GEOSGeom_createCollection_r(context, type, released.data(), released.size()));
  }

  Chain chain(const GEOSGeometry* line) const {
    Chain points(GEOSGetNumCoordinates_r(context, line));
    if (!points.empty()) {
      GEOSCoordSeq_copyToBuffer_r(context, GEOSGeom_getCoordSeq_r(context, line), &points.front().x, 0, 0);
    }
    if (!std::ranges::all_of(
            points, [](glm::dvec2 point) { return std::abs(point.x) < 1e18 && std::abs(point.y) < 1e18; })) {
      throw std::invalid_argument("a coordinate is not finite");
    }
    return points;
  }

  Chain ring(const GEOSGeometry* line, bool anticlockwise) const {
    Chain points = chain(line);
    char is_anticlockwise = 0;
    GEOSCoordSeq_isCCW_r(context, GEOSGeom_getCoordSeq_r(context, line), &is_anticlockwise);
    if ((is_anticlockwise != 0) != anticlockwise) {
      std::ranges::reverse(points);
    }
    return points;
  }

  void gather(const GEOSGeometry* geometry, Figures& all) const {
    if (GEOSisEmpty_r(context, geometry) != 0) {
      return;
    }
    const int type = GEOSGeomTypeId_r(context, geometry);
    if (type == GEOS_POINT) {
      ++all.points;
    } else if (type == GEOS_LINESTRING || type == GEOS_LINEARRING) {
      all.lines.push_back(chain(geometry));
    } else if (type == GEOS_POLYGON) {
      Polygon& polygon = all.areas.emplace_back(Polygon{ring(GEOSGetExteriorRing_r(context, geometry), true)});
      for (int hole = 0; hole < GEOSGetNumInteriorRings_r(context, geometry); ++hole) {
        if (const GEOSGeometry* line = GEOSGetInteriorRingN_r(context, geometry, hole);
            GEOSisEmpty_r(context, line) == 0) {
          polygon.push_back(ring(line, false));
        }
      }
    } else if (type > GEOS_GEOMETRYCOLLECTION) {
      throw std::invalid_argument("GEOS cannot turn curves into lines");
    } else {
      for (int part = 0; part < GEOSGetNumGeometries_r(context, geometry); ++part) {
        gather(GEOSGetGeometryN_r(context, geometry, part), all);
      }
    }
  }

  mutable std::string error_;
};

const Geos& geos() {
  thread_local const Geos instance;
  return instance;
}

/// Line by line, since an overlay of all would also cut them where they cross each other.
std::vector<Chain> overlay_lines(const std::vector<Chain>& lines, const Area& area,
                                 decltype(GEOSDifference_r) overlay) {
  const Geos& g = geos();
  const Geos::Geometry whole = g.united(area);
  std::vector<Chain> parts;
  for (const Chain& line : lines) {
    const Geos::Geometry own = g.own(GEOSGeom_createLineString_r(g.context, g.sequence(line)));
    std::ranges::move(g.figures(g.own(overlay(g.context, own.get(), whole.get()))).lines,
                      std::back_inserter(parts));
  }
  return parts;
}

}  // namespace

void Figures::append(Figures other) {
  std::ranges::move(other.areas, std::back_inserter(areas));
  std::ranges::move(other.lines, std::back_inserter(lines));
  points += other.points;
}

Figures read_wkt(const std::string& text) {
  GEOSWKTReader* reader = GEOSWKTReader_create_r(geos().context);
  GEOSGeometry* geometry = GEOSWKTReader_read_r(geos().context, reader, text.c_str());
  GEOSWKTReader_destroy_r(geos().context, reader);
  return geos().figures(geos().own(geometry));
}

Figures read_geojson_geometry(const std::string& text) {
  GEOSGeoJSONReader* reader = GEOSGeoJSONReader_create_r(geos().context);
  GEOSGeometry* geometry = GEOSGeoJSONReader_readGeometry_r(geos().context, reader, text.c_str());
  GEOSGeoJSONReader_destroy_r(geos().context, reader);
  return geos().figures(geos().own(geometry));
}

Area combine(const Area& parts, const Area& holes) {
  const Geos& g = geos();
  Geos::Geometry whole = g.united(parts);
  if (!holes.empty() && GEOSisEmpty_r(g.context, whole.get()) == 0) {
    if (const Geos::Geometry cut = g.united(holes); GEOSisEmpty_r(g.context, cut.get()) == 0) {
      whole = g.own(GEOSDifference_r(g.context, whole.get(), cut.get()));
    }
  }
  return g.figures(whole).areas;
}

Area without_cracks(const Area& parts) {
  constexpr double kHalfCrack = 0.75e-3;  // m; enough for coordinates that are rounded to millimetres
  if (parts.size() < 2 || size_of(parts) < 1) {
    return parts;
  }
  const auto perimeter = [](const Area& area) {
    double length = 0;
    GEOSLength_r(geos().context, geos().united(area).get(), &length);
    return length;
  };
  const Area closed = widened(widened(parts, kHalfCrack), -kHalfCrack);
  return perimeter(closed) < perimeter(parts) - 0.1 ? closed : parts;
}

Area overlap(const Area& one, const Area& other) {
  const Geos& g = geos();
  return one.empty() || other.empty()
             ? Area()
             : g.figures(g.own(GEOSIntersection_r(g.context, g.united(one).get(), g.united(other).get())))
                   .areas;
}

Area cropped(const Area& area, glm::dvec2 low, glm::dvec2 high) {
  const Geos& g = geos();
  Area parts;
  for (const Polygon& polygon : area) {
    const Geos::Geometry part =
        g.own(GEOSClipByRect_r(g.context, g.as_it_is(polygon).get(), low.x, low.y, high.x, high.y));
    std::ranges::move(g.figures(part).areas, std::back_inserter(parts));
  }
  return parts;
}

std::vector<Chain> lines_within(const std::vector<Chain>& lines, const Area& area) {
  return lines.empty() || area.empty() ? std::vector<Chain>() : overlay_lines(lines, area, GEOSIntersection_r);
}

std::vector<Chain> lines_outside(const std::vector<Chain>& lines, const Area& area) {
  return lines.empty() || area.empty() ? lines : overlay_lines(lines, area, GEOSDifference_r);
}

Area widened(const Area& area, double distance) {
  constexpr double kSharpest = 3;  // how far a corner may reach, in units of the distance
  const Geos& g = geos();
  const auto buffer = [&](const Geos::Geometry& geometry, double by) {
    return g
        .figures(g.own(GEOSBufferWithStyle_r(g.context, geometry.get(), by, 1, GEOSBUF_CAP_FLAT,
                                             GEOSBUF_JOIN_MITRE, kSharpest)))
        .areas;
  };
  const Geos::Geometry whole = g.united(area);
  const Area parts = g.figures(whole).areas;
  const auto add_rings = [](size_t rings, const Polygon& part) { return rings + part.size(); };
  if (std::accumulate(parts.begin(), parts.end(), size_t{0}, add_rings) <= kMostRingsToBuffer) {
    return buffer(whole, distance);
  }
  Area all;
  for (const Polygon& part : parts) {
    Area holes;
    for (const Chain& hole : std::span(part).subspan(1)) {
      std::ranges::move(buffer(g.as_it_is({hole}), -distance), std::back_inserter(holes));
    }
    std::ranges::move(combine(buffer(g.as_it_is({part.front()}), distance), holes), std::back_inserter(all));
  }
  return combine(all);
}

Area simplified(const Area& area, double tolerance) {
  const Geos& g = geos();
  return g.figures(g.own(GEOSTopologyPreserveSimplify_r(g.context, g.united(area).get(), tolerance))).areas;
}

Chain simplified(const Chain& line, double tolerance) {
  if (line.size() < 3) {
    return line;
  }
  const Geos& g = geos();
  const std::vector<Chain> lines =
      g.figures(g.own(GEOSSimplify_r(g.context, g.from(std::vector<Chain>{line}).get(), tolerance))).lines;
  return lines.empty() ? Chain{line.front(), line.back()} : lines.front();
}

double gap_to(const Area& area, glm::dvec2 point) {
  double nearest = HUGE_VAL;
  for (const Polygon& polygon : area) {
    bool is_inside = false;
    for (const Chain& ring : polygon) {
      for (size_t end = 1; end < ring.size(); ++end) {
        const glm::dvec2 from = ring[end - 1] - point;
        const glm::dvec2 run = ring[end] - ring[end - 1];
        const double along = std::clamp(-glm::dot(from, run) / std::max(glm::dot(run, run), 1e-300), 0.0, 1.0);
        nearest = std::min(nearest, glm::length(from + along * run));
        if ((from.y > 0) != (ring[end].y > point.y) && from.x - from.y / run.y * run.x > 0) {
          is_inside = !is_inside;
        }
      }
    }
    nearest = is_inside ? 0 : nearest;
  }
  return nearest;
}

Area enclosed_by(const std::vector<Chain>& edges, double tolerance) {
  const Geos& g = geos();
  const Geos::Geometry area = g.own(GEOSBuildArea_r(g.context, g.from(edges).get()));
  return g.figures(g.own(GEOSTopologyPreserveSimplify_r(g.context, area.get(), tolerance))).areas;
}

std::vector<Chain> join_lines(const std::vector<Chain>& lines) {
  const Geos& g = geos();
  return g.figures(g.own(GEOSLineMerge_r(g.context, g.from(lines).get()))).lines;
}

std::vector<Chain> split_where_they_meet(const std::vector<Chain>& lines, double spacing) {
  const Geos& g = geos();
  return g.figures(g.own(GEOSUnaryUnionPrec_r(g.context, g.from(lines).get(), spacing))).lines;
}

Area slit_along(const Area& area, const std::vector<Chain>& walls, double width) {
  // Slivers lie between edges that nearly coincide, and between slits that meet at a sharp angle.
  const auto without_slivers = [&](Area parts) {
    std::erase_if(parts, [&](const Polygon& part) { return size_of({part}) < 1000 * width * width; });
    return parts;
  };
  Area floor = without_slivers(area);
  if (floor.empty() || walls.empty()) {
    return floor;
  }
  const Geos& g = geos();
  const Geos::Geometry widened = g.own(GEOSBufferWithStyle_r(g.context, g.from(walls).get(), width / 2, 1,
                                                             GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_BEVEL, 1));
  const Area slits = combine(g.figures(widened).areas);
  if (Area cut = combine(floor, slits); cut.size() <= floor.size()) {
    return cut;
  }
  std::vector<Chain> lines = walls;
  std::ranges::for_each(floor,
                        [&](const Polygon& rings) { lines.insert(lines.end(), rings.begin(), rings.end()); });
  const Geos::Geometry noded = g.own(GEOSUnaryUnion_r(g.context, g.from(lines).get()));
  Area bridges;
  for (const Chain& line : join_lines(g.figures(noded).lines)) {
    for (const glm::dvec2 end : {line.front(), line.back()}) {
      bridges.push_back(rectangle(end - 2 * width, end + 2 * width));
    }
  }
  return without_slivers(combine(floor, combine(slits, bridges)));
}

Area triangles_of(const Area& area) {
  const Geos& g = geos();
  return area.empty()
             ? area
             : g.figures(g.own(GEOSConstrainedDelaunayTriangulation_r(g.context, g.united(area).get()))).areas;
}

double size_of(const Area& area) {
  double size = 0;
  GEOSArea_r(geos().context, geos().united(area).get(), &size);
  return size;
}

std::string to_wkt(const Area& area) {
  const Geos& g = geos();
  GEOSWKTWriter* writer = GEOSWKTWriter_create_r(g.context);
  GEOSWKTWriter_setTrim_r(g.context, writer, 1);
  char* written = GEOSWKTWriter_write_r(g.context, writer, g.united(area).get());
  std::string text = written;
  GEOSFree_r(g.context, written);
  GEOSWKTWriter_destroy_r(g.context, writer);
  return text;
}

Polygon rectangle(glm::dvec2 low, glm::dvec2 high) {
  return {{low, {high.x, low.y}, high, {low.x, high.y}, low}};
}

}  // namespace throng
