// The trace editor: a transparent text area over a coloured copy, which carries the marks.
/** @import {Fault} from "../types.js" */
import { button, fill, html } from "../views/dom.js";

export const MAX_TRACE_CHARACTERS = 100_000;
export const TOO_LONG = "the playground takes traces and listings of up to 100,000 characters";

// The groups are a comment, and the word that starts a statement.
const TRACE_TOKENS = /((?:#|\/\/).*)|(?<=(?:^|[;{}])\s{0,80})([A-Za-z][\w.]*)/;

/**
 * @param {string} line
 * @returns {(HTMLElement | string)[]}
 */
function colourLine(line) {
  return line.split(TRACE_TOKENS).map((part, i) => {
    if (!part || i % 3 === 0) return part;
    return html("span", { class: i % 3 === 1 ? "comment" : "keyword" }, part);
  });
}

export class Editor {
  /** @type {Fault | undefined} */
  #fault = undefined;

  /**
   * @param {HTMLElement} root
   * @param {(trace: string) => void} edited
   */
  constructor(root, edited) {
    this.area = html("textarea", {
      "aria-label": "Trace",
      "aria-describedby": "trace-fault",
      spellcheck: "false",
      autocapitalize: "off",
    });
    this.copy = html("div", { class: "copy", "aria-hidden": "true" });
    this.message = html("p", { id: "trace-fault", class: "fault" });
    fill(
      root,
      html("div", { class: "editor" }, html("div", {}, this.copy, this.area)),
      this.message,
    );
    this.area.addEventListener("input", () => {
      this.#paint();
      edited(this.area.value);
    });
  }

  /** @param {string} trace */
  load(trace) {
    this.area.value = trace;
    this.showFault(undefined);
    this.#paint();
  }

  /** @param {Fault | undefined} fault one that has a line */
  showFault(fault) {
    if (!fault && !this.#fault) return;
    this.#fault = fault;
    this.area.ariaInvalid = `${Boolean(fault)}`;
    fill(
      this.message,
      fault && [button(`Line ${fault.line}`, () => this.#select(fault)), fault.message],
    );
    this.#paint();
  }

  /** @param {number | null} line */
  point(line) {
    this.copy.querySelector(".pointed")?.classList.remove("pointed");
    if (line) this.copy.children[line - 1]?.classList.add("pointed");
  }

  /**
   * @param {string} line
   * @param {Fault} fault whose column and width count characters
   * @returns {string[]} the text before it, in it and after it
   */
  #splitAt(line, { column, width }) {
    const characters = [...line];
    const [start, end] = [column - 1, column - 1 + Math.max(width, 1)];
    return [[0, start], [start, end], [end]].map((part) => characters.slice(...part).join(""));
  }

  /** @param {Fault} fault */
  #select(fault) {
    const lines = this.area.value.split("\n");
    const [before, culprit] = this.#splitAt(lines[fault.line - 1] ?? "", fault);
    const start = [...lines.slice(0, fault.line - 1), before].join("\n").length;
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start, start + culprit.length);
    this.copy.children[fault.line - 1]?.scrollIntoView({ block: "nearest" });
  }

  #paint() {
    const trace = this.area.value;
    if (trace.length > MAX_TRACE_CHARACTERS) return fill(this.copy, html("div", {}, trace));
    const rows = trace.split("\n").map((line, i) => {
      if (i + 1 !== this.#fault?.line) return html("div", {}, colourLine(line));
      const [before, culprit, after] = this.#splitAt(line, this.#fault);
      return html("div", { class: "faulty" }, before, html("mark", {}, culprit || " "), after);
    });
    fill(this.copy, rows);
  }
}
