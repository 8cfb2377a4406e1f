// The bar's words on the run, and the page's look while it lasts.
import { byId } from "../views/dom.js";

const SLOW_RUN_MS = 500;

export class Status {
  #slowing = 0;

  /** @param {() => void} slowed called once a run has taken long */
  constructor(slowed) {
    this.slowed = slowed;
  }

  /** @returns {string | undefined} */
  get state() {
    return document.body.dataset.state;
  }

  /** @param {boolean} drawn whether the report already shows the run that is going on */
  showRunning(drawn) {
    document.body.dataset.state = "running";
    document.body.classList.toggle("drawn", drawn);
    this.#slowing ||= window.setTimeout(() => {
      document.body.classList.add("slow");
      this.slowed();
    }, SLOW_RUN_MS);
  }

  /** @param {string} words */
  say(words) {
    byId("status").textContent = words;
  }

  /**
   * @param {"done" | "error" | "stopped"} state
   * @param {string} words
   */
  settle(state, words) {
    this.forgetSlowness();
    document.body.dataset.state = state;
    this.say(words);
  }

  forgetSlowness() {
    clearTimeout(this.#slowing);
    this.#slowing = 0;
    document.body.classList.remove("slow");
  }
}
