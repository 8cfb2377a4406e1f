// The roofline. Where a run does no floating-point work, it counts warp instructions instead.
/** @import {Run} from "../types.js" */
/** @import {Axis, Box} from "./chart.js" */
import { chartBox, chartFrame, logAxis } from "./chart.js";
import { html, svg } from "./dom.js";
import { compact, figure, percent } from "./format.js";
import { INK, RUN_COLOURS } from "./palette.js";

/**
 * @typedef {object} Standing
 * @property {number} rate work, in 1e9 a second
 * @property {number} intensity work per byte of DRAM traffic; Infinity if there is none
 * @property {number} bandwidth
 * @property {{name: string, rate: number}[]} roofs
 * @property {number} peak the highest of them
 */

/**
 * @param {Run} run
 * @param {boolean} byFlops
 * @returns {Standing}
 */
function standingOf({ results, peaks }, byFlops) {
  const work = byFlops ? results.flops : results.warp_instructions;
  const roofs = byFlops
    ? peaks.pipes.map((pipe) => ({ name: pipe.name, rate: pipe.gflops }))
    : [{ name: "issue", rate: peaks.instructions }];
  return {
    rate: work / results.time_ns,
    intensity: work / (results.dram_read_bytes + results.dram_write_bytes),
    bandwidth: peaks.dram_gbs,
    roofs,
    peak: Math.max(...roofs.map((roof) => roof.rate)),
  };
}

/**
 * @param {number[]} values
 * @param {number} margin in powers of ten
 * @returns {[number, number]} the powers of ten around them
 */
function powersAround(values, margin) {
  const powers = values.filter(Number.isFinite).map(Math.log10);
  return [Math.floor(Math.min(...powers) - margin), Math.ceil(Math.max(...powers) + margin)];
}

/**
 * @param {Standing} standing
 * @returns {string[]} a name for the slope, and for each flat roof
 */
function roofNames({ bandwidth, roofs }) {
  return [
    `DRAM ${figure(bandwidth)} GB/s`,
    ...roofs.map(({ name, rate }) => `${name} peak ${figure(rate)}`),
  ];
}

/**
 * @param {Standing} standing
 * @param {{box: Box, x: Axis, y: Axis}} plot
 * @param {string} stroke
 * @returns {SVGElement[]} the lines, and then their names
 */
function roofLines(standing, { box, x, y }, stroke) {
  const { bandwidth, roofs, peak } = standing;
  const foot = Math.max(x.ticks[0], y.ticks[0] / bandwidth);
  const [footX, footY] = [x.at(foot), y.at(foot * bandwidth)];
  const [ridgeX, ridgeY] = [x.at(peak / bandwidth), y.at(peak)];
  const angle = (Math.atan2(ridgeY - footY, ridgeX - footX) * 180) / Math.PI;
  const transform = `translate(${(footX + ridgeX) / 2} ${(footY + ridgeY) / 2}) rotate(${angle})`;
  const flats = roofs.map(
    ({ rate }) => `M${Math.max(footX, x.at(rate / bandwidth))} ${y.at(rate)}H${box.right}`,
  );
  const d = `M${footX} ${footY}L${ridgeX} ${ridgeY}${flats.join("")}`;
  const [slopeName, ...flatNames] = roofNames(standing);
  return [
    svg("path", { class: "roof", stroke, d }),
    svg("text", { class: "middle halo", transform, y: -9 }, slopeName),
    ...roofs.map(({ rate }, i) =>
      svg("text", { class: "end halo", x: box.right, y: y.at(rate) - 9 }, flatNames[i]),
    ),
  ];
}

/**
 * @param {Standing} standing
 * @param {string} work
 * @returns {string}
 */
function describeStanding({ rate, intensity, bandwidth, peak }, work) {
  const share = percent((100 * rate) / Math.min(peak, intensity * bandwidth));
  const place = Number.isFinite(intensity)
    ? `At ${figure(intensity)} ${work} per DRAM byte`
    : "With no DRAM traffic (drawn at the right edge)";
  return `${place}, it reaches ${share} of the ${intensity * bandwidth < peak ? "DRAM" : "compute"} roof.`;
}

/**
 * @param {Run[]} runs
 * @param {number} width
 * @returns {HTMLElement}
 */
export function rooflineView(runs, width) {
  const byFlops = runs.every((run) => run.results.flops > 0 && run.peaks.pipes.length > 0);
  const standings = runs.map((run) => standingOf(run, byFlops));
  if (!standings.every(({ rate }) => rate > 0 && Number.isFinite(rate))) {
    return html("p", { class: "note" }, "A run that issues no instruction has no place on it.");
  }
  const [work, rateName] = byFlops
    ? ["FLOP", "GFLOP/s"]
    : ["warp instructions", "billions of warp instructions a second"];
  const box = chartBox(width, 290);
  const intensities = standings.flatMap((at) => [at.intensity, at.peak / at.bandwidth]);
  const rates = standings.flatMap((at) => [at.rate / 3, ...at.roofs.map((roof) => roof.rate)]);
  const x = logAxis(powersAround(intensities, 0.8), [box.left, box.right], 50, compact);
  const y = logAxis(powersAround(rates, 0.1), [box.bottom, box.top], 26, compact);
  const names = runs.length > 1 ? ["A", "B"] : [""];
  const sentences = standings.map(
    (at, i) => `${names[i] && `${names[i]}: `}${describeStanding(at, work)}`,
  );
  const chart = chartFrame(box, x, y, `${work} per DRAM byte`, "Roofline");

  // Two sets of names would run into each other, so those go in the sentences.
  if (new Set(standings.map((at) => roofNames(at).join())).size === 1) {
    chart.append(...roofLines(standings[0], { box, x, y }, INK));
  } else {
    for (const [i, at] of standings.entries()) {
      chart.append(roofLines(at, { box, x, y }, RUN_COLOURS[i])[0]);
      sentences[i] += ` Its roofs: ${roofNames(at).join("; ")}.`;
    }
  }
  for (const [i, { rate, intensity }] of standings.entries()) {
    const [cx, cy] = [Math.min(x.at(intensity), box.right), y.at(rate)];
    chart.append(
      svg("circle", { class: "point", cx, cy, r: 8 - 2 * i, fill: RUN_COLOURS[i] }),
      svg("text", { class: "middle halo letter", x: cx + (i ? 14 : -15), y: cy + 5 }, names[i]),
    );
  }
  return html(
    "div",
    {},
    sentences.map((sentence) => html("p", { class: "note" }, sentence)),
    html("figure", {}, html("figcaption", {}, rateName), chart),
  );
}
