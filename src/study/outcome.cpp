#include "study/outcome.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace throng::study {
namespace {

void flatten(const Json& value, const std::string& path, Json& flat) {
  if (value.is_object()) {
    for (const auto& [key, part] : value.items()) {
      flatten(part, path.empty() ? key : fmt::format("{}.{}", path, key), flat);
    }
  } else if (value.is_number() || value.is_null()) {
    flat[path] = value;
  }
}

void add_to_mean(Raster& mean, const Raster& next, size_t earlier) {
  if (earlier == 0) {
    mean = next;
  }
  for (size_t cell = 0; earlier > 0 && mean.size == next.size && cell < mean.values.size(); ++cell) {
    mean.values[cell] += (next.values[cell] - mean.values[cell]) / static_cast<float>(earlier + 1);
  }
}

std::string quoted(const Outcome& outcome) { return "“" + outcome.one->name + "”"; }

class Judge {
 public:
  explicit Judge(const Criterion& criterion) : criterion_(criterion) {}

  void decide(Verdict& verdict) const {
    std::vector<const Outcome*>& variants = verdict.variants;
    std::ranges::stable_sort(
        variants, {}, [&](const Outcome* variant) { return std::pair(variant->faults(), badness(*variant)); });
    const Outcome& best = *variants.front();
    if (variants.size() == 1) {
      verdict.text = best.faults() > 0 ? fault_text(best, "It")
                                       : fmt::format("The {}{} is {}.", best.runs.size() > 1 ? "mean " : "",
                                                     in_words(criterion_.figure), mean_text(best));
    } else if (best.faults() > 0) {
      verdict.text = "None can be called better, since each has runs that did not complete.";
    } else if (variants[1]->faults() > 0) {
      verdict.winner = &best;
      verdict.text = fmt::format("{} is better: it alone completed every run, with a mean {} of {}.",
                                 quoted(best), in_words(criterion_.figure), mean_text(best));
    } else {
      compare(best, *variants[1], verdict);
    }
    for (const Outcome* variant : variants) {
      verdict.text +=
          variants.size() > 1 && variant->faults() > 0 ? " " + fault_text(*variant, quoted(*variant)) : "";
    }
  }

 private:
  [[nodiscard]] double mean_of(const Outcome& outcome) const {
    return outcome.spread(criterion_.figure).value_or(Spread()).mean;
  }
  [[nodiscard]] std::string mean_text(const Outcome& outcome) const {
    return amount(criterion_.figure, mean_of(outcome));
  }

  /// 1 where more of the figure is worse for this variant, else −1.
  [[nodiscard]] double sense(const Outcome& outcome) const {
    return (criterion_.target ? mean_of(outcome) >= *criterion_.target : criterion_.better == Better::lower)
               ? 1
               : -1;
  }
  [[nodiscard]] double badness(const Outcome& outcome, double value) const {
    return sense(outcome) * (value - criterion_.target.value_or(0));
  }
  [[nodiscard]] double badness(const Outcome& outcome) const { return badness(outcome, mean_of(outcome)); }

  static std::string fault_text(const Outcome& outcome, const std::string& subject) {
    const auto first =
        std::ranges::find_if(outcome.runs, [](const Outcome::Run& run) { return !run.fault.empty(); });
    return outcome.runs.size() == 1 ? fmt::format("{} did not complete ({}).", subject, first->fault)
                                    : fmt::format("{} did not complete {} of {} runs (the first: {}).", subject,
                                                  outcome.faults(), outcome.runs.size(), first->fault);
  }

  /// Seed by seed, since variants share their seeds.
  void compare(const Outcome& best, const Outcome& next, Verdict& verdict) const {
    std::vector<double> gains;
    gains.reserve(best.runs.size());
    for (size_t run = 0; run < best.runs.size(); ++run) {
      gains.push_back(badness(next, next.runs[run].flat[criterion_.figure].get<double>()) -
                      badness(best, best.runs[run].flat[criterion_.figure].get<double>()));
    }
    const Spread gain = *spread_of(gains);
    const auto said = [&](double value) { return amount(criterion_.figure, value); };
    const std::string means =
        fmt::format("mean {} is {} against {}", in_words(criterion_.figure), mean_text(best), mean_text(next));
    if (!gain.margin) {
      verdict.text = fmt::format("One seed cannot tell {} from {}. The {}.", quoted(best), quoted(next), means);
      return;
    }
    const std::string interval = fmt::format("95 % confidence interval {} to {}",
                                             said(gain.mean - *gain.margin), said(gain.mean + *gain.margin));
    if (gain.mean <= *gain.margin) {
      verdict.text = fmt::format("These seeds do not tell {} from {}. The {}, a difference of {} ({}).",
                                 quoted(best), quoted(next), means, said(gain.mean), interval);
      return;
    }
    verdict.winner = &best;
    const std::string way = criterion_.target ? "nearer to " + said(*criterion_.target)
                                              : choices(Better{})[static_cast<size_t>(criterion_.better)];
    const std::string share = criterion_.target || mean_of(next) == 0
                                  ? ""
                                  : fmt::format("{:.1f} %; ", 100 * gain.mean / std::abs(mean_of(next)));
    verdict.text = fmt::format("{} is better than {}{}. Its {}, which is {} {} ({}{}).", quoted(best),
                               verdict.variants.size() > 2 ? "the next best, " : "", quoted(next), means,
                               said(gain.mean), way, share, interval);
  }

  const Criterion& criterion_;
};

}  // namespace

Json flat_figures(const Json& figures) {
  Json flat = Json::object();
  flatten(figures, "", flat);
  return flat;
}

void Outcome::add(Record record) {
  Run run{std::move(record), {}, ""};
  run.flat = flat_figures(run.record.figures);
  const auto status = run.record.figures["status"].get<std::string>();
  if (status == name_of(Status::stalled) || status == name_of(Status::failed)) {
    run.fault = status;
  } else if (!run.flat.value(figure_, Json()).is_number()) {
    run.fault = figure_ == "egress_time" || (figure_ == "egress.time" && run.flat.contains(figure_))
                    ? "time ran out before all had left"
                    : "it has no " + figure_;
  }
  if (counts(run)) {
    add_to_mean(peak_density, run.record.peak_density, runs.size() - faults());
    add_to_mean(crowded_time, run.record.crowded_time, runs.size() - faults());
    add_to_mean(wall_load, run.record.wall_load, runs.size() - faults());
    add_to_mean(service_level, run.record.service_level, runs.size() - faults());
    const auto badness = [](const Run& of) {
      return std::pair(of.flat.value("crowding.crowded_time", 0.0),
                       of.flat.value("crowding.peak_density", 0.0));
    };
    if (worst_density.values.empty() || badness(run) > badness(runs[worst_run])) {
      worst_run = runs.size();
      worst_density = run.record.peak_density;
    }
  }
  run.record.service_level = run.record.peak_density = run.record.crowded_time = run.record.wall_load = {};
  faults_ += run.fault.empty() ? 0 : 1;
  runs.push_back(std::move(run));
}

std::vector<double> Outcome::values(const std::string& figure) const {
  std::vector<double> values;
  for (const Run& run : runs) {
    if (const Json value = run.flat.value(figure, Json()); counts(run) && value.is_number()) {
      values.push_back(value.get<double>());
    }
  }
  return values;
}

std::optional<Spread> Outcome::spread(const std::string& figure) const { return spread_of(values(figure)); }

std::vector<Standing> standings_of(const Outcome& outcome) {
  std::vector<Standing> standings;
  for (const auto& [name, limit] : outcome.one->scenario.settings().criteria) {
    Standing& standing = standings.emplace_back();
    standing.criterion = name;
    standing.runs = outcome.runs.size();
    std::vector<double> values;
    for (const Outcome::Run& run : outcome.runs) {
      const Json own = run.record.figures.value("criteria", Json::object()).value(name, Json::object());
      standing.unit = own.value("unit", standing.unit);
      standing.limit = own.value("limit", standing.limit);
      standing.passed += own.value("pass", Json()) == true ? 1 : 0;
      standing.failed += own.value("pass", Json()) == false ? 1 : 0;
      if (own.value("value", Json()).is_number()) {
        values.push_back(own["value"]);
      }
    }
    if (!values.empty() && values.size() == standing.runs) {
      standing.worst = std::ranges::max(values);
      standing.mean = spread_of(values).value_or(Spread()).mean;
    }
  }
  return standings;
}

std::string verdict_on_criteria(const std::vector<Outcome>& outcomes) {
  std::map<std::string, std::vector<std::string>> cases;
  for (const Outcome& outcome : outcomes) {
    std::set<std::string> verdicts;
    std::ranges::for_each(standings_of(outcome),
                          [&](const Standing& standing) { verdicts.insert(standing.verdict()); });
    if (!verdicts.empty()) {
      cases[verdicts.contains("fail") ? "fail" : (verdicts.contains("undecided") ? "undecided" : "pass")]
          .push_back(outcome.label());
    }
  }
  if (cases.size() <= 1) {
    const bool is_alone = outcomes.size() == 1;
    const std::map<std::string, std::string> sentences = {
        {"pass", is_alone ? "All criteria are met." : "All criteria are met in every case."},
        {"fail", is_alone ? "The criteria are not met." : "The criteria are not met in any case."},
        {"undecided", "No criterion has failed, but not all are decided."}};
    return cases.empty() ? "" : sentences.at(cases.begin()->first);
  }
  constexpr size_t kMostNamed = 4;
  std::string text;
  for (const auto& [verdict, words] :
       {std::pair("pass", "met"), {"fail", "not met"}, {"undecided", "undecided"}}) {
    if (const std::vector<std::string>& named = cases[verdict]; !named.empty()) {
      text += fmt::format("{} {} in {}.", text.empty() ? "The criteria are" : " They are", words,
                          named.size() > kMostNamed
                              ? fmt::format("{} cases", named.size())
                              : fmt::format("“{}{}{}”", fmt::join(named.begin(), named.end() - 1, "”, “"),
                                            named.size() > 1 ? "” and “" : "", named.back()));
    }
  }
  return text;
}

std::vector<Verdict> judge(const Study& study, const std::vector<Outcome>& outcomes) {
  std::vector<Verdict> verdicts;
  for (const Outcome& outcome : outcomes) {
    if (verdicts.empty() || verdicts.back().group != outcome.one->group) {
      verdicts.push_back({outcome.one->group, {}, nullptr, ""});
    }
    verdicts.back().variants.push_back(&outcome);
  }
  const Judge judge(study.design.compare);
  std::ranges::for_each(verdicts, [&](Verdict& verdict) { judge.decide(verdict); });
  // One that breaks down under any condition is not the better one under the others either.
  for (Verdict& verdict : verdicts) {
    const auto broken = std::ranges::find_if(outcomes, [&](const Outcome& other) {
      return verdict.winner != nullptr && other.one->name == verdict.winner->one->name && other.faults() > 0;
    });
    if (broken != outcomes.end()) {
      verdict.text = fmt::format(
          "{} has the best mean here, {}, but cannot be called better: under “{}” some of its runs did not "
          "complete.",
          quoted(*verdict.winner),
          amount(study.design.compare.figure, verdict.winner->spread(study.design.compare.figure)->mean),
          broken->one->group);
      verdict.winner = nullptr;
    }
  }
  return verdicts;
}

std::string conclusion(const std::vector<Verdict>& verdicts) {
  if (verdicts.size() < 2 || verdicts.front().variants.size() < 2) {
    return "";
  }
  const Outcome* first = verdicts.front().winner;
  const bool always = std::ranges::all_of(verdicts, [&](const Verdict& verdict) {
    return first != nullptr && verdict.winner != nullptr && verdict.winner->one->name == first->one->name;
  });
  return always ? quoted(*first) + " is better under every condition."
                : "None is better under every condition.";
}

std::string amount(const std::string& figure, double value) {
  constexpr std::array<std::pair<const char*, const char*>, 10> kUnits = {{{"time", " s"},
                                                                           {"_wait", " s"},
                                                                           {".cleared", " s"},
                                                                           {".area", " m²"},
                                                                           {"flow", " /s"},
                                                                           {"density", " /m²"},
                                                                           {"speed", " m/s"},
                                                                           {"force", " N"},
                                                                           {"wall_load", " N/m"},
                                                                           {"tension", " N"}}};
  const auto unit =
      std::ranges::find_if(kUnits, [&](const auto& entry) { return figure.ends_with(entry.first); });
  const std::string number = std::abs(value) >= 1000 ? fmt::format("{:.0f}", value)
                                                     : (std::abs(value) >= 10 ? fmt::format("{:.1f}", value)
                                                                              : fmt::format("{:.3g}", value));
  return number + (unit != kUnits.end() ? unit->second : "");
}

std::string in_words(const std::string& figure) {
  if (figure == "egress.time") {
    return "egress time from the alarm";
  }
  const size_t first = figure.find('.');
  const size_t last = figure.rfind('.');
  std::string what = figure.substr(last + 1);
  std::ranges::replace(what, '_', ' ');
  return first == last ? what : fmt::format("{} of “{}”", what, figure.substr(first + 1, last - first - 1));
}

}  // namespace throng::study
