"""The rows of the speed table: what each one runs, and its target."""
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from accel_sim import COPY_KERNEL, FFMA_KERNEL, H100_SMS, AccelSim, Kernel
from measured import command_lines
from stopwatch import Stopwatch

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
QUICK_SHRINK = 100
STARTS_PER_ROUND = 21
H100_DRAM_LATENCY = 724


@dataclass(frozen=True)
class Work:
    trace: str
    trips: int
    accel_sim_kernel: Kernel
    baseline_rate: int  # the best that Accel-Sim was seen to do; docs/performance.md says where


FFMA = Work("ffma.trace", 200_000, FFMA_KERNEL, 231_000)
COPY = Work("streaming_copy.trace", 50_000, COPY_KERNEL, 7_200)


@dataclass(frozen=True)
class Run:
    seconds: float
    instructions: int
    peak_bytes: int

    @property
    def rate(self) -> float:
        return self.instructions / self.seconds


@dataclass
class Round:
    """One repeat of the whole table. Rows that need the same run share it."""
    program: str
    stopwatch: Stopwatch
    accel_sim: AccelSim | None
    quick: bool
    runs: dict[tuple[str, ...], Run] = field(default_factory=dict)
    accel_sim_rates: dict[Work, float] = field(default_factory=dict)

    @property
    def shrink(self) -> int:
        return QUICK_SHRINK if self.quick else 1

    def run(self, *arguments: str) -> Run:
        if arguments not in self.runs:
            timed, peak_bytes = self.stopwatch.run_and_weigh([self.program, "--json", *arguments])
            self.runs[arguments] = Run(timed.seconds, json.loads(timed.output)["simulated_instructions"], peak_bytes)
        return self.runs[arguments]

    def run_work(self, work: Work, *options: str, share: float = 1) -> Run:
        """Runs a share of the work's trips."""
        trips = max(1, round(work.trips * share / self.shrink))
        return self.run("--config", "h100", "-D", f"trips={trips}", *options, str(HERE / work.trace))

    def accel_sim_rate(self, work: Work) -> float:
        if not self.accel_sim:
            return work.baseline_rate
        if work not in self.accel_sim_rates:
            self.accel_sim_rates[work] = self.accel_sim.rate(work.accel_sim_kernel, self.shrink, self.stopwatch)
        return self.accel_sim_rates[work]

    def shipped_traces(self) -> dict[str, Run]:
        paths = [*sorted(ROOT.glob("traces/*.trace")), *sorted(ROOT.glob("workloads/lessons/**/*.trace"))]
        return {str(path.relative_to(ROOT)): self.run(str(path)) for path in (paths[:2] if self.quick else paths)}


@dataclass(frozen=True)
class Figure:
    value: float
    subject: str = ""  # for a figure that is the worst of several runs, which one


@dataclass(frozen=True)
class Benchmark:
    name: str  # shared by the rows that are picked together
    label: str
    unit: str
    measure: Callable[[Round], Figure]
    at_least: float | None = None
    at_most: float | None = None


def speed_rows(name: str, label: str, work: Work, millions: float, times: float, measured: bool) -> list[Benchmark]:
    other = "Accel-Sim on the same work" if measured else "Accel-Sim's stated baseline, not measured in this run"
    return [
        Benchmark(name, label, "M/s", lambda now: Figure(now.run_work(work).rate / 1e6), at_least=millions),
        Benchmark(name, f"... {other}", "k/s", lambda now: Figure(now.accel_sim_rate(work) / 1e3)),
        Benchmark(name, "... smsim over " + ("Accel-Sim" if measured else "that baseline"), "x",
                  lambda now: Figure(now.run_work(work).rate / now.accel_sim_rate(work)), at_least=times),
    ]


def sgemm_rate(now: Round) -> Figure:
    [(_, arguments)] = command_lines("sass", lambda case: case["id"] == "sgemm_8x8_2048")
    if now.quick:
        arguments = [{"16,16": "1,1", "i32:2048": "i32:128"}.get(word, word) for word in arguments]
    return Figure(now.run("--config", "h100", *arguments).rate / 1e6)


def start_milliseconds(now: Round) -> Figure:
    command = [now.program, str(HERE / "smallest.trace")]
    return Figure(1e3 * median(now.stopwatch.run(command).seconds for _ in range(STARTS_PER_ROUND)))


def slowest_shipped_seconds(now: Round) -> Figure:
    name, run = max(now.shipped_traces().items(), key=lambda item: item[1].seconds)
    return Figure(run.seconds, name)


Pair = Callable[[Round], tuple[Run, Run]]


def more_trips(now: Round) -> tuple[Run, Run]:
    return now.run_work(COPY, share=0.1), now.run_work(COPY)


def larger_grid(now: Round) -> tuple[Run, Run]:
    """Many waves of blocks that make five trips each."""
    blocks = H100_SMS * 900 // now.shrink
    small, large = (now.run_work(COPY, "--grid", str(blocks * factor), share=5 / COPY.trips) for factor in (1, 10))
    return small, large


def slower_dram(now: Round) -> tuple[Run, Run]:
    return now.run_work(COPY), now.run_work(COPY, "--set", f"dram.latency={10 * H100_DRAM_LATENCY}")


def more_warps(work: Work, share_at_8_warps: float) -> Pair:
    """One block of 8 warps on each SM, then eight such blocks with an eighth of the trips."""
    def pair(now: Round) -> tuple[Run, Run]:
        few, many = (now.run_work(work, "--block", "256", "--grid", str(H100_SMS * blocks),
                                  share=share_at_8_warps / blocks) for blocks in (1, 8))
        return few, many
    return pair


def growth(pair: Pair, quantity: Callable[[Run], float]) -> Callable[[Round], Figure]:
    def measure(now: Round) -> Figure:
        before, after = pair(now)
        return Figure(quantity(after) / quantity(before))
    return measure


def scaling_rows(name: str, label: str, pair: Pair) -> list[Benchmark]:
    # The same program's resident size varies by a few percent with the layout of its address space.
    return [Benchmark(name, f"{label}: time", "x", growth(pair, lambda run: run.seconds), at_most=11),
            Benchmark(name, "... memory", "x", growth(pair, lambda run: run.peak_bytes), at_most=1.1)]


def cost_row(name: str, label: str, pair: Pair) -> Benchmark:
    return Benchmark(name, f"{label}: cost per instruction", "x", growth(pair, lambda run: 1 / run.rate), at_most=1.3)


def peak_megabytes(now: Round) -> Figure:
    runs = {**now.shipped_traces(), **{work.trace: now.run_work(work) for work in (FFMA, COPY)}}
    return Figure(max(run.peak_bytes for run in runs.values()) / 1e6)


def all_benchmarks(accel_sim_measured: bool) -> list[Benchmark]:
    return [
        *speed_rows("ffma", "FFMA chains, 48 warps", FFMA, 25, 100, accel_sim_measured),
        *speed_rows("copy", "Streaming copy, 16 warps", COPY, 4, 500, accel_sim_measured),
        Benchmark("sgemm", "sgemm_8x8_2048 from SASS", "M/s", sgemm_rate, at_least=5),
        Benchmark("start", "Start to exit, smallest trace", "ms", start_milliseconds, at_most=5),
        Benchmark("shipped", "Slowest shipped trace", "s", slowest_shipped_seconds, at_most=0.3),
        *scaling_rows("trips", "Copy, 10 times the trips", more_trips),
        *scaling_rows("grid", "Copy, 10 times the grid", larger_grid),
        cost_row("latency", "Copy, 10 times the DRAM latency", slower_dram),
        cost_row("warps", "FFMA, 64 warps for 8", more_warps(FFMA, 4)),
        cost_row("warps", "Copy, 64 warps for 8", more_warps(COPY, 2)),
        Benchmark("memory", "Peak memory of a trace run", "MB", peak_megabytes, at_most=50),
    ]
