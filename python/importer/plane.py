"""Plane geometry in metres, on top of Shapely."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

Geometry = Any
Vector = NDArray[np.float64]


def parts_of(geometry: Geometry, dimension: int = 2) -> list[Geometry]:
    """Its polygons, or with a lower dimension its lines or points."""
    if hasattr(geometry, "geoms"):
        return [part for child in geometry.geoms for part in parts_of(child, dimension)]
    return [geometry] if not geometry.is_empty and shapely.get_dimensions(geometry) == dimension else []


def union(areas: Iterable[Geometry]) -> Geometry:
    return shapely.union_all(list(areas))


def grown(area: Geometry, distance: float) -> Geometry:
    return area.buffer(distance, join_style="mitre", cap_style="square", mitre_limit=2)


def without_gaps(area: Geometry, width: float) -> Geometry:
    return grown(grown(area, width / 2), -width / 2)


def without_slivers(area: Geometry, width: float) -> Geometry:
    return grown(grown(area, -width / 2), width / 2)


def filled(area: Geometry) -> Geometry:
    return union(shapely.Polygon(part.exterior) for part in parts_of(area))


def unit(vector: Vector) -> Vector:
    return vector / float(np.linalg.norm(vector))


def left_of(vector: Vector) -> Vector:
    return np.array([-vector[1], vector[0]])


@dataclass(frozen=True, eq=False)
class Edge:
    """A straight line between two points."""

    a: Vector
    b: Vector

    @property
    def middle(self) -> Vector:
        return (self.a + self.b) / 2

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.b - self.a))

    @property
    def normal(self) -> Vector:
        return left_of(unit(self.b - self.a))

    @property
    def shape(self) -> Geometry:
        return shapely.LineString([self.a, self.b])

    def moved(self, offset: Vector) -> "Edge":
        return Edge(self.a + offset, self.b + offset)

    def part(self, first: float, last: float) -> "Edge":
        """Between two shares of its length."""
        return Edge(self.a + first * (self.b - self.a), self.a + last * (self.b - self.a))

    def facing(self, point: Vector) -> "Edge":
        """With the point on its left, where its normal points."""
        return self if (point - self.middle) @ self.normal >= 0 else Edge(self.b, self.a)

    def strip(self, near: float, far: float, wider: float = 0) -> Geometry:
        """The rectangle between two distances along its normal."""
        side = wider * unit(self.b - self.a)
        a, b = self.a - side, self.b + side
        return shapely.Polygon(
            [a + near * self.normal, b + near * self.normal, b + far * self.normal, a + far * self.normal]
        )


def edges_of(geometry: Geometry) -> list[Edge]:
    """Those of its lines, or of its outline."""
    lines = parts_of(geometry.boundary if shapely.get_dimensions(geometry) == 2 else geometry, 1)
    chains = [shapely.get_coordinates(line) for line in lines]
    return [Edge(a, b) for chain in chains for a, b in zip(chain, chain[1:], strict=False) if (a != b).any()]


def sides_of(area: Geometry) -> list[Edge]:
    """The four of the smallest rectangle round it, in turn, which face inwards."""
    box = shapely.oriented_envelope(area)
    return [side.facing(centre_of(box)) for side in edges_of(box)]


def centre_of(geometry: Geometry) -> Vector:
    return np.array(geometry.centroid.coords[0])
