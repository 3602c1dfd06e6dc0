"""Writes one small house as IFC, GeoJSON, OpenStreetMap and DXF, turned and mirrored by a seed.

Each of its two storeys is 12 × 8 m inside. A stair 1.2 m wide rises 3 m along x, and the exit is 1.3 m wide.
Upstairs, a wall at x = 9 shuts off a store that has no door.
"""

import json
import math
import random

RISE = 3.0
STAIR = (2.0, 0.0, 7.0, 1.2)


class Placing:
    def __init__(self, seed):
        dice = random.Random(seed)
        self.angle = dice.uniform(0, math.tau) if seed else 0
        self.mirror = -1 if seed % 2 else 1
        self.origin = (dice.uniform(-500, 500), dice.uniform(-500, 500)) if seed else (0, 0)

    def point(self, x, y):
        cosine, sine, y = math.cos(self.angle), math.sin(self.angle), self.mirror * y
        return [self.origin[0] + cosine * x - sine * y, self.origin[1] + sine * x + cosine * y]

    def ring(self, left, bottom, right, top):
        corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        return [self.point(*corner) for corner in corners]


def write_ifc(path, seed=0, schema="IFC4", millimetres=False, slabs=True, turns=None):
    """With `turns`, the stair has two flights and turns by 0, 90 or 180 degrees, on a landing that is left out."""
    import ifcopenshell.api as api
    import numpy as np

    at = Placing(seed)
    model = api.run("project.create_file", version=schema)
    if schema == "IFC2X3":
        person, firm = api.run("owner.add_person", model), api.run("owner.add_organisation", model)
        api.run("owner.add_person_and_organisation", model, person=person, organisation=firm)
        api.run("owner.add_application", model)
    api.run("root.create_entity", model, ifc_class="IfcProject", name="house")
    unit = api.run("unit.add_si_unit", model, unit_type="LENGTHUNIT", prefix="MILLI" if millimetres else None)
    api.run("unit.assign_unit", model, units=[unit])
    whole = api.run("context.add_context", model, context_type="Model")
    context = api.run(
        "context.add_context",
        model,
        context_type="Model",
        context_identifier="Body",
        target_view="MODEL_VIEW",
        parent=whole,
    )
    scale = 1000 if millimetres else 1

    def add(kind, name, *boxes):
        """Each box is left, bottom, right, top, and the heights of its foot and its head."""
        element = api.run("root.create_entity", model, ifc_class=kind, name=name)
        matrix = np.eye(4)
        matrix[:2, :2] = [[math.cos(at.angle), -math.sin(at.angle)], [math.sin(at.angle), math.cos(at.angle)]]
        matrix[:2, 3] = at.origin
        api.run("geometry.edit_object_placement", model, product=element, matrix=matrix)
        solids = []
        for *sides, low, high in boxes:
            ring = Placing(0).ring(*sides)
            points = [
                model.createIfcCartesianPoint((scale * x + 0.0, at.mirror * scale * y + 0.0)) for x, y in ring[:4]
            ]
            profile = model.createIfcArbitraryClosedProfileDef(
                "AREA", None, model.createIfcPolyline([*points, points[0]])
            )
            foot = model.createIfcAxis2Placement3D(model.createIfcCartesianPoint((0.0, 0.0, float(scale * low))))
            up = model.createIfcDirection((0.0, 0.0, 1.0))
            solids.append(model.createIfcExtrudedAreaSolid(profile, foot, up, scale * (high - low)))
        body = model.createIfcShapeRepresentation(context, "Body", "SweptSolid", solids)
        element.Representation = model.createIfcProductDefinitionShape(None, None, [body])

    for name, height in (("Этаж 1", 0.0), ("Этаж 2", RISE)):
        storey = api.run("root.create_entity", model, ifc_class="IfcBuildingStorey", name=name)
        storey.Elevation = scale * height
        span = (height, height + 2.8)
        add("IfcWall", "long", (-0.2, -0.2, 12.2, 0, *span), (-0.2, 8, 12.2, 8.2, *span))
        add("IfcWall", "east", (12, 0, 12.2, 8, *span))
    add("IfcWall", "west", (-0.2, 0, 0, 5, 0, 2.8), (-0.2, 6.3, 0, 8, 0, 2.8), (-0.2, 0, 0, 8, 2.1, RISE + 2.8))
    add("IfcDoor", "front door", (-0.13, 5, -0.07, 6.3, 0, 2.1))
    add("IfcWall", "store", (9, 0, 9.1, 8, RISE, RISE + 2.8))
    add("IfcSlab" if slabs else "IfcFooting", "ground", (-0.2, -0.2, 12.2, 8.2, -0.2, 0))
    slab = (RISE - 0.2, RISE)
    if turns is None:
        add("IfcSlab", "upper", (-0.2, 1.2, 12.2, 8.2, *slab), (-0.2, -0.2, 2, 1.2, *slab), (7, -0.2, 12.2, 1.2, *slab))
        steps = ((2 + step * 5 / 16, 0, 2 + (step + 1) * 5 / 16, 1.2, 0, (step + 1) * RISE / 17) for step in range(16))
        add("IfcStair", "stair", *steps)
    else:
        flights = {
            "lower": lambda near, far: (2 + near, 0, 2 + far, 1.2),
            0: lambda near, far: (5.2 + near, 0, 5.2 + far, 1.2),
            90: lambda near, far: (4, 1.2 + near, 5.2, 1.2 + far),
            180: lambda near, far: (4 - far, 1.4, 4 - near, 2.6),
        }
        for foot, flight in ((0, flights["lower"]), (RISE / 2, flights[turns])):
            steps = ((*flight(step / 4, (step + 1) / 4), foot, foot + (step + 1) * RISE / 18) for step in range(8))
            add("IfcStair", "flight", *steps)
        right, top = {0: (7.2, 1.2), 90: (5.2, 3.2), 180: (5.2, 2.6)}[turns]
        parts = (-0.2, top, 12.2, 8.2), (-0.2, -0.2, 2, top), (right, -0.2, 12.2, top)
        add("IfcSlab", "upper", *((*part, *slab) for part in parts))
    add("IfcSpace", "hall", (0, 0, 12, 8, 0, 2.8))
    add("IfcSpace", "office", (0, 0, 9, 8, RISE, RISE + 2.8))
    add("IfcSpace", "store", (9.1, 0, 12, 8, RISE, RISE + 2.8))
    model.write(str(path))


def degrees(point):
    """Near 48° north, where a degree is 74,625 m to the east and 111,190 m to the north."""
    return [2 + point[0] / 74625, 48 + point[1] / 111190]


def mapped(seed):
    """Each feature's points in degrees, and its tags."""
    at = Placing(seed)
    features = [
        (at.ring(0, 0, 12, 8), {"indoor": "room", "name": "hall", "level": "0"}),
        (at.ring(0, 0, 9, 8), {"indoor": "room", "name": "office", "level": "1"}),
        (at.ring(9, 0, 12, 8), {"indoor": "room", "name": "store", "level": "1"}),
        ([at.point(2, 2), at.point(7, 2)], {"highway": "steps", "level": "0;1", "incline": "up", "width": "1.2"}),
        ([at.point(0, 5.6)], {"entrance": "main", "level": "0", "width": "1.3"}),
    ]
    return [([degrees(point) for point in points], tags) for points, tags in features]


def write_geojson(path, seed=0):
    def geometry(points):
        kind, coordinates = {1: ("Point", points[0]), 2: ("LineString", points), 5: ("Polygon", [points])}[len(points)]
        return {"type": kind, "coordinates": coordinates}

    features = [{"type": "Feature", "properties": tags, "geometry": geometry(points)} for points, tags in mapped(seed)]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def write_osm(path, seed=0):
    numbers, text = {}, ""
    for points, tags in mapped(seed):
        inside = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        for lon, lat in (point for point in points if tuple(point) not in numbers):
            number = numbers[lon, lat] = len(numbers) + 1
            text += f'<node id="{number}" lon="{lon:.8f}" lat="{lat:.8f}">{inside if len(points) == 1 else ""}</node>\n'
        if len(points) > 1:
            nodes = "".join(f'<nd ref="{numbers[tuple(point)]}"/>' for point in points)
            text += f'<way id="{len(text)}">{nodes}{inside}</way>\n'
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n{text}</osm>\n')


def write_drawings(folder, seed=0):
    """In millimetres. Returns their names."""
    at = Placing(seed)
    walls = ("A-WALL", at.ring(0, 0, 12, 8))
    door = [at.point(0, 5), at.point(0, 6.3)]
    storeys = {
        "ground.dxf": [
            walls,
            ("Stairs", at.ring(2, 0, 7, 1.2)),
            ("Doors", door),
            ("Exits", door),
            ("Rooms", at.ring(0, 0, 12, 8)),
        ],
        "first.dxf": [
            walls,
            ("A-WALL", [at.point(9, 0), at.point(9, 8)]),
            ("Rooms", at.ring(0, 0, 9, 8)),
            ("Rooms", at.ring(9, 0, 12, 8)),
        ],
    }
    for name, figures in storeys.items():
        tags = "0 SECTION 2 HEADER 9 $INSUNITS 70 4 0 ENDSEC 0 SECTION 2 ENTITIES "
        for layer, points in figures:
            tags += f"0 LWPOLYLINE 8 {layer} 90 {len(points)} " + "".join(
                f"10 {1e3 * x} 20 {1e3 * y} " for x, y in points
            )
        (folder / name).write_text("\n".join([*tags.split(), "0", "ENDSEC", "0", "EOF", ""]))
    return list(storeys)
