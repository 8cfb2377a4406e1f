"""The notebook of lessons and the cell magics, in a real Jupyter kernel."""
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

import nbclient
import nbformat

ROOT = Path(__file__).resolve().parents[2]
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or each kernel starts with a note from its debugger


def executed(notebook: Any, allow_errors: bool = False) -> list[Any]:
    client = nbclient.NotebookClient(notebook, timeout=600, allow_errors=allow_errors)
    client.km = client.create_kernel_manager()
    client.km.kernel_spec.argv[0] = sys.executable
    client.execute()
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs_of(*sources: str) -> list[Any]:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    return [cell.outputs for cell in executed(notebook, allow_errors=True)]


class Notebook(unittest.TestCase):
    def test_the_lessons_run_and_show_their_own_figures(self) -> None:
        notebook = nbformat.read(os.environ["NOTEBOOK"], as_version=4)
        nbformat.validate(notebook)
        printed = subprocess.run([sys.executable, "-m", "smsim", "lesson", "--json"], capture_output=True, check=True)
        lessons = json.loads(printed.stdout)["lessons"]
        checks = iter(lessons)
        for cell in notebook.cells:
            if cell.source.startswith("runs = "):
                cycles = [run["results"]["cycles"] for run in next(checks)["runs"]]
                cell.source = cell.source.replace("}\npandas", "}\nassert [run['cycles'] for run in runs.values()] == "
                                                  f"{cycles}\npandas")
                self.assertIn("assert", cell.source)
        cells = executed(notebook)
        for start, mark in [("runs = ", "<table"), ("runs[", "<iframe")]:
            drawn = [cell for cell in cells
                     if cell.source.startswith(start) and mark in cell.outputs[-1]["data"]["text/html"]]
            self.assertEqual(len(drawn), len(lessons))
        starters = [cell.outputs[-1]["text"] for cell in cells if cell.source.startswith("%%exercise")]
        self.assertEqual(sum("\nFailed\n" in text for text in starters), len(lessons))

    def test_the_magics(self) -> None:
        solution = (ROOT / "workloads/lessons/solutions/lesson4.trace").read_text()
        _, trace, _, value, typo, solved, cuda = outputs_of(
            "%load_ext smsim", "%%trace --config toy --block 32\nnop; nop", "result = _", "result['warp_instructions']",
            "%%trace\nnop\nfad x", f"%%exercise 4\n{solution}",
            "%%cuda --config h100\n" + (ROOT / "workloads/cuda/saxpy.cu").read_text())
        self.assertIn("<iframe", trace[-1]["data"]["text/html"])
        self.assertEqual(value[-1]["data"]["text/plain"], "2")
        self.assertRegex(typo[-1]["traceback"][0], "^stdin:2:1: error: ")
        self.assertIn("\nPassed\n", solved[-1]["text"])
        self.assertRegex(cuda[-1]["data"]["text/html"], "(?s)0 of 1048576 results are wrong.*<iframe")
