// A user's behaviour as the engine sees it, whether it was built in or compiled at run time.
#pragma once

#include <vector>

#include "kernels/behaviour/own_column.hpp"
#include "kernels/core/system.hpp"

namespace throng {

struct CrowdRow;
struct SimParams;

/// A parameter, or a member of a column's record.
struct OwnField {
  Param param;
  OwnKind kind = OwnKind::section;
  uint32_t offset = 0;            ///< bytes from the start of the values, or of the record
  const char* shorthand = "";     ///< of a section
  std::vector<OwnField> members;  ///< of a section
  std::vector<const char*> choices;
};

struct OwnColumnLayout {
  const char* name;
  uint32_t record;               ///< bytes
  std::vector<OwnField> fields;  ///< those that the record declares
  std::vector<std::byte> fresh;  ///< a record as its initialisers would make it
};

struct OwnPass {
  const char* label;
  Stage stage;
  double seconds;  ///< from one run to the next, in a stage between steps
};

/// What a behaviour's file compiles to on the host. `values` points to its Behaviour struct.
struct BehaviourCode {
  /// What `run` can be asked for. The passes follow, in their order.
  enum Job : uint8_t { kLawIn2D, kLawIn3D, kFirstPass };

  std::vector<OwnField> parameters;
  std::vector<std::byte> defaults;
  std::vector<OwnColumnLayout> columns;
  std::vector<OwnPass> passes;
  bool works_in_2d = false;
  bool works_in_3d = false;
  bool meets_neighbours = false;
  size_t row_size = 0;
  size_t sim_size = 0;

  Needs (*needs)(const void* values) = nullptr;
  void (*fill_row)(void* row, const CrowdRow& crowd, const void* values, bool is_used) = nullptr;
  void (*fill_sim)(void* sim, const SimParams& params, const void* rows, const OwnColumn* columns,
                   uint32_t salt) = nullptr;
  void (*run)(const void* sim, uint32_t job, uint32_t begin, uint32_t end) = nullptr;
};

/// A behaviour that was compiled with the program.
struct BuiltInBehaviour {
  const char* file;
  BehaviourCode code;
  const void* const* kernels;  ///< one for each law, and one for the passes
};

}  // namespace throng
