"""Run against a program into which align.hpp and the shipped behaviours have been built."""

from support import ROOT, ProgramTest

CASES = {
    ROOT / "tests/extension/align.hpp": ["counterflow", '--set=crowds.0.align={"rate": 2}'],
    "flock": ["behaviours/flock"],
    "infection": ["behaviours/infection"],
    "social_force": ["behaviours/social_force"],
}


class ALoadedBehaviour(ProgramTest):
    def test_gives_the_bits_of_the_same_file_built_in(self):
        for file, arguments in CASES.items():
            with self.subTest(file):
                built_in = self.result("run", *arguments, "--steps", 1500)
                loaded = self.result("run", *arguments, "--steps", 1500, "--behaviour", file)
                self.assertEqual(loaded["hash"], built_in["hash"])

    def test_needs_no_compiler_once_it_is_built_in(self):
        self.assertIn("birds", self.throng("run", "behaviours/flock", "--steps", 5, CXX="nowhere").stdout)
