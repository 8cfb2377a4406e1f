// The frame that the charts over time and the roofline share.
import { svg } from "./dom.js";
import { roundStep } from "./format.js";

/**
 * @typedef {object} Axis
 * @property {(value: number) => number} at a value's place, in pixels
 * @property {number[]} ticks
 * @property {(value: number) => string} format
 */

/** @typedef {{width: number, height: number, left: number, right: number, top: number, bottom: number}} Box */

/**
 * @param {number} width
 * @param {number} height
 * @param {number} [left]
 * @returns {Box}
 */
export function chartBox(width, height, left = 50) {
  return { width, height, left, right: width - 16, top: 16, bottom: height - 38 };
}

/**
 * From 0 to `highest`.
 * @param {number} highest
 * @param {[number, number]} pixels
 * @param {number} spacing the least between ticks, in pixels
 * @param {Axis["format"]} format
 * @param {number} [unit] of which ticks are round numbers
 * @returns {Axis}
 */
export function linearAxis(highest, [from, to], spacing, format, unit = 1) {
  const step = unit * roundStep((highest * spacing) / Math.abs(to - from) / unit);
  return {
    at: (value) => from + ((to - from) * value) / highest,
    ticks: Array.from({ length: Math.floor(highest / step) + 1 }, (_, i) => i * step),
    format,
  };
}

/**
 * Between two powers of ten.
 * @param {[number, number]} powers
 * @param {[number, number]} pixels
 * @param {number} spacing
 * @param {Axis["format"]} format
 * @returns {Axis}
 */
export function logAxis([first, last], [from, to], spacing, format) {
  const stride = Math.ceil(((last - first) * spacing) / Math.abs(to - from));
  const length = Math.floor((last - first) / stride) + 1;
  return {
    at: (value) => from + ((to - from) * (Math.log10(value) - first)) / (last - first),
    ticks: Array.from({ length }, (_, i) => 10 ** (first + i * stride)),
    format,
  };
}

/**
 * @param {Box} box
 * @param {Axis} x
 * @param {Axis} y
 * @param {string} xTitle
 * @param {string} description for a reader who cannot see it
 * @returns {SVGElement}
 */
export function chartFrame(box, x, y, xTitle, description) {
  const { width, height, left, right, bottom } = box;
  const rules = y.ticks.map((tick) => `M${left} ${y.at(tick)}H${right}`);
  const marks = x.ticks.map((tick) => `M${x.at(tick)} ${bottom}v4`);
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    svg("path", { class: "grid", d: rules.join("") }),
    svg("path", { class: "axis", d: `M${left} ${bottom}H${right}${marks.join("")}` }),
    y.ticks.map((tick) =>
      svg("text", { class: "end", x: left - 6, y: y.at(tick) + 4 }, y.format(tick)),
    ),
    x.ticks.map((tick) =>
      svg("text", { class: "middle", x: x.at(tick), y: bottom + 17 }, x.format(tick)),
    ),
    svg("text", { class: "middle", x: (left + right) / 2, y: height - 5 }, xTitle),
  );
}
