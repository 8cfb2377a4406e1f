// The answer first: the verdict, the headline figures, and where cycles and bandwidth went.
/** @import {Glossary, Run} from "../types.js" */
import { html } from "./dom.js";
import { countOf, duration, figure, percent, spaced, sum } from "./format.js";
import { RUN_COLOURS, stallBackground } from "./palette.js";

const SMALLEST_STALL_PCT = 0.5;

/**
 * @param {number} index
 * @returns {HTMLElement} the letter by which a comparison calls a run
 */
export function runBadge(index) {
  return html("span", { class: "badge", style: `background:${RUN_COLOURS[index]}` }, "AB"[index]);
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} note
 * @returns {HTMLElement}
 */
function tile(name, value, note) {
  return html("div", {}, html("dt", {}, name), html("dd", {}, html("b", {}, value), note));
}

/**
 * @param {Run} run
 * @returns {HTMLElement}
 */
export function verdictView(run) {
  const results = run.results;
  const [first, ...others] = run.verdict.trim().split(/(?<=\.)\n/);
  const boundEnd = first.indexOf(".") + 1;
  const warnings = run.warnings.split("\n").filter(Boolean);
  return html(
    "div",
    { class: "verdict" },
    html("p", { class: "launch" }, html("b", {}, run.kernel), ` on ${run.gpu}: ${run.launch}`),
    html("p", { class: "lead" }, html("b", {}, first.slice(0, boundEnd)), first.slice(boundEnd)),
    html("p", { class: "advice" }, others.join(" ")),
    warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}`)),
    html(
      "dl",
      { class: "tiles" },
      tile("Time", duration(results.time_ns), countOf(results.cycles, "cycle")),
      run.peaks.sms > 1 && tile("Balance of SMs", percent(results.sm_balance_pct), run.sms),
      tile(
        "Occupancy",
        percent(results.achieved_pct),
        `of ${percent(results.theoretical_pct)} possible`,
      ),
      tile("Issuing", percent(results.issue_active_pct), "of cycles"),
      tile("DRAM", percent(results.dram_pct), `${figure(results.dram_gbs)} GB/s`),
    ),
  );
}

/**
 * @param {Run[]} runs two
 * @returns {HTMLElement}
 */
export function speedUpView([a, b]) {
  const ratio = a.results.time_ns / b.results.time_ns;
  const factor = Math.max(ratio, 1 / ratio);
  const differs = Object.keys(a.settings).some(
    (name) => name.includes(".") && a.settings[name] !== b.settings[name],
  );
  const hardware = differs && html("small", {}, ", on different hardware");
  if (!Number.isFinite(factor) || factor < 1.005) {
    return html(
      "p",
      { class: "speed-up" },
      runBadge(0),
      " and ",
      runBadge(1),
      " are equally fast",
      hardware,
    );
  }
  const [faster, slower] = ratio > 1 ? [1, 0] : [0, 1];
  const words = ` is ${figure(factor)}× as fast as `;
  return html("p", { class: "speed-up" }, runBadge(faster), words, runBadge(slower), hardware);
}

/**
 * @param {string} name
 * @param {number} value in percent
 * @param {string} background
 * @param {string} note
 * @returns {HTMLElement}
 */
function barRow(name, value, background, note) {
  const bar = html("i", { style: `width:${Math.min(value, 100)}%;${background}` });
  return html(
    "li",
    {},
    html("span", {}, name),
    html("span", { class: "bar" }, bar),
    html("b", {}, percent(value)),
    html("small", {}, note),
  );
}

/**
 * @param {Run} run
 * @param {Glossary} glossary
 * @returns {HTMLElement}
 */
export function stallsView(run, glossary) {
  const stalls = glossary.stalls.map((stall) => ({
    ...stall,
    cycles: run.results[`stall_${stall.name}`],
  }));
  const total = sum(stalls.map((stall) => stall.cycles));
  if (total === 0) return html("p", { class: "note" }, "No warp issued an instruction.");
  const rows = stalls
    .filter((stall) => (100 * stall.cycles) / total >= SMALLEST_STALL_PCT)
    .sort((a, b) => b.cycles - a.cycles)
    .map((stall) =>
      barRow(stall.label, (100 * stall.cycles) / total, stallBackground(stall), stall.state),
    );
  return html("ul", { class: "bars" }, rows);
}

/**
 * @param {Run} run
 * @param {string} colour
 * @returns {HTMLElement}
 */
export function throughputView({ results, peaks, bottleneck_bar: own }, colour) {
  /** @type {(share: number, applies: boolean) => string} */
  const hits = (share, applies) => (applies ? `${percent(share)} of loads hit` : "");
  const loads = results.global_load_requests > 0;
  const background = `background:${colour}`;
  const flops = results.gflops > 0 ? `${figure(results.gflops)} GFLOP/s` : "";
  const bandwidth = `${figure(results.dram_gbs)} of ${figure(peaks.dram_gbs)} GB/s`;
  return html(
    "ul",
    { class: "bars" },
    barRow("SM", results.sm_pct, background, flops),
    barRow("L1 and shared", results.l1_pct, background, hits(results.l1_hit_pct, loads)),
    barRow(
      "L2",
      results.l2_pct,
      background,
      hits(results.l2_hit_pct, loads && results.l1_hit_pct < 100),
    ),
    barRow("DRAM", results.dram_pct, background, bandwidth),
    own &&
      barRow(
        spaced(results.bottleneck),
        own.pct,
        background,
        own.busiest_sm ? "on the busiest SM" : "",
      ),
  );
}
