"""Run against a program to whose list of behaviours align.hpp has been added, and nothing else."""

import csv
import math

from support import ProgramTest


def swimmer(name, x, speed):
    return {"name": name, "contact": False, "align": {}, "spawn": {"points": [[x, 50]], "velocity": [0, speed]}}


class AnAddedBehaviour(ProgramTest):
    def setUp(self):
        super().setUp()
        crowds = [swimmer("a", 50, 0.1), swimmer("b", 51.5, -0.1), swimmer("far", 54, 0.1)]
        world = {"min": [0, 0], "max": [100, 100]}
        self.write("pair.json", {"duration": 1, "time_step": 0.001, "world": world, "crowds": crowds})

    def speeds(self, *arguments):
        self.throng("run", *arguments, "--state", "state.csv")
        with (self.folder / "state.csv").open() as state:
            return {row["crowd"]: float(row["vy"]) for row in csv.DictReader(state)}

    def test_a_pair_aligns_exponentially_and_one_out_of_range_swims_on(self):
        speeds = self.speeds("pair.json")
        self.assertAlmostEqual(speeds["a"], 0.1 * math.exp(-2), delta=1e-4)
        self.assertAlmostEqual(speeds["b"], -0.1 * math.exp(-2), delta=1e-4)
        self.assertAlmostEqual(speeds["far"], 0.1, delta=1e-6)

    def test_a_stiff_rate_gets_substeps(self):
        stiff = ["--set=time_step=0.02", "--set=crowds.a.align.rate=1000", "--set=crowds.b.align.rate=1000"]
        self.assertAlmostEqual(self.speeds("pair.json", *stiff)["a"], 0, delta=1e-6)

    def test_it_survives_a_snapshot(self):
        self.throng("run", "pair.json", "--steps", 400, "--save", "half.snapshot")
        self.assertEqual(self.speeds("--resume", "half.snapshot", "--steps", 600), self.speeds("pair.json"))

    def test_its_keys_are_checked_and_published(self):
        refusal = self.throng("check", "pair.json", "--set=crowds.a.align.rate=-1", status=2).stderr
        self.assertIn("crowds.a.align.rate", refusal)
        self.assertIn("How fast it takes on their velocity.", self.throng("schema").stdout)
