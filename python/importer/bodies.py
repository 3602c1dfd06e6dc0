"""What the triangles of a building's element mean for someone on foot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from .plane import Geometry, Vector, filled, grown, parts_of, union, without_gaps


@dataclass(eq=False)
class Surface:
    """A level face that one could stand on."""

    height: float
    area: Geometry


@dataclass(eq=False)
class Body:
    triangles: Vector
    """Their corners, in the shape (n, 3, 3)."""

    @cached_property
    def bottom(self) -> float:
        return float(self.triangles[..., 2].min())

    @cached_property
    def top(self) -> float:
        return float(self.triangles[..., 2].max())

    @cached_property
    def normals(self) -> Vector:
        corners = self.triangles
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        units: Vector = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
        # Some programs write a mirrored body inside out.
        volume = ((corners[:, 0] - corners.mean(axis=(0, 1))) * normals).sum()
        return -units if volume < -1e-9 else units

    def footprint(self) -> Geometry:
        return shadow_of(self.triangles[np.abs(self.normals[:, 2]) > 1e-3])

    def surfaces(self, trusts_normals: bool = True) -> list[Surface]:
        """Each connected face that looks up. One that is laid to a fall counts at its mean height."""
        steepest = 0.03  # rad
        upward = self.triangles[(self.normals if trusts_normals else np.abs(self.normals))[:, 2] > np.cos(steepest)]
        heights = upward[..., 2].mean(axis=1)
        order = np.argsort(heights)
        groups = np.split(order, np.flatnonzero(np.diff(heights[order]) > 0.01) + 1) if len(order) else []
        return [
            Surface(float(heights[group].mean()), part)
            for group in groups
            for part in parts_of(shadow_of(upward[group]))
        ]

    def section(self, height: float) -> Geometry:
        """A body that is not closed gives thin lines."""
        above = self.triangles[..., 2] > height
        cut = self.triangles[above.any(axis=1) & ~above.all(axis=1)]
        start, end = cut.reshape(-1, 3), np.roll(cut, -1, axis=1).reshape(-1, 3)
        crosses = (start[:, 2] > height) != (end[:, 2] > height)
        start, end = start[crosses], end[crosses]
        points = start[:, :2] + ((height - start[:, 2]) / (end[:, 2] - start[:, 2]))[:, None] * (end - start)[:, :2]
        lines = shapely.union_all(shapely.linestrings(points.reshape(-1, 2, 2)), grid_size=1e-4)
        inside = shapely.build_area(lines)
        return union([inside, grown(lines.difference(grown(inside, 1e-3)), 0.01)])

    def barrier(self, low: float, high: float) -> Geometry:
        """All of it that lies between two heights, seen from above. So a bare handrail is a barrier too."""
        heights = self.triangles[..., 2].mean(axis=1)
        hulls = shapely.convex_hull(shapely.multipoints(self.triangles[(heights > low) & (heights < high), :, :2]))
        # Railings have thousands of tiny triangles, which a coarse lattice makes alike.
        boxes = np.unique((shapely.bounds(hulls) / 0.03).round().reshape(-1, 4), axis=0, return_index=True)[1]
        return union(
            filled(part) if filled(part).area < 0.5 else part for part in parts_of(union(grown_all(hulls[boxes])))
        )


def grown_all(figures: Geometry) -> Geometry:
    return shapely.buffer(figures, 0.015, join_style="bevel", cap_style="square")


def shadow_of(triangles: Vector) -> Geometry:
    faces = shapely.polygons(triangles[..., :2]) if len(triangles) else np.array([shapely.Polygon()])
    return without_gaps(union(faces[shapely.area(faces) > 1e-9]), 2e-3).simplify(1e-3)
