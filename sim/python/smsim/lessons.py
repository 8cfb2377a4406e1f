"""Writes the lessons as a Jupyter notebook: python -m smsim.lessons lessons.ipynb"""
from __future__ import annotations

import argparse
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .process import Command

Cell = dict[str, Any]

INTRODUCTION = """\
# Latency hiding and occupancy, with smsim

Each lesson shows a short kernel and asks you to predict what it does. Think first, and then run the cells below it.
You can change any of them. Each lesson ends with an exercise, which is checked when you run its cell."""


def plain(paragraphs: Iterable[str]) -> str:
    """Markdown that shows the text as it is, apart from its `code`."""
    def escaped(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith("`") else "\\" + match[0]
    return "\n\n".join(re.sub(r"`[^`]*`|[*_$<\[#\\]", escaped, paragraph) for paragraph in paragraphs)


def prose(*parts: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(parts)}


def code(source: str) -> Cell:
    return {"cell_type": "code", "metadata": {}, "source": source.rstrip(), "outputs": [], "execution_count": None}


def typed(settings: dict[str, str]) -> dict[str, str | int]:
    return {name: int(value) if value.isdecimal() else value for name, value in settings.items()}


def call_of(run: dict[str, Any]) -> str:
    keywords = {"config": run["config"], "set": typed(run["settings"]), "params": typed(run["defines"]),
                **typed(run["launch"]), "sms": run["blocks"] and "all"}
    return ", ".join(["trace", *(f"{name.replace('-', '_')}={value!r}" for name, value in keywords.items() if value)])


def cells_of(lesson: dict[str, Any]) -> Iterator[Cell]:
    runs, exercise = lesson["runs"], lesson["exercise"]
    yield prose(f"## {lesson['number']}. {plain([lesson['title']])}", plain(lesson["text"]))
    if lesson.get("cuda"):
        yield prose("In CUDA, the kernel is:", f"```cpp\n{lesson['cuda']['text']}```")
    yield code(f'trace = """\\\n{runs[0]["trace"]}"""')
    yield prose("### Predict", plain(lesson["prediction"]))
    calls = "".join(f"    {run['label']!r}: smsim.simulate({call_of(run)}),\n" for run in runs)
    yield code(f"runs = {{\n{calls}}}\npandas.DataFrame(runs.values(), index=runs)[{lesson['columns']!r}]")
    yield code(f"runs[{runs[0]['label']!r}]")
    yield prose("### Why", plain(lesson["explanation"]))
    demands = "\n".join(f"- {plain([condition['demand']])}" for condition in exercise["conditions"])
    yield prose("### Exercise", plain(exercise["text"]), "To solve it:", demands)
    yield code(f"%%exercise {lesson['number']}\n{exercise['trace']}")


def notebook() -> dict[str, Any]:
    lessons = json.loads(Command(["lesson", "--json"]).run(False).checked().stdout)["lessons"]
    cells = [prose(INTRODUCTION), code("import pandas\n\nimport smsim"),
             *(cell for lesson in lessons for cell in cells_of(lesson))]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m smsim.lessons", description="Write the lessons as a notebook.")
    parser.add_argument("notebook", type=Path, help="a file that does not exist yet, so that no work is lost")
    text = json.dumps(notebook(), indent=1)
    try:
        with open(parser.parse_args().notebook, "x", encoding="utf-8") as file:
            file.write(text + "\n")
    except OSError as error:
        parser.exit(1, f"smsim: error: cannot write '{error.filename}': {error.strerror}\n")


if __name__ == "__main__":
    main()
