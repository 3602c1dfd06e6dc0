#include "sim/body_store.hpp"

#include <cstring>

namespace throng {
namespace {

/// The piece of `earlier` whose state this one takes over, or null.
const Piece* forerunner(const Weave* earlier, const Weave& weave, const Piece& piece,
                        const std::map<std::string, const Piece*>& by_path) {
  const auto found = by_path.find(piece.path());
  const auto index = static_cast<size_t>(&piece - weave.pieces.data());
  const Piece* old = found != by_path.end() ? found->second : nullptr;
  if (old == nullptr && earlier != nullptr && earlier->pieces.size() == weave.pieces.size() &&
      piece.kind != Piece::Kind::collider) {
    old = &earlier->pieces[index];  // it may have been renamed
  }
  return old != nullptr && old->shape == piece.shape && old->vertices == piece.vertices &&
                 old->springs == piece.springs
             ? old
             : nullptr;
}

void carry_piece(const HostBodies& from, const Piece& old, size_t old_index, const Piece& piece,
                 HostBodies& to) {
  std::copy_n(from.positions.begin() + old.first_vertex, piece.vertices, std::back_inserter(to.positions));
  std::copy_n(from.velocities.begin() + old.first_vertex, piece.vertices, std::back_inserter(to.velocities));
  for (const uint32_t link : from.torn) {
    if (link - old.first_link < 2 * old.springs) {
      to.torn.push_back(link - old.first_link + piece.first_link);
    }
  }
  for (const auto pins : {&HostBodies::pins, &HostBodies::rings}) {
    for (const Pin& pin : from.*pins) {
      if (pin.vertex - old.first_vertex < old.vertices) {
        (to.*pins).emplace_back(pin).vertex += piece.first_vertex - old.first_vertex;
      }
    }
  }
  to.strains.push_back(from.strains[old_index]);
  to.first_ids.push_back(from.first_ids[old_index]);
}

/// Its pins are those of the bodies kept, as they stood.
HostBodies rearranged(const HostBodies& from, const Weave* earlier, const Tables& tables, uint32_t& next_id) {
  const Weave& weave = *tables.weave;
  std::map<std::string, const Piece*> by_path;
  for (size_t index = 0; earlier != nullptr && index < earlier->pieces.size(); ++index) {
    by_path[earlier->pieces[index].path()] = &earlier->pieces[index];
  }
  HostBodies bodies;
  for (const Piece& piece : weave.pieces) {
    if (const Piece* old = forerunner(earlier, weave, piece, by_path)) {
      carry_piece(from, *old, old - earlier->pieces.data(), piece, bodies);
      continue;
    }
    const SpringTables::Start& start = tables.springs.starts[bodies.strains.size()];
    for (const Home& home : std::span(weave.homes).subspan(piece.first_vertex, piece.vertices)) {
      bodies.positions.push_back({home.at + start.shift, 0});
      bodies.velocities.push_back({start.velocity, 0});
    }
    bodies.strains.emplace_back();
    bodies.first_ids.push_back(std::exchange(next_id, next_id + piece.vertices));
  }
  return bodies;
}

/// The compiled pins, with the state of those among `held` that were made by the same recipe on the same piece.
template <class Inherit>
std::vector<Pin> with_state(const Weave& weave, std::vector<Pin> pins, const std::vector<Pin>& held,
                            Inherit&& inherit) {
  const auto key_of = [&](const Pin& pin) {
    return std::pair(weave.piece_of(pin.vertex).first_vertex, pin.recipe);
  };
  std::map<std::pair<uint32_t, uint64_t>, const Pin*> by_key;
  std::ranges::for_each(held, [&](const Pin& pin) { by_key[key_of(pin)] = &pin; });
  for (Pin& pin : pins) {
    const Pin* old = by_key[key_of(pin)];
    pin.released = old != nullptr ? old->released : 0;
    inherit(pin, old);
  }
  return pins;
}

}  // namespace

uint64_t HostBodies::hash() const {
  uint64_t hash = 0;
  for (const auto bytes : {std::as_bytes(std::span(positions)), std::as_bytes(std::span(velocities))}) {
    for (size_t at = 0; at < bytes.size(); at += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      hash = scramble(hash + word + 1);
    }
  }
  return hash;
}

void BodyStore::change(const Tables* earlier, const Tables& tables, uint32_t& next_id) {
  if (earlier == nullptr || weave_ != tables.weave.value) {
    restore(tables, rearranged(earlier != nullptr ? read() : HostBodies(),
                               earlier != nullptr ? weave_.get() : nullptr, tables, next_id));
  }
  take_values(tables);
  pins_.assign(with_state(*weave_, tables.springs.pins, pins_.read(), [](Pin&, const Pin*) {}));
  rings_.assign(with_state(*weave_, tables.springs.rings, rings_.read(), [&](Pin& ring, const Pin* old) {
    if (old != nullptr) {
      ring.vertex = old->vertex;
      ring.target = ring.speed > 0 ? ring.target : old->target;
    } else if (ring.speed == 0) {
      backend_.download(&ring.target, &positions_.data()[ring.vertex].at, sizeof ring.target);
    }
  }));
}

void BodyStore::restore(const Tables& tables, const HostBodies& bodies) {
  const Weave& weave = *tables.weave;
  if (std::exchange(weave_, tables.weave.value) != tables.weave.value) {
    homes_.assign(weave.homes);
    link_starts_.assign(weave.link_starts);
    elements_.assign(weave.elements);
    fan_starts_.assign(weave.fan_starts);
    fans_.assign(weave.fans);
    odd_positions_.resize(weave.homes.size());
    odd_velocities_.resize(weave.homes.size());
  }
  std::vector<Link> links = weave.links;
  for (const uint32_t link : bodies.torn) {
    links[link] = {static_cast<uint32_t>(std::ranges::upper_bound(weave.link_starts, link) -
                                         weave.link_starts.begin() - 1),
                   0};
  }
  links_.assign(links);
  positions_.assign(bodies.positions);
  velocities_.assign(bodies.velocities);
  pins_.assign(bodies.pins);
  rings_.assign(bodies.rings);
  strains_.assign(bodies.strains);
  first_ids_ = bodies.first_ids;
  take_values(tables);
}

void BodyStore::take_values(const Tables& tables) {
  std::vector<Part> parts = tables.springs.parts;
  for (Part& part : parts) {
    part.id_offset = first_ids_[part.body] - weave_->pieces[part.body].first_vertex;
  }
  parts_.assign(parts);
}

void BodyStore::bind(uint32_t capacity, SimParams& params) {
  Springs& springs = params.springs;
  const auto scratch = [&](auto& array, size_t size) {
    array.resize(springs.touching ? size : 0);
    return array.data();
  };
  springs.even = {positions_.data(), velocities_.data()};
  springs.odd = {odd_positions_.data(), odd_velocities_.data()};
  springs.homes = {homes_.data(), homes_.span().size};
  springs.link_starts = link_starts_.data();
  springs.links = links_.data();
  springs.elements = {elements_.data(), elements_.span().size};
  springs.parts = parts_.data();
  springs.pins = pins_.span();
  springs.rings = rings_.span();
  springs.strains = strains_.data();
  springs.nearest_particles = scratch(nearest_particles_, elements_.size());
  springs.touchers = scratch(touchers_, capacity);
  springs.touched = scratch(touched_, homes_.size());
  springs.touches = scratch(touches_, capacity + elements_.size());
  springs.touch_count = touch_count_.data();
  springs.lanes = backend_.on_gpu() ? std::min(touches_.span().size, 32768U)
                                    : std::min((touches_.span().size + 63) / 64, 1024U);
}

HostBodies BodyStore::read() const {
  HostBodies bodies{positions_.read(), velocities_.read(), {},        pins_.read(),
                    rings_.read(),     strains_.read(),    first_ids_};
  if (std::ranges::any_of(bodies.velocities,
                          [](const VertexVelocity& velocity) { return velocity.has(VertexVelocity::kTorn); })) {
    const std::vector<Link> links = links_.read();
    for (uint32_t link = 0; link < links.size(); ++link) {
      if (links[link].other != weave_->links[link].other) {
        bodies.torn.push_back(link);
      }
    }
  }
  return bodies;
}

std::vector<Strain> BodyStore::weigh() const {
  weighed_.assign(strains_.read());
  backend_.run(WeighSprings{weighed_.data()}, homes_.span().size);
  return weighed_.read();
}

void BodyStore::publish(Array<Knot>& knots, Shade shade, float lag) const {
  knots.resize(homes_.size());
  backend_.run(PublishVertices{knots.data(), fan_starts_.data(), fans_.data(), shade, lag}, homes_.span().size);
}

size_t BodyStore::bytes_needed(const Tables& tables) {
  const Weave& weave = *tables.weave;
  const size_t scratch = weave.homes.size() * sizeof(TouchedVertex) +
                         tables.planned * (sizeof(Toucher) + sizeof(Touch)) +
                         weave.elements.size() * (sizeof(Touch) + sizeof(uint32_t));
  return weave.homes.size() *
             (2 * sizeof(VertexPosition) + 2 * sizeof(VertexVelocity) + sizeof(Home) + 2 * sizeof(uint32_t)) +
         std::span(weave.links).size_bytes() + std::span(weave.elements).size_bytes() +
         std::span(weave.fans).size_bytes() + (tables.params.springs.touching ? scratch : 0);
}

}  // namespace throng
