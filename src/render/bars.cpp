#include "render/bars.hpp"

namespace throng {
namespace {

constexpr Vec3 kWall(0.62F, 0.65F, 0.7F);
constexpr Vec3 kSeat(0.36F, 0.39F, 0.45F);
constexpr Vec3 kFrame(0.27F, 0.29F, 0.33F);
constexpr Vec3 kOpenDoor(0.3F, 0.8F, 0.5F);
constexpr Vec3 kClosedDoor(0.9F, 0.35F, 0.3F);
constexpr Vec3 kThreshold(0.55F, 0.95F, 0.7F);
constexpr Vec3 kQueue(0.72F, 0.56F, 0.95F);
constexpr Vec3 kMeasure(0.9F, 0.8F, 0.35F);

class BarBuilder {
 public:
  BarBuilder(const SceneView& scene, bool is_lit) : scene_(scene), is_lit_(is_lit) {
    const auto [low, high] = scene.bounds();
    low_ = low;
    high_ = high;
    diagonal_ = glm::distance(low_, high_);
    height_ = is_solid_ ? 0.6F * (high_.z - low_.z)
                        : std::min(is_lit ? 1.05F : 0.7F, (is_lit ? 0.15F : 0.04F) * diagonal_);
  }

  std::vector<Bar> build() && {
    add_walls();
    add_doors();
    add_lines();
    add_event();
    add_beacons();
    if (!scene_.scenario.floor()->enclosed && !has_levels_ && (!is_lit_ || is_solid_)) {
      add_frame();
    }
    return std::move(bars_);
  }

  [[nodiscard]] float height_on(const std::string& level) const {
    return is_solid_ ? height_ : scene_.scenario.settings().wall_height(level).value_or(height_);
  }

 private:
  /// A level's outline also runs along the world's edge and round the foot of each stair, where no wall stands.
  /// Below 0, nothing is drawn.
  [[nodiscard]] float height_of(const DeckPlan& deck, glm::dvec2 from, glm::dvec2 to) const {
    constexpr double kBeside = 0.1;  // m
    const Building& building = *scene_.scenario.building();
    if (!is_lit_ && !scene_.scenario.settings().wall_height(deck.name)) {
      return height_;
    }
    const glm::dvec2 middle = (from + to) / 2.0;
    const glm::dvec2 inside =
        glm::min(middle - glm::dvec2(building.floor->low), glm::dvec2(building.floor->high) - middle);
    const auto is_beside = [&](uint32_t portal) {
      const DeckPlan& other =
          building
              .decks[building.portals[portal].other_than(static_cast<uint32_t>(&deck - building.decks.data()))];
      return other.flight && gap_to(other.floor, middle) < kBeside;
    };
    const bool is_bare = !deck.flight && (std::min(inside.x, inside.y) < kBeside ||
                                          std::ranges::any_of(deck.portals, is_beside));
    if (is_lit_ && is_bare && std::min(inside.x, inside.y) < kBeside) {
      return -1;
    }
    return is_bare ? std::min(height_, height_on(deck.name)) : height_on(deck.name);
  }

  /// On terrain, it is cut into pieces that follow the ground.
  void add(Segment line, float tall, Vec3 color) {
    if (tall < 0) {
      return;
    }
    const float thickness = tall > 0 && !is_solid_ ? 0.1F * height_ : 0;
    if (!has_levels_) {
      bars_.push_back({Vec3(line.a, ground_height_), thickness, Vec3(line.b, ground_height_), tall, color});
      return;
    }
    const Atlas atlas = scene_.ground()->decks.view();
    const Deck& deck = atlas.decks[atlas.deck_at((line.a + line.b) / 2.0F)];
    const int pieces =
        deck.terrain != nullptr ? static_cast<int>(200 * glm::distance(line.a, line.b) / diagonal_) + 1 : 1;
    const auto end_of = [&](int piece) {
      const Vec2 point = glm::mix(line.a, line.b, static_cast<float>(piece) / static_cast<float>(pieces));
      return Vec3(point - deck.shift, deck.height_at(point) + (tall == 0 && deck.is_link() ? 0.1F : 0));
    };
    for (int piece = 0; piece < pieces; ++piece) {
      bars_.push_back({end_of(piece), thickness, end_of(piece + 1), tall, color});
    }
  }

  void add_walls() {
    const Building* building = scene_.scenario.building().get();
    if (building == nullptr) {
      for (const Wall& wall : scene_.ground()->walls) {
        add(wall.line, height_on(""), wall_color_);
      }
      return;
    }
    for (const DeckPlan& deck : building->decks) {
      const bool has_seats = deck.flight && building->links[deck.link].seating.rows > 0;
      for (const Chain& wall : building->walls_of(deck)) {
        const Chain laid = shifted(wall, deck.shift - glm::dvec2(scene_.invariants.origin));
        for (size_t end = 1; end < laid.size(); ++end) {
          add({laid[end - 1], laid[end]},
              has_seats ? 0.35F * height_ : height_of(deck, wall[end - 1], wall[end]),
              has_seats ? kSeat : wall_color_);
        }
      }
    }
  }

  void add_doors() {
    const glm::dvec2 origin = scene_.invariants.origin;
    for (size_t index = 0; const auto& [name, door] : scene_.scenario.settings().doors) {
      const Chain& line = scene_.scenario.doorways().all[index++].line;
      add({line[0] - origin, line[1] - origin}, door.open ? 0 : 1.05F * height_on(door.level),
          door.open ? kOpenDoor : kClosedDoor);
      bars_.back().thickness = 0.16F * height_;
    }
  }

  void add_lines() {
    for (const Segment& threshold : scene_.ground()->thresholds) {
      add(threshold, 0, kThreshold);
    }
    for (const Mark& mark : scene_.ground()->marks) {
      if (mark.kind == Mark::Kind::line) {
        add(mark.line, 0, kMeasure);
      }
      for (uint32_t edge = 0; mark.kind == Mark::Kind::area && edge < mark.region.edge_count; ++edge) {
        add(scene_.ground()->edges[mark.region.first_edge + edge], 0, kMeasure);
      }
    }
  }

  /// Queues and their servers, stages, and arrows on what is one-way.
  void add_event() {
    constexpr float kServer = 0.3F;  // m, half its side
    const Settings& settings = scene_.scenario.settings();
    for (const auto& [name, service] : settings.services) {
      const auto laid = [&, &level = service.level](const Point& point) {
        return Vec2(scene_.laid(point, level));
      };
      for (size_t end = 1; end < service.queue.size(); ++end) {
        add({laid(service.queue[end - 1]), laid(service.queue[end])}, 0, kQueue);
      }
      for (const Point& server : service.servers) {
        Vec2 corner(kServer);
        for (int side = 0; side < 4; ++side, corner = left_of(corner)) {
          add({laid(server) + corner, laid(server) + left_of(corner)}, 0, service.open ? kQueue : kClosedDoor);
        }
      }
    }
    for (const auto& [name, zone] : settings.zones) {
      if (zone.stage) {
        add({Vec2(scene_.laid(zone.stage->line[0], zone.level)),
             Vec2(scene_.laid(zone.stage->line[1], zone.level))},
            0.5F * height_, kQueue);
      }
    }
    for (const Wall& wall : scene_.ground()->one_ways.all) {
      const Vec2 middle = (wall.line.a + wall.line.b) / 2.0F;
      const Vec2 along = limit_length(0.3F * (wall.line.b - wall.line.a), 0.6F);
      add({middle - along, middle + left_of(along)}, 0, kThreshold);
      add({middle + along, middle + left_of(along)}, 0, kThreshold);
    }
  }

  /// Each is a mast, and a horn that widens towards its bearing.
  void add_beacons() {
    const float size = 0.012F * diagonal_;
    for (const auto& [name, beacon] : scene_.scenario.settings().beacons) {
      const Vec3 at = scene_.scenario.place_of(beacon.position, beacon.on_level) - scene_.invariants.origin;
      const float foot = has_levels_ ? at.z - static_cast<float>(beacon.position.at.z) : ground_height_;
      const Vec3 top(at.x, at.y, is_solid_ ? at.z : std::max(at.z, foot + size));
      const Vec3 color = beacon.on ? kMeasure : kWall;
      const bool aims = beacon.pattern == Beam::cone || !beacon.file.path.empty();
      const Vec3 front = aims ? front_of(beacon) : Vec3(0, 0, 1);
      bars_.push_back({Vec3(at.x, at.y, foot), 0.08F * size, top, 0, kWall});
      for (const float share : {0.0F, 0.33F, 0.66F}) {
        const float width = (aims ? 0.25F + 0.6F * share : 0.5F) * size;
        const Vec3 from = top + (share - 0.3F) * size * front - Vec3(0, 0, aims ? width / 2 : 0);
        bars_.push_back({from, width, from + 0.1F * size * front, width, color});
      }
    }
  }

  /// The edges of the world's box.
  void add_frame() {
    const int dims = scene_.scenario.settings().dims();
    for (int corner = 0; corner < 1 << dims; ++corner) {
      const Vec3 from = low_ + Vec3(corner % 2, corner / 2 % 2, corner / 4) * (high_ - low_);
      for (int axis = 0; axis < dims; ++axis) {
        if (Vec3 to = from; (corner >> axis & 1) == 0) {
          to[axis] = high_[axis];
          bars_.push_back({from, 0, to, 0, kFrame});
        }
      }
    }
  }

  const SceneView& scene_;
  bool is_lit_;
  Vec3 wall_color_ = is_lit_ ? Vec3(0.8F, 0.78F, 0.74F) : kWall;
  bool is_solid_ = scene_.uses(feature::k3D);
  bool has_levels_ = scene_.uses(feature::kLevels);
  float ground_height_ = scene_.edges().low.z;
  Vec3 low_{0.0F};
  Vec3 high_{0.0F};
  float diagonal_ = 0;
  float height_ = 0;  ///< of a wall, m
  std::vector<Bar> bars_;
};

}  // namespace

std::vector<Bar> bars_of(const SceneView& scene, bool is_lit) { return BarBuilder(scene, is_lit).build(); }

float wall_height_of(const SceneView& scene, bool is_lit) { return BarBuilder(scene, is_lit).height_on(""); }

}  // namespace throng
