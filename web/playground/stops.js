// The values that a slider stops at, as the command line would write them.

/** @typedef {{lowest: number, highest: number, whole: boolean}} Bounds */

const SUFFIXES = ["", "K", "M", "G"];
const SMALL_COUNTS = [20, 24, 28, 32, 40, 48, 56, 64];
const FACTORS = [
  1 / 16,
  1 / 8,
  1 / 4,
  3 / 8,
  1 / 2,
  5 / 8,
  3 / 4,
  7 / 8,
  1,
  1.25,
  1.5,
  1.75,
  2,
  3,
  4,
  6,
  8,
];
const DOUBLINGS = FACTORS.filter((factor) => Number.isInteger(Math.log2(factor)));

/**
 * @param {string} value such as 12.8, 16K or 32x8
 * @returns {number} NaN if it has no size
 */
export function magnitude(value) {
  return value.split(/[x,]/).reduce((product, part) => {
    const [, digits, suffix] = part.toUpperCase().match(/^\s*([-\d._E]+)\s*([KMG]?)I?B?\s*$/) ?? [];
    return product * Number(digits?.replaceAll("_", "")) * 1024 ** SUFFIXES.indexOf(suffix);
  }, 1);
}

/**
 * @param {number} value
 * @returns {string} with K, M or G where that is exact
 */
function suffixed(value) {
  const power = SUFFIXES.findLastIndex((_, i) => value % 1024 ** i === 0);
  return value > 1024 && power > 0 ? `${value / 1024 ** power}${SUFFIXES[power]}` : `${value}`;
}

/** @type {(first: number, last: number, step?: number) => number[]} */
const counting = (first, last, step = 1) =>
  Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, i) => first + i * step);

/** @type {(values: number[]) => number[]} */
const ascending = (values) => [...new Set(values)].sort((a, b) => a - b);

/**
 * @param {number} base
 * @param {Bounds} bounds
 * @param {number[]} factors
 * @returns {number[]}
 */
function ladder(base, { lowest, highest, whole }, factors = FACTORS) {
  const scale = whole ? 1 : 1000;
  const values =
    base <= 16 && (whole || base === 0)
      ? [...counting(0, 16), ...SMALL_COUNTS]
      : factors.map((factor) => Math.round(base * factor * scale) / scale);
  return ascending([base, ...values.map((value) => Math.max(lowest, Math.min(value, highest)))]);
}

/** @type {(value: string, bounds: Bounds) => string[]} */
export const keyStops = (value, bounds) => ladder(magnitude(value), bounds).map(suffixed);

/**
 * A power of two is often a width or a tile, of which only other powers will do.
 * @param {string} value
 * @returns {string[]}
 */
export function paramStops(value) {
  const base = magnitude(value) || 0;
  const bounds = { lowest: Math.min(base, 1), highest: Number.MAX_SAFE_INTEGER, whole: true };
  return ladder(base, bounds, Number.isInteger(Math.log2(base)) ? DOUBLINGS : FACTORS).map(
    suffixed,
  );
}

/**
 * A size of several dimensions changes in its last.
 * @param {string} name of a launch option
 * @param {string} value
 * @param {Record<string, string>} keys
 * @returns {string[]}
 */
export function launchStops(name, value, keys) {
  /** @type {(key: string) => number} */
  const limit = (key) => magnitude(keys[key]) || 0;
  const prefix = value.match(/^(\d+[x,])*/)?.[0] ?? "";
  const plane = (prefix && magnitude(prefix.slice(0, -1))) || 1;
  if (name === "block") {
    const extents = counting(1, Math.min(limit("sm.max_threads_per_block"), 4096) / plane);
    return extents.filter((extent) => (extent * plane) % 32 === 0).map((extent) => prefix + extent);
  }
  if (name === "grid") {
    const bounds = { lowest: 1, highest: 2 ** 31 - 1, whole: true };
    const sms = limit("gpu.sm_count");
    const waves = prefix ? [] : [...ladder(sms, bounds), sms + 1];
    const extents = [...ladder(Math.round(magnitude(value) / plane) || 1, bounds), ...waves];
    return ascending(extents).map((extent) => prefix + extent);
  }
  if (name === "regs")
    return counting(8, Math.min(limit("registers.max_per_thread"), 1024)).map(String);
  const shared = limit("sm.shared_bytes");
  return counting(0, shared, Math.max(2 ** Math.ceil(Math.log2(shared / 256)), 256)).map(suffixed);
}
