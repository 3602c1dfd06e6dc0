"""A whole event: its scenario, its report, and the same from Python and in the window."""

import base64
import csv
import hashlib
import html.parser
import json
import os
import shutil
import statistics
import unittest

import numpy as np
from driver import Window
from package import OnTheGpu, PackageTest, throng
from support import ROOM, SHARED, ProgramTest, needs_shared

NASTY = "=1+1 <b>bar</b>"
FAIR = {
    "duration": 600,
    "world": {"min": [0, 0], "max": [30, 12], "walls": [[[24, 0], [24, 12]]], "alarm": 90},
    "doors": {"gate": {"line": [[24, 5], [24, 6.2]]}},
    "zones": {"out": {"box": [[24, 5], [25, 6.2]]}, "show": {"box": [[12, 0], [22, 12]]}},
    "services": {NASTY: {"servers": [[10, 3]], "time": 4, "queue": [[9, 3], [1, 3]]}},
    "crowds": [
        {
            "name": "guests",
            "count": 100,
            "mix": {"adult": 0.9, "elderly": 0.1},
            "spawn": {"box": [[0, 6], [4, 12]], "schedule": [[0, 0], [40, 1]]},
            "walk": {
                "route": [{"zones": NASTY, "chance": 0.1}, {"zones": "show", "wait": 1000}],
                "goal": "out",
                "premovement": 10,
            },
        }
    ],
    "criteria": {"in time": {"egress_time": 200}, "at once": {"egress_time": 30, "share": 0.95}},
}


class Report(html.parser.HTMLParser):
    """Its text, and the files that it holds."""

    def __init__(self, file):
        super().__init__()
        self.text, self.files, self.tags = "", {}, set()
        self.feed(file.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if name := dict(attrs).get("download"):
            self.files[name] = base64.b64decode(dict(attrs)["href"].partition(",")[2])

    def handle_data(self, data):
        self.text += data

    def table(self, name):
        return list(csv.DictReader(self.files[f"{name}.csv"].decode("utf-8-sig").splitlines()))


class Reports(ProgramTest):
    @needs_shared
    def test_the_contracts_way_in_runs_unchanged(self):
        result = self.result("run", SHARED / "contract/ingress.json")
        tickets = result["services"]["tickets"]
        self.assertEqual((result["status"], tickets["served"], result["warnings"]), ("emptied", 120, []))
        # Each desk has 40 turns of 6 s and 2 to 3.5 s of stepping up, and the last comes after a minute.
        self.assertTrue(39 * 8 - 90 < tickets["max_wait"] < 39 * 9.5 - 45, tickets)
        self.assertLess(tickets["mean_wait"], tickets["p95_wait"])
        self.assertAlmostEqual(result["zones"]["bar"]["count"], 36, delta=15)
        self.assertAlmostEqual(result["egress"]["premovement_time"], 31.3, delta=3)

    def test_a_reports_figures_are_those_of_the_trajectories_and_of_the_hand_methods(self):
        self.write("fair.json", FAIR)
        options = ["--report", "r.html", "--tables", "tables", "--trajectories", "t.csv", "--fps", 5]
        result = self.result("run", "fair.json", *options)
        with open(self.folder / "t.csv") as file:
            exits = sorted({row["id"]: float(row["time"]) - 90 for row in csv.DictReader(file)}.values())
        report = Report(self.folder / "r.html")
        (egress,) = report.table("egress")
        for column, time in (("95 % out, s", exits[94]), ("99 % out, s", exits[98]), ("All out, s", exits[99])):
            self.assertAlmostEqual(float(egress[column]), time, delta=0.4)
        parts = sum(float(egress[f"{part}, s"]) for part in ("Pre-movement", "Walking", "Queueing"))
        self.assertAlmostEqual(parts, statistics.mean(exits), delta=0.5)

        passed, failed = report.table("criteria")
        self.assertEqual((passed["Verdict"], failed["Verdict"]), ("pass", "FAIL"))
        self.assertAlmostEqual(float(passed["Margin"]), 200 - exits[99], delta=0.4)
        self.assertEqual([one["pass"] for one in result["criteria"].values()], [True, False])
        self.assertLess(report.text.index("The criteria are not met"), report.text.index("Answer"))
        self.assertIn(f"The egress time from the alarm is {result['egress']['time']:.1f} s", report.text)

        (gate,) = report.table("exits-and-stairs")
        by_hand = {"Width, m": 1.2, "People": 100, "SFPE, 1/s": 1.3 * 0.9, "Green Guide time, s": 100 / 1.64}
        for column, value in by_hand.items():
            self.assertAlmostEqual(float(gate[column]), value, delta=0.02 * value, msg=column)
        self.assertAlmostEqual(float(gate["Flow, 1/s"]), 80 / (exits[89] - exits[9]), delta=0.03)
        self.assertEqual(gate["Peak is above"], "SFPE")
        self.assertEqual(
            [(row["Profile"], float(row["People"])) for row in report.table("profiles")],
            [("adult", 90), ("elderly", 10)],
        )

        self.assertEqual(report.table("services")[0]["Service"], "'" + NASTY)
        self.assertFalse(report.tags & {"b", "script", "link"})
        digest = hashlib.sha256((self.folder / "fair.json").read_bytes()).hexdigest()
        self.assertEqual(report.table("inputs")[0]["SHA-256"], digest)
        tables = {name: held for name, held in report.files.items() if name.endswith(".csv")}
        self.assertEqual({file.name: file.read_bytes() for file in (self.folder / "tables").iterdir()}, tables)
        (self.folder / "again.json").write_bytes(report.files["scenario-1.json"])
        self.assertEqual(self.result("run", "again.json")["hash"], result["hash"])

    def test_a_study_adds_seeds_until_it_has_settled_and_judges_each_case(self):
        from scipy import stats

        study = {
            "scenario": FAIR | {"criteria": {"in time": {"egress_time": 70}}},
            "set": {"crowds.guests.count": 30},
            "variants": [{"name": "prompt"}, {"name": "late", "set": {"crowds.guests.walk.premovement": 60}}],
            "seeds": 2,
            "settle": 0.04,
        }
        done = self.throng("sweep", self.write("study.json", study), "--out", "out")
        with open(self.folder / "out/results.csv") as file:
            rows = list(csv.DictReader(file))
        self.assertGreater(len(rows), 4)
        for variant in ("prompt", "late"):
            times = [float(row["egress.time"]) for row in rows if row["variant"] == variant]
            self.assertLessEqual(stats.t.ppf(0.975, len(times) - 1) * stats.sem(times), 0.04 * statistics.mean(times))
        self.assertIn("The criteria are met in “prompt”. They are not met in “late”.", done.stdout)
        self.assertIn("egress time from the alarm", done.stdout)
        self.assertTrue((self.folder / "out/tables/settling.csv").is_file())

    def test_a_study_gives_the_highest_of_its_runs_and_lists_a_measured_door_on_the_way(self):
        fair = FAIR | {"measures": {"gate": {"line": [[24, 4], [24, 7]]}}}
        changes = {"zones.out.box": [[29.5, 2], [30, 10]], "crowds.guests.walk.route.0.chance": 0.3}
        self.throng("sweep", self.write("study.json", {"scenario": fair, "set": changes, "seeds": 6}), "--out", "out")
        with open(self.folder / "out/results.csv") as file:
            runs = list(csv.DictReader(file))
        report = Report(self.folder / "out/report.html")
        (_, door), (bar,) = report.table("exits-and-stairs"), report.table("services")
        for shown, figure in (
            (door["Peak, 1/s"], "measures.gate.peak_flow"),
            (bar["Longest, s"], f"services.{NASTY}.longest_wait"),
            (report.table("profiles")[0]["Longest queueing, s"], "profiles.adult.max_queueing_time"),
        ):
            values = [float(run[figure]) for run in runs]
            self.assertGreater(max(values), min(values))
            self.assertAlmostEqual(float(shown), max(values), 3)
        self.assertEqual((door["Exit or stair"], float(door["Width, m"])), ("gate (door)", 1.2))
        self.assertAlmostEqual(float(door["SFPE time, s"]), 100 / (1.3 * 0.9), 3)


class FromPython(PackageTest):
    def test_profiles_groups_and_services_are_read_and_set(self):
        sim = self.start(FAIR, set={"crowds.guests.groups": {"2": 1}})
        sim.run(until=45)
        table = sim.table("profile", "group", "free_speed")
        self.assertEqual(sim.profile_names, ["adult", "elderly"])
        self.assertEqual(list(table["profile"]).count("elderly"), 10)
        self.assertLessEqual(table["free_speed"][table["profile"] == "elderly"].max(), 1.4)
        self.assertEqual(set(np.unique(table["group"], return_counts=True)[1]), {2})
        with self.assertRaisesRegex(throng.InputError, "add up to 0.5"):
            sim.set("crowds.guests.mix", {"child": 0.5})
        sim.set("world.alarm", 50)
        result = sim.run()
        self.assertEqual((result["egress"]["start"], result["egress"]["out"]), (50, 100))
        self.assertEqual(set(self.start(ROOM).table("profile")["profile"]), {""})


class FromPythonOnTheGpu(OnTheGpu, FromPython):
    pass


@unittest.skipUnless(os.environ.get("DISPLAY") and shutil.which("xdotool"), "no display, or no xdotool")
class InTheWindow(ProgramTest):
    def test_a_venue_is_drawn_run_and_reported(self):
        guests = {"name": "guests", "count": 12, "spawn": {"box": [[0, 6], [4, 12]]}, "walk": {"goal": "out"}}
        bare = {key: FAIR[key] for key in ("duration", "doors", "zones")}
        self.write("site.json", bare | {"world": FAIR["world"] | {"alarm": 30}, "crowds": [guests]})
        window = Window(self.folder, "site.json", "--paused")
        self.addCleanup(window.close)

        def draw(tool, *points):
            window.click(f"tool {tool}")
            window.drag(*(window.at(*point) for point in points))
            window.settle()

        draw("Queue", (9, 3), (3, 3))
        draw("Queue", (3, 3), (3, 1))
        draw("Queue", (10, 4))
        draw("Stage", (14, 11.5), (20, 11.5))
        draw("1-way", (23, 5.6), (26, 5.6))
        draw("Smoke", (18, 0.5), (22, 3))
        for widget in ("add to mix", "choice child", "add to mix", "choice adult"):
            window.click(widget)
        window.screenshot("venue-crowds")
        for widget in ("Places tab", "Add a criterion", "criterion Egress time"):
            window.click(widget)
        scenario = window.settle()["scenario"]
        window.screenshot("venue-places")
        ((name, service),) = scenario["services"].items()
        np.testing.assert_allclose(service["queue"], [[9, 3], [3, 3], [3, 1]], atol=0.11)
        np.testing.assert_allclose(service["servers"], [[10, 3], [10, 4]], atol=0.11)
        self.assertEqual(scenario["crowds"][0]["walk"]["route"], [name])
        self.assertEqual(scenario["crowds"][0]["mix"], {"child": 0.5, "adult": 0.5})
        self.assertEqual(scenario["doors"]["gate"]["one_way"], [1, 0])
        self.assertIn("stage", scenario["zones"]["show"])
        self.assertEqual(scenario["zones"]["smoke"]["smoke"]["extinction"], 3)

        window.click("Plots tab")
        window.key("ctrl+t")
        window.click("study seeds")
        window.enter("3")
        window.screenshot("venue-study")
        window.click("Start")
        window.wait(lambda state: "All criteria are met" in str(state["notices"]))
        window.screenshot("venue-done")
        window.key("ctrl+s")
        window.wait(lambda state: "services" in json.loads((self.folder / "site.json").read_text()))
        with open(self.folder / "site-results/results.csv") as file:
            hashes = [row["hash"] for row in csv.DictReader(file)]
        self.assertEqual(hashes[2], self.result("run", "site.json", "--seed", 3)["hash"])
