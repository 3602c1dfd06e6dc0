#include "render/cast.hpp"

namespace throng {

float drop_radius(const CrowdView& crowd, const SceneView& scene) {
  const float spacing = crowd.rest_density > 0
                            ? std::pow(crowd.rest_density, scene.uses(feature::k3D) ? -1.0F / 3 : -0.5F)
                            : 2 * crowd.radius.mean;
  return 0.82F * spacing;
}

void Cast::upload(const Frame& frame) {
  if (std::exchange(scene_, frame.scene) != frame.scene) {
    read_roles();
  }
  count_ = has_figures_ ? std::min(postures_.upload(frame.postures), particles_.count()) : particles_.count();
}

void Cast::read_roles() {
  const SharedList<CrowdBasics> basics = scene_->scenario.settings().crowd_basics();
  std::vector<glm::vec4> roles;
  rigs_.clear();
  has_figures_ = has_solids_ = false;
  drop_ = reach_ = 0;
  least_size_ = kFar;
  for (const CrowdView& crowd : scene_->crowds()) {
    const CrowdBasics& given = basics[roles.size()];
    const bool is_figure = crowd.kind >= FigureKind::person;
    const std::pair rig(is_figure ? scene_->scenario.decor().rig_of(given) : nullptr, given.figure.tint);
    if (rig.first && std::ranges::count(rigs_, rig) == 0) {
      rigs_.push_back(rig);
    }
    const float drop = crowd.kind == FigureKind::water ? drop_radius(crowd, *scene_) : 0;
    roles.emplace_back(static_cast<int>(crowd.kind),
                       rig.first ? std::ranges::find(rigs_, rig) - rigs_.begin() : -1, 0, drop);
    has_figures_ = has_figures_ || is_figure;
    has_solids_ = has_solids_ || drop == 0;
    drop_ = std::max(drop_, drop);
    const float height =
        rig.first
            ? rig.first->height()
            : given.figure.height.value_or(1.75F * crowd.radius.mean / bounded(crowd.radius.mean, 0.1F, 0.6F));
    least_size_ = std::min(least_size_, is_figure ? 0.6F * height : 6 * crowd.radius.min);
    reach_ = std::max(
        reach_, is_figure ? (crowd.kind == FigureKind::rider ? 2.4F : 1.6F) * height : 2 * crowd.radius.max);
  }
  roles_.fill(GL_RGBA32F, {roles.size(), 1}, GL_RGBA, GL_FLOAT, roles.data(), GL_NEAREST);
}

void Cast::apply(const gl::Program& program, const Lens& lens, const Paint& paint) const {
  lens.apply(program);
  particles_.set_paint(program, *scene_, paint);
  program.set("u_roles", roles_, 3);
  program.set("u_size", glm::vec4(lens.size, 0, 0));
}

void Cast::for_each_batch(uint32_t most, const std::function<void(uint32_t)>& visit) const {
  for (size_t first = 0; first < count_; first += most) {
    const size_t count = std::min<size_t>(most, count_ - first);
    const auto bind = [&](GLuint binding, GLuint buffer, size_t record) {
      glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, static_cast<GLintptr>(first * record),
                        static_cast<GLsizeiptr>(count * record));
    };
    bind(0, particles_.buffer().id(), sizeof(Sprite));
    if (has_figures_) {
      bind(1, postures_.id(), sizeof(Posture));
    } else {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, postures_.id());
    }
    visit(static_cast<uint32_t>(count));
  }
}

}  // namespace throng
