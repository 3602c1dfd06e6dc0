// Places and checks that the RiMEA and IMO tests share.
#pragma once

#include "verify/bench.hpp"

namespace throng::verify {

/// A room or an area on the ground, in m.
struct Box {
  double left, bottom, right, top;
};

/// `{"box": ...}`.
Json shape(Box box);
/// `{"line": ...}` across the way at this x.
Json line_across(double x, double bottom, double top);

/// One crowd, "people", who start in `start` and walk through these rooms to the zone "out".
Json layout(const std::vector<Box>& rooms, int count, Box start, Box goal, const std::vector<Edit>& edits = {});

/// `edits` for the people of a layout: IMO's men of 30 to 50.
Edit imo_speeds();

/// Weidmann's (1993) speed, in m/s, at a density in 1/m².
double weidmann_speed(double density);

/// Holds a speed or a flow to Weidmann's, within `tolerance` in m/s. The tolerance is at most half of the
/// speed, so that a standstill does not pass. `factor` is 1 for a speed, and the density for a flow.
Finding& expect_weidmann(Bench& bench, const std::string& name, double obtained, double density,
                         double tolerance, double factor = 1);

/// A corridor that repeats along x, filled to that density.
Json endless_corridor(double length, double width, double density, const std::vector<Edit>& edits = {});

/// 100 people leave an 8 × 5 m room by a 1 m door, with the line "door".
Json room_with_door(const std::vector<Edit>& edits = {});

/// 150 people leave an 8 × 8 m room by a door 0.5 m deep.
Json room_with_neck(double width, const std::vector<Edit>& edits = {});

/// The mean speed of people who cannot overtake, round a loop of 200 m.
double speed_in_file(Bench& bench, double per_metre, const std::vector<Edit>& edits = {});

/// m/s²; the most that a root-mean-square acceleration may be.
inline constexpr double kSmoothEnough = 0.6;

/// Runs to the end, and returns the root-mean-square acceleration over 0.1 s, in m/s². It leaves out each
/// person's first second or so, since they appear at rest and may appear inside each other.
double finish_for_acceleration(Simulation& simulation);

/// A level of these rooms.
Json level(double elevation, const std::vector<Box>& rooms);

/// A link between two lines, which are given as boxes without a depth.
Json link(const char* kind, const std::string& from, Box first, const std::string& to, Box last);

/// The level "start" of these rooms, from whose right side a stair, "flight", leads on along `way`. It rises by
/// `rise` over `run`. The rest of the way is the level "end", with the zone "out" in its last metre.
Json layout_with_stair(const std::vector<Box>& rooms, int count, Box start, Box way, double run, double rise,
                       const std::vector<Edit>& edits = {});

/// Seconds that one person takes over 40 m on the level.
double time_on_the_level(Bench& bench, double speed);

/// The same over a stair of 10 m along its slope, which rises if `rising` is 1 and falls if it is −1. `speed`
/// is along the slope, and `level_speed` is the person's own.
double time_on_stairs(Bench& bench, int rising, double speed, double level_speed);

/// Seconds that the scene's one person takes from one x to another.
double time_between(Bench& bench, const Json& document, double from, double to);

void check_reaction_times(Bench& bench);
void check_corner(Bench& bench, Box start);
void check_closing_doors(Bench& bench, const std::vector<Edit>& edits);
void check_assigned_exits(Bench& bench, double corridor_width);
/// 150 go up, or 100 go down.
void check_jam_at_stairs(Bench& bench, Box room, int rising, const std::vector<Edit>& edits);

/// The speeds at which people, each alone in a lane, walk for 20 s.
std::vector<double> free_speeds(Bench& bench, int count, const Json& speed);

}  // namespace throng::verify
