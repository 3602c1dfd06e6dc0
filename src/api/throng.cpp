// The public interface, on top of Scenario and Simulation.
#include "throng/throng.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"
#include "base/version.hpp"
#include "scenario/shipped.hpp"
#include "sim/choose_backend.hpp"
#include "sim/simulation.hpp"

namespace throng {

namespace {

/// Does `work`, and lets no exception out but an Error.
template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw Error(Error::Kind::input, error.what());
  } catch (const DeviceError& error) {
    throw Error(Error::Kind::device, error.what());
  } catch (const std::exception& error) {
    throw Error(Error::Kind::other, error.what());
  }
}

std::shared_ptr<Backend> backend_for(Processor processor) {
  constexpr std::array kNames = {"auto", "cpu", "cuda"};
  if (processor.threads < 0 || processor.gpu < 0) {
    throw InputError("", "Processor", "threads and gpu cannot be below 0");
  }
  return BackendChoice{kNames.at(static_cast<size_t>(processor.kind)), processor.threads, processor.gpu}.make();
}

Edit edit_from(const std::string& path, const std::string& json) { return {path, parse_value(json, path)}; }

}  // namespace

struct Scene::Data {
  Scenario scenario;
};

struct Run::Data {
  template <class Start>
  Data(const Start& start, Processor processor) : simulation(start, backend_for(processor)) {}

  Simulation simulation;
};

std::string v1::release() { return build_name(); }

Scene Scene::load(const std::filesystem::path& file_or_name) {
  return guarded(
      [&] { return Scene(std::make_shared<const Data>(Data{open_scenario(file_or_name.string())})); });
}

Scene Scene::parse(const std::string& json, const std::filesystem::path& folder) {
  return guarded(
      [&] { return Scene(std::make_shared<const Data>(Data{Scenario::parse(json, folder / "scenario")})); });
}

Scene Scene::with(const std::string& path, const std::string& json) const {
  return guarded([&] {
    const Scenario edited = data_->scenario.edited({edit_from(path, json)});
    edited.check_events();
    return Scene(std::make_shared<const Data>(Data{edited}));
  });
}

std::string Scene::value(const std::string& path) const {
  return guarded([&] {
    const Json given = value_at(scenario_spec(), data_->scenario.parts(), path);
    return plain_json(
        given.is_null() ? value_at(scenario_spec(), dump_settings(data_->scenario.settings()), path) : given);
  });
}

std::vector<std::string> Scene::crowd_names() const { return data_->scenario.settings().crowd_names(); }

void Scene::save(const std::filesystem::path& file) const {
  guarded([&] { data_->scenario.save(file); });
}

Run::Run(std::unique_ptr<Data> data) : data_(std::move(data)) {}

Run::Run(const Scene& scene, Processor processor)
    : data_(guarded([&] { return std::make_unique<Data>(scene.data_->scenario, processor); })) {}

Run Run::resume(const std::filesystem::path& snapshot, Processor processor) {
  return Run(guarded([&] { return std::make_unique<Data>(Snapshot::load(snapshot), processor); }));
}

Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

void Run::advance(std::uint64_t steps) {
  guarded([&] { data_->simulation.advance(steps); });
}

void Run::finish() {
  const Simulation& simulation = data_->simulation;
  while (!has_ended()) {
    advance(std::min(simulation.last_step(), simulation.after_next_event()) - simulation.step());
  }
}

void Run::set(const std::string& path, const std::string& json) {
  guarded([&] { data_->simulation.apply({edit_from(path, json)}); });
}

bool Run::has_ended() const { return data_->simulation.halted() || step() >= data_->simulation.last_step(); }

std::uint64_t Run::step() const { return data_->simulation.step(); }

double Run::time() const { return data_->simulation.time(); }

Scene Run::scene() const {
  return Scene(std::make_shared<const Scene::Data>(Scene::Data{data_->simulation.scenario()}));
}

std::vector<ParticleState> Run::particles() const {
  return guarded([&] {
    std::vector<ParticleState> all;
    for (const auto& [id, crowd, position, velocity, radius] : data_->simulation.particles()) {
      all.push_back(
          {id, crowd, {position.x, position.y, position.z}, {velocity.x, velocity.y, velocity.z}, radius});
    }
    return all;
  });
}

std::string Run::result() const {
  return guarded([&] { return plain_json(to_json(data_->simulation.summary())); });
}

std::string Run::hash() const {
  return guarded([&] { return fmt::format("{:016x}", data_->simulation.hash()); });
}

std::string Run::device() const {
  return guarded([&] { return data_->simulation.backend()->device(); });
}

void Run::save(const std::filesystem::path& snapshot) const {
  guarded([&] { data_->simulation.snapshot().save(snapshot); });
}

}  // namespace throng
