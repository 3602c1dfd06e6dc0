"""The Python package of the build under test, and what its tests share."""

import functools
import os
import subprocess
import sys
import unittest
import warnings

from support import PACKAGE, ProgramTest

if not (PACKAGE / "throng").is_dir():
    raise unittest.SkipTest("the build has no Python package")
sys.path.insert(0, str(PACKAGE))

import throng  # noqa: E402


@functools.cache
def has_gpu():
    return throng.Simulation({"world": {"min": [0, 0], "max": [1, 1]}}).backend == "cuda"


class PackageTest(ProgramTest):
    """It runs on the CPU. A subclass that mixes in OnTheGpu runs the same tests there."""

    backend = "cpu"

    def setUp(self):
        super().setUp()
        if self.backend == "cuda" and not has_gpu():
            self.skipTest("no GPU")
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", throng.SceneWarning)

    def start(self, scene, **options):
        return throng.Simulation(scene, backend=self.backend, **options)

    def resumed(self, sim):
        sim.save(self.folder / "now.snapshot")
        return throng.Simulation.resume(self.folder / "now.snapshot", backend=self.backend)

    def command_line(self, *arguments):
        return self.result("run", *arguments, "--backend", self.backend)

    def script(self, *arguments):
        """Runs Python in a process of its own, which must end well. Returns what it printed."""
        done = subprocess.run(
            [sys.executable, "-B", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(PACKAGE), "MPLBACKEND": "agg"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout


class OnTheGpu:
    backend = "cuda"
