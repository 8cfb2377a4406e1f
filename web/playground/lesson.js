// A lesson's text, its runs and its exercise.
/** @import {Lesson} from "../types.js" */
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
 * @param {NonNullable<Lesson["cuda"]>} kernel
 * @returns {HTMLElement}
 */
function cudaFold({ name, text }) {
  const code = html("pre", { class: "scroller", tabindex: 0 }, html("code", {}, text));
  return html("details", {}, html("summary", {}, `The same kernel in CUDA (${name})`), code);
}

export class LessonPanel {
  /** @type {Lesson | undefined} */
  #lesson = undefined;
  /** @type {Map<string, HTMLButtonElement>} by origin */
  #buttons = new Map();

  /**
   * @param {HTMLElement} root
   * @param {{choose: (origin: string) => void, startOver: () => void}} actions
   */
  constructor(root, actions) {
    this.root = root;
    this.actions = actions;
    this.explanation = html("details");
    this.exercise = html("details");
  }

  /** @param {State} state */
  show({ lesson, origin }) {
    this.root.hidden = !lesson;
    if (lesson && lesson !== this.#lesson) this.#build(lesson);
    this.#lesson = lesson;
    this.exercise.open ||= origin === EXERCISE;
  }

  /** @param {string} origin whose button is lit; empty for none */
  light(origin) {
    for (const [own, element] of this.#buttons)
      element.setAttribute("aria-pressed", `${own === origin}`);
  }

  /** @param {Lesson} lesson */
  #build(lesson) {
    const labels = [
      ...lesson.runs.map((run, i) => [`${i + 1}`, run.label]),
      [EXERCISE, "Start the exercise"],
    ];
    this.#buttons = new Map(
      labels.map(([origin, label]) => [origin, button(label, () => this.actions.choose(origin))]),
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
      html(
        "ul",
        { class: "demands" },
        lesson.exercise.conditions.map(({ demand }) =>
          html("li", {}, `${demand[0].toUpperCase()}${demand.slice(1)}.`),
        ),
      ),
      html("div", { class: "runs" }, buttons.pop(), button("Start over", this.actions.startOver)),
      html(
        "p",
        { class: "note" },
        "This browser keeps your work, and the checks stand under the trace.",
      ),
    );
    const runs = lesson.runs.length > 0 && [
      html("div", { class: "predict" }, html("h3", {}, "Predict"), paragraphs(lesson.prediction)),
      html(
        "div",
        { class: "runs", role: "group", "aria-label": "Runs" },
        html("b", {}, "Run"),
        buttons,
      ),
      this.explanation,
    ];
    fill(
      this.root,
      html("h2", {}, lesson.number ? `Lesson ${lesson.number}: ` : "", lesson.title),
      paragraphs(lesson.text),
      lesson.cuda && cudaFold(lesson.cuda),
      runs,
      this.exercise,
    );
  }
}
