"""Fits three walking parameters to three laboratory bottlenecks, and tests them on three others.

The runs are those of Forschungszentrum Jülich's Pedestrian Dynamics Data Archive, doi 10.34735/ped.2006.2 and
10.34735/ped.2009.6. The fit starts from the `design` preset, which has seen none of them.
It needs the packages cma, matplotlib, pedpy and shapely, and writes necks.png.
"""

import argparse
from dataclasses import dataclass
from typing import Any

import cma
import matplotlib.pyplot as plt
import numpy as np
import pedpy
import shapely
import throng
from numpy.typing import NDArray


@dataclass(frozen=True)
class Neck:
    width: float  # m
    length: float  # m
    room: float  # m, the width of the room before it
    people: int
    flow: float  # 1/s, as measured


FITTED = [Neck(0.9, 4, 7, 170, 1.58), Neck(1.6, 4, 7, 178, 2.90), Neck(2.4, 1, 20, 350, 6.07)]
HELD_OUT = [Neck(1.2, 4, 7, 178, 2.28), Neck(2.0, 4, 7, 178, 3.59), Neck(3.0, 1, 20, 348, 7.17)]
START = {"caution": 1.165, "jam_density": 5.4, "confinement": 1.07}
MOST = {"caution": 20, "jam_density": 20, "confinement": 2}


def simulation(neck: Neck, values: dict[str, float], seed: int) -> throng.Simulation:
    side, end = neck.room / 2, neck.length + 5
    before = shapely.box(-side, -11, side, 0)
    floor = before | shapely.box(-neck.width / 2, 0, neck.width / 2, end) | shapely.box(-side, neck.length, side, end)
    half = min(side, 7.5)
    start = shapely.box(-half, -0.5 - neck.people / 3 / (2 * half), half, -0.5)  # 3 people per m²
    walk = {"goal": "out", "speed": {"mean": 1.55, "deviation": 0.2}} | values  # the volunteers were young
    scene = {
        "duration": 600,
        "world": {"plan": floor},
        "zones": {"out": shapely.box(-side, end - 0.8, side, end)},
        "measures": {"neck": shapely.LineString([(-side, 0.3), (side, 0.3)])},
        "crowds": [{"count": neck.people, "spawn": start, "walk": walk}],
    }
    return throng.Simulation(scene, seed=seed, threads=1)


def flows(necks: list[Neck], values: dict[str, float], seeds: range) -> NDArray[np.float64]:
    """The mean flow at each neck. One that nobody gets through has a flow of 0."""
    results = throng.run_all(simulation(neck, values, seed) for neck in necks for seed in seeds)
    found = np.array([result["measures"]["neck"]["flow"] or 0.0 for result in results])
    means: NDArray[np.float64] = found.reshape(len(necks), -1).mean(axis=1)
    return means


def values_at(point: Any) -> dict[str, float]:
    """The search works on logarithms, so that each value stays above 0."""
    return {key: min(START[key] * float(np.exp(part)), MOST[key]) for key, part in zip(START, point, strict=True)}


def fit(rounds: int) -> dict[str, float]:
    measured = np.array([neck.flow for neck in FITTED])
    search = cma.CMAEvolutionStrategy([0.0] * len(START), 0.3, {"popsize": 6, "seed": 1, "verbose": -9})
    for number in range(rounds):
        points = search.ask()
        seeds = range(number, number + 1)
        search.tell(points, [np.sum((flows(FITTED, values_at(point), seeds) / measured - 1) ** 2) for point in points])
    return values_at(search.mean)


def plot(values: dict[str, float]) -> None:
    figure, axes = plt.subplots(2, len(HELD_OUT), figsize=(13, 8), layout="constrained")
    for neck, above, below in zip(HELD_OUT, *axes, strict=True):
        run = simulation(neck, values, seed=200)
        recording = run.record(fps=10)
        run.run()
        paths = recording.to_pedpy()
        floor = pedpy.WalkableArea(run.walkable_area())
        pedpy.plot_trajectories(traj=paths, walkable_area=floor, axes=above, traj_width=0.2, title=f"{neck.width} m")
        line = pedpy.MeasurementLine([(-neck.width, 0.3), (neck.width, 0.3)])
        counts, _ = pedpy.compute_n_t(traj_data=paths, measurement_line=line)
        pedpy.plot_nt(nt=counts, axes=below, title="")
        below.axline((0, 0), slope=neck.flow, color="black", linestyle="--", label="The measured flow")
        below.legend()
    figure.savefig("necks.png", dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15, help="of the search")
    parser.add_argument("--seeds", type=int, default=5, help="to average over in the test")
    options = parser.parse_args()

    values = fit(options.rounds)
    print("Fitted:", ", ".join(f"{key} {value:.3g}" for key, value in values.items()))
    seeds = range(100, 100 + options.seeds)
    print("use       width  measured  before   after")
    for use, necks in (("fitted", FITTED), ("held-out", HELD_OUT)):
        for neck, before, after in zip(necks, flows(necks, START, seeds), flows(necks, values, seeds), strict=True):
            print(f"{use:9} {neck.width:5.1f} {neck.flow:9.2f} {before:7.2f} {after:7.2f}")
    plot(values)


if __name__ == "__main__":
    main()
