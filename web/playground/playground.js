// Keeps the state, the controls, the simulator, the report and the link in step.
/** @import {Catalog, Fault, Inputs, Reply} from "../types.js" */
/** @import {Group, State} from "./state.js" */
import { byId, fill } from "../views/dom.js";
import { countOf, figure } from "../views/format.js";
import { ReportView } from "../views/view.js";
import { checksOf } from "./checks.js";
import { Controls } from "./controls.js";
import { Editor, MAX_TRACE_CHARACTERS, TOO_LONG } from "./editor.js";
import { Address, Drafts } from "./keeping.js";
import { Lane } from "./lane.js";
import { LessonPanel } from "./lesson.js";
import { inPageWords } from "./page_words.js";
import {
  EXERCISE,
  OWN_FILE,
  changesOf,
  copyOf,
  definesDeclared,
  exerciseOf,
  fileNameOf,
  freshState,
  jobOf,
  lessonId,
  optionsOf,
  sameValue,
  stateFromLink,
} from "./state.js";
import { Status } from "./status.js";

const TYPING_PAUSE_MS = 200;
// A listing does not say how it is launched, so its sliders start here.
const LISTING_LAUNCH = { grid: "256", block: "256" };
/** @type {Inputs} */
const NO_INPUTS = { launch: {}, params: [] };

export class Playground {
  #inputs = NO_INPUTS;
  #listing = false;
  #compares = false; // with the pinned lane
  #outcome = ""; // of the current lane's latest run, in words
  #notice = "";
  #typing = 0;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.catalog = catalog;
    this.drafts = new Drafts();
    this.address = new Address(() => this.link());
    this.status = new Status(
      () => document.body.classList.contains("drawn") || fill(byId("checks")),
    );
    this.sameWork = /** @type {HTMLInputElement} */ (byId("same"));
    this.sameWork.addEventListener("change", () => this.run());
    this.editor = new Editor(byId("editor"), (trace) => this.#edit(trace));
    this.controls = new Controls(byId("controls"), catalog, (group, name, value) =>
      this.#change(group, name, value),
    );
    this.lessonPanel = new LessonPanel(byId("lesson"), {
      choose: (origin) => this.open(this.#resumed(freshState(catalog, this.state.lesson, origin))),
      startOver: () => this.openAndKeep(freshState(catalog, this.state.lesson, EXERCISE)),
    });
    this.lessonPanel.explanation.addEventListener("toggle", () => this.address.writeSoon());
    this.view = new ReportView(byId("report"), catalog.glossary, [
      {
        moved: (beyond) => (beyond ? this.#runPinned() : this.address.writeSoon()),
        pointed: () => {},
      },
      {
        moved: (beyond) => (beyond ? this.run() : this.address.writeSoon()),
        pointed: (line) => this.editor.point(line),
      },
    ]);
    const first = stateFromLink(catalog, new URLSearchParams());
    this.pinned = new Lane(
      catalog,
      first,
      this.view.earlierTimeline,
      (reply, settled) => settled && this.#takePinned(reply),
    );
    this.current = new Lane(catalog, first, this.view.timeline, (reply, settled) =>
      this.#take(reply, settled),
    );
  }

  /** @returns {State} */
  get state() {
    return this.current.state;
  }

  /** @returns {string} */
  link() {
    const link = this.current.link();
    if (this.state.lesson && this.lessonPanel.explanation.open) link.set("explain", "1");
    if (this.#compares) link.set("pinned", `${this.pinned.link()}`);
    if (this.#compares && this.sameWork.checked) link.set("same", "1");
    return new URL(`#${link}`, location.href).href;
  }

  restore() {
    const link = this.address.read();
    this.#unpin();
    try {
      const state = stateFromLink(this.catalog, link);
      if (link.has("trace") && !this.drafts.of(state)) this.drafts.keep(state);
      this.#adopt(link.has("trace") ? state : this.#resumed(state), link);
      const pinned = new URLSearchParams(link.get("pinned") ?? "");
      // Older links have one window, which is then for both.
      if (!pinned.has("window") && link.has("window") && pinned.size)
        pinned.set("window", `${link.get("window")}`);
      if (pinned.size > 0) this.#pin(stateFromLink(this.catalog, pinned), pinned);
    } catch (fault) {
      if (!(fault instanceof RangeError)) throw fault;
      this.#adopt(this.state);
      this.#notice = `This link could not be opened: ${fault.message}.`;
    }
    this.sameWork.checked = link.has("same");
    this.lessonPanel.explanation.open = link.has("explain");
    this.run();
    if (this.#compares) this.#runPinned();
  }

  /**
   * Goes to another lesson, run or trace. The browser's Back returns to this one, edits and all.
   * @param {State} state
   */
  open(state) {
    this.address.push(() => this.#adopt(state));
    this.run();
  }

  /** @param {State} state whose text replaces any draft of its exercise */
  openAndKeep(state) {
    this.drafts.keep(state);
    this.open(state);
  }

  /** @param {State} state of a lesson, an example or a file; only a lesson brings its own GPU */
  choose(state) {
    const { config, settings, lesson } = copyOf(this.state);
    const keeps = !state.lesson && (!lesson || this.#compares || state.origin === OWN_FILE);
    this.open(keeps ? { ...state, config, settings } : this.#resumed(state));
  }

  /** @param {string} config */
  chooseConfig(config) {
    this.address.push(() => (this.state.config = config));
    this.#notice = "";
    this.run();
  }

  togglePin() {
    this.#notice = "";
    if (this.#compares) {
      this.#unpin();
    } else if (this.status.state === "error") {
      return this.tell("Only a trace that runs can be pinned, so mend this one first.");
    } else {
      this.#pin(copyOf(this.state), this.current.link());
      if (this.status.state === "done") this.pinned.run = this.current.run;
      else this.#runPinned();
    }
    if (this.sameWork.checked) return this.run();
    this.#showChoices();
    this.#draw();
    this.#settleIfIdle();
  }

  run() {
    clearTimeout(this.#typing);
    this.#outcome = "";
    this.#showChoices();
    if (this.state.trace.length > MAX_TRACE_CHARACTERS) {
      this.current.engine.stop();
      return this.#showFault({ message: TOO_LONG, line: 0, column: 0, width: 0 });
    }
    const job = jobOf(this.catalog, this.state);
    if (this.#offersSameWork() && this.sameWork.checked)
      job.same_as = { ...jobOf(this.catalog, this.pinned.state), same_as: undefined };
    this.current.start(job);
    this.status.showRunning(false);
  }

  stop() {
    clearTimeout(this.#typing);
    this.current.engine.stop();
    this.pinned.engine.stop();
    if (this.#compares && !this.pinned.run)
      this.#giveUpPin("The pinned run was stopped before its end.");
    this.#outcome = "";
    fill(byId("checks"));
    this.status.settle("stopped", "Stopped.");
  }

  /** @param {string} notice */
  tell(notice) {
    fill(byId("notice"), (this.#notice = notice));
  }

  /** @type {(state: State) => State} with the reader's work on its exercise */
  #resumed = (state) => ({ ...state, trace: this.drafts.of(state) || state.trace });

  /**
   * @param {State} state
   * @param {URLSearchParams} [link]
   */
  #adopt(state, link) {
    this.current.adopt(state, link);
    this.#inputs = NO_INPUTS;
    this.#notice = "";
    this.editor.load(state.trace);
    fill(byId("checks"));
    this.lessonPanel.show(state);
  }

  /**
   * @param {State} state
   * @param {URLSearchParams} link
   */
  #pin(state, link) {
    this.#compares = true;
    this.pinned.adopt(state, link);
  }

  #unpin() {
    this.#compares = false;
    this.pinned.engine.stop();
    this.pinned.run = undefined;
  }

  /** @param {string} reason */
  #giveUpPin(reason) {
    this.#unpin();
    this.tell(`${reason} Nothing is pinned now.`);
    this.#showChoices();
  }

  #runPinned() {
    this.pinned.start(jobOf(this.catalog, this.pinned.state));
    this.address.writeSoon();
    if (this.#outcome) this.status.showRunning(true);
  }

  /** @returns {boolean} */
  #offersSameWork() {
    return this.#compares && !exerciseOf(this.state);
  }

  /** @param {string} trace */
  #edit(trace) {
    const { state } = this;
    state.trace = trace;
    state.defines = definesDeclared(trace, { ...exerciseOf(state)?.defines, ...state.defines });
    this.drafts.keep(state);
    this.address.writeSoon();
    this.#notice = this.#outcome = "";
    this.current.engine.abandon();
    this.status.showRunning(false);
    clearTimeout(this.#typing);
    this.#typing = window.setTimeout(() => this.run(), TYPING_PAUSE_MS);
  }

  /**
   * @param {Group} group
   * @param {string} name
   * @param {string | null} value
   */
  #change(group, name, value) {
    const { state } = this;
    const usual =
      group === "settings" &&
      sameValue(value ?? undefined, this.catalog.configs[state.config][name]);
    if (value === null || usual) delete state[group][name];
    else state[group][name] = value;
    this.#notice = "";
    this.run();
  }

  #showChoices() {
    const { catalog, state } = this;
    const own = byId("own-file");
    own.hidden = state.origin !== OWN_FILE;
    own.textContent = fileNameOf(catalog, state);
    /** @type {HTMLSelectElement} */ (byId("origin")).value = state.lesson
      ? lessonId(state.lesson)
      : state.origin;
    /** @type {HTMLSelectElement} */ (byId("config")).value = state.config;
    byId("pin").textContent = this.#compares ? "Stop comparing" : "Pin to compare";
    byId("same-choice").hidden = !this.#offersSameWork();
    byId("command").textContent = ["smsim", ...optionsOf(catalog, state)].join(" ");
    const edited = state.trace !== freshState(catalog, state.lesson, state.origin).trace;
    const changed = edited || Object.values(changesOf(catalog, state)).some(Boolean);
    this.lessonPanel.light(changed && !exerciseOf(state) ? "" : state.origin);
    this.controls.show(state, this.#inputs, this.#listing);
    this.address.writeSoon();
  }

  /** @param {Fault} fault */
  #showFault(fault) {
    const message = inPageWords(fault.message);
    this.editor.showFault(fault.line ? { ...fault, message } : undefined);
    fill(byId("checks"));
    const place = fault.line ? `line ${fault.line}: ` : "";
    fill(byId("notice"), this.#notice || `This cannot run: ${place}${message}`);
    this.status.settle("error", "This cannot run.");
  }

  /**
   * @param {Reply} reply
   * @param {boolean} settled
   */
  #take(reply, settled) {
    const { inputs, error, progress, run, listing = false } = reply;
    const arrives = listing && !this.#listing && !this.state.launch.grid;
    this.#listing = listing;
    if (arrives) {
      Object.assign(this.state.launch, { ...LISTING_LAUNCH, ...this.state.launch });
      return this.run();
    }
    this.#inputs = inputs ?? (listing ? NO_INPUTS : this.#inputs);
    this.controls.show(this.state, this.#inputs, listing);
    if (error && settled) this.#showFault(error);
    if (error) return;
    this.editor.showFault(undefined);
    fill(byId("notice"), this.#notice);
    if (progress) {
      const blocks = `${figure(progress.blocks_done)} of ${countOf(progress.blocks, "block")}`;
      this.status.say(`Cycle ${figure(progress.cycles)}, ${blocks} done…`);
    }
    if (!run) return;
    this.#draw();
    this.status.forgetSlowness();
    const pending = reply.work?.likeness === "pending";
    if (!settled && !pending) return this.status.showRunning(false);
    const { outcome, view } = checksOf(this.catalog, this.state, reply);
    fill(byId("checks"), view);
    this.status.showRunning(true);
    if (!settled) return this.status.say("Checking the work…");
    this.#outcome =
      `${outcome} ${countOf(run.results.cycles, "cycle")}, ${run.results.bound} bound`.trim();
    this.#settleIfIdle();
  }

  /** @param {Reply} reply */
  #takePinned({ error }) {
    if (error) this.#giveUpPin(`The pinned run cannot run: ${inPageWords(error.message)}.`);
    this.#draw();
    this.#settleIfIdle();
  }

  #settleIfIdle() {
    if (!this.#outcome) return;
    if (this.pinned.engine.busy) this.status.say("The pinned run is still going…");
    else this.status.settle("done", this.#outcome);
  }

  #draw() {
    const lanes = [this.pinned, this.current].filter((lane) => lane.run);
    if (!this.current.run) return;
    const options = lanes.map(({ state }) => optionsOf(this.catalog, state));
    const runs = lanes.map((lane, i) => {
      const run = /** @type {NonNullable<Lane["run"]>} */ (lane.run);
      const own = options[i].filter((option) => !options[1 - i]?.includes(option)).join(" ");
      const label = lanes.length > 1 ? [["Pinned", "Now"][i], own].filter(Boolean).join(": ") : "";
      return { ...run, label, warnings: inPageWords(run.warnings) };
    });
    this.view.show(runs);
  }
}
