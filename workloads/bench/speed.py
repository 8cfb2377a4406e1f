#!/usr/bin/env python3
"""Measure smsim's speed and memory against its targets. A missed target is marked, and is not an error."""
import argparse
import os
import platform
import re
import sys
from pathlib import Path
from statistics import median, mode

from accel_sim import find_accel_sim
from benchmarks import Benchmark, Figure, all_benchmarks
from measured import Problem
from rounds import Round
from stopwatch import Stopwatch

FIGURES_HEADER = ["benchmark", "median", "lowest to highest"]
HEADER = [*FIGURES_HEADER, "target", "met"]
FIRST_MARKER, LAST_MARKER = "<!-- measured -->\n", "<!-- end -->"


def three_digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def table_row(benchmark: Benchmark, figures: list[Figure]) -> list[str]:
    values = [figure.value for figure in figures]
    middle, subject = median(values), mode(figure.subject for figure in figures)
    target = met = ""
    if benchmark.at_least is not None:
        target, met = f"at least {benchmark.at_least}", "yes" if middle >= benchmark.at_least else "NO"
    if benchmark.at_most is not None:
        target, met = f"at most {benchmark.at_most}", "yes" if middle <= benchmark.at_most else "NO"
    spread = f"{three_digits(min(values))} to {three_digits(max(values))}" if min(values) < max(values) else ""
    label = f"{benchmark.label} ({subject})" if subject else benchmark.label
    return [label, f"{three_digits(middle)} {benchmark.unit}", spread, target, met]


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    """Cells beyond the header are left out."""
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def describe_machine() -> str:
    processors = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", processors.read_text() if processors.exists() else "", re.MULTILINE)
    return (f"{model[1] if model else 'Unnamed processor'}, {os.cpu_count()} cores, "
            f"{platform.system()} {platform.machine()}.")


def describe_method(rounds: list[Round]) -> str:
    first = rounds[0]

    def version(program: Path) -> str:
        return first.stopwatch.run([str(program), "--version"]).output.strip()

    text = f"{version(first.program)}, {'CPU' if first.stopwatch.cpu_time else 'wall'} time, rounds: {len(rounds)}."
    if first.old_program:
        text += f" The older program is {version(first.old_program)}."
    if first.quick:
        text += " This is a quick run, whose figures mean nothing."
    return text + "\nM/s is millions of simulated warp instructions a second."


def measure(benchmarks: list[Benchmark], rounds: list[Round]) -> list[list[str]]:
    """Goes round the whole table each time, so that a slow spell of the machine spoils one figure of a row at most."""
    figures = []
    for number, now in enumerate(rounds, 1):
        print(f"round {number} of {len(rounds)}", file=sys.stderr)
        figures.append([benchmark.measure(now) for benchmark in benchmarks])
    return [table_row(benchmark, list(column)) for benchmark, column in zip(benchmarks, zip(*figures))]


def around_table(page: Path) -> tuple[str, str]:
    before, opening, rest = page.read_text(encoding="utf-8").partition(FIRST_MARKER)
    _, closing, after = rest.partition(LAST_MARKER)
    if not closing:
        raise Problem(f"{page} lacks {FIRST_MARKER.strip()} followed by {LAST_MARKER}")
    return before + opening, closing + after


def parse_options() -> argparse.Namespace:
    names = list(dict.fromkeys(benchmark.name for benchmark in all_benchmarks(True, True)))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("smsim", type=Path, help="the program to measure")
    parser.add_argument("--only", default=",".join(names), help=f"some of {', '.join(names)}, separated by commas")
    parser.add_argument("--repeats", type=int, default=5, help="rounds of the whole table (default 5)")
    parser.add_argument("--cpu-time", action="store_true", help="user and system time, for a busy machine")
    parser.add_argument("--quick", action="store_true", help="one round of tiny runs, to check that all this works")
    parser.add_argument("--accel-sim", type=Path, metavar="PATH", help="a build of Accel-Sim to run on the same work")
    parser.add_argument("--old", type=Path, metavar="PROGRAM", help="an older smsim to run on the same work")
    parser.add_argument("--page", type=Path, help="a Markdown page whose table to rewrite")
    options = parser.parse_args()
    options.only = options.only.split(",")
    if unknown := [name for name in options.only if name not in names]:
        parser.error(f"there is no benchmark '{unknown[0]}'; choose from {', '.join(names)}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def main() -> None:
    options = parse_options()
    accel_sim = find_accel_sim(options.accel_sim) if options.accel_sim else None
    if options.page:
        around_table(options.page)  # a page without markers fails now, not after minutes of measuring
    benchmarks = [benchmark for benchmark in all_benchmarks(options.old is not None, accel_sim is not None)
                  if benchmark.name in options.only]
    if not benchmarks:
        raise Problem("the rows of `accel` need a build of Accel-Sim; give ACCEL_SIM=PATH")
    old = options.old.absolute() if options.old else None
    rounds = [Round(options.smsim.absolute(), old, accel_sim, Stopwatch(options.cpu_time), options.quick)
              for _ in range(1 if options.quick else options.repeats)]
    heading = f"{describe_machine()}\n{describe_method(rounds)}"
    rows = measure(benchmarks, rounds)
    print(f"{heading}\n\n{markdown_table(HEADER, rows)}", end="")
    if options.page:
        before, after = around_table(options.page)
        options.page.write_text(f"{before}{heading}\n\n{markdown_table(FIGURES_HEADER, rows)}{after}",
                                encoding="utf-8")


if __name__ == "__main__":
    try:
        main()
    except (Problem, OSError, ValueError) as error:
        sys.exit(f"speed.py: {error}")
