// The users' behaviours in a run: their rows, and the launches of their laws and passes.
#include <fmt/format.h>

#include "runtime/system_runtime.hpp"

namespace throng {

namespace {

/// One behaviour on the back end.
class Instance {
 public:
  Instance(const OwnBehaviour& behaviour, Backend& backend)
      : behaviour_(behaviour), backend_(backend), rows_(backend), sim_(behaviour.code().sim_size) {}

  [[nodiscard]] const OwnBehaviour& behaviour() const { return behaviour_; }

  void upload(const CompiledScene& scene) {
    const BehaviourCode& code = behaviour_.code();
    std::vector<std::byte> rows(scene.rows.size() * code.row_size);
    for (size_t crowd = 0; crowd < scene.rows.size(); ++crowd) {
      const std::vector<OwnValues>& own = scene.scenario.settings().crowds[crowd].own;
      const auto given = std::ranges::find(own, &behaviour_, &OwnValues::behaviour);
      code.fill_row(&rows[crowd * code.row_size], scene.rows[crowd],
                    (given != own.end() ? given->bytes : code.defaults).data(),
                    given != own.end() && given->is_enabled);
    }
    rows_view_ = rows_.update(rows).data;
  }

  /// Takes its own from the start of `columns`, and returns the rest.
  std::span<const OwnColumn> take_columns(std::span<const OwnColumn> columns) {
    const size_t count = behaviour_.code().columns.size();
    columns_.assign(columns.begin(), columns.begin() + static_cast<std::ptrdiff_t>(count));
    return columns.subspan(count);
  }

  void run(const StepContext& context, const char* label, uint32_t job) {
    const BehaviourCode& code = behaviour_.code();
    code.fill_sim(sim_.data(), context.params, rows_view_, columns_.data(), behaviour_.salt());
    const uint32_t kernel = std::min<uint32_t>(job, BehaviourCode::kFirstPass);
    backend_.run_own(
        {.label = label,
         .sim = sim_.data(),
         .job = job,
         .run = code.run,
         .kernel = backend_.on_gpu() ? behaviour_.kernel(kernel, backend_.architecture()) : OwnKernel(),
         .pass = job - kernel},
        context.capacity);
  }

 private:
  const OwnBehaviour& behaviour_;
  Backend& backend_;
  Table<std::byte> rows_;
  const std::byte* rows_view_ = nullptr;
  std::vector<OwnColumn> columns_;
  std::vector<std::byte> sim_;
};

class OwnRuntime final : public SystemRuntime {
 public:
  using SystemRuntime::SystemRuntime;

  static size_t bytes_needed(const CompiledScene& scene) {
    size_t each = scene.uses(feature::kOwn) ? sizeof(OwnMotion) : 0;
    for (const auto& [name, record] : columns_of(scene.scenario.behaviours())) {
      each += 2 * record;
    }
    return scene.planned * each;
  }

  void carry_over(const SceneChange& change, uint32_t& /*next_id*/) override {
    for (const OwnBehaviour* now : change.scene.scenario.behaviours()) {
      for (const auto& instance : instances_) {
        const OwnBehaviour* before = &instance->behaviour();
        if (change.earlier != nullptr && before->name() == now->name() && !before->columns().empty() &&
            before->columns() != now->columns()) {
          change.warn(fmt::format(
              "the state of the behaviour \"{}\" has a new layout, and starts again from zeros", now->name()));
        }
      }
    }
  }

  void upload(const CompiledScene& scene, uint64_t /*step*/, SimParams& /*params*/) override {
    const std::vector<const OwnBehaviour*>& used = scene.scenario.behaviours();
    if (!std::ranges::equal(used, instances_, {}, {}, [](const auto& one) { return &one->behaviour(); })) {
      instances_.clear();
      for (const OwnBehaviour* behaviour : used) {
        instances_.push_back(std::make_unique<Instance>(*behaviour, backend_));
      }
    }
    for (const auto& instance : instances_) {
      instance->upload(scene);
    }
  }

  void reserve(uint32_t capacity, SimParams& params) override {
    params.own_motions = motions_.fit(instances_.empty() ? 0 : capacity);
    std::vector<OwnColumn> columns(params.own_columns.size);
    if (!columns.empty()) {
      backend_.download(columns.data(), params.own_columns.data, std::span(columns).size_bytes());
    }
    std::span<const OwnColumn> left = columns;
    for (const auto& instance : instances_) {
      left = instance->take_columns(left);
    }
  }

  void schedule(const CompiledScene& scene, Schedule& schedule) override {
    if (instances_.empty()) {
      return;
    }
    schedule.each_substep(Stage::sense, [this](const StepContext& /*context*/) { motions_.clear(); });
    for (const auto& instance : instances_) {
      const auto task = [&one = *instance](const char* label, uint32_t job) {
        return [&one, label, job](const StepContext& context) { one.run(context, label, job); };
      };
      uint32_t job = BehaviourCode::kFirstPass;
      for (const OwnPass& pass : instance->behaviour().code().passes) {
        if (pass.stage >= Stage::constrain && pass.stage <= Stage::release) {
          schedule.each_substep(pass.stage, task(pass.label, job++));
        } else {
          schedule.every(scene.steps_in(pass.seconds), pass.stage, task(pass.label, job++));
        }
      }
      schedule.each_substep(Stage::sense,
                            task(instance->behaviour().name().c_str(),
                                 scene.uses(feature::k3D) ? BehaviourCode::kLawIn3D : BehaviourCode::kLawIn2D));
    }
  }

  /// The mean of each piece of state, over the living members of each crowd that has it.
  void summarise(const RunState& run, Effort effort, Summary& summary) const override {
    if (effort == Effort::quick || run.context.params.own_columns.empty()) {
      return;
    }
    const HostParticles all = run.particles.read(run.clock.count);
    for (const auto& instance : instances_) {
      for (const OwnState& state : instance->behaviour().states()) {
        const OwnNumber number = state.within(all.columns.at(state.column).data());
        std::vector<double> sums(run.scene.rows.size());
        for (uint32_t index = 0; index < all.count; ++index) {
          const Tag tag = all.positions()[index].tag;
          sums[tag.crowd()] += tag.has(Tag::kDead) ? 0 : number.at(index);
        }
        for (size_t crowd = 0; crowd < sums.size(); ++crowd) {
          if (CrowdFigures& figures = summary.crowds[crowd];
              (run.scene.rows[crowd].own_bits & run.scene.scenario.bit_of(state.name)) != 0) {
            if (!std::isfinite(sums[crowd])) {
              summary.warnings.push_back(
                  fmt::format("{} is not finite for some of the crowd \"{}\"", state.name, figures.name));
            }
            figures.own.push_back(
                {instance->behaviour().name(), state.field->param.key,
                 figures.alive > 0 ? std::optional(sums[crowd] / figures.alive) : std::nullopt});
          }
        }
      }
    }
  }

 private:
  std::vector<std::unique_ptr<Instance>> instances_;
  Array<OwnMotion> motions_{backend_};
};

}  // namespace

extern const RuntimeKind kOwnRuntime = kind_of<OwnRuntime>();

}  // namespace throng
