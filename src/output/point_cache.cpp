#include "output/point_cache.hpp"

#include <fmt/format.h>

#include <numeric>

#include "base/problems.hpp"
#include "output/markup.hpp"

namespace throng {
namespace {

struct CachedPoint {
  Vec3 position;
  Vec3 velocity;
  float radius;
  int id;
  int crowd;
  float heading;  ///< radians from +x towards +y; 0 for what is no person
  int state;      ///< an Activity
};

std::vector<bool> wanted_of(const PointCachePlan& plan, const SceneView& scene) {
  std::vector<bool> wanted;
  for (const std::string& name : cached_names(scene)) {
    wanted.push_back(plan.crowds.empty() || std::ranges::count(plan.crowds, name) > 0);
  }
  wanted.resize(scene.scenario.settings().crowds.size() + scene.soft_bodies()->pieces.size());
  return wanted;
}

std::vector<CachedPoint> gather(const PointCachePlan& plan, const Simulation& simulation, float lag) {
  const std::vector<bool> wanted = wanted_of(plan, *simulation.scene());
  const auto turned = [&](Vec3 v) { return plan.y_up ? Vec3(v.x, v.z, -v.y) : v; };
  std::vector<CachedPoint> points;
  const SceneView& scene = *simulation.scene();
  Array<Sprite> published(*simulation.backend());
  simulation.publish(published, Shade::state, lag);
  std::vector<Sprite> sprites = published.read(simulation.count());
  std::ranges::sort(sprites, {}, &Sprite::id);
  const std::vector<Particle> living = simulation.particles(lag);
  auto next = living.begin();
  for (const Sprite& sprite : sprites) {
    const Vec3 velocity = sprite.tag.has(Tag::kDead) ? Vec3(0.0F) : next++->velocity;
    if (wanted[sprite.tag.crowd()]) {
      points.push_back({.position = turned(glm::dvec3(sprite.position) + scene.invariants.origin),
                        .velocity = turned(velocity),
                        .radius = sprite.radius,
                        .id = static_cast<int>(sprite.id),
                        .crowd = static_cast<int>(sprite.tag.crowd()),
                        .heading = std::atan2(sprite.facing.get().y, sprite.facing.get().x),
                        .state = static_cast<int>(sprite.value)});
    }
  }
  for (const Particle& vertex : simulation.vertices(lag)) {
    if (const size_t crowd = scene.scenario.settings().crowds.size() + vertex.crowd; wanted[crowd]) {
      points.push_back({.position = turned(vertex.position),
                        .velocity = turned(vertex.velocity),
                        .radius = vertex.radius,
                        .id = static_cast<int>(vertex.id),
                        .crowd = static_cast<int>(crowd),
                        .heading = 0,
                        .state = 0});
    }
  }
  return points;
}

template <class Record>
std::string_view bytes_of(const std::vector<Record>& records) {
  return {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(Record)};
}

void write_ply(AtomicFile& file, const std::vector<CachedPoint>& points, const std::string& stamp) {
  file.write(fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\nelement vertex {}\n", stamp,
                         points.size()));
  for (const char* name : {"x", "y", "z", "vx", "vy", "vz", "radius"}) {
    file.write(fmt::format("property float {}\n", name));
  }
  file.write("property int id\nproperty int crowd\nproperty float heading\nproperty int state\nend_header\n");
  file.write(bytes_of(points));
}

void write_vtp(AtomicFile& file, const std::vector<CachedPoint>& points, const std::string& stamp) {
  std::string data;
  const auto array = [&](const char* name, const char* type, int components, auto part) {
    std::vector<std::decay_t<std::invoke_result_t<decltype(part), const CachedPoint&>>> values;
    std::ranges::transform(points, std::back_inserter(values), part);
    const size_t offset = data.size();
    data.append(bytes_of(std::vector<uint64_t>{bytes_of(values).size()})).append(bytes_of(values));
    return fmt::format(
        R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="appended" offset="{}"/>)", name, type,
        components, offset);
  };
  const auto index_of = [&](const CachedPoint& point) { return static_cast<int>(&point - points.data()); };
  std::string xml = fmt::format(R"(<?xml version="1.0"?>
<!-- {1} -->
<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PolyData><Piece NumberOfPoints="{0}" NumberOfVerts="{0}">
)",
                                points.size(), stamp);
  xml += "<Points>" + array("position", "Float32", 3, &CachedPoint::position) + "</Points>\n<PointData>";
  xml += array("velocity", "Float32", 3, &CachedPoint::velocity);
  xml += array("radius", "Float32", 1, &CachedPoint::radius);
  xml += array("heading", "Float32", 1, &CachedPoint::heading);
  xml += array("state", "Int32", 1, &CachedPoint::state);
  xml += array("id", "Int32", 1, &CachedPoint::id);
  xml += array("crowd", "Int32", 1, &CachedPoint::crowd) + "</PointData>\n<Verts>";
  xml += array("connectivity", "Int32", 1, index_of);
  xml += array("offsets", "Int32", 1, [&](const CachedPoint& point) { return index_of(point) + 1; });
  file.write(xml + "</Verts>\n</Piece></PolyData>\n<AppendedData encoding=\"raw\">_");
  file.write(data);
  file.write("\n</AppendedData></VTKFile>\n");
}

bool is_ply(const PointCachePlan& plan) { return extension_of(plan.file) == ".ply"; }

fs::path stem_of(const PointCachePlan& plan) { return fs::path(plan.file).replace_extension(); }

const char* frame_extension(const PointCachePlan& plan) { return is_ply(plan) ? ".ply" : ".vtp"; }

RunLeg leg_of(const PointCachePlan& plan, const Simulation& simulation) {
  return RunLeg::of(simulation, plan.speed / plan.fps);
}

}  // namespace

std::vector<std::string> cached_names(const SceneView& scene) {
  std::vector<std::string> names = scene.scenario.settings().crowd_names();
  for (const Piece& piece : scene.soft_bodies()->pieces) {
    if (piece.kind != Piece::Kind::collider) {
      names.push_back(piece.name);
    }
  }
  return names;
}

PointCachePlan::Estimate PointCachePlan::estimate(const SceneView& scene, double seconds) const {
  if (!is_ply(*this) && extension_of(file) != ".pvd") {
    throw InputError(file.string(), "", "a point cache's name must end in .ply or .pvd");
  }
  const std::vector<std::string> names = cached_names(scene);
  for (const std::string& name : crowds) {
    if (std::ranges::count(names, name) == 0) {
      throw InputError(file.string(), "",
                       fmt::format("no crowd is named \"{}\"{}", name, suggestion(name, names)));
    }
  }
  const auto final_frame = static_cast<uint64_t>(std::min(seconds / speed * fps + 1e-6, 1e12));
  if (first > std::min(last, final_frame)) {
    throw InputError(
        file.string(), "",
        fmt::format("the range starts at frame {}, but ends at {}", first, std::min(last, final_frame)));
  }
  const std::vector<bool> wanted = wanted_of(*this, scene);
  uint64_t points = 0;
  const SharedList<CrowdBasics> all = scene.scenario.settings().crowd_basics();
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (wanted[index]) {
      points +=
          index < all.size() ? all[index].size() : scene.soft_bodies()->pieces[index - all.size()].vertices;
    }
  }
  constexpr uint64_t kHeader = 1400;
  const uint64_t frames = std::min(last, final_frame) - first + 1;
  return {frames, frames * (kHeader + points * (sizeof(CachedPoint) + (is_ply(*this) ? 0 : 2 * sizeof(int))))};
}

PointCache::PointCache(PointCachePlan plan, const Simulation& simulation, double seconds)
    : plan_(std::move(plan)),
      series_(stem_of(plan_), frame_extension(plan_), leg_of(plan_, simulation), plan_.first, plan_.last),
      schedule_(leg_of(plan_, simulation), series_.kept()) {
  // The range counts frames from the start of the cache, which may lie in an earlier leg.
  const auto [next, time] = schedule_.next();
  const double before = static_cast<double>(next) * plan_.speed / plan_.fps - (time - simulation.time());
  const auto [frames, bytes] = plan_.estimate(*simulation.scene(), std::max(before + seconds, 0.0));
  const uint64_t first = std::max(plan_.first, next);
  estimate_.frames = frames - std::min(frames, first - plan_.first);
  estimate_.bytes = bytes / frames * estimate_.frames;
  schedule_.tick(first - next);

  simulation.scenario().assets().refuse_series(stem_of(plan_), frame_extension(plan_));
  series_.refuse_foreign(first, plan_.first + frames - 1);
  const fs::path folder = fs::absolute(plan_.file).parent_path();
  fs::create_directories(folder);
  if (const uint64_t room = fs::space(folder).available; estimate_.bytes > room) {
    throw InputError(
        plan_.file.string(), "",
        fmt::format("would take up to {}, and the disk has {}", size_text(estimate_.bytes), size_text(room)));
  }
}

PointCache::~PointCache() {
  try {
    if (indexed_ < written_.size()) {
      finish();
    }
  } catch (const std::exception&) {
    return;  // whatever ends a cache before `finish` has been reported
  }
}

void PointCache::add(const Simulation& simulation) {
  for (; next_step() == simulation.step(); schedule_.tick()) {
    const FrameMark frame = schedule_.next();
    series_.refuse_foreign(frame.number, frame.number);
    AtomicFile file(series_.file_of(frame.number));
    const auto write = is_ply(plan_) ? write_ply : write_vtp;
    write(file, gather(plan_, simulation, static_cast<float>(schedule_.lag())), frame_stamp(frame.time));
    file.commit();
    written_.push_back(frame);
    if (written_.size() == 1) {
      finish();  // so that the index never lists frames that are gone
      series_.remove_replaced(frame.number);
    }
  }
}

void PointCache::finish() const {
  if (is_ply(plan_) || written_.empty()) {
    return;
  }
  std::string xml = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\"><Collection>\n";
  for (const std::vector<FrameMark>* frames : {&series_.kept(), &written_}) {
    for (const auto& [number, time] : *frames) {
      xml += fmt::format("<DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", time,
                         escaped(series_.file_of(number).filename().string()));
    }
  }
  write_file(plan_.file, xml + "</Collection></VTKFile>\n");
  indexed_ = written_.size();
}

}  // namespace throng
