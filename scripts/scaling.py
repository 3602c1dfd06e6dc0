#!/usr/bin/env python3
"""Shows that cost grows no faster than the job: runs a small and a large scene of each kind, and compares them.

    scripts/scaling.py [--program build/throng] [--backend cpu] [NAME...]

A ratio is the median of seven pairs of runs. For fighters it covers the steps alone, and otherwise the whole program,
since reading the scenario is part of the job. Memory is the process's peak. The exit status is 1 if a figure is
above its limit.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Scene = dict[str, Any]


@dataclass
class Cost:
    whole_seconds: float
    stepping_seconds: float
    megabytes: float


@dataclass
class Runner:
    program: Path
    backend: str
    folder: Path

    def run(self, scene: Scene) -> Cost:
        file = self.folder / "scene.json"
        file.write_text(json.dumps(scene))
        command = [str(self.program), "run", str(file), "--backend", self.backend, "--json"]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            result = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
        return Cost(time.perf_counter() - began, result["ms_per_step"] * result["steps"] / 1000, usage.ru_maxrss / 1000)

    def seconds(self, scene: Scene, whole: bool) -> float:
        cost = self.run(scene)
        return cost.whole_seconds if whole else cost.stepping_seconds

    def ratio(self, small: Scene, large: Scene, whole: bool = False) -> float:
        """The two take turns, since a computer's speed changes from second to second."""
        return statistics.median(self.seconds(large, whole) / self.seconds(small, whole) for _ in range(7))


def plain(side: float, duration: float, crowds: list[Scene]) -> Scene:
    return {"duration": duration, "world": {"min": [0, 0], "max": [side, side]}, "crowds": crowds}


def among_walls(scene: Scene) -> Scene:
    """Adds 10,000 walls of 1.4 m, one in each square of a 100 by 100 grid."""
    dice = random.Random(1)
    pitch = scene["world"]["max"][0] / 100
    walls = []
    for square in range(10_000):
        x, y = (square % 100 + dice.uniform(0.4, 0.6)) * pitch, (square // 100 + dice.uniform(0.4, 0.6)) * pitch
        slope = dice.choice((-0.5, 0.5))
        walls.append([[x - 0.5, y - slope], [x + 0.5, y + slope]])
    return scene | {"world": scene["world"] | {"walls": walls}}


def ramp(crowd: str, seconds: float) -> Scene:
    return {"at": 0, "set": f"crowds.{crowd}.mass", "to": 160, "over": seconds}


def events(runner: Runner) -> float:
    def scene(count: int) -> Scene:
        listed = [{"at": 0.02 * index, "set": "crowds.a.mass", "to": 60 + index % 30} for index in range(count)]
        return plain(20, 0.02 * count, [{"name": "a", "count": 10}]) | {"events": listed}

    return runner.ratio(scene(300), scene(3000), whole=True)


def ramps(runner: Runner) -> float:
    def scene(count: int) -> Scene:
        crowds = [{"name": f"c{index}", "count": 5} for index in range(count)]
        return plain(100, 10, crowds) | {"events": [ramp(f"c{index}", 10) for index in range(count)]}

    return runner.ratio(scene(10), scene(100), whole=True)


def ramp_among_walls(runner: Runner) -> float:
    scene = among_walls(plain(400, 10, [{"name": "a", "count": 1000}]))
    return runner.ratio(scene, scene | {"events": [ramp("a", 10)]}, whole=True)


def archers(runner: Runner) -> float:
    def army(name: str, count: int, left: float, right: float, **combat: float | str) -> Scene:
        return {"name": name, "count": count, "spawn": {"box": [[left, 50], [right, 250]]}, "combat": combat}

    armies = [army("red", 10_000, 100, 145), army("blue", 10_000, 155, 200)]
    joined = [*armies, army("archers", 200, 90, 98, team="red", fight_radius=70)]
    return runner.ratio(plain(300, 4, armies), plain(300, 4, joined))


def sight_among_walls(runner: Runner) -> float:
    def scene(sight: float) -> Scene:
        crowds = [{"name": name, "count": 100, "combat": {"sight": sight}} for name in ("red", "blue")]
        return among_walls(plain(400, 20, crowds))

    return runner.ratio(scene(3), scene(100))


def recording(runner: Runner) -> float:
    def scene(rows: int) -> Scene:
        """Each person crosses the room in 100 frames, and a new one comes every 5."""
        # Row by row, because Linux counts this process's peak memory as that of each program that it starts.
        with (runner.folder / f"{rows}.txt").open("w") as file:
            print("# framerate: 10\n# id frame x/m y/m", file=file)
            for person, frame in itertools.product(range(rows // 100), range(100)):
                print(person, 5 * person + frame, f"{0.05 + frame / 10:.2f}", 1 + person % 8, file=file)
        return plain(10, rows / 200 + 10, []) | {
            "time_step": 0.1,
            "recordings": {"people": {"file": f"{rows}.txt"}},
            "measures": {"line": {"line": [[5, 0], [5, 10]]}, "area": {"box": [[2, 2], [8, 8]]}},
        }

    return runner.ratio(scene(100_000), scene(1_000_000), whole=True)


def alike_crowds(runner: Runner) -> float:
    return runner.run(plain(200, 0.1, [{"name": f"c{index}", "count": 1} for index in range(4000)])).megabytes


def cones(runner: Runner) -> float:
    beacons = {
        f"b{i}": {"position": [i % 50, i // 50], "pattern": "cone", "beam_width": 10 + i / 10} for i in range(1000)
    }
    return runner.run(plain(50, 0.1, [{"name": "a", "count": 100}]) | {"beacons": beacons}).megabytes


# What each compares, its limit and its unit.
CASES: dict[Callable[[Runner], float], tuple[str, float, str]] = {
    events: ("300 to 3,000 events", 10, "times"),
    ramps: ("10 to 100 ramps, on as many crowds", 10, "times"),
    ramp_among_walls: ("a ramp of a crowd's mass, among 10,000 walls", 1.2, "times"),
    archers: ("200 fighters who reach 70 m join 20,000", 1.3, "times"),
    sight_among_walls: ("sight from 3 to 100 m, among 10,000 walls", 5, "times"),
    recording: ("a recording of 100,000 to 1,000,000 rows", 11, "times"),
    alike_crowds: ("4,000 alike crowds", 100, "MB"),
    cones: ("1,000 cone beacons of different widths", 100, "MB"),
}


def main() -> int:
    by_name = {case.__name__: case for case in CASES}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(by_name))
    parser.add_argument("--program", type=Path, default=Path(__file__).resolve().parents[1] / "build/throng")
    parser.add_argument("--backend", default="cpu")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(by_name):
        parser.error(f"there is no case named {', '.join(sorted(unknown))}")
    misses = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.names or by_name:
            title, limit, unit = CASES[by_name[name]]
            figure = by_name[name](Runner(arguments.program, arguments.backend, Path(folder)))
            misses += figure > limit
            verdict = "above" if figure > limit else "within"
            print(f"{title:<48}{figure:8.2f} {unit:<6} {verdict} its limit of {limit}", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
