"""What a script does to single particles."""

import math
import random
import re
import unittest

import numpy as np
from package import OnTheGpu, PackageTest, throng
from support import ROOM

HALL = {
    "duration": 300,
    "world": {"min": [0, 0], "max": [30, 10]},
    "zones": {
        "west": {"box": [[0, 0], [1, 10]]},
        "east": {"box": [[29, 0], [30, 10]]},
        "bar": {"box": [[14, 8], [16, 10]]},
    },
    "measures": {"middle": {"line": [[20, 0], [20, 10]]}},
    "crowds": [{"name": "a", "count": 40, "spawn": {"box": [[8, 0], [14, 10]]}, "walk": {"goal": "east"}}],
}
SPACE = {
    "world": {"min": [-50, -50, -50], "max": [50, 50, 50]},
    "crowds": [{"name": "balls", "spawn": {"points": [[0, 0, 0], [5, 0, 0], [10, 0, 0]]}}],
}


def arrivals(result):
    return {name: zone["count"] for name, zone in result["zones"].items() if zone["count"]}


class Interventions(PackageTest):
    def test_those_added_walk_out_and_those_removed_are_counted_apart(self):
        sim = self.start(HALL)
        sim.step(33)
        added = sim.add("a", [[3, y] for y in range(1, 10)])
        self.assertEqual(added.tolist(), list(range(40, 49)))
        np.testing.assert_allclose(sim.positions[-9:, :2], [[3, y] for y in range(1, 10)], atol=1e-5)
        self.assertEqual(len(set(sim.column("free_speed")[-9:])), 9)
        sim.remove({44, 0, 7})
        self.assertEqual(sim.ids.tolist(), sorted(set(range(49)) - {0, 7, 44}))
        sim.set("crowds.a.mass", 70)  # an edit neither thins the crowd nor tops it up
        result = sim.run()
        self.assertEqual(
            [result["crowds"]["a"][key] for key in ("spawned", "exited", "removed", "alive")], [49, 46, 3, 0]
        )
        self.assertEqual((result["status"], result["measures"]["middle"]["count"]), ("emptied", 46))

        sim.add("a", [27, 5])
        self.assertEqual(sim.run()["crowds"]["a"]["exited"], 47)

    def test_a_crowd_that_is_all_added_behaves_as_one_that_is_listed(self):
        points = [[0.5 + 0.6 * (index % 12), 0.5 + 0.6 * (index // 12)] for index in range(120)]
        listed = self.start(ROOM, set={"crowds.a.spawn": {"points": points}}).run()
        sim = self.start(ROOM, set={"crowds.a.count": 0})
        sim.add("a", points)
        self.assertAlmostEqual(sim.run()["egress_time"], listed["egress_time"], delta=0.1 * listed["egress_time"])

    def test_a_velocity_beyond_all_that_the_scene_expected_is_kept(self):
        sim = self.start(SPACE)
        sim.set_velocities([2, 0], [[0, 30, 0], [0, 0, -8]])
        sim.add("balls", [[-40, 0, 0]], [[0, 0, 45]])
        sim.run(until=1)
        np.testing.assert_allclose(sim.positions, [[0, 0, -8], [5, 0, 0], [10, 30, 0], [-40, 0, 45]], atol=1e-3)

    def test_a_jump_over_a_line_is_not_counted_and_the_walker_goes_on(self):
        sim = self.start(HALL)
        sim.step(3)
        sim.set_positions([5, 2], [[25, 3], [25, 7]])
        np.testing.assert_allclose(sim.positions[[5, 2], :2], [[25, 3], [25, 7]], atol=1e-5)
        result = sim.run()
        self.assertEqual((result["measures"]["middle"]["count"], result["crowds"]["a"]["exited"]), (38, 40))

    def test_single_people_take_other_goals_whatever_is_edited_meanwhile(self):
        for choose in ("nearest", "quickest"):
            sim = self.start(HALL, set={"crowds.a.walk.goal": {"zones": "east", "choose": choose}})
            sim.step(7)
            sim.set_goal(range(15), {"zones": "west", "choose": choose})
            sim.set_goal([20, 21], "bar")
            sim.set_goal([0, 1], None)
            sim.set_goal([22], {"zones": ["west"], "choose": choose})
            self.assertEqual(len(sim.get("crowds.a.walk.other_goals")), 2)
            sim.step(60)
            sim.set("zones.stop", {"box": [[24, 0], [26, 10]]})
            sim.set("crowds.a.walk.route", ["stop"])
            self.assertEqual(arrivals(self.resumed(sim).run()), {"west": 14, "bar": 2, "east": 24, "stop": 24})
            sim.set("crowds.a.walk.other_goals", None)
            self.assertEqual(arrivals(sim.run())["east"], 40)

    def test_of_a_crowd_without_a_goal_only_those_sent_leave(self):
        sim = self.start(HALL, set={"crowds.a.walk": {}}, duration=60)
        sim.set_goal([3, 4, 5], "east")
        sim.step(10)
        sim.set_goal([5], None)
        result = sim.run()
        self.assertEqual((arrivals(result), result["egress_time"], result["status"]), ({"east": 2}, None, "finished"))

    def test_a_goal_that_cannot_be_reached_is_warned_of(self):
        sim = self.start(HALL, set={"world.walls": [[[4, 0], [4, 10]]]})
        with self.assertWarnsRegex(throng.SceneWarning, "2 of the crowd .* cannot reach"):
            sim.set_goal([1, 2], "west")

    def test_those_shut_in_are_not_stuck_while_steered_and_not_lost_once_sent_elsewhere(self):
        with self.assertWarnsRegex(throng.SceneWarning, "cannot reach"):
            sim = self.start(HALL, set={"world.walls": [[[20, 0], [20, 10]]]})
        sim.steer([-0.1, 0])
        self.assertEqual(sim.run(until=2)["crowds"]["a"]["stuck"], 0)
        sim.steer(None)
        sim.set_goal(sim.ids, "west")
        self.assertEqual(arrivals(sim.run()), {"west": 40})

    def test_a_steered_walker_takes_on_its_velocity_in_any_direction_and_then_returns_to_its_own(self):
        dice = random.Random(1)
        for edges in ("wall", "periodic"):  # with contact lists and without
            x, y = dice.uniform(-1e5, 1e5), dice.uniform(-1e5, 1e5)
            walk = {"speed": 1, "goal": {"direction": [1, 0]}}
            crowd = {"spawn": {"points": [[x + 100 + 40 * k, y + 100] for k in range(6)]}, "walk": walk}
            sim = self.start({"world": {"min": [x, y], "max": [x + 400, y + 200], "edges": edges}, "crowds": [crowd]})
            sim.remove([1])
            angles = np.array([dice.uniform(0, math.tau) for _ in range(5)])
            wanted = np.column_stack([np.cos(angles), np.sin(angles)]) * [[0], [0.4], [1.3], [2.5], [math.nan]]
            sim.steer(wanted.astype(np.float32))
            sim.run(until=4)
            np.testing.assert_allclose(sim.velocities[:, :2], [*wanted[:4], [1, 0]], atol=0.01)
            sim.steer([math.nan, math.nan], ids=[3])
            sim.steer([[0, -1]], ids=[5])
            sim.run(until=8)
            np.testing.assert_allclose(sim.velocities[:, :2], [*wanted[:2], [1, 0], wanted[3], [0, -1]], atol=0.01)

    def test_steering_holds_people_without_a_stall_and_takes_nobody_through_a_wall(self):
        sim = self.start(ROOM, set={"world.stall_time": 5})
        sim.steer([-3, 3])
        sim.run(until=20)
        self.assertTrue(len(sim.ids) == 120 and (sim.positions[:, 0] > 0).all() and (sim.positions[:, 1] < 8).all())
        sim.steer(None)
        self.assertEqual(sim.run()["crowds"]["a"]["exited"], 120)

    def test_anything_else_relaxes_to_its_velocity(self):
        sim = self.start(SPACE, set={"time_step": 0.001})
        sim.steer([[0, 4, -20]], ids=[1])
        sim.run(until=0.445)
        np.testing.assert_allclose(sim.velocities[1], np.array([0, 4, -20]) * (1 - math.exp(-1)), rtol=2e-3)
        self.assertFalse(sim.velocities[[0, 2]].any())

    def test_any_series_of_them_goes_on_alike_after_save_and_resume(self):
        def intervene(sim, dice):
            some = dice.sample(sim.ids.tolist(), 3)
            places = [[dice.uniform(3, 27), dice.uniform(1, 9)] for _ in some]
            dice.choice(
                [
                    lambda: sim.add("a", places),
                    lambda: sim.remove(some[:1]),
                    lambda: sim.set_positions(some, places),
                    lambda: sim.set_velocities(some, [dice.uniform(-3, 3), 0]),
                    lambda: sim.set_goal(some, dice.choice(["west", "bar", None, {"direction": [0, 1]}])),
                    lambda: sim.steer([0, dice.uniform(-1, 1)], ids=some),
                    lambda: sim.steer(None),
                ]
            )()

        for seed in range(6):
            hashes = []
            for resumes in (False, True):
                sim, dice = self.start(HALL, seed=seed, set={"time_step": 0.02 if seed else 0.1}), random.Random(seed)
                for _ in range(12):
                    sim.step(dice.randrange(9))
                    sim = self.resumed(sim) if dice.random() < 0.5 and resumes else sim
                    intervene(sim, dice)
                    sim = self.resumed(sim) if dice.random() < 0.5 and resumes else sim
                sim.step(100)
                figures = sim.result()["crowds"]["a"]
                self.assertEqual(figures["spawned"], len(sim.ids) + figures["exited"] + figures["removed"])
                hashes.append(sim.hash)
            self.assertEqual(*hashes, seed)

    def test_bad_input_is_named_and_changes_nothing(self):
        sim = self.start(ROOM)
        sim.step(12)
        for cause, call in [
            ('there is no crowd "b"', lambda: sim.add("b", [1, 1])),
            ("row 1 is (10, 1), which lies outside", lambda: sim.add("a", [[1, 1], [10, 1]])),
            ("not a number", lambda: sim.add("a", [1, 1], [math.inf, 0])),
            ("not in the plane", lambda: sim.set_positions([1], [1, 1, 2])),
            ("has 1 rows, for 2 particles", lambda: sim.set_positions([1, 2], [1, 1])),
            ("has the id 500", lambda: sim.remove([1, 500])),
            ("has the id -1", lambda: sim.set_velocities([-1], [90, 0])),
            ("3 is named twice", lambda: sim.remove([3, 3])),
            ("found a mask", lambda: sim.remove(sim.positions[:, 0] > 4)),
            ("whole numbers", lambda: sim.remove([1.5])),
            ('did you mean "out"', lambda: sim.set_goal([1], "oot")),
            ("has 5 rows, for 120 particles", lambda: sim.steer(np.ones((5, 2)))),
            ("found the shape (120, 4)", lambda: sim.steer(np.ones((120, 4)))),
            ("has the id 999", lambda: sim.steer([1, 0], ids=[999])),
            ("leaves the plane", lambda: sim.steer([0, 0, 1])),
            ("expected a name", lambda: sim.add(0, [1, 1])),
            ("expected numbers", lambda: sim.steer("east")),
            ("no behaviour in the scene has this state", lambda: sim.set_state("mass", [1], 3)),
        ]:
            self.assertRaisesRegex(throng.InputError, re.escape(cause), call)
        self.assertEqual(sim.run()["hash"], self.command_line("room.json")["hash"])


class InterventionsOnTheGpu(OnTheGpu, Interventions):
    def library(self, name):
        try:
            return __import__(name)
        except ImportError:
            raise unittest.SkipTest(f"no {name}") from None

    def steered_hash(self, convert, turn):
        """Of a run in which everyone is steered at right angles to where they stand."""
        sim = self.start(HALL)
        for _ in range(20):
            sim.steer(turn(convert(sim)))
            sim.step(5)
        return sim.hash

    def test_torch_and_cupy_read_and_steer_on_the_device_in_any_stream(self):
        torch, cupy = self.library("torch"), self.library("cupy")

        def turn(positions):
            return (positions[:, [1, 0]] - 8) / 8

        def late(positions):
            torch.cuda._sleep(2_000_000)  # the steering must wait for the numbers
            return turn(positions).requires_grad_().T.contiguous().T

        expected = self.steered_hash(lambda sim: sim.positions, turn)
        for side in (None, torch.cuda.Stream()):
            with torch.cuda.stream(side):
                found = self.steered_hash(lambda sim: torch.from_dlpack(sim.device_column("position")), late)
            self.assertEqual(found, expected)
        self.assertEqual(self.steered_hash(lambda sim: cupy.from_dlpack(sim.device_column("position")), turn), expected)

    def test_a_tensor_outlives_its_simulation_and_is_never_written_again(self):
        torch = self.library("torch")
        sim = self.start(HALL)
        held, before = torch.from_dlpack(sim.device_column("position")), sim.positions
        self.assertTrue(held.is_cuda)
        for _ in range(5):
            sim.step(5)
            sim.device_column("position")
        with self.assertRaisesRegex(throng.InputError, "float32 or float64"):
            sim.steer(held.half())
        del sim
        np.testing.assert_array_equal(held.cpu(), before)
