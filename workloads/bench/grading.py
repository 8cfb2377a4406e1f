#!/usr/bin/env python3
"""Measure `smsim grade` on a class's worth of submissions for the worked assignment."""
import argparse
import csv
import io
import itertools
import sys
import tempfile
from pathlib import Path

from measured import Problem
from stopwatch import Stopwatch

ASSIGNMENT = Path(__file__).resolve().parent.parent / "assignment"
COPY = """buffer src 256M
buffer dst 256M
let threads = gridDim.x * blockDim.x
for t in 0..{copied} / {width} / threads step {batch} {{
  for j in 0..{batch} {{ ldg.{bits} v[j], src[(t + j) * threads + gid] }}
  for j in 0..{batch} {{ stg.{bits} dst[(t + {slip}) * threads + gid], v[j] }}
}}
"""


def write_submissions(folder: Path, count: int) -> int:
    """Of every five, one copies half and one stores to the wrong place. Returns how many are right."""
    kinds = itertools.cycle([("256M", "j")] * 3 + [("128M", "j"), ("256M", "0")])
    shapes = itertools.cycle(itertools.product((4, 8, 16), (2, 4, 8, 16)))
    right = 0
    for number, (copied, slip), (width, batch) in zip(range(count), kinds, shapes):
        text = COPY.format(copied=copied, slip=slip, width=width, bits=8 * width, batch=batch)
        (folder / f"{number:03}.trace").write_text(text)
        right += (copied, slip) == ("256M", "j")
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("smsim", help="the program to measure")
    parser.add_argument("--count", type=int, default=300, help="submissions")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        right = write_submissions(Path(name), arguments.count)
        command = [arguments.smsim, "grade", "--csv", "--threads", "2", str(ASSIGNMENT / "copy.yaml"), name]
        run = Stopwatch(cpu_time=False).run(command)
    marked = sum(row["points"] != "0" for row in csv.DictReader(io.StringIO(run.output)))
    if marked != right:
        raise Problem(f"{marked} submissions got marks, but {right} are right")
    print(f"{arguments.count} submissions on two cores: {run.seconds:.0f} s (target: 300 in under 600)")


if __name__ == "__main__":
    try:
        main()
    except (Problem, OSError) as error:
        sys.exit(f"error: {error}")
