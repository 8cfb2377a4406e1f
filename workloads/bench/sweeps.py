"""Measures how sweeps scale with threads and with points, and how long `explain` takes: sweeps.py PROGRAM"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

REPEATS = 5
SMALL_TRACE = "param n = 1\nparam seed = 0\nblock 64\nrepeat n { ldg x, dram; fadd y, x, x }\n"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: str) -> Cost:
    """GNU time forks the program, so the peak memory is not this interpreter's."""
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", "%U %S %M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True, check=True)
    user, system, kilobytes = map(float, done.stderr.split()[-3:])
    return Cost(time.perf_counter() - start, user + system, kilobytes / 1024)


def thread_scaling(program: str, cores: int) -> None:
    sweep = [program, "sweep", "--csv", "--vary", "dram.latency=400:890:10", "--vary", "ilp=1,2,4,8", "copy"]
    costs: dict[int, list[float]] = {threads: [] for threads in sorted({1, 2, cores})}
    for _ in range(REPEATS):
        for threads, seconds in costs.items():
            seconds.append(measure(*sweep, "--threads", str(threads)).seconds)
    print(f"\n200 points of copy.trace, {REPEATS} times each\nthreads   fastest   slowest   speed-up")
    for threads, seconds in costs.items():
        print(f"{threads:7} {min(seconds):7.2f} s {max(seconds):7.2f} s {min(costs[1]) / min(seconds):9.2f}x")


def flat_memory(program: str, folder: Path) -> None:
    trace = folder / "small.trace"
    trace.write_text(SMALL_TRACE)
    print("\nSmall points, as CSV\n points   database      time   peak memory   file")
    for stored in (False, True):
        for points in (1_000, 10_000, 100_000):
            database = folder / f"{points}.db"
            cost = measure(program, "sweep", "--csv", "--vary", f"seed=1:{points // 10}", "--vary", "n=1:10",
                           "--baseline", "n=1", *(["--db", str(database)] if stored else []), str(trace))
            size = f"{database.stat().st_size / 2**20:4.0f} MB" if stored else ""
            print(f"{points:7,} {'yes' if stored else 'no':>10} {cost.seconds:7.2f} s {cost.megabytes:10.1f} MB {size}")


def explain_times(program: str) -> None:
    traces = sorted(Path(__file__).resolve().parents[2].glob("traces/*.trace"))
    costs = sorted((measure(program, "explain", str(trace)), trace.stem) for trace in traces)
    print(f"\nexplain, on {len(traces)} traces{'':11}time       CPU")
    for rank, (cost, name) in (("median", costs[len(costs) // 2]), ("second", costs[-2]), ("slowest", costs[-1])):
        print(f"{rank:8} {name:19} {cost.seconds:6.2f} s {cost.cpu_seconds:7.2f} s")


def main() -> None:
    program = os.path.abspath(sys.argv[1])
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, with a load of {os.getloadavg()[0]:.1f} from other work")
    thread_scaling(program, cores)
    with tempfile.TemporaryDirectory() as folder:
        flat_memory(program, Path(folder))
    explain_times(program)


if __name__ == "__main__":
    main()
