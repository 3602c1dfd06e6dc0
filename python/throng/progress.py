"""The line that a long call keeps up to date on standard error."""

import sys
import time

PATIENCE = 2.0  # s before it shows
INTERVAL = 0.25  # s between two updates


class ProgressLine:
    """With `is_wanted` None, it shows in a terminal or a notebook, and not in a log."""

    __slots__ = ("_due", "_is_wanted", "_width")

    def __init__(self, is_wanted: bool | None) -> None:
        self._is_wanted = is_wanted
        self._due = time.monotonic() + PATIENCE
        self._width = 0

    def __call__(self, stage: str, share: float) -> None:
        if time.monotonic() >= self._due and self._shows():
            self._due = time.monotonic() + INTERVAL
            self._write(f"{stage}: {100 * share:.0f} %")

    def close(self) -> None:
        if self._width:
            self._write("")
            sys.stderr.write("\r")

    def _shows(self) -> bool:
        if self._is_wanted is None:
            return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        return self._is_wanted

    def _write(self, text: str) -> None:
        print("\r" + text.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(text)
