"""Runs the program that the package carries."""
from __future__ import annotations

import codecs
import os
import pty
import re
import signal
import subprocess
import tempfile
import termios
import tty
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from .errors import SmsimError, error_of
from .notebook_support import ProgressLine

PROGRAM = Path(__file__).parent / "bin/smsim"
PROGRESS_LINE = re.compile("\r([^\r\n]*?)\x1b\\[K")
EXPECTATION_FAILED = 3

Progress = Union[bool, Callable[[str], object], None]


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str

    def error(self) -> SmsimError:
        return error_of(self.status, self.stderr)

    def checked(self) -> Finished:
        """A run that only fails a condition has a result, which says so."""
        if self.status not in (0, EXPECTATION_FAILED):
            raise self.error()
        return self


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    stdin: str = ""
    folder: str | None = None

    def with_options(self, *options: str) -> Command:
        return Command([*options, *self.words], self.stdin, self.folder)

    def run(self, progress: Progress = None) -> Finished:
        if callable(progress):
            return self._run_watched(progress)
        if not (ProgressLine.is_watched() if progress is None else progress):
            return self._run_watched(None)
        line = ProgressLine()
        try:
            return self._run_watched(line.show)
        finally:
            line.show("")

    def _run_watched(self, watcher: Callable[[str], object] | None) -> Finished:
        reader, writer = open_terminal() if watcher else os.pipe()
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, open(reader, "rb", 0) as stderr:
            stdin.write(self.stdin.encode())
            stdin.seek(0)
            with open(writer, "wb", 0):
                process = subprocess.Popen([PROGRAM, *self.words], stdin=stdin, stdout=stdout, stderr=writer,
                                           cwd=self.folder)
            try:
                printed = read_until_end(stderr.fileno(), watcher)
            except BaseException:
                # So that it keeps its database and removes its temporary files.
                process.send_signal(signal.SIGTERM)
                read_until_end(stderr.fileno(), None)
                raise
            finally:
                process.wait()
            stdout.seek(0)
            return Finished(process.returncode, stdout.read().decode(errors="replace"), printed)


def open_terminal() -> tuple[int, int]:
    """The program shows its progress only on a terminal."""
    reader, writer = pty.openpty()
    tty.setraw(writer, termios.TCSANOW)
    return reader, writer


def read_until_end(descriptor: int, watcher: Callable[[str], object] | None) -> str:
    """Returns what was printed, less the lines of progress, which go to the watcher."""
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    kept: list[str] = []
    pending = ""
    while chunk := read_some(descriptor):
        pending += decoder.decode(chunk)
        for line in PROGRESS_LINE.findall(pending):
            if watcher and line:
                watcher(line)
        done, newline, pending = PROGRESS_LINE.sub("", pending).rpartition("\n")
        kept.append(done + newline)
    return "".join(kept) + pending


def read_some(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 1 << 16)
    except OSError:  # how a terminal says that its last writer has gone
        return b""
