// Links at half their size. A large mesh steps as fast as memory can be read, and its links are the most to
// read.
#pragma once

#include "kernels/systems/soft_bodies/soft_bodies.hpp"

namespace throng {

/// A Link whose other end is near in storage, and whose rest length is in a table.
struct alignas(4) ShortLink {
  std::int16_t offset;  ///< to the other end; 0 for a link that has no short form
  uint16_t rest;
};

/// They stand for the links as they were made, and so not for those of a torn vertex.
struct ShortLinks {
  const ShortLink* all = nullptr;
  const float* rests = nullptr;  ///< m

  [[nodiscard]] THRONG_HD Link link_of(const Springs& springs, uint32_t vertex, uint32_t link) const {
    const ShortLink own = all[link];
    return own.offset != 0 ? Link{vertex + own.offset, rests[own.rest]} : springs.links[link];
  }
};

}  // namespace throng
