"""Threads and memory under an affinity mask and a cgroup. The cgroup is made up, and seen by the program alone."""

import contextlib
import json
import os
import subprocess
import time
import unittest

from support import PROGRAM, ROOM, ProgramTest

CORES = sorted(os.sched_getaffinity(0))
ONE_CORE = ["taskset", "--cpu-list", str(CORES[0])]
OWN_MOUNTS = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
needs_mounts = unittest.skipUnless(
    subprocess.run([*OWN_MOUNTS, "true"], capture_output=True).returncode == 0, "no mount namespace can be made"
)
needs_two_cores = unittest.skipUnless(len(CORES) > 1, "only one core")


def field(count):
    return {"world": {"min": [0, 0], "max": [count**0.5 * 2] * 2}, "crowds": [{"count": count}]}


class HostLimits(ProgramTest):
    def cgroup(self, cores="max", memory="max"):
        """The words that start a program in a cgroup of version 2, whose parent has these limits."""
        for folder in ("proc/self", "cgroup/job/step"):
            (self.folder / folder).mkdir(parents=True, exist_ok=True)
        point = str(self.folder / "cgroup").replace(" ", "\\040")
        (self.folder / "proc/self/cgroup").write_text("0::/job/step\n")
        (self.folder / "proc/self/mountinfo").write_text(f"35 24 0:30 / {point} rw - cgroup2 cgroup2 rw\n")
        (self.folder / "cgroup/job/cpu.max").write_text(f"{cores if cores == 'max' else cores * 100000} 100000\n")
        (self.folder / "cgroup/job/memory.max").write_text(f"{memory}\n")
        return [*OWN_MOUNTS, "sh", "-c", 'mount --no-mtab --bind proc /proc && exec "$@"', "sh"]

    def start(self, launcher, *arguments, **environment):
        variables = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "OMP_NUM_THREADS")}
        return subprocess.Popen(
            [*launcher, PROGRAM, *arguments],
            cwd=self.folder,
            env=variables | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def found(self, launcher, part, **environment):
        said, _ = self.start(launcher, "doctor", "--json", PATH="/usr/bin:/bin", **environment).communicate()
        return json.loads(said)[part]["found"]

    def threads_seen(self, launcher, *arguments):
        """The ids of the program's threads as the kernel lists them, every 2 ms."""
        seen = []
        with self.start(launcher, *arguments, "--backend", "cpu") as program:
            while program.poll() is None:
                with contextlib.suppress(OSError):
                    seen.append(os.listdir(f"/proc/{program.pid}/task"))
                time.sleep(0.002)
            self.assertEqual(program.returncode, 0, program.stderr.read())
        return seen

    def most_threads(self, launcher, *arguments):
        return max(map(len, self.threads_seen(launcher, *arguments)))

    def check_one_core(self, launcher):
        self.assertEqual(self.found(launcher, "CPU"), "CPU, 1 thread")
        large = ["run", self.write("field.json", field(20_000)), "--steps", "200"]
        self.assertEqual(self.most_threads(launcher, *large), 2)  # one runs, and one watches for an interrupt
        # A thread that helped to load the scene may still be ending when the steps begin.
        seen = self.threads_seen(launcher, *large, "--threads", "3")
        self.assertEqual(max(map(len, seen[len(seen) // 2 :])), 4)
        self.write("short.json", ROOM | {"duration": 3})
        study = self.write("study.json", {"scenario": "short.json", "seeds": 4})
        self.assertEqual(self.most_threads(launcher, "sweep", study), 2)  # one runs, and one shows the progress

    @needs_two_cores
    def test_threads_follow_the_affinity_mask(self):
        self.check_one_core(ONE_CORE)

    @needs_two_cores
    @needs_mounts
    def test_threads_follow_the_cpu_quota(self):
        self.assertEqual(self.found(self.cgroup(), "CPU"), f"CPU, {len(CORES)} threads")
        self.check_one_core(self.cgroup(cores=1))
        self.assertEqual(self.found(self.cgroup(cores=1), "CPU", OMP_NUM_THREADS="3"), "CPU, 3 threads")
        self.assertEqual(self.found(ONE_CORE + self.cgroup(cores=8), "CPU"), "CPU, 1 thread")

    def test_the_steps_of_a_scene_with_charges_keep_their_threads(self):
        seen = self.threads_seen([], "run", "plasma", "--steps", "100", "--threads", "16")
        self.assertLessEqual(len(set().union(*seen)), 2 * 16)  # one team loads, and one steps

    @needs_mounts
    def test_a_scene_past_the_cgroups_memory_is_refused(self):
        limited = self.cgroup(memory=2**29)
        self.assertEqual(self.found(limited, "Memory"), "0.5 GiB")
        program = self.start(limited, "check", self.write("large.json", field(10**7)), "--backend", "cpu")
        self.assertRegex(program.communicate()[1], r"^large.json.*10000000 particles would take .* 0\.5 GiB")
        self.assertNotEqual(program.returncode, 0)
        program = self.start(limited, "check", "room.json", "--backend", "cpu")
        program.communicate()
        self.assertEqual(program.returncode, 0)
