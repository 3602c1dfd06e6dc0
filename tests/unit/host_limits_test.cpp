// The files' formats are those of the kernel's manuals: cgroup-v2.rst, cgroup-v1/memory.rst and sched-bwc.rst.
#include "kernels/backend/cpu/host_limits.hpp"

#include <fstream>

#include "support.hpp"

namespace throng::test {
namespace {

/// A made-up /proc/self, with the cgroups that it names.
class Cgroups : public testing::Test {
 protected:
  static constexpr uint64_t kGiB = uint64_t{1} << 30U;

  Cgroups() { fs::remove_all(folder_); }
  ~Cgroups() override { fs::remove_all(folder_); }

  void put(const std::string& name, const std::string& line) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::app) << line << '\n';
  }

  void mount(const std::string& root, const std::string& point, const std::string& filesystem) const {
    put("mountinfo",
        fmt::format("35 24 0:30 {} {}/{} rw,nosuid shared:9 - {}", root, folder_.string(), point, filesystem));
  }

  [[nodiscard]] CgroupLimits limits() const { return read_cgroup_limits(folder_); }

  void expect_no_limits() const {
    EXPECT_EQ(limits().cores, INT_MAX);
    EXPECT_GT(limits().bytes, uint64_t{1} << 62U);
  }

 private:
  fs::path folder_ = scratch("cgroups");
};

TEST_F(Cgroups, WithoutAnyThereIsNoLimit) { expect_no_limits(); }

TEST_F(Cgroups, EachVersionsWordForNoLimitIsNone) {
  put("cgroup", "4:memory:/job\n3:cpu,cpuacct:/job\n0::/job");
  mount("/", "unified", "cgroup2 cgroup2 rw");
  mount("/", "cpu", "cgroup cgroup rw,cpu,cpuacct");
  mount("/", "memory", "cgroup cgroup rw,memory");
  put("unified/job/cpu.max", "max 100000");
  put("unified/job/memory.max", "max");
  put("cpu/job/cpu.cfs_quota_us", "-1");
  put("cpu/job/cpu.cfs_period_us", "100000");
  put("memory/job/memory.limit_in_bytes", "9223372036854771712");
  expect_no_limits();
}

TEST_F(Cgroups, Version2TakesTheTightestOfAllAboveAndNoneBeside) {
  put("cgroup", "0::/slurm/job_7/step_0");
  mount("/", "cg", "cgroup2 cgroup2 rw,nsdelegate");
  put("cg/slurm/cpu.max", "125000 50000");
  put("cg/slurm/memory.max", "17179869184");
  put("cg/slurm/job_7/cpu.max", "800000 100000");
  put("cg/slurm/job_7/memory.max", "4294967296");
  put("cg/slurm/job_7/step_0/cpu.max", "max 100000");
  put("cg/slurm/job_7/step_0/memory.max", "8589934592");
  put("cg/slurm/job_8/cpu.max", "100000 100000");
  put("cg/slurm/job_8/memory.max", "1048576");
  EXPECT_EQ(limits().cores, 3);  // for 2.5
  EXPECT_EQ(limits().bytes, 4 * kGiB);
  put("cg/slurm/job_7/step_0/memory.high", "2147483648");
  EXPECT_EQ(limits().bytes, 2 * kGiB);
}

TEST_F(Cgroups, AContainerWithItsOwnNamespaceHasItsLimitsAtTheTop) {
  put("cgroup", "0::/");
  mount("/", "cg", "cgroup2 cgroup ro");
  put("cg/cpu.max", "10000 100000");
  put("cg/memory.max", "1073741824");
  EXPECT_EQ(limits().cores, 1);  // for 0.1
  EXPECT_EQ(limits().bytes, kGiB);
}

TEST_F(Cgroups, Version1FollowsEachControllersOwnPath) {
  put("cgroup", "7:cpuset:/other\n4:memory:/users/b\n3:cpu,cpuacct:/jobs/a\n1:name=systemd:/other\n0::/other");
  mount("/", "cpuset", "cgroup cgroup rw,cpuset");
  mount("/", "cpu", "cgroup cgroup rw,cpu,cpuacct");
  mount("/", "memory", "cgroup cgroup rw,memory");
  put("cpu/jobs/cpu.cfs_quota_us", "400000");
  put("cpu/jobs/cpu.cfs_period_us", "100000");
  put("cpu/other/cpu.cfs_quota_us", "100000");
  put("cpu/other/cpu.cfs_period_us", "100000");
  put("memory/users/b/memory.limit_in_bytes", "6442450944");
  put("memory/jobs/a/memory.limit_in_bytes", "1048576");
  EXPECT_EQ(limits().cores, 4);
  EXPECT_EQ(limits().bytes, 6 * kGiB);
}

TEST_F(Cgroups, AVersion1ContainerSeesOnlyItsOwnPartOfTheTree) {
  put("cgroup", R"(4:memory:/machine/my\x2dbox:1/inner)");
  mount(R"(/machine/my\134x2dbox:1)", R"(my\040memory)", "cgroup cgroup rw,memory");
  mount("/machine/another", "another", "cgroup cgroup rw,memory");
  put("another/memory.limit_in_bytes", "1048576");
  put("my memory/inner/memory.limit_in_bytes", "5368709120");
  EXPECT_EQ(limits().bytes, 5 * kGiB);
  put("my memory/memory.stat", "cache 4096\nhierarchical_memory_limit 3221225472\nhierarchical_memsw_limit 99");
  EXPECT_EQ(limits().bytes, 3 * kGiB);
}

}  // namespace
}  // namespace throng::test
