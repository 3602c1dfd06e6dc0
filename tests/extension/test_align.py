"""Run against a program to whose list of systems align.hpp has been added, and nothing else."""

import csv
import math

from driver import Window
from support import ProgramTest


def swimmer(name, x, speed):
    return {"name": name, "contact": False, "align": {}, "spawn": {"points": [[x, 50]], "velocity": [0, speed]}}


class AnAddedBehaviour(ProgramTest):
    def setUp(self):
        super().setUp()
        crowds = [swimmer("a", 50, 0.1), swimmer("b", 51.5, -0.1), swimmer("far", 54, 0.1)]
        world = {"min": [0, 0], "max": [100, 100]}
        self.write("pair.json", {"duration": 1, "time_step": 0.001, "world": world, "crowds": crowds})

        # The racer swims 20 m past a row of bystanders, changing places with each in the sort, and then meets a rock.
        racer = swimmer("racer", 20, 5) | {"align": {"stamina": 15, "rate": 10}}
        bystanders = {"name": "by", "contact": False, "spawn": {"points": [[80, 50 + y] for y in range(30)]}}
        rock = {"name": "rock", "contact": False, "spawn": {"points": [[20, 72]]}}
        self.write("race.json", {"duration": 6, "world": world, "crowds": [bystanders, racer, rock]})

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

    def test_its_state_is_sorted_with_the_particles(self):
        self.assertAlmostEqual(self.speeds("race.json")["racer"], 5)
        self.assertLess(self.speeds("race.json", "--set=crowds.racer.align.stamina=25")["racer"], 0.01)

    def test_its_state_is_hashed(self):
        def hash_of(speed, counted_from):
            event = {"at": counted_from, "set": "crowds.a.align.enabled", "to": True}
            crowds = [swimmer("a", 50, speed) | {"align": False}]
            world = {"min": [0, 0], "max": [100, 100]}
            self.write("one.json", {"duration": 2, "world": world, "crowds": crowds, "events": [event]})
            return self.result("run", "one.json")["hash"]

        self.assertEqual(hash_of(0, 0.5), hash_of(0, 1))
        self.assertNotEqual(hash_of(1, 0.5), hash_of(1, 1))

    def test_its_state_is_saved(self):
        self.throng("run", "race.json", "--steps", 150, "--save", "half.snapshot")
        self.assertAlmostEqual(self.speeds("--resume", "half.snapshot")["racer"], 5)
        self.assertEqual(
            self.result("run", "--resume", "half.snapshot")["hash"], self.result("run", "race.json")["hash"]
        )

    def test_its_state_is_rewound(self):
        window = Window(self.folder, "race.json", "--set=view.speed=10")
        self.addCleanup(window.close)
        window.wait(lambda state: state["run"]["steps"] == 300)
        window.click("timeline")
        self.assertLess(window.settle()["run"]["steps"], 200)
        window.key("space")
        end = window.wait(lambda state: state["hash"])
        self.assertEqual(end["hash"], self.result("run", "race.json")["hash"])

    def test_its_keys_are_checked_and_published(self):
        refusal = self.throng("check", "pair.json", "--set=crowds.a.align.rate=-1", status=2).stderr
        self.assertIn("crowds.a.align.rate", refusal)
        self.assertIn("How fast it takes on their velocity.", self.throng("schema").stdout)
