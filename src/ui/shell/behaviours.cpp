#include "ui/shell/behaviours.hpp"

#include <fmt/format.h>

#include "base/problems.hpp"
#include "scenario/own_behaviours.hpp"

namespace throng::ui {
namespace {

/// The earliest time, while an editor that saves by renaming has left no file.
fs::file_time_type time_of_change(const std::string& file) {
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

}  // namespace

Behaviours::Behaviours(Workspace& workspace, BackendChoice backend)
    : workspace_(workspace), backend_(std::move(backend)) {
  for (const OwnBehaviour* behaviour : loaded_behaviours()) {
    if (std::ranges::count(OwnBehaviour::built_in(), behaviour) == 0) {
      watched_[behaviour->file()] = time_of_change(behaviour->file());
    }
  }
}

bool Behaviours::is_behaviour_file(const fs::path& file) {
  return std::set<std::string>{".hpp", ".h", ".hh", ".cuh"}.contains(extension_of(file));
}

void Behaviours::load(const std::string& file) {
  watched_[file] = time_of_change(file);
  waiting_.insert(file);
}

bool Behaviours::update() {
  constexpr double kLookSeconds = 0.2;
  if (since_look_.seconds() > kLookSeconds) {
    since_look_ = {};
    for (const auto& [file, known] : watched_) {
      if (const fs::file_time_type latest = time_of_change(file);
          latest != known && latest != fs::file_time_type::min()) {
        load(file);
      }
    }
  }
  if (!result_.valid() && !waiting_.empty()) {
    compiling_ = waiting_.extract(waiting_.begin()).value();
    result_ = std::async(std::launch::async,
                         [file = compiling_, on_gpu = workspace_.report.on_gpu, choice = backend_] {
                           const OwnBehaviour& behaviour = OwnBehaviour::compile(file);
                           if (on_gpu) {
                             behaviour.prepare_for(choice.make()->architecture());
                           }
                           return &behaviour;
                         });
  }
  // A scene that is being opened was read with the behaviours as they are.
  if (!result_.valid() || result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready ||
      workspace_.session.opening()) {
    return false;
  }
  const std::string file = std::exchange(compiling_, "");
  try {
    take(*result_.get());
    return true;
  } catch (const std::exception& error) {
    workspace_.session.notify(
        {fmt::format("{}\nThe run goes on as it was. Save the file to try again.", error.what()), true, file});
    return false;
  }
}

void Behaviours::take(const OwnBehaviour& behaviour) {
  const OwnBehaviour* replaced = load_behaviour(behaviour);
  try {
    if (workspace_.has_scene()) {
      workspace_.report.start->with_latest_behaviours().check_events();
      static_cast<void>(workspace_.scenario().with_latest_behaviours());
    }
  } catch (const InputError&) {
    load_behaviour(replaced != nullptr ? *replaced : behaviour);
    throw;
  }
  workspace_.session.post([](Timeline& timeline) { timeline.reload_behaviours(); });
  workspace_.session.notify(
      {replaced == nullptr
           ? fmt::format("Loaded \"{}\". Turn it on in a crowd's table.", behaviour.name())
           : fmt::format("Reloaded \"{}\". The run goes on with it; R starts again.", behaviour.name()),
       false, behaviour.file()});
}

}  // namespace throng::ui
