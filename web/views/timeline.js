// The warp timeline's controls: zooming, panning, pointing and stepping.
/** @import {Glossary, Run} from "../types.js" */
/** @import {Row} from "./recording.js" */
/** @import {Cell} from "./timeline_painter.js" */
import { cycleTable } from "./cycle_table.js";
import { button, download, fill, html } from "./dom.js";
import { clamp, figure } from "./format.js";
import { describeCell, nextIssue, spanAt, typicalWait, unpackRows } from "./recording.js";
import { legendItems } from "./source.js";
import { EMPTY_SLOT_COLOUR, TimelinePainter } from "./timeline_painter.js";

/**
 * @typedef {object} Place where the reader has gone
 * @property {number} from the cycle at the left edge
 * @property {number} cycles across the picture
 * @property {number | null} cursor the cycle stepped to
 */

/**
 * @typedef {object} TimelineHooks for a page that can run the simulation again
 * @property {(beyond: boolean) => void} moved `beyond` if the place now needs another recording
 * @property {(line: number | null) => void} pointed
 */

const FEWEST_CYCLES_SHOWN = 8;
const MOST_ROWS_UNFILTERED = 28;
const WAITS_SHOWN = 4;
const ROOMY_PITCH = 24; // pixels per cycle, enough for a mnemonic
const PLAY_INTERVAL_MS = 350;
const ROWS_HELP =
  "An SMSP's own row shows what its scheduler issued. Each row under it is a warp slot, " +
  "which holds one warp after another. ";
const KEYS_HELP =
  "Point at a stall to see what it waits for, " +
  "and click to stop there. Drag to pan; Ctrl+scroll zooms. " +
  "Keys: ←→ step (with Shift, to an issue), ↑↓ warp, + and − zoom, Page Up and Down pan.";

export class Timeline {
  /** @type {Place | null} null until the reader moves */
  place = null;
  /** @type {number | null} the SMSP chosen, or -1 for all; null until the reader chooses */
  smsp = null;
  /** @type {Pick<Row, "smsp" | "slot"> | null} the row chosen; null for the first */
  warp = null;
  /** @type {Row[]} */
  #rows = [];
  #letter = "";
  /** @type {Cell | null} */
  #hovered = null;
  #recorded = { start: 0, end: 0, cycles: 0 };
  #naturalCycles = FEWEST_CYCLES_SHOWN;
  #width = 0;
  #title = "";
  #shownSm = "";
  #player = 0;

  /**
   * @param {Glossary} glossary
   * @param {TimelineHooks} [hooks]
   */
  constructor(glossary, hooks) {
    this.glossary = glossary;
    this.hooks = hooks;
    this.canvas = html("canvas", {
      tabindex: 0,
      role: "application",
      "aria-label": "Warp timeline",
    });
    this.painter = new TimelinePainter(this.canvas, glossary);
    this.tip = html("div", { class: "tip", hidden: true });
    this.legend = html("ul", { class: "legend" });
    this.range = html("span", { class: "note" });
    this.sentence = html("p", { class: "cell", "aria-live": "polite" });
    this.warps = html("div");
    this.filter = html("select", { "aria-label": "Which schedulers to show" });
    this.cycleField = html("input", {
      type: "number",
      min: 0,
      "aria-label": "Cycle",
      placeholder: "cycle",
    });
    this.playButton = button("Play", () => this.#togglePlay());
    this.element = html(
      "div",
      { class: "timeline" },
      this.#toolbar(),
      html("div", { class: "stage" }, this.canvas, this.tip),
      html("div", { class: "key" }, this.legend, this.range),
      this.sentence,
      this.warps,
    );
    this.#listenToPointer();
    this.canvas.addEventListener("keydown", (event) => this.#takeKey(event));
    document.addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && this.#player && this.#togglePlay(),
    );
  }

  /** @returns {HTMLElement} */
  static help() {
    return html("p", { class: "note" }, ROWS_HELP, html("span", { class: "help" }, KEYS_HELP));
  }

  /**
   * Takes a run's recording; `draw` then shows it.
   * @param {Run} run
   * @param {string} letter by which a comparison calls it; else empty
   * @returns {number} how many cycles hold a few of its waits
   */
  load(run, letter) {
    this.#letter = letter;
    this.#rows = unpackRows(run.timeline);
    this.#recorded = run.timeline;
    this.#shownSm = run.blocks.ends.length > 1 ? `SM ${run.timeline.sm}, the last to end` : "";
    this.#title = `${run.kernel} on ${run.gpu}: ${run.launch}`;
    if (letter) this.#title = `${letter} (${run.label}): ${this.#title}`;
    if (this.#shownSm) this.#title += `; SM ${run.timeline.sm}`;
    this.#hovered = null;
    const smsps = this.#rows.filter((row) => row.slot === null).map((row) => row.smsp);
    const options = smsps.map((smsp) => html("option", { value: smsp }, `SMSP ${smsp}`));
    fill(this.filter, html("option", { value: -1 }, "All SMSPs"), options);
    this.filter.hidden = smsps.length < 2;
    const usual = this.#rows.length > MOST_ROWS_UNFILTERED ? smsps[0] : -1;
    this.filter.value = String([-1, ...smsps].find((smsp) => smsp === this.smsp) ?? usual);
    return WAITS_SHOWN * typicalWait(this.#rows);
  }

  /**
   * @param {number} width
   * @param {number} cycles to show until the reader zooms
   */
  draw(width, cycles) {
    this.#width = width;
    this.#naturalCycles = Math.ceil(Math.max(cycles, width / ROOMY_PITCH));
    this.#redraw();
  }

  /** @param {number} cycle */
  goTo(cycle) {
    const { start, end } = this.#reach();
    const cursor = clamp(cycle, start, Math.max(end - 1, start));
    const { from, cycles } = this.#view();
    const inView = cursor >= from && cursor + 1 <= from + cycles;
    const lead = cursor > from ? cycles / 4 : (3 * cycles) / 4;
    this.#move({ from: inView ? from : Math.floor(cursor - lead), cycles, cursor });
  }

  /** @returns {{start: number, end: number}} the cycles that the reader can go to */
  #reach() {
    return this.hooks ? { start: 0, end: this.#recorded.cycles } : this.#recorded;
  }

  /** @returns {Place} the place, within what was recorded */
  #view() {
    const { start, end } = this.#recorded;
    const place = this.place ?? { from: start, cycles: this.#naturalCycles, cursor: null };
    const cycles = Math.max(Math.min(place.cycles, end - start), FEWEST_CYCLES_SHOWN);
    return {
      from: clamp(place.from, start, end - cycles),
      cycles,
      cursor: place.cursor === null ? null : clamp(place.cursor, start, end - 1),
    };
  }

  /** @param {Place} wanted */
  #move(wanted) {
    const { start, end } = this.#reach();
    const cycles = clamp(wanted.cycles, FEWEST_CYCLES_SHOWN, end - start);
    const from = clamp(wanted.from, start, end - cycles);
    const inView =
      wanted.cursor !== null && wanted.cursor + 1 > from && wanted.cursor < from + cycles;
    this.place = { from, cycles, cursor: inView ? wanted.cursor : null };
    this.#redraw();
    this.hooks?.moved(
      from < this.#recorded.start || Math.min(from + cycles, end) > this.#recorded.end,
    );
  }

  /** @returns {Row[]} */
  #shownRows() {
    const smsp = Number(this.filter.value);
    return this.#rows.filter((row) => smsp < 0 || row.smsp === smsp);
  }

  /** @returns {number} among the rows shown */
  #chosenIndex() {
    const { warp } = this;
    return Math.max(
      this.#shownRows().findIndex((row) => row.smsp === warp?.smsp && row.slot === warp.slot),
      0,
    );
  }

  /** @returns {Cell | null} */
  #cursorCell() {
    const [row, { cursor }] = [this.#shownRows()[this.#chosenIndex()], this.#view()];
    return row && cursor !== null ? { row, cycle: cursor } : null;
  }

  #paint() {
    const marked = this.#hovered ?? this.#cursorCell();
    const scene = { ...this.#view(), rows: this.#shownRows(), end: this.#recorded.end, marked };
    this.painter.paint({ ...scene, width: this.#width }, devicePixelRatio);
    this.hooks?.pointed((marked && spanAt(marked.row, marked.cycle)?.instruction?.line) ?? null);
  }

  #redraw() {
    this.#paint();
    const empty = html("span", { class: "swatch", style: `background:${EMPTY_SLOT_COLOUR}` });
    const stalls = legendItems(this.glossary, (stall) => this.painter.stalls.has(stall));
    fill(this.legend, stalls, html("li", {}, empty, "empty issue slot"));
    const { start, end, cycles } = this.#recorded;
    const range =
      end - start === cycles || this.hooks
        ? `The run took ${figure(cycles)} cycles`
        : `Recorded: cycles ${figure(start)} to ${figure(end)} of ${figure(cycles)}`;
    const missed = `Nothing to show: this run ended in cycle ${figure(cycles)}, before the window`;
    this.range.textContent = [this.#shownSm, start === end ? missed : range]
      .filter(Boolean)
      .join(". ");
    this.element.classList.toggle("empty", start === end);

    const cell = this.#cursorCell();
    this.cycleField.value = String(cell?.cycle ?? "");
    const lines = cell ? describeCell(this.#rows, cell.row, cell.cycle, this.glossary) : [];
    fill(
      this.sentence,
      cell && html("b", {}, `Cycle ${figure(cell.cycle)}`),
      lines.map((line) => html("span", {}, line)),
    );
    fill(this.warps, cell && cycleTable(this.#rows, cell.row, cell.cycle, this.glossary));
  }

  /**
   * @param {number} direction
   * @param {boolean} [toIssue]
   */
  #step(direction, toIssue) {
    const { from } = this.#view();
    const cursor = this.place?.cursor ?? null;
    if (cursor === null && !toIssue) return this.goTo(Math.ceil(from));
    const { start, end, cycles } = this.#recorded;
    const now = Math.min(cursor ?? Math.ceil(from) - 1, cycles - 1);
    this.goTo(
      toIssue
        ? clamp(nextIssue(this.#shownRows(), now, direction), start - 1, end)
        : now + direction,
    );
  }

  /**
   * @param {number} factor
   * @param {number} [anchor] the cycle that stays where it is
   */
  #zoom(factor, anchor) {
    const { from, cycles, cursor } = this.#view();
    const fixed = anchor ?? cursor ?? from;
    const wanted = Math.max(cycles * factor, FEWEST_CYCLES_SHOWN);
    this.#move({ from: fixed - ((fixed - from) * wanted) / cycles, cycles: wanted, cursor });
  }

  /** @param {number} cycles */
  #pan(cycles) {
    const view = this.#view();
    this.#move({ ...view, from: view.from + cycles });
  }

  #reset() {
    if (this.#player) this.#togglePlay();
    this.place = null;
    this.#redraw();
    this.hooks?.moved(true);
  }

  #togglePlay() {
    clearInterval(this.#player);
    const advance = () => {
      const ended = (this.place?.cursor ?? 0) >= this.#reach().end - 1;
      if (ended) this.#togglePlay();
      else this.#step(1);
    };
    this.#player = this.#player ? 0 : window.setInterval(advance, PLAY_INTERVAL_MS);
    this.playButton.textContent = this.#player ? "Pause" : "Play";
  }

  #savePicture() {
    this.painter
      .poster(this.#title)
      .toBlob(
        (picture) =>
          picture && download(`timeline${this.#letter && `-${this.#letter}`}.png`, picture),
      );
    this.#paint();
  }

  /** @returns {HTMLElement} */
  #toolbar() {
    this.filter.addEventListener("change", () => {
      this.smsp = Number(this.filter.value);
      this.#redraw();
      this.hooks?.moved(false);
    });
    this.cycleField.addEventListener("change", () => {
      if (this.cycleField.value) this.goTo(Math.floor(this.cycleField.valueAsNumber));
    });
    const groups = [
      [
        button("|‹", () => this.goTo(0), "First cycle"),
        button("‹", () => this.#step(-1), "Previous cycle"),
        this.cycleField,
        button("›", () => this.#step(1), "Next cycle"),
        button("Next issue", () => this.#step(1, true)),
        this.playButton,
      ],
      [
        button("−", () => this.#zoom(2), "Zoom out"),
        button("+", () => this.#zoom(0.5), "Zoom in"),
        button("Reset view", () => this.#reset()),
      ],
      [this.filter],
      [button("Save picture", () => this.#savePicture())],
    ];
    return html(
      "div",
      { class: "toolbar" },
      groups.map((controls) => html("span", {}, controls)),
    );
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    /** @type {(rows: number) => void} */
    const choose = (rows) => {
      this.warp = this.#shownRows()[this.#chosenIndex() + rows] ?? this.warp;
      this.#step(0);
    };
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.#step(-1, event.shiftKey),
      ArrowRight: () => this.#step(1, event.shiftKey),
      ArrowUp: () => choose(-1),
      ArrowDown: () => choose(1),
      PageUp: () => this.#pan(-this.#view().cycles),
      PageDown: () => this.#pan(this.#view().cycles),
      Home: () => this.goTo(0),
      End: () => this.goTo(Infinity),
      "+": () => this.#zoom(0.5),
      "=": () => this.#zoom(0.5),
      "-": () => this.#zoom(2),
      Escape: () => this.#move({ ...this.#view(), cursor: null }),
    };
    if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#hover(null);
    actions[event.key]();
  }

  /** @param {PointerEvent | null} event */
  #hover(event) {
    const cell = event && this.painter.cellAt(event.offsetX, event.offsetY);
    this.#hovered = cell;
    this.#paint();
    this.tip.hidden = !cell;
    if (!cell) return;
    const lines = describeCell(this.#rows, cell.row, cell.cycle, this.glossary);
    fill(
      this.tip,
      html("b", {}, `Cycle ${figure(cell.cycle)}`),
      lines.map((line) => html("span", {}, line)),
    );
    this.tip.style.left = `${clamp(event.offsetX + 12, 0, this.#width - this.tip.offsetWidth)}px`;
    this.tip.style.top = `${event.offsetY + 24}px`;
  }

  #listenToPointer() {
    const { canvas, painter } = this;
    /** @type {{x: number, dragged: boolean} | null} */
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { x: event.clientX, dragged: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return this.#hover(event);
      if (!press.dragged && Math.abs(event.clientX - press.x) < 4) return;
      if (!press.dragged) this.#hover(null);
      this.#pan((press.x - event.clientX) / painter.pitch);
      press = { x: event.clientX, dragged: true };
    });
    canvas.addEventListener("pointerup", (event) => {
      const cell = press?.dragged === false && painter.cellAt(event.offsetX, event.offsetY);
      press = null;
      if (!cell) return;
      this.warp = cell.row;
      this.#move({ ...this.#view(), cursor: cell.cycle });
    });
    canvas.addEventListener("pointercancel", () => (press = null));
    canvas.addEventListener("pointerleave", () => this.#hover(null));
    canvas.addEventListener("wheel", (event) => this.#takeWheel(event), { passive: false });
  }

  /** @param {WheelEvent} event a trackpad's pinch comes as one with Ctrl */
  #takeWheel(event) {
    const zooms = event.ctrlKey || event.metaKey;
    if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
    event.preventDefault();
    this.#hover(null);
    if (zooms)
      this.#zoom(2 ** clamp(event.deltaY / 100, -0.5, 0.5), this.painter.cycleAt(event.offsetX));
    else this.#pan(event.deltaX / this.painter.pitch);
  }
}
