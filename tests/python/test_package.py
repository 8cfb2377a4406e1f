"""The package as the wheel installs it."""
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import smsim

KERNEL = """
#include <cstdio>
__global__ void twice(int *x) { x[threadIdx.x * STRIDE] = 2 * threadIdx.x; }
int main(int argc, char **argv) {
    int *x, last = 0;
    cudaMalloc(&x, 128);
    twice<<<1, 32>>>(x);
    cudaMemcpy(&last, x + 31, 4, cudaMemcpyDeviceToHost);
    printf("%d %s %c\\n", last, argv[1], getchar());
    return 7;
}
"""


def new_folder(test: unittest.TestCase) -> Path:
    folder = Path(tempfile.mkdtemp())
    test.addCleanup(shutil.rmtree, folder)
    return folder


def in_clean_environment(program: str, *words: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([f"{os.environ['CLEAN']}/bin/{program}", *words], capture_output=True, text=True,
                          env={"PATH": ""})


class Wheel(unittest.TestCase):
    def test_it_needs_no_other_package_and_nothing_on_the_path(self) -> None:
        done = in_clean_environment("python", "-c", "import smsim; print(smsim.simulate('copy')['cycles'])")
        self.assertEqual(done.stdout, f"{smsim.simulate('copy')['cycles']}\n", done.stderr)
        self.assertIn("Bandwidth bound", in_clean_environment("smsim", "copy").stdout)
        self.assertEqual(in_clean_environment("smsim", "--nonsense").returncode, 2)

    def test_a_sweep_without_pandas_says_what_to_install(self) -> None:
        done = in_clean_environment("python", "-c", "import smsim; smsim.sweep('copy', vary={'block': [32]})")
        self.assertIn("pip install pandas", done.stderr)


class Results(unittest.TestCase):
    def test_keywords_are_options(self) -> None:
        result = smsim.simulate("copy", config="h100", set={"gpu.name": "a=b, c"}, params={"ilp": 2}, block=(32, 4))
        self.assertEqual((result["gpu"], result["params"]["ilp"], result["block"]), ("a=b, c", 2, [32, 4, 1]))
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)

    def test_a_workload_is_a_path_or_text_or_several(self) -> None:
        path = new_folder(self) / "-odd $name.trace"
        path.write_text("block 32\nnop")
        runs = smsim.simulate([path, "block 32\nnop; nop"], grid=1)["runs"]
        self.assertEqual([run["warp_instructions"] for run in runs], [1, 2])

    def test_a_failed_condition_is_a_result(self) -> None:
        self.assertFalse(smsim.simulate("chain", expect=["cycles<1", "cycles>1"])["passed"])

    def test_reports_are_of_the_same_run_or_refused(self) -> None:
        path = new_folder(self) / "k.trace"
        path.write_text("fadd x, x  # </iframe><b>")
        result = smsim.simulate(path)
        self.assertIn(f"{result['cycles']:,} cycles", result.text())
        self.assertEqual(result._repr_html_().count("</iframe>"), 1)
        path.write_text("mufu x, x; mufu x, x")
        self.assertRaisesRegex(smsim.SmsimError, "has changed", result.text)

    def test_explain_and_occupancy(self) -> None:
        self.assertEqual(smsim.explain("banks", fixes=True)["fixes"][0]["kind"], "bank_conflicts")
        self.assertEqual(smsim.occupancy(config="a100", block=256, regs=64)["blocks_per_sm"], 4)


class Manual(unittest.TestCase):
    def test_its_example_runs(self) -> None:
        page = (Path(__file__).resolve().parents[2] / "docs/python.md").read_text()
        example = page.split("```python\n")[1].split("```")[0]
        done = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("copy on H100", done.stdout)


class Errors(unittest.TestCase):
    def test_an_error_keeps_its_place_and_cause(self) -> None:
        path = new_folder(self) / "a:1.trace"
        path.write_text("nop\n  fad x, x\n")
        with self.assertRaises(smsim.SmsimError) as raised:
            smsim.simulate(path)
        error = pickle.loads(pickle.dumps(raised.exception))
        self.assertEqual((error.file, error.line, error.column, error.status), (str(path), 2, 3, 1))
        self.assertRegex(error.cause, r"\A[^\n]*'fad'[^\n]*\Z")
        self.assertIn("^~~", str(error))

    def test_an_unknown_keyword_is_bad_usage(self) -> None:
        self.assertRaisesRegex(smsim.UsageError, "--block", smsim.simulate, "copy", blok=32)

    def test_a_warning_points_at_the_caller(self) -> None:
        with self.assertWarnsRegex(smsim.SmsimWarning, "acts only with all SMs") as caught:
            smsim.simulate("copy", sms="one", set={"l2.ways": 2})
        self.assertEqual(caught.filename, __file__)


class Sweeps(unittest.TestCase):
    def test_a_row_for_each_point_with_its_designs_mean(self) -> None:
        frame = smsim.sweep(["suite/lorenz", "suite/adam"], vary={"sm.smsps": [4, 8]})
        wide = frame[frame["sm.smsps"] == 8]
        self.assertEqual(len(frame), 4)
        self.assertAlmostEqual(wide["geomean"].iloc[0], wide["speedup"].prod() ** 0.5, 6)
        self.assertEqual(frame.attrs["best"]["sm.smsps"], 8)

    def test_a_point_that_fails_is_a_row_and_a_warning(self) -> None:
        with self.assertWarnsRegex(smsim.SmsimWarning, "could not run"):
            frame = smsim.sweep("chain", vary={"block": [(8, 4), 2048]})
        self.assertEqual(list(frame["error"].isna()), [True, False])

    def test_progress_is_reported_and_an_interrupt_keeps_the_database(self) -> None:
        def interrupt(line: str) -> None:
            self.assertRegex(line, r"^\d+ of 600 points")
            raise KeyboardInterrupt

        database = new_folder(self) / "runs.db"
        self.assertRaises(KeyboardInterrupt, smsim.sweep, "copy", db=database, progress=interrupt,
                          vary={"dram.latency": range(300, 900)}, params={"bytes": "4G"}, threads=1)
        with sqlite3.connect(database) as connection:
            self.assertLess(connection.execute("SELECT count(*) FROM runs").fetchone()[0], 600)


class Programs(unittest.TestCase):
    def test_a_program_keeps_its_input_output_and_status(self) -> None:
        program = smsim.run(KERNEL, ["word"], stdin="x", nvcc="-DSTRIDE=1")
        self.assertEqual((program.stdout, program["exit_status"]), ("62 word x\n", 7))
        self.assertEqual(program["launches"][0]["kernel"], "twice")
        self.assertIn("<iframe", program._repr_html_())

    def test_the_compilers_complaint_is_in_the_error(self) -> None:
        with self.assertRaisesRegex(smsim.SmsimError, '"STRIDE" is undefined') as raised:
            smsim.run(KERNEL)
        self.assertEqual((Path(str(raised.exception.file)).name, raised.exception.line), ("cell.cu", 3))
