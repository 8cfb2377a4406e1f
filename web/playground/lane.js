// One of the page's two runs: what it is, its simulator, its latest result and its timeline.
/** @import {Catalog, Job, Reply, Run} from "../types.js" */
/** @import {Timeline} from "../views/timeline.js" */
/** @import {State} from "./state.js" */
import { Engine } from "./engine.js";
import { setupOf, stateToLink } from "./state.js";

const FEWEST_CYCLES_ORDERED = 256;

export class Lane {
  /** @type {Run | undefined} */
  run = undefined;

  /**
   * @param {Catalog} catalog
   * @param {State} state
   * @param {Timeline} timeline
   * @param {(reply: Reply, settled: boolean) => void} listener
   */
  constructor(catalog, state, timeline, listener) {
    this.catalog = catalog;
    this.state = state;
    this.timeline = timeline;
    this.engine = new Engine(catalog, (reply, settled) => {
      this.run = reply.run ?? this.run;
      listener(reply, settled);
    });
  }

  /**
   * Takes the timeline to where the link says, or else to where the state's lesson wants it.
   * @param {State} state
   * @param {URLSearchParams} [link]
   */
  adopt(state, link = new URLSearchParams()) {
    const { timeline } = this;
    this.state = state;
    /** @type {(name: string, form: RegExp) => number[]} */
    const numbers = (name, form) => link.get(name)?.match(form)?.slice(1).map(Number) ?? [];
    const [cursor = null] = numbers("cycle", /^(\d{1,13})$/);
    const [smsp, slot] = numbers("warp", /^(\d{1,2})\.(\d{1,3})$/);
    const named = numbers("window", /^(\d{1,13}):(\d{1,13})$/);
    const around = cursor === null ? null : [Math.max(cursor - 10, 0), cursor + 30];
    const own = setupOf(this.catalog, state.lesson, state.origin)?.window;
    const window = named[1] > named[0] ? named : (around ?? own);
    timeline.place = window ? { from: window[0], cycles: window[1] - window[0], cursor } : null;
    timeline.warp = slot === undefined ? null : { smsp, slot };
    if (link.size === 0) return;
    timeline.smsp = link.get("smsp") === "all" ? -1 : (numbers("smsp", /^(\d{1,2})$/)[0] ?? null);
  }

  /** @returns {URLSearchParams} */
  link() {
    const link = stateToLink(this.catalog, this.state);
    const { place, smsp, warp } = this.timeline;
    const from = Math.floor(place?.from ?? 0);
    if (place) link.set("window", `${from}:${from + Math.ceil(place.cycles)}`);
    if (place && place.cursor !== null) link.set("cycle", `${place.cursor}`);
    if (smsp !== null) link.set("smsp", smsp < 0 ? "all" : `${smsp}`);
    if (warp && warp.slot !== null) link.set("warp", `${warp.smsp}.${warp.slot}`);
    return link;
  }

  /**
   * Runs it, and records the cycles around those in view.
   * @param {Job} job
   */
  start(job) {
    const { place } = this.timeline;
    if (!place) return this.engine.run(job, [0, 0]);
    const start = Math.max(Math.floor(place.from - place.cycles / 2), 0);
    const end = start + Math.max(Math.ceil(2 * place.cycles) + 1, FEWEST_CYCLES_ORDERED);
    // Where the limit of spans cuts a window short, the part before the view must not use them up.
    this.engine.run(job, [
      place.cycles > FEWEST_CYCLES_ORDERED ? Math.floor(place.from) : start,
      end,
    ]);
  }
}
