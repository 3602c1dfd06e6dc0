#include "geometry/coordinates.hpp"

#include <fmt/format.h>
#include <proj.h>

#include <glm/trigonometric.hpp>
#include <memory>
#include <mutex>
#include <stdexcept>

#include "base/coordinates_database.hpp"

namespace throng {
namespace {

using ProjObject = std::unique_ptr<PJ, decltype(&proj_destroy)>;

ProjObject owned(PJ* object) { return {object, proj_destroy}; }

/// An operation with the context that it lives in. PROJ lets one thread use them at a time.
struct ProjOperation {
  ProjOperation() {
    proj_log_func(context.get(), nullptr, [](void* /*data*/, int /*level*/, const char* /*message*/) {});
    proj_context_set_enable_network(context.get(), 0);
    if (!coordinates_database().empty()) {
      proj_context_set_database_path(context.get(), coordinates_database().c_str(), nullptr, nullptr);
    }
  }

  glm::dvec2 apply(glm::dvec2 point) {
    const std::scoped_lock lock(mutex);
    const PJ_XY image = proj_trans(operation.get(), PJ_FWD, proj_coord(point.x, point.y, 0, 0)).xy;
    return {image.x, image.y};
  }

  std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context{proj_context_create(),
                                                                       proj_context_destroy};
  ProjObject operation = owned(nullptr);
  std::mutex mutex;
};

/// Without its heights, and without its tie to another datum.
ProjObject horizontal_part(PJ_CONTEXT* context, ProjObject system) {
  if (system && proj_get_type(system.get()) == PJ_TYPE_COMPOUND_CRS) {
    return horizontal_part(context, owned(proj_crs_get_sub_crs(context, system.get(), 0)));
  }
  if (system && proj_get_type(system.get()) == PJ_TYPE_BOUND_CRS) {
    return horizontal_part(context, owned(proj_get_source_crs(context, system.get())));
  }
  return system;
}

/// In metres or radians.
double unit_of_axes(PJ_CONTEXT* context, const PJ* system) {
  double unit = 1;
  if (const ProjObject axes = owned(proj_crs_get_coordinate_system(context, system))) {
    proj_cs_get_axis_info(context, axes.get(), 0, nullptr, nullptr, nullptr, &unit, nullptr, nullptr, nullptr);
  }
  return unit;
}

}  // namespace

std::optional<CoordinateSystem> find_coordinate_system(const std::string& code) {
  const auto inverse = std::make_shared<ProjOperation>();
  PJ_CONTEXT* context = inverse->context.get();
  const ProjObject system = horizontal_part(context, owned(proj_create(context, code.c_str())));
  if (!system || proj_is_crs(system.get()) == 0) {
    return std::nullopt;
  }
  CoordinateSystem found;
  found.name = proj_get_name(system.get());
  found.unit = unit_of_axes(context, system.get());
  const PJ_TYPE type = proj_get_type(system.get());
  if (type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS) {
    found.is_geographic = true;
    found.unit = glm::degrees(found.unit);
    found.to_degrees = [unit = found.unit](glm::dvec2 point) { return point * unit; };
  } else if (type == PJ_TYPE_PROJECTED_CRS) {
    // On the system's own datum: a shift to another changes no length, and may need grids.
    const ProjObject globe = owned(proj_crs_get_geodetic_crs(context, system.get()));
    const ProjObject operation =
        owned(proj_create_crs_to_crs_from_pj(context, system.get(), globe.get(), nullptr, nullptr));
    if (operation) {
      // Files put east first, whatever order the system defines.
      inverse->operation = owned(proj_normalize_for_visualization(context, operation.get()));
    }
    if (inverse->operation) {
      found.to_degrees = [inverse, unit = glm::degrees(unit_of_axes(context, globe.get()))](glm::dvec2 point) {
        return inverse->apply(point) * unit;
      };
    }
    if (glm::dvec2 low, high;
        proj_get_area_of_use(context, system.get(), &low.x, &low.y, &high.x, &high.y, nullptr) != 0 &&
        low.x >= -180 && low.x < high.x) {
      found.low = low;
      found.high = high;
    }
  }
  return found;
}

PointMap local_plane(glm::dvec2 origin) {
  const auto forward = std::make_shared<ProjOperation>();
  forward->operation = owned(
      proj_create(forward->context.get(),
                  fmt::format("+proj=tmerc +ellps=WGS84 +lon_0={} +lat_0={}", origin.x, origin.y).c_str()));
  if (!forward->operation) {
    throw std::invalid_argument(
        fmt::format("the origin ({}, {}) is no longitude and latitude", origin.x, origin.y));
  }
  return [forward](glm::dvec2 degrees) { return forward->apply(glm::radians(degrees)); };
}

}  // namespace throng
