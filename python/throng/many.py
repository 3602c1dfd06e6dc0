"""Advances several simulations at the same time, each on a thread of its own."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

from .errors import InputError
from .progress import INTERVAL, ProgressLine
from .simulation import Simulation, checked_steps


class _Stopped(Exception):
    """Ends the other threads' steps, after Ctrl-C or an error in one."""


def step_all(simulations: Iterable[Simulation], steps: int = 1) -> list[int]:
    """Does `Simulation.step` for each, and returns how many steps each has taken."""
    listed = list(simulations)
    return _advance_all(listed, [checked_steps(steps)] * len(listed), is_within_duration=False)


def run_all(simulations: Iterable[Simulation], until: float | None = None) -> list[dict[str, Any]]:
    """Does `Simulation.run` for each, and returns their results."""
    listed = list(simulations)
    _advance_all(listed, [one._steps_until(until) for one in listed], is_within_duration=True)
    for one in listed:
        one._warn()
    return [one.result() for one in listed]


def _advance_all(simulations: list[Simulation], steps: list[int], is_within_duration: bool) -> list[int]:
    if len(set(simulations)) < len(simulations):
        raise InputError("simulations: one is listed twice")
    if not simulations:
        return []
    shares = [0.0] * len(simulations)
    stop = threading.Event()

    def advance(index: int) -> int:
        def note(_stage: str, share: float) -> None:
            shares[index] = share
            if stop.is_set():
                raise _Stopped

        taken = simulations[index]._advance(steps[index], is_within_duration, note)
        shares[index] = 1
        return taken

    # A thread that drives a GPU mostly waits.
    workers = max(len(os.sched_getaffinity(0)), sum(one.backend == "cuda" for one in simulations))
    line = ProgressLine(simulations[0].progress)
    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(advance, index) for index in range(len(simulations))]
        while True:
            done, waiting = wait(futures, timeout=INTERVAL, return_when=FIRST_EXCEPTION)
            for future in done:
                future.result()
            if not waiting:
                return [future.result() for future in futures]
            line("Simulating", sum(shares) / len(shares))
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
        line.close()
