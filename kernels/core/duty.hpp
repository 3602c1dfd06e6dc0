// What a unit can be ordered to do.
#pragma once

#include <array>
#include <cstdint>

namespace throng {

/// An order that only changes the formation has `carry_on`.
enum class Duty : std::uint8_t { hold, march, charge, shoot, rout, rally, carry_on };
constexpr std::array<const char*, 7> choices(Duty /*duty*/) {
  return {"hold", "march", "charge", "shoot", "rout", "rally", "form"};
}

}  // namespace throng
