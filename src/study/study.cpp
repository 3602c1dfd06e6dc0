#include "study/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sha2.h>

#include <iostream>
#include <numeric>
#include <set>

#include "base/problems.hpp"
#include "base/resources.hpp"
#include "base/version.hpp"
#include "kernels/core/random.hpp"
#include "params/reflect.hpp"
#include "scenario/own_behaviours.hpp"
#include "scenario/shipped.hpp"

namespace throng::study {
namespace {

constexpr size_t kMostCases = 10'000;
constexpr double kMostSeeds = 100'000;

std::vector<uint32_t> read_seeds(const Json& given, Problems& problems) {
  const auto is_whole = [](const Json& value, double least, double most) {
    return value.is_number() && value >= least && value <= most && std::fmod(value.get<double>(), 1) == 0;
  };
  std::vector<uint32_t> seeds;
  if (is_whole(given, 1, kMostSeeds)) {
    seeds.resize(given.get<size_t>());
    std::iota(seeds.begin(), seeds.end(), 1);
  } else if (given.is_array() &&
             std::ranges::all_of(given, [&](const Json& seed) { return is_whole(seed, 0, UINT32_MAX); })) {
    seeds = given.get<std::vector<uint32_t>>();
  }
  if (seeds.empty() || std::set(seeds.begin(), seeds.end()).size() < seeds.size()) {
    problems.add("seeds", fmt::format("expected a number from 1 to {}, or a list of different seeds, found {}",
                                      kMostSeeds, excerpt(given)));
  }
  return seeds;
}

void check_names(const std::vector<Difference>& list, const std::string& place, Problems& problems) {
  std::set<std::string> names;
  for (size_t index = 0; index < list.size(); ++index) {
    if (list[index].name.empty() || !names.insert(list[index].name).second) {
      problems.add(fmt::format("{}.{}.name", place, index),
                   list[index].name.empty() ? "is missing" : "is given twice");
    }
  }
}

std::vector<std::vector<Edit>> grid_points(const Design& design, Problems& problems) {
  std::vector<std::vector<Edit>> points(1);
  for (const auto& [path, values] : design.grid) {
    if (values.empty() || std::set(values.begin(), values.end()).size() < values.size() ||
        points.size() * values.size() > kMostCases) {
      problems.add("grid." + path,
                   fmt::format("needs different values, and at most {} combinations in all", kMostCases));
      return {};
    }
    for (const std::vector<Edit>& point : std::exchange(points, {})) {
      for (const Json& value : values) {
        points.emplace_back(point).push_back({path, value});
      }
    }
  }
  return points;
}

std::vector<Edit> edits_of(const Named<Json>& set) {
  std::vector<Edit> edits;
  std::ranges::transform(set, std::back_inserter(edits),
                         [](const auto& entry) { return Edit{entry.first, entry.second}; });
  return edits;
}

std::string text_of(const std::string& file_or_name) {
  if (file_or_name == "-") {
    return {std::istreambuf_iterator<char>(std::cin), {}};
  }
  const auto shipped = resources().find("configs/" + file_or_name + ".json");
  return fs::is_regular_file(file_or_name) || shipped == resources().end() ? read_file(file_or_name)
                                                                           : std::string(shipped->second);
}

Scenario open_base(const Design& design, const fs::path& file, const std::vector<Edit>& edits) {
  if (design.scenario.is_object()) {
    return Scenario::parse(design.scenario.dump(), file, edits);
  }
  const auto name = design.scenario.get<std::string>();
  const fs::path beside = file.parent_path() / name;
  return fs::is_regular_file(beside) || !resources().contains("configs/" + name + ".json")
             ? Scenario::load(beside, edits)
             : open_scenario(name, edits);
}

/// A pipe cannot be read again, and the files of a snapshot may be gone.
void note_input(Study& study, const fs::path& file_or_name) {
  constexpr size_t kLargest = size_t{1} << 40U;
  const auto shipped = resources().find("configs/" + file_or_name.string() + ".json");
  if (fs::is_regular_file(file_or_name)) {
    study.inputs.push_back(Input::of(file_or_name.filename().string(), read_file(file_or_name, kLargest)));
  } else if (shipped != resources().end()) {
    study.inputs.push_back(Input::of(file_or_name.string() + " (shipped)", shipped->second));
  }
}

void note_files_of_cases(Study& study) {
  std::set<fs::path> files;
  for (const Case& one : study.cases) {
    std::ranges::copy(one.scenario.assets().paths(), std::inserter(files, files.end()));
  }
  std::ranges::for_each(files, [&](const fs::path& file) { note_input(study, file); });
  for (const OwnBehaviour* behaviour : loaded_behaviours()) {
    study.inputs.push_back(Input::of(fs::path(behaviour->file()).filename().string(), behaviour->text()));
  }
}

std::string fingerprint_of(const Scenario& scenario) {
  Json values = dump_settings(scenario.settings());
  for (const char* idle : {"$schema", "name", "description", "seed", "view"}) {
    values.erase(idle);
  }
  uint64_t hash = hash_of(build_name() + values.dump());
  for (const auto& [name, bytes] : scenario.assets().contents()) {
    hash = scramble(hash + hash_of(bytes));
  }
  // An event may turn on a behaviour that no crowd starts with.
  for (const OwnBehaviour* behaviour : loaded_behaviours()) {
    hash = scramble(hash + behaviour->hash());
  }
  return fmt::format("{:016x}", hash);
}

/// A long value is cut short, and told from the others by its place in the grid.
std::string describe_value(const Design& design, const Edit& edit) {
  const std::vector<Json>& all = design.grid(edit.path);
  const std::string text = excerpt(edit.value);
  return text == plain_json(edit.value)
             ? fmt::format("{} = {}", edit.path, text)
             : fmt::format("{} = value {}, {}", edit.path,
                           std::find(all.begin(), all.end(), edit.value) - all.begin() + 1, text);
}

void name_case(Case& one, const Design& design) {
  const bool variants_compete = design.variants.size() > 1;
  std::vector<std::string> values;
  std::ranges::transform(one.point, std::back_inserter(values),
                         [&](const Edit& edit) { return describe_value(design, edit); });
  const std::string point = fmt::format("{}", fmt::join(values, ", "));
  one.name = variants_compete || point.empty() ? one.variant : point;
  one.group =
      one.condition + (variants_compete && !point.empty() ? (one.condition.empty() ? "" : ", ") + point : "");
}

void add_cases(Study& study, const std::vector<std::vector<Edit>>& points, const std::vector<Edit>& overrides) {
  const Design& design = study.design;
  study.common = edits_of(design.set);
  std::ranges::copy(overrides, std::back_inserter(study.common));
  const Scenario base = open_base(design, study.file, study.common);
  const std::vector<Difference> plain(1);
  Problems problems;
  std::set<std::string> reported;
  for (const Difference& condition : design.conditions.empty() ? plain : design.conditions) {
    for (const std::vector<Edit>& point : points) {
      for (const Difference& variant : design.variants.empty() ? plain : design.variants) {
        Case one{.variant = variant.name,
                 .condition = condition.name,
                 .point = point,
                 .scenario = base,
                 .fingerprint = "",
                 .name = "",
                 .group = ""};
        std::vector<Edit> differences = edits_of(variant.set);
        std::ranges::copy(edits_of(condition.set), std::back_inserter(differences));
        std::ranges::copy(point, std::back_inserter(differences));
        name_case(one, design);
        try {
          if (std::ranges::count(differences, "seed", &Edit::path) > 0) {
            throw InputError("", "seed", "is set by the study's `seeds`");
          }
          // With files of its own, so that its fingerprint covers those that it reads and no others.
          const Scenario changed = base.edited(differences);
          one.scenario =
              changed.assets().paths().empty() ? changed : Scenario(changed.document(), changed.file());
          one.scenario.check_events();
          one.fingerprint = fingerprint_of(one.scenario);
          study.cases.push_back(std::move(one));
        } catch (const InputError& error) {
          for (const Problem& problem : error.problems()) {
            if (const std::string cause = problem.place + ": " + problem.cause; reported.insert(cause).second) {
              problems.add(one.label(), cause);
            }
          }
        }
      }
    }
  }
  problems.throw_if_any(study.file.string());
}

}  // namespace

Input Input::of(const std::string& name, std::string_view contents) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return {name, contents.size(),
          SHA256Data(reinterpret_cast<const uint8_t*>(contents.data()), contents.size(), digest.data())};
}

const Spec& study_spec() {
  static const Spec spec = describe(Design());
  return spec;
}

const char* egress_figure(const Settings& settings) {
  return settings.first_alarm() > 0 ? "egress.time" : "egress_time";
}

Study Study::load(const std::string& file_or_name, const std::vector<Edit>& overrides,
                  std::optional<int> seed_count) {
  const std::string name = file_or_name == "-" ? "study" : file_or_name;
  const std::string text = text_of(file_or_name);
  Study study{name, {}, {}, {}, {}};
  Design& design = study.design;
  Problems problems;
  throng::load(check(study_spec(), parse_json(text, name), "", problems), design);
  problems.end_stage();
  if (!design.scenario.is_string() && !design.scenario.is_object()) {
    problems.add("scenario", "is missing; a study names the scenario that it varies");
  }
  check_names(design.variants, "variants", problems);
  check_names(design.conditions, "conditions", problems);
  study.seeds = read_seeds(seed_count ? Json(*seed_count) : design.seeds, problems);
  const std::vector<std::vector<Edit>> points = grid_points(design, problems);
  if (const size_t cases = points.size() * std::max<size_t>(design.variants.size(), 1) *
                           std::max<size_t>(design.conditions.size(), 1);
      cases > kMostCases) {
    problems.add("", fmt::format("makes {} cases; the limit is {}", cases, kMostCases));
  }
  problems.throw_if_any(file_or_name);
  design.name = design.name.empty() ? study.file.stem().string() : design.name;
  add_cases(study, points, overrides);
  study.inputs.push_back(Input::of(study.file.filename().string(), text));
  if (design.scenario.is_string()) {
    const fs::path beside = study.file.parent_path() / design.scenario.get<std::string>();
    note_input(study, fs::is_regular_file(beside) ? beside : design.scenario.get<fs::path>());
  }
  note_files_of_cases(study);
  const Json compare = parse_json(text, name).value("compare", Json::object());
  const auto has_alarm = [](const Case& one) { return one.scenario.settings().first_alarm() > 0; };
  if (!compare.is_string() && !compare.contains("figure") && std::ranges::all_of(study.cases, has_alarm)) {
    design.compare.figure = egress_figure(study.cases.front().scenario.settings());
  }
  return study;
}

Study Study::of(const Scenario& scenario, const std::vector<Edit>& overrides, const std::string& source) {
  Study study{scenario.file(),
              {},
              {scenario.settings().seed},
              {{"", "", {}, scenario, fingerprint_of(scenario), "", ""}},
              overrides};
  study.design.name = scenario.title();
  study.design.description = scenario.settings().description;
  // A scene that nobody is to leave is judged by nothing but its getting to the end.
  study.design.compare.figure =
      scenario.settings().goal_zones().empty() ? "time" : egress_figure(scenario.settings());
  note_input(study, source);
  note_files_of_cases(study);
  return study;
}

}  // namespace throng::study
