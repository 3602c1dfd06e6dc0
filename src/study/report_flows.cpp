// The chapters on who went where, and when.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "study/chart.hpp"
#include "study/report.hpp"

namespace throng::study {
namespace {

using Style = Chart::Style;

/// s; the first alarm, from which times count.
double start_of(const Outcome& outcome) { return mean_of(outcome, "egress.start", 0).value.value_or(0); }

void add_curve(Chart& chart, const Outcome& outcome, size_t color) {
  const auto add = [&](Style style, Chart::Points points, const std::string& label = "") {
    std::ranges::for_each(points, [start = start_of(outcome)](glm::dvec2& point) { point.x -= start; });
    std::erase_if(points, [](glm::dvec2 point) { return point.x < 0; });
    chart.add(style, points, color, label);
  };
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
    add(Style::dashed, own);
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
  add(Style::band, band);
  add(Style::line, mean, outcome.one->name);
}

std::vector<Passage> passages_of(const Outcome& outcome) {
  const auto first =
      std::ranges::find_if(outcome.runs, [&](const Outcome::Run& run) { return outcome.counts(run); });
  return first != outcome.runs.end() ? first->record.passages : std::vector<Passage>();
}

void add_passage(Table& table, const Outcome& outcome, const Passage& passage) {
  constexpr double kFewestForAFlow = 20;  // people
  const Cell people = mean_of(outcome, passage.path() + ".count", 0);
  const bool has_flow = people.value.value_or(0) >= kFewestForAFlow;
  const Cell peak = has_flow ? most_of(outcome, passage.path() + ".peak_flow", 2) : Cell::of(std::nullopt, 0);
  const std::optional<double> last_use = mean_of(outcome, passage.path() + ".last_time", 0).value;
  std::vector<std::string> exceeded;
  std::vector<Cell> cells = {
      outcome.label(),
      passage.name + (passage.kind == "exit" || passage.name.find(passage.kind) != std::string::npos
                          ? ""
                          : " (" + passage.kind + ")"),
      Cell::of(passage.widths.empty() ? std::nullopt : std::optional(passage.width()), 2),
      people,
      has_flow ? mean_of(outcome, passage.path() + ".flow", 2) : Cell::of(std::nullopt, 0),
      peak,
      Cell::of(last_use ? std::optional(*last_use - start_of(outcome)) : std::nullopt, 0)};
  for (const auto& [method, capacity] :
       {std::pair("SFPE", passage.sfpe_capacity()), {"Green Guide", passage.green_guide_capacity()}}) {
    cells.push_back(Cell::of(capacity, 2));
    cells.push_back(Cell::of(
        capacity > 0 ? std::optional(people.value.value_or(0) / capacity.value_or(1)) : std::nullopt, 0));
    if (capacity && peak.value > capacity) {
      exceeded.emplace_back(method);
    }
  }
  cells.emplace_back(exceeded.size() == 2 ? "both" : fmt::format("{}", fmt::join(exceeded, "")));
  table.add(cells, !exceeded.empty());
}

/// Services, or with the section "zones" those that have a capacity.
Table desk_table(const Report& report, const char* name, const char* section,
                 const std::vector<std::pair<const char*, const char*>>& own) {
  Table table{name, {"Case", section == std::string_view("zones") ? "Zone" : "Service"}, 2, 1};
  std::vector<std::pair<const char*, const char*>> columns = own;
  columns.insert(columns.begin() + 1, {{"mean_wait", "Mean wait, s"},
                                       {"p95_wait", "95 % within, s"},
                                       {"longest_wait", "Longest, s"},
                                       {"most_waiting", "Most waiting"}});
  std::ranges::for_each(columns, [&](const auto& column) { table.header.emplace_back(column.second); });
  for (const Outcome& outcome : report.outcomes) {
    for (const std::string& desk : names_in(outcome, section)) {
      const std::string path = fmt::format("{}.{}.", section, desk);
      if (outcome.spread(path + "longest_wait")) {
        std::vector<Cell> cells = {outcome.label(), desk};
        for (const auto& [figure, title] : columns) {
          const bool is_extreme =
              std::string_view(figure).starts_with("most") || std::string_view(figure).starts_with("longest");
          cells.push_back((is_extreme ? most_of : mean_of)(outcome, path + figure,
                                                           figure == std::string_view("busy") ? 2 : 0));
        }
        table.add(cells);
      }
    }
  }
  return table;
}

void add_parts(Report& report, const char* section, const char* what, const char* note) {
  Table table{section,
              {"Case", what, "People", "95 % out, s", "All out, s", "Pre-movement, s", "Walking, s",
               "Queueing, s", "Longest queueing, s"},
              2,
              1};
  for (const Outcome& outcome : report.outcomes) {
    for (const std::string& name : names_in(outcome, section)) {
      std::vector<Cell> cells = {outcome.label(), name};
      for (const char* figure : {"people", "p95_time", "time", "premovement_time", "walking_time",
                                 "queueing_time", "max_queueing_time"}) {
        cells.push_back((std::string_view(figure).starts_with("max") ? most_of : mean_of)(
            outcome, fmt::format("{}.{}.{}", section, name, figure), cells.size() == 2 ? 0 : 1));
      }
      table.add(cells);
    }
  }
  if (!table.rows.empty()) {
    report.page.heading("By " + lower_case(what));
    report.page.table(table);
    report.page.paragraph(note + report.note_on_seeds("the longest queueing is"), "note");
  }
}

/// To about two digits of its margin.
Cell figure_cell(const Outcome& outcome, const std::string& figure) {
  const std::optional<Spread> spread = outcome.spread(figure);
  if (!spread) {
    return Cell::of(std::nullopt, 0);
  }
  if (const double margin = spread->margin.value_or(0); margin > 0) {
    Cell cell = mean_with_margin(outcome, figure,
                                 std::clamp(1 - static_cast<int>(std::floor(std::log10(margin))), 0, 9));
    cell.text += amount(figure, 0).substr(1);
    return cell;
  }
  const bool is_count = spread->mean == std::floor(spread->mean) && amount(figure, 1) == "1";
  return {is_count ? fmt::format("{}", spread->mean) : amount(figure, spread->mean), spread->mean};
}

/// A row for each figure of a section that is among `shown`, if that names any, and is ever above zero. Each
/// case has a column.
void add_figures(Report& report, const std::string& title, const std::string& section,
                 const std::vector<std::string>& shown = {}) {
  constexpr size_t kColumns = 4;
  const std::span<const Outcome> pictured = report.pictured();
  Json figures = Json::object();
  for (const Outcome& outcome : pictured) {
    for (const Outcome::Run& run : outcome.runs) {
      for (const auto& [figure, value] : run.flat.items()) {
        if (figure.starts_with(section + ".") && outcome.counts(run) && value > 0 &&
            (shown.empty() || std::ranges::count(shown, figure.substr(figure.rfind('.') + 1)) > 0)) {
          figures[figure] = true;
        }
      }
    }
  }
  if (figures.empty()) {
    return;
  }
  report.page.heading(title);
  for (size_t first = 0; first < pictured.size(); first += kColumns) {
    const std::span<const Outcome> cases = pictured.subspan(first, std::min(kColumns, pictured.size() - first));
    Table table{
        first == 0 ? section : fmt::format("{}-{}", section, first / kColumns + 1), {"Name", "Figure"}, 2, 1};
    std::ranges::transform(cases, std::back_inserter(table.header),
                           [&](const Outcome& outcome) { return report.title_of(outcome); });
    for (const auto& [figure, unused] : figures.items()) {
      const size_t dot = figure.rfind('.');
      std::vector<Cell> cells = {figure.substr(section.size() + 1, dot - section.size() - 1),
                                 in_words(figure.substr(dot + 1))};
      std::ranges::for_each(cases, [&, &figure = figure](const Outcome& outcome) {
        cells.push_back(figure_cell(outcome, figure));
      });
      table.add(cells);
    }
    report.page.table(table);
  }
}

}  // namespace

void add_curves(Report& report) {
  const std::span<const Outcome> pictured = report.pictured();
  Pictures pictures;
  bool any_left = false;
  for (auto first = pictured.begin(); first != pictured.end();) {
    const auto last = std::find_if(first, pictured.end(),
                                   [&](const Outcome& other) { return other.one->group != first->one->group; });
    Chart chart(start_of(*first) > 0 ? "Time from the alarm, s" : "Time, s", "Number exited");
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
    report.page.heading("Egress");
    report.page.figures(pictures);
    report.page.paragraph(report.study.runs() > 1
                              ? "Each line is the mean of the completed runs, and its band spans them "
                                "all. Runs that are left out are thin and dashed."
                              : "",
                          "note");
  }
}

void add_schedule(Report& report) {
  Table table{"exits-and-stairs",
              {"Case", "Exit or stair", "Width, m", "People", "Flow, 1/s", "Peak, 1/s", "Last use, s",
               "SFPE, 1/s", "SFPE time, s", "Green Guide, 1/s", "Green Guide time, s", "Peak is above"},
              2,
              1};
  for (const Outcome& outcome : report.outcomes) {
    std::ranges::for_each(passages_of(outcome),
                          [&](const Passage& passage) { add_passage(table, outcome, passage); });
  }
  if (table.rows.empty()) {
    return;
  }
  const auto flagged = std::ranges::count_if(table.rows, [](const Table::Row& row) { return row.is_alert; });
  report.page.heading("Flow by exit and stair");
  report.page.paragraph(
      flagged > 0
          ? fmt::format("In {} of {} rows, the simulated flow is above what a calculation by hand allows. "
                        "To be on the safe side there, take the time by hand, and add the pre-movement and the "
                        "walk to the exit.",
                        flagged, table.rows.size())
          : "",
      "doubt");
  report.page.table(table);
  report.page.paragraph(
      "A narrower place on the way to an exit may govern, and take longer by hand than any of these. Such a "
      "door or "
      "gap is listed if a measuring line lies across it from jamb to jamb.");
  report.page.paragraph(
      "Flow is taken from the 10 % to the 90 % crossing, and the peak over the busiest minute; neither is "
      "given for under 20 "
      "people. Last use counts from the first alarm, or without one from the start. SFPE allows 1.3 people a "
      "second for each metre of an opening, less "
      "0.15 m at each side, and on a stair 0.811 √(tread/riser) in place of 1.3. The Green Guide allows 82 "
      "people a metre and "
      "minute on the level, and 66 on steps. Each time is the people over that capacity. Both methods are "
      "quoted at second "
      "hand. An exit that lies at no door has no width." +
          report.note_on_seeds("the peak is"),
      "note");
}

void add_services(Report& report) {
  const Table services =
      desk_table(report, "services", "services",
                 {{"served", "Served"}, {"unserved", "Left unserved"}, {"busy", "Servers' load"}});
  const Table zones =
      desk_table(report, "capacities", "zones",
                 {{"admitted", "Admitted"}, {"turned_away", "Turned away"}, {"most_inside", "Most inside"}});
  if (services.rows.empty() && zones.rows.empty()) {
    return;
  }
  report.page.heading("Services and waiting");
  report.page.table(services);
  report.page.table(zones);
  report.page.paragraph(
      "A wait runs from first stopping in the queue until being called. The longest includes those who were "
      "never called. The "
      "load is the share of the whole run in which a server had someone, so it says little about a rush." +
          report.note_on_seeds("the longest and the most are"),
      "note");
}

void add_people(Report& report) {
  add_parts(report, "profiles", "Profile", "Times count from the first alarm, or without one from the start.");
  add_parts(report, "storeys", "Storey",
            "People count for the storey that they were on at first, and their times run until they are out.");
}

void add_other_figures(Report& report) {
  add_figures(report, "Arrivals at exits and stops", "zones", {"count", "flow"});
  add_figures(report, "Levels", "levels", {"area", "people", "cleared"});
  add_figures(report, "Lifts", "lifts");
  add_figures(report, "Measures", "measures");
  add_figures(report, "Measured trajectories", "recordings");
  add_figures(report, "Strands", "strands");
  add_figures(report, "Crowds", "crowds");
  report.page.paragraph(report.has_seeds() ? "± gives a mean's 95 % confidence interval." : "", "note");
}

}  // namespace throng::study
