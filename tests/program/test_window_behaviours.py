"""A behaviour is written, loaded, tuned and mended while the window runs."""

import numpy as np
from driver import Window
from support import ROOT, ProgramTest

FLOCK = (ROOT / "configs/behaviours/flock.hpp").read_text()
SKY = {
    "duration": 1000,
    "world": {"min": [0, 0], "max": [40, 30]},
    "crowds": [{"name": "birds", "count": 150, "radius": 0.3, "contact": False}],
    "view": {"pitch": 90},
}


def says(words):
    return lambda state: any(words in notice for notice in state["notices"])


class InTheWindow(ProgramTest):
    def open(self, *arguments):
        window = Window(self.folder, *arguments)
        self.addCleanup(window.close)
        return window

    def test_a_file_is_loaded_tuned_broken_and_mended(self):
        file = self.folder / "mine.hpp"
        file.write_text(FLOCK)
        window = self.open(self.write("sky.json", SKY))
        window.drop(file)
        window.click("Load")
        window.wait(says('Loaded "flock"'))
        window.click("filter")
        window.enter("flock")
        window.click("crowds.birds.flock.enabled")
        window.slide("crowds.birds.flock.alignment", 30)
        state = window.wait(lambda state: state["scenario"]["crowds"][0]["flock"].get("alignment", 0) > 2)
        window.screenshot("behaviour-loaded")

        file.write_text(FLOCK.replace("++count_;", "++cuont_;"))
        line = FLOCK[: FLOCK.index("++count_;")].count("\n") + 1
        state = window.wait(says(f"mine.hpp: line {line}: "))
        window.screenshot("behaviour-error")
        window.wait(lambda later: later["run"]["steps"] > state["run"]["steps"])

        # Now all birds make for the west edge.
        file.write_text(FLOCK.replace("speed * direction()", "speed * Vector(Vec3(-4, 0, 0))"))
        state = window.wait(says('Reloaded "flock"'))
        self.assertFalse(says("mine.hpp: line")(state))
        window.wait(lambda state: state["run"]["crowds"]["birds"]["centroid"][0] < 8)

    def test_its_state_is_rewound_and_colours_the_picture(self):
        arguments = ["behaviours/infection", "--behaviour=infection", "--duration=30"]
        window = self.open(*arguments, "--set=view.speed=100")
        window.wait(lambda state: state["hash"])
        pixels = np.array(window.screenshot("behaviour-colours"), dtype=int)[100:600, 80:900]
        red, green, blue = pixels.transpose(2, 0, 1)
        infectious = np.count_nonzero((red > blue + 60) & (green > blue + 50))
        self.assertGreater(infectious, 100)
        window.click("timeline")
        self.assertLess(window.settle()["run"]["steps"], 1000)
        window.key("space")
        self.assertEqual(window.wait(lambda state: state["hash"])["hash"], self.result("run", *arguments)["hash"])
