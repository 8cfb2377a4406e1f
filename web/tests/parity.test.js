// The WebAssembly build against the native one, result by result and digit for digit.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { after, before, test } from "node:test";
import { PLAYGROUND, launch, scratchFile, settled, smsim, visit } from "./browser.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

function keepReplies() {
  window.Worker = class extends Worker {
    constructor(script) {
      super(script);
      this.addEventListener("message", ({ data }) => {
        if (data.done) window.lastReply = JSON.parse(data.reply);
      });
    }
  };
}

// Each case is a link's names, and what the native program printed for it.
function compare(cases) {
  const check = async (page) => {
    for (const [names, native] of cases) {
      await settled(page);
      const link = new URLSearchParams(names);
      await page.evaluate((hash) => {
        window.lastReply = null;
        location.hash = hash;
      }, `${link}`);
      await page.waitForFunction(() => window.lastReply);
      const { results, error } = await page.evaluate(() => ({
        results: window.lastReply.run?.results,
        error: window.lastReply.error,
      }));
      assert(results?.cycles > 0, `${link}: ${error?.message}`);
      const expected = Object.fromEntries(Object.keys(results).map((name) => [name, native[name]]));
      assert.deepEqual({ link: `${link}`, ...results }, { link: `${link}`, ...expected });
      assert.doesNotMatch(await page.innerHTML("#report"), /NaN|Infinity|undefined/, `${link}`);
    }
  };
  assert(cases.length > 0);
  return visit(browser, `${PLAYGROUND}#trace=nop`, check, { before: keepReplies });
}

const stems = (folder) =>
  readdirSync(new URL(`../../${folder}`, import.meta.url)).map((name) => name.split(".")[0]);
const example = (name, config) => [
  { example: name, config },
  JSON.parse(smsim("--json", "--config", config, name)),
];

test("every shipped trace has the native results", () =>
  compare(stems("traces").map((name) => example(name, "ada"))));

test("so has a trace on every GPU", () =>
  compare(stems("configs").map((config) => example("strided", config))));

test("so has every run and exercise of every lesson", () => {
  const exerciseResults = ({ config, trace, settings, defines, launch, expect }) => {
    const options = [
      ...Object.entries(settings).flatMap((pair) => ["--set", pair.join("=")]),
      ...Object.entries(defines).flatMap((pair) => ["-D", pair.join("=")]),
      ...Object.entries(launch).flatMap(([name, value]) => [`--${name}`, value]),
    ];
    // The starter fails its conditions, but they decide whether every block is counted.
    const conditions = expect.flatMap((condition) => ["--expect", condition]);
    const words = ["--json", "--config", config, ...options, ...conditions];
    return JSON.parse(
      spawnSync(process.env.SMSIM, [...words, scratchFile("start.trace", trace)]).stdout,
    );
  };
  return compare(
    JSON.parse(smsim("lesson", "--json")).lessons.flatMap(({ number, runs, exercise }) => [
      ...runs.map((run, i) => [{ lesson: number, run: i + 1 }, run.results]),
      [{ lesson: number, run: "exercise" }, exerciseResults(exercise)],
    ]),
  );
});
