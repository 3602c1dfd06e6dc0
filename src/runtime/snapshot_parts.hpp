// The state that the systems keep beside the particles, as a snapshot holds it.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace throng {

/// Arrays of plain records, by name.
struct SnapshotParts {
  /// One array, with the size of its records so that a changed layout is noticed.
  struct Part {
    size_t record = 1;  ///< bytes
    std::vector<std::byte> bytes;
  };

  template <class Record>
  void put(const std::string& name, const std::vector<Record>& records) {
    const auto bytes = std::as_bytes(std::span(records));
    all[name] = {sizeof(Record), {bytes.begin(), bytes.end()}};
  }

  /// Empty if there is no such part. Throws std::invalid_argument if its records are of another size.
  template <class Record>
  [[nodiscard]] std::vector<Record> get(const std::string& name) const {
    const auto found = all.find(name);
    if (found == all.end()) {
      return {};
    }
    const auto& [record, bytes] = found->second;
    if (record != sizeof(Record) || bytes.size() % sizeof(Record) != 0) {
      throw std::invalid_argument("the array \"" + name + "\" has records of the wrong size");
    }
    std::vector<Record> records(bytes.size() / sizeof(Record));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(records)).begin());
    return records;
  }

  std::map<std::string, Part> all;
};

}  // namespace throng
