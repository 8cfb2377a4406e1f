// The playground loses no work, and shows nothing stale.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scratchFile, settled, visit } from "./browser.js";
import {
  ENDLESS,
  ONE_WARP,
  browser,
  cell,
  choose,
  cycles,
  editor,
  linkTo,
  nativeCycles,
  open,
  press,
  setField,
  slider,
  type,
} from "./playground.js";

const SAXPY = "block 64\nldg x, dram\nldg y, dram\nffma y, x, x, y\nstg dram, y\n";

async function openFile(page, name, content) {
  await page.setInputFiles("#file", scratchFile(name, content));
  await page.locator("#command, #notice", { hasText: name }).waitFor();
  return settled(page);
}

const untilText = (page, text) =>
  page.waitForFunction((wanted) => document.querySelector("textarea").value === wanted, text);

test("work on an exercise outlives other runs, other lessons, Back and a new visit", () =>
  open({ lesson: "3", run: "exercise" }, async (page) => {
    const starter = await editor(page).inputValue();
    const mine = `${starter}# mine`;
    const resume = async () => {
      await page.locator("#lesson details:last-child").evaluate((fold) => (fold.open = true));
      await press(page, "Start the exercise");
      return editor(page).inputValue();
    };
    await type(page, mine);
    await page.locator(".runs button").first().click();
    assert.equal(await resume(), mine);
    await choose(page, "5");
    await choose(page, "3");
    assert.equal(await resume(), mine);
    await page.goBack();
    await page.locator(".runs [aria-pressed=true]", { hasNotText: "exercise" }).waitFor();
    assert.equal(await resume(), mine);
    await page.goto("about:blank");
    await page.goto(linkTo({ lesson: "3", run: "exercise" }));
    await untilText(page, mine);
    await press(page, "Start over");
    assert.equal(await editor(page).inputValue(), starter);
    await page.goBack();
    await untilText(page, mine);
    assert.equal(await resume(), mine);
  }));

test("a reload straight after typing keeps every character", () =>
  open(ONE_WARP, async (page) => {
    await editor(page).fill("");
    await editor(page).pressSequentially("nop # typed without a pause", { delay: 20 });
    await page.reload();
    assert.equal(await editor(page).inputValue(), "nop # typed without a pause");
  }));

test("a link has the window of both timelines and the chosen warp, and A can move", async () => {
  const [link, chosen] = await open({ lesson: "4" }, async (page) => {
    await press(page, "Pin to compare");
    await page.locator(".runs button").nth(1).click();
    await settled(page);
    await page
      .locator("canvas")
      .last()
      .click({ position: { x: 300, y: 70 } });
    await press(page, "Copy link");
    return [page.url(), await cell(page)];
  });
  assert.match(chosen, /Block \d+, warp \d+/);
  await visit(browser, link, async (page) => {
    await settled(page);
    assert.equal(await cell(page), chosen);
    const field = page.getByRole("spinbutton").first();
    await page.getByRole("button", { name: "Next cycle" }).first().click();
    assert.equal(await field.inputValue(), new URLSearchParams(link).get("window").split(":")[0]);
    await field.fill("9000");
    await page.keyboard.press("Enter");
    await settled(page);
    assert.match(await page.locator(".cell").first().innerText(), /^Cycle 9,000/);
  });
});

test("an opened file runs as written, and the command and Save name it", async () => {
  for (const names of [{ example: "copy" }, { lesson: "5" }, { lesson: "7" }]) {
    await open(names, async (page) => {
      await openFile(page, "saxpy.trace", SAXPY);
      assert.match(
        await page.innerText("#command"),
        /^smsim --config \w+ (--set \S+ )*\.\/saxpy.trace$/,
      );
      assert.equal(await cycles(page), await nativeCycles(page));
      const saved = page.waitForEvent("download");
      await press(page, "Save");
      assert.equal((await saved).suggestedFilename(), "saxpy.trace");
    });
  }
});

test("an edited example does not pass for the built-in one", () =>
  open({ example: "copy" }, async (page) => {
    await type(page, SAXPY);
    assert.match(await page.innerText("#command"), / my-copy.trace$/);
  }));

test("a file that is not UTF-8 is refused in the command line's words, and harms nothing", () =>
  open(ONE_WARP, async (page) => {
    const before = await editor(page).inputValue();
    assert.equal(
      await openFile(page, "old.trace", Buffer.from("nop\n# caf\xe9", "latin1")),
      "done",
    );
    assert.match(
      await page.innerText("#notice"),
      /line 2: byte 0xe9 is not UTF-8; save the file as UTF-8/,
    );
    assert.equal(await openFile(page, "long.trace", "nop\n".repeat(30_000)), "done");
    assert.equal(await editor(page).inputValue(), before);
  }));

test("another kernel keeps the hardware", () =>
  open({ example: "copy", "set.dram.latency": "400" }, async (page) => {
    await press(page, "Pin to compare");
    await choose(page, "chain");
    await settled(page);
    assert.match(await page.innerText("#command"), /dram.latency=400/);
    await openFile(page, "saxpy.trace", SAXPY);
    assert.match(await page.innerText("#command"), /dram.latency=400/);
    assert.doesNotMatch(await page.innerText(".speed-up"), /different hardware/);
    await page.selectOption("#config", "h100");
    await settled(page);
    assert.match(await page.innerText(".speed-up"), /different hardware/);
  }));

test("Back undoes a change of GPU", () =>
  open(ONE_WARP, async (page) => {
    await page.selectOption("#config", "h100");
    await page.goBack();
    await page.locator("#command", { hasText: "--config toy" }).waitFor();
  }));

test("a slider's value outlives an edit, wherever its param is declared", () =>
  open({ ...ONE_WARP, trace: "param a = 4; param b = 100\nrepeat a + b { nop }" }, async (page) => {
    await setField(page, "b", "200");
    await type(page, `${await editor(page).inputValue()} # a comment`);
    assert.match(await page.innerText("#command"), /-D b=200/);
  }));

test("pinning gives a comparison or a message", () =>
  open(ONE_WARP, async (page) => {
    await type(page, "fmull x");
    await press(page, "Pin to compare");
    assert.match(await page.innerText("#notice"), /Only a trace that runs can be pinned/);
    await editor(page).fill(ENDLESS);
    await press(page, "Pin to compare");
    await editor(page).fill("nop");
    await page.locator("#status", { hasText: "The pinned run is still going" }).waitFor();
    await press(page, "Stop");
    assert.match(await page.innerText("#notice"), /stopped before its end. Nothing is pinned/);
    assert.equal(await page.innerText("#pin"), "Pin to compare");
    await editor(page).fill("repeat 100 { nop }");
    await press(page, "Pin to compare");
    await slider(page, "block size").press("ArrowRight");
    await settled(page);
    assert.equal(await page.locator(".speed-up").count(), 1);
  }));
