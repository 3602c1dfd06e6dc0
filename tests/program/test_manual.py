"""The tutorials and the examples are followed as a reader would follow them, and the manual's links lead somewhere.

On those pages, a `json` or `csv` block is a file, whose name ends the sentence above it. An `sh` block is run. A `text`
block quotes lines that the commands above it print, and "…" stands for the rest of a line.
"""

import csv
import html
import math
import os
import re
import statistics
import subprocess
import unittest

from PIL import Image, ImageChops, ImageStat
from support import PROGRAM, ROOT, ProgramTest

BLOCK = re.compile(r"^```(?P<kind>\w*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")
# The pages quote the CPU's figures. Their scenes are small, so on a busy computer one thread is far quicker than all.
READERS_SHELL = """throng() {
  [[ $1 == sweep ]] || set -- "$@" --threads 1
  "$THRONG" "$@" --backend cpu
}
"""
# The checkout stands in for this folder.
INSTALLED = "/usr/local/share/throng"


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(heading):
    return page("examples.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]


def numbers(text):
    return [float(number) for number in NUMBER.findall(text)]


def quotes(quoted, printed, tolerance):
    """Whether the words are the same, and each number is within that share of the printed one."""
    pattern = re.escape(" ".join(NUMBER.sub("#", quoted).split())).replace("…", ".*")
    if not re.fullmatch(pattern, " ".join(NUMBER.sub("#", printed).split())):
        return False
    pairs = zip(numbers(quoted), numbers(printed), strict=False)
    return all(math.isclose(*pair, rel_tol=tolerance) for pair in pairs)


class Reader(ProgramTest):
    def follow(self, text, tolerance=1e-3):
        """Saves the files, runs the commands and compares the quoted output. Returns all that was printed."""
        self.text = " ".join(text.split())
        outputs = []
        for block in BLOCK.finditer(text):
            if block["kind"] == "sh":
                outputs.append(self.shell(block["body"]))
            elif block["kind"] == "text":
                for quoted in block["body"].splitlines():
                    found = any(quotes(quoted, line, tolerance) for line in outputs[-1].splitlines())
                    self.assertTrue(found, f"the page quotes\n{quoted}\nbut the commands print\n{outputs[-1]}")
            else:
                name = re.search(r"`([\w.]+)`:\s*\Z", text[: block.start()])
                self.assertIsNotNone(name, f"the page does not name this file:\n{block['body']}")
                (self.folder / name[1]).write_text(block["body"], encoding="utf-8")
        return "".join(outputs)

    def shell(self, commands):
        variables = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", READERS_SHELL + commands.replace(INSTALLED, '"$CHECKOUT"')],
            cwd=self.folder,
            env=variables | {"THRONG": PROGRAM, "CHECKOUT": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        )
        self.assertEqual(done.returncode, 0, commands + done.stdout)
        return done.stdout

    def figures(self, pattern, text):
        """The numbers at each # of the pattern, where it first matches."""
        found = re.search(re.escape(pattern).replace(r"\#", f"({NUMBER.pattern})"), text)
        self.assertIsNotNone(found, pattern)
        return [float(number) for number in found.groups()]

    def assert_near(self, values, expected, share):
        for value, wanted in zip(values, expected, strict=True):
            self.assertAlmostEqual(value, wanted, delta=share * abs(wanted))

    def assert_states(self, pattern, *expected, share=2e-3):
        """The page that was followed has these words, with these numbers at each #."""
        self.assert_near(self.figures(pattern, self.text.replace("−", "-")), expected, share)

    def table(self, name):
        return list(csv.DictReader((self.folder / name).read_text(encoding="utf-8").splitlines()))


class Tutorials(Reader):
    def test_a_plan_becomes_a_report(self):
        # Another compiler's rounding makes a crowd's run another draw of chance.
        self.follow(page("tutorial.md"), tolerance=0.1)
        self.assert_shows("tutorial-plan.png", "plan/frame_000000.png")
        self.assert_shows("tutorial-run.png", "pictures/frame_000001.png")

        runs = self.table("exits/results.csv")
        self.assert_states("make # runs", len(runs))
        excesses = []
        for width in (1.2, 1.8):
            for condition, others in [("all exits open", 1.8 + 1.2), ("main exit blocked", 1.2)]:
                case = [run for run in runs if (run["variant"], run["condition"]) == (f"{width} m wide", condition)]
                times = [float(run["egress_time"]) for run in case]
                least = 300 / (1.33 * (width + others))
                row = f"| {width} m wide | {condition} | {width + others:.1f} m | {least:.0f} s | # s |"
                self.assert_states(row, statistics.mean(times), share=0.05)
                self.assertGreater(min(times), least)
                excesses.append(self.figures(row, self.text)[0] - least)
        self.assert_states("is # to # s longer", round(min(excesses)), round(max(excesses)))

        main, side = (
            statistics.mean(float(flow) for run in runs if (flow := run[f"zones.{name}.flow"]))
            for name in ("main", "side")
        )
        flows = "about # people a second for 1.8 m and # for 1.2 m, which is # and # for each metre"
        self.assert_states(flows, main, side, main / 1.8, side / 1.2, share=0.03)

        report = (self.folder / "exits/report.html").read_text(encoding="utf-8")
        report = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", report)).split())
        self.assertIn("Flow by exit", report)
        narrow, wide = (
            self.figures(f"{width} m wide, main exit blocked 10 of 10 # s # s to # s # s", report)[-1]
            for width in (1.2, 1.8)
        )
        self.assert_states("it is # s for the narrow exit and # s for the wide one", narrow, wide, share=0.06)
        self.assertTrue(wide < 100 < narrow)

    def assert_shows(self, printed, drawn):
        """Compares coarsely, so that people may stand elsewhere."""
        with Image.open(ROOT / "docs" / printed) as first, Image.open(self.folder / drawn) as second:
            self.assertEqual(first.size, second.size)
            difference = ImageChops.difference(*(picture.convert("L").reduce(25) for picture in (first, second)))
        self.assertLess(ImageStat.Stat(difference).mean[0], 3, printed)

    def test_a_scene_becomes_a_film(self):
        # Software takes minutes to draw the film at its full size.
        self.follow(page("film.md").replace("--size 1920x1080", "--size 160x90"))
        draft, film = (int(self.probe(name)["nb_read_frames"]) for name in ("draft.mp4", "door.mp4"))
        self.assert_states("draft first, which has # frames", draft)
        self.assert_states("the film, which has # frames", film)
        self.assert_states("now play in # s", film / 25)


class Buildings(Reader):
    def test_the_first_one_empties_as_the_handbook_says(self):
        printed = self.follow(page("buildings.md").split("\n## A first building\n")[1].split("\n## ")[0], tolerance=0.1)
        seconds = 100 / (1.01 * (1.2 - 0.3)) + 20
        self.assert_states("that makes # s", round(seconds))
        self.assert_near(self.figures("egress time: # s", printed), [seconds], 0.1)


class OwnBehaviours(Reader):
    def test_the_first_one_rises_as_the_page_says(self):
        printed = self.follow(page("behaviours.md").split("\n## A first behaviour\n")[1].split("\n## ")[0])
        self.assert_states("in the result is # K", *self.figures('"heat": #', printed))
        heights = [float(row["y"]) - 1 for row in self.table("end.csv")]
        self.assert_states("3³ / 6 = # m", heights[0], share=0.025)
        self.assertEqual(heights[2], 0)


class Examples(Reader):
    """Each compares the run with an answer that is worked out here, and that answer with the page's."""

    def run_again(self, *arguments):
        return self.result("run", *arguments, "--backend", "cpu", "--threads", 1)

    def test_each_example_has_a_test(self):
        for anchor in anchors(page("examples.md")) - {"examples"}:
            self.assertTrue(hasattr(self, f"test_{anchor.replace('-', '_')}"), anchor)

    def test_contact(self):
        self.follow(example("Contact"))
        light, heavy = 2 * (1 - 3) / (1 + 3), 2 * 2 / (1 + 3)
        self.assert_near([float(ball["vx"]) for ball in self.table("balls.csv")], [light, heavy], 1e-4)
        self.assert_states("= # m/s, and the heavy one at 2 × 2/(1 + 3) = # m/s", light, heavy)
        self.assert_states("lasts only # s", round(math.pi * math.sqrt(3 / 4 / 10000), 2))

    def test_fluid(self):
        output = self.follow(example("Fluid"), tolerance=0.02)
        centroid = 0.5, 0.4 * 0.8 / 2
        self.assert_near(self.figures("  #, #, 0", output), centroid, 0.02)
        self.assert_states("at (#, #)", *centroid)

    def test_walking(self):
        output = self.follow(example("Walking"))
        seconds = 5 + 30 / 1.25 + 10 / 0.5
        self.assert_near(self.figures("egress time: # s", output), [seconds], 0.005)
        self.assert_states("That makes # s", seconds)

    def test_combat(self):
        # The quoted battle is one draw of chance, with a deviation of about 13 in its 100 dead.
        self.follow(example("Combat"), tolerance=0.4)
        law = math.sqrt(500**2 - 300**2)
        survivors = [self.run_again("archers.json", "--seed", seed)["crowds"]["red"]["alive"] for seed in range(1, 9)]
        mean = statistics.mean(survivors)
        self.assert_near([mean], [law], 0.035)
        self.assert_states("= # survivors", law)
        self.assert_states("between # and #, with a mean of #", min(survivors), max(survivors), mean, share=0.06)

    def test_charges_and_gravity(self):
        # The proton's x is all but 0, so rounding shows in its third digit.
        self.follow(example("Charges and gravity"), tolerance=0.01)
        mass, charge, speed, field = 1.673e-27, 1.602e-19, 1e5, 0.1
        radius, energy = mass * speed / (charge * field), mass * speed**2 / 2
        proton = self.run_again("proton.json")
        self.assertLess(math.dist(proton["crowds"]["proton"]["centroid"], (0, -2 * radius, 0)), 1e-3 * radius)
        self.assert_near([proton["energy"]["total"]], [energy], 1e-4)
        self.assert_states("*mv*/*qB* = # m", radius)
        self.assert_states("= # ns", 1e9 * math.pi * radius / speed)
        self.assert_states("at (0, #). Its energy stays at *mv*²/2 = # ×", -2 * radius, energy * 1e18)

        pull, radius = 6.6743e-11 * 1.9885e30, 1.496e11
        energy = -pull * 5.972e24 / (2 * radius)
        orbit = self.run_again("orbit.json")
        self.assertLess(math.dist(orbit["crowds"]["earth"]["centroid"], (-radius, 0, 0)), 1e-4 * radius)
        self.assert_near([orbit["energy"]["total"]], [energy], 1e-4)
        self.assertIn(f"= {math.sqrt(pull / radius):,.0f} m/s", self.text)
        self.assert_states("2*r* = # ×", energy / 1e33)

    def test_soft_bodies(self):
        output = self.follow(example("Soft bodies"), tolerance=0.02)
        weight = 0.1 * 9.81
        stretch = sum(range(21)) * weight / 1000
        heights = {row["crowd"]: float(row["z"]) for row in self.table("rope.csv")}
        self.assert_near([heights["rope"]], [0.8 - stretch], 1e-3)
        self.assert_near(self.figures("20 springs, 0 broken, tension # N", output), [20 * weight], 1e-3)
        self.assert_states("its tension is # N", 20 * weight)
        self.assert_states("= # m. So the rope's end sinks from z = 0.8 to #", stretch, 0.8 - stretch)
        self.assert_states("at a height of # m", heights["ball"], share=0.01)
        torn = self.run_again("rope.json", *re.search(r"`(--set .*?)`", self.text)[1].split())
        self.assertLess(torn["crowds"]["ball"]["centroid"][2], 0.5)

    def test_beacons(self):
        output = self.follow(example("Beacons"))
        radius = 10 ** ((95 - 65) / 20)
        percent = 100 * math.pi * radius**2 / 100**2
        self.assert_near(self.figures("have reached # %", output), [percent], 0.02)
        self.assert_states("at *r* = # m", radius)
        self.assert_states("which is # % of the field", percent)

    def test_sources(self):
        output = self.follow(example("Sources"), tolerance=0.05)
        seconds = 18 / 1.34 + 43 * 2
        self.assert_near(self.figures("egress time: # s", output), [seconds], 0.04)
        self.assert_states("That makes about # s", round(seconds))

    def test_measures(self):
        output = self.follow(example("Measures"), tolerance=0.03)
        density, speed = self.figures("density # /m², speed # m/s", output)
        self.assert_near([*self.figures("middle: count 240, flow # /s", output), density * speed * 4], [2, 2], 0.03)
        self.assert_states("give # × # × 4 = #", density, speed, 2, share=0.03)


def prose(text):
    return BLOCK.sub("", text)


def anchors(text):
    """As GitHub makes them from headings. A heading that repeats gets a number."""
    found = set()
    for heading in re.findall(r"^#+ (.*)$", prose(text), re.MULTILINE):
        anchor = plain = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{plain}-{repeats}"
        found.add(anchor)
    return found


class Links(unittest.TestCase):
    def test_every_relative_link_and_anchor_resolves(self):
        broken = []
        for source in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            text = re.sub(r"`[^`]*`", "", prose(source.read_text(encoding="utf-8")))
            for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", text):
                name, _, anchor = link.partition("#")
                target = source.parent / name if name else source
                if not target.exists() or (anchor and anchor not in anchors(target.read_text(encoding="utf-8"))):
                    broken.append(f"{source.name}: {link}")
        self.assertEqual(broken, [])
