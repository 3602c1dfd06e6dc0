"""Runs a study, as `throng sweep` does."""

import csv
import json
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .behaviours import behaviour_options
from .errors import Error, InputError, SceneWarning
from .installation import command
from .progress import INTERVAL, ProgressLine
from .tables import Table
from .values import plain, to_json

TEXT_COLUMNS = ("variant", "condition", "status", "hash", "warnings")


@dataclass(frozen=True, eq=False)
class StudyResult:
    """What a study has found."""

    summary: dict[str, Any]
    """What `throng sweep --json` prints: the `cases` with their means, and the `verdicts`."""
    table: Table
    """A row for each run, as in results.csv."""
    report: Path
    """The HTML report."""

    def to_pandas(self) -> Any:
        """The table as a `pandas.DataFrame`."""
        return self.table.to_pandas()


def run_study(
    study: Mapping[str, Any] | str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    seeds: int | None = None,
    set: Mapping[str, Any] | None = None,
    backend: str = "auto",
    threads: int | None = None,
    progress: bool | None = None,
) -> StudyResult:
    """Runs every variant under every condition and seed, and writes the results into the folder `out`.

    `study` is a dictionary, a file or a shipped name such as "studies/hall". A dictionary's files are looked
    for in the current folder. Runs that `out` already holds are kept, so a study goes on after Ctrl-C.
    """
    options = [f"--out={os.fspath(out)}", f"--backend={backend}", "--json", *behaviour_options()]
    options += [f"--set={path}={to_json(value, path)}" for path, value in (set or {}).items()]
    options += [f"--{name}={value}" for name, value in (("seeds", seeds), ("threads", threads)) if value is not None]
    is_dictionary = isinstance(study, Mapping)
    # As a file in the current folder, a dictionary finds its own files there.
    arguments = ["--", "-" if isinstance(study, Mapping) else os.fspath(study)]
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as output:
        json.dump(plain(study, "") if is_dictionary else None, given)
        given.seek(0)
        status, remarks = _run(command("sweep", *options, *arguments), given, output, Path(out), progress)
        output.seek(0)
        printed = output.read()
    if not printed:
        raise (InputError if status == 2 else Error)(remarks.strip() or f"the study ended with the status {status}")
    summary = json.loads(printed)
    if left_out := sum(case["left_out"] for case in summary["cases"]):
        warnings.warn(f"{left_out} runs are left out of the means: see the column `sound`", SceneWarning, stacklevel=2)
    return StudyResult(summary, _read_table(Path(summary["table"])), Path(summary["report"]))


def _run(arguments: list[str], given: Any, output: Any, out: Path, progress: bool | None) -> tuple[int, str]:
    """Returns the exit status and standard error. Each run that ends leaves a file, which shows the progress."""
    line = ProgressLine(progress)
    before = len(list(out.glob("runs/*.json")))
    with (
        tempfile.NamedTemporaryFile() as errors,
        subprocess.Popen(arguments, stdin=given, stdout=output, stderr=errors) as process,
    ):
        try:
            while True:
                try:
                    return process.wait(INTERVAL), Path(errors.name).read_text(errors="replace")
                except subprocess.TimeoutExpired:
                    if total := re.search(rb"^([1-9]\d*) runs to do", Path(errors.name).read_bytes(), re.MULTILINE):
                        line("Running the study", (len(list(out.glob("runs/*.json"))) - before) / int(total[1]))
        finally:
            process.terminate()
            line.close()


def _read_table(file: Path) -> Table:
    with file.open(newline="", encoding="utf-8") as text:
        names, *rows = ([re.sub(r"^'(?=[=+\-@\t\r])", "", cell) for cell in row] for row in csv.reader(text))
    return Table({name: _typed(name, cells) for name, *cells in zip(names, *rows, strict=True)})


def _typed(name: str, cells: list[str]) -> NDArray[Any]:
    if name not in TEXT_COLUMNS:
        if all(cell in ("true", "false") for cell in cells):
            return np.array([cell == "true" for cell in cells])
        if all(re.fullmatch(r"-?\d{1,15}", cell) for cell in cells):
            return np.array(cells, dtype=np.int64)
        if all(re.fullmatch(r"(-?\d[\d.e+-]*)?", cell) for cell in cells):
            return np.array([cell or "nan" for cell in cells], dtype=np.float64)
    return np.array(cells, dtype=object)
