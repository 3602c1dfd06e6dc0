#!/usr/bin/env python3
"""Fits a walking preset with the cross-entropy method, and prints the best values as JSON.

    scripts/fit_walking.py measured --data DIR    to the laboratory runs
    scripts/fit_walking.py design                 to Weidmann's curve and IMO's door limit

A miss costs the square of its size in tolerances. Copy the result to kernels/systems/walking/settings.hpp.
"""

import argparse
import json
import math
import random
import statistics
import subprocess

Values = dict[str, float]

# Lowest, first guess and highest.
RANGES = {
    "caution": (0.8, 1.5, 3.0),
    "jam_density": (3.5, 5.0, 14.0),
    "confinement": (0.0, 0.5, 1.5),
    "creep": (0.0, 0.1, 0.5),
    "spacing": (0.3, 1.2, 3.0),
    "wall_spacing": (0.3, 1.3, 2.0),
    "avoidance": (1.2, 2.2, 3.5),
    "sidestep": (1.0, 2.5, 5.0),
    "foresight": (0.0, 1.5, 4.0),
    "relaxation": (0.25, 0.35, 0.5),
}
MEASURED_RANGES = {
    "speed": (1.35, 1.52, 1.7),
    "oncoming": (0.2, 0.5, 1.1),
    "lanes": (0.0, 1.7, 5.0),
    "patience": (150.0, 500.0, 1500.0),
}


def crowd_of(values: Values) -> str:
    walk: dict[str, object] = dict(values)
    if "speed" in values:
        mean = values["speed"]
        walk["speed"] = {"mean": mean, "deviation": 0.2, "min": mean - 0.4, "max": mean + 0.4}
    return json.dumps({"walk": walk})


def cost_of(command: list[str], values: Values) -> float:
    output = subprocess.run([*command, "--crowd", crowd_of(values)], capture_output=True, check=False).stdout
    cost = 0.0
    for case in json.loads(output)["cases"]:
        name, low, high, obtained = case["name"], case["low"], case["high"], case["obtained"]
        if obtained is None or low is None or high is None or low == high:
            cost += 0 if case["within"] or "that match" in name else 6
            continue
        miss = (2 * obtained - low - high) / (high - low)
        is_neck = any(part in name for part in (": b0", ": b1", ": b2", "gate", "ao-"))
        # The flow through a neck is what egress times rest on; in a corridor it is an input.
        weight = (2.5 if is_neck else 0.1) if " flow" in name else (0.05 if is_neck else 1.0)
        cost += weight * 4 * math.log1p(miss**2 / 4) + (0 if case["within"] else weight)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("preset", choices=["measured", "design"])
    parser.add_argument("--data", default="")
    parser.add_argument("--program", default="build/throng")
    parser.add_argument("--start", default="{}", help="first guesses, as JSON")
    parser.add_argument("--spread", type=float, default=0.2, help="first deviation, as a share of each range")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--seeds", default="4")
    parser.add_argument("--trials", type=int, default=24, help="in each round")
    options = parser.parse_args()

    measured = options.preset == "measured"
    ranges = RANGES | MEASURED_RANGES if measured else RANGES
    cases = ["experiments", "--data", options.data] if measured else ["weidmann", "imo-4", "doors", "rimea-15"]
    command = [options.program, "verify", *cases, "--json", "--seeds", options.seeds]
    means = {key: guess for key, (_, guess, _) in ranges.items()} | json.loads(options.start)
    spreads = {key: options.spread * (high - low) for key, (low, _, high) in ranges.items()}
    chance = random.Random(1)
    for _ in range(options.rounds):
        trials = [
            {key: min(max(chance.gauss(means[key], spreads[key]), low), high) for key, (low, _, high) in ranges.items()}
            for _ in range(options.trials)
        ]
        costs = [cost_of(command, values) for values in trials]
        best = [trials[index] for index in sorted(range(len(trials)), key=costs.__getitem__)[: options.trials // 4]]
        for key in ranges:
            scatter = math.sqrt(statistics.fmean((values[key] - means[key]) ** 2 for values in best))
            spreads[key] = 0.6 * spreads[key] + 0.4 * scatter
            means[key] = round(statistics.fmean(values[key] for values in best), 3)
        print(f"cost {min(costs):.1f}, median {statistics.median(costs):.1f}: {json.dumps(means)}", flush=True)


if __name__ == "__main__":
    main()
