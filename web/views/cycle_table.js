// One cycle of one SMSP, warp by warp: what a student works out by hand.
/** @import {Glossary} from "../types.js" */
/** @import {Row} from "./recording.js" */
import { html, table } from "./dom.js";
import { swatch } from "./palette.js";
import { awaitedBy, instructionName, spanAt, warpName } from "./recording.js";

/**
 * @param {Row[]} rows
 * @param {Row} chosen
 * @param {number} cycle
 * @param {Glossary} glossary
 * @returns {HTMLElement}
 */
export function cycleTable(rows, chosen, cycle, glossary) {
  const warps = rows.filter(({ smsp, slot }) => smsp === chosen.smsp && slot !== null);
  const lines = warps.map((row) => {
    const span = spanAt(row, cycle);
    const stall = span && glossary.stalls[span.stall];
    return html(
      "tr",
      { class: row === chosen && "chosen" },
      html("th", { scope: "row", title: span && warpName(span) }, `warp ${row.slot}`),
      html("td", {}, stall ? [swatch(stall), stall.label] : "empty"),
      [span?.instruction, span && awaitedBy(row, span)].map((instruction) =>
        html("td", {}, instruction && html("code", {}, instructionName(instruction))),
      ),
    );
  });
  const headings = [`SMSP ${chosen.smsp}`, "State", "Instruction", "Waits for"];
  return table("The warps in this cycle", "cycle", headings, lines);
}
