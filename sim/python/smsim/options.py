"""From keyword arguments to the program's options."""
from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

OTHER_NAMES = {"params": "define", "args": "arg", "symbols": "symbol"}
SIZES = ("grid", "block", "cluster-dims")


def spelled(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def joined(values: Any) -> str:
    return ",".join(map(spelled, values)) if is_several(values) else spelled(values)


def values_of(name: str, value: Any) -> list[str]:
    """The values with which the option is given, once for each."""
    if isinstance(value, Mapping):
        return [f"{key}={joined(item) if name in ('vary', 'symbol') else spelled(item)}" for key, item in value.items()]
    if name in (*SIZES, "columns"):
        return [joined(value)]
    return [joined(item) for item in value] if is_several(value) else [spelled(value)]


def option_words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for keyword, value in options.items():
        name = OTHER_NAMES.get(keyword, keyword.replace("_", "-"))
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words += [f"--{name}={text}" for text in values_of(name, value)]
    return words
