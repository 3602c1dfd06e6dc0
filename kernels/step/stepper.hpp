// The step, and the engine's own passes. Everything here only queues work on the back end.
#pragma once

#include "kernels/behaviour/own_column.hpp"
#include "kernels/core/ray.hpp"
#include "kernels/core/sprite.hpp"
#include "kernels/step/schedule.hpp"

namespace throng {

struct ColumnRequest;
struct PairOverride;
struct ParticleReadout;
struct Splatting;
enum class Hop : uint8_t;

/// Takes the run from `context.step` to the step `to`.
void advance_steps(const Schedule& schedule, StepContext context, uint64_t to);

/// Applies the laws to each particle, and moves it.
void move_particles(const StepContext& context);
/// The same in a scene with contact lists: in the first substep of a cycle, and in the others.
void move_and_list(const StepContext& context, Hop hop);
void move_by_lists(const StepContext& context, Hop hop, bool is_carried, uint32_t late);
/// The same while there are NearLists.
void move_grains(const StepContext& context);
/// Ends such a substep.
void sort_if_stale(const StepContext& context, Hop hop);
/// After a sort.
void make_near_lists(const StepContext& context);
/// Whether any particle moves farther than so many metres in a substep. It waits for the answer.
bool is_anyone_hasty(const StepContext& context, NearListState* state, float metres);
/// Brings the last good state to `now`, after a run with NearLists has halted.
void recover_grains(const StepContext& context);
/// Ticks the clock, and brings `next` back to `now` as the hop requires. tick.hpp explains `late`.
void end_substep(const StepContext& context, Hop hop, uint32_t late = 0);
/// Lets everyone search the grid until the next cycle, after the host has changed what the lists rest on.
void forget_lists(const StepContext& context);
/// Restores cell order after the host has changed the particles or the grid.
void sort_again(const StepContext& context);
/// Fills SimParams::census.
void take_census(const StepContext& context);
/// Fills SimParams::pairs. `row_crowds` names a crowd for each of its rows.
void mix_pairs(const StepContext& context, Span<const uint32_t> row_crowds, Span<const PairOverride> overrides);
/// Gives the particles the sizes and speeds that their crowds' rows now say.
void redraw_traits(const StepContext& context);

/// Writes a sprite for each of the `count` particles. With `any_left`, it leaves out those who have left.
/// It then returns each particle's place among the sprites, which holds until the next step, and otherwise
/// null.
const uint32_t* publish_sprites(const StepContext& context, uint32_t count, bool any_left, Sprite* sprites,
                                Shade shade, OwnNumber own, float lag);
/// Fills `to.picture` with the `count` particles.
void splat_particles(const StepContext& context, uint32_t count, const Splatting& to, OwnNumber own, float lag);
/// Leaves the id of the particle that the ray points at in the low half of `best`, which starts at 0.
void pick_particle(const StepContext& context, uint32_t count, const Ray& ray, const uint8_t* hidden,
                   uint64_t* best);
/// Fills `readout` if one of the `count` particles has this id.
void inspect_particle(const StepContext& context, uint32_t count, uint32_t id, ParticleReadout* readout);
/// Sets `indices` to 1 + the index of each living particle, at its id, and adds the others to `dead`.
void index_living(const StepContext& context, uint32_t count, uint32_t* indices, uint32_t* dead);
/// Sets `marks` to 1 for each of so many ids that has an index, and to 0 for the others.
void mark_living(const StepContext& context, uint32_t ids, const uint32_t* indices, uint32_t* marks);
void read_column(const StepContext& context, uint32_t count, uint32_t ids, const ColumnRequest& request);

}  // namespace throng
