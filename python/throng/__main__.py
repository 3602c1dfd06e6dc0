"""The `throng` command."""

import os
import signal
import sys

from . import _core


def main() -> int:
    # Python changes how these are handled, and the program expects the defaults.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.run_command([b"throng", *map(os.fsencode, sys.argv[1:])])


if __name__ == "__main__":
    sys.exit(main())
