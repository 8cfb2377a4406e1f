// The whole report, of one run or of two side by side.
/** @import {Glossary, Run} from "../types.js" */
/** @import {Child} from "./dom.js" */
/** @import {TimelineHooks} from "./timeline.js" */
import { blocksView } from "./blocks.js";
import { fill, html } from "./dom.js";
import { historyView } from "./history.js";
import { RUN_COLOURS } from "./palette.js";
import { residencyView } from "./residency.js";
import { rooflineView } from "./roofline.js";
import { sourceView } from "./source.js";
import { runBadge, speedUpView, stallsView, throughputView, verdictView } from "./summary.js";
import { resultsView, settingsView } from "./tables.js";
import { Timeline } from "./timeline.js";

// In the order of the page. A half shares a row with another, where there is one run and room.
const SECTIONS = [
  { name: "verdict", title: "Verdict" },
  { name: "timeline", title: "Warp timeline" },
  { name: "blocks", title: "Blocks on SMs" },
  { name: "residency", title: "What fills the SM", half: true },
  { name: "stalls", title: "Where warps spend their cycles", half: true },
  { name: "history", title: "Over the whole run" },
  { name: "source", title: "Stalls by line" },
  { name: "throughput", title: "Use of each unit's peak", half: true },
  { name: "roofline", title: "Roofline", half: true },
];

const NARROWEST_PAIR = 720;
const NARROWEST_SOURCE_PAIR = 1100;
const PAPER_WIDTH = 720;
const PAIR_GAP = 28;

export class ReportView {
  /** @type {Run[]} */
  #runs = [];
  /** @type {Record<string, HTMLElement>} */
  #bodies = {};
  #naturalCycles = 0;
  #width = 0;

  /**
   * @param {HTMLElement} root
   * @param {Glossary} glossary
   * @param {TimelineHooks[]} [hooks] for the earlier timeline and for the last
   */
  constructor(root, glossary, hooks = []) {
    this.root = root;
    this.glossary = glossary;
    this.earlierTimeline = new Timeline(glossary, hooks[0]);
    this.timeline = new Timeline(glossary, hooks[1]);
    this.timelineLabels = [html("h3"), html("h3")];
    const sections = SECTIONS.map(({ name, title, half }) => {
      this.#bodies[name] = html("div");
      const attributes = { class: half ? `half ${name}-section` : `${name}-section` };
      return html("section", attributes, html("h2", {}, title), this.#bodies[name]);
    });
    this.folds = { results: html("details"), settings: html("details") };
    for (const fold of Object.values(this.folds)) {
      fold.append(html("summary"), html("div"));
      fold.addEventListener("toggle", () => this.#drawFolds());
    }
    const [first, second] = this.timelineLabels;
    const timelines = [first, this.earlierTimeline.element, second, this.timeline.element];
    fill(this.#bodies.timeline, timelines, Timeline.help());
    root.classList.add("report");
    root.hidden = true;
    fill(root, sections, html("section", {}, Object.values(this.folds)));
    new ResizeObserver(() => {
      if (this.#runs.length > 0 && root.clientWidth !== this.#width)
        requestAnimationFrame(() => this.#drawPictures());
    }).observe(root);
    // A page is laid out for paper only after this event, so the width is set by hand.
    for (const [event, width] of [
      ["beforeprint", `${PAPER_WIDTH}px`],
      ["afterprint", ""],
    ]) {
      window.addEventListener(event, () => {
        root.style.width = width;
        if (this.#runs.length > 0) this.#drawPictures();
      });
    }
  }

  /** @param {Run[]} runs one or two */
  show(runs) {
    if (runs.length !== this.#runs.length) this.folds.settings.open = runs.length > 1;
    this.#runs = runs;
    this.root.hidden = false;
    this.#naturalCycles = Math.max(
      ...this.#timelines().map((timeline, i) =>
        timeline.load(runs[i], runs.length > 1 ? "AB"[i] : ""),
      ),
    );
    this.#drawPictures();
    this.#drawTables();
  }

  /** @returns {Timeline[]} one for each run */
  #timelines() {
    return [this.earlierTimeline, this.timeline].slice(-this.#runs.length);
  }

  /**
   * @param {number} index
   * @returns {Child[]}
   */
  #label(index) {
    const run = this.#runs[index];
    return [runBadge(index), ` ${run.label || run.kernel}`];
  }

  /**
   * @param {(run: Run, colour: string) => HTMLElement} view
   * @returns {HTMLElement}
   */
  #each(view) {
    const views = this.#runs.map((run, i) => view(run, RUN_COLOURS[i]));
    if (views.length === 1) return views[0];
    const columns = views.map((own, i) => html("div", {}, html("h3", {}, this.#label(i)), own));
    return html("div", { class: "pair" }, columns);
  }

  // What depends on the width.
  #drawPictures() {
    const { root } = this;
    const [runs, bodies] = [this.#runs, this.#bodies];
    const compares = runs.length > 1;
    this.#width = root.clientWidth;
    root.classList.toggle("compares", compares);
    root.classList.toggle("roomy", this.#width >= NARROWEST_PAIR);
    root.classList.toggle("wide", this.#width >= NARROWEST_SOURCE_PAIR);
    const [width, rooflineWidth] = [bodies.timeline.clientWidth, bodies.roofline.clientWidth];

    this.earlierTimeline.element.hidden = !compares;
    for (const [i, label] of this.timelineLabels.entries()) {
      label.hidden = !compares;
      fill(label, compares && this.#label(i));
    }
    for (const timeline of this.#timelines()) timeline.draw(width, this.#naturalCycles);
    const cycles = Math.max(1, ...runs.map((run) => run.timeline.cycles));
    const blocksWidth = compares && this.#width >= NARROWEST_PAIR ? (width - PAIR_GAP) / 2 : width;
    fill(
      bodies.blocks,
      this.#each((run, colour) => blocksView(run, colour, blocksWidth, cycles, this.#picker())),
    );
    fill(bodies.history, this.#historyKey(), historyView(runs, width, this.#picker()));
    fill(bodies.roofline, rooflineView(runs, Math.min(rooflineWidth, 720)));
  }

  #drawTables() {
    const [runs, bodies, glossary] = [this.#runs, this.#bodies, this.glossary];
    fill(bodies.verdict, runs.length > 1 && speedUpView(runs), this.#each(verdictView));
    fill(bodies.residency, this.#each(residencyView));
    fill(
      bodies.stalls,
      this.#each((run) => stallsView(run, glossary)),
    );
    fill(
      bodies.source,
      this.#each((run) => sourceView(run, glossary)),
    );
    fill(bodies.throughput, this.#each(throughputView));
    this.#drawFolds();
  }

  /** @returns {((cycle: number) => void) | undefined} */
  #picker() {
    if (!this.timeline.hooks) return undefined;
    return (cycle) => {
      this.timeline.goTo(cycle);
      this.timeline.element.scrollIntoView({ block: "nearest" });
    };
  }

  /** @returns {HTMLElement} */
  #historyKey() {
    const runs = this.#runs;
    const partial = runs.some(({ timeline }) => timeline.end - timeline.start < timeline.cycles);
    return html(
      "p",
      { class: "note history-key" },
      runs.length > 1 && runs.map((_, i) => html("span", {}, this.#label(i))),
      partial && "The yellow band is the part that the timeline holds. ",
      this.timeline.hooks && "Click a chart to take the timeline there.",
    );
  }

  // Long tables are built only while they are open.
  #drawFolds() {
    const runs = this.#runs;
    const { results, settings } = this.folds;
    fill(results.children[0], "All results");
    fill(results.children[1], results.open && resultsView(runs, this.glossary));
    fill(settings.children[0], runs.length > 1 ? "Settings that differ" : "All settings");
    fill(settings.children[1], settings.open && settingsView(runs));
  }
}
