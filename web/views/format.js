// Numbers and names as people read them.

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

/** @type {(value: number) => string} 1,048,576; 3.14 */
export const figure = (value) => (Math.abs(value) >= 100 ? GROUPED : THREE_DIGITS).format(value);

/** @type {(value: number) => string} 1.05M */
export const compact = (value) => (value >= 10_000 ? COMPACT.format(value) : figure(value));

/** @type {(count: number, noun: string) => string} */
export const countOf = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(name: string) => string} */
export const spaced = (name) => name.replaceAll("_", " ");

/** @type {(value: number, lowest: number, highest: number) => number} */
export const clamp = (value, lowest, highest) => Math.max(lowest, Math.min(value, highest));

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Never 0% for a little, or 100% for nearly all.
 * @param {number} value
 * @returns {string}
 */
export function percent(value) {
  if (value > 0 && value < 0.05) return "<0.1%";
  if (value >= 99.95 && value < 100 - 1e-9) return ">99.9%";
  const extreme = (value > 0 && value < 0.95) || (value > 99.05 && value < 99.95);
  return `${value.toFixed(extreme ? 1 : 0)}%`;
}

/**
 * @param {number} value
 * @param {number} ratio between one unit and the next
 * @param {string[]} units
 * @returns {string}
 */
function scaled(value, ratio, units) {
  if (value < ratio || units.length === 1) return `${figure(value)} ${units[0]}`;
  return scaled(value / ratio, ratio, units.slice(1));
}

/** @type {(bytes: number) => string} */
export const byteSize = (bytes) => scaled(bytes, 1024, ["B", "KB", "MB", "GB"]);

/** @type {(ns: number) => string} */
export const duration = (ns) => scaled(ns, 1000, ["ns", "µs", "ms", "s"]);

/**
 * The least of 1, 2, 5, 10, 20 and so on, at any scale, that reaches `rough`.
 * @param {number} rough
 * @returns {number}
 */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
}
