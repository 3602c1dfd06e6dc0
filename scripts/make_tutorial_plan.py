#!/usr/bin/env python3
"""Writes configs/tutorial/hall.dxf, the drawing that docs/tutorial.md starts from. The hall is invented.

Like an architect's drawing, it is in millimetres, its doorways are gaps in the walls, and most of its layers show
things that stop nobody.
"""

from pathlib import Path

Point = tuple[int, int]
Groups = list[tuple[int, str | int]]  # A DXF file is a list of group codes, each with a value.

PLAN = Path(__file__).resolve().parent.parent / "configs/tutorial/hall.dxf"
LENGTH, WIDTH, WALL = 20000, 12000, 300  # The hall's inside, from (0, 0), and the thickness of its walls.
MAIN_EXIT = (5100, 6900)  # In the east wall, from south to north.
SIDE_EXIT = (6000, 7200)  # In the south wall, from west to east.
COLOURS = {"A-WALL": 7, "A-COLS": 7, "A-STAGE": 3, "A-DOOR": 4, "A-FURN": 6, "A-GRID": 8, "A-DIMS": 1, "A-TEXT": 2}
MILLIMETRES = 4  # The code of that unit in $INSUNITS.


def position(point: Point, code: int = 10) -> Groups:
    return [(code, point[0]), (code + 10, point[1])]


def line(layer: str, start: Point, end: Point) -> Groups:
    return [(0, "LINE"), (8, layer), *position(start), *position(end, 11)]


def outline(layer: str, corners: list[Point]) -> Groups:
    groups: Groups = [(0, "POLYLINE"), (8, layer), (66, 1), (70, 1), *position((0, 0))]
    for corner in corners:
        groups += [(0, "VERTEX"), (8, layer), *position(corner)]
    return [*groups, (0, "SEQEND"), (8, layer)]


def rectangle(layer: str, left: int, bottom: int, width: int, height: int) -> Groups:
    right, top = left + width, bottom + height
    return outline(layer, [(left, bottom), (right, bottom), (right, top), (left, top)])


def circle(layer: str, centre: Point, radius: int) -> Groups:
    return [(0, "CIRCLE"), (8, layer), *position(centre), (40, radius)]


def text(layer: str, start: Point, words: str) -> Groups:
    return [(0, "TEXT"), (8, layer), *position(start), (40, 300), (1, words)]


def door_leaf(hinge: Point, tip: Point, first_angle: int) -> Groups:
    """An open leaf, and the quarter circle that it sweeps anticlockwise from `first_angle`."""
    radius = abs(tip[0] - hinge[0]) + abs(tip[1] - hinge[1])
    swing: Groups = [(0, "ARC"), (8, "A-DOOR"), *position(hinge), (40, radius)]
    return [*line("A-DOOR", hinge, tip), *swing, (50, first_angle), (51, first_angle + 90)]


def dimension(start: Point, end: Point, label_at: Point) -> Groups:
    groups = line("A-DIMS", start, end)
    for x, y in (start, end):
        groups += line("A-DIMS", (x - 120, y - 120), (x + 120, y + 120))
    return groups + text("A-DIMS", label_at, str(end[0] - start[0] + end[1] - start[1]))


def structure() -> Groups:
    """The two exits cut the wall into two pieces. The columns and the stage stand inside it."""
    east, north = LENGTH + WALL, WIDTH + WALL
    outer_face = [(east, MAIN_EXIT[1]), (east, north), (-WALL, north), (-WALL, -WALL), (SIDE_EXIT[0], -WALL)]
    inner_face = [(SIDE_EXIT[0], 0), (0, 0), (0, WIDTH), (LENGTH, WIDTH), (LENGTH, MAIN_EXIT[1])]
    groups = outline("A-WALL", outer_face + inner_face)
    outer_face = [(SIDE_EXIT[1], -WALL), (east, -WALL), (east, MAIN_EXIT[0])]
    inner_face = [(LENGTH, MAIN_EXIT[0]), (LENGTH, 0), (SIDE_EXIT[1], 0)]
    groups += outline("A-WALL", outer_face + inner_face)
    for x in (10000, 15000):
        for y in (3000, 9000):
            groups += rectangle("A-COLS", x - 200, y - 200, 400, 400)
    return groups + rectangle("A-STAGE", 0, 2000, 3500, 8000)


def doors() -> Groups:
    east = LENGTH + WALL
    main_leaf, side_leaf = (MAIN_EXIT[1] - MAIN_EXIT[0]) // 2, SIDE_EXIT[1] - SIDE_EXIT[0]
    return [
        *door_leaf((east, MAIN_EXIT[0]), (east + main_leaf, MAIN_EXIT[0]), 0),
        *door_leaf((east, MAIN_EXIT[1]), (east + main_leaf, MAIN_EXIT[1]), 270),
        *door_leaf((SIDE_EXIT[0], -WALL), (SIDE_EXIT[0], -WALL - side_leaf), 270),
    ]


def furniture() -> Groups:
    """The tables of a banquet, each with four chairs."""
    groups: Groups = []
    for x in (7500, 12500, 17500):
        for y in (2000, 6000, 10000):
            groups += circle("A-FURN", (x, y), 600)
            for dx, dy in ((900, 0), (0, 900), (-900, 0), (0, -900)):
                groups += rectangle("A-FURN", x + dx - 200, y + dy - 200, 400, 400)
    return groups


def annotations() -> Groups:
    groups: Groups = []
    for x in range(0, LENGTH + 1, 5000):
        groups += line("A-GRID", (x, -1000), (x, WIDTH + 1000))
    for y in (3000, 9000):
        groups += line("A-GRID", (-1000, y), (LENGTH + 1000, y))
    return [
        *groups,
        *dimension((0, WIDTH + 1500), (LENGTH, WIDTH + 1500), (9400, WIDTH + 1650)),
        *dimension((-1500, 0), (-1500, WIDTH), (-2900, 5850)),
        *dimension((LENGTH + 1700, MAIN_EXIT[0]), (LENGTH + 1700, MAIN_EXIT[1]), (LENGTH + 1900, 5850)),
        *dimension((SIDE_EXIT[0], -1900), (SIDE_EXIT[1], -1900), (6100, -2400)),
        *text("A-TEXT", (1100, 5850), "STAGE"),
        *text("A-TEXT", (LENGTH + 600, 7300), "MAIN EXIT"),
        *text("A-TEXT", (7500, -1100), "SIDE EXIT"),
    ]


def section(name: str, groups: Groups) -> Groups:
    return [(0, "SECTION"), (2, name), *groups, (0, "ENDSEC")]


def drawing() -> Groups:
    layers: Groups = [(0, "TABLE"), (2, "LAYER"), (70, len(COLOURS))]
    for name, colour in COLOURS.items():
        layers += [(0, "LAYER"), (2, name), (70, 0), (62, colour), (6, "CONTINUOUS")]
    return [
        *section("HEADER", [(9, "$ACADVER"), (1, "AC1009"), (9, "$INSUNITS"), (70, MILLIMETRES)]),
        *section("TABLES", [*layers, (0, "ENDTAB")]),
        *section("ENTITIES", structure() + doors() + furniture() + annotations()),
        (0, "EOF"),
    ]


if __name__ == "__main__":
    PLAN.parent.mkdir(exist_ok=True)
    PLAN.write_text("".join(f"{code:3}\n{value}\n" for code, value in drawing()))
