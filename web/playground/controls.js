// The sliders: the launch, the trace's params and every config key.
/** @import {Catalog, Inputs, Key} from "../types.js" */
/** @import {Group, State} from "./state.js" */
import { button, fill, html } from "../views/dom.js";
import { spaced } from "../views/format.js";
import { keyStops, launchStops, magnitude, paramStops } from "./stops.js";

/** @typedef {(group: Group, name: string, value: string | null) => void} Change null resets it */

const LAUNCH_SLIDERS = {
  block: ["block size", "threads per block"],
  grid: ["grid size", "blocks in the launch"],
  regs: ["registers", "per thread"],
  smem: ["shared memory", "dynamic, in bytes per block, added to the trace's own"],
};
const LISTING_FIELDS = {
  kernel: ["kernel", "a part of its name, where the listing has several"],
  args: ["arguments", "in order and with spaces between, such as: zeros:1M random:1M 65536 f32:2"],
};
const SM_CHOICES = ["auto", "one", "all"];
const LIMITS_SECTION = "sm";
const PHONE_WIDTH = 860; // below it, the report comes after the controls, so they start folded

// A slider with a field for an exact value, or a list of choices, and a button that resets it.
class Control {
  /** @type {string[]} */
  #stops = [];

  /**
   * @param {string} label
   * @param {string} help
   * @param {(value: string | null) => void} change
   * @param {string[]} [choices]
   */
  constructor(label, help, change, choices) {
    const options = choices?.map((choice) => html("option", {}, choice));
    this.field = options
      ? html("select", { "aria-label": label }, options)
      : html("input", { "aria-label": `${label}, exactly`, spellcheck: "false" });
    this.slider = html("input", { type: "range", min: 0, "aria-label": label, hidden: true });
    this.reset = button(
      "↺",
      () => {
        this.field.focus();
        change(null);
      },
      `Reset ${label}`,
    );
    this.element = html(
      "div",
      { class: "control", title: help },
      html("span", {}, spaced(label.slice(label.indexOf(".") + 1))),
      this.slider,
      this.field,
      this.reset,
    );
    this.slider.addEventListener("input", () => change(this.#stops[this.slider.valueAsNumber]));
    this.field.addEventListener("change", () => change(this.field.value.trim() || null));
  }

  /**
   * @param {string | undefined} chosen by the reader
   * @param {string} own what it is otherwise
   * @param {(value: string) => string[]} [stopsAround]
   */
  show(chosen, own, stopsAround) {
    const value = chosen ?? own;
    // The stops stay put while the reader moves among them.
    if (stopsAround && (chosen === undefined || !this.#stops.includes(chosen))) {
      this.#stops = stopsAround(value);
    }
    const distances = this.#stops.map((stop) => Math.abs(magnitude(stop) - magnitude(value)));
    this.slider.hidden = this.#stops.length === 0;
    this.slider.max = `${this.#stops.length - 1}`;
    this.slider.value = `${distances.indexOf(Math.min(...distances))}`;
    this.slider.ariaValueText = value;
    // A result that comes in must not wipe out what is being typed.
    if (this.field.dataset.shown !== value) this.field.value = this.field.dataset.shown = value;
    this.element.classList.toggle("changed", chosen !== undefined);
  }
}

export class Controls {
  /** @type {Map<string, Control>} */
  #made = new Map();
  /** @type {[State, Inputs, boolean] | null} */
  #shown = null;
  #paramNames = "";

  /**
   * @param {HTMLElement} root
   * @param {Catalog} catalog
   * @param {Change} change
   */
  constructor(root, catalog, change) {
    this.catalog = catalog;
    this.change = change;
    this.params = html("div");
    this.extras = html("div");
    const launch = Object.entries(LAUNCH_SLIDERS).map(
      ([name, [label, help]]) => this.#control("launch", name, label, help).element,
    );
    const help = "simulate one SM for the GPU, or every SM; auto takes one where that is safe";
    launch.push(this.#control("launch", "sms", "SMs simulated", help, SM_CHOICES).element);
    const sections = [...new Set(catalog.keys.map((key) => key.name.split(".")[0]))];
    this.folds = sections.map((section) => ({
      keys: catalog.keys.filter((key) => key.name.startsWith(`${section}.`)),
      element: html(
        "details",
        { open: section === LIMITS_SECTION && innerWidth > PHONE_WIDTH },
        html("summary", {}, section),
      ),
    }));
    for (const { element } of this.folds) {
      element.addEventListener("toggle", () => this.#shown && this.show(...this.#shown));
    }
    const folds = this.folds.map((fold) => fold.element);
    const limits = folds.splice(sections.indexOf(LIMITS_SECTION), 1);
    const others = html(
      "details",
      { class: "others" },
      html("summary", {}, "other sections"),
      folds,
    );
    fill(
      root,
      html("h2", {}, "Launch"),
      launch,
      this.extras,
      this.params,
      html("h2", {}, "Hardware"),
      limits,
      others,
    );
  }

  /**
   * @param {State} state
   * @param {Inputs} inputs
   * @param {boolean} listing
   */
  show(state, inputs, listing) {
    this.#shown = [state, inputs, listing];
    const config = this.catalog.configs[state.config];
    const keys = { ...config, ...state.settings };
    for (const name of Object.keys(LAUNCH_SLIDERS)) {
      const control = this.#control("launch", name);
      control.show(state.launch[name], inputs.launch[name] ?? "", (value) =>
        launchStops(name, value, keys),
      );
    }
    this.#control("launch", "sms").show(state.launch.sms, SM_CHOICES[0]);
    this.#showExtras(state, listing);
    this.#showParams(state, inputs);
    for (const fold of this.folds) {
      const changed = fold.keys.some((key) => key.name in state.settings);
      fold.element.classList.toggle("changed", changed);
      if (!fold.element.open) continue;
      for (const key of fold.keys) this.#showKey(key, state, config[key.name], fold.element);
    }
  }

  /**
   * A listing's fields, and one for each value of a link that has no other control.
   * @param {State} state
   * @param {boolean} listing
   */
  #showExtras(state, listing) {
    const fields = new Map(Object.entries(LISTING_FIELDS));
    const options = new Set([...(listing ? fields.keys() : []), ...Object.keys(state.launch)]);
    const unknown = Object.keys(state.settings).filter(
      (name) => !this.catalog.keys.some((key) => key.name === name),
    );
    /** @type {(group: Group, name: string) => HTMLElement} */
    const show = (group, name) => {
      const [label, help] = fields.get(name) ?? [name, ""];
      const control = this.#control(group, name, label, help);
      control.show(state[group][name], "");
      return control.element;
    };
    const elements = [
      ...[...options]
        .filter((name) => name !== "sms" && !(name in LAUNCH_SLIDERS))
        .map((name) => show("launch", name)),
      ...unknown.map((name) => show("settings", name)),
    ];
    const shown = [...this.extras.querySelectorAll(".control")];
    if (shown.length === elements.length && shown.every((element, i) => element === elements[i]))
      return;
    fill(
      this.extras,
      elements,
      listing && html("p", { class: "note" }, `Give the arguments ${LISTING_FIELDS.args[1]}`),
    );
  }

  /**
   * @param {State} state
   * @param {Inputs} inputs
   */
  #showParams(state, inputs) {
    // A value that keeps the trace from being read still needs its control, to be undone.
    const unread = Object.keys(state.defines).filter(
      (name) => !inputs.params.some((param) => param.name === name),
    );
    const params = [...inputs.params, ...unread.map((name) => ({ name, value: "", help: "" }))];
    const elements = params.map(({ name, value, help }) => {
      const control = this.#control("defines", name, name, help);
      control.show(state.defines[name], value, paramStops);
      control.element.title = help;
      return control.element;
    });
    // Moving a slider within the page would end a drag.
    const names = params.map((param) => param.name).join();
    if (names !== this.#paramNames) fill(this.params, names && html("h2", {}, "Params"), elements);
    this.#paramNames = names;
  }

  /**
   * @param {Key} key
   * @param {State} state
   * @param {string} own
   * @param {HTMLElement} fold
   */
  #showKey({ name, unit, help, choices, range }, state, own, fold) {
    const control = this.#control(
      "settings",
      name,
      name,
      [name, unit, help].filter(Boolean).join(": "),
      choices,
    );
    if (!control.element.isConnected) fold.append(control.element);
    control.show(state.settings[name], own, range && (() => keyStops(own, range)));
  }

  /**
   * @param {Group} group
   * @param {string} name
   * @param {string} [label]
   * @param {string} [help]
   * @param {string[]} [choices]
   * @returns {Control} made on first use
   */
  #control(group, name, label = "", help = "", choices = undefined) {
    const control =
      this.#made.get(`${group} ${name}`) ??
      new Control(label, help, (value) => this.change(group, name, value), choices);
    this.#made.set(`${group} ${name}`, control);
    return control;
  }
}
