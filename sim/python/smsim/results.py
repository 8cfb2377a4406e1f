"""What the commands give: the program's JSON as a dict, which also draws itself in a notebook."""
from __future__ import annotations

import html
import json
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import SmsimError, SmsimWarning
from .notebook_support import framed
from .process import Command


def pass_on(messages: Iterable[str], depth: int) -> None:
    """Each is raised once, at the line of the user's that is `depth` calls up."""
    for message in dict.fromkeys(messages):
        warnings.warn(message, SmsimWarning, stacklevel=depth + 2)


def preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>" if text else ""


class Result(dict[str, Any]):
    """The names are those of `--json`. The reports are made when they are first wanted, by running again."""

    def __init__(self, values: dict[str, Any], command: Command, has_page: bool) -> None:
        super().__init__(values)
        self._command = command
        self._has_page = has_page and "runs" not in values
        self._printed = json.dumps(values)
        self._page: str | None = None

    def _check_unchanged(self, *options: str) -> None:
        again = json.loads(self._command.with_options("--json", *options).run(False).checked().stdout)
        first = json.loads(self._printed)
        # A page's timeline can bring a warning of its own.
        if {**again, "warnings": None} != {**first, "warnings": None}:
            raise SmsimError("smsim: error: a file has changed since this result was made; run it again")

    def text(self) -> str:
        """The report that the command line prints."""
        self._check_unchanged()
        return self._command.run(False).checked().stdout

    def html(self) -> str:
        """The report as a web page."""
        if not self._has_page:
            return preformatted(self.text())
        if self._page is None:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "report.html")
                self._check_unchanged(f"--html={path}")
                self._page = path.read_text(encoding="utf-8")
        return self._page

    def _repr_html_(self) -> str:
        return framed(self.html()) if self._has_page else self.html()


class Program(dict[str, Any]):
    """A whole program's run. The names are those of `smsim run --json`."""

    def __init__(self, values: dict[str, Any], stdout: str, stderr: str, page: str | None) -> None:
        super().__init__(values)
        self.stdout = stdout
        self.stderr = stderr
        self._page = page

    def html(self) -> str | None:
        """The report as a web page, if a kernel was timed."""
        return self._page

    def _repr_html_(self) -> str:
        ending = f"The program ended with status {self['exit_status']}." if self["exit_status"] else ""
        return preformatted(self.stdout + self.stderr + ending) + (framed(self._page) if self._page else "")
