"""What `verify` says of a miss, and what `check` leaves out to stay quick."""

import json
import time

from support import ProgramTest


class Verdicts(ProgramTest):
    def test_a_known_miss_is_no_pass_and_no_failure(self):
        report = self.result("verify", "urgency", "--seeds", 1)
        for case in report["cases"]:
            holds = (case["low"] or 0) <= case["obtained"] <= (case["high"] or float("inf"))
            self.assertEqual((case["pass"], case["verdict"] == "pass", case["reason"] is None), (holds,) * 3, case)
        verdicts = [case["verdict"] for case in report["cases"]]
        self.assertIn("known miss", verdicts)
        self.assertEqual(
            [report[total] for total in ("passed", "known_misses", "failed")],
            [verdicts.count("pass"), verdicts.count("known miss"), 0],
        )

    def test_a_standstill_fails_at_every_density(self):
        still = json.dumps({"walk": {"speed": 0}})
        done = self.throng("verify", "weidmann", "--seeds", 1, "--crowd", still, "--json", status=1)
        self.assertEqual({case["verdict"] for case in json.loads(done.stdout)["cases"]}, {"failure"})

    def test_check_does_not_sum_the_energy_of_very_many_bodies(self):
        world = {"min": [0, 0, 0], "max": [1000, 1000, 1000], "gravitational_constant": 1}
        self.write("stars.json", {"world": world, "crowds": [{"name": "a", "count": 600_000, "contact": False}]})
        began = time.monotonic()
        self.assertIsNone(self.result("check", "stars.json")["energy"])
        self.assertLess(time.monotonic() - began, 20)
        pair = 'crowds.a={"mass": 3, "contact": false, "spawn": {"points": [[1, 1, 1], [501, 1, 1]]}}'
        self.assertAlmostEqual(self.result("check", "stars.json", "--set", pair)["energy"]["total"], -9 / 500, places=6)
