import csv
import html.parser
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import time
import unittest

from support import PROGRAM, ROOM, SHARED, ProgramTest, needs_shared

SMALL = {"crowds.a.count": 30}
NASTY = '=1+1 <script>alert("x")</script>, & co'
STUDY = {
    "scenario": "room.json",
    "set": SMALL,
    "variants": [{"name": "brisk"}, {"name": NASTY, "set": {"crowds.a.walk.speed": 0.7}}],
    "seeds": 6,
}
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self", "-n"]


class Page(html.parser.HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(file.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for key, value in attrs if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


class Studies(ProgramTest):
    def sweep(self, study, out="out", *options):
        return self.result("sweep", self.write("study.json", study), "--out", out, *options)

    def rows(self, out="out"):
        with open(self.folder / out / "results.csv", newline="") as file:
            return list(csv.DictReader(file))

    def runs(self, out="out"):
        return list(self.folder.glob(f"{out}/runs/*-*.json"))

    def test_the_folder_is_named_for_the_study_and_runs_can_be_cut_short(self):
        result = self.result("sweep", self.write("doors.json", STUDY), "--seeds", 1, "--duration", 1)
        self.assertEqual([case["sound"] for case in result["cases"]], [0, 0])
        self.assertTrue((self.folder / "doors-results/report.html").is_file())

    def test_equal_cases_share_their_runs_and_long_values_stay_apart(self):
        boxes = [{"polygon": [[0.0001 * k, 0.0001] for k in range(9)] + [[8, 0], [side, 8]]} for side in (2, 6)]
        twins = [{"name": "a"}, {"name": "b", "set": {"crowds.a.mass": 80}}]
        scene = ROOM | {"crowds": [ROOM["crowds"][0] | {"mass": 80}]}
        study = STUDY | {"scenario": scene, "variants": twins, "grid": {"crowds.a.spawn": boxes}, "seeds": 2}
        self.assertEqual(len(self.sweep(study)["verdicts"]), 2)
        self.assertEqual((len(self.rows()), len(self.runs())), (8, 4))
        self.assertIn("crowds.a.count = 30", Page(self.folder / "out/report.html").text)

    def test_results_are_those_of_single_runs_and_their_statistics_are_right(self):
        from scipy import stats

        result = self.sweep(STUDY)
        rows = self.rows()
        self.assertEqual([row["variant"] for row in rows], ["brisk"] * 6 + ["'" + NASTY] * 6)
        alone = self.result("run", "room.json", "--seed", 5, "--set", "crowds.a.count=30")
        self.assertEqual((rows[4]["hash"], float(rows[4]["egress_time"])), (alone["hash"], alone["egress_time"]))
        brisk, slow = ([float(row["egress_time"]) for row in half] for half in (rows[:6], rows[6:]))
        case = result["cases"][0]
        self.assertAlmostEqual(case["mean"], statistics.mean(brisk))
        self.assertAlmostEqual(case["margin"], stats.t.ppf(0.975, 5) * stats.sem(brisk), places=3)
        self.assertAlmostEqual(case["p95"], statistics.quantiles(brisk, n=20, method="inclusive")[-1])
        self.assertEqual(result["verdicts"][0]["better"], "brisk")
        said = re.search(r"interval (\S+) s to (\S+) s", result["verdicts"][0]["text"]).groups()
        for end, expected in zip(said, stats.ttest_rel(slow, brisk).confidence_interval(), strict=True):
            self.assertAlmostEqual(float(end), expected, delta=0.06)

        page = Page(self.folder / "out/report.html")
        self.assertIn(NASTY, page.text)
        self.assertNotIn("script", page.tags)
        self.assertGreaterEqual(sum(link.startswith("data:image/png") for link in page.links), 6)
        self.assertTrue(all(link.startswith("data:") for link in page.links))
        for words in ("Plan", "Egress", "Flow by exit", "Peak density", "Above 4 per m²", "Seeds 1 to 6", "Limits"):
            self.assertIn(words, page.text)

    def test_a_variant_with_stalled_or_failed_runs_is_never_the_better_one(self):
        door = {"doors.d": {"line": [[8, 3.4], [8, 4.6]]}, "world.stall_time": 5}
        study = STUDY | {
            "set": SMALL | door,
            "variants": [
                {"name": "sealed", "set": {"doors.d.open": False}},
                {"name": "slow", "set": {"crowds.a.walk.speed": 0.7}},
                {"name": "packed", "set": {"crowds.a.count": 5000}},
            ],
            "seeds": [7, 3],
        }
        result = json.loads(
            self.throng("sweep", self.write("s.json", study), "--out", "out", "--json", status=1).stdout
        )
        self.assertEqual(
            [(case["left_out"], case["mean"] is None) for case in result["cases"]], [(2, True), (0, False), (2, True)]
        )
        self.assertEqual(result["verdicts"][0]["better"], "slow")
        self.assertEqual([row["status"] for row in self.rows()[::2]], ["stalled", "emptied", "failed"])
        self.assertIn("asked for 5000", Page(self.folder / "out/report.html").text)

        # The quicker one needs its time, and under the second condition lacks it.
        quick = {"name": "quick", "set": {"duration": 35}}
        conditions = [{"name": "calm"}, {"name": "late", "set": {"crowds.a.walk.delay": 30}}]
        result = self.sweep(
            study | {"variants": [quick, study["variants"][1]], "conditions": conditions, "seeds": 4}, "two"
        )
        self.assertEqual([verdict["better"] for verdict in result["verdicts"]], [None, "slow"])

    def test_a_grid_finds_the_value_nearest_to_a_target(self):
        grid = {"crowds.a.walk.speed": [0.5, 1, 2]}
        compare = {"figure": "egress_time", "target": 10}
        study = {"scenario": "room.json", "set": {"crowds.a.spawn": {"points": [[1, 4]]}, "crowds.a.count": 1}}
        result = self.sweep(study | {"grid": grid, "compare": compare, "seeds": 3})
        self.assertEqual(result["verdicts"][0]["better"], "crowds.a.walk.speed = 1")
        self.assertEqual([row["crowds.a.walk.speed"] for row in self.rows()[::3]], ["0.5", "1", "2"])

    def kill_under_way(self, command, victim=lambda process: process.pid):
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while len(self.runs()) < 3:
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        os.kill(victim(process), signal.SIGKILL)
        process.wait()
        self.assertFalse((self.folder / "out/report.html").exists())

    def test_a_killed_study_goes_on_and_notices_changed_inputs(self):
        study = STUDY | {"seeds": 40}
        self.sweep(study, "whole")
        self.kill_under_way([PROGRAM, "sweep", "study.json", "--out", "out"])
        kept = {file: file.stat().st_mtime_ns for file in self.runs()}
        kept.popitem()[0].write_text('{"figures": ')
        self.assertIn(f"{len(kept)} were done before", self.throng("sweep", "study.json", "--out", "out").stderr)
        self.assertEqual({file: file.stat().st_mtime_ns for file in kept}, kept)
        self.assertEqual(self.rows(), self.rows("whole"))

        self.write("room.json", ROOM | {"world": ROOM["world"] | {"obstacles": [{"box": [[6, 3], [7, 5]]}]}})
        said = self.throng("sweep", "study.json", "--out", "out", "--seeds", 1).stderr
        self.assertIn('inputs of "brisk" have changed', said)
        self.assertNotEqual(self.rows()[0]["hash"], self.rows("whole")[0]["hash"])

    @unittest.skipUnless(shutil.which("mpirun"), "no mpirun")
    def test_ranks_give_the_same_results_and_a_killed_one_is_made_up_for(self):
        sweep = [PROGRAM, "sweep", self.write("study.json", STUDY | {"seeds": 30}), "--threads", "1", "--out"]
        subprocess.run([*MPIRUN, "1", *sweep, "one"], cwd=self.folder, check=True, capture_output=True)

        def a_rank(launcher):
            with open(f"/proc/{launcher.pid}/task/{launcher.pid}/children") as children:
                return int(children.read().split()[-1])

        self.kill_under_way([*MPIRUN, "3", *sweep, "out"], a_rank)
        done = subprocess.run(
            [*MPIRUN, "3", *sweep, "out"], cwd=self.folder, check=True, capture_output=True, text=True
        )
        self.assertEqual(sorted(re.findall(r"rank (\d): \d+ runs to do", done.stderr)), ["0", "1", "2"])
        self.assertEqual(self.rows(), self.rows("one"))

    def test_a_study_overwrites_and_removes_only_what_it_wrote(self):
        study = self.write("study.json", STUDY | {"seeds": 1})
        for number, name in enumerate(("results.csv", "report.html", "runs/index.json")):
            file = self.folder / f"{number}/{name}"
            file.parent.mkdir(parents=True)
            file.write_text('{"mine": 1}')
            said = self.throng("sweep", study, "--out", number, status=2).stderr
            self.assertIn(f"{name}: was not written by a study", said)
            self.assertEqual((file.read_text(), self.runs(number)), ('{"mine": 1}', []))

        self.throng("sweep", study, "--out", "out")
        table = self.folder / "out/results.csv"
        table.write_text(annotated := table.read_text() + "my notes\n")
        self.assertIn("changed since", self.throng("sweep", study, "--out", "out", "--seeds", 2, status=2).stderr)
        self.assertEqual(table.read_text(), annotated)
        table.unlink()
        self.throng("sweep", study, "--out", "out")
        # The first release left no receipts and no tables.
        shutil.rmtree(self.folder / "out/tables")
        for receipt in self.folder.glob("out/runs/*.written"):
            receipt.unlink()
        self.throng("sweep", study, "--out", "out", "--seeds", 2)
        self.assertEqual(len(self.rows()), 4)

    def test_a_rank_says_that_runs_are_missing_and_leaves_no_stale_results(self):
        self.sweep(STUDY | {"seeds": 1})

        def rank(index):
            launcher = {"PMI_RANK": str(index), "PMI_SIZE": "3"}
            return self.throng("sweep", "study.json", "--out", "out", "--seeds", 3, **launcher).stderr

        # Rank 0 has the first seed of each variant, and so nothing to do.
        self.assertIn("rank 0: 4 of 6 runs are still missing", rank(0))
        self.assertEqual([file.name for file in (self.folder / "out").iterdir()], ["runs"])
        for _ in range(2):
            self.assertIn("rank 1: 2 of 6 runs are still missing", rank(1))
        self.assertNotIn("still missing", rank(2))
        self.assertEqual(len(self.rows()), 6)

    def test_a_study_says_why_it_falls_back_to_the_cpu(self):
        sweep = ["sweep", self.write("study.json", STUDY), "--seeds", 1, "--duration", 1]
        self.assertRegex(self.throng(*sweep, CUDA_VISIBLE_DEVICES="").stderr, "running on the CPU: .*(CUDA|NVIDIA)")
        self.assertNotIn("CPU", self.throng(*sweep, "--backend", "cpu").stderr)

    def test_a_bad_study_gets_all_its_errors_before_any_run(self):
        bad = STUDY | {
            "variants": [{"name": "a", "set": {"crowds.a.mas": 1}}, {"name": "b", "set": {"crowds.a.mass": -1}}]
        }
        for study, causes in [
            (bad, ['a: crowds.a.mas: unknown key "mas"', "b: crowds.a.mass: -1 is outside"]),
            (STUDY | {"seeds": [1, 1], "varients": []}, ["different seeds", 'did you mean "variants"']),
            (STUDY | {"compare": "measures.dor.flow"}, ['did you mean "measures.door.flow"']),
            (STUDY | {"scenario": "gone.json"}, ["gone.json: cannot be read"]),
        ]:
            said = self.throng("sweep", self.write("s.json", study), "--out", "out", status=2).stderr
            for cause in causes:
                self.assertIn(cause, said)
        self.assertEqual(self.runs(), [])

    def test_the_report_says_which_cases_have_an_event(self):
        slowed = {"events": [{"at": 2, "set": "crowds.a.walk.speed", "to": 0.9}]}
        conditions = [{"name": "calm"}, {"name": "smoke", "set": slowed}]
        self.sweep({"scenario": "room.json", "set": SMALL, "conditions": conditions, "seeds": 2})
        report = Page(self.folder / "out/report.html").text
        self.assertIn("At 2 s, crowds.a.walk.speed becomes 0.9, in “smoke” only.", report)

    def test_a_run_and_the_verification_have_reports(self):
        result = self.result("run", "room.json", "--report", "run.html")
        self.assertEqual(result["hash"], self.result("run", "room.json")["hash"])
        self.assertIn(f"The egress time is {result['egress_time']:.1f} s", Page(self.folder / "run.html").text)
        self.throng("verify", "weidmann", "--seeds", 1, "--report", "verify.html")
        page = Page(self.folder / "verify.html")
        self.assertEqual(
            (page.tags.count("circle"), ", 0 failed." in page.text and "Of 9 figures: " in page.text), (10, True)
        )

    @needs_shared
    def test_measured_trajectories_give_the_published_figures(self):
        data = SHARED / "data/experiments"
        measured = json.loads((data / "measured.json").read_text())["gate-040"]
        scenario = {
            "world": {"plan": str(data / "gate-040.wkt")},
            "recordings": {"lab": str(data / "gate-040.trajectories.txt")},
            "measures": {"gate": {"line": [[-1, 0], [1, 0]]}, "queue": {"box": measured["area"], "during": "gate"}},
        }
        lab = self.result("check", self.write("gate.json", scenario))["recordings"]["lab"]
        self.assertEqual((lab["people"], lab["measures"]["gate"]["count"]), (75, 75))
        self.assertAlmostEqual(lab["measures"]["gate"]["flow"], measured["flow"], delta=0.02)
        self.assertAlmostEqual(lab["measures"]["queue"]["density"], measured["density"], delta=0.15)
        self.assertAlmostEqual(lab["measures"]["queue"]["speed"], measured["speed"], delta=0.01)

    def test_a_run_measures_as_its_own_recording_does(self):
        own = self.result("run", "room.json", "--trajectories", "own.txt")["measures"]
        again = self.result("check", "room.json", "--set", 'recordings.r={"file": "own.txt"}')["recordings"]["r"][
            "measures"
        ]
        self.assertEqual(again["door"]["count"], 120)
        self.assertAlmostEqual(again["door"]["flow"], own["door"]["flow"], delta=0.01)
        self.assertAlmostEqual(again["queue"]["density"], own["queue"]["density"], delta=0.02)
        (self.folder / "bare.txt").write_text("1 0 100 200\n1 1 110 200\n")
        self.assertIn(
            "set fps", self.throng("check", "room.json", "--set", 'recordings.r={"file": "bare.txt"}', status=2).stderr
        )
