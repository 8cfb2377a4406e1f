import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  LAPTOP,
  PHONE,
  assertAccessible,
  assertFitsWidth,
  scratchFile,
  settled,
  visit,
} from "./browser.js";
import {
  ENDLESS,
  ONE_WARP,
  browser,
  cell,
  checks,
  cycles,
  editor,
  linkTo,
  nativeCycles,
  open,
  press,
  setField,
  slider,
  solution,
  type,
} from "./playground.js";

test("sliders work from the keyboard, and give what the command line gives", () =>
  open(ONE_WARP, async (page) => {
    const first = await cycles(page);
    await slider(page, "ilp").press("ArrowRight");
    assert((await cycles(page)) < 0.6 * first);
    for (const name of ["block size", "grid size", "registers", "shared memory", "sm.max_warps"]) {
      const command = await page.innerText("#command");
      await slider(page, name).press("ArrowRight");
      assert.notEqual(await page.innerText("#command"), command);
      assert.equal(await cycles(page), await nativeCycles(page));
    }
    await page.getByRole("combobox", { name: "GPU" }).selectOption("h100");
    assert.equal(await cycles(page), await nativeCycles(page));
    assert.match(await page.innerText(".launch"), /H100/);
  }));

test("choosing all SMs shows a tail, and a click on it takes the timeline there", () =>
  open({ example: "tail", sms: "one", "set.gpu.sm_count": "4" }, async (page) => {
    assert.match(await page.innerText(".blocks-section"), /This one SM stood for all 4/);
    await page.getByRole("combobox", { name: "SMs simulated" }).selectOption("all");
    assert.equal(await cycles(page), await nativeCycles(page));
    assert.match(await page.innerText("#command"), /--sms all/);
    assert.match(await page.innerText(".blocks-section"), /SM 0 ended last/);
    const chart = page.locator(".blocks-section .chart");
    await chart.click({ position: { x: (await chart.boundingBox()).width - 40, y: 20 } });
    await settled(page);
    assert(Number(await page.getByRole("spinbutton").inputValue()) > 30000);
  }));

test("a dragged slider redraws, any key can be typed, and a reset undoes it", () =>
  open(ONE_WARP, async (page) => {
    const first = await cycles(page);
    const { x, y, width } = await slider(page, "block size").boundingBox();
    await page.mouse.move(x + 6, y + 12);
    await page.mouse.down();
    await page.mouse.move(x + width, y + 12, { steps: 20 });
    await page.mouse.up();
    await settled(page);
    assert.match(await page.innerText(".launch"), /1024 threads/);
    await page.getByRole("textbox", { name: "block size, exactly" }).fill("32");
    await page.getByText("other sections").click();
    await page.getByText("pipes", { exact: true }).click();
    await page.getByRole("textbox", { name: "pipes.fp32.latency, exactly" }).fill("8");
    await page.keyboard.press("Enter");
    assert(Math.abs((await cycles(page)) / first - 2) < 0.01);
    await press(page, "Reset pipes.fp32.latency");
    assert.equal(await cycles(page), first);
  }));

test("an edit reruns, an error is marked in place, and a removed param is forgotten", () =>
  open({ ...ONE_WARP, "D.ilp": "2" }, async (page) => {
    await editor(page).fill("# é😀\nldg x, dram\nfadd y, x; fmull y, x");
    assert.equal(await settled(page), "error");
    assert.equal(await page.innerText(".copy > :nth-child(3) mark"), "fmull");
    assert.match(await page.innerText("#trace-fault"), /did you mean 'fmul'/);
    await press(page, "Line 3");
    await page.keyboard.type("fmul");
    assert((await cycles(page)) > 100);
    assert.equal(await page.locator("mark").count(), 0);
    assert.match(await page.innerText(".source"), /fadd y, x; fmul y, x/);
    assert.equal(await slider(page, "ilp").count(), 0);
  }));

test("a launch that cannot fit says why, and its slider brings it back", () =>
  open({ ...ONE_WARP, block: "1024", regs: "33" }, async (page) => {
    assert.match(await page.innerText("#notice"), /registers/);
    await slider(page, "registers").press("ArrowLeft");
    assert.equal(await settled(page), "done");
    assert.equal(await page.innerText("#notice"), "");
  }));

test("a param that keeps the trace from being read can be reset", () =>
  open({ example: "copy", "D.bits": "7" }, async (page) => {
    assert.equal(await settled(page), "error");
    await press(page, "Reset bits");
    assert.equal(await settled(page), "done");
  }));

test("stepping goes cycle by cycle, and anywhere in a long run", () =>
  open(ONE_WARP, async (page) => {
    const last = (await cycles(page)) - 1;
    await press(page, "First cycle");
    await settled(page);
    assert.match(await cell(page), /^Cycle 0\nSMSP 0 chose/);
    await press(page, "Next cycle");
    assert.match(await cell(page), /^Cycle 1\nSMSP 0 issued nothing/);
    assert.match(await page.innerText(".cycle tbody"), /warp 0\s+wait\s+line \d+: fadd/);
    await press(page, "Next issue");
    assert.match(await cell(page), /^Cycle 4\nSMSP 0 chose/);
    await page.locator("canvas:visible").press("End");
    await settled(page);
    assert.equal(await page.getByRole("spinbutton").inputValue(), `${last}`);
    await page.getByRole("spinbutton").fill("12000");
    await page.keyboard.press("Enter");
    await settled(page);
    assert.match(await cell(page), /^Cycle 12,000\nSMSP 0 chose/);
    await press(page, "Play");
    await page.waitForFunction(() =>
      /^Cycle 12,0(0[2-9]|[1-9])/.test(document.querySelector(".cell b").textContent),
    );
  }));

test("a link restores the trace, the sliders, the cycle and the pinned run", async () => {
  const describe = async (page) => [
    await editor(page).inputValue(),
    await page.innerText("#command"),
    await page.innerText(".verdict-section"),
    await cell(page),
  ];
  const [link, shown] = await open({ example: "chain", config: "h100" }, async (page) => {
    await press(page, "Pin to compare");
    await editor(page).fill("param n = 3 # 100% & more+\nrepeat n * 500 { ldg x, l2 }\n");
    await settled(page);
    for (const name of ["n", "block size", "sm.max_blocks"])
      await slider(page, name).press("ArrowRight");
    await settled(page);
    await page.getByRole("spinbutton").last().fill("54321");
    await page.keyboard.press("Enter");
    await settled(page);
    await press(page, "Copy link");
    return [page.url(), await describe(page)];
  });
  assert.match(shown[3], /^Cycle 54,321/);
  await visit(browser, link, async (page) => {
    await settled(page);
    await page.waitForSelector(".speed-up");
    assert.deepEqual(await describe(page), shown);
  });
});

test("Back returns to an edited trace", () =>
  open(ONE_WARP, async (page) => {
    await editor(page).fill("nop # mine");
    await page.getByRole("combobox", { name: "Lesson or example" }).selectOption("banks");
    assert.notEqual(await editor(page).inputValue(), "nop # mine");
    await page.goBack();
    await page.waitForFunction(() => document.querySelector("textarea").value === "nop # mine");
  }));

test("markup in a link stays text, and a damaged link says what is wrong", async () => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const cases = [
    [{ trace: `nop # ${markup}`, "set.gpu.name": markup }, ".launch", markup],
    [{ trace: markup }, "#editor", markup],
    [{ lesson: markup }, "#notice", `no lesson '${markup}'`],
    [{ example: "constructor" }, "#notice", "no example 'constructor'"],
    [{ config: "__proto__" }, "#notice", "no GPU '__proto__'"],
    [{ lesson: "1", run: "99" }, "#notice", "no run '99'"],
    [{ [`D.${markup}`]: "1" }, "#notice", markup],
    [{ "set.sm.max_wraps": "8" }, "#notice", "sm.max_warps"],
    [{ "set.sm.shared_bytes": "1e99", block: "0x0" }, "#notice", "1e99"],
    [{ window: "9999999999:9999999999999", cycle: "-1", smsp: "x" }, "#status", "cycles"],
    [{ pinned: "regs=9999" }, "#notice", "pinned run"],
    [{ trace: "nop\n".repeat(30_000) }, "#notice", "100,000 characters"],
  ];
  await open(ONE_WARP, async (page) => {
    for (const [names, where, words] of cases) {
      await page.goto(linkTo(names));
      await page.locator(where, { hasText: words }).waitFor();
      await settled(page);
      assert.equal(await page.locator("img").count(), 0);
    }
  });
});

test("an endless run shows progress, can be stopped, and gives way to an edit", () =>
  open(ONE_WARP, async (page) => {
    await editor(page).fill(ENDLESS);
    await page.locator("#status", { hasText: /^Cycle [\d,]+, 0 of 1 block done/ }).waitFor();
    await press(page, "Stop");
    assert.equal(await settled(page), "stopped");
    await press(page, "Run");
    await page.locator("#status", { hasText: /^Cycle/ }).waitFor();
    await editor(page).fill("for i in 0..1e12 { if hash(i) == -1 { nop } }");
    await page.waitForURL(/hash/);
    await editor(page).fill("nop");
    assert((await cycles(page)) < 10);
  }));

test("a trace can be opened from a file and saved to one", () =>
  open(ONE_WARP, async (page) => {
    await page.setInputFiles("#file", scratchFile("mine.trace", "\ufeffldg x, l2\r\nfadd y, x"));
    await page.locator(".source", { hasText: "ldg x, l2" }).waitFor();
    const saved = page.waitForEvent("download");
    await press(page, "Save");
    assert.equal(readFileSync(await (await saved).path(), "utf8"), "ldg x, l2\nfadd y, x");
  }));

test("it opens on the first lesson, whose exercise is solved only by its own rules", () =>
  open({}, async (page) => {
    assert.match(await page.innerText("#lesson h2"), /^Lesson 1: /);
    await page.getByText("Exercise", { exact: true }).click();
    await press(page, "Start the exercise");
    await settled(page);
    assert.match(await checks(page), /^Not solved yet/);
    await type(page, solution(1));
    assert.match(await checks(page), /^Solved/);
    await slider(page, "sm.max_blocks").press("ArrowRight");
    await settled(page);
    assert.match(await checks(page), /^Not solved yet. It counts only/);
  }));

test("it fits a laptop and a phone, and passes the accessibility rules in both themes", async () => {
  const looks = [
    [LAPTOP, "light"],
    [PHONE, "light"],
    [LAPTOP, "dark"],
  ];
  for (const [viewport, colorScheme] of looks) {
    const check = async (page) => {
      await assertFitsWidth(page);
      await assertAccessible(page);
    };
    await open({ lesson: "4", run: "exercise", explain: "1", cycle: "5" }, check, {
      viewport,
      colorScheme,
    });
  }
});

test("a pasted listing runs as on the command line, once it has its arguments", () =>
  open({ example: "chain", config: "ada" }, async (page) => {
    const listing = readFileSync(new URL("wrap.sass", import.meta.url), "utf8");
    await type(page, "wrap(float*):\n MOV R1, c[0x0][0x28]\n EXIT\n");
    assert.match(await page.innerText("#notice"), /turn off the filters/);
    assert.equal(await type(page, listing), "error");
    assert.match(await page.innerText("#notice"), /expected: <buffer> <buffer> i32:/);
    assert.doesNotMatch(await page.innerText("#notice"), /--/);
    await setField(page, "arguments", "zeros:1M zeros:1M 1000");
    scratchFile("my-chain.trace", listing);
    assert.equal(await cycles(page), await nativeCycles(page));
    assert.match(await page.innerText(".source"), /\.L_x_\d+:[^]*LDG/);
  }));

test("a run button is lit only while the values are its own", () =>
  open({ lesson: "1" }, async (page) => {
    const lit = page.locator("[aria-pressed=true]");
    assert.equal(await lit.count(), 1);
    await slider(page, "sm.max_warps").press("ArrowLeft");
    assert.equal(await lit.count(), 0);
    await press(page, "Reset sm.max_warps");
    assert.equal(await lit.count(), 1);
  }));

test("whatever a link sets can be reset", () =>
  open({ ...ONE_WARP, barriers: "99", "set.sm.max_wraps": "8" }, async (page) => {
    await press(page, "Reset sm.max_wraps");
    assert.equal(await settled(page), "error");
    await press(page, "Reset barriers");
    assert.equal(await settled(page), "done");
  }));

test("lessons and errors name the page's controls, and no option", async () => {
  await open({ example: "chain", trace: "repeat 1e12 { fadd x, x }" }, async (page) => {
    assert.match(await page.innerText("#notice"), /budget.*smaller grid size/);
    assert.doesNotMatch(await page.innerText("#notice"), /--/);
    for (let number = 1; number <= 12; number++) {
      await page.selectOption("#origin", `${number}`);
      const words = await page.locator("#lesson p").allTextContents();
      assert.doesNotMatch(words.join(" "), /--[a-z]/, `lesson ${number}`);
      assert.match(await page.textContent("#lesson pre"), /__global__/);
    }
  });
});
