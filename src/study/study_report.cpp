#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <set>

#include "base/version.hpp"
#include "compile/scene_view.hpp"
#include "params/reflect.hpp"
#include "render/color_scale.hpp"
#include "study/chart.hpp"
#include "study/plan_picture.hpp"
#include "study/results.hpp"

namespace throng::study {
namespace {

using Pictures = std::vector<std::pair<Markup, std::string>>;
using Style = Chart::Style;

constexpr size_t kMostPictured = 12;  // cases

/// `values` is a number, or a distribution with its limits.
std::string range_text(const Json& values, const char* unit) {
  return values.is_number() ? fmt::format("{:.3g} {}", values.get<double>(), unit)
                            : fmt::format("{:.3g} to {:.3g} {}", values["min"].get<double>(),
                                          values["max"].get<double>(), unit);
}

/// `crowd` has all its defaults filled in.
std::string describe_crowd(const Json& crowd) {
  std::string text = fmt::format("“{}”: {} of radius {} and mass {}", crowd["name"].get<std::string>(),
                                 crowd["count"].get<uint32_t>(), range_text(crowd["radius"], "m"),
                                 range_text(crowd["mass"], "kg"));
  if (const Json& walk = crowd["walk"]; walk["enabled"] == true) {
    text += fmt::format("; the {} walking preset, free speed {}, reaction delay {}, urgency {:g}",
                        walk["preset"].get<std::string>(), range_text(walk["speed"], "m/s"),
                        range_text(walk["delay"], "s"), walk["urgency"].get<double>());
    if (const Json& goal = walk["goal"]; !goal.is_null() && goal["zones"].size() > 1) {
      text += fmt::format("; they take the {} of {} exits", goal["choose"].get<std::string>(),
                          goal["zones"].size());
    }
  }
  return text + ".";
}

/// The first `most` events of each case. One that some cases lack names those that have it.
std::vector<std::string> describe_events(const std::vector<Case>& cases, size_t most) {
  std::vector<std::string> sentences;
  std::map<std::string, std::set<std::string>> having;
  for (const Case& one : cases) {
    const SharedList<Event>& events = one.scenario.settings().events;
    for (const Event& event : events | std::views::take(most)) {
      const std::string sentence = fmt::format(
          "At {:g} s, {} {} {}", event.at.value_or(0), event.set,
          event.over > 0 ? fmt::format("goes in {:g} s to", event.over) : "becomes", excerpt(event.to));
      if (!having.contains(sentence)) {
        sentences.push_back(sentence);
      }
      having[sentence].insert(one.label());
    }
  }
  for (std::string& sentence : sentences) {
    const std::set<std::string>& labels = having[sentence];
    sentence += labels.size() == cases.size() ? "." : fmt::format(", in “{}” only.", fmt::join(labels, "”, “"));
  }
  return sentences;
}

std::vector<std::string> model_limits(bool any_walk) {
  std::vector<std::string> limits = {
      "The seeds vary where particles start and what they are like. A confidence interval covers that alone, "
      "and not the error of the model or of its inputs."};
  if (any_walk) {
    limits.insert(
        limits.end(),
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long sentences
        {"Calm queues reach 4 to 5 people per m², and laboratories have found 7.5 at a narrow gate. Moderate "
         "densities in these maps do not rule out a crush.",
         "Body force and wall load follow an assumed yield force. They compare layouts, and predict no injury.",
         "Wall load has been checked against the balance of forces, and not against a real crowd. Size no "
         "barrier by it.",
         "Urgency packs a queue and clogs a narrow gate, as experiments show. Its size is not fitted to any.",
         "People who choose the quickest way know all ways and all queues.",
         "People are discs: no falls, groups or wheelchairs.",
         "Throng passes restated RiMEA and IMO tests. That is no certification."});
  }
  return limits;
}

Raster difference(const Raster& minuend, const Raster& subtrahend) {
  Raster result = minuend;
  for (int cell = 0; cell < std::ssize(result.values); ++cell) {
    result.values[cell] -= subtrahend.at(
        result.origin + (glm::dvec2(cell % result.size.x, cell / result.size.x) + 0.5) * result.cell);
  }
  return result;
}

double round_top(const Raster& map, double least) {
  double top = least;
  std::ranges::for_each(map.values, [&](float value) { top = std::max<double>(top, std::abs(value)); });
  const double unit = round_down_nicely(static_cast<float>(top / 5));
  return std::ceil(top / unit - 1e-6) * unit;
}

std::string mean_with_margin(const std::string& figure, const std::optional<Spread>& spread) {
  if (!spread) {
    return "–";
  }
  if (spread->margin.value_or(0) > 0) {
    const double margin = spread->margin.value_or(0);
    const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(margin))), 0, 9);
    return fmt::format("{0:.{2}f} ± {1:.{2}f}{3}", spread->mean, margin, decimals, amount(figure, 0).substr(1));
  }
  const bool is_count = spread->mean == std::floor(spread->mean) && amount(figure, 1) == "1";
  return is_count ? fmt::format("{}", spread->mean) : amount(figure, spread->mean);
}

class StudyReport {
 public:
  StudyReport(const Study& study, const std::vector<Outcome>& outcomes)
      : study_(study),
        outcomes_(outcomes),
        pictured_(std::span(outcomes).first(std::min(outcomes.size(), kMostPictured))),
        verdicts_(judge(study, outcomes)),
        page_(study.design.name) {}

  std::string write() {
    page_.paragraph(study_.design.description);
    add_answer();
    add_faults();
    add_plans();
    add_curves();
    add_figures("Flow by exit", "zones.");
    add_figures("Levels", "levels.");
    add_figures("Stairs and other links", "links.");
    add_figures("Lifts", "lifts.");
    add_figures("Measures", "measures.");
    add_figures("Measured trajectories", "recordings.");
    add_figures("Strands", "strands.");
    add_figures("Crowds", "crowds.");
    constexpr const char* kCounted = "People are counted within 1 m of each point, once a second.";
    add_maps("Peak density", &Outcome::peak_density, "/m²", 6, kCounted);
    add_maps("Time above 4 people per m²", &Outcome::crowded_time, "s", 10, kCounted);
    if (std::ranges::any_of(pictured_, [](const Outcome& outcome) {
          return std::ranges::any_of(outcome.wall_load.values, [](float load) { return load > 0; });
        })) {
      add_maps("Peak load on walls", &Outcome::wall_load, "N/m", 600,
               "The load is the mean over a metre of wall, and is sampled once a second.");
    }
    add_assumptions();
    page_.heading("Limits of the model");
    page_.list(model_limits(base().anyone_walks()));
    return page_.finish();
  }

 private:
  [[nodiscard]] const Settings& base() const { return study_.cases.front().scenario.settings(); }
  [[nodiscard]] std::string label(const Outcome& outcome) const {
    return outcome.one->label().empty() ? study_.design.name : outcome.one->label();
  }

  void add_answer() {
    page_.heading("Answer");
    page_.paragraph(conclusion(verdicts_), "lead");
    for (const Verdict& verdict : verdicts_) {
      const bool is_clear =
          verdict.winner != nullptr || (verdict.variants.size() == 1 && verdict.variants[0]->faults() == 0);
      page_.paragraph((verdict.group.empty() ? "" : verdict.group + ": ") + verdict.text,
                      is_clear ? "answer" : "doubt");
    }
    if (study_.runs() == 1) {
      page_.paragraph("This is one run with one seed. A study over several shows how much of it is chance.",
                      "note");
      return;
    }
    const std::string& figure = study_.design.compare.figure;
    std::vector<Page::Row> rows;
    for (const Outcome& outcome : outcomes_) {
      const std::optional<Spread> spread = outcome.spread(figure);
      rows.push_back({label(outcome),
                      fmt::format("{} of {}", outcome.runs.size() - outcome.faults(), outcome.runs.size()),
                      spread ? amount(figure, spread->mean) : "–",
                      spread && spread->margin ? amount(figure, spread->mean - *spread->margin) + " to " +
                                                     amount(figure, spread->mean + *spread->margin)
                                               : "–",
                      spread ? amount(figure, spread->p95) : "–", outcome.faults() > 0 ? Page::kAlert : ""});
    }
    page_.table(
        {"Case", "Completed runs", "Mean " + in_words(figure), "95 % confidence interval", "95th percentile"},
        rows);
    page_.paragraph(
        "Intervals follow Student's t. Variants are compared seed by seed. A run counts as completed unless it "
        "stalled, failed or ended without this figure.",
        "note");
  }

  void add_faults() {
    std::vector<Page::Row> rows;
    std::map<std::string, std::set<std::string>> warnings;
    for (const Outcome& outcome : outcomes_) {
      for (const Outcome::Run& run : outcome.runs) {
        const auto said = run.record.figures["warnings"].get<std::vector<std::string>>();
        if (!outcome.counts(run)) {
          rows.push_back({label(outcome), run.record.figures["seed"].dump(), run.fault,
                          fmt::format("{}", fmt::join(said, " ")), Page::kAlert});
        } else {
          std::ranges::for_each(said,
                                [&](const std::string& warning) { warnings[warning].insert(label(outcome)); });
        }
      }
    }
    if (!rows.empty()) {
      page_.heading("Runs that are left out of all means");
      page_.table({"Case", "Seed", "Why", "What it reported"}, rows, 4);
    }
    if (!warnings.empty()) {
      std::vector<std::string> lines;
      std::ranges::transform(warnings, std::back_inserter(lines), [&](const auto& entry) {
        const auto& [warning, cases] = entry;
        return cases.size() == outcomes_.size() ? warning
                                                : fmt::format("{} ({})", warning, fmt::join(cases, "; "));
      });
      page_.heading("Warnings");
      page_.list(lines);
    }
  }

  void add_plans() {
    Pictures pictures;
    for (const Outcome& outcome : pictured_) {
      const Markup plan = plan_picture(outcome.one->scenario);
      const auto same =
          std::ranges::find_if(pictures, [&](const auto& picture) { return picture.first.html == plan.html; });
      if (same == pictures.end()) {
        pictures.emplace_back(plan, label(outcome));
      } else {
        same->second += "; " + label(outcome);
      }
    }
    page_.heading("Plan");
    page_.figures(pictures);
    page_.paragraph(
        "As at the start. Blue: where crowds start. Green: zones and open doors. Red: closed doors. Dashed: "
        "measures.",
        "note");
    page_.paragraph(
        outcomes_.size() > pictured_.size()
            ? fmt::format("Plans, curves and maps show the first {} cases. The results table has them all.",
                          kMostPictured)
            : "",
        "note");
  }

  static void add_curve(Chart& chart, const Outcome& outcome, size_t color) {
    std::vector<const Record*> completed;
    size_t samples = 0;
    for (const Outcome::Run& run : outcome.runs) {
      const Record& record = run.record;
      if (run.fault.empty()) {
        completed.push_back(&record);
        samples = std::max(samples, record.exited.size());
        continue;
      }
      Chart::Points own;
      std::ranges::for_each(record.exited, [&](float exited) {
        own.emplace_back(record.start + record.interval * static_cast<double>(own.size()), exited);
      });
      chart.add(Style::dashed, own, color);
    }
    Chart::Points mean;
    Chart::Points band;
    for (size_t sample = 0; sample < samples; ++sample) {
      std::vector<double> values;
      std::ranges::transform(completed, std::back_inserter(values), [&](const Record* record) {
        return record->exited[std::min(sample, record->exited.size() - 1)];
      });
      const double time = completed[0]->start + completed[0]->interval * static_cast<double>(sample);
      mean.emplace_back(time, spread_of(values)->mean);
      band.insert(band.begin() + static_cast<std::ptrdiff_t>(sample),
                  {{time, std::ranges::min(values)}, {time, std::ranges::max(values)}});
    }
    chart.add(Style::band, band, color);
    chart.add(Style::line, mean, color, outcome.one->name);
  }

  void add_curves() {
    Pictures pictures;
    bool any_left = false;
    for (auto first = pictured_.begin(); first != pictured_.end();) {
      const auto last = std::find_if(
          first, pictured_.end(), [&](const Outcome& other) { return other.one->group != first->one->group; });
      Chart chart("Time, s", "Number exited");
      for (auto variant = first; variant != last; ++variant) {
        add_curve(chart, *variant, variant - first);
        any_left |= std::ranges::any_of(variant->runs, [](const Outcome::Run& run) {
          return !run.record.exited.empty() && run.record.exited.back() > 0;
        });
      }
      pictures.emplace_back(chart.draw(), first->one->group);
      first = last;
    }
    if (any_left) {
      page_.heading("Egress");
      page_.figures(pictures);
      page_.paragraph(study_.runs() > 1
                          ? "Each line is the mean of the completed runs, and its band spans them "
                            "all. Runs that are left out are dashed."
                          : "",
                      "note");
    }
  }

  /// A row for each figure that begins so and is ever above zero, and a column for each case.
  void add_figures(const std::string& title, const std::string& prefix) {
    constexpr size_t kColumns = 4;
    constexpr size_t kMostRows = 200;
    Json figures = Json::object();
    for (const Outcome& outcome : pictured_) {
      for (const Outcome::Run& run : outcome.runs) {
        for (const auto& [figure, value] : run.flat.items()) {
          if (figure.starts_with(prefix) && !figure.ends_with(".elevation") && outcome.counts(run) &&
              value > 0 && figures.size() < kMostRows) {
            figures[figure] = true;
          }
        }
      }
    }
    if (figures.empty()) {
      return;
    }
    page_.heading(title);
    for (size_t first = 0; first < pictured_.size(); first += kColumns) {
      const std::span<const Outcome> shown =
          pictured_.subspan(first, std::min(kColumns, pictured_.size() - first));
      Page::Row header = {"", ""};
      std::ranges::transform(shown, std::back_inserter(header),
                             [&](const Outcome& outcome) { return label(outcome); });
      std::vector<Page::Row> rows;
      std::string named;
      for (const auto& [figure, unused] : figures.items()) {
        const size_t dot = figure.rfind('.');
        const std::string name = figure.substr(prefix.size(), dot - prefix.size());
        Page::Row& row = rows.emplace_back(
            Page::Row{std::exchange(named, name) == name ? "" : name, in_words(figure.substr(dot + 1))});
        for (const Outcome& outcome : shown) {
          row.push_back(mean_with_margin(figure, outcome.spread(figure)));
        }
      }
      page_.table(header, rows, 2);
    }
    page_.paragraph(prefix == "zones." ? "Arrivals at each exit or waypoint. Flow is taken from the 10 % to "
                                         "the 90 % arrival; ± gives a mean's 95 % confidence interval."
                                       : "",
                    "note");
  }

  void add_maps(const std::string& title, Raster Outcome::* member, const std::string& unit, double least_top,
                const char* method) {
    double top = least_top;
    std::ranges::for_each(pictured_, [&](const Outcome& outcome) { top = round_top(outcome.*member, top); });
    Pictures pictures;
    Pictures differences;
    for (const Outcome& outcome : pictured_) {
      if ((outcome.*member).values.empty()) {
        continue;
      }
      pictures.emplace_back(map_picture(outcome.one->scenario, outcome.*member, top, false, unit),
                            label(outcome));
      const Outcome& first = *std::ranges::find_if(
          pictured_, [&](const Outcome& other) { return other.one->group == outcome.one->group; });
      if (&first != &outcome && !(first.*member).values.empty()) {
        const Raster change = difference(outcome.*member, first.*member);
        differences.emplace_back(
            map_picture(outcome.one->scenario, change, round_top(change, least_top / 6), true, unit),
            fmt::format("“{}” minus “{}”{}{}", outcome.one->name, first.one->name,
                        outcome.one->group.empty() ? "" : ", ", outcome.one->group));
      }
    }
    if (pictures.empty()) {
      return;
    }
    page_.heading(title);
    page_.figures(pictures);
    page_.paragraph(
        fmt::format("{}{}", method, study_.runs() > 1 ? " Each map is the mean of the completed runs." : ""),
        "note");
    if (!differences.empty()) {
      page_.heading("Difference between variants", 3);
      page_.figures(differences);
    }
  }

  void add_assumptions() {
    constexpr size_t kMostListed = 30;
    std::vector<std::string> items = study_.design.assumptions;
    for (const Edit& edit : study_.common) {
      items.push_back(
          fmt::format("In place of what the scenario's file says, {} = {}.", edit.path, excerpt(edit.value)));
    }
    for (size_t crowd = 0; crowd < std::min(base().crowds.size(), kMostListed); ++crowd) {
      items.push_back(describe_crowd(dump_crowd(base(), crowd)));
    }
    std::ranges::copy(describe_events(study_.cases, kMostListed), std::back_inserter(items));
    items.push_back(fmt::format("Steps of {:g} s, for at most {:g} s.", base().time_step, base().duration));
    page_.heading("Assumptions");
    page_.list(items);
    std::vector<Page::Row> rows;
    for (const std::vector<Difference>* list : {&study_.design.variants, &study_.design.conditions}) {
      for (const Difference& one : *list) {
        std::vector<std::string> changes;
        std::ranges::transform(one.set, std::back_inserter(changes),
                               [](const auto& entry) { return entry.first + " = " + excerpt(entry.second); });
        rows.push_back({one.name, one.description,
                        changes.empty() ? "nothing" : fmt::format("{}", fmt::join(changes, "; "))});
      }
    }
    page_.paragraph(outcomes_.size() > 1
                        ? fmt::format("The crowds and the steps are those of “{}”.", label(outcomes_.front()))
                        : "",
                    "note");
    page_.table({"Variant or condition", "What it is", "What it sets"}, rows, 3);

    std::set<std::string> devices;
    for (const Outcome& outcome : outcomes_) {
      std::ranges::for_each(outcome.runs, [&](const Outcome::Run& run) {
        devices.insert(run.record.figures.value("device", ""));
      });
    }
    devices.erase("");
    const std::vector<uint32_t>& seeds = study_.seeds;
    const bool in_a_row =
        seeds.size() > 2 && std::ranges::is_sorted(seeds) && seeds.back() - seeds.front() + 1 == seeds.size();
    const fs::path& scenario = study_.cases.front().scenario.file();
    page_.heading("How it was run");
    page_.list({fmt::format("Throng {}, on {}.", build_name(), fmt::join(devices, " and ")),
                study_.file == scenario
                    ? fmt::format("From {}.", scenario.filename().string())
                    : fmt::format("From {}, with the scenario {}.", study_.file.filename().string(),
                                  scenario.filename().string()),
                in_a_row ? fmt::format("Seeds {} to {}.", seeds.front(), seeds.back())
                         : fmt::format("Seed{} {}.", seeds.size() > 1 ? "s" : "", fmt::join(seeds, ", "))});
  }

  const Study& study_;
  const std::vector<Outcome>& outcomes_;
  std::span<const Outcome> pictured_;
  std::vector<Verdict> verdicts_;
  Page page_;
};

}  // namespace

std::string study_report(const Study& study, const std::vector<Outcome>& outcomes) {
  return StudyReport(study, outcomes).write();
}

}  // namespace throng::study
