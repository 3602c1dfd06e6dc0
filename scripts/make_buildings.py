#!/usr/bin/env python3
"""Writes the scenes in configs/ that have levels. All the buildings are invented."""

import math

from make_sites import Json, Point, box, rectangle, wkt, write


def level(elevation: float, rings: list[list[Point]]) -> Json:
    return {"elevation": round(elevation, 3), "plan": {"wkt": wkt(rings)}}


def end(name: str, a: Point, b: Point) -> Json:
    return {"level": name, "line": [[round(value, 2) for value in point] for point in (a, b)]}


def link(kind: str, start: Json, finish: Json, **keys: object) -> Json:
    return {"kind": kind, "from": start, "to": finish, **keys}


def tower(storeys: int, size: Point, wells: list[Point], people: int, stair: float, *, delayed: bool) -> Json:
    """An open floor round dog-leg stairs, each given by the lower left corner of its well."""
    height, run, wall, door = 3.8, 3.0, 0.2, stair - 0.2
    wide = 2 * stair + 0.2

    def ring(corners: list[Point]) -> str:
        return "(" + ", ".join(f"{round(x, 2):g} {round(y, 2):g}" for x, y in [*corners, corners[0]]) + ")"

    cores = [rectangle(x - wall, y - wall, wide + 2 * wall, 2 * stair + run + 2 * wall) for x, y in wells]
    inside = [rectangle(x, y, wide, stair) for x, y in wells]
    doorways = [rectangle(x + stair + 0.3, y - 0.3, door, 0.4) for x, y in wells]
    figures = ["POLYGON (" + ", ".join(map(ring, [rectangle(0, 0, size[0], size[1]), *cores])) + ")"]
    plan = "\n".join(figures + [f"POLYGON ({ring(corners)})" for corners in inside + doorways])

    levels: Json = {"ground": {"elevation": 0}}
    links: Json = {}
    for storey in range(1, storeys + 1):
        below, above, landing = (
            f"floor {storey - 1}" if storey > 1 else "ground",
            f"floor {storey}",
            f"landing {storey}",
        )
        levels[landing] = level(height * (storey - 0.5), [rectangle(x, y + stair + run, wide, stair) for x, y in wells])
        levels[above] = {"elevation": round(height * storey, 3)}
        for number, (x, y) in enumerate(wells, 1):
            near, far = y + stair, y + stair + run
            for half, left, (start, first), (finish, last) in (
                ("a", x, (below, near), (landing, far)),
                ("b", x + stair + 0.2, (landing, far), (above, near)),
            ):
                links[f"stair {number}, {storey}{half}"] = link(
                    "stair",
                    end(start, [left, first], [left + stair, first]),
                    end(finish, [left, last], [left + stair, last]),
                )
    front = 1.2 * len(wells)
    zones = {name: box(size[0] / 2 - front / 2, y, front, 0.3) for name, y in (("south", 0), ("north", size[1] - 0.3))}
    walk = {"goal": list(zones), **({"delay": {"min": 0, "max": 30}} if delayed else {})}
    crowds = [
        {"name": name, "count": people, "spawn": {"level": name}, "walk": walk}
        for name in levels
        if name.startswith("floor")
    ]
    return {"world": {"plan": {"wkt": plan}}, "levels": levels, "links": links, "zones": zones, "crowds": crowds}


def towers() -> None:
    small = tower(12, [36, 22], [[6, 8], [26.8, 8]], 110, 1.5, delayed=True)
    write(
        "tower",
        "Tower",
        "1,320 people leave twelve storeys by two stairs, and merge at every landing.",
        {"duration": 1500, **small, "view": {"speed": 5, "pitch": 18, "yaw": 25, "color_by": "speed"}},
        "Draw the storeys apart, or look at one alone.",
    )
    wells = [[x, y] for x in (8.0, 28.0, 48.0, 68.0) for y in (10.0, 42.0)]
    write(
        "bench/tower-100k",
        "A tower of 100,000",
        "100,000 people leave 100 storeys of 80 × 60 m by eight stairs.",
        {"duration": 600, **tower(100, [80, 60], wells, 1000, 2, delayed=False)},
    )


def station() -> None:
    """Two island platforms under a concourse. Each has a stair between two escalators, at both sides of it."""
    depth, run = 6.0, 10.4
    levels = {"concourse": level(0, [rectangle(-12, -12, 24, 52)])}
    links: Json = {}
    crowds: list[Json] = []
    zones: Json = {
        "south street": box(-4, -12, 8, 0.4) | {"level": "concourse"},
        "north street": box(-4, 39.6, 8, 0.4) | {"level": "concourse"},
    }
    streets = list(zones)
    for number, y in enumerate((0.0, 18.0), 1):
        name = f"platform {number}"
        levels[name] = level(-depth, [rectangle(-60, y, 120, 10)])
        for side, sign in (("west", -1), ("east", 1)):
            for part, low, width, keys in (
                ("up", 2.2, 1.0, {"runs": "up", "belt_speed": 0.65}),
                ("stair", 3.8, 2.4, {}),
                ("down", 6.8, 1.0, {"runs": "down", "belt_speed": 0.65}),
            ):
                foot, head = ([[sign * x, y + low], [sign * x, y + low + width]] for x in (12 + run, 12))
                links[f"{side} {part} {number}"] = link(
                    "escalator" if keys else "stair", end(name, *foot), end("concourse", *head), **keys
                )
        zones[f"train {number}"] = box(-55, y + 9.6, 110, 0.4) | {"level": name}
        crowds += [
            {
                "name": f"arriving {number}",
                "count": 600,
                "spawn": box(-58, y + 0.2, 116, 1.2) | {"level": name, "rate": 12, "start": 45 * (number - 1)},
                "walk": {"goal": {"zones": streets, "choose": "quickest"}},
            },
            {
                "name": f"departing {number}",
                "count": 150,
                "spawn": box(-11, 37 if number == 1 else -11, 6, 2) | {"level": "concourse", "rate": 1},
                "walk": {"goal": f"train {number}"},
            },
        ]
    write(
        "station",
        "Station",
        "Two trains empty onto their platforms, and people choose between the stairs and the escalators.",
        {
            "duration": 600,
            "levels": levels,
            "links": links,
            "zones": zones,
            "crowds": crowds,
            "view": {"speed": 3, "pitch": 24, "yaw": 35, "zoom": 1.5},
        },
        "Stop an escalator in the Places tab.",
    )


def arena() -> None:
    """An oval of two tiers. The lower one empties upwards and the upper one downwards, each to a concourse."""
    stands, pitch, outside = 24, (62.0, 44.0), 78.0

    def normal(stand: float) -> Point:
        angle = 2 * math.pi * stand / stands
        return [math.cos(angle), math.sin(angle)]

    def corner(stand: int, ring: float) -> Point:
        """Where the lines `ring` m behind the fronts of this stand and the one before it meet."""
        (a, b), (c, d) = normal(stand - 1), normal(stand)
        e, f = (math.hypot(pitch[0] * x, pitch[1] * y) + ring for x, y in ((a, b), (c, d)))
        return [(e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)]

    def edge(stand: int, ring: float) -> list[Point]:
        return [[round(value, 2) for value in corner(at, ring)] for at in (stand, stand + 1)]

    def across(stand: int, ring: float, width: float) -> list[Point]:
        """A line along the stand, on the normal through the middle of its concourse."""
        (x, y), (a, b) = normal(stand), edge(stand, 34)
        middle = [(a[0] + b[0]) / 2 + (ring - 34) * x, (a[1] + b[1]) / 2 + (ring - 34) * y]
        return [[middle[0] - at * y, middle[1] + at * x] for at in (-width / 2, width / 2)]

    def band(elevation: float, inner: float, outer: float) -> Json:
        rings = (
            ", ".join(f"{x:g} {y:g}" for x, y in (edge(stand, ring)[0] for stand in range(stands + 1)))
            for ring in (outer, inner)
        )
        return {"elevation": elevation, "plan": {"wkt": "POLYGON (" + ", ".join(f"({ring})" for ring in rings) + ")"}}

    levels = {
        "plaza": band(0, 46, outside),
        "lower concourse": band(9, 28.1, 38),
        "upper concourse": band(16, 30.5, 37.5),
    }
    links: Json = {}
    zones: Json = {}
    for stand in range(stands):
        number = stand + 1
        front, back = {"elevation": 0, "line": edge(stand, 0)}, {"elevation": 31, "line": edge(stand, 63.2)}
        foot, head = ([across(stand, ring, 12)[side] for ring in (30.5, 33.5)] for side in (0, 1))
        links |= {
            f"lower {number}": link("seating", front, end("lower concourse", *edge(stand, 28.1))),
            f"upper {number}": link("seating", end("upper concourse", *edge(stand, 37.5)), back),
            f"inner stair {number}": link("stair", end("lower concourse", *foot), end("upper concourse", *head)),
            f"outer stair {number}": link(
                "stair", end("plaza", *across(stand, 54, 6)), end("lower concourse", *across(stand, 38, 6))
            ),
        }
        gate = across(stand, outside - 2, 12) + across(stand, outside, 12)[::-1]
        zones[f"gate {number}"] = {
            "level": "plaza",
            "polygon": [[round(value, 2) for value in point] for point in gate],
        }
    walk = {"goal": list(zones), "delay": {"min": 0, "max": 30}}
    write(
        "arena",
        "Arena",
        "Over 50,000 spectators leave their seats in two tiers, by gangways, concourses and 48 stairs.",
        {
            "duration": 1500,
            "levels": levels,
            "links": links,
            "zones": zones,
            "crowds": [{"name": "spectators", "spawn": {"formation": "seats"}, "walk": walk}],
            "view": {"speed": 5, "pitch": 32, "zoom": 1.35},
        },
        "Zoom in on a gangway, and watch people rise from their seats.",
    )


if __name__ == "__main__":
    towers()
    station()
    arena()
