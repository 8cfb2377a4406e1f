// How the trace in the editor meets its exercise, or does the work of the pinned one.
/** @import {Catalog, Reply, Work} from "../types.js" */
/** @import {State} from "./state.js" */
import { html } from "../views/dom.js";
import { figure, sum } from "../views/format.js";
import { inPageWords } from "./page_words.js";
import { changesOf, exerciseOf } from "./state.js";

/**
 * @param {Work} work
 * @param {string} model what it is compared with
 * @returns {string}
 */
function workSentence({ likeness, why }, model) {
  return {
    pending: `Checking that it computes the same results as ${model}…`,
    same: `It computes the same results as ${model}.`,
    different: `It does not compute the same results as ${model}: ${why}.`,
    unknown: `Its results could not be compared with those of ${model}: ${inPageWords(why)}.`,
  }[likeness];
}

/** @type {(holds: boolean, sentence: string) => HTMLElement} */
const checkItem = (holds, sentence) => html("li", {}, holds ? "✓ Met: " : "✗ Not met: ", sentence);

/**
 * @param {Catalog} catalog
 * @param {State} state
 * @param {Reply} reply with a run
 * @returns {{outcome: string, view: HTMLElement[]}} the outcome is a few words for the status bar
 */
export function checksOf(catalog, state, { checks = [], work }) {
  const exercise = exerciseOf(state);
  const sentence = work ? workSentence(work, exercise ? "the reference" : "the pinned run") : "";
  if (work?.likeness === "pending") return { outcome: "", view: [html("p", {}, sentence)] };
  const same = !work || work.likeness === "same";
  if (!exercise) {
    const outcome = { same: "Same work.", different: "Different work.", unknown: "" };
    return {
      outcome: work ? outcome[work.likeness] : "",
      view: work ? [html("p", {}, sentence)] : [],
    };
  }

  const points = exercise.conditions.map((condition) => condition.points);
  const most = exercise.points + sum(points);
  const earned = same ? exercise.points + sum(points.filter((_, i) => checks[i].holds)) : 0;
  const marked = state.lesson?.number === null;
  const { hardware, fixed, added } = changesOf(catalog, state);
  const fair = !hardware && !fixed && !(marked && added);
  const solved = fair && same && checks.every((check) => check.holds);
  const outcome = solved ? "Solved." : "Not solved yet.";
  const summary = html(
    "p",
    {},
    html("b", { class: solved ? "solved" : "unsolved" }, outcome),
    fair && marked && ` It earns ${figure(earned)} of ${figure(most)} points.`,
    (hardware || fixed) &&
      " It counts only with the GPU and the settings that the exercise starts with.",
    added && " A saved file has none of the sliders' values, so write them into the trace.",
  );
  const items = checks.map((check) => checkItem(check.holds, check.sentence));
  return { outcome, view: [summary, html("ul", {}, work && checkItem(same, sentence), items)] };
}
