// What moves on a stage beside the crowds: soft meshes, strands, colliders and arrows.
#pragma once

#include "usd/crowds.hpp"

namespace throng::usd {

class BodyWriter {
 public:
  BodyWriter(Layer& layer, ShapeWriter& shapes) : layer_(layer), shapes_(shapes) {}

  /// `frame` has been captured by way of the host.
  void add(const Frame& frame, double time);

 private:
  struct Body {
    std::string prim;
    std::vector<int> corners;  ///< as last written
    bool is_shown = false;
  };

  void add_piece(Body& body, const Piece& piece, const Frame& frame, double time);
  void add_arrows(const Frame& frame, double time);
  void show(Body& body, bool is_shown, double time);

  Layer& layer_;
  ShapeWriter& shapes_;
  std::map<std::string, Body> bodies_;  ///< by their path and their shape
  std::optional<double> first_time_;
  bool has_arrows_ = false;
};

}  // namespace throng::usd
