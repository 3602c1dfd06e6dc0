"""throng import, on a house whose measures are known and on other people's models."""

import csv
import json
import math
import sys
import zipfile
from collections import defaultdict
from itertools import pairwise

import models
import shapely
from PIL import Image, ImageDraw
from support import SHARED, ProgramTest, needs_shared, slow


class Import(ProgramTest):
    def imported(self, *arguments, occupants=30):
        return self.result("import", *arguments, "--out", "out.json", "--occupants", occupants)

    def assert_empties(self, occupants=30):
        """Nobody goes through a wall of the plans or jumps to another height."""
        result = self.result("run", "out.json", "--trajectories", "paths.csv", "--fps", 5)
        self.assertEqual((result["status"], result["crowds"]["occupants"]["exited"]), ("emptied", occupants))
        walls = defaultdict(list)
        scene = json.loads((self.folder / "out.json").read_text())
        for level in scene["levels"].values():
            text = level["plan"].get("wkt") or (self.folder / level["plan"]["file"]).read_text()
            figures = shapely.from_wkt(text.splitlines())
            walls[level["elevation"]] += [one.boundary if one.area > 0 else one for one in figures]
        ends = [link[end]["line"] for link in scene["links"].values() for end in ("from", "to")]
        openings = shapely.union_all([shapely.LineString(line).buffer(0.55) for line in ends])
        paths, strides = defaultdict(list), defaultdict(list)
        for row in csv.DictReader((self.folder / "paths.csv").read_text().splitlines()):
            paths[row["id"]].append([float(row[axis]) for axis in "xyz"])
        for before, after in (pair for path in paths.values() for pair in pairwise(path)):
            self.assertLess(math.dist(before, after), 0.8)
            strides[before[2] if before[2] == after[2] else None].append([before[:2], after[:2]])
        for height, lines in walls.items():
            tree = shapely.STRtree([shapely.LineString(stride) for stride in strides[height]])
            self.assertEqual(len(tree.query(shapely.union_all(lines).difference(openings), "crosses")), 0)
        return result


class TheHouse(Import):
    def assert_is_the_house(self, found, store="store"):
        lower, upper = found["levels"].values()
        self.assertAlmostEqual(upper["elevation"] - lower["elevation"], models.RISE, 2)
        # Each loses the part of the stair's 6 m² that leaves no headroom.
        self.assertAlmostEqual(lower["area"], 92, delta=4)
        self.assertAlmostEqual(upper["area"], 92, delta=4)
        self.assertEqual((len(found["links"]), len(found["exits"]), len(found["rooms"])), (1, 1, 3))
        self.assertEqual(len(found["no_way_out"]), 1)
        self.assertIn(store, found["no_way_out"][0])
        self.assertIn(store, json.loads((self.folder / "out.json").read_text())["description"])
        link = json.loads((self.folder / "out.json").read_text())["links"][found["links"][0]]
        self.assertAlmostEqual(math.dist(*link["from"]["line"]), 1.2, delta=0.03)
        result = self.assert_empties()
        # The office has 66 of the 158 m² from which there is a way out.
        self.assertAlmostEqual(result["links"][found["links"][0]]["count"], 30 * 66 / 158, delta=6)

    def test_from_ifc_in_either_schema_and_unit(self):
        for seed, schema, millimetres in [(0, "IFC4", False), (1, "IFC2X3", True), (2, "IFC4", True)]:
            with self.subTest(seed):
                models.write_ifc(self.folder / "house.ifc", seed, schema, millimetres)
                found = self.imported("house.ifc")
                self.assertEqual(list(found["levels"]), ["Этаж 1", "Этаж 2"])
                self.assert_is_the_house(found)

    def test_from_a_model_that_leaves_a_slab_to_the_engineer(self):
        models.write_ifc(self.folder / "house.ifc", 6, slabs=False)
        found = self.imported("house.ifc")
        self.assertIn("no slabs", " ".join(found["notes"]))
        self.assert_is_the_house(found)

    def test_a_landing_that_is_left_to_the_engineer_is_added(self):
        for seed, turns in enumerate((0, 90, 180), 7):
            with self.subTest(turns):
                models.write_ifc(self.folder / "house.ifc", seed, turns=turns)
                found = self.imported("house.ifc")
                self.assertIn("added landings", " ".join(found["notes"]))
                self.assertEqual([level["elevation"] for level in found["levels"].values()], [0, 1.5, 3])
                self.assertEqual((len(found["links"]), len(found["no_way_out"])), (2, 1))
                self.assert_empties()

    def test_a_model_with_no_storey_is_refused_with_what_was_skipped(self):
        models.write_ifc(self.folder / "house.ifc")
        skips = "--role", "IfcSlab=skip", "--role", "IfcDoor=skip"
        error = self.throng("import", "house.ifc", "--out", "out.json", *skips, status=2).stderr
        self.assertRegex(error, "no storey can be found; skipped rooms with no slab under them: .*hall")

    def test_from_a_map(self):
        for seed, name, write in [(3, "house.osm", models.write_osm), (4, "house.geojson", models.write_geojson)]:
            with self.subTest(name):
                write(self.folder / name, seed)
                self.assert_is_the_house(self.imported(name, "--storey-height", 3))

    def test_a_feature_with_a_coordinate_that_is_no_number_is_named_and_skipped(self):
        models.write_geojson(self.folder / "house.geojson")
        document = json.loads((self.folder / "house.geojson").read_text())
        document["features"][2]["geometry"]["coordinates"][0][1][0] = math.nan
        found = self.imported(self.write("house.geojson", document))
        self.assertEqual(found["rooms"], ["hall", "office"])
        self.assertIn("skipped what cannot be read: feature 3", found["notes"])

    def test_from_a_drawing_of_each_storey(self):
        for seed in (0, 5):
            with self.subTest(seed):
                names = models.write_drawings(self.folder, seed)
                self.assert_is_the_house(self.imported(*names, "--storey-height", 3), store="Rooms")

    def test_from_a_picture_and_a_plan_which_have_no_exit(self):
        picture = Image.new("L", (140, 100))
        ImageDraw.Draw(picture).rectangle((10, 10, 129, 89), fill=255)
        picture.save(self.folder / "ground.png")
        picture.save(self.folder / "first.png")
        (self.folder / "a.wkt").write_text("POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0))")
        for files in (["ground.png", "first.png", "--scale", 0.1], ["a.wkt", "a.wkt"]):
            found = self.imported(*files)
            self.assertEqual([round(level["area"]) for level in found["levels"].values()], [96, 96])
            self.assertIn("found no exit", " ".join(found["notes"]))

    def test_a_role_replaces_the_guess(self):
        names = models.write_drawings(self.folder)
        self.assertEqual(self.imported(*names, "--role", "stairs=skip")["links"], [])
        error = self.throng("import", *names, "--out", "out.json", "--role", "Stares=skip", status=2).stderr
        self.assertIn("Stairs", error)

    def test_a_damaged_file_is_refused_and_overwrites_nothing(self):
        models.write_ifc(self.folder / "house.ifc")
        models.write_osm(self.folder / "house.osm")
        text = (self.folder / "house.ifc").read_text()
        with zipfile.ZipFile(self.folder / "house.ifczip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("house.ifc", text)
        solid = next(line for line in text.splitlines() if "IFCEXTRUDED" in line)
        (self.folder / "out.json").write_text("mine")
        for name, contents, cause in [
            ("half.ifc", text[: len(text) // 2].encode(), "cut short"),
            ("gap.ifc", text.replace(solid, "").encode(), "damaged"),
            ("empty.ifc", b"", "no IFC file"),
            ("half.ifczip", (self.folder / "house.ifczip").read_bytes()[:999], "damaged archive"),
            ("half.osm", (self.folder / "house.osm").read_bytes()[:300], "no whole OpenStreetMap file"),
        ]:
            (self.folder / name).write_bytes(contents)
            error = self.throng("import", name, "--out", "out.json", status=2).stderr
            self.assertRegex(error, f"{name}.*{cause}")
        self.assertEqual([path.read_text() for path in self.folder.glob("out*")], ["mine"])

    def test_a_missing_package_is_named_with_its_command(self):
        models.write_osm(self.folder / "house.osm")
        (self.folder / "bare").write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
        (self.folder / "bare").chmod(0o755)
        done = self.throng("import", "house.osm", "--out", "out.json", status=1, THRONG_PYTHON="./bare")
        self.assertIn("-m pip install ifcopenshell pyproj shapely", done.stderr)


@needs_shared
class RealModels(Import):
    def assert_storeys(self, name, areas, occupants):
        """`areas` are those of the storeys' spaces that have floor under them, by elevation."""
        found = self.imported(SHARED / "data/buildings" / name, occupants=occupants)
        storeys = [level for name, level in found["levels"].items() if not name.startswith("landing")]
        for level, (elevation, area) in zip(storeys, areas.items(), strict=True):
            self.assertAlmostEqual(level["elevation"], elevation, delta=0.2)
            self.assertAlmostEqual(level["area"], area, delta=0.15 * area)
        return found

    def test_the_duplex(self):
        self.assertEqual(len(self.assert_storeys("Duplex.ifczip", {0: 126, 3.1: 114}, 30)["links"]), 2)
        self.assert_empties()

    def test_the_house_with_a_spiral(self):
        self.assertEqual(self.assert_storeys("FZK-Haus.ifczip", {0: 101, 2.7: 91}, 30)["no_way_out"], [])
        self.assert_empties()

    @slow
    def test_the_institute(self):
        found = self.assert_storeys("Institute.ifczip", {-3: 452, 0: 456, 3: 442, 6: 442, 9: 476}, 150)
        self.assertEqual((len(found["links"]), len(found["levels"])), (4 * 3, 5 + 4 * 2))
        self.assert_empties(150)

    @slow
    def test_the_station(self):
        found = self.imported(SHARED / "data/buildings/massy-palaiseau.osm", occupants=100)
        self.assertEqual(list(found["levels"]), ["level -1", "level 0", "level 0.5", "level 1"])
        self.assert_empties(100)
