#!/usr/bin/env python3
"""Score smsim against every measurement, draw the plot, and fail if an error is past its limit in limits.csv."""
import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import plot
import volkov
from launches import HERE, Problem, Row, read_by_id, read_rows
from score import Outcome, by_family, mean_error, measured_cases, print_families, print_launches, run_smsim, simulate

SETS = {"first": HERE, "extra": HERE / "extra", "held-out": HERE / "held-out"}
# These are short enough to run on all SMs; the irregular ones run as a user's would, by default.
SHORT_SETS: dict[str, list[str]] = {"memory": ["--sms", "all"], "irregular": [], "irregular-unseen": []}
ONE_SM = ["--config", "h100", "--sms", "one"]
SASS_SETS = ("rates", "fetch")
FORMS = {"trace": "From traces", "sass": "From SASS listings"}
H200_WHAT_IF = ["--set", "dram.bandwidth_gbs=4814", "--set", "l2.bytes=60M"]
# The twins of these families came later, and stay out of the figure for the 338 microbenchmarks.
LATER_TWINS = ("application", "ordering", "spill")
LARGE_FAMILY = 8
DRAM_HEAVY_PCT = 50
Figures = dict[str, float]


def run(smsim: list[str], form: str, folder: Path, measurements: str, wanted: Callable[[Row], bool]) -> list[Outcome]:
    cases = measured_cases(folder, measurements, form, wanted)
    outcomes = simulate(smsim, form, folder, cases)
    if len(outcomes) < len(cases):
        raise Problem(f"only {len(outcomes)} of {len(cases)} launches ran")
    return outcomes


def report(name: str, outcomes: list[Outcome]) -> Figures:
    print(f"\n{name}")
    print_families(outcomes, worst=8)
    return {f"{name}: cycles": mean_error(outcomes)}


def among(outcomes: list[Outcome], *families: str) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.case["family"] in families]


def first_trace_figures(outcomes: list[Outcome]) -> Figures:
    micro = [outcome for outcome in outcomes if outcome.case["family"] not in LATER_TWINS]
    families = [members for members in by_family(micro).values() if len(members) >= LARGE_FAMILY]
    figures = {
        **report("first trace", micro),
        "first trace: cycles of the worst family": max(map(mean_error, families)),
        "first trace: achieved occupancy": mean(outcome.gap("achieved_pct") for outcome in micro),
        "first trace: DRAM utilization": mean(outcome.gap("dram_pct") for outcome in micro),
        "first trace: another top stall": 100 * mean(not outcome.same_top_stall() for outcome in micro),
        **report("later twins", among(outcomes, *LATER_TWINS)),
    }
    traffic = {outcome.case["id"]: outcome.error("dram_read_bytes", "dram_write_bytes")
               for outcome in among(outcomes, "application")}
    print("DRAM bytes:", ", ".join(f"{name} {error:+.0f}%" for name, error in traffic.items()))
    figures["later twins: DRAM bytes of the worst application"] = max(abs(error) for error in traffic.values())
    return figures


def set_figures(name: str, form: str, outcomes: list[Outcome]) -> Figures:
    if (name, form) == ("first", "trace"):
        return first_trace_figures(outcomes)
    figures = report(f"{name} {form}", outcomes)
    if applications := among(outcomes, "application"):
        figures[f"{name} {form}: cycles of applications"] = mean_error(applications)
    return figures


def what_if_figures(program: str) -> Figures:
    heavy = {case["id"] for case, measured in measured_cases(HERE, "h100.csv", "trace", lambda case: True)
             if float(measured["dram_pct"]) >= DRAM_HEAVY_PCT}
    smsim = [program, *ONE_SM, *H200_WHAT_IF]
    return report("H200 what-if", run(smsim, "trace", HERE, "h200.csv", lambda case: case["id"] in heavy))


def contention_figures(program: str) -> Figures:
    """These probes were measured on an H200, whose SMs and L2 have the H100's clocks."""
    smsim = [program, "--config", "h200", "--threads", "1", "--sms", "all"]
    return report("contention", run(smsim, "sass", HERE / "memory", "h200.csv", lambda case: True))


def suite_figures(program: str) -> Figures:
    measured = read_by_id(HERE / "suite/h100.csv", ("cycles",))
    runs = run_smsim([program, "sweep", "--config", "h100", "suite"])["runs"]
    outcomes = [Outcome({"id": run["kernel"], "family": "suite"}, run, measured[run["kernel"]]) for run in runs]
    figures = report("suite", outcomes)
    print_launches(outcomes)
    return figures | {"suite: cycles of the worst launch": max(abs(outcome.error("cycles")) for outcome in outcomes)}


def volkov_figures(program: str, sms: str) -> Figures:
    comparisons = volkov.compare([program, "--sms", sms])
    print(f"\n{f'GTX 480, --sms {sms}':44} {'simulated':>9} {'Volkov':>7}")
    for name, simulated, published in comparisons:
        print(f"{name:44} {simulated:9.0f} {published:7.0f}")
    worst = max(abs(100 * (ours / theirs - 1)) for _, ours, theirs in comparisons)
    return {f"GTX 480 on {sms}: worst figure": worst}


def within_limits(figures: Figures, limits: Figures, complete: bool) -> bool:
    """A figure with no limit fails, and so does a limit with no figure, so that no check is lost by a slip."""
    print(f"\n{'error, in percent or points':52} {'now':>6} {'limit':>6}")
    failed = [name for name, value in figures.items() if value > limits.get(name, -1)]
    for name, value in figures.items():
        print(f"{name:52} {value:6.2f} {limits.get(name, 'none'):>6}{'  FAILED' if name in failed else ''}")
    unused = [name for name in limits if name not in figures] if complete else []
    for name in unused:
        print(f"{name}: has a limit, but was not scored  FAILED")
    return not failed and not unused


def main() -> int:
    parts = [*SETS, *SHORT_SETS, *SASS_SETS, "suite", "contention", "what-if", "volkov"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("smsim", help="the program to score")
    parser.add_argument("--plot", type=Path, help="the SVG file to draw")
    parser.add_argument("--only", action="append", choices=parts, help="score only this part; repeatable")
    parser.add_argument("--form", choices=list(FORMS), help="score the sets in only this form")
    options = parser.parse_args()
    chosen = options.only or parts
    limits = {row["figure"]: float(row["limit"]) for row in read_rows(HERE / "limits.csv", ("figure", "limit"))}

    figures: Figures = {}
    panels: dict[str, plot.Series] = {}
    for form in [options.form] if options.form else FORMS:
        for name, folder in SETS.items():
            if name in chosen and (folder / "h100.csv").exists():
                outcomes = run([options.smsim, *ONE_SM], form, folder, "h100.csv", lambda case: True)
                figures |= set_figures(name, form, outcomes)
                panels.setdefault(FORMS[form], {})[name] = outcomes
    for name, mode in SHORT_SETS.items():
        if name in chosen:
            smsim = [options.smsim, "--config", "h100", "--threads", "1", *mode]
            outcomes = run(smsim, "sass", HERE / name, "h100.csv", lambda case: True)
            figures |= report(name, outcomes)
            figures[f"{name}: cycles of the worst launch"] = max(abs(outcome.error("cycles")) for outcome in outcomes)
    for name in SASS_SETS:
        if name in chosen:
            figures |= report(name, run([options.smsim, *ONE_SM], "sass", HERE / name, "h100.csv", lambda case: True))
    if "suite" in chosen:
        figures |= suite_figures(options.smsim)
    if "contention" in chosen:
        figures |= contention_figures(options.smsim)
    if "what-if" in chosen:
        figures |= what_if_figures(options.smsim)
    if "volkov" in chosen:
        figures |= volkov_figures(options.smsim, "one") | volkov_figures(options.smsim, "all")
    if options.plot and panels:
        options.plot.write_text(plot.draw(panels))
    return int(not within_limits(figures, limits, complete=not options.only and not options.form))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Problem, OSError, ValueError) as error:
        sys.exit(f"validate.py: {error}")
