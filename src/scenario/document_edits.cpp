#include "scenario/document_edits.hpp"

#include <fmt/format.h>

#include "scenario/order_rules.hpp"
#include "scenario/scenario.hpp"

namespace throng {
namespace {

/// Lets the pairs follow their crowds, of which an edit may have renamed or removed some.
void mend_pairs(Document& document, const std::vector<std::string>& before) {
  const std::vector<std::string> after = document["crowds"].keys();
  Json kept = Json::array();
  for (Json pair : document["pairs"].json()) {
    bool stays = true;
    for (size_t side = 0;
         pair.contains("between") && pair["between"].is_array() && side < pair["between"].size(); ++side) {
      Json& name = pair["between"][side];
      const auto was = name.is_string() ? std::ranges::find(before, name.get<std::string>()) : before.end();
      if (was != before.end() && std::ranges::count(after, *was) == 0) {
        stays = stays && after.size() == before.size();
        name = stays ? Json(after[was - before.begin()]) : name;
      }
    }
    if (stays) {
      kept.push_back(std::move(pair));
    }
  }
  document = document.with_member("pairs", std::move(kept));
}

/// Before an edit of part of a distribution that the document leaves to a preset or a default, writes that out.
void spell_out_distribution(Document& document, const std::string& path) {
  const std::string whole = path.substr(0, path.rfind('.'));
  const Spec* spec = whole != path ? spec_at(scenario_spec(), document, whole) : nullptr;
  if (spec == nullptr || spec->kind != Spec::Kind::distribution ||
      !value_at(scenario_spec(), document, whole).is_null()) {
    return;
  }
  Json value = value_or_default(document, whole);
  if (path.ends_with(".mean") && value.contains("mean")) {
    value = {{"mean", value["mean"]}, {"deviation", value["deviation"]}};  // the limits follow the mean
  }
  apply_edit(scenario_spec(), document, {whole, value});
}

}  // namespace

void apply_edits(Document& document, const std::vector<Edit>& edits, Problems& problems) {
  for (const Edit& edit : edits) {
    spell_out_distribution(document, edit.path);
    const Document crowds = document["crowds"];
    if (const std::string cause = apply_edit(scenario_spec(), document, edit); !cause.empty()) {
      problems.add(edit.path, cause);
    } else if (document["crowds"].keys() != crowds.keys()) {
      mend_orders(document, crowds.keys());
      mend_view(document, crowds.keys());
      if (document["pairs"].shell().is_array()) {
        mend_pairs(document, crowds.keys());
      }
    }
  }
}

void check_event_values(Document document, Problems& problems) {
  const Json events = document["events"].shell().is_array() ? document["events"].json() : Json::array();
  for (size_t index = 0; index < events.size(); ++index) {
    if (!events[index].contains("to") || !events[index].value("set", Json()).is_string()) {
      continue;
    }
    const Edit edit{events[index]["set"].get<std::string>(), events[index]["to"]};
    Problems own;
    if (const Spec* spec = spec_at(scenario_spec(), document, edit.path);
        spec != nullptr && !edit.value.is_null()) {
      check(*spec, edit.value, edit.path, own);
    }
    apply_edits(document, {edit}, own);
    for (const Problem& problem : own.list()) {
      problems.add(fmt::format("events.{}", index), problem.place + ": " + problem.cause);
    }
  }
}

}  // namespace throng
