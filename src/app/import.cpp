// throng import.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "app/terminal.hpp"
#include "importer/imported.hpp"

namespace throng {
namespace {

std::map<std::string, std::string> roles_of(const std::vector<std::string>& assignments) {
  std::map<std::string, std::string> roles;
  for (const std::string& assignment : assignments) {
    const size_t sign = assignment.rfind('=');
    const std::string role = assignment.substr(sign + 1);
    if (sign == std::string::npos || std::ranges::count(kImportRoles, role) == 0) {
      throw InputError(
          "--role", assignment,
          fmt::format("expected LAYER=ROLE, with one of the roles {}", fmt::join(kImportRoles, ", ")));
    }
    roles[assignment.substr(0, sign)] = role;
  }
  return roles;
}

void print_import(const Json& found) {
  fmt::print("{:<32}{:>14}{:>12}\n", "level", "elevation, m", "area, m²");
  for (const auto& [name, level] : found["levels"].items()) {
    fmt::print("{:<32}{:>14.2f}{:>12.1f}\n", name, level["elevation"].get<double>(),
               level["area"].get<double>());
  }
  fmt::print("\n{:<32}{:>14}{:>12}\n", "layer", "role", "count");
  for (const Json& layer : found["layers"]) {
    fmt::print("{:<32}{:>14}{:>12}\n", layer["name"].get<std::string>(), layer["role"].get<std::string>(),
               layer["count"].get<int>());
  }
  fmt::print("\nlinks: {}, doors: {}, rooms: {}, exits: {}, occupants: {}\n", found["links"].size(),
             found["doors"].get<int>(), found["rooms"].size(), found["exits"].size(),
             found["occupants"].get<int>());
  for (const Json& note : found["notes"]) {
    fmt::print("note: {}\n", note.get<std::string>());
  }
  const auto shut_in = found["no_way_out"].get<std::vector<std::string>>();
  fmt::print("rooms with no way out: {}\n",
             shut_in.empty() ? "none" : fmt::format("{}", fmt::join(shut_in, "; ")));
  fmt::print("Wrote {}.\n", found["scenario"].get<std::string>());
}

}  // namespace

int import_building(const Options& options) {
  const ImportSource source{{options.names.begin(), options.names.end()},
                            options.scale,
                            options.storey_height,
                            roles_of(options.roles)};
  const Imported imported(source, read_draft(source), options.out, options.occupants);
  imported.save();
  (options.json ? print_json : print_import)(imported.describe());
  return 0;
}

}  // namespace throng
