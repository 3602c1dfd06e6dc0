"""Where everyone was, frame by frame."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .tables import Table


class Trajectories:
    """The frames that a simulation has recorded. It grows as the simulation steps, until `stop`."""

    def __init__(self, first_step: int, interval: int, time_step: float) -> None:
        self.fps = 1 / (interval * time_step)
        """Frames in a simulated second. A frame is a whole number of steps, so it may not be what you asked for."""
        self.is_recording = True
        self._first_step = first_step
        self._interval = interval
        self._frames: list[dict[str, NDArray[Any]]] = []

    def __len__(self) -> int:
        return len(self._frames)

    def stop(self) -> None:
        """Records no further frames."""
        self.is_recording = False

    def table(self) -> Table:
        """A row for each particle in each frame: `frame`, `time`, `id`, `crowd`, `x`, `y`, `z`, `vx`, `vy` and `vz`."""
        return Table({name: np.concatenate([frame[name] for frame in self._frames]) for name in self._frames[0]})

    def to_pandas(self) -> Any:
        """That table as a `pandas.DataFrame`."""
        return self.table().to_pandas()

    def to_pedpy(self) -> Any:
        """A `pedpy.TrajectoryData`."""
        import pedpy

        return pedpy.TrajectoryData(data=self.to_pandas()[["id", "frame", "x", "y"]], frame_rate=self.fps)

    def _next_step(self) -> int:
        return self._first_step + len(self._frames) * self._interval

    def _take(self, run: _core.Run) -> None:
        if run.step() == self._next_step():
            particles = basic_columns(run)
            count = len(particles["id"])
            self._frames.append({"frame": np.full(count, len(self)), "time": np.full(count, run.time())} | particles)


def basic_columns(run: _core.Run) -> dict[str, NDArray[Any]]:
    """The id, the crowd's name, the position and the velocity of each living particle."""
    ids, crowds, positions, velocities = (
        run.column(name, False).numpy() for name in ("id", "crowd", "position", "velocity")
    )
    names = np.array(run.scene().crowd_names(), dtype=object)
    columns = [ids, names[crowds], *positions.T, *velocities.T]
    return dict(zip(("id", "crowd", "x", "y", "z", "vx", "vy", "vz"), columns, strict=True))
