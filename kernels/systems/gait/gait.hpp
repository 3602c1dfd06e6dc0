// The gait system: all that a picture needs to know of the past. That is where each figure has put its feet,
// where the trails run, and how each crowd's centre has moved.
//
// It is kept on the run's own clock, so a frame depends only on the scene and its time. It only watches: it has
// no columns, no part of SimParams and no part in the hash, and a run that nobody draws launches nothing.
#pragma once

#include "kernels/core/posture.hpp"
#include "kernels/core/system.hpp"

namespace throng {

/// A foot's latest step. Before it and after it, the foot stands still.
struct Footstep {
  Vec2 from;  ///< m, in its true place
  Vec2 to;
  float from_yaw;  ///< rad
  float to_yaw;
  float lift;  ///< s after the gait's tick
  float land;
};

/// Of the figure with one id, as of the last tick. The rates carry it on until the next.
struct Gait {
  Footstep feet[2];  // NOLINT(modernize-avoid-c-arrays): the left, then the right
  float facing;      ///< rad
  float turn;        ///< rad/s
  float speed;       ///< m/s
  float gain;        ///< m/s²
  float cycle;       ///< strides
  float cadence;     ///< strides a second
  float acting;      ///< s
  float acted;
  uint32_t tick;  ///< 1 + the step; 0 until the figure is first seen
  Action action;
  Action earlier;
  uint16_t spare;
};

/// What the camera follows of a crowd. It moves smoothly, where the centre itself jumps with each death.
struct Trace {
  Vec3 place;     ///< m
  Vec3 velocity;  ///< m/s
  Vec3 centre;    ///< m, as last counted
  Vec3 pace;      ///< m/s of that, smoothed
  uint32_t tick;  ///< 1 + the step, or 0
};

/// How one crowd is drawn.
struct FigureRow {
  FigureKind kind;
  bool by_profile;
  bool is_rigged;
  float size;    ///< of its figures on average; 0 if that follows their radius
  Vec3 strides;  ///< m, of a rig's walk, run and climb
};

struct FigureTables {
  const FigureRow* rows;       ///< by crowd
  const FigureKind* profiles;  ///< by the scene's number of a profile
  const uint32_t* treads;      ///< by deck
  Span<Gait> gaits;            ///< by id
};

struct GaitSystem : SystemParts<GaitSystem> {};

}  // namespace throng
