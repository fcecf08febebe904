"""The `ousted` command, which `python -m ousted` also runs."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only note a Ctrl-C, for code that does not run until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["ousted", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
