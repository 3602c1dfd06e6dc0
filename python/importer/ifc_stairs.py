"""Finds the flights and landings of stairs and ramps in their bodies. Their properties are too often wrong."""

from dataclasses import dataclass

import numpy as np
import shapely

from .bodies import Body, Surface, shadow_of
from .plane import (
    Edge,
    Geometry,
    centre_of,
    edges_of,
    filled,
    grown,
    left_of,
    parts_of,
    sides_of,
    union,
    unit,
    without_gaps,
    without_slivers,
)

LOWEST_RISER = 0.07  # m; faces that lie closer are one tread
HIGHEST_RISER = 0.3
USUAL_RISER = 0.17
LANDING = 0.72  # m; a tread that is this deep and wide is one


@dataclass
class Flight:
    lines: list[Edge]
    """From the foot to the head."""
    foot: float
    """The height of the floor that it should start from."""
    head: float
    """The height of its last tread, or of a ramp's end."""
    riser: float
    """0 for a ramp."""
    last_tread: Geometry = None

    @property
    def lower_mouth(self) -> Edge:
        """Its normal points into the flight, like that of the upper one."""
        return self.lines[0].facing(self.lines[1].middle)

    @property
    def upper_mouth(self) -> Edge:
        return self.lines[-1].facing(self.lines[-2].middle)


def treads_of(bodies: list[Body]) -> list[Surface]:
    """From the lowest up, without the tops of railings and stringers."""
    # Some programs turn a stair's faces either way. An underside is then known by the tread that covers it.
    return _treads_among(bodies, True) or _treads_among(bodies, False)


def _treads_among(bodies: list[Body], trusts_normals: bool) -> list[Surface]:
    treads: list[Surface] = []
    faces = sorted((face for body in bodies for face in body.surfaces(trusts_normals)), key=lambda face: face.height)
    for face in (face for face in faces if not _is_covered(face, faces)):
        for twin in [one for one in treads if _are_one_tread(one, face)]:
            treads.remove(twin)
            height = face.height if face.area.area > 0.2 * twin.area.area else twin.height
            face = Surface(height, without_gaps(union([twin.area, face.area]), 0.04))
        treads.append(face)
    return [
        Surface(tread.height, part.simplify(0.01))
        for tread in sorted(treads, key=lambda tread: tread.height)
        for part in parts_of(without_slivers(filled(tread.area), 0.06).intersection(filled(tread.area)))
        if part.area > 0.05 and not part.buffer(-0.06).is_empty
    ]


def _is_covered(face: Surface, faces: list[Surface]) -> bool:
    """Such as the raw step under its finish."""
    above = [
        one.area for one in faces if 0 < one.height - face.height < HIGHEST_RISER and one.area.intersects(face.area)
    ]
    return bool(union(above).intersection(face.area).area > 0.8 * face.area.area)


def _are_one_tread(lower: Surface, upper: Surface) -> bool:
    return upper.height - lower.height < LOWEST_RISER and lower.area.dwithin(upper.area, 0.02)


def is_landing(tread: Surface) -> bool:
    return not tread.area.buffer(-LANDING / 2).is_empty


def stair_flights(treads: list[Surface]) -> list[Flight]:
    def follows(upper: Surface, lower: Surface) -> bool:
        return LOWEST_RISER <= upper.height - lower.height <= HIGHEST_RISER and _nosing(lower, upper) is not None

    chains: list[list[Surface]] = []
    for tread in (tread for tread in treads if not is_landing(tread)):
        chain = next((chain for chain in chains if follows(tread, chain[-1])), None)
        if chain is None:
            chains.append([tread])
        else:
            chain.append(tread)

    flights = []
    for chain in chains:
        below = [one for one in treads if is_landing(one) and follows(chain[0], one)]
        above = [one for one in treads if is_landing(one) and follows(one, chain[-1])]
        steps = [*below[:1], *chain, *above[:1]]
        lines = [line for lower, upper in zip(steps, steps[1:], strict=False) if (line := _nosing(lower, upper))]
        riser = (steps[-1].height - steps[0].height) / len(lines) if lines else USUAL_RISER
        lines = lines or [max(sides_of(chain[0].area), key=lambda side: side.length)]
        if not below and len(steps) > 1:
            lines.insert(0, _opposite(chain[0], lines[0]))
        if not above:
            lines.append(_opposite(chain[-1], lines[-1]))
        flights.append(Flight(lines, chain[0].height - riser, chain[-1].height, riser, chain[-1].area))

    landings = [tread for tread in treads if is_landing(tread)]
    for lower, upper in ((lower, upper) for lower in landings for upper in landings if follows(upper, lower)):
        if line := _nosing(lower, upper):
            step = line.moved(0.25 * line.facing(centre_of(upper.area)).normal)
            flights.append(Flight([line, step], lower.height, upper.height, upper.height - lower.height))
    return flights


def landing_between(lower: Flight, upper: Flight) -> Surface | None:
    """The landing that would lead from one flight on to the other. It is as deep as they are wide."""
    mouths = lower.upper_mouth, upper.lower_mouth
    width = min(mouth.length for mouth in mouths)
    is_level = lower.head - 0.05 < upper.foot < lower.head + lower.riser + 0.05
    if not is_level or mouths[0].shape.distance(mouths[1].shape) > 2 * width:
        return None
    hull = union(mouth.strip(-width, 0) for mouth in mouths).convex_hull
    return Surface(upper.foot, hull.difference(union(mouth.strip(0, 3 * width) for mouth in mouths)))


def ramp_flights(bodies: list[Body]) -> list[Flight]:
    flights = []
    for body in bodies:
        slopes = np.hypot(body.normals[:, 0], body.normals[:, 1])
        sloping = (body.normals[:, 2] > 0.85) & (slopes > 0.03)
        triangles, normals = body.triangles[sloping], body.normals[sloping]
        kinds = np.unique(normals.round(2) + 0, axis=0, return_inverse=True)[1].ravel()
        for kind in set(kinds):
            corner, normal = triangles[kinds == kind][0, 0], normals[kinds == kind][0]
            up = -unit(normal[:2])
            for part in parts_of(without_slivers(shadow_of(triangles[kinds == kind]), 0.5)):
                points = shapely.get_coordinates(part)
                along, across = points @ up, points @ left_of(up)
                ends = [
                    Edge(at * up + across.max() * left_of(up), at * up + across.min() * left_of(up))
                    for at in (along.min(), along.max())
                ]
                foot, head = (corner[2] - (end.middle - corner[:2]) @ normal[:2] / normal[2] for end in ends)
                flights.append(Flight(ends, foot, head, 0))
    return flights


def fewer_lines(lines: list[Edge]) -> list[Edge]:
    """Keeps those where the flight begins or ends a turn, and enough between to follow it."""

    def turn(one: Edge, other: Edge) -> float:
        return float(np.degrees(np.arccos(min(abs(float(one.normal @ other.normal)), 1))))

    kept = [lines[0]]
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        if (turn(before, line) < 2) != (turn(line, after) < 2) or turn(kept[-1], after) > 50:
            kept.append(line)
    return [*kept, lines[-1]]


def _nosing(lower: Surface, upper: Surface) -> Edge | None:
    """The edge of the upper tread that one steps over."""
    gap = lower.area.distance(upper.area)
    if gap > 0.1:
        return None
    near = upper.area.boundary.intersection(grown(lower.area, gap + 0.02))
    edges = edges_of(shapely.line_merge(union(parts_of(near, 1))).simplify(0.015)) if near.length > 0 else []
    return max((edge for edge in edges if edge.length > 0.35), key=lambda edge: edge.length, default=None)


def _opposite(tread: Surface, line: Edge) -> Edge:
    """The tread's other long edge."""
    edges = [edge for edge in edges_of(tread.area.convex_hull.simplify(0.02)) if abs(edge.normal @ line.normal) > 0.6]

    def merit(edge: Edge) -> float:
        return min(edge.length, line.length) * abs(float((edge.middle - line.middle) @ line.normal))

    return max(edges or sides_of(tread.area), key=merit)
