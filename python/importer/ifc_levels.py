"""Makes levels of an IFC model: where its floors are, what stands on them, and what joins them."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import shapely

from .bodies import Surface
from .draft import Draft, Level, Link, Place
from .ifc_model import Element, Model, Storey, label_of, whole_of
from .ifc_stairs import Flight, fewer_lines, is_landing, landing_between, ramp_flights, stair_flights, treads_of
from .plane import Edge, Geometry, filled, grown, left_of, parts_of, union, unit, without_gaps
from .refusal import Refusal

STEP = 0.22  # m; floors that differ by less are one level
STRIDE = 0.6  # m
SECTIONS = (0.41, 1.01, 1.51)  # m above the floor, at which a body is in the way
FRAME = 0.05  # m that a door's frame takes at each side
NARROWEST_DOOR = 0.65  # m; no frame is taken off below this
UNUSED = re.compile(r"roof|fdn|found|footing|fundament|dach$|toit|fondation|cubierta|cimenta|кровл|фундамент", re.I)


@dataclass(eq=False)
class Floor:
    """A level in the making."""

    level: Level
    storey: Storey | None
    slabs: Geometry
    spaces: list[tuple[Element, Geometry]] = field(default_factory=list)
    doors: list[Element] = field(default_factory=list)
    mouths: list[Edge] = field(default_factory=list)
    ways_out: list[tuple[str, Edge, Geometry]] = field(default_factory=list)


def read_ifc(file: Path, scale: float | None, draft: Draft) -> None:
    model = Model(file, scale, draft)
    draft.unit = model.unit
    surfaces = [surface for element in model.elements["floor"] for surface in element.body.surfaces()]
    surfaces += _missing_slabs(model, surfaces, draft)
    floors = _find_floors(model, surfaces, draft)
    if not floors:
        cause = "has no space and no door that stands on a slab, so no storey can be found"
        raise Refusal("; ".join([cause, *draft.all_notes()]))
    Stairs(floors, surfaces, draft).add_all(model.elements["stair"])
    for floor in list(floors):
        if not floor.doors and not floor.mouths and UNUSED.search(floor.level.name):
            draft.note("skipped storeys with no door and no stair, as roofs or foundations", floor.level.name)
            floors.remove(floor)
        else:
            _furnish(floor, model, draft)
            draft.levels.append(floor.level)
    _open_exits(floors, draft)
    if draft.doors:
        draft.notes.append(
            f"took {FRAME} m off each side of a door for its frame, down to a width of {NARROWEST_DOOR} m"
        )


def _missing_slabs(model: Model, surfaces: list[Surface], draft: Draft) -> list[Surface]:
    """Architects often leave the slabs to the engineer's model. Then a storey's spaces stand in for them."""
    by_height = defaultdict(list)
    for space in model.elements["room"]:
        by_height[round(space.body.bottom, 2)].append(space.body.footprint())
    missing = []
    for height, areas in by_height.items():
        spaces = union(areas)
        slabs = union(one.area for one in surfaces if abs(one.height - height) < 0.4)
        has_doors = any(abs(door.body.bottom - height) < STEP for door in model.elements["door"])
        if has_doors and spaces.intersection(slabs).area < 0.25 * spaces.area:
            draft.note("took the spaces for floor where the model has no slabs, voids too", f"at {height} m")
            missing += [Surface(height, part) for part in parts_of(without_gaps(spaces, 0.5))]
    return missing


def _find_floors(model: Model, surfaces: list[Surface], draft: Draft) -> list[Floor]:
    """There is a level wherever a space or a door stands on a slab."""
    index = shapely.STRtree([surface.area for surface in surfaces])

    def height_under(element: Element, area: Geometry) -> float | None:
        near = [surfaces[one] for one in index.query(area) if abs(surfaces[one].height - element.body.bottom) < 0.4]
        shares = [(surface.height, surface.area.intersection(area).area) for surface in near]
        most = max((share for _, share in shares), default=0)
        return max(height for height, share in shares if share > 0.5 * most) if most > 0.05 else None

    seeds: list[tuple[float, Element, Geometry]] = []
    for role in ("room", "door"):
        for element in model.elements[role]:
            area = element.body.footprint() if role == "room" else grown(_hull_of(element), 0.3)
            if (height := height_under(element, area)) is None:
                draft.note(f"skipped {role}s with no slab under them", element.label)
            else:
                seeds.append((height, element, area))

    floors: list[Floor] = []
    for height, element, area in sorted(seeds, key=lambda seed: -seed[2].area):
        floor = next((floor for floor in floors if abs(floor.level.elevation - height) < STEP), None)
        if floor is None:
            below = [storey for storey in model.storeys if storey.height < height + 0.5]
            storey = max(below, key=lambda storey: storey.height, default=None)
            slabs = union(surface.area for surface in surfaces if abs(surface.height - height) < STEP)
            floors.append(floor := Floor(Level(storey.name if storey else f"{height:.1f} m", height), storey, slabs))
        if element in model.elements["door"]:
            floor.doors.append(element)
        else:
            floor.spaces.append((element, area))
    return floors


class Stairs:
    """Joins the flights to the floors, and makes levels of their landings."""

    def __init__(self, floors: list[Floor], surfaces: list[Surface], draft: Draft) -> None:
        self._floors = floors
        self._surfaces = list(surfaces)
        self._draft = draft
        self._landings: list[Level] = []

    def add_all(self, elements: list[Element]) -> None:
        wholes = defaultdict(list)
        for element in elements:
            wholes[whole_of(element.entity)].append(element.body)
        flights = []
        for whole, bodies in wholes.items():
            treads = treads_of(bodies)
            found = ramp_flights(bodies) if "Ramp" in whole.is_a() else stair_flights(treads)
            for landing in filter(is_landing, treads):
                self._add_landing(landing)
            if not found:
                self._draft.note("skipped stairs and ramps in which no flight was found", label_of(whole))
            flights += [(label_of(whole), flight, len(found) > 1) for flight in found]
        self._add_missing_landings([(label, flight) for label, flight, _ in flights if len(flight.lines) > 2])
        for label, flight, has_others in sorted(flights, key=lambda entry: entry[1].foot):
            # The bearing at a flight's head looks like a lone step.
            if not self._add(flight) and not (has_others and flight.riser > 0 and len(flight.lines) == 2):
                self._draft.note("skipped flights with no floor at one end", f"{label} at {flight.foot:z.1f} m")

    def _add_landing(self, landing: Surface) -> None:
        self._surfaces.append(landing)
        for floor in self._floors_at(landing.height, STEP):
            floor.slabs = union([floor.slabs, landing.area])

    def _add_missing_landings(self, flights: list[tuple[str, Flight]]) -> None:
        """Where one flight ends in the air and the next begins beside it, the slab is in another model."""

        def is_in_the_air(mouth: Edge, height: float) -> bool:
            before = _floor_before(mouth)
            return not any(abs(one.height - height) < 0.5 and one.area.intersects(before) for one in self._surfaces)

        uppers = [flight for _, flight in flights if is_in_the_air(flight.lower_mouth, flight.foot)]
        for label, lower in flights:
            for upper in uppers:
                if (landing := landing_between(lower, upper)) and is_in_the_air(lower.upper_mouth, landing.height):
                    self._add_landing(landing)
                    self._draft.note("added landings that the model lacks", f"{label} at {landing.height:z.1f} m")

    def _floors_at(self, height: float, slack: float) -> list[Floor]:
        return [floor for floor in self._floors if abs(floor.level.elevation - height) < slack]

    def _add(self, flight: Flight) -> bool:
        lines = flight.lines
        lower = self._level_at(flight.lower_mouth, flight.foot, flight.foot)
        upper = self._level_at(flight.upper_mouth, flight.head, flight.head + flight.riser)
        if lower is None or upper is None or lower is upper:
            return lower is not None and lower is upper
        is_flush = flight.last_tread is not None and len(lines) > 2 and upper.elevation - flight.head < flight.riser / 2
        if is_flush:
            lines = lines[:-1]
            self._extend(upper, flight.last_tread)
        kind = "stair" if flight.riser > 0 else "ramp"
        keys = {"kind": kind} | ({"riser": round(flight.riser, 3)} if flight.riser > 0 else {})
        link = Link(f"{kind} {len(self._draft.links) + 1}", lower, upper, fewer_lines(lines), keys)
        self._draft.links.append(link)
        for level, mouth in link.mouths():
            for floor in (floor for floor in self._floors if floor.level is level):
                floor.mouths.append(mouth)
                # A stair that turns may miss its slab by a wedge, which people step over.
                joined = without_gaps(union([floor.slabs, mouth.strip(-0.1, 0)]), STRIDE)
                floor.slabs = union([floor.slabs, joined.intersection(mouth.strip(-2 * STRIDE, 0, STRIDE))])
        return True

    def _extend(self, level: Level, area: Geometry) -> None:
        level.floor = without_gaps(union([level.floor, area]), 0.2)
        for floor in (floor for floor in self._floors if floor.level is level):
            floor.slabs = union([floor.slabs, area])

    def _level_at(self, mouth: Edge, low: float, high: float) -> Level | None:
        """The one that lies before the mouth, nearest to that range of heights."""
        before = _floor_before(mouth)
        known = [(floor.level, floor.slabs) for floor in self._floors] + [(one, one.floor) for one in self._landings]
        misses = [
            (max(low - one.elevation, one.elevation - high), one) for one, area in known if area.intersects(before)
        ]
        miss, level = min(misses, key=lambda pair: pair[0], default=(np.inf, None))
        fitting = [one for one in self._surfaces if low - 0.1 < one.height < high + 0.1 and one.area.intersects(before)]
        if miss < 0.05 or (miss < 0.3 and not fitting):
            return level
        if not fitting:
            return None
        height = max(one.height for one in fitting)
        if floors := self._floors_at(height, STEP):
            return floors[0].level
        around = union(one.area for one in self._surfaces if abs(one.height - height) < 0.06)
        area = union(part for part in parts_of(without_gaps(around, 0.06)) if part.intersects(before))
        self._landings.append(landing := Level(f"landing {len(self._landings) + 1}", height, area))
        self._draft.levels.append(landing)
        return landing


def _floor_before(mouth: Edge) -> Geometry:
    return mouth.part(0.2, 0.8).strip(-0.5, -0.02)


def _hull_of(element: Element) -> Geometry:
    return shapely.multipoints(element.body.triangles[..., :2].reshape(-1, 2)).convex_hull


def _obstacles(model: Model, height: float) -> tuple[Geometry, Geometry]:
    """Walls and the like, and railings."""
    walls, railings = [], []
    for element in model.elements["wall"]:
        body = element.body
        if body.top < height + SECTIONS[0] or body.bottom > height + SECTIONS[-1]:
            continue
        if element.entity.is_a("IfcRailing"):
            railings.append(body.barrier(height + 0.1, height + 1.3))
        elif element.entity.is_a("IfcWindow"):
            walls.append(_hull_of(element))
        else:
            walls += [body.section(height + above) for above in SECTIONS if body.bottom < height + above < body.top]
    return without_gaps(union(walls), 0.06), without_gaps(union(railings), 0.2).simplify(0.015)


def _doorway(door: Element, model: Model, walls: Geometry) -> tuple[Edge, float]:
    """The line across its opening, in the middle of the wall, and half of the wall's thickness."""
    points = shapely.get_coordinates(_hull_of(door))
    along = unit(door.axis) if np.linalg.norm(door.axis) > 0.5 else np.array([1.0, 0.0])
    along = left_of(along) if np.ptp(points @ along) < min(0.5, np.ptp(points @ left_of(along))) else along
    extent, depths = points @ along, points @ left_of(along)
    given = (getattr(door.entity, "OverallWidth", None) or np.inf) * model.unit
    width = min(given, np.ptp(extent)) if given > 0.5 * np.ptp(extent) else np.ptp(extent)
    middle = (extent.min() + extent.max()) / 2 * along + (depths.min() + depths.max()) / 2 * left_of(along)
    line = Edge(middle - width / 2 * along, middle + width / 2 * along)
    # The wall is thinner than a door with its trim and handles. At a corner, one side runs into another wall.
    half = np.ptp(depths) / 2
    ranges = []
    for beside in (
        line.part(-0.15 / width, -0.1 / width),
        line.part(1 + 0.1 / width, 1 + 0.15 / width),
        line.part(0.4, 0.6),
    ):
        parts = [part for part in parts_of(walls.intersection(beside.strip(-1, 1))) if part.dwithin(beside.shape, half)]
        ranges += [(shapely.get_coordinates(parts) - middle) @ line.normal] if parts else []
    depths = min((one for one in ranges if np.ptp(one) < 1), key=np.ptp, default=np.array([-1, 1]) * min(half, 0.25))
    return line.moved((depths.min() + depths.max()) / 2 * line.normal), max(np.ptp(depths) / 2, 0.03)


def _furnish(floor: Floor, model: Model, draft: Draft) -> None:
    level = floor.level
    walls, railings = _obstacles(model, level.elevation)
    doorways = [(door, *_doorway(door, model, walls)) for door in floor.doors]
    shut = union([walls, *(line.strip(-half, half, 0.03) for _, line, half in doorways)])
    spaces = union(area for _, area in floor.spaces)
    indoors = filled(without_gaps(union([shut, spaces, *(mouth.strip(-0.3, 0) for mouth in floor.mouths)]), 0.3))
    slabs = without_gaps(
        union([floor.slabs, *(line.strip(-half - 0.3, half + 0.3) for _, line, half in doorways)]), 0.1
    )
    cells = parts_of(slabs.intersection(indoors).difference(union([shut, railings])))

    passages = []
    for door, line, half in doorways:
        share = min(FRAME, max(line.length - NARROWEST_DOOR, 0) / 2) / line.length
        line = line.part(share, 1 - share)
        sides = [shapely.Point(line.middle + sign * (half + 0.5) * line.normal) for sign in (1, -1)]
        outside = [not indoors.contains(side) for side in sides]
        if not any(outside) and door.is_external and not spaces.is_empty:
            outside = [not spaces.contains(side) for side in sides]
        name = door.entity.Name or "door"
        if sum(outside) == 1:
            outwards = line if outside[0] else Edge(line.b, line.a)
            floor.ways_out.append((name, outwards, outwards.strip(-half - 0.05, half + 0.5)))
        elif not all(outside):
            passages.append(line.strip(-half - 0.02, half + 0.02))
            draft.doors.append(Place(name, level, line.shape))

    mouths = [mouth.strip(-0.1, 0.02) for mouth in floor.mouths]
    used = union([grown(spaces, -0.05), *passages, *mouths, *(area for _, _, area in floor.ways_out)])
    level.floor = union([*(cell for cell in cells if cell.intersects(used)), *passages, *mouths])
    for element, area in floor.spaces:
        name = " ".join(dict.fromkeys(filter(None, (element.entity.Name, getattr(element.entity, "LongName", None)))))
        draft.rooms.append(Place(name or "room", level, area))
    if not floor.spaces:
        draft.note("took the parts between walls and doors for rooms, on storeys without spaces", level.name)
        draft.rooms += [
            Place(f"{level.name} room", level, one) for one in cells if one.area > 2 and one.intersects(used)
        ]


def _open_exits(floors: list[Floor], draft: Draft) -> None:
    """Outer doors are exits on the lowest storey that has any, and near the building's zero."""
    lowest = min((floor.level.elevation for floor in floors if floor.ways_out), default=0)
    for floor in floors:
        storey, height = floor.storey, floor.level.elevation
        is_ground = height < lowest + 1.6 or (
            storey is not None and abs(height - storey.height + storey.elevation) < 1.6
        )
        for name, line, passage in floor.ways_out:
            if is_ground:
                floor.level.floor = union([floor.level.floor, passage])
                draft.doors.append(Place(name, floor.level, line.shape))
                draft.exits.append(
                    Place(f"exit {len(draft.exits) + 1}", floor.level, passage.intersection(line.strip(0.1, 9, 1)))
                )
            else:
                draft.note("took outer doors above the ground for shut", f"{name} on {floor.level.name}")
