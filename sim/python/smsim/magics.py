"""Cell magics. The words after a magic's name are the command line's options."""
from __future__ import annotations

import os
import shlex
from typing import Any

from .commands import result_of, run_program
from .process import Command
from .results import Program, Result


def trace(line: str, cell: str) -> Result:
    """Runs the cell as a trace, and draws its report: %%trace --config h100 -D ilp=2"""
    return result_of(Command([*shlex.split(line), "-"], cell, os.getcwd()), has_page=True)


def cuda(line: str, cell: str) -> Program:
    """Compiles and runs the cell as a CUDA program: %%cuda --config h100 -- its arguments"""
    words = shlex.split(line)
    end = words.index("--") if "--" in words else len(words)
    return run_program([cell + "\n"], words[:end], words[end + 1:])


def exercise(line: str, cell: str) -> None:
    """Checks the cell as a solution to a lesson's exercise: %%exercise 4"""
    print(Command(["lesson", *shlex.split(line), "-"], cell).run().checked().stdout, end="")


def load_ipython_extension(shell: Any) -> None:
    for magic in (trace, cuda, exercise):
        shell.register_magic_function(magic, "cell")
