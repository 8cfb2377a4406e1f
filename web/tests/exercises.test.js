// Exercises and assignments are checked as the command line checks them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { assertFitsWidth, scratchFile, settled, smsim, visit } from "./browser.js";
import {
  ENDLESS,
  browser,
  checks,
  editor,
  open,
  press,
  projectFile,
  setField,
  slider,
  solution,
  type,
} from "./playground.js";

const exercise = (lesson) => ({ lesson, run: "exercise" });

test("a solution stays solved when a slider is put back, and Stop clears the checks", () =>
  open(exercise(2), async (page) => {
    await type(page, solution(2));
    assert.match(await checks(page), /^Solved/);
    await slider(page, "sm.max_warps").press("ArrowLeft");
    assert.match(await checks(page), /^Not solved yet/);
    await slider(page, "sm.max_warps").press("ArrowRight");
    assert.match(await checks(page), /^Solved/);
    await editor(page).fill(ENDLESS);
    await press(page, "Stop");
    assert.equal(await checks(page), "");
  }));

test("a trace that leaves out work is not a solution, and conflicts show on their line", () =>
  open(exercise(9), async (page) => {
    await type(page, solution(9).replace(/^\s*bar\b.*$/m, ""));
    assert.match(
      await checks(page),
      /^Not solved yet[^]*Not met: It.* the reference: .*shared memory/,
    );
    await press(page, "Start over");
    await settled(page);
    assert.match(
      await page.innerText(".source"),
      /uncoalesced: [\d.]+ sectors|-way bank conflicts/,
    );
  }));

test("on a narrow phone the outcome is in sight beside the editor", () =>
  open(
    exercise(1),
    async (page) => {
      await type(page, solution(1));
      await assertFitsWidth(page);
      assert.match(await page.innerText("#status"), /^Solved/);
      const { y, height } = await page.locator("#status").boundingBox();
      assert(y >= 0 && y + height <= 568);
    },
    { viewport: { width: 320, height: 568 } },
  ));

test("a comparison can check that both runs do the same work", () =>
  open(
    {
      example: "chain",
      config: "toy",
      trace:
        "param n = 8\nblock 32\nbuffer a 4K\nbuffer b 4K\nfor i in 0..n { ldg x, a[i * 32 + tid]; stg b[i * 32 + tid], x }",
    },
    async (page) => {
      await press(page, "Pin to compare");
      await page.check("#same");
      assert.match(await checks(page), /computes the same results as the pinned run/);
      await setField(page, "n", "7");
      assert.match(await checks(page), /b\[224\].* is never stored/);
    },
  ));

test("a teacher's page gives the points that the teacher's command gives", () => {
  const folder = fileURLToPath(new URL("../../workloads/assignment/", import.meta.url));
  const path = scratchFile("assignment.html");
  smsim("grade", `${folder}copy.yaml`, "--page", path, "--playground", process.env.PLAYGROUND);
  return visit(browser, pathToFileURL(path).href, async (page) => {
    assert.equal(await page.innerText("#lesson h2"), "Copy at the speed of DRAM");
    for (const name of ["half", "one_load", "wide_batches"]) {
      const marks = JSON.parse(
        smsim("grade", "--json", `${folder}copy.yaml`, `${folder}submissions/${name}.trace`),
      );
      await type(page, projectFile(`workloads/assignment/submissions/${name}.trace`));
      assert.match(
        await checks(page),
        new RegExp(`It earns ${marks.submissions[0].score} of 10 points`),
      );
    }
  });
});
