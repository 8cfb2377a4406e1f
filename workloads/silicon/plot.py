"""Draws simulated against measured cycles as SVG: a panel per form, with the errors enlarged below it."""
import math
from html import escape

from score import Outcome, mean_error

SIDE, ERROR_HEIGHT, LEFT, TOP, GAP = 360, 150, 70, 64, 24
LOWEST_DECADE, HIGHEST_DECADE = 3.5, 8
DECADES = {4: "10k", 5: "100k", 6: "1M", 7: "10M"}
LARGEST_ERROR = 30
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7"]
Series = dict[str, list[Outcome]]


def along(cycles: float) -> float:
    share = (math.log10(cycles) - LOWEST_DECADE) / (HIGHEST_DECADE - LOWEST_DECADE)
    return SIDE * min(max(share, 0), 1)


def error_y(error: float) -> float:
    """Errors beyond the scale sit on its edge."""
    return SIDE + GAP + ERROR_HEIGHT / 2 * (1 - min(max(error / LARGEST_ERROR, -1), 1))


def text(x: float, y: float, words: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str = "#e3e3e3") -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{colour}"/>'


def axes() -> list[str]:
    bottom = error_y(-LARGEST_ERROR)
    parts = [f'<rect y="{y}" width="{SIDE}" height="{height}" fill="none" stroke="#999"/>'
             for y, height in ((0, SIDE), (SIDE + GAP, ERROR_HEIGHT))]
    for decade, label in DECADES.items():
        at = along(10 ** decade)
        parts += [line(at, 0, at, SIDE), line(at, SIDE + GAP, at, bottom), line(0, SIDE - at, SIDE, SIDE - at),
                  text(at, bottom + 16, label, "middle"), text(-6, SIDE - at + 4, label, "end")]
    for error in range(10 - LARGEST_ERROR, LARGEST_ERROR, 10):
        y = error_y(error)
        parts += [line(0, y, SIDE, y, "#e3e3e3" if error else "#555"),
                  text(-6, y + 4, f"{error:+}%" if error else "0", "end")]
    turned = ' transform="rotate(-90)"'
    return [*parts, line(0, SIDE, SIDE, 0, "#555"), text(SIDE / 2, bottom + 34, "measured cycles", "middle"),
            text(-SIDE / 2, -48, "simulated cycles", "middle", turned),
            text(-error_y(0), -48, "error", "middle", turned)]


def panel(title: str, series: Series) -> list[str]:
    parts = [*axes(), text(0, -12, title, more=' font-weight="bold"')]
    for number, (name, outcomes) in enumerate(series.items()):
        parts.append(f'<g fill="{COLOURS[number % len(COLOURS)]}" fill-opacity="0.65">')
        for outcome in outcomes:
            x = along(float(outcome.measured["cycles"]))
            for y in (SIDE - along(outcome.simulated["cycles"]), error_y(outcome.error("cycles"))):
                parts.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2.4"/>')
        parts += [f'<circle cx="14" cy="{16 + 18 * number}" r="4.5" fill-opacity="1"/></g>',
                  text(24, 20 + 18 * number, f"{name}: {len(outcomes)} launches, {mean_error(outcomes):.1f}%")]
    return parts


def draw(panels: dict[str, Series]) -> str:
    width, height = (LEFT + SIDE + GAP) * len(panels), TOP + SIDE + GAP + ERROR_HEIGHT + 48
    heading = "Against a real H100, with each set's mean error"
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
             f'height="{height}" font-family="sans-serif" font-size="12" fill="#222" role="img">',
             f"<title>{heading}</title>", f'<rect width="{width}" height="{height}" fill="#fff"/>',
             text(LEFT, 24, heading, more=' font-size="15"')]
    for number, (title, series) in enumerate(panels.items()):
        parts += [f'<g transform="translate({LEFT + number * (LEFT + SIDE + GAP)} {TOP})">', *panel(title, series),
                  "</g>"]
    return "\n".join([*parts, "</svg>\n"])
