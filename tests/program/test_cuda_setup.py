"""What scripts/run and CMake choose for a Toolkit and some cards, all made up."""

import os
import re
import shutil
import subprocess

from support import ROOT, ProgramTest

# What each release's `nvcc --list-gpu-code` prints, in its order.
BEFORE_BLACKWELL = [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90]
TOOLKITS = {
    "12.0": BEFORE_BLACKWELL,
    "12.4": BEFORE_BLACKWELL,
    "12.8": [*BEFORE_BLACKWELL, 100, 101, 120],
    "12.9": [*BEFORE_BLACKWELL, 100, 101, 103, 120, 121],
    "13.0": [75, 80, 86, 87, 88, 89, 90, 100, 110, 103, 120, 121],
}
SUPPORTED = ("12.4", "12.8", "12.9", "13.0")
CARDS = (75, 80, 86, 87, 89, 90, 100, 103, 110, 120, 121, 130)
JETSON = (87, 101, 110)

# It stands in for the project, with the real choice of Toolkit and a program that does nothing.
PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(mock NONE)
macro(enable_language)
endmacro()
macro(find_package)
endmacro()
include(cmake/Compilers.cmake)
add_custom_target(throng COMMAND ln -sf /bin/true throng)
"""


def has_machine_code(architectures, card):
    """By NVIDIA's rule: the same major version, no higher minor one, and nothing between Jetson and desktop."""
    codes = [int(re.match(r"\d+", name)[0]) for name in architectures if not name.endswith("-virtual")]
    return any(
        code == card or (code // 10 == card // 10 and code < card and code not in JETSON and card not in JETSON)
        for code in codes
    )


def has_ptx(architectures, card):
    return any(int(re.match(r"\d+", name)[0]) <= card for name in architectures if not name.endswith("-real"))


class CudaSetup(ProgramTest):
    def setUp(self):
        super().setUp()
        for folder in ("scripts", "cmake"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        (self.folder / "build/imgui-package").mkdir(parents=True)
        (self.folder / "bin").mkdir()
        self.tool("dpkg-query", "echo installed")
        self.cards()
        self.pci_device("0x8086", "0x030000")

    def tool(self, name, script):
        (self.folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "bin" / name).chmod(0o755)

    def toolkit(self, version, compiling="true"):
        codes = " ".join(f"sm_{code}" for code in TOOLKITS[version])
        banner = f"Cuda compilation tools, release {version}, V{version}.131"
        self.tool(
            "nvcc",
            f"case $1 in --version) echo '{banner}';; --list-gpu-code) printf '%s\\n' {codes};; *) {compiling};; esac",
        )

    def cards(self, *cards):
        lines = "".join(f"echo {card / 10:.1f}\n" for card in cards)
        self.tool("nvidia-smi", lines or "echo 'NVIDIA-SMI has failed: no driver'; exit 9")

    def pci_device(self, vendor, kind):
        (device := self.folder / "pci" / f"{vendor}:{kind}").mkdir(parents=True)
        (device / "vendor").write_text(vendor + "\n")
        (device / "class").write_text(kind + "\n")

    def call(self, *command, status=0):
        variables = {key: value for key, value in os.environ.items() if not key.startswith("CUDA")} | {
            "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}",
            "CUDACXX": str(self.folder / "bin/nvcc"),
            "THRONG_PCI_DEVICES": str(self.folder / "pci"),
        }
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def run_script(self):
        return self.call("scripts/run").stderr

    def configure(self, *options, status=0):
        return self.call("cmake", "--fresh", "-S.", "-Bbuild", "-GNinja", *options, status=status)

    def cached(self, name):
        return re.search(rf"^{name}:\w+=(.*)$", (self.folder / "build/CMakeCache.txt").read_text(), re.M)[1]

    def architectures(self):
        self.assertEqual(self.cached("THRONG_CUDA"), "ON")
        return self.cached("CMAKE_CUDA_ARCHITECTURES").split(";")

    def check_runs(self, version, architectures, card):
        """A card that the Toolkit knows may have an older driver, which compiles no PTX. A Jetson's comes with it."""
        self.assertLessEqual({int(re.match(r"\d+", name)[0]) for name in architectures}, set(TOOLKITS[version]))
        may_use_ptx = card not in TOOLKITS[version] or card in JETSON
        runs = has_machine_code(architectures, card) or (may_use_ptx and has_ptx(architectures, card))
        self.assertTrue(runs, f"CUDA {version} builds {architectures} for {card}")

    def test_the_default_build_runs_on_every_card_since_turing(self):
        for version in SUPPORTED:
            self.toolkit(version)
            self.configure()
            for card in CARDS:
                self.check_runs(version, self.architectures(), card)

    def test_each_card_gets_one_architecture_that_it_runs(self):
        for version in SUPPORTED:
            self.toolkit(version)
            for card in CARDS:
                chosen = self.call("cmake", f"-DCARDS={card}", "-P", "cmake/Cuda.cmake").stdout.split()[1]
                self.assertNotIn(";", chosen)
                self.check_runs(version, [chosen], card)

    def test_the_script_builds_for_all_cards_at_hand(self):
        self.toolkit("12.4")
        self.cards(120, 61, 86, 86, 75)
        self.assertNotIn("CPU", self.run_script())
        self.assertEqual(self.architectures(), ["75", "86", "90"])

    def test_the_script_follows_a_change_of_card_or_toolkit_but_not_a_node_without_one(self):
        self.toolkit("12.4")
        for cards, expected in [((), ["75-virtual", "90-real"]), ((100,), ["90"]), ((89,), ["89"]), ((), ["89"])]:
            self.cards(*cards)
            self.run_script()
            self.assertEqual(self.architectures(), expected)
        self.cards(100)
        self.run_script()
        self.toolkit("12.8")
        self.run_script()
        self.assertEqual(self.architectures(), ["100"])

    def test_a_card_without_a_toolkit_gets_advice_that_works(self):
        self.cards(86)
        self.assertRegex(self.run_script(), "(?s)no CUDA Toolkit 12.4.*apt install nvidia-cuda-toolkit")
        self.toolkit("12.0")
        self.assertRegex(self.run_script(), "(?s)Ubuntu 24.04.*developer.nvidia.com/cuda-downloads")
        self.assertEqual(self.cached("THRONG_CUDA"), "OFF")
        self.toolkit("12.4")
        self.assertNotIn("Toolkit", self.run_script())
        self.assertEqual(self.architectures(), ["86"])

    def test_a_card_is_noticed_without_its_driver(self):
        self.pci_device("0x10de", "0x040300")  # a sound chip
        self.assertNotIn("NVIDIA", self.run_script())
        self.pci_device("0x10de", "0x030200")
        self.assertIn("no CUDA Toolkit", self.run_script())
        self.toolkit("12.4")
        self.run_script()
        for card in CARDS:
            self.check_runs("12.4", self.architectures(), card)

    def test_a_card_before_turing_is_not_sent_for_a_toolkit(self):
        self.cards(61)
        self.pci_device("0x10de", "0x030000")
        said = self.run_script()
        self.assertIn("older than Turing", said)
        self.assertNotIn("Toolkit", said)

    def test_a_folder_configured_by_hand_is_left_alone(self):
        self.toolkit("12.4")
        self.cards(86)
        self.configure("-DTHRONG_CUDA=OFF")
        self.assertIn("configured without CUDA", self.run_script())
        self.assertEqual(self.cached("THRONG_CUDA"), "OFF")

    def test_asking_for_cuda_with_an_old_toolkit_is_an_error(self):
        self.toolkit("12.0")
        self.assertRegex(self.configure("-DTHRONG_CUDA=ON", status=1).stderr, r"CUDA\s+12\.4\s+or\s+newer")

    def test_a_toolkit_that_refuses_the_default_gcc_gets_an_older_one(self):
        refusal = "{ echo 'unsupported GNU version' >&2; exit 1; }"
        self.toolkit("12.4", compiling=refusal)
        self.assertRegex(self.configure().stderr, r"(?s)g\+\+-13.*unsupported GNU version")
        self.assertEqual(self.cached("THRONG_CUDA"), "OFF")
        self.tool("g++-13", "")
        self.toolkit("12.4", compiling=f'echo "$*" | grep -q "ccbin.*g++-13" || {refusal}')
        self.configure()
        self.assertEqual(self.cached("CMAKE_CUDA_HOST_COMPILER"), str(self.folder / "bin/g++-13"))
        self.assertEqual(self.cached("THRONG_CUDA"), "ON")
