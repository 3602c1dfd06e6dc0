// The ShortLinks of a topology, on the back end.
#pragma once

#include <unordered_map>

#include "kernels/backend/memory.hpp"
#include "kernels/systems/soft_bodies/compile/topology.hpp"
#include "kernels/systems/soft_bodies/short_links.hpp"

namespace throng {

class ShortLinkTables {
 public:
  explicit ShortLinkTables(Memory& memory) : all_(memory), rests_(memory) {}

  /// It keeps none unless nine in ten links have a short form, as in sheets and strands.
  void install(const SoftBodyTopology& topology) {
    std::vector<ShortLink> all(topology.links.size());
    std::vector<float> rests;
    std::unordered_map<uint32_t, uint16_t> places;  // by the bits of the length
    size_t left_out = 0;
    for (uint32_t vertex = 0; vertex < topology.homes.size(); ++vertex) {
      for (uint32_t link = topology.link_starts[vertex]; link < topology.link_starts[vertex + 1]; ++link) {
        const auto [other, rest] = topology.links[link];
        if (rests.size() <= UINT16_MAX && places.try_emplace(bits_of(rest), rests.size()).second) {
          rests.push_back(rest);
        }
        const auto place = places.find(bits_of(rest));
        if (const int64_t offset = int64_t{other} - vertex;
            place != places.end() && std::in_range<int16_t>(offset)) {
          all[link] = {static_cast<int16_t>(offset), place->second};
        } else {
          ++left_out;
        }
      }
    }
    if (10 * left_out > all.size()) {
      all.clear();
    }
    all_.assign(all);
    rests_.assign(rests);
  }

  [[nodiscard]] ShortLinks view() const { return {all_.data(), rests_.data()}; }

 private:
  Array<ShortLink> all_;
  Array<float> rests_;
};

}  // namespace throng
