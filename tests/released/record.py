#!/usr/bin/env python3
"""Record what a release does, once, for released.c to hold later ones to: record.py CHECKOUT

The checkout is the release's, with its ./smsim built. VERSION.commands must be here already. This writes
VERSION.tar.gz, with the release's own input files, each GPU with every key, a database that it wrote, and
`recorded.json`: each command's exit status, and the names and types in its JSON or the names in its CSV.
"""
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
INPUTS = ["configs/*.yaml", "traces/*.trace", "workloads/lessons/**/*.*", "workloads/studies/*.yaml",
          "tests/docs/saxpy.sass", "tests/cli/data/ptxas-13.log"]
SET_UP = """mkdir resolved
for gpu in configs/*.yaml; do smsim show "$gpu" --resolved >"resolved/${gpu#configs/}"; done
smsim sweep --db released.db --vary ilp=1,2 --vary dram.latency=400,800 --vary block=128,2048 chain copy
smsim --db released.db --config h100 banks"""
KINDS = {str: "string", bool: "boolean", int: "number", float: "number"}


def members(value: object, path: str) -> Iterator[str]:
    """Each leaf as PATH=KIND, where * stands for any item of a list."""
    if isinstance(value, dict):
        for name, member in value.items():
            yield from members(member, f"{path}|{name}")
    elif isinstance(value, list):
        for item in value:
            yield from members(item, f"{path}|*")
    elif value is not None:
        yield f"{path}={KINDS[type(value)]}"


def observe(command: str, folder: Path) -> dict[str, object]:
    done = subprocess.run(["sh", "-c", command], cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    is_json = done.stdout.startswith("{")
    return {"command": command, "status": done.returncode,
            "members": sorted(set(members(json.loads(done.stdout), ""))) if is_json else [],
            "columns": next(csv.reader(done.stdout.splitlines()), []) if "--csv" in command else []}


def main() -> None:
    checkout = Path(sys.argv[1]).resolve()
    os.environ["PATH"] = f"{checkout}:{os.environ['PATH']}"
    version = subprocess.run(["smsim", "--version"], capture_output=True, text=True, check=True).stdout.split()[1]
    commands = [line for line in (HERE / f"{version}.commands").read_text().splitlines() if not line.startswith("#")]
    with tempfile.TemporaryDirectory() as scratch:
        kept, tried = Path(scratch, "kept"), Path(scratch, "tried")
        for file in (file for pattern in INPUTS for file in checkout.glob(pattern)):
            (kept / file.relative_to(checkout)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, kept / file.relative_to(checkout))
        subprocess.run(["sh", "-ec", SET_UP], cwd=kept, check=True, capture_output=True)
        shutil.copytree(kept, tried)
        (kept / "recorded.json").write_text(json.dumps([observe(command, tried) for command in commands], indent=1))
        subprocess.run(["tar", "-czf", HERE / f"{version}.tar.gz", "--owner=0", "--group=0", "--sort=name", "."],
                       cwd=kept, check=True)


if __name__ == "__main__":
    main()
