// A behaviour of the user's own: its code, its parameters and its state.
#pragma once

#include <mutex>

#include "behaviour/toolchain.hpp"
#include "kernels/backend/own_launch.hpp"
#include "params/spec.hpp"

namespace throng {

/// One number that a behaviour keeps for each particle.
struct OwnState {
  std::string name;    ///< such as "infection.stage"
  std::string column;  ///< the one that holds it
  uint32_t record;     ///< bytes
  const OwnField* field;

  [[nodiscard]] OwnNumber within(const void* records) const {
    return {static_cast<const uint8_t*>(records) + field->offset, record, field->kind};
  }
};

/// Columns by their names in a run and in its snapshots, with the bytes in a record. A name ends in a hash of
/// the record's layout, so that no state is ever read with another.
using OwnColumns = std::vector<std::pair<std::string, size_t>>;

/// It never changes and is never destroyed, since scenarios and queued kernels point to it.
class OwnBehaviour {
 public:
  /// Compiles a file or a shipped behaviour, or takes it from the cache. Throws InputError.
  static const OwnBehaviour& compile(const std::string& file_or_name);
  static const std::vector<const OwnBehaviour*>& built_in();

  /// Its key in a crowd.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& file() const { return source_.file; }
  [[nodiscard]] const std::string& text() const { return source_.text; }
  [[nodiscard]] uint64_t hash() const { return hash_of(source_.text); }
  [[nodiscard]] uint32_t salt() const { return salt_; }
  [[nodiscard]] const BehaviourCode& code() const { return code_; }
  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const OwnColumns& columns() const { return columns_; }
  [[nodiscard]] const std::vector<OwnState>& states() const { return states_; }

  /// Compiles it for that kind of GPU, unless that has been done. Throws InputError.
  void prepare_for(int architecture) const { static_cast<void>(kernel(0, architecture)); }
  [[nodiscard]] OwnKernel kernel(uint32_t index, int architecture) const;

 private:
  OwnBehaviour(BehaviourSource source, BehaviourCode code, const void* const* kernels);

  BehaviourSource source_;
  BehaviourCode code_;
  const void* const* kernels_;  ///< null unless it is built in
  std::string name_;
  uint32_t salt_ = 0;
  Spec spec_;
  OwnColumns columns_;
  std::vector<OwnState> states_;
  mutable std::mutex mutex_;
  mutable std::map<int, std::string> images_;  ///< by architecture
};

OwnColumns columns_of(const std::vector<const OwnBehaviour*>& behaviours);

/// One crowd's values for a behaviour.
struct OwnValues {
  /// `checked` has been through `check`, perhaps for another version of the behaviour.
  OwnValues(const OwnBehaviour& of, Json checked);

  /// With the defaults filled in.
  [[nodiscard]] Json dump() const;
  [[nodiscard]] Needs needs() const;

  const OwnBehaviour* behaviour;
  Json given;
  std::vector<std::byte> bytes;  ///< its Behaviour struct
  bool is_enabled;
  std::vector<std::string> misfits;  ///< keys in `given` that this version cannot take
};

}  // namespace throng
