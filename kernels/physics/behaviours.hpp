// What a crowd can do. The scenario's keys, the crowd's row and the force pass all follow this list.
#pragma once

#include "kernels/physics/combat.hpp"
#include "kernels/physics/contact.hpp"
#include "kernels/physics/fluid.hpp"
#include "kernels/physics/signal.hpp"
#include "kernels/physics/walk.hpp"

namespace throng {

/// Their laws finish in this order, each seeing what went before.
using Behaviours =
    BehaviourSet<ContactBehaviour, FluidBehaviour, WalkBehaviour, CombatBehaviour, SignalBehaviour>;

}  // namespace throng
