"""Scores `smsim explain` on the pairs in pairs.cu against h100.csv: score_fixes.py SMSIM [KERNEL...]. It needs nvcc."""
import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SOURCE = HERE / "pairs.cu"


def known_fixes() -> dict[str, tuple[str, set[int]]]:
    """Each kernel's kind of fix, and the lines at which it may be reported."""
    fixes: dict[str, tuple[str, set[int]]] = {}
    kernel = ""
    for number, line in enumerate(SOURCE.read_text().splitlines(), 1):
        if start := re.match(r"PAIR (\w+)", line):
            kernel = start[1]
        if kernel and (mark := re.search(r"// fix: (\w+)$", line)):
            fixes.setdefault(kernel, (mark[1], set()))[1].add(number)
    return fixes


def fixes_of(smsim: str, launch: Path) -> Any:
    done = subprocess.run([smsim, "explain", "--fixes", "--json", "--config", "h100", launch], capture_output=True,
                          check=True)
    return json.loads(done.stdout)["fixes"]


def main(smsim: str, *chosen: str) -> None:
    with open(HERE / "h100.csv") as table:
        measured = {row["kernel"]: int(row["before"]) / int(row["after"]) for row in csv.DictReader(table)}
    named, promises = [], []
    errors: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([smsim, "run", "--config", "h100", "--cold", "--save", folder, SOURCE], capture_output=True,
                       check=True)
        launches = sorted(Path(folder).iterdir(), key=lambda path: int(re.findall(r"\d+", path.name)[0]))
        print(f"{'kernel':18} {'known fix':16} {'first fix':21} predicted measured  after")
        for index, (kernel, (kind, lines)) in enumerate(known_fixes().items()):
            if chosen and kernel not in chosen:
                continue
            before, after = (fixes_of(smsim, launch) for launch in launches[2 * index:2 * index + 2])
            first = before[0] if before else {"kind": "none", "line": None}
            gain, promise = (max([fix["speedup"] for fix in fixes if fix["kind"] == kind], default=1)
                             for fixes in (before, after))
            named.append(first["kind"] == kind and first["line"] in lines | {None})
            errors.append(100 * (gain / measured[kernel] - 1))
            promises.append(promise)
            print(f"{kernel:18} {kind:16} {first['kind']:16} {'' if named[-1] else 'miss':4} {gain:9.2f} "
                  f"{measured[kernel]:8.2f} {promise:6.2f}", flush=True)
    print(f"The first fix is right for {sum(named)} of {len(named)}. The median error of the gain is "
          f"{statistics.median(abs(error) for error in errors):.1f}%, and the worst {max(errors, key=abs):+.0f}%. "
          f"After the fix, {sum(promise > 1.05 for promise in promises)} promise over 5% of the same kind.")


if __name__ == "__main__":
    main(*sys.argv[1:])
