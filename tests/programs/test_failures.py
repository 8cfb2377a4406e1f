"""Bugs are named, and a program that ends badly leaves a report and nothing else."""
import os
import signal
import subprocess
import unittest
from pathlib import Path

from rig import SMSIM, built, case, case_report, new_folder, place, smsim


class Bugs(unittest.TestCase):
    def test_a_bad_access_has_its_line_thread_and_allocation(self) -> None:
        for name, error, words in (("overrun", "IllegalAddress", "block (256,0,0), thread (0,0,0), is out of bounds"),
                                   ("misaligned", "MisalignedAddress", "is misaligned"),
                                   ("freed", "IllegalAddress", "has been freed")):
            with self.subTest(name):
                outcome = case(name)
                self.assertEqual(outcome.out, f"cudaError{error}\n")
                for expected in place("SCALE"), "allocation 1", words:
                    self.assertIn(expected, outcome.err)

    def test_a_fault_is_in_the_json_and_fails_a_condition(self) -> None:
        self.assertIn("out of bounds", case_report("overrun")["launches"][0]["error"])
        self.assertEqual(case("overrun", "--expect", "cycles>0").status, 3)

    def test_a_missing_barrier(self) -> None:
        warning, = case_report("race")["launches"][0]["warnings"]
        for expected in place("STAGE"), place("UNSTAGE"), "__syncthreads()":
            self.assertIn(expected, warning)
        self.assertEqual(case_report("barrier")["warnings"], [])

    def test_an_assertion(self) -> None:
        outcome = case("assert")
        self.assertEqual(outcome.out, "cudaErrorAssert\n")
        self.assertIn("thread: [31,0,0] Assertion `threadIdx.x < limit` failed.", outcome.err)

    def test_a_kernel_that_never_ends(self) -> None:
        outcome = case("spin")
        self.assertEqual((outcome.status, outcome.out), (1, ""))
        self.assertIn("deadlock", outcome.err)

    def test_an_mbarrier_that_cannot_flip(self) -> None:
        for options in (), ("--launches", "1"):
            with self.subTest(options):
                outcome = case("desert", *options)
                self.assertEqual((outcome.status, outcome.out), (1, ""))
                self.assertRegex(outcome.err, "(?s)deadlock.*63 of 64 arrivals")


class Endings(unittest.TestCase):
    def test_the_program_keeps_its_streams_and_status(self) -> None:
        outcome = case("echo", typed="x")
        self.assertEqual((outcome.status, outcome.out), (42, "x"))

    def test_another_call_ends_the_run_with_its_name(self) -> None:
        outcome = case("texture")
        self.assertEqual((outcome.status, outcome.out), (1, "before\n"))
        self.assertIn("called cudaMallocMipmappedArray", outcome.err)

    def test_the_static_runtime_is_named(self) -> None:
        outcome = smsim("run", built("properties", "static"))
        self.assertEqual(outcome.status, 1)
        self.assertIn("-cudart shared", outcome.err)

    def test_missing_tools_come_with_their_command(self) -> None:
        source = new_folder() / "empty.cu"
        source.touch()
        self.assertRegex(smsim("run", source, PATH="/none").err, "conda install .*cuda-nvcc")
        self.assertRegex(smsim("run", built("cases"), "--", "race", PATH="/none").err, "conda install .*cuda-cuobjdump")

    def test_the_compiler_speaks_for_itself(self) -> None:
        source = new_folder() / "a typo.cu"
        source.write_text("int main() { return missing; }\n")
        outcome = smsim("run", source)
        self.assertEqual(outcome.status, 1)
        self.assertIn('"missing" is undefined', outcome.err)

    def test_a_crash(self) -> None:
        outcome = case("crash")
        self.assertEqual(outcome.status, 128 + signal.SIGSEGV)
        self.assertIn("1 launch in", outcome.err)
        self.assertFalse(Path("/proc", outcome.out.strip()).exists())

    def test_an_interruption(self) -> None:
        temporary = new_folder()
        with subprocess.Popen([SMSIM, "run", "--config", "h100", built("cases"), "--", "hang"], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              env=os.environ | {"TMPDIR": str(temporary)}) as run:
            assert run.stdout
            grandchild = run.stdout.readline().strip()
            run.terminate()
            self.assertIn("1 launch in", run.communicate()[1])
        self.assertEqual(run.returncode, -signal.SIGTERM)
        self.assertFalse(Path("/proc", grandchild).exists())
        self.assertEqual(list(temporary.iterdir()), [])
