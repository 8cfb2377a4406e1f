// Keeps the state, the controls, the simulator, the report and the link in step.
/** @import {Catalog, Fault, Inputs, Reply, Run} from "../types.js" */
/** @import {Group, State} from "./state.js" */
import { byId, fill } from "../views/dom.js";
import { countOf, figure } from "../views/format.js";
import { ReportView } from "../views/view.js";
import { Controls } from "./controls.js";
import { Editor, MAX_TRACE_CHARACTERS } from "./editor.js";
import { Engine } from "./engine.js";
import { LessonPanel } from "./lesson.js";
import {
  freshState,
  jobOf,
  optionsOf,
  placeFromLink,
  placeToLink,
  setupOf,
  stateFromLink,
  stateToLink,
} from "./state.js";

const TYPING_PAUSE_MS = 200;
const SLOW_RUN_MS = 500;
const LINK_PAUSE_MS = 400; // browsers limit how often a page may rewrite its address
const FEWEST_CYCLES_ORDERED = 256;
/** @type {Inputs} */
const NO_INPUTS = { launch: {}, params: [] };

export class Playground {
  #inputs = NO_INPUTS;
  /** @type {Run | undefined} */
  #run = undefined;
  /** @type {{state: State, run?: Run} | null} the run that the current one is compared with */
  #pinned = null;
  #notice = "";
  #address = ""; // as last read or written
  #typing = 0;
  #linking = 0;
  #slowing = 0;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.catalog = catalog;
    this.state = stateFromLink(catalog, new URLSearchParams());
    this.engine = new Engine(catalog, (reply, settled) => this.#take(reply, settled));
    this.pinnedEngine = new Engine(catalog, (reply, settled) => settled && this.#takePinned(reply));
    this.editor = new Editor(byId("editor"), (trace) => this.#edit(trace));
    this.controls = new Controls(byId("controls"), catalog, (group, name, value) =>
      this.#change(group, name, value),
    );
    this.lessonPanel = new LessonPanel(byId("lesson"), (origin) =>
      this.open(freshState(catalog, this.state.lesson, origin)),
    );
    this.lessonPanel.explanation.addEventListener("toggle", () => this.#saveSoon());
    this.view = new ReportView(byId("report"), catalog.glossary, {
      moved: (beyond) => (beyond ? this.run() : this.#saveSoon()),
      pointed: (line) => this.editor.point(line),
    });
  }

  /** @returns {string} */
  link() {
    const link = stateToLink(this.catalog, this.state);
    const { place, smsp } = this.view.timeline;
    placeToLink(place, link);
    if (smsp !== null) link.set("smsp", smsp < 0 ? "all" : `${smsp}`);
    if (this.state.lesson && this.lessonPanel.explanation.open) link.set("explain", "1");
    if (this.#pinned) link.set("pinned", `${stateToLink(this.catalog, this.#pinned.state)}`);
    return new URL(`#${link}`, location.href).href;
  }

  // Leaves alone an address that the reader has just changed, and that is about to be restored.
  save() {
    const link = this.link();
    if (location.href !== this.#address || location.href === link) return;
    history.replaceState(null, "", link);
    this.#address = location.href;
  }

  restore() {
    this.#address = location.href;
    const link = new URLSearchParams(location.hash.slice(1));
    const pinned = link.get("pinned");
    try {
      this.#pinned = pinned
        ? { state: stateFromLink(this.catalog, new URLSearchParams(pinned)) }
        : null;
      this.#adopt(stateFromLink(this.catalog, link));
    } catch (fault) {
      if (!(fault instanceof RangeError)) throw fault;
      this.#pinned = null;
      this.#adopt(this.state);
      this.#notice = `This link could not be opened: ${fault.message}.`;
    }
    this.view.timeline.place = placeFromLink(link) ?? this.view.timeline.place;
    const smsp = link.get("smsp");
    this.view.timeline.smsp = smsp === null ? null : smsp === "all" ? -1 : Number(smsp);
    this.lessonPanel.explanation.open = link.has("explain");
    if (this.#pinned) this.pinnedEngine.run(jobOf(this.catalog, this.#pinned.state), [0, 0]);
    this.run();
  }

  /**
   * Goes to another lesson, run or trace. The browser's Back returns to this one, edits and all.
   * @param {State} state
   */
  open(state) {
    this.save();
    this.#adopt(state);
    history.pushState(null, "", this.link());
    this.#address = location.href;
    this.run();
  }

  /** @param {string} config */
  chooseConfig(config) {
    this.state.config = config;
    this.#notice = "";
    this.run();
  }

  togglePin() {
    const { catalog, state } = this;
    const frozen = stateFromLink(catalog, stateToLink(catalog, state));
    const current = document.body.dataset.state === "done" ? this.#run : undefined;
    this.#pinned = this.#pinned ? null : { state: frozen, run: current };
    this.pinnedEngine.stop();
    if (this.#pinned && !current) this.pinnedEngine.run(jobOf(catalog, frozen), [0, 0]);
    this.view.earlierTimeline.place = this.view.timeline.place;
    this.#showChoices();
    this.#draw();
    this.#saveSoon();
  }

  run() {
    clearTimeout(this.#typing);
    this.#showChoices();
    this.#saveSoon();
    if (this.state.trace.length > MAX_TRACE_CHARACTERS) return this.refuseLongTrace();
    const { place } = this.view.timeline;
    const start = place ? Math.max(Math.floor(place.from - place.cycles / 2), 0) : 0;
    const end = place
      ? start + Math.max(Math.ceil(2 * place.cycles) + 1, FEWEST_CYCLES_ORDERED)
      : 0;
    // Where the limit of spans cuts a window short, the part before the view must not use them up.
    const wide = place && place.cycles > FEWEST_CYCLES_ORDERED;
    this.engine.run(jobOf(this.catalog, this.state), [wide ? Math.floor(place.from) : start, end]);
    this.#showRunning();
  }

  stop() {
    this.engine.stop();
    this.pinnedEngine.stop();
    this.#setStatus("stopped", "Stopped.");
  }

  refuseLongTrace() {
    this.engine.stop();
    const message = `the playground takes traces of up to ${figure(MAX_TRACE_CHARACTERS)} characters`;
    this.#showFault({ message, line: 0, column: 0, width: 0 });
  }

  /** @param {State} state */
  #adopt(state) {
    this.state = state;
    this.#inputs = NO_INPUTS;
    this.#notice = "";
    this.editor.load(state.trace);
    this.lessonPanel.show(state);
    const [start, end] = setupOf(this.catalog, state.lesson, state.origin)?.window ?? [0, 0];
    this.view.timeline.place = end ? { from: start, cycles: end - start, cursor: null } : null;
  }

  /** @param {string} trace */
  #edit(trace) {
    this.state.trace = trace;
    const declared = [...trace.matchAll(/^[^#\n]*?\bparam\s+(\w+)/gim)].map((match) => match[1]);
    for (const name of Object.keys(this.state.defines)) {
      if (!declared.includes(name)) delete this.state.defines[name];
    }
    this.#notice = "";
    this.#showRunning();
    clearTimeout(this.#typing);
    this.#typing = window.setTimeout(() => this.run(), TYPING_PAUSE_MS);
  }

  /**
   * @param {Group} group
   * @param {string} name
   * @param {string | null} value
   */
  #change(group, name, value) {
    if (value === null) delete this.state[group][name];
    else this.state[group][name] = value;
    this.#notice = "";
    this.run();
  }

  #showChoices() {
    const { lesson, origin, config } = this.state;
    /** @type {HTMLSelectElement} */ (byId("origin")).value = lesson ? `${lesson.number}` : origin;
    /** @type {HTMLSelectElement} */ (byId("config")).value = config;
    byId("pin").textContent = this.#pinned ? "Stop comparing" : "Pin to compare";
    byId("command").textContent = ["smsim", ...optionsOf(this.catalog, this.state)].join(" ");
    this.controls.show(this.state, this.#inputs);
  }

  #showRunning() {
    document.body.dataset.state = "running";
    this.#slowing ||= window.setTimeout(() => document.body.classList.add("slow"), SLOW_RUN_MS);
  }

  #clearSlowness() {
    clearTimeout(this.#slowing);
    this.#slowing = 0;
    document.body.classList.remove("slow");
  }

  #saveSoon() {
    clearTimeout(this.#linking);
    this.#linking = window.setTimeout(() => this.save(), LINK_PAUSE_MS);
  }

  /**
   * @param {string} state
   * @param {string} words
   */
  #setStatus(state, words) {
    this.#clearSlowness();
    document.body.dataset.state = state;
    byId("status").textContent = words;
  }

  /** @param {Fault} fault */
  #showFault(fault) {
    this.editor.showFault(fault.line ? fault : undefined);
    this.lessonPanel.showChecks(this.state, []);
    const place = fault.line ? `line ${fault.line}: ` : "";
    fill(byId("notice"), this.#notice || `This cannot run: ${place}${fault.message}`);
    this.#setStatus("error", "This cannot run.");
  }

  /**
   * @param {Reply} reply
   * @param {boolean} settled
   */
  #take({ inputs, error, progress, run, checks }, settled) {
    if (inputs) {
      this.#inputs = inputs;
      this.controls.show(this.state, inputs);
    }
    if (error && settled) this.#showFault(error);
    if (error) return;
    this.editor.showFault(undefined);
    fill(byId("notice"), this.#notice);
    if (progress) {
      const blocks = `${figure(progress.blocks_done)} of ${countOf(progress.blocks, "block")}`;
      byId("status").textContent = `Cycle ${figure(progress.cycles)}, ${blocks} done…`;
    }
    if (!run) return;
    this.#run = run;
    this.#draw();
    this.#clearSlowness();
    if (!settled) return this.#showRunning();
    this.lessonPanel.showChecks(this.state, checks ?? []);
    this.#setStatus("done", `${countOf(run.results.cycles, "cycle")}, ${run.results.bound} bound`);
  }

  /** @param {Reply} reply */
  #takePinned({ run, error }) {
    this.pinnedEngine.stop();
    if (this.#pinned) this.#pinned.run = run;
    if (error) this.#notice = `The pinned run cannot run: ${error.message}`;
    if (error) fill(byId("notice"), this.#notice);
    this.#draw();
  }

  #draw() {
    if (!this.#run) return;
    if (!this.#pinned?.run) return this.view.show([this.#run]);
    const options = [this.#pinned.state, this.state].map((state) => optionsOf(this.catalog, state));
    const labelled = [this.#pinned.run, this.#run].map((run, i) => {
      const own = options[i].filter((option) => !options[1 - i].includes(option));
      return {
        ...run,
        label: [i === 0 ? "Pinned" : "Now", own.join(" ")].filter(Boolean).join(": "),
      };
    });
    this.view.show(labelled);
  }
}
