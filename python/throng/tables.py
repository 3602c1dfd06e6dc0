"""The forms in which numbers come back."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

DLPACK_CPU = 1
DLPACK_CUDA = 2
DEFAULT_STREAM = 1


class Table(dict[str, NDArray[Any]]):
    """Columns of one length, by their names."""

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`."""
        import pandas

        return pandas.DataFrame(dict(self))


@dataclass(frozen=True, eq=False)
class Map:
    """Values on square cells of the ground: `values[row, column]`, with rows from the lowest y up."""

    values: NDArray[np.float32]
    origin: tuple[float, float]
    """The lowest corner, in m."""
    cell: float
    """The side of a cell, in m."""

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top, as Matplotlib's `imshow` takes them with `origin="lower"`."""
        (x, y), (rows, columns) = self.origin, self.values.shape
        return x, x + columns * self.cell, y, y + rows * self.cell

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype) if copy else np.asarray(self.values, dtype=dtype)


class DeviceArray:
    """A copy of a column in the memory of the simulation's own processor.

    `torch.from_dlpack`, `cupy.from_dlpack` and the like take it over without another copy.
    """

    def __init__(self, column: _core.Column) -> None:
        self._column = column

    @property
    def shape(self) -> tuple[int, ...]:
        return (self._column.rows,) if self._column.width == 1 else (self._column.rows, self._column.width)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self._column.gpu < 0 else (DLPACK_CUDA, self._column.gpu)

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        # A consumer that passes -1 wants no wait in a stream, and would then work in its default one.
        self._column.use_in(DEFAULT_STREAM if stream is None or stream < 0 else stream)
        return self._column.dlpack().__dlpack__(**options)
