"""From Python's values to those that the engine takes."""

import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Set, ValuesView
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

DEEPEST = 64


def to_json(value: object, path: str = "") -> str:
    """`path` is where the value goes in a scenario. It decides what a Shapely geometry stands for."""
    return json.dumps(plain(value, path))


def plain(value: object, path: str, depth: int = 0) -> Any:
    """The value with nothing in it but what JSON has."""
    if depth > DEEPEST:
        raise InputError(f"{path}: is nested too deeply, or holds itself")
    if isinstance(value, np.ndarray | np.generic):
        # A float32 would otherwise bring digits that nobody meant.
        value = (value.astype(str).astype(float) if value.dtype == np.float32 else value).tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{path}: expected a finite number, found {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "geom_type") and hasattr(value, "wkt"):
        return plain(_from_geometry(value, path), path, depth + 1)
    if isinstance(value, Mapping):
        return {str(key): plain(item, _below(path, key), depth + 1) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [plain(item, _below(path, index), depth + 1) for index, item in enumerate(value)]
    raise InputError(f"{path}: a scenario cannot hold a {type(value).__name__}")


def _below(path: str, key: object) -> str:
    return f"{path}.{key}" if path else str(key)


def _from_geometry(geometry: Any, path: str) -> object:
    if path.endswith(".plan"):
        # Shapely's numbers are metres, however small the plan is.
        return {"wkt": geometry.wkt, "coordinates": "metres"}
    if path.endswith(".plan.wkt"):
        return geometry.wkt
    kind = "nothing" if geometry.is_empty else geometry.geom_type
    if kind == "Point":
        return geometry.coords[0]
    if kind == "MultiPoint":
        return [point.coords[0] for point in geometry.geoms]
    if kind in ("LineString", "LinearRing"):
        is_whole_item = path.split(".")[-2:-1] in (["doors"], ["measures"])
        return {"line": list(geometry.coords)} if is_whole_item else list(geometry.coords)
    if kind == "Polygon" and not geometry.interiors:
        corners = [corner[:2] for corner in geometry.exterior.coords[:-1]]
        return corners if path.endswith(".polygon") else {"polygon": corners}
    kind = "Polygon with holes" if kind == "Polygon" else kind
    raise InputError(
        f"{path}: expected a point, a line or a polygon without holes, found {kind}; only a plan takes that"
    )


def _listed(values: Any) -> Any:
    """NumPy takes a set, a generator or a Shapely geometry for a single object."""
    if hasattr(values, "geom_type"):
        return _from_geometry(values, "points")
    return list(values) if isinstance(values, Iterator | Set | ValuesView) else values


def as_name(name: object, argument: str) -> str:
    if not isinstance(name, str):
        raise InputError(f"{argument}: expected a name, found {name!r}")
    return name


def as_numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        return np.asarray(_listed(values), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: expected numbers: {error}") from None


def as_ids(ids: ArrayLike) -> NDArray[np.int64]:
    array = np.atleast_1d(_listed(ids))
    if array.dtype == bool:
        raise InputError("ids: expected ids, found a mask: pass sim.ids[mask]")
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(f"ids: expected a list of whole numbers, found {array.dtype} in the shape {array.shape}")
    return np.ascontiguousarray(array, dtype=np.int64)


def as_vectors(values: ArrayLike, name: str, dims: int, rows: int | None = None) -> NDArray[np.float64]:
    """Rows of three numbers. A single vector stands for each of `rows`."""
    array = as_numbers(values, name)
    if array.size == 0:
        return np.zeros((0, 3))
    if array.ndim not in (1, 2) or not dims <= array.shape[-1] <= 3:
        wanted = "2 or 3" if dims == 2 else "3"
        raise InputError(f"{name}: expected rows of {wanted} numbers, found the shape {array.shape}")
    vectors = np.zeros((len(array) if array.ndim == 2 else 1 if rows is None else rows, 3))
    vectors[:, : array.shape[-1]] = array
    return vectors
