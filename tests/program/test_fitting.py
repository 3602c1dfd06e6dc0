"""The fit finds the values with which the trajectories were made."""

import json
import subprocess
import sys

from support import PROGRAM, ROOT, ProgramTest


def corridor(width, count, **walk):
    return {
        "duration": 40,
        "world": {"min": [0, 0], "max": [20, width]},
        "zones": {"out": {"box": [[19, 0], [20, width]]}},
        "measures": {
            "line": {"line": [[12, 0], [12, width]]},
            "middle": {"box": [[10, 0], [14, width]], "during": "line"},
        },
        "crowds": [{"count": count, "spawn": {"box": [[0, 0], [8, width]]}, "walk": {"goal": "out"} | walk}],
    }


class Fitting(ProgramTest):
    def fit(self, *arguments):
        command = [sys.executable, ROOT / "scripts/fit_walking.py", "measured", "--program", PROGRAM, *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def record(self, name, width, count, speed):
        slow = {"mean": speed, "deviation": 0.2, "min": speed - 0.4, "max": speed + 0.4}
        truth = self.write("truth.json", corridor(width, count, preset="measured", speed=slow))
        self.throng("run", truth, "--trajectories", f"{name}.txt")
        self.write(f"{name}.json", corridor(width, count) | {"recordings": {"lab": f"{name}.txt"}})

    def test_it_finds_the_speed_and_a_held_out_run_does_not_sway_it(self):
        self.record("wide", 4, 40, 1.15)
        self.record("other people", 3, 30, 1.8)
        self.record("narrow", 2, 24, 1.15)
        search = ["--parameters", "speed", "--rounds", "6", "--trials", "6", "--spread", "0.25"]
        done = self.fit("--scenarios", "wide.json", "other people.json", "narrow.json", *search)
        self.assertEqual(done.returncode, 0, done.stderr)
        walk = json.loads("{" + done.stdout.splitlines()[-1] + "}")["walk"]
        self.assertAlmostEqual(walk["speed"]["mean"], 1.15, delta=0.1)
        fitted, held_out = done.stdout.split("Fitted to: ")[1].split("Held out: ")
        self.assertNotIn("other people", fitted)
        self.assertRegex(held_out, r"other people.json: measures.middle.speed .* MISS")

    def test_a_scenario_without_a_recording_is_refused_by_name(self):
        self.write("bare.json", corridor(2, 5))
        self.assertIn("bare.json: recordings: there must be exactly one", self.fit("--scenarios", "bare.json").stderr)
        self.assertIn("lost.json", self.fit("--scenarios", "lost.json").stderr)
