// Paints a timeline's rows on a canvas, and maps a point back to a row and a cycle.
/** @import {Glossary} from "../types.js" */
/** @import {Row, Span} from "./recording.js" */
import { html } from "./dom.js";
import { clamp, figure, roundStep } from "./format.js";
import { FONT, INK, ISSUED, MUTED, RULE, stallFill, stallInk } from "./palette.js";
import { positionOf, producerOf, spanAt, spanIndex } from "./recording.js";

/** @typedef {{row: Row, cycle: number}} Cell */

/**
 * @typedef {object} Scene
 * @property {Row[]} rows
 * @property {number} width in CSS pixels
 * @property {number} from the cycle at the left edge; may be a fraction
 * @property {number} cycles across the picture
 * @property {number} end of the recording
 * @property {number | null} cursor the cycle stepped to
 * @property {Cell | null} marked
 * @property {boolean} [veiled] false to show what comes after the cursor in full
 */

const GUTTER = 62;
const AXIS_HEIGHT = 22;
const GROUP_GAP = 8;
const ROWS_HEIGHT = 520; // which rows share, within these bounds:
const [THINNEST_ROW, TALLEST_ROW, THINNEST_LABELLED_ROW] = [5, 28, 11];
const THINNEST_ISSUE = 1.5;
const THINNEST_HATCHED = 4;
const MOST_WIDENED_SHARE = 0.06; // of a row
export const EMPTY_SLOT_COLOUR = "#e4e7ed";

export class TimelinePainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Glossary} glossary
   */
  constructor(canvas, glossary) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.looks = glossary.stalls.map((stall) => ({
      title: stall.label,
      colour: stall.colour,
      fill: stallFill(this.context, stall),
      ink: stallInk(stall),
    }));
    /** @type {Scene} */
    this.scene = { rows: [], width: 0, from: 0, cycles: 1, end: 0, cursor: null, marked: null };
    /** @type {{row: Row, top: number, height: number}[]} */
    this.bands = [];
    this.height = 0;
    this.pitch = 1; // pixels per cycle
    /** @type {Set<number>} in the picture */
    this.stalls = new Set();
  }

  /**
   * @param {Scene} scene
   * @param {number} density device pixels per CSS pixel
   */
  paint(scene, density) {
    const { canvas, context } = this;
    this.scene = scene;
    this.pitch = (scene.width - GUTTER) / scene.cycles;
    this.stalls.clear();
    this.#layOut();
    canvas.width = Math.round(scene.width * density);
    canvas.height = Math.round(this.height * density);
    context.scale(density, density);
    context.textBaseline = "middle";
    this.#paintLabels();
    context.beginPath();
    context.rect(GUTTER, 0, scene.width, this.height);
    context.clip();
    this.#paintAxis();
    for (const { row, top, height } of this.bands) this.#paintRow(row, top, height);
    this.#paintCursor();
    this.#paintMark();
  }

  /**
   * @param {number} x
   * @returns {number}
   */
  cycleAt(x) {
    return this.scene.from + (x - GUTTER) / this.pitch;
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Cell | null}
   */
  cellAt(x, y) {
    const band = this.bands.find(({ top, height }) => y >= top && y < top + height);
    const cycle = Math.floor(this.cycleAt(x));
    return band && x >= GUTTER && cycle < this.scene.end ? { row: band.row, cycle } : null;
  }

  /**
   * @param {string} title
   * @returns {HTMLCanvasElement} the picture with a title and a legend, for a slide
   */
  poster(title) {
    const [density, margin, lineHeight] = [2, 16, 24];
    this.paint({ ...this.scene, veiled: false }, density);
    const keys = [
      ...this.looks.filter((_, stall) => this.stalls.has(stall)),
      { title: "empty issue slot", fill: EMPTY_SLOT_COLOUR },
    ];

    const columns = Math.max(1, Math.floor(this.scene.width / 150));
    const legendTop = margin + lineHeight + this.height + margin;
    const poster = html("canvas", {
      width: (this.scene.width + 2 * margin) * density,
      height: (legendTop + Math.ceil(keys.length / columns) * lineHeight) * density,
    });
    const context = /** @type {CanvasRenderingContext2D} */ (poster.getContext("2d"));
    context.fillStyle = "#fff";
    context.fillRect(0, 0, poster.width, poster.height);
    context.scale(density, density);
    context.drawImage(this.canvas, margin, margin + lineHeight, this.scene.width, this.height);
    context.font = `14px ${FONT}`;
    context.textBaseline = "middle";
    context.fillStyle = INK;
    context.fillText(title, margin, margin + 6, this.scene.width);
    for (const [i, key] of keys.entries()) {
      const [x, y] = [
        margin + 150 * (i % columns),
        legendTop + lineHeight * Math.floor(i / columns),
      ];
      context.fillStyle = key.fill;
      context.fillRect(x, y - 7, 14, 14);
      context.fillStyle = INK;
      context.fillText(key.title, x + 19, y, 126);
    }
    return poster;
  }

  #layOut() {
    const { rows } = this.scene;
    const warpHeight = clamp(Math.floor(ROWS_HEIGHT / rows.length), THINNEST_ROW, TALLEST_ROW);
    let bottom = AXIS_HEIGHT - GROUP_GAP + 2;
    this.bands = rows.map((row) => {
      const issues = row.slot === null;
      const height = issues ? Math.max(warpHeight, THINNEST_LABELLED_ROW + 2) : warpHeight;
      const top = issues ? bottom + GROUP_GAP : bottom;
      bottom = top + height + (issues ? 2 : 0);
      return { row, top, height };
    });
    this.height = Math.max(bottom, AXIS_HEIGHT) + 2;
  }

  /** @type {(cycle: number) => number} */
  #x = (cycle) => GUTTER + (cycle - this.scene.from) * this.pitch;

  #paintLabels() {
    const { context } = this;
    context.font = `12px ${FONT}`;
    context.fillStyle = MUTED;
    context.fillText("cycle", 0, 9);
    for (const { row, top, height } of this.bands) {
      if (height < THINNEST_LABELLED_ROW) continue;
      const issues = row.slot === null;
      context.font = `${issues ? "bold " : ""}${Math.min(height - 1, 12)}px ${FONT}`;
      context.fillStyle = issues ? INK : MUTED;
      const label = issues ? `SMSP ${row.smsp}` : `warp ${row.slot}`;
      context.fillText(label, 0, top + height / 2, GUTTER - 4);
    }
  }

  #paintAxis() {
    const { context } = this;
    const { from, cycles, end, width } = this.scene;
    context.font = `12px ${FONT}`;
    const room = context.measureText(figure(end)).width + 40;
    const step = Math.max(1, roundStep(room / this.pitch));
    for (
      let tick = Math.ceil(from / step) * step;
      tick <= Math.min(from + cycles, end);
      tick += step
    ) {
      const x = Math.round(this.#x(tick));
      context.fillStyle = RULE;
      context.fillRect(x, 2, 1, this.height);
      context.fillStyle = MUTED;
      if (x + room - 36 < width) context.fillText(figure(tick), x + 4, 9);
    }
  }

  /**
   * @param {Row} row
   * @param {number} top
   * @param {number} band its height, with the gap below it
   */
  #paintRow(row, top, band) {
    const { from, cycles, end } = this.scene;
    const height = band - (band >= 16 ? 2 : 1);
    if (row.slot === null) this.#paintEmptySlots(Math.min(from + cycles, end), top, height);
    const shown = row.spans.slice(spanIndex(row, from), spanIndex(row, from + cycles) + 1);
    for (const span of shown) if (span.stall !== ISSUED) this.#paintSpan(span, top, height, 0);

    // Issues thinner than a pixel are widened so that they show, but not until they mislead.
    const issues = shown.filter((span) => span.stall === ISSUED);
    const least = Math.min(THINNEST_ISSUE, (MOST_WIDENED_SHARE * this.scene.width) / issues.length);
    if (this.pitch < least && least === THINNEST_ISSUE && row.slot !== null) {
      this.context.fillStyle = "#fff";
      for (const { start } of issues)
        this.context.fillRect(this.#x(start) - 1, top, least + 2, height);
    }
    for (const span of issues) this.#paintSpan(span, top, height, least);
  }

  /**
   * @param {number} end
   * @param {number} top
   * @param {number} height
   */
  #paintEmptySlots(end, top, height) {
    const { context, pitch } = this;
    context.fillStyle = EMPTY_SLOT_COLOUR;
    if (pitch < 6) return context.fillRect(GUTTER, top, this.#x(end) - GUTTER, height);
    for (let cycle = Math.floor(this.scene.from); cycle < end; cycle++) {
      const left = Math.round(this.#x(cycle));
      context.fillRect(left, top, Math.round(this.#x(cycle + 1)) - left - 1, height);
    }
  }

  /**
   * @param {Span} span
   * @param {number} top
   * @param {number} height
   * @param {number} least its width
   */
  #paintSpan(span, top, height, least) {
    const { context, pitch } = this;
    const look = this.looks[span.stall];
    const snap = pitch >= 1.5 ? Math.round : Number;
    const left = Math.max(snap(this.#x(span.start)), GUTTER);
    const right = Math.min(snap(this.#x(span.end)) - (pitch >= 6 ? 1 : 0), this.scene.width);
    if (right <= left) return;
    this.stalls.add(span.stall);
    const issued = span.stall === ISSUED;
    context.fillStyle = right - left < THINNEST_HATCHED ? look.colour : look.fill;
    context.fillRect(left, top, Math.max(right - left, least), height);
    if (height < THINNEST_LABELLED_ROW + 1 || right - left < 20) return;

    const awaited = span.awaited ? `: ${span.awaited.mnemonic} on ${positionOf(span.awaited)}` : "";
    const mnemonic = span.instruction?.mnemonic ?? "";
    const wordings = issued
      ? [mnemonic, mnemonic.split(".")[0]]
      : [look.title + awaited, look.title];
    context.font = `${right - left < 30 ? 9 : 11}px ${FONT}`;
    for (const words of wordings) {
      const spare = right - left - context.measureText(words).width;
      if (spare < (issued ? 0 : 10)) continue;
      context.fillStyle = look.colour; // over any hatching
      if (!issued) context.fillRect(left + spare / 2 - 3, top, right - left - spare + 6, height);
      context.fillStyle = look.ink;
      return context.fillText(words, left + spare / 2, top + height / 2 + 0.5);
    }
  }

  // What has yet to happen is veiled.
  #paintCursor() {
    const { context, height } = this;
    const { cursor, width, veiled = true } = this.scene;
    if (cursor === null) return;
    const [left, right] = [this.#x(cursor), this.#x(cursor + 1)];
    context.fillStyle = "#ffffffa8";
    if (veiled) context.fillRect(right, AXIS_HEIGHT, Math.max(width - right, 0), height);
    context.strokeStyle = INK;
    context.lineWidth = 1;
    context.strokeRect(left - 1, AXIS_HEIGHT - 2, right - left + 1, height - AXIS_HEIGHT + 1);
  }

  // Outlines the marked span, with an arrow to it from the instruction that it waits for.
  #paintMark() {
    const { context } = this;
    const { marked, width } = this.scene;
    const band = this.bands.find(({ row }) => row === marked?.row);
    if (!marked || !band) return;
    const span = spanAt(band.row, marked.cycle);
    /** @type {(cycle: number) => number} */
    const x = (cycle) => clamp(this.#x(cycle), -width, 2 * width);
    const [left, right] = [x(span?.start ?? marked.cycle), x(span?.end ?? marked.cycle + 1)];
    context.beginPath();
    context.rect(left - 1, band.top - 1, right - left + 1, band.height);
    const producer = span && producerOf(band.row, span);
    if (producer) {
      const [start, tip, y] = [x(producer.start + 0.5), x(span.end + 0.5), band.top - 1];
      context.moveTo(start, y);
      context.bezierCurveTo(start, y - 20, tip, y - 20, tip, y);
      context.moveTo(tip - 6, y - 5);
      context.lineTo(tip, y);
      context.lineTo(tip + 3, y - 7);
    }
    for (const [colour, lineWidth] of /** @type {const} */ ([
      ["#fff", 4],
      ["#000", 2],
    ])) {
      context.strokeStyle = colour;
      context.lineWidth = lineWidth;
      context.stroke();
    }
  }
}
