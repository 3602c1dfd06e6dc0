#include "scenario/decor.hpp"

#include <fmt/format.h>

#include "params/reflect.hpp"
#include "scenario/crowd.hpp"

namespace throng {
namespace {

std::string key_of(Appearance figure) {
  figure.tint = 0;
  return dump(figure).dump();
}

void check_shot(const Shot& shot, const std::string& path, const Settings& settings, Problems& problems) {
  const auto adds_crowds = [](const Event& event) {
    return event.set.starts_with("crowds") && event.to.is_structured();
  };
  if (!shot.follow.empty() && std::ranges::count(settings.crowds, shot.follow, &Crowd::name) == 0 &&
      std::ranges::none_of(settings.events, adds_crowds)) {
    problems.add(path + ".follow", fmt::format("no crowd is named \"{}\"{}", shot.follow,
                                               suggestion(shot.follow, settings.crowd_names())));
  }
  if (shot.eye.dims == 3 && shot.eye == shot.target) {
    problems.add(path + ".eye", "is the same as the target, so the camera has no direction");
  }
}

}  // namespace

const std::shared_ptr<const Gltf>& Decor::model(const std::string& name, Assets& assets) {
  if (name.empty()) {
    throw std::invalid_argument("is needed");
  }
  if (!models_.contains(name)) {
    models_.emplace(name, std::make_shared<const Gltf>(read_gltf(name, assets)));
  }
  return models_.at(name);
}

void Decor::read(const Settings& settings, Assets& assets, Problems& problems) {
  for (const Crowd& crowd : settings.crowds) {
    if (!crowd.figure.file.path.empty() && !rigs_.contains(key_of(crowd.figure))) {
      const std::string path = "crowds." + crowd.name + ".figure";
      attempt(path + ".file", problems, [&] {
        rigs_.emplace(key_of(crowd.figure), std::make_shared<const Rig>(model(crowd.figure.file.path, assets),
                                                                        crowd.figure, path, problems));
      });
    }
  }
  for (const auto& prop : settings.view.scenery) {
    attempt("view.scenery." + prop.first + ".file", problems, [&] { model(prop.second.file.path, assets); });
  }
  if (const std::string name = settings.view.ground ? settings.view.ground->file.path : "";
      !name.empty() && !pictures_.contains(name)) {
    attempt("view.ground.file", problems, [&] {
      pictures_.emplace(name, std::make_shared<const Picture>(read_picture(assets.get(name), true)));
    });
  }
}

std::shared_ptr<const Rig> Decor::rig_of(const CrowdBasics& crowd) const {
  return crowd.figure.file.path.empty() ? nullptr : rigs_.at(key_of(crowd.figure));
}

FigureKind figure_kind(const Settings& settings, size_t crowd) {
  const Crowd& given = settings.crowds[crowd];
  if (given.figure.kind) {
    return *given.figure.kind;
  }
  if (settings.dims() == 3 && !given.walk.enabled) {
    return given.fluid.enabled && !given.combat.enabled ? FigureKind::water : FigureKind::sphere;
  }
  if (given.combat.turning_radius > 0 && given.is_unit()) {
    return FigureKind::rider;
  }
  if (std::ranges::any_of(given.orders, [](const Order& order) { return order.duty() == Duty::shoot; })) {
    return FigureKind::archer;
  }
  if (given.combat.enabled) {
    return FigureKind::soldier;
  }
  return given.walk.enabled || given.is_unit() || !given.figure.file.path.empty() ? FigureKind::person
                                                                                  : FigureKind::sphere;
}

FigureKind figure_kind(const Settings& settings, const std::string& profile) {
  const std::string like = settings.profiles.has(profile) ? settings.profiles(profile).like : "";
  for (const FigureKind kind :
       {FigureKind::child, FigureKind::elderly, FigureKind::luggage, FigureKind::wheelchair}) {
    if ((like.empty() ? profile : like) == choices(kind)[static_cast<size_t>(kind)]) {
      return kind;
    }
  }
  return FigureKind::person;
}

bool is_lit(const View& view, const Settings& settings) {
  // Measured people are only ever compared with simulated ones.
  if (view.style || !settings.recordings.empty()) {
    return view.style == Style::lit && settings.recordings.empty();
  }
  bool has_figures = settings.crowds.empty() && settings.strands.empty() && settings.meshes.empty();
  for (size_t crowd = 0; crowd < settings.crowds.size() && !has_figures; ++crowd) {
    has_figures = figure_kind(settings, crowd) != FigureKind::sphere;
  }
  return has_figures || view.ground || !view.scenery.empty() || settings.world.gravity.at.z < 0;
}

void check_view(const Settings& settings, Problems& problems) {
  const View& view = settings.view;
  check_shot(view, "view", settings, problems);
  for (size_t key = 0; key < view.keys.size(); ++key) {
    check_shot(view.keys[key], fmt::format("view.keys.{}", key), settings, problems);
  }
  if (const std::vector<Point> box = view.ground ? view.ground->box : std::vector<Point>();
      !box.empty() && (box.size() != 2 || box[0].at.x >= box[1].at.x || box[0].at.y >= box[1].at.y)) {
    problems.add("view.ground.box", "expected its lower left corner, and then its upper right one");
  }
  for (const Crowd& crowd : settings.crowds) {
    if ((crowd.figure.kind >= FigureKind::person || !crowd.figure.file.path.empty()) && settings.dims() == 3 &&
        !crowd.walk.enabled) {
      problems.add("crowds." + crowd.name + ".figure",
                   "needs a floor to stand on, which in a 3D world only those with `walk` have");
    }
  }
}

void mend_view(Document& document, const std::vector<std::string>& names_before) {
  const std::vector<std::string> names = document["crowds"].keys();
  const Json given = document["view"].json();
  Json view = given;
  const auto mend = [&](Json& shot) {
    const auto was = shot.contains("follow")
                         ? std::ranges::find_if(names_before,
                                                [&](const std::string& name) { return shot["follow"] == name; })
                         : names_before.end();
    if (was == names_before.end() || std::ranges::count(names, *was) > 0) {
      return;
    }
    if (names.size() == names_before.size()) {
      shot["follow"] = names[was - names_before.begin()];
    } else {
      shot.erase("follow");
    }
  };
  mend(view);
  if (view.contains("keys")) {
    std::ranges::for_each(view["keys"], mend);
  }
  if (view != given) {
    document = document.with_member("view", std::move(view));
  }
}

}  // namespace throng
