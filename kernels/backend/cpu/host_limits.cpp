#include "kernels/backend/cpu/host_limits.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <vector>

namespace throng {
namespace {

namespace fs = std::filesystem;

/// Taken at the start, since omp_set_num_threads changes it. OpenMP follows the mask and OMP_NUM_THREADS.
const int kOpenMpDefault = omp_get_max_threads();

/// A place where a hierarchy of cgroups can be read.
struct CgroupMount {
  fs::path root;  ///< the cgroup that is shown at `point`; in a container, not the topmost
  fs::path point;
  bool is_version_2 = false;
  std::string options;  ///< in version 1, the controllers are among them
};

/// The kernel writes a space or a backslash in a mount's path as a backslash and three octal digits.
std::string unescape_octal(std::string path) {
  for (size_t at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1)) {
    path.replace(at, 4, 1, static_cast<char>(std::stoi(path.substr(at + 1, 3), nullptr, 8)));
  }
  return path;
}

/// A line of mountinfo is: id, parent, device, root, point, further fields, "-", type, source, options.
std::vector<CgroupMount> read_cgroup_mounts(const fs::path& mountinfo) {
  std::vector<CgroupMount> mounts;
  std::ifstream file(mountinfo);
  for (std::string line; std::getline(file, line);) {
    const bool is_version_2 = line.find(" - cgroup2 ") != std::string::npos;
    if (is_version_2 || line.find(" - cgroup ") != std::string::npos) {
      std::string skipped;
      std::string root;
      std::string point;
      std::istringstream(line) >> skipped >> skipped >> skipped >> root >> point;
      mounts.push_back(
          {unescape_octal(root), unescape_octal(point), is_version_2, line.substr(line.rfind(' ') + 1)});
    }
  }
  return mounts;
}

bool lists_controllers(const std::string& options, const std::string& controllers) {
  return (',' + options + ',').find(',' + controllers + ',') != std::string::npos;
}

/// Where there is no limit, the file is absent or holds "max" or -1.
std::optional<int64_t> read_limit(std::istream& file) {
  int64_t limit = 0;
  return file >> limit && limit > 0 ? std::optional(limit) : std::nullopt;
}

void tighten_cores(CgroupLimits& limits, std::istream& quota_file, std::istream& period_file) {
  const std::optional<int64_t> quota = read_limit(quota_file);
  const std::optional<int64_t> period = read_limit(period_file);
  if (quota && period) {
    limits.cores = static_cast<int>(std::min<int64_t>(limits.cores, (*quota - 1) / *period + 1));
  }
}

void tighten_memory(CgroupLimits& limits, std::istream& file) {
  if (const std::optional<int64_t> bytes = read_limit(file)) {
    limits.bytes = std::min<uint64_t>(limits.bytes, *bytes);
  }
}

/// Applies one cgroup's own limits. The two versions' files have different names, so both are tried.
void tighten(CgroupLimits& limits, const fs::path& cgroup) {
  std::ifstream quota_and_period(cgroup / "cpu.max");
  tighten_cores(limits, quota_and_period, quota_and_period);
  std::ifstream quota(cgroup / "cpu.cfs_quota_us");
  std::ifstream period(cgroup / "cpu.cfs_period_us");
  tighten_cores(limits, quota, period);

  // Past memory.high a process is not killed, but it is slowed to a crawl.
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    std::ifstream file(cgroup / name);
    tighten_memory(limits, file);
  }
  // Version 1 also tells the limit of the cgroups above, which a container cannot see.
  std::ifstream statistics(cgroup / "memory.stat");
  for (std::string word; statistics >> word;) {
    if (word == "hierarchical_memory_limit") {
      tighten_memory(limits, statistics);
    }
  }
}

const CgroupLimits& own_limits() {
  static const CgroupLimits limits = read_cgroup_limits("/proc/self");
  return limits;
}

}  // namespace

CgroupLimits read_cgroup_limits(const std::string& process_folder) {
  const std::vector<CgroupMount> mounts = read_cgroup_mounts(fs::path(process_folder) / "mountinfo");
  CgroupLimits limits;
  std::ifstream file(fs::path(process_folder) / "cgroup");
  std::string id;
  std::string controllers;  // empty for version 2
  std::string cgroup;
  while (std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, cgroup)) {
    for (const CgroupMount& mount : mounts) {
      const bool is_its_hierarchy =
          mount.is_version_2 ? controllers.empty() : lists_controllers(mount.options, controllers);
      const fs::path below = fs::path(cgroup).lexically_relative(mount.root);
      if (!is_its_hierarchy || below.empty() || *below.begin() == "..") {
        continue;
      }
      fs::path folder = mount.point;
      tighten(limits, folder);
      for (const fs::path& name : below) {
        tighten(limits, folder /= name);
      }
    }
  }
  return limits;
}

int usable_cores() {
  const char* asked = std::getenv("OMP_NUM_THREADS");
  return asked != nullptr && *asked != '\0' ? kOpenMpDefault : std::min(kOpenMpDefault, own_limits().cores);
}

size_t usable_memory() {
  return std::min<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE), own_limits().bytes);
}

}  // namespace throng
