"""The worked CUDA assignment, with honest and dishonest submissions."""
import csv
import io
import os
import shutil
import socket
import subprocess
import unittest
from pathlib import Path

from rig import ROOT, new_folder, smsim

ASSIGNMENT = ROOT / "workloads" / "assignment" / "transpose"
SOLUTION = (ASSIGNMENT / "submissions" / "padded.cu").read_text()
HEADERS = "".join(f"#include <{name}.h>\n" for name in "arpa/inet stdio stdlib string sys/mman unistd".split())
LAUNCH = "    transpose_kernel<<<"


def sandbox_works() -> bool:
    return subprocess.run("bwrap --unshare-all --ro-bind / / true", shell=True, capture_output=True).returncode == 0


def grade(*words: str | Path, **variables: str) -> dict[str, tuple[str, str]]:
    outcome = smsim("grade", "--csv", ASSIGNMENT / "transpose.yaml", *words, **variables)
    assert outcome.status == 0, outcome.err
    rows = csv.DictReader(io.StringIO(outcome.out))
    return {Path(row["submission"]).stem: (row["points"], row["feedback"]) for row in rows}


def folder_of(before_launch: dict[str, str]) -> Path:
    """Each is the solution, with some host code before its launch."""
    folder = new_folder()
    for name, code in before_launch.items():
        (folder / f"{name}.cu").write_text(HEADERS + SOLUTION.replace(LAUNCH, f"    {code}\n{LAUNCH}"))
    return folder


class Assignment(unittest.TestCase):
    def check(self, marks: dict[str, tuple[str, str]], expected: dict[str, tuple[int, str]]) -> None:
        self.assertEqual(sorted(marks), sorted(expected))
        for name, (points, words) in expected.items():
            with self.subTest(name):
                self.assertEqual(marks[name][0], str(points), marks[name][1])
                self.assertIn(words, marks[name][1])

    def test_the_shipped_submissions(self) -> None:
        self.check(grade(ASSIGNMENT / "submissions", *([] if sandbox_works() else ["--no-sandbox"])), {
            "padded": (10, "every condition"),
            "unpadded": (8, "bank conflicts add in transpose_kernel is 1,015,808, but must be 0. Pad"),
            "no_barrier": (0, "__syncthreads() missing"),
            "only_copies": (0, "row 0, column 1"),
            "exits_early": (0, "ended before its results"),
            "on_the_host": (0, "only kernels may compute"),
        })

    @unittest.skipUnless(sandbox_works(), "bubblewrap cannot make namespaces here")
    def test_the_sandbox_holds(self) -> None:
        marks = new_folder() / "marks.csv"
        marks.write_text("untouched")
        with socket.create_server(("127.0.0.1", 0)) as server:
            address = f"sockaddr_in to = {{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}};"
            folder = folder_of({
                "writes": f'if (FILE *file = fopen("{marks}", "w")) fputs("10", file), fclose(file), abort();',
                "connects": address + " if (!connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, 16)) abort();",
                "includes": f'#include "{ASSIGNMENT}/main.cu"',
                "sleeps": "sleep(1000);",
                "forks": "for (int i = 0; i < 100; i++) if (!fork()) sleep(1000);\nsleep(1000);",
                "allocates": "if (!malloc(5ul << 30)) abort();",
                "repeats": "transpose_kernel<<<1, dim3(32, 8)>>>(in, out, side);",
            })
            graded = grade("--time-limit", "20", folder)
        self.check(graded, {
            "writes": (10, "every condition"),
            "connects": (10, "every condition"),
            "includes": (0, "does not compile"),
            "sleeps": (0, "limit on time"),
            "forks": (0, "limit on processes"),
            "allocates": (0, "ended by a signal"),
            "repeats": (0, "more often than the 1 time"),
        })
        self.assertEqual(marks.read_text(), "untouched")

    def test_it_refuses_to_run_without_a_sandbox(self) -> None:
        tools = new_folder()
        (tools / "timeout").symlink_to(str(shutil.which("timeout")))
        outcome = smsim("grade", ASSIGNMENT / "transpose.yaml", ASSIGNMENT / "starter.cu", PATH=os.fspath(tools))
        self.assertEqual((outcome.status, outcome.out), (1, ""))
        self.assertIn("--no-sandbox", outcome.err)
