#!/usr/bin/env python3
"""Times what Python adds to a run: each call of `step`, and on a GPU reading and steering through DLPack."""

import importlib
import statistics
import time
from collections.abc import Callable

import throng

DECISION = 5  # steps


def seconds(work: Callable[[], object], calls: int) -> float:
    """For each call."""
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) / calls


def time_calls() -> None:
    """Compares many short calls with one long one, which takes the same steps of a twin."""
    ball = {"count": 1, "contact": False, "spawn": {"velocity": [1, 1]}}
    scene = {"world": {"min": [0, 0], "max": [10, 10]}, "crowds": [ball]}
    short, long = throng.Simulation(scene), throng.Simulation(scene)
    extra = [seconds(lambda: short.step(10), 1000) - seconds(lambda: long.step(10_000), 1) / 1000 for _ in range(7)]
    print(f"{short.backend}: a call of step costs {1e6 * statistics.median(extra):.1f} µs more than its steps")


def time_steering() -> None:
    """Steers everyone along the way that they would take anyway, so that both runs do the same work."""
    torch = importlib.import_module("torch")
    plain, steered = throng.Simulation("bench/walk-1m"), throng.Simulation("bench/walk-1m")
    throng.step_all([plain, steered], 250)
    heading, speed = (torch.from_dlpack(steered.device_column(name)) for name in ("heading", "free_speed"))
    wanted = heading * speed[:, None]

    def decide() -> None:
        for name in ("position", "velocity"):
            torch.from_dlpack(steered.device_column(name))
        steered.steer(wanted)
        steered.step(DECISION)

    for timed in (False, True):
        alone, with_policy = seconds(lambda: plain.step(100 * DECISION), 1) / 100, seconds(decide, 100)
        if timed:
            print(f"a decision: {1e3 * alone:.3f} ms plain, {1e3 * with_policy:.3f} ms read and steered")
            print(f"that is {with_policy / alone:.2f} times as long")


if __name__ == "__main__":
    time_calls()
    if throng.Simulation("counterflow").backend == "cuda":
        time_steering()
