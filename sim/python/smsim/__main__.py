"""The command `smsim`, which is the program that the package carries."""
import os
import signal
import sys

from .process import PROGRAM


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, ["smsim", *sys.argv[1:]])


if __name__ == "__main__":
    main()
