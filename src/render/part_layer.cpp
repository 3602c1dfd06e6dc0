#include "render/part_layer.hpp"

namespace throng {
namespace {

constexpr size_t kPartBytes = 48;
constexpr uint32_t kMostParts = 40U << 16U;  // they fit the 128 MiB that every driver can bind
constexpr int kMostJobs = 1 << 21;

}  // namespace

PartLayer::PartLayer() {
  gl::fill_buffer(empty_lengths_,
                  std::vector<glm::uvec4>{{4, 0, 1, 0}, {16, 0, 1, 0}, {64, 0, 1, 0}, {64, 0, 1, 0}});
}

uint32_t PartLayer::make_room(uint32_t sprites, uint32_t parts_each) {
  const uint32_t batch = std::min(std::bit_ceil(std::max(sprites, 64U)), kMostParts / parts_each);
  lengths_.bind(2, 4 * sizeof(glm::uvec4));
  parts_.bind(3, kPartBytes * batch * parts_each);
  items_.bind(4, kMostJobs * sizeof(glm::uvec2));
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, lengths_.id());
  return batch;
}

void PartLayer::empty_lists() const {
  glBindBuffer(GL_COPY_READ_BUFFER, empty_lengths_.id());
  glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_DISPATCH_INDIRECT_BUFFER, 0, 0, 4 * sizeof(glm::uvec4));
}

void PartLayer::work_through(List list) {
  glDispatchComputeIndirect(static_cast<GLintptr>(list * sizeof(glm::uvec4)));
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

/// The program is in use.
void PartLayer::cast_rays(const gl::Program& program, const Lens& lens, List jobs) {
  program.set("u_size", glm::vec4(lens.size, 0, 0));
  program.set("u_room", kMostJobs);
  for (const List list : {kParts, jobs}) {
    program.set("u_takes_jobs", list == jobs ? 1 : 0);
    work_through(list);
  }
}

void PartLayer::draw_solids(const Cast& cast, const Lens& lens, const Paint& paint, const SunView& sun,
                            const gl::Surfaces& surfaces, const gl::Surfaces& shadows) {
  constexpr uint32_t kPartsOfAFigure = 40;
  int stamp = 0;
  surfaces.colors.bind_as(1, GL_R32UI);
  surfaces.normals.bind(2);
  cast.for_each_batch(make_room(cast.count(), cast.has_figures() ? kPartsOfAFigure : 1), [&](uint32_t count) {
    empty_lists();
    cast.apply(cast_, lens, paint);
    sun.apply(cast_);
    cast_.set("u_count", static_cast<int>(count));
    gl::for_each_item(count);
    if (cast.has_figures()) {
      cast.apply(pose_, lens, paint);
      work_through(kPosed);
    }
    surfaces.distances.bind(0);
    lens.apply(distance_);
    cast_rays(distance_, lens, kJobs);
    lens.apply(paint_);
    paint_.set("u_stamp", std::min(++stamp, 255));
    cast_rays(paint_, lens, kJobs);
    shadows.distances.bind(0);
    lens.apply(shadow_);
    sun.apply(shadow_);
    cast_rays(shadow_, lens, kShadowJobs);
  });
}

void PartLayer::draw_water(const Cast& cast, const Lens& lens, const Lens& coarse, const Paint& paint,
                           float depth_unit, const gl::Image& distances, const gl::Image& sums) {
  distances.bind(0);
  sums.bind(1);
  cast.for_each_batch(make_room(cast.count(), 1), [&](uint32_t count) {
    empty_lists();
    cast.apply(cast_water_, lens, paint);
    cast_water_.set("u_count", static_cast<int>(count));
    gl::for_each_item(count);
    lens.apply(distance_);
    cast_rays(distance_, lens, kJobs);
    // The list of the first view's jobs starts again.
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_DISPATCH_INDIRECT_BUFFER, kJobs * sizeof(glm::uvec4),
                        kJobs * sizeof(glm::uvec4), sizeof(glm::uvec4));
    coarse.apply(depth_);
    depth_.set("u_depth_unit", depth_unit);
    cast_rays(depth_, coarse, kJobs);
  });
}

}  // namespace throng
