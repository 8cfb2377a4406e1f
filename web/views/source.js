// The source with the stalls of each line. A stall counts for the line that could not yet issue.
/** @import {Fix, Glossary, Run, SourceLine} from "../types.js" */
import { html, table } from "./dom.js";
import { countOf, figure, percent, spaced, sum } from "./format.js";
import { ISSUED, stallBackground, swatch } from "./palette.js";

// Of the warp-cycles; a line with more in one stall is followed by its cause.
const NOTABLE_SHARE = 0.05;
// A longer source scrolls by itself, and starts at its busiest line.
const MOST_LINES_IN_FULL = 60;

/**
 * @param {Glossary} glossary
 * @param {(stall: number) => boolean} shown
 * @returns {HTMLElement[]}
 */
export function legendItems(glossary, shown) {
  return glossary.stalls
    .filter((_, stall) => shown(stall))
    .map((stall) => html("li", { title: `The warp ${stall.state}` }, swatch(stall), stall.label));
}

/**
 * @param {NonNullable<SourceLine["sass"]>} sass
 * @param {number} total warp-cycles, of all lines
 * @returns {HTMLElement}
 */
function sassDetails(sass, total) {
  const lines = sass.map(({ text, cycles, address }) =>
    [percent((100 * cycles) / total).padStart(6), address, text].filter(Boolean).join("  "),
  );
  return html("details", {}, html("summary", {}, "SASS"), html("code", {}, lines.join("\n")));
}

/**
 * @param {Fix[]} fixes
 * @param {string} place
 * @returns {HTMLElement[]} those that are there
 */
function fixNotes(fixes, place) {
  return fixes
    .filter(({ position }) => position === place)
    .map(({ kind, speedup, advice }) =>
      html(
        "p",
        { class: "warning fix" },
        html("b", {}, `An ideal fix (${spaced(kind)}) gains ${figure(speedup)}×. `),
        advice,
      ),
    );
}

/**
 * @param {SourceLine} line
 * @param {Fix[]} fixes
 * @param {number} total warp-cycles, of all lines
 * @param {number} most of one line
 * @param {Glossary} glossary
 * @returns {HTMLElement}
 */
function sourceRow(line, fixes, total, most, glossary) {
  const { position, address, label, sass = [], text, stalls = [], cause, waste } = line;
  const cycles = sum(stalls);
  const parts = stalls.map((part, i) => {
    const stall = glossary.stalls[i];
    const style = `width:${(100 * part) / most}%;${stallBackground(stall)}`;
    return (
      part > 0 && html("i", { style, title: `${stall.label}: ${countOf(part, "warp-cycle")}` })
    );
  });
  const notable = stalls.some((part, stall) => stall !== ISSUED && part >= NOTABLE_SHARE * total);
  return html(
    "tr",
    { class: cycles === 0 && "idle" },
    html("th", { scope: "row" }, position ?? String(line.line)),
    html("td", {}, cycles > 0 && percent((100 * cycles) / total)),
    html("td", {}, cycles > 0 && html("span", { class: "bar" }, parts)),
    html(
      "td",
      {},
      html(
        "code",
        {},
        label && `${label}:\n`,
        address && html("span", { class: "note" }, `${address} `),
        text,
      ),
      notable && cause && html("small", {}, cause),
      waste && html("small", {}, waste),
      fixNotes(fixes, position ?? `line ${line.line}`),
      sass.length > 0 && sassDetails(sass, total),
    ),
    html("td", {}, cycles > 0 && figure(stalls[ISSUED])),
  );
}

/**
 * @param {Run} run
 * @param {Glossary} glossary
 * @returns {HTMLElement}
 */
export function sourceView({ source, fixes = [] }, glossary) {
  const cycles = source.lines.map((line) => sum(line.stalls ?? []));
  const [total, most] = [source.cycles, Math.max(...cycles)];
  const rows = source.lines.map((line) => sourceRow(line, fixes, total, most, glossary));
  const legend = legendItems(glossary, (stall) =>
    source.lines.some((line) => line.stalls?.[stall]),
  );
  const listing = table(
    "Source",
    "source",
    ["Line", "Share", "Warp-cycles", "Source", "Issued"],
    rows,
  );
  if (rows.length > MOST_LINES_IN_FULL) {
    listing.classList.add("long");
    requestAnimationFrame(() => {
      listing.scrollTop = rows[cycles.indexOf(most)].offsetTop - listing.clientHeight / 2;
    });
  }
  const omitted = `Not shown: the ${countOf(source.omitted, "line")} with the fewest warp-cycles.`;
  return html(
    "div",
    {},
    fixNotes(fixes, ""),
    html("ul", { class: "legend" }, legend),
    listing,
    source.omitted > 0 && html("p", { class: "note" }, omitted),
  );
}
