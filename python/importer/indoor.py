"""Makes levels of features: OpenStreetMap's indoor data, GeoJSON with levels, or a drawing for each storey."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

import numpy as np
import shapely
import shapely.ops

from .draft import Draft, Level, Link, Place
from .drawn_stairs import flights_within, lines_along
from .features import WIDEST, Feature
from .plane import Geometry, filled, grown, parts_of, sides_of, union, without_gaps
from .refusal import Refusal
from .roles import layer_and_role

# In m, where the file does not say.
STOREY = 3.5
RISER = 0.16
LANDING = 1.2
WIDTHS = {"path": 2.5, "stair": 2.0, "escalator": 1.0, "door": 1.2, "entrance": 2.0}
SURROUNDINGS = 25  # m round the building, within which paths without a level are taken


def lay_out(features: list[Feature], storey_height: float | None, names: list[str], draft: Draft) -> None:
    by_role = defaultdict(list)
    for feature in features:
        by_role[draft.role_of(*layer_and_role(feature))].append(feature)
    draft.check_roles()
    by_role.pop("skip", None)
    indoors = [feature.shape for all in by_role.values() for feature in all if feature.levels]
    if not indoors:
        raise Refusal("has no floor, room or wall with a `level`")
    bounds = shapely.total_bounds(indoors)
    if (across := (bounds[2:] - bounds[:2]).max()) > WIDEST:
        raise Refusal(f"is {across:.0f} m across, and the limit is {WIDEST} m; if its unit is wrong, give --scale")

    near = shapely.STRtree(indoors)
    for role, all in by_role.items():
        for feature in [feature for feature in all if not feature.levels]:
            around = near.geometries[near.query(feature.shape, "dwithin", SURROUNDINGS)]
            feature.shape = feature.shape.intersection(union(shapely.buffer(around, SURROUNDINGS, 2)))
            feature.tags = feature.tags | {"level": "0", "throng:outdoors": "yes"}
            if not feature.shape.is_empty:
                draft.note(f"put on level 0 what has no level and lies within {SURROUNDINGS} m", feature.label)
        by_role[role] = [feature for feature in all if not feature.shape.is_empty]
    draft.storey_height = storey_height or _storey_height(by_role["stair"], draft)
    Layout(by_role, draft.storey_height, names, draft).finish()


def _storey_height(stairs: list[Feature], draft: Draft) -> float:
    counted = [(stair.number("step_count"), stair.levels[-1] - stair.levels[0]) for stair in stairs]
    heights = [RISER * steps / rise for steps, rise in counted if steps and rise > 0]
    height = round(max(median(heights), 2.5), 2) if heights else STOREY
    source = f", from the stairs' counts of steps at {RISER} m each" if heights else ""
    draft.notes.append(f"took a storey to be {height} m high{source}; --storey-height sets it")
    return height


class Layout:
    def __init__(self, by_role: dict[str, list[Feature]], storey_height: float, names: list[str], draft: Draft) -> None:
        self._features = by_role
        self._draft = draft
        ordinals = sorted({level for all in by_role.values() for feature in all for level in feature.levels})
        self._levels = {
            one: Level(names[int(one)] if names else f"level {one:g}", one * storey_height) for one in ordinals
        }
        self._paths: dict[Level, list[Geometry]] = defaultdict(list)
        """The middle lines of ways, which open the walls that they cross."""
        draft.levels += self._levels.values()

    def finish(self) -> None:
        slopes = [one for one in self._features["floor"] if self._is_ramp(one)] + self._features["stair"]
        for ordinal, level in self._levels.items():
            self._add_floor(
                level, {role: self._on(ordinal, role) for role in ("floor", "room", "obstacle", "wall", "stair")}
            )
        self._add_doors()
        for feature in slopes:
            if feature.shape.area > 0:
                self._add_well(feature)
            else:
                for line in parts_of(feature.shape, 1):
                    self._add_way(feature, line, [other.shape for other in slopes if other is not feature])
        for level in self._levels.values():
            walls = union(level.walls)
            crossings = parts_of(walls.intersection(union(self._paths[level])), 0)
            level.walls = parts_of(
                walls.difference(union(point.buffer(WIDTHS["entrance"] / 2) for point in crossings)), 1
            )
        self._add_exits()

    @staticmethod
    def _is_ramp(feature: Feature) -> bool:
        return (
            feature.shape.area == 0
            and feature.shape.length > 0
            and ";" in feature.tags["level"]
            and len(feature.levels) > 1
        )

    def _on(self, ordinal: float, role: str) -> list[Feature]:
        return [feature for feature in self._features[role] if ordinal in feature.levels]

    def _width_of(self, feature: Feature, kind: str) -> float:
        if width := feature.number("width"):
            return width
        self._draft.note(f"took a width of {WIDTHS[kind]} m for each {kind} that gives none", feature.label)
        return WIDTHS[kind]

    def _add_floor(self, level: Level, own: dict[str, list[Feature]]) -> None:
        areas = [part for one in own["floor"] + own["room"] for part in parts_of(one.shape)]
        for feature in (one for one in own["floor"] if not self._is_ramp(one)):
            for line in parts_of(feature.shape, 1):
                areas.append(line.buffer(self._width_of(feature, "path") / 2, quad_segs=2))
                self._paths[level].append(line)
        outlined = own["wall"] + [room for room in own["room"] if "indoor" in room.tags]
        level.walls = [
            one.shape.boundary if one.shape.area > 0 else one.shape for one in outlined if one.shape.length > 0
        ]
        level.walls += [line for one in own["obstacle"] for line in parts_of(one.shape, 1)]
        rooms = [(one.tags.get("name") or one.tags.get("ref") or one.label, one.shape) for one in own["room"]]
        if level.walls and not own["floor"] and not any("indoor" in room.tags for room in own["room"]):
            self._draft.note("took all within the outer walls for floor, on storeys that draw none", level.name)
            areas.append(_within(union([*level.walls, *(one.shape for one in own["stair"])])))
        # Rooms are often drawn to the faces of their walls.
        solid = [part for one in own["obstacle"] for part in parts_of(one.shape)]
        solid += [part for one in own["wall"] for part in parts_of(one.shape) if part.buffer(-0.3).is_empty]
        level.floor = without_gaps(union(areas), 0.1).difference(union(solid))
        open_areas = [
            one
            for one in own["floor"]
            if "throng:outdoors" not in one.tags
            and (not rooms or "indoor" in one.tags or "platform" in one.tags.values())
        ]
        rooms += [(one.tags.get("name") or f"{level.name} {one.label}", one.shape) for one in open_areas]
        rooms = [room for room in rooms if room[1].area > 0] or (
            [] if self._paths[level] else [(level.name, level.floor)]
        )
        self._draft.rooms += [Place(name, level, shape) for name, shape in rooms]

    def _add_doors(self) -> None:
        for role in ("door", "exit"):
            for feature in self._features[role]:
                if feature.shape.length == 0:
                    kind = "entrance" if role == "exit" or "entrance" in feature.tags else "door"
                    opening = feature.shape.buffer(self._width_of(feature, kind) / 2, quad_segs=2)
                elif role == "door":
                    opening = (
                        feature.shape.buffer(0.3, cap_style="flat")
                        if _is_straight(feature.shape)
                        else grown(feature.shape.convex_hull, 0.05)
                    )
                else:
                    continue
                for level in (self._levels[ordinal] for ordinal in feature.levels):
                    level.walls = parts_of(union(level.walls).difference(opening), 1)
                    if level.floor.intersects(opening):
                        level.floor = union([level.floor, opening])

    def _add_exits(self) -> None:
        exits = [(one, one.levels) for one in self._features["exit"]]
        if not exits:
            exits = [(one, [0.0]) for one in self._features["door"] if "entrance" in one.tags and 0 in one.levels]
        for feature, ordinals in exits:
            shape = feature.shape
            area = (
                shape
                if shape.area > 0
                else shape.buffer(0.3, cap_style="flat")
                if shape.length > 0
                else shape.buffer(1, 2)
            )
            for level in (self._levels[ordinal] for ordinal in ordinals):
                self._draft.exits.append(Place(f"exit {len(self._draft.exits) + 1}", level, area))

    def _storeys_of(self, feature: Feature) -> list[Level]:
        """One that is drawn on a single storey of a plan leads to the next."""
        ordinals = feature.levels
        if len(ordinals) == 1 and "highway" not in feature.tags:
            ordinals += [one for one in self._levels if one > ordinals[0]][:1]
        return [self._levels[ordinal] for ordinal in ordinals]

    def _add_well(self, feature: Feature) -> None:
        for outline in parts_of(feature.shape):
            if min(side.length for side in sides_of(outline)) < 0.6:
                continue  # a single tread
            for lower, upper in pairwise(self._storeys_of(feature)):
                if any(link.lower is lower and link.lines[0].shape.dwithin(outline, 0.1) for link in self._draft.links):
                    continue
                links, landings = flights_within(outline, lower, upper)
                shape = "dog-leg" if landings else "straight flight"
                self._draft.note(
                    f"guessed a {shape} and its direction, from a stair's outline", f"{feature.label} on {lower.name}"
                )
                self._draft.links += links
                self._draft.levels += landings

    def _add_way(self, feature: Feature, line: Geometry, others: list[Geometry]) -> None:
        """A stair, an escalator or a ramp, by its middle line."""
        storeys, tags = self._storeys_of(feature), feature.tags
        is_mapped = "highway" in tags
        if line.is_closed or (not is_mapped and any(one.area > 0 and one.intersects(line) for one in others)):
            return  # a tread or an arrow in an outline
        kind = (
            "escalator"
            if tags.get("conveying", "no") != "no"
            else "stair"
            if feature in self._features["stair"]
            else "path"
        )
        width = self._width_of(feature, kind)
        if len(storeys) == 1:
            if is_mapped:
                self._draft.note("took steps within one level for a level path", feature.label)
                storeys[0].floor = union([storeys[0].floor, line.buffer(width / 2, quad_segs=2)])
                self._paths[storeys[0]].append(line)
            return
        lower, upper = storeys[0], storeys[-1]
        rises = self._rises(feature, line, lower, upper)
        # Where two flights meet end to end, each gives a piece to the landing.
        ends = [LANDING / 2 if np.any(shapely.dwithin(others, end, 0.01)) else 0 for end in line.boundary.geoms]
        if is_mapped and line.length > 2 * LANDING:
            line = shapely.ops.substring(line, ends[0], line.length - ends[1])
        keys = {"kind": "ramp" if kind == "path" else kind}
        if kind == "escalator":
            forward = {"forward": True, "backward": False}.get(tags["conveying"])
            keys["runs"] = "stopped" if forward is None else "up" if forward == rises else "down"
            if forward is None:
                self._draft.note("stopped the escalators that give no direction", feature.label)
        link = Link(
            f"{keys['kind']} {feature.label.split()[-1]}",
            lower,
            upper,
            lines_along(line if rises else line.reverse(), width),
            keys,
        )
        self._draft.links.append(link)
        for level, mouth in link.mouths() if is_mapped else []:
            level.floor = union([level.floor, mouth.strip(-1.5, 0.5, 1)])

    def _rises(self, feature: Feature, line: Geometry, lower: Level, upper: Level) -> bool:
        """Whether the line is drawn from its foot. The paths that meet its ends are surer than `incline`."""
        first, last = shapely.Point(line.coords[0]), shapely.Point(line.coords[-1])

        def meets(level: Level, end: Geometry) -> int:
            return int(np.any(shapely.dwithin(self._paths[level], end, 0.01)))

        evidence = meets(lower, first) + meets(upper, last) - meets(lower, last) - meets(upper, first)
        incline = feature.tags.get("incline", "")
        if abs(evidence) == 2 or (evidence != 0 and not incline):
            return evidence > 0
        if not incline:
            self._draft.note("took a stair's line to be drawn from its foot", feature.label)
        return not incline.startswith(("down", "-"))


def _is_straight(shape: Geometry) -> bool:
    return bool(shape.area == 0 and shape.convex_hull.area < 0.01)


def _within(walls: Geometry) -> Geometry:
    """Gaps up to the width of a double door count as shut."""
    inside = grown(filled(grown(walls, 1.25)), -1.25)
    return inside if inside.area > 0.3 * walls.convex_hull.area else walls.convex_hull
