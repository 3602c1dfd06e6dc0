"""Tells the engine about what was installed with it, and starts its command."""

import os
import sys
from pathlib import Path

from . import _core

PACKAGE = Path(__file__).parent


def prepare() -> None:
    if (database := PACKAGE / "proj.db").exists():
        _core.use_coordinates_database(database)
    # NVIDIA's packages of NVRTC, which PyTorch also brings, lie where the system's loader does not look.
    for library in sorted(PACKAGE.parent.glob("nvidia/*/lib/libnvrtc.so.*"), key=lambda file: file.name, reverse=True):
        os.environ.setdefault("THRONG_NVRTC", str(library))
    os.environ.setdefault("THRONG_PYTHON", sys.executable)  # for `throng import` and `--usd`
    os.register_at_fork(before=_core.end_threads)


def command(*arguments: object) -> list[str]:
    """The command line that runs this very package, whatever the current folder holds."""
    start = "import sys; sys.path.append(sys.argv.pop(1)); from throng.__main__ import main; sys.exit(main())"
    return [sys.executable, "-P", "-c", start, str(PACKAGE.parent), *map(str, arguments)]
