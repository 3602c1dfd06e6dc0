"""Loads behaviours of the user's own."""

import os
from pathlib import Path

from . import _core

_files: dict[str, str] = {}


def load_behaviour(file: str | os.PathLike[str]) -> str:
    """Compiles a behaviour's C++ file, or takes it from the cache, and returns the key that it gives crowds.

    "flock", "infection" and "social_force" name the shipped ones. The file runs with your rights.
    To load a changed file again replaces it for new simulations. A running one keeps its version
    until you call its `reload_behaviours`.
    """
    name = _core.load_behaviour(file)
    _files[name] = str(Path(file).absolute()) if Path(file).is_file() else os.fspath(file)
    return name


def behaviour_options() -> list[str]:
    """What makes the `throng` command load the same ones."""
    return [f"--behaviour={file}" for file in _files.values()]
