"""What differs between a notebook and a script. Nothing here imports IPython unless it is running."""
from __future__ import annotations

import html
import sys
from typing import Any

FRAME_HEIGHT = 760


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def framed(page: str) -> str:
    """A page in a frame of its own, where its scripts and styles cannot reach the notebook."""
    return (f'<div><iframe title="smsim report" sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(page)}" '
            f'style="width:100%;height:{FRAME_HEIGHT}px;border:0;resize:vertical"></iframe></div>')


class ProgressLine:
    """One line that is rewritten as work goes on, and erased at its end."""

    def __init__(self) -> None:
        self.width = 0

    @staticmethod
    def is_watched() -> bool:
        return running_shell() is not None or sys.stderr.isatty()

    def show(self, text: str) -> None:
        if text or self.width:
            print(f"\r{text:{self.width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self.width = len(text)
