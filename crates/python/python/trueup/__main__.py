"""The `trueup` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler could not run until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["trueup", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
