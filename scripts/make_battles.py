#!/usr/bin/env python3
"""Writes the battles in configs/. All of them are invented."""

from make_sites import Json, Point, box, rectangle, wkt, write

COLORS = {
    "red": {"foot": "#e0564f", "archers": "#f0958c", "riders": "#f0a04c"},
    "blue": {"foot": "#4a90d9", "archers": "#9cc4ee", "riders": "#4cc9c9"},
}
BODIES: dict[str, Json] = {
    "foot": {"radius": 0.27},
    "archers": {"radius": 0.27},
    "riders": {"radius": 0.55, "mass": 550},
}
WEAPONS: dict[str, Json] = {
    "foot": {"damage": 12},
    "archers": {"damage": 6, "bow": {"speed": 42, "damage": 35}},
    "riders": {"speed": 8, "turning_radius": 6, "fight_radius": 1.6, "damage": 20, "health": 200},
}
SPACINGS = {"foot": 1, "archers": 1.2, "riders": 2}
NORTH, SOUTH, EAST, WEST = [0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [-1.0, 0.0]


def unit(name: str, arm: str, size: tuple[int, int], at: Point, facing: Point, *orders: Json, **more: Json) -> Json:
    """The name begins with the team's. `size` is files and ranks, and `more` adds keys to the crowd's sections."""
    team = name.split()[0]
    sections: dict[str, Json] = {
        "combat": {"team": team, **WEAPONS[arm]},
        "spawn": {"points": [at]},
        "formation": {"files": size[0], "spacing": SPACINGS[arm], "facing": facing},
    }
    crowd = {"name": name, "count": size[0] * size[1], "color": COLORS[team][arm], **BODIES[arm]}
    return crowd | {key: keys | more.get(key, {}) for key, keys in sections.items()} | {"orders": list(orders)}


def pitched_battle() -> None:
    def assault(side: str, x: float, start: float) -> Json:
        march: Json = {"at": start, "march": [[x, 92]], "speed": 1.8}
        return unit(
            f"red {side}",
            "foot",
            (36, 12),
            [x, 50],
            NORTH,
            march,
            {"when": {"arrived": True}, "charge": f"blue {side}"},
        )

    crowds = [
        assault("west", 95, 2),
        assault("centre", 140, 1),
        assault("east", 185, 2),
        unit(
            "red archers",
            "archers",
            (70, 3),
            [140, 33],
            NORTH,
            {"at": 2, "march": [[140, 50]]},
            {"when": {"arrived": True}, "shoot": "blue archers", "lob": True, "volleys": 7},
        ),
        unit(
            "red riders",
            "riders",
            (19, 5),
            [240, 40],
            NORTH,
            {"at": 14, "march": [[250, 90], [236, 116]], "speed": 5},
            {"when": {"arrived": True}, "charge": "blue east"},
            {"when": {"of": "blue east", "broken": 0.8}, "charge": "blue centre"},
            formation={"shape": "wedge"},
        ),
        unit("blue west", "foot", (38, 10), [95, 122], SOUTH),
        unit("blue centre", "foot", (40, 12), [140, 124], SOUTH),
        unit("blue east", "foot", (38, 9), [185, 122], SOUTH),
        unit(
            "blue archers",
            "archers",
            (70, 4),
            [140, 146],
            SOUTH,
            {"at": 4, "shoot": "red centre", "volleys": 3},
            {"when": {"of": "blue centre", "broken": 0.5}, "rout": True},
        ),
        unit(
            "blue riders",
            "riders",
            (14, 3),
            [40, 140],
            SOUTH,
            {"at": 30, "march": [[45, 80]], "speed": 5},
            {"when": {"arrived": True}, "charge": "red archers"},
        ),
        unit(
            "blue reserve",
            "foot",
            (24, 8),
            [105, 165],
            SOUTH,
            {"when": {"of": "blue east", "broken": 0.6}, "formation": "ring"},
        ),
    ]
    hills = {
        "ridge": {"center": [140, 150], "radius": 85, "height": 10},
        "knoll": {"center": [30, 150], "radius": 50, "height": 6},
        "rise": {"center": [235, 35], "radius": 60, "height": 5},
    }
    write(
        "pitched-battle",
        "Pitched battle",
        "Foot climb a ridge under arrows while riders go round its flank.",
        {
            "duration": 110,
            "world": {"min": [0, 0], "max": [280, 190], "terrain": {"hills": hills}},
            "crowds": crowds,
            "view": {
                "sun": {"azimuth": 235, "elevation": 27},
                "focal_length": 32,
                "keys": [
                    {"at": 0, "eye": [168, 70, 5], "target": [143, 52, 1]},
                    {"at": 14, "eye": [176, 88, 13], "target": [140, 76, 2]},
                    {"at": 30, "eye": [214, 78, 20], "target": [165, 110, 4]},
                    {"at": 46, "eye": [218, 103, 14], "target": [188, 120, 5]},
                    {"at": 80, "eye": [215, 60, 55], "target": [140, 118, 5]},
                ],
            },
        },
        "Drag to look around, or drag a cue and see who holds. G opens the gallery.",
    )


def siege() -> None:
    # The curtain wall is 4 m thick, with a gate of 5 m in its south side.
    curtain = [(60, 90, 37.5, 4), (102.5, 90, 37.5, 4), (60, 90, 4, 60), (136, 90, 4, 60), (60, 146, 80, 4)]
    walk = [rectangle(60, 90, 80, 4), *(rectangle(*side) for side in curtain[2:])]
    stairs = {
        name: {
            "kind": "stair",
            "from": {"level": "ground", "line": [[x, 106], [x + 3, 106]]},
            "to": {"level": "rampart", "line": [[x, 94], [x + 3, 94]]},
        }
        for name, x in (("west stair", 68), ("east stair", 129))
    }
    on_wall: Json = {"level": "rampart"}
    crowds = [
        unit(
            "red van",
            "foot",
            (26, 14),
            [100, 40],
            NORTH,
            {"at": 1, "march": [[100, 108]], "speed": 1.8},
            {"at": 42, "charge": "blue guard"},
            combat={"damage": 16},
        ),
        unit(
            "red second",
            "foot",
            (16, 8),
            [145, 25],
            NORTH,
            {"at": 25, "march": [[100, 55]]},
            {"at": 75, "charge": "blue east wall"},
        ),
        unit("red archers", "archers", (50, 3), [70, 15], NORTH, {"at": 3, "shoot": "yard", "lob": True, "volleys": 6}),
        unit("blue west wall", "archers", (26, 2), [80, 91.5], SOUTH, {"at": 5, "shoot": "red van"}, spawn=on_wall),
        unit("blue east wall", "archers", (26, 2), [120, 91.5], SOUTH, {"at": 6, "shoot": "red van"}, spawn=on_wall),
        unit("blue guard", "foot", (24, 6), [100, 122], SOUTH),
        unit(
            "blue household",
            "foot",
            (12, 5),
            [100, 136],
            SOUTH,
            {"when": {"of": "blue guard", "losses": 0.2}, "march": [[80, 132]], "formation": "ring"},
        ),
    ]
    write(
        "siege",
        "Siege",
        "A block narrows through a broken gate, and others climb to the rampart.",
        {
            "duration": 170,
            "world": {
                "min": [20, 0],
                "max": [180, 160],
                "obstacles": [box(*side) | {"level": "ground"} for side in curtain],
            },
            "levels": {
                "ground": {"elevation": 0, "wall_height": 6},
                "rampart": {"elevation": 6, "wall_height": 1, "plan": {"wkt": wkt(walk)}},
            },
            "links": stairs,
            "doors": {"gate": {"line": [[97.5, 90.5], [102.5, 90.5]], "open": False}},
            "zones": {"yard": box(80, 112, 40, 28)},
            "crowds": crowds,
            "events": [{"at": 34, "set": "doors.gate.open", "to": True}],
            "view": {
                "target": [100, 86, 3],
                "zoom": 5,
                "yaw": 32,
                "pitch": 24,
                "sun": {"azimuth": 250, "elevation": 33},
            },
        },
        "Drag the gate's cue to hold it longer.",
    )


def great_army() -> None:
    """Each field has two pairs of units in a melee, one of archers who shoot into it, and five on the march."""
    steady: Json = {"morale": 1000, "damage": 4}
    bow: Json = {"speed": 45, "reload": 8, "damage": 10}
    crowds = []
    for field in range(50):
        x, y = 40.0 + 420 * (field % 5), 35.0 + 150 * (field // 5)
        for pair, north in enumerate((0, 70)):
            red, blue = f"red {field} {pair}", f"blue {field} {pair}"
            crowds.append(unit(red, "foot", (50, 40), [x, y + north], EAST, {"charge": blue}, combat=steady))
            crowds.append(unit(blue, "foot", (50, 40), [x + 46, y + north], WEST, {"charge": red}, combat=steady))
        volleys: Json = {"shoot": f"red {field} 0", "lob": True, "spread": 8}
        crowds.append(
            unit(f"blue {field} bows", "archers", (50, 40), [x + 105, y], WEST, volleys, combat=steady | {"bow": bow})
        )
        for number, (east, north) in enumerate([(105, 70), (185, 0), (185, 70), (265, 0), (265, 70)]):
            march: Json = {"march": [[x + east + 85, y + north]]}
            crowds.append(unit(f"blue {field} column {number}", "foot", (50, 40), [x + east, y + north], EAST, march))
    write(
        "bench/army-1m",
        "An army of 1,000,000",
        "Of 500 units, half march and half fight, with 100,000 arrows in the air.",
        {"duration": 60, "world": {"min": [0, 0], "max": [2100, 1500]}, "crowds": crowds},
    )


if __name__ == "__main__":
    pitched_battle()
    siege()
    great_army()
