// How a stall looks. Its colour comes with the data, so that every timeline agrees; the rarer stalls
// are also hatched, since so many colours cannot all differ for a colour-blind reader.
/** @import {Stall} from "../types.js" */
import { html } from "./dom.js";

export const INK = "#14213d";
export const MUTED = "#566074";
export const RULE = "#dde1e8";
export const FONT = "system-ui, sans-serif";
export const RUN_COLOURS = ["#0066a1", "#b84a00"];

// The first two of Glossary.stalls.
export const ISSUED = 0;
export const ELIGIBLE = 1;

/** @type {Record<string, number | undefined>} angles in degrees */
export const HATCHES = {
  mio_throttle: 45,
  lg_throttle: 135,
  barrier: 0,
  membar: 0,
  branch_resolving: 135,
  no_instruction: 45,
  sleeping: 135,
  imc_miss: 45,
  gmma: 90,
  tex_throttle: 135,
};

const HATCH_COLOUR = "#ffffff70";

/**
 * @param {Stall} stall
 * @returns {string} a CSS declaration
 */
export function stallBackground({ name, colour }) {
  if (HATCHES[name] === undefined) return `background:${colour}`;
  const stripes = `${HATCHES[name]}deg,${HATCH_COLOUR} 0 1.5px,transparent 0 6px`;
  return `background:repeating-linear-gradient(${stripes}) ${colour}`;
}

/** @type {(stall: Stall) => HTMLElement} */
export const swatch = (stall) => html("span", { class: "swatch", style: stallBackground(stall) });

/**
 * The same look for a canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {Stall} stall
 * @returns {string | CanvasPattern}
 */
export function stallFill(context, { name, colour }) {
  if (HATCHES[name] === undefined) return colour;
  const tile = html("canvas", { width: 12, height: 12 });
  const brush = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  brush.fillStyle = colour;
  brush.fillRect(0, 0, 12, 12);
  brush.fillStyle = HATCH_COLOUR;
  brush.fillRect(0, 0, 12, 3);
  const pattern = /** @type {CanvasPattern} */ (context.createPattern(tile, "repeat"));
  pattern.setTransform(new DOMMatrix().rotate(HATCHES[name]).scale(0.5));
  return pattern;
}

/**
 * @param {Stall} stall
 * @returns {string} the colour of text that stands on it
 */
export function stallInk({ colour }) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.6 * green + 0.1 * blue < 100 ? "#fff" : "#000";
}
