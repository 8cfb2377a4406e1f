"""Scores the programs here against h100.csv: score_hopper.py SMSIM [micro|stages|apps...]. It needs nvcc."""
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# The microbenchmarks are about one SM, so their figure leaves out the launch.
FIGURES = {"micro": "active_cycles", "stages": "cycles", "apps": "cycles"}


def simulate(smsim: str, program: str) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        subprocess.run([smsim, "run", "--config", "h100", "--cold", "--json", "--output", report,
                        HERE / f"{program}.cu"], stdout=subprocess.DEVNULL, check=True)
        return [launch[FIGURES[program]] for launch in json.loads(report.read_text())["launches"]]


def score(smsim: str, program: str) -> None:
    with (HERE / "h100.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["program"] == program]
    errors = []
    for row, cycles in zip(rows, simulate(smsim, program), strict=True):
        measured = int(row[FIGURES[program]])
        errors.append(100 * (cycles / measured - 1))
        print(f"{row['launch']:60} {cycles:8} {measured:8} {errors[-1]:+5.0f}%")
    print(f"{program}: {len(errors)} launches, {statistics.mean(abs(error) for error in errors):.1f}% off "
          f"on average and {max(errors, key=abs):+.0f}% at worst")


if __name__ == "__main__":
    for name in sys.argv[2:] or FIGURES:
        score(sys.argv[1], name)
