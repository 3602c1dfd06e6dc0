// How much of the computer this process may use. A batch system or a container may allow far less than there
// is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace throng {

/// The cores in the affinity mask, or as many as the cgroup's CPU quota keeps busy. OMP_NUM_THREADS overrides
/// both.
int usable_cores();

/// Bytes: the physical memory, or the cgroup's limit if that is less.
size_t usable_memory();

/// The tightest limits of a cgroup and all those above it.
struct CgroupLimits {
  int cores = std::numeric_limits<int>::max();  ///< the CPU quota, rounded up
  uint64_t bytes = std::numeric_limits<uint64_t>::max();
};

/// Reads cgroups of version 1 and 2, for the process whose folder in /proc is given.
CgroupLimits read_cgroup_limits(const std::string& process_folder);

}  // namespace throng
