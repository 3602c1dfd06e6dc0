#!/usr/bin/env python3
"""Writes the scenes in configs/ that have too many parts to type. All the places are invented."""

import json
import math
import sys
from pathlib import Path

Json = dict[str, object]
Point = list[float]
CONFIGS = Path(__file__).resolve().parent.parent / "configs"


def box(left: float, bottom: float, width: float, height: float) -> Json:
    corners = [[left, bottom], [left + width, bottom + height]]
    return {"box": [[round(value, 2) for value in corner] for corner in corners]}


def wkt(rings: list[list[Point]]) -> str:
    """One polygon for each ring; Throng unites them."""
    texts = (", ".join(f"{round(x, 2):g} {round(y, 2):g}" for x, y in [*ring, ring[0]]) for ring in rings)
    return "GEOMETRYCOLLECTION (" + ", ".join(f"POLYGON (({text}))" for text in texts) + ")"


def rectangle(left: float, bottom: float, width: float, height: float) -> list[Point]:
    return [[left, bottom], [left + width, bottom], [left + width, bottom + height], [left, bottom + height]]


def layout(value: object, indent: str = "") -> str:
    """JSON with whatever is short on one line."""
    flat = json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if len(flat) + len(indent) < 110 or not isinstance(value, dict | list):
        return flat
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    return "[\n" + ",\n".join(inner + layout(item, inner) for item in value) + f"\n{indent}]"


def write(name: str, title: str, description: str, scene: Json, hint: str = "") -> None:
    maker = Path(sys.argv[0]).name
    whole = {"version": 1, "name": title, "description": description, **({"hint": hint} if hint else {}), **scene}
    (CONFIGS / f"{name}.json").write_text(f"// Made by scripts/{maker}.\n{layout(whole)}\n", "utf-8")


def site_with_exits(size: Point, exits: dict[str, tuple[str, float, float]]) -> tuple[str, Json, Json]:
    """A rectangle with a lane for each exit, given as side, start and width. Returns plan, zones and doors."""
    lane = 8
    rings = [rectangle(0, 0, size[0], size[1])]
    zones: Json = {}
    doors: Json = {}
    for name, (side, start, width) in exits.items():
        edge = {"south": 0, "west": 0, "north": size[1], "east": size[0]}[side]
        near, far = (-lane, -lane) if edge == 0 else (edge, edge + lane - 3)
        if side in ("south", "north"):
            rings.append(rectangle(start, near, width, lane))
            zones[name] = box(start, far, width, 3)
            doors[name] = {"line": [[start, edge], [start + width, edge]]}
        else:
            rings.append(rectangle(near, start, lane, width))
            zones[name] = box(far, start, 3, width)
            doors[name] = {"line": [[edge, start], [edge, start + width]]}
    return wkt(rings), zones, doors


def festival_exits(side: str, starts: tuple[float, float]) -> tuple[str, Json, Json]:
    """Three exits on each long side, and two on the given short one."""
    return site_with_exits(
        [340, 220],
        {
            "south 1": ("south", 45, 14),
            "south 2": ("south", 150, 16),
            "south 3": ("south", 265, 12),
            "north 1": ("north", 45, 14),
            "north 2": ("north", 150, 16),
            "north 3": ("north", 245, 12),
            "end 1": (side, starts[0], 14),
            "end 2": (side, starts[1], 14),
        },
    )


def festival_study() -> None:
    plan, zones, doors = festival_exits("west", (60, 146))
    moved: Json = {"world.plan.wkt": plan}
    for name in ("end 1", "end 2"):
        moved |= {f"zones.{name}": zones[name], f"doors.{name}": doors[name]}
    write(
        "studies/festival",
        "Where should the festival's end gates stand?",
        "80,000 people leave by eight gates of 110 m in all. Two of them can stand at either end of the site.",
        {
            "scenario": "festival",
            "assumptions": ["Everyone hears the announcement, and the streets take all who leave."],
            "variants": [
                {"name": "market end", "description": "The end gates stand in the east, behind the market."},
                {"name": "stage end", "description": "They stand in the west, beside the main stage.", "set": moved},
            ],
            "conditions": [
                {"name": "all gates open"},
                {"name": "one gate lost", "description": "The widest is shut.", "set": {"doors.south 2.open": False}},
            ],
            "seeds": 20,
        },
    )


def festival() -> None:
    plan, zones, doors = festival_exits("east", (55, 130))
    stages = [box(0, 80, 22, 60), box(300, 185, 40, 35), box(78, 103, 12, 14)]
    towers = [box(x, y, 3, 3) for x in (65, 115, 160) for y in (65, 152)]
    stalls = [box(200 + 11 * k, y, 7, 5) for k in range(11) for y in (22, 44, 84, 106)]
    bars = [box(72 + 12 * k, y, 8, 5) for k in range(6) for y in (8, 207)]
    toilets = [box(6, y + 6 * k, 9, 3) for k in range(7) for y in (12, 170)]
    tents = [{"circle": {"center": [200 + 17 * k, 140 + 7 * (k % 2)], "radius": 4}} for k in range(7)]
    trees = [{"circle": {"center": [182 + (k * 7) % 9, 14 + 10 * k], "radius": 1}} for k in range(20)]
    walk = {"goal": {"zones": list(zones), "choose": "quickest"}, "delay": {"min": 5, "max": 45}}
    arena = [[24, 60], [70, 25], [165, 25], [178, 110], [165, 195], [70, 195], [24, 160]]
    write(
        "festival",
        "Festival",
        "80,000 people leave a 340 × 220 m site by eight exits, weighing the queues.",
        {
            "duration": 1500,
            "world": {"plan": {"wkt": plan}, "obstacles": stages + towers + stalls + bars + toilets + tents + trees},
            "zones": zones,
            "doors": doors,
            "crowds": [
                {"name": "main stage", "count": 58000, "spawn": {"polygon": arena}, "walk": walk},
                {"name": "second stage", "count": 10000, "spawn": box(235, 155, 95, 60), "walk": walk},
                {"name": "market", "count": 12000, "spawn": box(192, 4, 144, 146), "walk": walk},
            ],
            "view": {"speed": 10, "target": [120, 105], "yaw": 55, "pitch": 24, "zoom": 1.7},
        },
        "Shut a gate in the Places tab, and see the queues shift. Press V for the plain view.",
    )


def entrance(name: str, left: float, fence: float, inwards: int) -> tuple[Json, Json, Json]:
    """Five lanes, each with a search and then turnstiles. Returns the services, the gates and where people appear."""
    services: Json = {}
    gates: Json = {}

    def at(x: float, before: float) -> Point:
        return [round(x, 2), fence - inwards * before]

    for lane in range(5):
        x = left + 6 + 12 * lane
        services[f"{name} search {lane + 1}"] = {
            "servers": [at(x + 1.1 * (k - 1.5), 27) for k in range(4)],
            "time": {"log_mean": 1.5, "log_deviation": 0.4},
            "queue": [at(x, 28), at(x, 52), at(x + 2, 52), at(x + 2, 32), at(x + 4, 32), at(x + 4, 52)],
        }
        services[f"{name} turnstiles {lane + 1}"] = {
            "servers": [at(x + (k - 2.5), 2) for k in range(6)],
            "time": 3,
            "queue": [at(x, 4), at(x, 22)],
        }
        gates[f"{name} gate {lane + 1}"] = {"line": [at(x - 3, 0), at(x + 3, 0)], "one_way": [0, inwards]}
    return services, gates, box(left, fence - 64 if inwards > 0 else fence + 58, 60, 6)


def festival_day() -> None:
    width, depth, hour = 420, 260, 3600
    exits: dict[str, tuple[str, float, float]] = {
        "west 1": ("west", 20, 16),
        "west 2": ("west", 224, 16),
        "south 1": ("south", 70, 18),
        "south 2": ("south", 150, 18),
        "north 1": ("north", 70, 18),
        "north 2": ("north", 150, 18),
        "east 1": ("east", 30, 16),
        "east 2": ("east", 214, 16),
    }
    plan, zones, doors = site_with_exits([width, depth], exits)
    goal = {"zones": list(zones), "choose": "quickest"}
    zones["main stage"] = box(24, 22, 176, 216) | {"stage": {"line": [[24, 95], [24, 165]], "depth": 60}}
    zones["second stage"] = box(280, 55, 122, 150) | {"stage": {"line": [[402, 110], [402, 150]], "depth": 40}}
    services: Json = {
        f"bar {k + 1}": {
            "servers": [[238 + 1.2 * (n - 2.5), 32 + 18 * k] for n in range(6)],
            "time": {"exponential": 12},
            "queue": [
                [238, 34 + 18 * k],
                [238, 37 + 18 * k],
                [222, 37 + 18 * k],
                [222, 39 + 18 * k],
                [254, 39 + 18 * k],
            ],
        }
        for k in range(11)
    }
    counters = [box(230, 28 + 18 * k, 16, 3) for k in range(11)]
    bars = {"zones": list(services), "chance": 0.12}
    walls: list[list[Point]] = []
    crowds: list[Json] = []
    yards: list[list[Point]] = []
    for name, left, fence, inwards in (
        ("A", 210, 0, 1),
        ("B", 290, 0, 1),
        ("C", 210, depth, -1),
        ("D", 290, depth, -1),
    ):
        own, gates, street = entrance(name, left, fence, inwards)
        services |= own
        doors |= gates
        yards.append(rectangle(left, fence - 64 if inwards > 0 else fence, 60, 64))
        walls.append([[left, fence], [left + 60, fence]])
        route = [
            {"zones": [service for service in own if "search" in service]},
            {"zones": [service for service in own if "turnstiles" in service]},
            bars,
            {"zones": "second stage", "chance": 0.35, "until": 3 * hour, "wait": {"min": 0, "max": 1500}},
            bars | {"chance": 0.08},
            {"zones": "main stage", "wait": 10 * hour},
        ]
        crowds.append(
            {
                "name": f"entrance {name}",
                "count": 20000,
                "mix": {"adult": 0.88, "elderly": 0.06, "child": 0.05, "impaired": 0.01},
                "groups": {"1": 0.3, "2": 0.4, "3": 0.15, "4": 0.15},
                "spawn": street | {"schedule": [[0, 0], [hour / 2, 0.12], [2 * hour, 0.8], [2.75 * hour, 1]]},
                "walk": {"route": route, "goal": goal, "premovement": {"log_mean": 3.6, "log_deviation": 0.4}},
            }
        )
    write(
        "festival-day",
        "A day at a festival",
        "80,000 people pass searches and turnstiles, go between two stages and the bars, and leave at an alarm.",
        {
            "duration": 6.5 * hour,
            "world": {
                "plan": {"wkt": f"GEOMETRYCOLLECTION ({plan}, {wkt(yards)})"},
                "obstacles": [box(0, 95, 23, 70), box(403, 110, 17, 40), *counters],
                "walls": walls,
                "alarm": 5.8 * hour,
            },
            "zones": zones,
            "doors": doors,
            "services": services,
            "crowds": crowds,
            "criteria": {
                "out in time": {"egress_time": 900},
                "no crush": {"density": 6, "duration": 60},
                "short waits": {"waiting_time": 900, "share": 0.95},
            },
            "view": {"speed": 120, "style": "plain"},
        },
        "Press Ctrl+T for the report, with a verdict on each criterion.",
    )


def stadium() -> None:
    sections = 16

    def at(turn: float, ring: float) -> Point:
        """A point `ring` metres behind the pitch's fence."""
        angle = 2 * math.pi * turn / sections
        return [round((58 + ring) * math.cos(angle), 2), round((40 + ring) * math.sin(angle), 2)]

    def arc(start: float, end: float, ring: float) -> list[Point]:
        return [at(start + (end - start) * k / 4, ring) for k in range(5)]

    walls: list[list[Point]] = []
    zones: Json = {}
    crowds: list[Json] = []
    for k in range(sections):
        walls += [[at(k, 0), at(k, 22)], arc(k - 0.43, k + 0.43, 22)]
        zones[f"steps {k + 1}"] = {
            "polygon": arc(k + 0.43, k + 0.57, 18) + arc(k + 0.57, k + 0.43, 22),
            "stairs": {"up": at(k + 0.5, 0)},
        }
    gates = [f"gate {k + 1}" for k in range(sections // 2)]
    rings = [[at(k / 4, 32) for k in range(4 * sections)]]
    for k, gate in enumerate(gates):
        rings.append([at(2 * k - 0.09, 30), at(2 * k - 0.09, 40), at(2 * k + 0.09, 40), at(2 * k + 0.09, 30)])
        zones[gate] = {"polygon": arc(2 * k - 0.09, 2 * k + 0.09, 37) + arc(2 * k + 0.09, 2 * k - 0.09, 40)}
    for k, stand in enumerate(["east", "north", "west", "south"]):
        turns = [4 * k - 2 + step / 4 for step in range(17)]
        crowds.append(
            {
                "name": f"{stand} stand",
                "count": 4500,
                "spawn": {"polygon": [at(t, 0) for t in turns] + [at(t, 21) for t in reversed(turns)]},
                "walk": {"goal": gates, "delay": {"min": 0, "max": 30}},
            }
        )
    pitch = {"polygon": [at(k / 4, 0) for k in range(4 * sections)]}
    write(
        "stadium",
        "Stadium",
        "18,000 people climb out of sixteen standing sections, and take the concourse to the nearest gate.",
        {
            "duration": 1500,
            "world": {"plan": {"wkt": wkt(rings)}, "obstacles": [pitch], "walls": walls},
            "zones": zones,
            "crowds": crowds,
            "view": {"speed": 5, "yaw": 20, "pitch": 32, "zoom": 1.2},
        },
        "In the View tab, paint the peak density on the ground.",
    )


def venue() -> None:
    sides = ("south", "north", "west", "east")
    exits = {f"{side} {k + 1}": (side, 70.0 + 160 * k, 20.0) for side in sides for k in range(5)}
    plan, zones, _ = site_with_exits([800, 800], exits)
    obstacles = [
        box(14 + 24.5 * x + 3 * (y % 3), 14 + 24.5 * y + 3 * (x % 2), 4 + x % 3, 3 + y % 4)
        for x in range(32)
        for y in range(32)
    ]
    write(
        "bench/venue-1m",
        "A venue of 1,000,000",
        "A million people leave an 800 m square with 1,024 obstacles by the nearest of 20 exits.",
        {
            "duration": 600,
            "world": {"plan": {"wkt": plan}, "obstacles": obstacles},
            "zones": zones,
            "crowds": [{"name": "people", "count": 1000000, "walk": {"goal": list(zones)}}],
        },
    )


def great_battle() -> None:
    # Two crowds of different teams start mingled on each field, so that all are engaged at once.
    crowds = [
        {
            "name": f"host {k + 1}",
            "count": 62500,
            "radius": 0.25,
            "spawn": box(10 + 260 * (k // 2 % 4), 10 + 260 * (k // 8), 250, 250),
            "fluid": {"rest_density": 2, "stiffness": 10, "viscosity": 0.5},
            "combat": {"team": ("west", "east")[k % 2], "aggression": 0.4 + k / 40, "damage": 12},
        }
        for k in range(16)
    ]
    write(
        "bench/battle-1m",
        "A battle of 1,000,000",
        "Sixteen crowds with contact, fluid and combat, all engaged.",
        {"duration": 60, "world": {"min": [0, 0], "max": [1050, 530]}, "crowds": crowds},
    )


if __name__ == "__main__":
    festival()
    festival_study()
    festival_day()
    stadium()
    venue()
    great_battle()
