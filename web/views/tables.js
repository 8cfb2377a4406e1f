// Every result, and the settings behind them.
/** @import {Glossary, Run} from "../types.js" */
import { html, table } from "./dom.js";
import { figure } from "./format.js";
import { runBadge } from "./summary.js";

/**
 * @param {string} words in which `backticks` mark code
 * @returns {(HTMLElement | string)[]}
 */
export function withCode(words) {
  return words.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));
}

/** @type {(runs: Run[]) => (HTMLElement | string)[]} */
const valueHeadings = (runs) => (runs.length > 1 ? runs.map((_, i) => runBadge(i)) : ["Value"]);

/** @type {(value: number | string | string[] | null) => string} */
export const resultText = (value) =>
  typeof value === "number" ? figure(value) : [value].flat().join(", ");

/**
 * @param {string} name
 * @param {string[]} values
 * @param {...HTMLElement} rest
 * @returns {HTMLElement}
 */
function valueRow(name, values, ...rest) {
  const cells = values.map((value) => html("td", { class: "value" }, value));
  return html("tr", {}, html("th", { scope: "row" }, html("code", {}, name)), cells, rest);
}

/**
 * @param {Run[]} runs
 * @param {Glossary} glossary
 * @returns {HTMLElement}
 */
export function resultsView(runs, glossary) {
  const rows = Object.entries(glossary.results).map(([name, meaning]) =>
    valueRow(
      name,
      runs.map((run) => resultText(run.results[name])),
      html("td", { class: "meaning" }, withCode(meaning)),
    ),
  );
  return table("Results", "values", ["Result", ...valueHeadings(runs), "Meaning"], rows);
}

/**
 * @param {Run[]} runs
 * @returns {string[]} the names of a run's settings, or of those in which two runs differ
 */
function settingsToShow(runs) {
  const names = [...new Set(runs.flatMap((run) => Object.keys(run.settings)))];
  return names.filter((name) => runs[0].settings[name] !== runs[1]?.settings[name]);
}

/**
 * @param {Run[]} runs
 * @returns {HTMLElement}
 */
export function settingsView(runs) {
  const rows = settingsToShow(runs).map((name) =>
    valueRow(
      name,
      runs.map((run) => (Object.hasOwn(run.settings, name) ? run.settings[name] : "")),
    ),
  );
  if (rows.length === 0) return html("p", { class: "note" }, "The runs have the same settings.");
  return table("Settings", "values", ["Setting", ...valueHeadings(runs)], rows);
}
