"""The program's errors and warnings, as Python's."""
from __future__ import annotations

import re

# smsim writes FILE:LINE:COLUMN, and nvcc FILE(LINE).
ERROR_LINE = re.compile(r"^(?P<file>.*?)(?:[:(](?P<line>\d+)(?::(?P<column>\d+)|\)))?: error: ", re.MULTILINE)
EXCERPT = re.compile(r"\n    .*\n +\^~*$")
BAD_USAGE = 2


class SmsimWarning(UserWarning):
    """Something that the model could not know, so that the result may be off."""


class SmsimError(Exception):
    """Input that smsim refused. As text, it is the message that the command line prints."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message, status)
        found = ERROR_LINE.search(message)
        self.status = status
        self.file: str | None = found["file"] if found and found["file"] != "smsim" else None
        self.line: int | None = int(found["line"]) if found and found["line"] else None
        self.column: int | None = int(found["column"]) if found and found["column"] else None
        rest = message[found.end():] if found else message
        following = ERROR_LINE.search(rest)
        self.cause = EXCERPT.sub("", rest[:following.start() if following else None].rstrip())

    def __str__(self) -> str:
        return str(self.args[0])

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would only lead through this package."""
        return str(self).splitlines()


class UsageError(SmsimError, ValueError):
    """An option that does not exist, or a value that it cannot take."""


def error_of(status: int, printed: str) -> SmsimError:
    message = printed.strip() or f"smsim: error: the program ended with status {status}"
    return (UsageError if status == BAD_USAGE else SmsimError)(message, status)
