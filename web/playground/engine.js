// The page's side of the worker. A new order replaces the one before it.
/** @import {Catalog, Job, Order, Reply} from "../types.js" */

// A worker that is still deep in an older order after this long is replaced.
const SILENCE_MS = 700;

export class Engine {
  static #script = "";
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Order | null} the latest, until it is done */
  #order = null;
  #orders = 0;
  #lastAnswered = 0;
  #watchdog = 0;

  /**
   * @param {Catalog} catalog
   * @param {(reply: Reply, settled: boolean) => void} listener `settled` if nothing more will come
   */
  constructor(catalog, listener) {
    this.catalog = catalog;
    this.listener = listener;
  }

  /**
   * @param {Job} job
   * @param {Order["window"]} window
   */
  run(job, window) {
    clearTimeout(this.#watchdog);
    if (this.#order) this.#watchdog = self.setTimeout(() => this.#rescue(), SILENCE_MS);
    this.#order = { id: ++this.#orders, job, window };
    this.#worker ??= this.#startWorker();
    this.#worker.postMessage(this.#order);
  }

  /** @returns {boolean} */
  get busy() {
    return this.#order !== null;
  }

  // Whatever still comes of the latest order is no longer the answer.
  abandon() {
    this.#orders++;
  }

  stop() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = this.#order = null;
  }

  #rescue() {
    const order = this.#order;
    if (order?.id !== this.#orders || this.#lastAnswered >= order.id) return;
    this.stop();
    this.run(order.job, order.window);
  }

  /** @returns {Worker} */
  #startWorker() {
    Engine.#script ||= URL.createObjectURL(
      new Blob([this.catalog.worker], { type: "text/javascript" }),
    );
    const worker = new Worker(Engine.#script);
    worker.postMessage(this.catalog.wasm);
    worker.onmessage = ({ data }) => {
      this.#lastAnswered = data.id;
      if (data.done && data.id === this.#order?.id) this.#order = null;
      this.listener(JSON.parse(data.reply), data.done && data.id === this.#orders);
    };
    return worker;
  }
}
