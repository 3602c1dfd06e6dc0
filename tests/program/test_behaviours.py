"""Behaviours that are compiled and loaded as the program runs."""

import csv
import math
import time

from support import ROOM, ROOT, ProgramTest

ALIGN = ROOT / "tests/extension/align.hpp"


def swimmer(name, x, speed):
    return {"name": name, "contact": False, "align": {}, "spawn": {"points": [[x, 50]], "velocity": [0, speed]}}


class Align(ProgramTest):
    """A file that was written to be built in."""

    def throng(self, command, *arguments, **options):
        return super().throng(command, "--behaviour", ALIGN, *arguments, **options)

    def setUp(self):
        super().setUp()
        crowds = [swimmer("a", 50, 0.1), swimmer("b", 51.5, -0.1), swimmer("far", 54, 0.1)]
        world = {"min": [0, 0], "max": [100, 100]}
        self.write("pair.json", {"duration": 1, "time_step": 0.001, "world": world, "crowds": crowds})

        # The racer swims 20 m past a row of bystanders, changing places with each in the sort, and then meets a rock.
        racer = swimmer("racer", 20, 5) | {"align": {"stamina": 15, "rate": 10}}
        bystanders = {"name": "by", "contact": False, "spawn": {"points": [[80, 50 + y] for y in range(30)]}}
        rock = {"name": "rock", "contact": False, "spawn": {"points": [[20, 72]]}}
        self.write("race.json", {"duration": 6, "world": world, "crowds": [bystanders, racer, rock]})

    def speeds(self, *arguments):
        self.throng("run", *arguments, "--state", "state.csv")
        with (self.folder / "state.csv").open() as state:
            return {row["crowd"]: float(row["vy"]) for row in csv.DictReader(state)}

    def test_a_pair_aligns_exponentially_and_one_out_of_range_swims_on(self):
        speeds = self.speeds("pair.json")
        self.assertAlmostEqual(speeds["a"], 0.1 * math.exp(-2), delta=1e-4)
        self.assertAlmostEqual(speeds["b"], -0.1 * math.exp(-2), delta=1e-4)
        self.assertAlmostEqual(speeds["far"], 0.1, delta=1e-6)

    def test_a_stiff_rate_gets_substeps(self):
        stiff = ["--set=time_step=0.02", "--set=crowds.a.align.rate=1000", "--set=crowds.b.align.rate=1000"]
        self.assertAlmostEqual(self.speeds("pair.json", *stiff)["a"], 0, delta=1e-6)

    def test_its_state_is_sorted_with_the_particles(self):
        self.assertAlmostEqual(self.speeds("race.json")["racer"], 5)
        self.assertLess(self.speeds("race.json", "--set=crowds.racer.align.stamina=25")["racer"], 0.01)

    def test_its_state_is_hashed(self):
        def hash_of(speed, counted_from):
            event = {"at": counted_from, "set": "crowds.a.align.enabled", "to": True}
            crowds = [swimmer("a", 50, speed) | {"align": False}]
            world = {"min": [0, 0], "max": [100, 100]}
            self.write("one.json", {"duration": 2, "world": world, "crowds": crowds, "events": [event]})
            return self.result("run", "one.json")["hash"]

        self.assertEqual(hash_of(0, 0.5), hash_of(0, 1))
        self.assertNotEqual(hash_of(1, 0.5), hash_of(1, 1))

    def test_its_state_is_saved(self):
        self.throng("run", "race.json", "--steps", 150, "--save", "half.snapshot")
        self.assertAlmostEqual(self.speeds("--resume", "half.snapshot")["racer"], 5)
        self.assertEqual(
            self.result("run", "--resume", "half.snapshot")["hash"], self.result("run", "race.json")["hash"]
        )

    def test_its_keys_are_checked_and_published(self):
        refusal = self.throng("check", "pair.json", "--set=crowds.a.align.rate=-1", status=2).stderr
        self.assertIn("crowds.a.align.rate", refusal)
        self.assertIn("How fast it takes on their velocity.", self.throng("schema").stdout)


class Loading(ProgramTest):
    def refusal(self, text, status=2, **environment):
        (self.folder / "my law.hpp").write_bytes(text if isinstance(text, bytes) else text.encode())
        return self.throng("check", "room.json", "--behaviour", "my law.hpp", status=status, **environment).stderr

    def test_a_scenario_a_snapshot_and_a_study_name_what_they_need_and_run_no_code(self):
        (self.folder / "align.hpp").write_text("#error It was compiled unasked.\n")
        self.write("needs.json", ROOM | {"crowds": [ROOM["crowds"][0] | {"align": {}}]})
        self.write("later.json", ROOM | {"events": [{"at": 5, "set": "crowds.a.align.rate", "to": 2}]})
        self.write("study.json", {"scenario": "needs.json"})
        self.throng("run", "needs.json", "--behaviour", ALIGN, "--steps", 3, "--save", "a.snapshot")
        for arguments in (
            ["run", "needs.json"],
            ["run", "later.json"],
            ["run", "--resume=a.snapshot"],
            ["sweep", "study.json"],
        ):
            self.assertIn('load the file of "align"', self.throng(*arguments, status=2).stderr)

    def test_the_cache_needs_no_compiler_and_is_quick(self):
        self.throng("check", "room.json", "--behaviour", ALIGN)
        (self.folder / "moved.h").write_bytes(b"\xef\xbb\xbf" + ALIGN.read_bytes())
        started = time.monotonic()
        self.throng("schema", "--behaviour", "moved.h", PATH="")
        self.assertLess(time.monotonic() - started, 2)

    def test_an_error_has_the_users_file_and_line(self):
        (self.folder / "kernels/core").mkdir(parents=True)
        (self.folder / "kernels/core/system.hpp").write_text("#error A header of the current folder was read.\n")
        lines = ALIGN.read_text().splitlines()
        number = lines.index("        ++count_;") + 1
        text = "\r\n".join(lines).replace("++count_;", "++cuont_;")
        self.assertRegex(self.refusal(text), f"^my law.hpp: line {number}: .*cuont_")
        # This one shows up in a header of Throng's.
        text = ALIGN.read_text().replace("float rate = 1;", "double rate = 1;")
        self.assertRegex(self.refusal(text), r"(?m)^my law.hpp: line \d+: .*a declared member must be")

    def test_what_is_no_behaviour_is_refused_with_the_cause(self):
        self.assertIn("defines no behaviour", self.refusal("int main() {}"))
        self.assertIn("not UTF-8", self.refusal(ALIGN.read_text().encode("utf-16")))
        self.assertIn("the limit is 1 MiB", self.refusal(" " * 2**21))
        self.assertIn("install g++", self.refusal(ALIGN.read_text(), status=1, CXX="no-such-compiler"))

    def test_a_mistake_that_would_quietly_do_nothing_is_refused(self):
        text = (ROOT / "configs/behaviours/flock.hpp").read_text()
        self.assertIn("its forces are lost", self.refusal(text.replace(">& motion", "> motion")))
        private = text.replace("    [[nodiscard]] THRONG_HD float range", "private: float range")
        self.assertIn("a public range()", self.refusal(private.replace("    THRONG_HD void meet", "public: void meet")))
        refusal = self.refusal(text.replace("void finish", "void finnish").replace("neighbours;", "neighbours = 5;"))
        self.assertIn("expected a public `finish", refusal)
        self.assertIn("neighbours: state always starts as zeros", refusal)

    def test_a_law_for_2d_is_refused_in_3d(self):
        arguments = ["--behaviour=social_force", "--set=crowds.0.social_force=true"]
        self.assertIn("not written for a 3D world", self.throng("check", "dam-break", *arguments, status=2).stderr)

    def test_a_study_varies_its_parameters_and_compares_its_state(self):
        figure = "crowds.a.behaviours.infection.was_infected"
        crowd = ROOM["crowds"][0] | {"infection": {"infectious": 0.1}}
        study = {
            "scenario": ROOM | {"duration": 5, "crowds": [crowd]},
            "grid": {"crowds.a.infection.rate": [0, 0.5]},
            "compare": {"figure": figure},
            "seeds": 2,
        }
        cases = self.result("sweep", self.write("study.json", study), "--behaviour=infection")["cases"]
        self.assertTrue(cases[0]["mean"] == 0 and cases[1]["mean"] > 0.5, cases)
