// How a parameter is declared. A struct lists its members in `declare(visitor)`, and their initial
// values are the defaults. JSON, checks, widgets, the schema and the reference page follow from that.
//
// A struct may name a `kShorthand` key, which a bare value in place of the object stands for. An enum
// names its values through a `choices` function beside it.
#pragma once

namespace throng {

/// The values that a parameter may take, in its own unit. Input outside `min` to `max` is refused.
struct Range {
  double min = -1e30;
  double max = 1e30;
  /// The usual values, which a slider spans. Left at zero, it spans the whole range.
  double usual_min = 0;
  double usual_max = 0;
};

/// What users see of one parameter: its JSON key, its label and help in the window, and its limits.
struct Param {
  const char* key = "";
  const char* label = "";
  const char* unit = "";
  Range range = {};
  const char* help = "";
};

}  // namespace throng
