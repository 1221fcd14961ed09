"""Starts the `stridewise` command, which is a native program."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # The bundled adapters then check the libraries of this environment.
    os.environ.setdefault("STRIDEWISE_PYTHON", sys.executable)
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = Path(__file__).parent / "bin" / "stridewise"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
