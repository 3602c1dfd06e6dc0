// The vertices of strands, meshes and colliders on the back end, and their copy on the host.
#pragma once

#include "kernels/backend.hpp"
#include "scene/tables.hpp"

namespace throng {

/// What a run has made of its Weave.
struct HostBodies {
  std::vector<VertexPosition> positions;
  std::vector<VertexVelocity> velocities;
  std::vector<uint32_t> torn;  ///< the links that have broken, in order
  std::vector<Pin> pins;
  std::vector<Pin> rings;
  std::vector<Strain> strains;      ///< by piece
  std::vector<uint32_t> first_ids;  ///< by piece

  [[nodiscard]] uint64_t hash() const;
};

class BodyStore {
 public:
  explicit BodyStore(Backend& backend) : backend_(backend) {}

  /// Bodies that keep their name and shape keep their state. New ones take ids from `next_id` on.
  /// `earlier` is null at the start of a run.
  void change(const Tables* earlier, const Tables& tables, uint32_t& next_id);
  void restore(const Tables& tables, const HostBodies& bodies);
  /// Points `params` at the arrays, with scratch for `capacity` particles.
  void bind(uint32_t capacity, SimParams& params);

  [[nodiscard]] HostBodies read() const;
  /// By piece. The back end has the params.
  [[nodiscard]] std::vector<Strain> weigh() const;
  [[nodiscard]] std::vector<Pin> pins() const { return pins_.read(); }
  [[nodiscard]] std::vector<Pin> rings() const { return rings_.read(); }
  void publish(Array<Knot>& knots, Shade shade, float lag) const;

  [[nodiscard]] static size_t bytes_needed(const Tables& tables);

 private:
  void take_values(const Tables& tables);

  Backend& backend_;
  std::shared_ptr<const Weave> weave_;
  std::vector<uint32_t> first_ids_;

  Array<VertexPosition> positions_{backend_};
  Array<VertexVelocity> velocities_{backend_};
  Array<VertexPosition> odd_positions_{backend_};
  Array<VertexVelocity> odd_velocities_{backend_};
  Array<Home> homes_{backend_};
  Array<uint32_t> link_starts_{backend_};
  Array<Link> links_{backend_};
  Array<Element> elements_{backend_};
  Array<uint32_t> fan_starts_{backend_};
  Array<uint32_t> fans_{backend_};
  Array<Part> parts_{backend_};
  Array<Pin> pins_{backend_};
  Array<Pin> rings_{backend_};
  Array<Strain> strains_{backend_};
  mutable Array<Strain> weighed_{backend_};

  Array<uint32_t> nearest_particles_{backend_};
  Array<Toucher> touchers_{backend_};
  Array<TouchedVertex> touched_{backend_};
  Array<Touch> touches_{backend_};
  Array<uint32_t> touch_count_{backend_, 1};
};

}  // namespace throng
