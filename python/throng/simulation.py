"""One run of a scene."""

import json
import math
import operator
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .behaviours import behaviour_options
from .errors import Error, InputError, SceneWarning
from .installation import command
from .picture import plan_view
from .progress import ProgressLine
from .tables import DEFAULT_STREAM, DLPACK_CUDA, DeviceArray, Map, Table
from .trajectories import Trajectories, basic_columns
from .values import as_ids, as_name, as_numbers, as_vectors, to_json

ACTIVITIES = ("moving", "queueing", "waiting", "unaware", "stuck", "wounded", "fleeing", "dead")
"""What the numbers in the column `activity` stand for."""

BACKENDS = ("auto", "cpu", "cuda")
ENDLESS = 2**62  # steps
FilePath = str | os.PathLike[str]


def checked_steps(steps: int) -> int:
    if not 0 <= operator.index(steps) <= ENDLESS:
        raise InputError(f"steps: expected 0 or more, found {steps}")
    return operator.index(steps)


def _processor(backend: str, threads: int | None, gpu: int) -> tuple[int, int, int]:
    if backend not in BACKENDS:
        raise InputError(f"backend: {backend!r} is not one of {', '.join(BACKENDS)}")
    return BACKENDS.index(backend), threads or 0, gpu


class Simulation:
    """One run of a scene, which stands at step 0 at first.

    `scene` is a scenario as a dictionary, a JSON file, or a shipped scene's name such as "counterflow". A
    dictionary may hold NumPy arrays and Shapely geometries, and its files are looked for in `folder`.
    `seed`, `duration` and the paths in `set` override its values, as the command's options do.
    `backend` is "auto", "cpu" or "cuda". `progress` says whether long calls show how far they are; by
    default they do in a terminal and in a notebook.

    Lengths are in m and times in s, in the scenario's own coordinates. Bad input raises `InputError`, and
    leaves the simulation as it was. Ctrl-C stops a long call between two steps, and the run can then go on.
    """

    def __init__(
        self,
        scene: Mapping[str, Any] | FilePath,
        *,
        seed: int | None = None,
        duration: float | None = None,
        set: Mapping[str, Any] | None = None,
        backend: str = "auto",
        threads: int | None = None,
        gpu: int = 0,
        folder: FilePath = ".",
        progress: bool | None = None,
    ) -> None:
        processor = _processor(backend, threads, gpu)
        if not isinstance(set, Mapping | None):
            raise InputError(f"set: expected a dictionary of paths and values, found {type(set).__name__}")
        given = [(path, value) for path, value in (("seed", seed), ("duration", duration)) if value is not None]
        overrides = [(path, to_json(value, path)) for path, value in [*(set or {}).items(), *given]]
        if isinstance(scene, Mapping):
            checked = _core.Scene.parse(to_json(scene), Path(folder), overrides)
        elif isinstance(scene, str | os.PathLike):
            checked = _core.Scene.load(scene, overrides)
        else:
            raise InputError(f"scene: expected a dictionary, a file or a shipped name, found {type(scene).__name__}")
        line = ProgressLine(progress)
        try:
            self._adopt(_core.Run.start(checked, *processor, line), threads, progress)
        finally:
            line.close()
        self._warn()

    @classmethod
    def resume(
        cls,
        snapshot: FilePath,
        *,
        backend: str = "auto",
        threads: int | None = None,
        gpu: int = 0,
        progress: bool | None = None,
    ) -> Self:
        """Goes on from a snapshot that `save`, the command or the window has written."""
        resumed = cls.__new__(cls)
        resumed._adopt(_core.Run.resume(snapshot, *_processor(backend, threads, gpu)), threads, progress)
        resumed._warn()
        return resumed

    def _adopt(self, run: _core.Run, threads: int | None, progress: bool | None) -> None:
        self._run = run
        self._threads = threads
        self._gpu = run.gpu()
        self._recordings: list[Trajectories] = []
        self._warned: dict[str, None] = {}
        self._dims = len(self.get("world.min") or "xy")
        self.progress = progress
        self.time_step: float = self.get("time_step")
        """The length of a step."""

    # Time

    def step(self, steps: int = 1) -> int:
        """Takes that many steps, even past the scenario's duration, and returns how many it has taken.

        They are fewer if the scene empties, stalls or fails. `has_ended` then says so.
        """
        line = ProgressLine(self.progress)
        try:
            taken = self._advance(checked_steps(steps), False, line)
        finally:
            line.close()
        if taken < steps:
            self._warn()
        if taken == 0 and steps > 0:
            warnings.warn("the run has ended, so no step was taken: check `has_ended`", SceneWarning, stacklevel=2)
        return taken

    def run(self, until: float | None = None) -> dict[str, Any]:
        """Runs to the end, or to the time `until` if that comes first, and returns the `result`."""
        line = ProgressLine(self.progress)
        try:
            self._advance(self._steps_until(until), True, line)
        finally:
            line.close()
        self._warn()
        return self.result()

    def _steps_until(self, until: float | None) -> int:
        if until is not None and math.isnan(until):
            raise InputError("until: expected a time, found nan")
        return ENDLESS if until is None else max(math.floor(min(until / self.time_step + 0.5, ENDLESS)) - self.steps, 0)

    def _advance(self, steps: int, is_within_duration: bool, progress: Callable[[str, float], None]) -> int:
        if not self._recordings:
            return self._run.advance(steps, is_within_duration, progress)
        self._recordings = [recording for recording in self._recordings if recording.is_recording]
        first = self.steps
        expected = min(steps, self.get("duration") / self.time_step - first) if is_within_duration else steps

        def report(*_: object) -> None:
            progress("Simulating", (self.steps - first) / max(expected, 1))

        while True:
            for recording in self._recordings:
                recording._take(self._run)
            stop = min([first + steps, *(recording._next_step() for recording in self._recordings)])
            if self._run.advance(stop - self.steps, is_within_duration, report) == 0:
                return self.steps - first
            report()

    @property
    def time(self) -> float:
        """The simulated time."""
        return self._run.time()

    @property
    def steps(self) -> int:
        """The steps taken since the start of the run."""
        return self._run.step()

    @property
    def has_ended(self) -> bool:
        """Whether the duration is over, or the scene has emptied, stalled or failed."""
        return self._run.has_ended()

    # The scenario

    def set(self, path: str, value: Any) -> None:
        """Changes the value at a path such as "doors.east.open" from now on, as an event would.

        `None` removes an item, or restores a default.
        """
        self._run.set(path, to_json(value, path))
        self._warn()

    def order(self, unit: str, **keys: Any) -> None:
        """Gives a unit an order with these keys, such as `charge="blue"`. Without `at`, it is for the present time."""
        path = f"crowds.{as_name(unit, 'unit')}.orders"
        self.set(f"{path}.{len(self.get(path) or [])}", {"at": self.time} | keys)

    def get(self, path: str) -> Any:
        """The value at a path, or its default."""
        return json.loads(self._run.scene().value(path))

    @property
    def scene(self) -> dict[str, Any]:
        """A copy of the scenario, as events and `set` have left it."""
        scene: dict[str, Any] = json.loads(self._run.scene().json())
        return scene

    @property
    def crowd_names(self) -> list[str]:
        """In the order that the column `crowd` counts in."""
        return self._run.scene().crowd_names()

    @property
    def profile_names(self) -> list[str]:
        """In the order that the column `profile` counts in. Someone without a profile has -1 there."""
        return self._run.profile_names()

    def reload_behaviours(self) -> None:
        """Goes on with the versions of its behaviours that `load_behaviour` has loaded last."""
        self._run.reload_behaviours()
        self._warn()

    # Reading

    @property
    def ids(self) -> NDArray[np.int64]:
        """The ids of the particles that live and have not left, in rising order. Every column has this order."""
        return self.column("id")

    @property
    def positions(self) -> NDArray[np.float64]:
        """An (n, 3) array. In a 2D world, z is the height of the floor."""
        return self.column("position")

    @property
    def velocities(self) -> NDArray[np.float32]:
        """An (n, 3) array."""
        return self.column("velocity")

    @property
    def column_names(self) -> list[str]:
        """What `column` and `device_column` take. A behaviour's state has names such as "infection.stage"."""
        return self._run.column_names()

    def column(self, name: str) -> NDArray[Any]:
        """A copy of one quantity. It is read-only, since writing to it would not change the simulation."""
        array = self._run.column(as_name(name, "column"), False).numpy()
        array.flags.writeable = False
        return array

    def device_column(self, name: str) -> DeviceArray:
        """The same for `torch.from_dlpack` or `cupy.from_dlpack`. On a GPU it never passes through the host."""
        return DeviceArray(self._run.column(name, True))

    def table(self, *names: str) -> Table:
        """The particles' `id`, `crowd` name, `x`, `y`, `z`, `vx`, `vy` and `vz`, and any further columns.

        It gives a `profile` by its name.
        """
        table = Table(basic_columns(self._run))
        for name in names:
            column = self.column(name)
            if name == "profile":
                column = np.array([*self.profile_names, ""], dtype=object)[column]
            parts = zip((f"{name}_{axis}" for axis in "xyz"), column.T, strict=True)
            table.update({name: column} if column.ndim == 1 else parts)
        return table

    def measure(self, name: str) -> Table:
        """A measure over time: `time`, with `count` for a line or a pattern, or `density` and `speed` for an area.

        A link or a lift counts as a line.
        """
        return self._series(name, is_zone=False)

    def arrivals(self, zone: str) -> Table:
        """The `count` of those who have reached a goal's or a waypoint's zone, over `time`."""
        return self._series(zone, is_zone=True)

    def _series(self, name: str, is_zone: bool) -> Table:
        known = {own: columns for own, of_zone, columns in self._run.series() if of_zone == is_zone}
        if name not in known:
            kind = "zone" if is_zone else "measure"
            raise InputError(f"{name}: there is no such {kind}; the scene has {', '.join(known) or 'none'}")
        return Table(known[name])

    def arrows(self) -> Table:
        """A row for each arrow in the air or on the ground: `crowd`, `x`, `y`, `z`, `vx`, `vy`, `vz` and `landed`."""
        crowd, *numbers, landed = self._run.arrows().reshape(-1, 8).T
        places = dict(zip(("x", "y", "z", "vx", "vy", "vz"), numbers, strict=True))
        return Table({"crowd": crowd.astype(np.int64), **places, "landed": landed > 0})

    def map(self, name: str, level: str = "") -> Map:
        """One of "density", "peak_density", "force", "crowded_time", "wall_load" and "coverage".

        In a building it covers one level or straight link, by default the lowest level.
        """
        values, columns, (x, y), cell = self._run.map(name, as_name(level, "level"))
        return Map(values.reshape(-1, columns), (x, y), cell)

    def walkable_area(self, level: str | None = None) -> Any:
        """The floor less its obstacles, as a Shapely geometry. Walls without thickness are not in it.

        In a building it is that of one level, by default the lowest.
        """
        import shapely

        ground = json.loads(self._run.ground())
        levels = ground["levels"]
        if level is None and levels:
            level = min(levels, key=lambda name: self.get(f"levels.{name}.elevation"))
        if level is not None and level not in levels:
            raise InputError(f"{level}: there is no such level; the scene has {', '.join(levels) or 'none'}")
        polygons = [shapely.Polygon(rings[0], rings[1:]) for rings in levels.get(level, ground["walkable"])]
        return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)

    def record(self, fps: float = 10) -> Trajectories:
        """Keeps everyone's position and velocity from now on, about `fps` times in a simulated second."""
        if not 0 < fps < math.inf:
            raise InputError(f"fps: expected a number above 0, found {fps}")
        recording = Trajectories(self.steps, max(round(1 / (fps * self.time_step)), 1), self.time_step)
        recording._take(self._run)
        self._recordings.append(recording)
        return recording

    def result(self) -> dict[str, Any]:
        """The figures so far, as `throng run --json` prints them."""
        result: dict[str, Any] = json.loads(self._run.result())
        return result

    @property
    def hash(self) -> str:
        """Sixteen hexadecimal digits that follow from the whole state."""
        return self._run.hash()

    @property
    def backend(self) -> str:
        """Where it runs: "cpu" or "cuda"."""
        return "cpu" if self._gpu < 0 else "cuda"

    def _warn(self) -> None:
        for warning in self._run.warnings():
            if warning not in self._warned:
                self._warned[warning] = None
                warnings.warn(warning, SceneWarning, stacklevel=3)

    # Single particles

    def add(self, crowd: str, positions: ArrayLike, velocities: ArrayLike | None = None) -> NDArray[np.int64]:
        """Adds a particle to a crowd at each position, beyond the crowd's `count`, and returns their ids."""
        places = as_vectors(positions, "positions", self._dims)
        speeds = as_vectors((0, 0, 0) if velocities is None else velocities, "velocities", self._dims, len(places))
        ids = self._run.add(as_name(crowd, "crowd"), places, speeds)
        self._warn()
        return ids

    def remove(self, ids: ArrayLike) -> None:
        """Takes particles out of the scene. The result counts them as `removed`, and not as `exited`."""
        self._run.remove(as_ids(ids))

    def set_positions(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Moves particles at once. No measuring line counts the jump."""
        self._run.set_positions(as_ids(ids), as_vectors(positions, "positions", self._dims))
        self._warn()

    def set_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Gives particles these velocities, or one for all. A walker soon returns to its own: see `steer`."""
        chosen = as_ids(ids)
        self._run.set_velocities(chosen, as_vectors(velocities, "velocities", self._dims, len(chosen)))

    def set_goal(self, ids: ArrayLike, goal: Any) -> None:
        """Sends walkers straight to a goal, which takes the forms of `walk.goal`. `None` is their crowd's own."""
        self._run.set_goal(as_ids(ids), to_json(goal, "goal"))
        self._warn()

    def set_state(self, name: str, ids: ArrayLike, values: ArrayLike) -> None:
        """Sets a behaviour's state, such as "infection.stage", to these values or to one for all."""
        chosen, numbers = as_ids(ids), as_numbers(values, "values")
        if numbers.ndim > 1:
            raise InputError(f"values: expected one number for each id, found the shape {numbers.shape}")
        self._run.set_state(name, chosen, np.full(len(chosen), numbers) if numbers.ndim == 0 else numbers.copy())

    def steer(self, velocities: Any, ids: ArrayLike | None = None) -> None:
        """Gives particles the velocities that they are to want, until you change them.

        A walker takes its row for its heading and its free speed from its next decision on, and still heeds
        other people and walls. A row of NaN ends a particle's steering, and `None` ends that of all. Without
        `ids`, the rows are in the order of `self.ids`. A tensor on the simulation's GPU is read in place.
        """
        chosen = None if ids is None else as_ids(ids)
        if hasattr(velocities, "__dlpack_device__") and velocities.__dlpack_device__()[0] == DLPACK_CUDA:
            if self._gpu < 0:
                raise InputError("velocities: is on a GPU, and the simulation is on the CPU")
            # Their library makes that stream wait for the numbers, and the simulation waits for the stream.
            self._run.steer(_detached(velocities).__dlpack__(stream=DEFAULT_STREAM), chosen)
            return
        rows = as_numbers((math.nan,) * 3 if velocities is None else _detached(velocities), "velocities")
        count = len(chosen) if chosen is not None else len(self.ids) if rows.ndim == 1 else None
        vectors = as_vectors(rows, "velocities", self._dims, count)
        if np.isinf(vectors).any() or (self._dims == 2 and np.nan_to_num(vectors[:, 2]).any()):
            raise InputError("velocities: a row is infinite, or leaves the plane of a 2D world")
        self._run.steer(vectors, chosen)

    # Files and pictures

    def save(self, snapshot: FilePath) -> None:
        """Writes a snapshot, which holds the whole state and the scenario's files."""
        self._run.save(snapshot)

    def save_scene(self, file: FilePath) -> None:
        """Writes the scenario as JSON. What you have done to single particles is not part of it."""
        self._run.scene().save(file)

    def show(self) -> None:
        """Opens a copy of the run in Throng's window, and waits until that is closed."""
        with tempfile.TemporaryDirectory() as folder:
            self.save(snapshot := Path(folder) / "python.snapshot")
            arguments = command(f"--resume={snapshot}", "--paused", f"--backend={self.backend}", *behaviour_options())
            window = subprocess.run(arguments, stderr=subprocess.PIPE, text=True, errors="replace")
        if window.returncode != 0:
            raise Error(window.stderr.strip() or f"the window ended with the status {window.returncode}")

    def _repr_svg_(self) -> str:
        return plan_view(self._run)

    def __repr__(self) -> str:
        return f"<throng.Simulation at {self.time:g} s, with {len(self.ids):,} particles, on {self._run.device()}>"

    def __getstate__(self) -> dict[str, Any]:
        """Pickles and copies go by way of a snapshot."""
        with tempfile.NamedTemporaryFile() as file:
            self.save(file.name)
            processor = _processor(self.backend, self._threads, max(self._gpu, 0))
            return {"snapshot": Path(file.name).read_bytes(), "processor": processor, "progress": self.progress}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(state["snapshot"])
            self._adopt(_core.Run.resume(file.name, *state["processor"]), state["processor"][1], state["progress"])


def _detached(values: Any) -> Any:
    """PyTorch hands over no tensor that is part of a gradient's graph."""
    return values.detach() if hasattr(values, "detach") else values
