"""An image is a plan as a viewer shows it."""

from PIL import Image, ImageOps
from support import ProgramTest


class ImagePlans(ProgramTest):
    def test_exif_turns_and_mirrors_it(self):
        # The one light block lies where no turn or mirror takes it to itself.
        stored = Image.new("L", (64, 32), 0)
        stored.paste(255, (8, 0, 24, 8))
        for name in ("plan.jpg", "plan.png"):
            for orientation in range(1, 9):
                with self.subTest(name=name, orientation=orientation):
                    tags = Image.Exif()
                    tags[0x0112] = orientation
                    stored.save(self.folder / name, exif=tags, quality=95)
                    with Image.open(self.folder / name) as file:
                        shown = ImageOps.exif_transpose(file).point(lambda grey: grey >= 128)
                    left, top, right, bottom = shown.getbbox()
                    self.write("plan.json", {"world": {"plan": {"file": name, "scale": 1}}})
                    world = self.result("check", "plan.json")["world"]
                    self.assertEqual(world["min"][:2], [left - 1, shown.height - bottom - 1])
                    self.assertEqual(world["max"][:2], [right + 1, shown.height - top + 1])
