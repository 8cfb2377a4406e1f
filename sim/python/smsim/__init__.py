"""smsim simulates an NVIDIA GPU, and says why a kernel is slow.

    result = smsim.simulate("copy", config="h100", set={"dram.latency": 400}, params={"ilp": 2})
    result["cycles"]

In a notebook, importing it also adds the cell magics %%trace, %%cuda and %%exercise.
"""
from .commands import explain, occupancy, run, simulate, sweep
from .errors import SmsimError, SmsimWarning, UsageError
from .magics import load_ipython_extension
from .notebook_support import running_shell
from .results import Program, Result

__all__ = ["Program", "Result", "SmsimError", "SmsimWarning", "UsageError", "explain", "load_ipython_extension",
           "occupancy", "run", "simulate", "sweep"]

if shell := running_shell():
    load_ipython_extension(shell)
