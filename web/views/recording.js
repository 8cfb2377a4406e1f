// A timeline's recording, unpacked into rows, and the questions that a reader asks of it.
/** @import {Glossary, Instruction, TimelineData} from "../types.js" */
import { countOf } from "./format.js";
import { ELIGIBLE, ISSUED } from "./palette.js";

/**
 * @typedef {object} Span cycles in which a warp did one thing
 * @property {number} start
 * @property {number} end
 * @property {boolean} cut by an edge of the recording, so that it may be longer
 * @property {number} stall
 * @property {[number, number]} occupant its block, and its number in that block
 * @property {Instruction | undefined} instruction issued, or next to issue
 * @property {Instruction | undefined} awaited
 */

/**
 * @typedef {object} Row a warp slot; or, with a slot of null, all that an SMSP issued
 * @property {number} smsp
 * @property {number | null} slot
 * @property {Span[]} spans
 */

const NUMBERS_PER_SPAN = 6;

/**
 * @param {TimelineData} timeline
 * @param {TimelineData["tracks"][number]} track
 * @returns {Row}
 */
function unpackTrack(
  { start, end: last, cycles, instructions },
  { smsp, slot, warps, spans: packed },
) {
  const spans = [];
  for (let at = 0, end = start; at < packed.length; at += NUMBERS_PER_SPAN) {
    const begin = end + packed[at];
    end = begin + packed[at + 1];
    spans.push({
      start: begin,
      end,
      cut: (begin === start && start > 0) || (end === last && last < cycles),
      stall: packed[at + 2],
      occupant: warps[packed[at + 3]],
      instruction: instructions[packed[at + 4] - 1],
      awaited: instructions[packed[at + 5] - 1],
    });
  }
  return { smsp, slot, spans };
}

/**
 * @param {TimelineData} timeline
 * @returns {Row[]} for each SMSP, its issue row and then its warps
 */
export function unpackRows(timeline) {
  const warps = timeline.tracks.map((track) => unpackTrack(timeline, track));
  return [...new Set(warps.map((row) => row.smsp))].flatMap((smsp) => {
    const own = warps.filter((row) => row.smsp === smsp);
    const issues = own.flatMap((row) => row.spans.filter((span) => span.stall === ISSUED));
    return [{ smsp, slot: null, spans: issues.sort((a, b) => a.start - b.start) }, ...own];
  });
}

/**
 * @param {Row} row
 * @param {number} cycle
 * @returns {number} the index of the first span that ends after that cycle starts
 */
export function spanIndex({ spans }, cycle) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end > cycle) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * @param {Row} row
 * @param {number} cycle
 * @returns {Span | undefined}
 */
export function spanAt(row, cycle) {
  const span = row.spans[spanIndex(row, cycle)];
  return span?.start <= cycle ? span : undefined;
}

/**
 * @param {Row} row
 * @param {Span} span
 * @returns {Span | undefined} the issue that it waits for, if that was recorded
 */
export function producerOf(row, span) {
  const { awaited, instruction: next } = span;
  if (!awaited) return undefined;
  // A wait that leaves some groups pending is for the one before those.
  const counts = awaited.tally !== undefined && awaited.tally === next?.wait_tally;
  const issues = row.spans.filter(
    ({ end, stall, occupant, instruction }) =>
      end <= span.start &&
      stall === ISSUED &&
      occupant === span.occupant &&
      (counts ? instruction?.tally === awaited.tally : instruction === awaited),
  );
  return issues.at(counts ? -1 - (next.wait_pending ?? 0) : -1);
}

/** @type {(row: Row, span: Span) => Instruction | undefined} */
export const awaitedBy = (row, span) => producerOf(row, span)?.instruction ?? span.awaited;

/**
 * @param {Row[]} rows
 * @param {number} cycle
 * @param {number} direction 1 or -1
 * @returns {number} the nearest cycle that way in which a warp issues, or an infinity
 */
export function nextIssue(rows, cycle, direction) {
  const issues = rows
    .filter((row) => row.slot === null)
    .map((row) => row.spans[direction > 0 ? spanIndex(row, cycle + 1) : spanIndex(row, cycle) - 1])
    .map((span) => (span ? span.start * direction : Infinity));
  return Math.min(...issues) * direction;
}

/**
 * @param {Row[]} rows
 * @returns {number} the length of the span in which a warp finds itself in a typical cycle
 */
export function typicalWait(rows) {
  let [cycles, weighted] = [0, 0];
  for (const row of rows) {
    for (const { start, end } of row.slot === null ? [] : row.spans) {
      cycles += end - start;
      weighted += (end - start) ** 2;
    }
  }
  return weighted / Math.max(cycles, 1);
}

/** @type {(span: Span) => string} */
export const warpName = ({ occupant }) => `block ${occupant[0]}, warp ${occupant[1]}`;

/**
 * @param {Instruction} instruction
 * @returns {string}
 */
export function instructionName(instruction) {
  const { mnemonic, text, spill } = instruction;
  return `${positionOf(instruction)}: ${spill ? `${mnemonic}, a spill for ` : ""}${text}`;
}

/** @type {(instruction: Instruction) => string} */
export const positionOf = ({ line, position }) => position ?? `line ${line}`;

/**
 * @param {Row[]} rows
 * @param {Row} row
 * @param {number} cycle
 * @param {Glossary} glossary
 * @returns {string[]} what the row did in that cycle, a sentence or an instruction a line
 */
export function describeCell(rows, row, cycle, glossary) {
  const span = spanAt(row, cycle);
  if (row.slot === null) {
    const states = rows
      .filter(({ smsp, slot }) => smsp === row.smsp && slot !== null)
      .flatMap((warp) => spanAt(warp, cycle)?.stall ?? []);
    const eligible = states.filter((stall) => stall <= ELIGIBLE).length;
    const count = `Eligible: ${eligible} of ${countOf(states.length, "resident warp")}.`;
    if (!span?.instruction) return [`SMSP ${row.smsp} issued nothing.`, count];
    const issue = `Issued ${instructionName(span.instruction)}`;
    return [`SMSP ${row.smsp} chose ${warpName(span)}.`, issue, count];
  }
  if (!span) return ["This warp slot was empty."];
  const issued = span.stall === ISSUED;
  const length = issued
    ? ""
    : ` (${span.cut ? "at least " : ""}${countOf(span.end - span.start, "cycle")})`;
  const producer = producerOf(row, span);
  const awaited = awaitedBy(row, span);
  const when = producer ? `, issued in cycle ${producer.start.toLocaleString("en-US")}` : "";
  return [
    `B${warpName(span).slice(1)} ${glossary.stalls[span.stall].state}${length}.`,
    span.instruction ? `${issued ? "Issued" : "Next is"} ${instructionName(span.instruction)}` : "",
    awaited ? `Waits for ${instructionName(awaited)}${when}` : "",
  ].filter(Boolean);
}
