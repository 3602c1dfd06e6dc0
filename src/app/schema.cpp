#include <fmt/format.h>

#include "app/commands.hpp"
#include "params/publish.hpp"
#include "scenario/settings.hpp"
#include "study/study.hpp"

namespace throng {

int print_schema(const Options& options) {
  fmt::print("{}", options.markdown ? reference_page(scenario_spec(), study::study_spec())
                                    : format_json(json_schema(scenario_spec())));
  return 0;
}

}  // namespace throng
