// Where the reader's work is kept: the address, and the browser's storage.
/** @import {State} from "./state.js" */
import { exerciseOf } from "./state.js";

const LINK_PAUSE_MS = 400; // browsers limit how often a page may rewrite its address

// A browser may refuse storage, and then the page remembers by itself.
class Shelf {
  /** @type {Map<string, string>} */
  #unstored = new Map();

  /** @param {"localStorage" | "sessionStorage"} storage */
  constructor(storage) {
    this.storage = storage;
  }

  /**
   * @param {string} key
   * @returns {string} empty if there is none
   */
  get(key) {
    try {
      return this.#unstored.get(key) ?? window[this.storage].getItem(`smsim ${key}`) ?? "";
    } catch {
      return "";
    }
  }

  /**
   * @param {string} key
   * @param {string} text
   */
  set(key, text) {
    try {
      window[this.storage].setItem(`smsim ${key}`, text);
      this.#unstored.delete(key);
    } catch {
      this.#unstored.set(key, text);
    }
  }
}

// The reader's latest text for each exercise.
export class Drafts {
  #shelf = new Shelf("localStorage");

  /** @type {(state: State) => string} */
  #key = ({ lesson }) => `draft ${lesson?.title} ${lesson?.exercise.trace_name}`;

  /**
   * @param {State} state
   * @returns {string} empty if there is none
   */
  of(state) {
    return exerciseOf(state) ? this.#shelf.get(this.#key(state)) : "";
  }

  /** @param {State} state */
  keep(state) {
    const exercise = exerciseOf(state);
    if (exercise)
      this.#shelf.set(this.#key(state), state.trace === exercise.trace ? "" : state.trace);
  }
}

// The page's address. It lags behind the state, so the tab's storage has the rest for a reload.
export class Address {
  #shelf = new Shelf("sessionStorage");
  #written = ""; // as last read or written
  #timer = 0;

  /** @param {() => string} link of the state as it is now */
  constructor(link) {
    this.link = link;
  }

  /** @returns {URLSearchParams} */
  read() {
    const [lagging, latest] = this.#shelf.get("address").split("\n");
    const reloaded = !this.#written && lagging === location.href;
    this.#written = location.href;
    return new URLSearchParams(new URL(reloaded ? latest : location.href).hash.slice(1));
  }

  // Leaves alone an address that the reader has just changed, and that is about to be read.
  write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#shelf.set("address", "");
    const link = this.link();
    if (location.href !== this.#written || location.href === link) return;
    history.replaceState(null, "", link);
    this.#written = location.href;
  }

  writeSoon() {
    this.#shelf.set("address", `${this.#written}\n${this.link()}`);
    this.#timer ||= window.setTimeout(() => this.write(), LINK_PAUSE_MS);
  }

  /** @param {() => void} change after which the browser's Back returns to the present state */
  push(change) {
    this.write();
    change();
    history.pushState(null, "", this.link());
    this.#written = location.href;
  }
}
