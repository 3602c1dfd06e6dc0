#include "runtime/host_particles.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/step/sim_params.hpp"

namespace throng {

void HostParticles::reassign(const std::vector<uint32_t>& new_crowds) {
  const std::span<Position> position = column<Position>("position");
  for (uint32_t index = 0; index < count; ++index) {
    if (new_crowds[index] != kNone) {
      position[index].tag.set_crowd(new_crowds[index]);
    }
  }
  const auto kept = static_cast<uint32_t>(count - std::ranges::count(new_crowds, kNone));
  for (auto& [name, bytes] : columns) {
    const size_t record = bytes.size() / std::max(count, 1U);
    size_t end = 0;
    for (uint32_t index = 0; index < count; ++index) {
      if (new_crowds[index] != kNone) {
        std::memmove(&bytes[end], &bytes[index * record], record);
        end += record;
      }
    }
    bytes.resize(end);
  }
  count = kept;
}

uint64_t HostParticles::hash() const {
  // Each particle's hash covers its id, so their sum is as good as a hash taken in id order.
  uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum) if (count > 100'000)
  for (uint32_t index = 0; index < count; ++index) {
    uint64_t own = 0;
    for (const auto& [name, bytes] : columns) {
      const size_t record = bytes.size() / count;
      // Columns that the first release lacked count only once they are set, so that its snapshots keep their
      // hash.
      if ((name == "drive" || name == "convergence" || name == "footholds") &&
          std::ranges::count(std::span(bytes).subspan(index * record, record), std::byte{0}) ==
              static_cast<std::ptrdiff_t>(record)) {
        continue;
      }
      for (size_t at = 0; at < record; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        std::memcpy(&word, &bytes[index * record + at], std::min(sizeof word, record - at));
        own = scramble(own + word + 1);
      }
    }
    sum += own;
  }
  return sum;
}

bool HostParticles::are_valid() const {
  bool valid = true;
  for_each_column([&]<class Record, class Owner>(const char* name, Features, Record* Owner::*) {
    if constexpr (requires(const Record& record) { record.is_valid(); }) {
      valid = valid && std::ranges::all_of(this->column<Record>(name), &Record::is_valid);
    }
  });
  return valid;
}

void HostParticles::clear_unused() {
  for_each_column([&]<class Record, class Owner>(const char* name, Features, Record* Owner::*) {
    if constexpr (requires(Record& record) { record.clear_unused(); }) {
      std::ranges::for_each(this->column<Record>(name), &Record::clear_unused);
    }
  });
}

}  // namespace throng
