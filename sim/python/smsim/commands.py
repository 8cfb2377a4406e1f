"""The program's commands as functions. Any further keyword is the option of that name."""
from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from .errors import ERROR_LINE
from .options import is_several, option_words, spelled
from .process import Command, Progress
from .results import Program, Result, pass_on

if TYPE_CHECKING:
    import pandas

# A built-in name, a path, or text with a line break in it, which is the workload itself.
Workload = Union[str, "os.PathLike[str]"]
Workloads = Union[Workload, Iterable[Workload]]
Settings = Union[Mapping[str, object], None]


def names_of(workloads: Any) -> list[str]:
    return [spelled(workload) for workload in (workloads if is_several(workloads) else [workloads])]


def command_of(command: Sequence[str], workloads: Workloads, options: Mapping[str, Any]) -> Command:
    names = names_of(workloads)
    texts = [name for name in names if "\n" in name]
    if len(texts) > 1:
        raise ValueError("only one workload can be given as text; write the others to files")
    operands = ["-" if "\n" in name else name for name in names]
    return Command([*command, *option_words(options), "--", *operands], "".join(texts), os.getcwd())


def warnings_in(values: Mapping[str, Any]) -> list[str]:
    return [warning for part in (values, *values.get("runs", []), *values.get("kernels", []))
            for warning in part.get("warnings", [])]


def result_of(command: Command, has_page: bool, progress: Progress = None, once: Sequence[str] = ()) -> Result:
    values = json.loads(command.with_options("--json", *once).run(progress).checked().stdout)
    pass_on(warnings_in(values), depth=2)
    return Result(values, command, has_page)


def take_outputs(options: dict[str, Any]) -> list[str]:
    """The options that write files, which drawing a report later must not do again."""
    return option_words({name: options.pop(name, None) for name in ("db", "html", "svg", "perfetto", "plot")})


def simulate(workload: Workloads, *, config: Workload | None = None, set: Settings = None, params: Settings = None,
             progress: Progress = None, **options: Any) -> Result:
    """Runs a trace, a listing, a saved launch or the suite. Several workloads give their results under "runs"."""
    outputs = take_outputs(options)
    command = command_of([], workload, {"config": config, "set": set, "params": params, **options})
    return result_of(command, True, progress, outputs)


def explain(workload: Workload, *, config: Workload | None = None, set: Settings = None, params: Settings = None,
            progress: Progress = None, **options: Any) -> Result:
    """Tries each change that might make the workload faster. The best are first in "fixes"."""
    outputs = take_outputs(options)
    command = command_of(["explain"], workload, {"config": config, "set": set, "params": params, **options})
    return result_of(command, False, progress, outputs)


def occupancy(workload: Workload | None = None, *, config: Workload | None = None, set: Settings = None,
              **options: Any) -> Result:
    """What fits on an SM: of a workload, or of block=, regs= and smem=."""
    outputs = take_outputs(options)
    command = command_of(["occupancy"], workload or [], {"config": config, "set": set, **options})
    return result_of(command, False, False, outputs)


def sweep(workload: Workloads, *, vary: Settings = None, baseline: Settings = None, config: Workload | None = None,
          set: Settings = None, params: Settings = None, progress: Progress = None, **options: Any) -> pandas.DataFrame:
    """Runs every combination of the values in `vary`, or a study. There is a row for each, as in the CSV."""
    try:
        import pandas
    except ImportError as missing:
        raise ImportError("smsim.sweep gives a DataFrame, so it needs pandas: pip install pandas") from missing
    given = {"vary": vary, "baseline": baseline, "config": config, "set": set, "params": params, **options}
    values = json.loads(command_of(["sweep", "--json"], workload, given).run(progress).checked().stdout)
    rows = values["runs"]
    failures = [f"a point could not run: {row['error']}" for row in rows if "error" in row]
    pass_on(warnings_in(values) + failures[:1], depth=1)
    if designs := values.get("designs"):
        axes = [axis for axis in values["axes"] if axis in designs[0]]
        by_axes = {tuple(design[axis] for axis in axes): design for design in designs}
        rows = [row | by_axes[tuple(row[axis] for axis in axes)] for row in rows]
    frame = pandas.DataFrame(rows)
    frame.attrs["best"] = values["best"]
    return frame


def run(program: Workloads, arguments: Sequence[object] = (), *, stdin: str = "", config: Workload | None = None,
        set: Settings = None, progress: Progress = None, **options: Any) -> Program:
    """Runs a CUDA program: its .cu files, its source as text, or the compiled program."""
    words = option_words({"config": config, "set": set, **options})
    return run_program(names_of(program), words, [spelled(argument) for argument in arguments], stdin, progress)


def run_program(sources: Sequence[str], words: Sequence[str], arguments: Sequence[str], stdin: str = "",
                progress: Progress = None) -> Program:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        page = next((Path(word[len("--html="):]) for word in words if word.startswith("--html=")), Path(folder, "page"))
        files = [Path(folder, f"cell{i or ''}.cu") if "\n" in source else source for i, source in enumerate(sources)]
        for file, source in zip(files, sources):
            if isinstance(file, Path):
                file.write_text(source, encoding="utf-8")
        names = [f"./{file}" if str(file).startswith("-") else str(file) for file in files]
        finished = Command(["run", *words, "--json", f"--output={report}", f"--html={page}", *names, "--", *arguments],
                           stdin).run(progress)
        values = json.loads(report.read_bytes()) if report.exists() else None
        # A program may fail by itself, and that is its result.
        if values is None or (finished.status != values["exit_status"] and ERROR_LINE.search(finished.stderr)):
            raise finished.error()
        pass_on(warnings_in(values), depth=2)
        return Program(values, finished.stdout, finished.stderr,
                       page.read_text(encoding="utf-8") if page.exists() else None)
