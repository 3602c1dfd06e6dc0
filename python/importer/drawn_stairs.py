"""Makes flights of a stair that is drawn only in plan: as its middle line, or as its outline."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from .draft import Level, Link
from .plane import Edge, Geometry, edges_of, left_of, sides_of, union, unit

USUAL_GRADIENT = 0.6


def lines_along(middle: Geometry, width: float) -> list[Edge]:
    """Across both ends and each bend."""
    legs = edges_of(middle.simplify(max(0.2, width / 4)))
    normals = [
        legs[0].normal,
        *(unit(a.normal + b.normal + 1e-6 * left_of(a.normal)) for a, b in pairwise(legs)),
        legs[-1].normal,
    ]
    halves = [
        width / 2 / max(float(normal @ leg.normal), 0.5) for normal, leg in zip(normals, [*legs, legs[-1]], strict=True)
    ]
    points = [*(leg.a for leg in legs), legs[-1].b]
    return [
        Edge(at + half * normal, at - half * normal) for at, half, normal in zip(points, halves, normals, strict=True)
    ]


def flights_within(outline: Geometry, lower: Level, upper: Level) -> tuple[list[Link], list[Level]]:
    """The straight flight or the dog-leg that people can best step on and off, with its landing."""
    rise = upper.elevation - lower.elevation
    walls = {level: union(level.walls) for level in (lower, upper)}

    def merit(choice: tuple[list[Link], list[Level]]) -> float:
        links = choice[0]
        run = sum(float(np.linalg.norm(link.lines[1].middle - link.lines[0].middle)) for link in links)
        mouths = [links[0].mouths()[0], links[-1].mouths()[1]]
        free = sum(_free_share(level.floor, walls[level], mouth) for level, mouth in mouths)
        return float(free - 0.5 * abs(np.log(rise / run / USUAL_GRADIENT)) - (9 if rise > 1.4 * run else 0))

    return max(_choices(outline, lower, upper), key=merit)


def _choices(outline: Geometry, lower: Level, upper: Level) -> Iterator[tuple[list[Link], list[Level]]]:
    sides = sides_of(outline)
    for side, next_side in zip(sides, [*sides[1:], sides[0]], strict=True):
        depth = next_side.length
        yield [Link("stair", lower, upper, [side, side.moved(depth * side.normal)], {"kind": "stair"})], []
        run = depth - side.length / 2
        if side.length > 1.4 and run > 0.5:
            for first, second in ((side.part(0, 0.49), side.part(0.51, 1)), (side.part(0.51, 1), side.part(0, 0.49))):
                landing = Level("landing", (lower.elevation + upper.elevation) / 2, side.strip(run, depth))
                links = [
                    Link("stair", lower, landing, [first, first.moved(run * side.normal)], {"kind": "stair"}),
                    Link("stair", landing, upper, [second.moved(run * side.normal), second], {"kind": "stair"}),
                ]
                yield links, [landing]


def _free_share(floor: Geometry, walls: Geometry, mouth: Edge) -> float:
    """Of the mouth's width, where one can step back from it."""
    starts = [mouth.part(0, share).b for share in (0.1, 0.3, 0.5, 0.7, 0.9)]
    steps = [shapely.LineString([start + 0.05 * mouth.normal, start - 0.7 * mouth.normal]) for start in starts]
    return float(
        np.mean(
            [floor.contains(shapely.Point(step.coords[1])) * (0.4 if walls.intersects(step) else 1) for step in steps]
        )
    )
