// A study: a base scenario, variants of it, conditions and grids of values to try each under, and seeds.
#pragma once

#include "scenario/scenario.hpp"

namespace throng::study {

/// A variant or a condition: a named set of edits to the base scenario.
struct Difference {
  std::string name;
  std::string description;
  Named<Json> set;

  template <class Visitor>
  void declare(Visitor& v) {
    v(name, {"name", "Name", "", {}, "How results refer to it."});
    v(description, {"description", "Description", "", {}, "For the report."});
    v(set, {"set", "Set", "", {}, "Values by path, as `--set` takes them."});
  }
};

enum class Better : uint8_t { lower, higher };
constexpr std::array<const char*, 2> choices(Better /*better*/) { return {"lower", "higher"}; }

/// The figure by which variants are ranked, and which way is better.
struct Criterion {
  static constexpr const char* kShorthand = "figure";
  std::string figure = "egress_time";
  Better better = Better::lower;
  std::optional<double> target;

  template <class Visitor>
  void declare(Visitor& v) {
    v(figure, {"figure",
               "Figure",
               "",
               {},
               "A column of the results, such as `measures.door.flow`. If every case has an alarm, the default "
               "is `egress.time`, which counts from it."});
    v(better, {"better", "Better", "", {}, "Which way is better."});
    v(target, {"target", "Target", "", {}, "A measured value. With it, nearer is better."});
  }
};

/// When a study has had enough seeds.
struct Settling {
  static constexpr const char* kShorthand = "within";
  double within = 0.02;
  uint32_t most_seeds = 200;

  template <class Visitor>
  void declare(Visitor& v) {
    v(within, {"within",
               "Within",
               "",
               {1e-4, 1},
               "The share of each case's mean that its 95 % confidence interval may reach to either side."});
    v(most_seeds, {"most_seeds", "Most seeds", "", {2, 1e5}, "It stops here, settled or not."});
  }
};

/// A study's file, as typed values.
struct Design {
  uint32_t version = 1;
  std::string name;
  std::string description;
  std::vector<std::string> assumptions;
  Json scenario;
  Named<Json> set;
  std::vector<Difference> variants;
  std::vector<Difference> conditions;
  Named<std::vector<Json>> grid;
  Json seeds = 10;
  std::optional<Settling> settle;
  Criterion compare;

  template <class Visitor>
  void declare(Visitor& v) {
    v(version, {"version", "Version", "", {1, 1}, "The format's version."});
    v(name, {"name", "Name", "", {}, "The report's title."});
    v(description, {"description", "Description", "", {}, "The question that it answers."});
    v(assumptions, {"assumptions",
                    "Assumptions",
                    "",
                    {},
                    "Listed in the report, beside those that follow from the scenario."});
    v(scenario, {"scenario",
                 "Scenario",
                 "",
                 {},
                 "A file relative to the study's, a shipped scene's name, or the scenario itself."});
    v(set, {"set", "Set", "", {}, "Values by path, for all runs."});
    v(variants, {"variants",
                 "Variants",
                 "",
                 {},
                 "The alternatives to compare, such as layouts. Each holds only its differences."});
    v(conditions,
      {"conditions", "Conditions", "", {}, "Each variant is run under each, such as the loss of an exit."});
    v(grid, {"grid",
             "Grid",
             "",
             {},
             "Lists of values by path. Every combination is run. With one variant, they are compared."});
    v(seeds, {"seeds", "Seeds", "", {}, "A number N for 1 to N, or a list. Every case has the same."});
    v(settle, {"settle", "Settle", "", {}, "Adds seeds until the mean of the compared figure has settled."});
    v(compare, {"compare", "Compare", "", {}, "What decides between the variants."});
  }
};

/// One variant under one condition at one point of the grid.
struct Case {
  std::string variant;
  std::string condition;
  std::vector<Edit> point;
  Scenario scenario;
  std::string fingerprint;  ///< of all that its results depend on, but for the seed

  std::string name;   ///< what sets it apart from those that it is compared with
  std::string group;  ///< what those share
  [[nodiscard]] std::string label() const {
    return group.empty() || name.empty() ? name + group : name + ", " + group;
  }
};

/// A file that the results depend on, as it was at the start.
struct Input {
  std::string name;
  size_t bytes;
  std::string sha256;

  static Input of(const std::string& name, std::string_view contents);
};

/// A design worked out into its cases, each with a checked scenario. Every case runs with every seed.
struct Study {
  /// A file, or a shipped study's name. `overrides` apply to every case. Throws InputError, with all that is
  /// wrong.
  static Study load(const std::string& file_or_name, const std::vector<Edit>& overrides,
                    std::optional<int> seed_count);
  /// The study that one run amounts to. `source` is the file or the shipped scene that it came from, if any.
  static Study of(const Scenario& scenario, const std::vector<Edit>& overrides, const std::string& source);

  [[nodiscard]] size_t runs() const { return cases.size() * seeds.size(); }

  fs::path file;
  Design design;
  std::vector<uint32_t> seeds;
  std::vector<Case> cases;
  std::vector<Edit> common;  ///< what all cases change in the scenario's file
  std::vector<Input> inputs = {};
};

const Spec& study_spec();

/// The egress time's key in a result. It counts from the alarm, if that comes later than the start.
const char* egress_figure(const Settings& settings);

}  // namespace throng::study
