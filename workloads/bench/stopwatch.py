"""Runs one program and measures it from start to exit."""
import os
import resource
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measured import Problem


@dataclass(frozen=True)
class Timed:
    seconds: float
    output: str


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Stopwatch:
    cpu_time: bool

    def run(self, command: list[str], folder: Path | None = None, variables: dict[str, str] | None = None) -> Timed:
        clock = children_cpu_seconds if self.cpu_time else time.perf_counter
        environment = {**os.environ, **variables} if variables else None
        start = clock()
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=folder, env=environment)
        seconds = clock() - start
        if run.returncode != 0:
            message = (run.stderr or run.stdout).decode(errors="replace").strip()[-400:]
            raise Problem(f"{' '.join(command)} failed with status {run.returncode}:\n{message}")
        return Timed(seconds, run.stdout.decode(errors="replace"))

    def run_and_weigh(self, command: list[str]) -> tuple[Timed, int]:
        """Also gives the peak resident bytes. A child's peak starts at its parent's, so the parent must be small."""
        if not shutil.which("time"):
            raise Problem("peak memory is measured by GNU time; install the package `time`")
        with tempfile.NamedTemporaryFile("r") as report:
            timed = self.run(["time", "--format=%M", f"--output={report.name}", *command])
            return timed, 1024 * int(report.read())
