#include <fmt/format.h>
#include <fmt/ranges.h>

#include "output/csv.hpp"
#include "study/results.hpp"

namespace throng::study {
namespace {

std::string cell_of(const Json& value) {
  if (value.is_null() || value.is_number()) {
    return value.is_null() ? "" : fmt::format("{:.12g}", value.get<double>());
  }
  return csv_text(value.is_string() ? value.get<std::string>() : value.dump());
}

}  // namespace

std::string results_table(const Study& study, const std::vector<Outcome>& outcomes) {
  std::vector<Json> rows;
  Json columns = Json::object();
  for (const Outcome& outcome : outcomes) {
    for (const Outcome::Run& run : outcome.runs) {
      Json row = {{"variant", outcome.one->variant}};
      if (!study.design.conditions.empty()) {
        row["condition"] = outcome.one->condition;
      }
      // Named apart from the results, among which a path such as crowds.a.count could recur.
      std::ranges::for_each(outcome.one->point, [&](const Edit& edit) {
        row[run.flat.contains(edit.path) ? "set " + edit.path : edit.path] = edit.value;
      });
      const Json& figures = run.record.figures;
      row.update({{"seed", figures["seed"]},
                  {"status", figures["status"]},
                  {"sound", run.fault.empty()},
                  {"egress_time", nullptr}});
      row.update(run.flat);
      row["hash"] = figures.value("hash", Json());
      row["warnings"] =
          fmt::format("{}", fmt::join(figures["warnings"].get<std::vector<std::string>>(), " | "));
      columns.update(row);
      rows.push_back(std::move(row));
    }
  }
  const auto line = [&](const auto& cell) {
    std::vector<std::string> cells;
    for (const auto& [key, unused] : columns.items()) {
      cells.push_back(cell(key));
    }
    return fmt::format("{}\n", fmt::join(cells, ","));
  };
  std::string text = line(csv_text);
  for (const Json& row : rows) {
    text += line([&](const std::string& key) { return cell_of(row.value(key, Json())); });
  }
  return text;
}

}  // namespace throng::study
