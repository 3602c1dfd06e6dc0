// Makes the BehaviourCode of a user's system. It is compiled together with their file.
#pragma once

#include <new>
#include <type_traits>

#include "kernels/behaviour/code.hpp"
#include "kernels/behaviour/jobs.hpp"

namespace throng {

namespace detail {

/// The visitor of a `declare`.
struct FieldLister {
  const void* whole;
  std::vector<OwnField>& fields;

  template <class T>
  void operator()(T& member, const Param& param) {
    OwnField& field = fields.emplace_back();
    field.param = param;
    field.offset =
        static_cast<uint32_t>(reinterpret_cast<const char*>(&member) - static_cast<const char*>(whole));
    if constexpr (std::is_same_v<T, bool>) {
      field.kind = OwnKind::boolean;
    } else if constexpr (std::is_same_v<T, float>) {
      field.kind = OwnKind::float32;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(uint32_t)) {
      field.kind = std::is_signed_v<T> ? OwnKind::int32 : OwnKind::uint32;
    } else if constexpr (std::is_same_v<T, Distribution>) {
      field.kind = OwnKind::distribution;
    } else if constexpr (std::is_enum_v<T> && sizeof(T) == 1) {
      field.kind = OwnKind::choice;
      for (const char* name : choices(member)) {
        field.choices.push_back(name);
      }
    } else if constexpr (requires { member.declare(*this); }) {
      if constexpr (requires { T::kShorthand; }) {
        field.shorthand = T::kShorthand;
      }
      FieldLister inner{whole, field.members};
      member.declare(inner);
    } else {
      static_assert(sizeof(T) == 0,
                    "a declared member must be a bool, an int, a uint32_t, a float, a Distribution, an enum of "
                    "uint8_t with choices(), or a struct with declare()");
    }
  }
};

template <class Record>
OwnColumnLayout layout_of(const char* name) {
  static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) % sizeof(uint32_t) == 0,
                "a column's record must be plain data, in a multiple of four bytes");
  OwnColumnLayout layout{name, sizeof(Record), {}, std::vector<std::byte>(sizeof(Record))};
  Record record{};
  std::memcpy(layout.fresh.data(), &record, sizeof record);
  FieldLister lister{&record, layout.fields};
  if constexpr (std::is_arithmetic_v<Record>) {
    lister(record, {name, name, "", {}, ""});
  } else if constexpr (requires { record.declare(lister); }) {
    record.declare(lister);
  }
  return layout;
}

template <class Pass>
OwnPass timing_of() {
  if constexpr (Pass::kStage >= Stage::constrain && Pass::kStage <= Stage::release) {
    return {Pass::kLabel, Pass::kStage, 0};
  } else {
    return {Pass::kLabel, Pass::kStage, Pass::kSeconds};
  }
}

template <class System, class Passes>
[[gnu::flatten]] void run_own(const void* own, uint32_t job, uint32_t begin, uint32_t end) {
  const auto& sim = *static_cast<const OwnSim<System>*>(own);
  end = std::min(end, sim.active());
  for (uint32_t index = begin; index < end; ++index) {
    if (job == BehaviourCode::kLawIn2D) {
      apply_own_law<System, 2>(sim, index);
    } else if (job == BehaviourCode::kLawIn3D) {
      apply_own_law<System, 3>(sim, index);
    } else {
      run_own_pass(sim, job - BehaviourCode::kFirstPass, index, Passes());
    }
  }
}

template <class System>
void fill_sim(void* place, const SimParams& params, const void* rows, const OwnColumn* columns, uint32_t salt) {
  OwnSim<System>& sim = *new (place) OwnSim<System>();
  static_cast<SimParams&>(sim) = params;
  static_cast<State&>(sim.now) = params.now;
  static_cast<State&>(sim.next) = params.next;
  sim.crowds = {static_cast<const OwnRow<System>*>(rows), params.crowds.size};
  sim.salt = salt;
  System::Columns::declare([&]<class Record, class Owner>(const char*, Features, Record* Owner::* column) {
    sim.now.*column = reinterpret_cast<Record*>(columns->now);
    sim.next.*column = reinterpret_cast<Record*>(columns->next);
    ++columns;
  });
}

}  // namespace detail

template <class System, class... Passes>
BehaviourCode describe_behaviour(PassList<Passes...> /*passes*/) {
  using Values = typename System::Behaviour;
  static_assert(std::is_trivially_copyable_v<Values>, "a Behaviour must be plain data, since a GPU reads it");
  static_assert(alignof(OwnRow<System>) <= 16);
  BehaviourCode code;
  Values values{};
  detail::FieldLister lister{&values, code.parameters};
  values.declare(lister);
  const auto* bytes = reinterpret_cast<const std::byte*>(&values);
  code.defaults.assign(bytes, bytes + sizeof values);
  System::Columns::declare([&]<class Record, class Owner>(const char* name, Features, Record* Owner::*) {
    code.columns.push_back(detail::layout_of<Record>(name));
  });
  code.passes = {detail::timing_of<Passes>()...};
  code.works_in_2d = WorksIn<System, 2>;
  code.works_in_3d = WorksIn<System, 3>;
  code.meets_neighbours = MeetsNeighbours<LawOf<System, 2>>;
  code.row_size = sizeof(OwnRow<System>);
  code.sim_size = sizeof(OwnSim<System>);
  code.needs = [](const void* given) -> Needs { return static_cast<const Values*>(given)->needs(); };
  code.fill_row = [](void* row, const CrowdRow& crowd, const void* given, bool is_used) {
    new (row) OwnRow<System>{crowd, *static_cast<const Values*>(given), is_used};
  };
  code.fill_sim = detail::fill_sim<System>;
  code.run = detail::run_own<System, PassList<Passes...>>;
  return code;
}

}  // namespace throng
