// A lesson's text, its runs and its exercise.
/** @import {Check, Lesson} from "../types.js" */
/** @import {State} from "./state.js" */
import { button, fill, html, table } from "../views/dom.js";
import { resultText, withCode } from "../views/tables.js";
import { EXERCISE } from "./state.js";

/** @type {(passage: string[]) => HTMLElement[]} */
const paragraphs = (passage) => passage.map((words) => html("p", {}, withCode(words)));

/**
 * @param {Lesson} lesson
 * @returns {HTMLElement}
 */
function runsTable({ runs, columns }) {
  const rows = runs.map(({ label, results }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, withCode(label)),
      columns.map((name) => html("td", { class: "value" }, resultText(results[name]))),
    ),
  );
  return table("The lesson's runs", "values", ["Run", ...columns], rows);
}

/**
 * @param {State} state
 * @param {Lesson["exercise"]} exercise
 * @returns {boolean} whether it has the exercise's hardware, and all else that the exercise fixes
 */
function keepsRules(state, exercise) {
  const fixed = /** @type {const} */ (["settings", "launch", "defines"]);
  return (
    state.config === exercise.config &&
    Object.keys(state.settings).length === Object.keys(exercise.settings).length &&
    fixed.every((group) =>
      Object.entries(exercise[group]).every(([name, value]) => state[group][name] === value),
    )
  );
}

export class LessonPanel {
  /** @type {Lesson | undefined} */
  #lesson = undefined;
  /** @type {Map<string, HTMLButtonElement>} by origin */
  #buttons = new Map();

  /**
   * @param {HTMLElement} root
   * @param {(origin: string) => void} choose
   */
  constructor(root, choose) {
    this.root = root;
    this.choose = choose;
    this.checks = html("div", { class: "checks", "aria-live": "polite" });
    this.explanation = html("details");
    this.exercise = html("details");
  }

  /** @param {State} state */
  show({ lesson, origin }) {
    this.root.hidden = !lesson;
    if (lesson && lesson !== this.#lesson) this.#build(lesson);
    this.#lesson = lesson;
    for (const [own, element] of this.#buttons) element.ariaPressed = `${own === origin}`;
    this.exercise.open ||= origin === EXERCISE;
    fill(this.checks);
  }

  /**
   * @param {State} state
   * @param {Check[]} checks
   */
  showChecks(state, checks) {
    if (!state.lesson || checks.length === 0) return fill(this.checks);
    const fair = keepsRules(state, state.lesson.exercise);
    const solved = fair && checks.every((check) => check.holds);
    const items = checks.map(({ condition, holds, actual }) =>
      html(
        "li",
        {},
        holds ? "✓ Met: " : "✗ Not met: ",
        html("code", {}, condition),
        ` (it is ${actual})`,
      ),
    );
    fill(
      this.checks,
      html("b", { class: solved ? "solved" : "unsolved" }, solved ? "Solved." : "Not solved yet."),
      !fair && " It counts only with the GPU and the settings that the exercise starts with.",
      html("ul", {}, items),
    );
  }

  /** @param {Lesson} lesson */
  #build(lesson) {
    const labels = [
      ...lesson.runs.map((run, i) => [`${i + 1}`, run.label]),
      [EXERCISE, "Start the exercise"],
    ];
    this.#buttons = new Map(
      labels.map(([origin, label]) => [origin, button(label, () => this.choose(origin))]),
    );
    const buttons = [...this.#buttons.values()];
    this.explanation.open = this.exercise.open = false;
    fill(
      this.explanation,
      html("summary", {}, "What happens, and why"),
      runsTable(lesson),
      paragraphs(lesson.explanation),
    );
    fill(
      this.exercise,
      html("summary", {}, "Exercise"),
      paragraphs(lesson.exercise.text),
      buttons.pop(),
      this.checks,
    );
    fill(
      this.root,
      html("h2", {}, `Lesson ${lesson.number}: ${lesson.title}`),
      paragraphs(lesson.text),
      html("div", { class: "predict" }, html("h3", {}, "Predict"), paragraphs(lesson.prediction)),
      html(
        "div",
        { class: "runs", role: "group", "aria-label": "Runs" },
        html("b", {}, "Run"),
        buttons,
      ),
      this.explanation,
      this.exercise,
    );
  }
}
