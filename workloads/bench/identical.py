#!/usr/bin/env python3
"""Check that two smsim programs give the same JSON, counter for counter, on the measured launches."""
import argparse
import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

from measured import FORMS, Problem, Results, Row, command_lines, run_smsim

SHOWN_DIFFERENCES = 4


def differences(old: Results, new: Results) -> list[str]:
    return [f"{name} {old.get(name, 'absent')} -> {new.get(name, 'absent')}" for name in {**old, **new}
            if name not in old or name not in new or old[name] != new[name]]


def compare(old: list[str], new: list[str], arguments: list[str]) -> str:
    """Says how the results differ, or nothing. A launch that fails proves nothing, so it counts as a difference."""
    results = []
    for program in (old, new):
        try:
            results.append(run_smsim([*program, *arguments]))
        except Problem as problem:
            return f"{program[0]} failed: {problem}"
    found = differences(*results)
    hidden = len(found) - SHOWN_DIFFERENCES
    return ", ".join(found[:SHOWN_DIFFERENCES]) + (f" and {hidden} more" if hidden > 0 else "")


def choose_launches(forms: list[str], only: str) -> list[tuple[str, list[str]]]:
    words = only.split(",")
    matched: set[str] = set()

    def wanted(case: Row) -> bool:
        matches = [word for word in words if case["family"] == word or case["id"].startswith(word)]
        matched.update(matches)
        return bool(matches)

    launches = [(f"{name} ({form})", arguments) for form in forms for name, arguments in command_lines(form, wanted)]
    if unmatched := [word for word in words if word not in matched]:
        raise Problem(f"no launch has the family, or an id that starts with, {' or '.join(unmatched)}")
    return launches


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="the program before the change")
    parser.add_argument("new", help="the program after it")
    parser.add_argument("--only", default="", help="families, or starts of ids, separated by commas")
    parser.add_argument("--form", choices=list(FORMS), help="run the launches in only this form")
    parser.add_argument("--options", default="--config h100", help="passed on to both programs")
    parser.add_argument("--new-options", default="", help="passed on to the new program as well")
    options = parser.parse_args()
    old = [options.old, *shlex.split(options.options)]
    new = [options.new, *shlex.split(options.options), *shlex.split(options.new_options)]
    launches = choose_launches([options.form] if options.form else list(FORMS), options.only)

    different = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = pool.map(lambda launch: compare(old, new, launch[1]), launches)
        for (name, _), verdict in zip(launches, verdicts):
            if verdict:
                different += 1
                print(f"{name}: {verdict}", flush=True)
    print(f"{len(launches) - different} of {len(launches)} runs are identical.")
    return int(different > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Problem, OSError, ValueError) as error:
        sys.exit(f"identical.py: {error}")
