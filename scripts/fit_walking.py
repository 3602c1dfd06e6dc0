#!/usr/bin/env python3
"""Fits the walking parameters with CMA-ES, and prints the best values and how well they match.

    scripts/fit_walking.py measured --scenarios A.json B.json ...   to the recording that each scenario holds
    scripts/fit_walking.py measured --data DIR                      to the laboratory runs of `throng verify`
    scripts/fit_walking.py design                                   to Weidmann's curve and IMO's door limit

Some runs are held out of the fit and reported apart. docs/fitting.md has a whole example. It needs the package `cma`.
"""

import argparse
import csv
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cma

Values = dict[str, float]

# Lowest, highest, and the first guesses for `measured` and `design`, which are near the presets.
RANGES = {
    "speed": (1.0, 1.8, 1.55, 1.34),
    "caution": (0.8, 3.0, 1.5, 1.2),
    "jam_density": (3.5, 9.0, 5.5, 5.4),
    "confinement": (0.0, 1.5, 1.05, 1.1),
    "creep": (0.0, 0.4, 0.26, 0.03),
    "spacing": (0.1, 3.0, 1.5, 0.35),
    "wall_spacing": (0.3, 3.0, 2.3, 0.85),
    "avoidance": (1.0, 3.5, 1.6, 2.0),
    "oncoming": (0.1, 1.1, 0.4, 0.5),
    "sidestep": (0.0, 2.0, 0.0, 1.0),
    "lanes": (0.0, 5.0, 2.3, 2.5),
    "foresight": (0.0, 5.0, 0.4, 3.5),
    "relaxation": (0.3, 0.8, 0.68, 0.45),
    "patience": (150.0, 1500.0, 550.0, 250.0),
    "anticipation": (0.0, 2.0, 1.1, 0.0),
    "firmness": (0.0, 1.0, 0.2, 0.0),
    "courtesy": (0.0, 1.0, 0.75, 1.0),
    "funnel_caution": (0.0, 6.0, 2.0, 0.0),
    "funnel_density": (0.0, 4.0, 2.6, 0.5),
    "funnel_spacing": (0.0, 3.0, 0.0, 0.25),
    "closing_up": (0.0, 20.0, 8.0, 0.0),
}
# The cases of `design` set their own speeds, and have no oncoming people.
NOT_FOR_DESIGN = {"speed", "oncoming", "lanes"}
# How far a figure may be from the recording's: a share of it, and an amount in its unit.
TOLERANCES = {"flow": (0.1, 0.0), "density": (0.15, 0.0), "speed": (0.0, 0.15)}


@dataclass
class Figure:
    run: str
    name: str
    low: float
    high: float
    obtained: float | None

    def cost(self) -> float:
        """It is 1 at the edge of the range. Beyond that it grows slowly, so that one bad run cannot decide the fit."""
        if self.obtained is None:
            return 12
        if self.low == self.high:
            return 0 if self.holds() else 6
        miss = (2 * self.obtained - self.low - self.high) / (self.high - self.low)
        return math.log1p(miss**2 / 4) / math.log(1.25)

    def holds(self) -> bool:
        return self.obtained is not None and self.low <= self.obtained <= self.high


class Evidence(Protocol):
    runs: list[str]

    def compare(self, trials: list[Values], seeds: list[int], runs: list[str]) -> list[list[Figure]]:
        """The figures of these runs for each trial."""


def walk_keys(values: Values) -> dict[str, Any]:
    keys: dict[str, Any] = dict(values)
    if mean := values.get("speed"):
        keys["speed"] = {"mean": mean, "deviation": 0.2, "min": round(mean - 0.4, 3), "max": round(mean + 0.4, 3)}
    return keys


def ask(program: str, *arguments: object) -> Any:  # noqa: ANN401
    """The program's JSON result. A run or a case that fails still gives one."""
    done = subprocess.run([program, *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr.rstrip())
    return json.loads(done.stdout)


class ReferenceCases:
    """The cases of `throng verify`, which always take their first seeds."""

    def __init__(self, program: str, cases: list[str], data: str) -> None:
        self.command = [program, "verify", *cases, *(["--data", data] if data else [])]
        self.runs = list(dict.fromkeys(figure.run for figure in self.figures({}, 1)))

    def figures(self, values: Values, seeds: int) -> list[Figure]:
        result = ask(*self.command, "--seeds", str(seeds), "--crowd", json.dumps({"walk": walk_keys(values)}))
        found = []
        for case in result["cases"]:
            run, name = case["name"].split(": ", 1)
            if run == "experiments":
                run, name = name.split(" ", 1)
                if not name.startswith(tuple(TOLERANCES)):
                    continue  # a total over all runs, those that are held out among them
            if case["low"] is not None and case["high"] is not None:
                found.append(Figure(run, name, case["low"], case["high"], case["obtained"]))
        return found

    def compare(self, trials: list[Values], seeds: list[int], runs: list[str]) -> list[list[Figure]]:
        with ThreadPoolExecutor(max(1, len(os.sched_getaffinity(0)) // len(seeds))) as pool:
            results = pool.map(lambda values: self.figures(values, len(seeds)), trials)
            return [[figure for figure in figures if figure.run in runs] for figures in results]


class Recordings:
    """Scenarios, each with a recording that its own lines and areas measure. All trials of one are a single study."""

    def __init__(self, program: str, preset: str, scenarios: list[str]) -> None:
        self.program = program
        self.preset = preset
        self.runs = scenarios
        self.crowds: dict[str, int] = {}
        self.targets: dict[str, dict[str, tuple[float, float]]] = {}
        for scenario in scenarios:
            result = ask(program, "run", scenario, "--steps", 0)
            recordings = list(result.get("recordings", {}).values())
            if len(recordings) != 1:
                sys.exit(
                    f"{scenario}: recordings: there must be exactly one to fit to, but there are {len(recordings)}"
                )
            self.crowds[scenario] = len(result["crowds"])
            self.targets[scenario] = {
                f"measures.{measure}.{name}": (value * (1 - share) - amount, value * (1 + share) + amount)
                for measure, figures in recordings[0]["measures"].items()
                for name, (share, amount) in TOLERANCES.items()
                if (value := figures.get(name))
            }
            if not self.targets[scenario]:
                sys.exit(f"{scenario}: measures: no line or area finds a flow, a density or a speed in the recording")

    def study(self, scenario: str, trials: list[Values], seeds: list[int]) -> list[dict[str, str]]:
        def edits(values: Values) -> dict[str, Any]:
            keys = {"preset": self.preset} | walk_keys(values)
            return {f"crowds.{crowd}.walk.{key}": keys[key] for crowd in range(self.crowds[scenario]) for key in keys}

        study = {
            "scenario": str(Path(scenario).resolve()),
            "set": {"recordings": None},
            "variants": [{"name": f"trial {index}", "set": edits(values)} for index, values in enumerate(trials)],
            "seeds": seeds,
        }
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "study.json")
            file.write_text(json.dumps(study), encoding="utf-8")
            table = ask(self.program, "sweep", file, "--out", Path(folder, "results"))["table"]
            with Path(table).open(encoding="utf-8-sig", newline="") as rows:
                return list(csv.DictReader(rows))

    def compare(self, trials: list[Values], seeds: list[int], runs: list[str]) -> list[list[Figure]]:
        figures: list[list[Figure]] = [[] for _ in trials]
        for scenario in runs:
            rows = self.study(scenario, trials, seeds)
            for index, found in enumerate(figures):
                own = rows[index * len(seeds) : (index + 1) * len(seeds)]
                went_well = all(row["status"] in ("emptied", "finished") for row in own)
                for name, (low, high) in self.targets[scenario].items():
                    cells = [row.get(name, "") for row in own]
                    mean = statistics.fmean(map(float, cells)) if went_well and all(cells) else None
                    found.append(Figure(scenario, name, low, high, mean))
        return figures


def fit(evidence: Evidence, runs: list[str], guesses: Values, options: argparse.Namespace) -> Values:
    """Each parameter runs from 0 to 1 over its range. Each round has fresh seeds, so that none is fitted to."""

    def values_at(point: Sequence[float]) -> Values:
        ends = (RANGES[key][:2] for key in guesses)
        return {
            key: round(low + float(x) * (high - low), 3)
            for key, x, (low, high) in zip(guesses, point, ends, strict=False)
        }

    start = [(guess - RANGES[key][0]) / (RANGES[key][1] - RANGES[key][0]) for key, guess in guesses.items()]
    start += [0.5] * (2 - len(start))  # cma needs two dimensions
    settings = {"bounds": [0, 1], "popsize": options.trials, "seed": 1, "verbose": -9}
    search = cma.CMAEvolutionStrategy([min(max(x, 0.0), 1.0) for x in start], options.spread, settings)
    for turn in range(options.rounds):
        points = search.ask()
        seeds = [1000 + turn * options.seeds + index for index in range(options.seeds)]
        results = evidence.compare([values_at(point) for point in points], seeds, runs)
        costs = [sum(figure.cost() for figure in figures) for figures in results]
        search.tell(points, costs)
        best = json.dumps(values_at(search.result.xfavorite))
        print(f"cost {min(costs):.1f}, median {statistics.median(costs):.1f}: {best}", flush=True)
    return values_at(search.result.xfavorite) if options.rounds > 0 else guesses


def report(title: str, figures: list[Figure]) -> None:
    print(f"\n{title}: {sum(figure.holds() for figure in figures)} of {len(figures)} figures are in range")
    for figure in figures:
        obtained = "none" if figure.obtained is None else f"{figure.obtained:.3g}"
        verdict = "" if figure.holds() else "  MISS"
        print(f"  {figure.run}: {figure.name}  {obtained}  ({figure.low:.3g} to {figure.high:.3g}){verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("preset", choices=["measured", "design"], help="it gives all that is not fitted")
    parser.add_argument("--scenarios", nargs="+", metavar="FILE", help="each with a recording, lines and areas")
    parser.add_argument("--data", default="", help="the folder of laboratory runs")
    parser.add_argument("--hold-out", nargs="*", metavar="RUN", help="by default, every fourth from the second on")
    parser.add_argument("--parameters", nargs="+", choices=RANGES, metavar="KEY", help="by default, all")
    parser.add_argument("--program", default=str(Path(__file__).resolve().parents[1] / "build/throng"))
    parser.add_argument("--start", type=json.loads, default={}, help="first guesses, as JSON")
    parser.add_argument("--spread", type=float, default=0.1, help="first deviation, as a share of each range")
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--seeds", type=int, default=2, help="for each trial")
    parser.add_argument("--trials", type=int, default=16, help="in each round")
    options = parser.parse_args()

    measured = options.preset == "measured"
    keys = options.parameters or [key for key in RANGES if measured or options.scenarios or key not in NOT_FOR_DESIGN]
    if unknown := set(options.start) - set(keys):
        parser.error(f"--start names what is not fitted: {', '.join(sorted(unknown))}")
    guesses = {key: RANGES[key][2 if measured else 3] for key in keys} | options.start
    evidence: Evidence
    if options.scenarios:
        evidence = Recordings(options.program, options.preset, options.scenarios)
    else:
        cases = ["experiments"] if measured else ["weidmann", "single-file", "doors", "imo-4", "rimea-15"]
        evidence = ReferenceCases(options.program, cases, options.data)
    held_out = evidence.runs[1::4] if options.hold_out is None else options.hold_out
    if unknown := set(held_out) - set(evidence.runs):
        parser.error(f"--hold-out: there is no run {', '.join(sorted(unknown))}; there are {', '.join(evidence.runs)}")
    fitted = [run for run in evidence.runs if run not in held_out]
    if not fitted:
        parser.error("--hold-out leaves no run to fit to")

    values = fit(evidence, fitted, guesses, options)
    figures = evidence.compare([values], list(range(1, 11)), evidence.runs)[0]
    report("Fitted to", [figure for figure in figures if figure.run in fitted])
    report("Held out", [figure for figure in figures if figure.run in held_out])
    print(f'\n"walk": {json.dumps({"preset": options.preset} | walk_keys(values))}')


if __name__ == "__main__":
    main()
