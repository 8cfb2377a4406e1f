// Dichromacy as Machado, Oliveira and Fernandes (2009) simulate it, and distances in CIELAB.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { HATCHES, RUN_COLOURS } from "../views/palette.js";
import { writeReport } from "./browser.js";

// prettier-ignore
const VISIONS = {
  typical: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
};
// prettier-ignore
const TO_XYZ_OVER_WHITE = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];
const LEAST_DISTANCE = 15; // a difference of about 2 can just be seen

const times = (matrix, vector) =>
  matrix.map((row) => row.reduce((sum, cell, i) => sum + cell * vector[i], 0));

function seen(colour, vision) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16) / 255);
  const linear = channels.map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  const clipped = times(vision, linear).map((c) => Math.max(0, Math.min(c, 1)));
  const [x, y, z] = times(TO_XYZ_OVER_WHITE, clipped).map((t) =>
    t > 0.008856 ? Math.cbrt(t) : 7.787 * t + 16 / 116,
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

function confusions(looks) {
  const pairs = looks.flatMap((a, i) => looks.slice(i + 1).map((b) => [a, b]));
  return Object.entries(VISIONS).flatMap(([name, vision]) =>
    pairs.flatMap(([a, b]) => {
      const [first, second] = [seen(a.colour, vision), seen(b.colour, vision)];
      const distance = Math.hypot(...first.map((part, i) => part - second[i]));
      const alike = HATCHES[a.name] === HATCHES[b.name] && distance < LEAST_DISTANCE;
      return alike ? `${name}: ${a.name} and ${b.name} are ${distance.toFixed(1)} apart` : [];
    }),
  );
}

test("any two stalls differ in hatching, or in colour for every kind of reader", () => {
  const page = readFileSync(new URL(writeReport("chain")), "utf8");
  const { glossary } = JSON.parse(page.match(/type="application\/json">(.*?)<\/script>/s)[1]);
  assert.deepEqual(confusions(glossary.stalls), []);
});

test("so do the two runs of a comparison", () => {
  assert.deepEqual(confusions(RUN_COLOURS.map((colour) => ({ name: colour, colour }))), []);
});

test("the measure finds a red and a green that are confused", () => {
  const [red, green] = ["#b5562f", "#6f7d2a"].map((colour) => ({ name: colour, colour }));
  assert.match(confusions([red, green]).join(), /deuteranopia/);
});
