"""A building as a reader has found it. The program checks it, finds the ways out and writes the scenario."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import shapely

from .plane import Edge, Geometry, parts_of, union, without_slivers
from .refusal import Refusal

DIGITS = 4


@dataclass(eq=False)
class Level:
    name: str
    elevation: float
    floor: Geometry = field(default_factory=shapely.Polygon)
    walls: list[Geometry] = field(default_factory=list)
    """Lines without thickness."""


@dataclass
class Link:
    name: str
    lower: Level
    upper: Level
    lines: list[Edge]
    """Across it, from its foot to its head."""
    keys: dict[str, Any]
    """Its other keys in the scenario."""

    def mouths(self) -> list[tuple[Level, Edge]]:
        """Each end's level and line. The line's normal points into the link."""
        foot, head = self.lines[0].facing(self.lines[1].middle), self.lines[-1].facing(self.lines[-2].middle)
        return [(self.lower, foot), (self.upper, head)]


@dataclass
class Place:
    name: str
    level: Level
    shape: Geometry


class Draft:
    def __init__(self, roles: dict[str, str]) -> None:
        self.levels: list[Level] = []
        self.links: list[Link] = []
        self.doors: list[Place] = []
        self.rooms: list[Place] = []
        self.exits: list[Place] = []
        self.notes: list[str] = []
        self.unit: float | None = None
        self.storey_height: float | None = None
        self._asked = {layer.casefold(): (layer, role) for layer, role in roles.items()}
        self._layers: dict[str, dict[str, Any]] = {}
        self._cases: dict[str, list[str]] = defaultdict(list)

    def role_of(self, layer: str, guess: str) -> str:
        """Counts one more thing on that layer, and returns the role that the user or else the guess gives it."""
        role = self._asked.get(layer.casefold(), (layer, guess))[1]
        self._layers.setdefault(layer, {"name": layer, "role": role, "count": 0})["count"] += 1
        return role

    def note(self, what: str, name: str) -> None:
        """Things of which the same is said share one note."""
        self._cases[what].append(name)

    def check_roles(self) -> None:
        for key, (layer, _) in self._asked.items():
            if key not in map(str.casefold, self._layers):
                raise Refusal(f'has no layer "{layer}"; it has {", ".join(sorted(self._layers))}')

    def to_json(self) -> dict[str, Any]:
        for level in self.levels:
            floor = union(part for part in parts_of(without_slivers(level.floor, 0.04)) if part.area > 0.1)
            level.floor = shapely.set_precision(floor.simplify(0.004), 10**-DIGITS)
        levels = sorted((level for level in self.levels if not level.floor.is_empty), key=lambda one: one.elevation)
        if not levels:
            raise Refusal("; ".join(["has no floor", *self.all_notes()]))
        links = [link for link in self.links if link.lower in levels and link.upper in levels]
        doors, rooms, exits = (
            [one for one in all if one.level in levels] for all in (self.doors, self.rooms, self.exits)
        )
        for things in ([*levels, *links], doors, [*exits, *rooms]):
            _make_names_unique(things)
        return {
            "levels": [{"name": one.name, "elevation": round(one.elevation, 3), "wkt": _plan(one)} for one in levels],
            "links": {link.name: _link(link) for link in links},
            "doors": {door.name: {"level": door.level.name, "line": _points(door.shape)} for door in doors},
            "rooms": [_place(room) for room in rooms],
            "exits": [_place(way_out) for way_out in exits],
            "layers": [self._layers[name] for name in sorted(self._layers)],
            "notes": self.all_notes(),
            "unit": self.unit,
            "storey_height": self.storey_height,
        }

    def all_notes(self) -> list[str]:
        most = 6
        cases = [
            f"{what}: {', '.join(names[:most])}" + (f" and {len(names) - most} more" if len(names) > most else "")
            for what, names in self._cases.items()
        ]
        return [*self.notes, *cases]


def _make_names_unique(things: list[Any]) -> None:
    taken: set[str] = set()
    numbers: dict[str, int] = {}
    for thing in things:
        # Half a surrogate pair is no text.
        thing.name = name = " ".join(thing.name.encode(errors="replace").decode().split()) or "unnamed"
        while thing.name in taken:
            numbers[name] = numbers.get(name, 1) + 1
            thing.name = f"{name} ({numbers[name]})"
        taken.add(thing.name)


def _points(geometry: Geometry) -> Any:
    return shapely.get_coordinates(geometry).round(DIGITS).tolist()


def _plan(level: Level) -> str:
    walls = parts_of(shapely.line_merge(union(level.walls)), 1) if level.walls else []
    figures = [*parts_of(level.floor), *(shapely.LineString(wall.coords) for wall in walls if wall.length > 0.02)]
    return "".join(shapely.to_wkt(figure, rounding_precision=DIGITS) + "\n" for figure in figures)


def _link(link: Link) -> dict[str, Any]:
    first, *via, last = (_points(line.shape) for line in link.lines)
    ends = {"from": {"level": link.lower.name, "line": first}, "to": {"level": link.upper.name, "line": last}}
    return link.keys | ends | ({"via": [{"line": line} for line in via]} if via else {})


def _place(place: Place) -> dict[str, str]:
    return {"name": place.name, "level": place.level.name, "wkt": shapely.to_wkt(place.shape, DIGITS)}
