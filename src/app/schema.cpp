#include <fmt/format.h>

#include "app/commands.hpp"
#include "params/publish.hpp"
#include "scene/settings.hpp"

namespace throng {

int print_schema(const Options& options) {
  fmt::print("{}",
             options.markdown ? reference_page(scenario_spec()) : format_json(json_schema(scenario_spec())));
  return 0;
}

}  // namespace throng
