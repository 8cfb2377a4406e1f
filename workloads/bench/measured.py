"""The measured launches of workloads/silicon, as command lines for smsim."""
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "silicon"))

from launches import Problem, Row  # noqa: E402
from score import Results, arguments, measured_cases, run_smsim  # noqa: E402
from validate import FORMS, SETS  # noqa: E402

__all__ = ["FORMS", "Problem", "Results", "Row", "command_lines", "run_smsim"]


def command_lines(form: str, wanted: Callable[[Row], bool]) -> list[tuple[str, list[str]]]:
    """The id and the arguments of each wanted launch, from all the sets."""
    return [(case["id"], arguments(case, measured, form, folder))
            for folder in SETS.values() if (folder / "h100.csv").exists()
            for case, measured in measured_cases(folder, "h100.csv", form, wanted)]
