import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  LAPTOP,
  PHONE,
  assertAccessible,
  assertFitsWidth,
  launch,
  scratchFile,
  smsim,
  visit,
  writeReport,
} from "./browser.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

// On the toy GPU, one warp loads in cycle 0 and adds when the value is back.
const oneLoad = () => [
  "--config",
  "toy",
  scratchFile("one.trace", "block 32\nldg x, dram\nfadd y, x\n"),
];
const squeezed = (text) => text.replace(/\s+/g, " ").trim();

test("the report has every view, and the text report's verdict", () =>
  visit(browser, writeReport("copy"), async (page) => {
    const verdict = squeezed(smsim("copy").split("\n\n")[1]);
    assert.equal(
      squeezed((await page.locator(".lead, .advice").allInnerTexts()).join(" ")),
      verdict,
    );
    assert.equal(await page.locator(".history-section .series").count(), 4);
    assert.equal(await page.locator(".roofline-section .point").count(), 1);
    assert.match(await page.innerText(".residency-section .limiter"), /limit/);
    assert.match(await page.innerText(".source-section"), /stg waits for the ldg on line/);
    await page.getByText("All results").click();
    const cycles = JSON.parse(smsim("--json", "copy")).cycles.toLocaleString("en-US");
    assert.match(await page.innerText(".values tbody tr"), new RegExp(`^cycles\\s+${cycles}`));
  }));

test("pointing at a stall shows the instruction and what it waits for", () =>
  visit(browser, writeReport(...oneLoad()), async (page) => {
    const canvas = page.locator("canvas:visible");
    const { width, height } = await canvas.boundingBox();
    await canvas.hover({ position: { x: width / 2, y: height - 12 } });
    const tip = await page.innerText(".tip:visible");
    assert.match(tip, /waited for global or local memory \(99 cycles\)/);
    assert.match(tip, /Next is line 3: fadd y, x/);
    assert.match(tip, /Waits for line 2: ldg x, dram, issued in cycle 0/);
  }));

test("the timeline steps, zooms and pans from the keyboard", () =>
  visit(browser, writeReport(...oneLoad()), async (page) => {
    const canvas = page.locator("canvas:visible");
    const picture = () => canvas.evaluate((element) => element.toDataURL());
    const after = async (key) => {
      await page.keyboard.press(key);
      return page.innerText(".timeline:visible .cell");
    };
    while (!(await canvas.evaluate((element) => element === document.activeElement))) {
      await page.keyboard.press("Tab");
    }
    assert.match(await after("ArrowRight"), /Cycle 0\nSMSP 0 chose block 0, warp 0/);
    assert.match(await after("ArrowRight"), /Cycle 1\nSMSP 0 issued nothing.\nEligible: 0 of 1/);
    assert.match(await after("ArrowDown"), /Cycle 1\nBlock 0, warp 0 waited/);
    assert.match(await after("Shift+ArrowRight"), /Cycle 100\n.*\nIssued line 3: fadd/);
    assert.match(await after("Shift+ArrowLeft"), /Cycle 0\n/);
    assert.equal(await after("Escape"), "");
    const whole = await picture();
    await after("+");
    const zoomed = await picture();
    await after("PageDown");
    assert.equal(new Set([whole, zoomed, await picture()]).size, 3);
    await page.getByRole("button", { name: "Reset view" }).press("Enter");
    assert.equal(await picture(), whole);
  }));

test("dragging pans the timeline, and a click stops at the cycle under it", () =>
  visit(browser, writeReport(...oneLoad()), async (page) => {
    await page.getByRole("button", { name: "Zoom in" }).click();
    const { x, y, width } = await page.locator("canvas:visible").boundingBox();
    const cycleAt = async (offset) => {
      await page.mouse.click(x + offset, y + 36);
      return page.getByRole("spinbutton").inputValue();
    };
    const grabbed = await cycleAt(width - 100);
    await page.mouse.down();
    await page.mouse.move(x + width - 400, y + 36, { steps: 3 });
    await page.mouse.up();
    assert.equal(await cycleAt(width - 400), grabbed);
    assert(Number(grabbed) > 30);
  }));

test("the timeline can be saved as a picture", () =>
  visit(browser, writeReport(...oneLoad()), async (page) => {
    const saved = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save picture" }).click();
    assert.equal(readFileSync(await (await saved).path()).toString("latin1", 1, 4), "PNG");
  }));

test("two runs stand side by side, with the settings that differ", () =>
  visit(
    browser,
    writeReport("--config", "toy", "--block", "32", "--versus", "ilp=2", "chain"),
    async (page) => {
      assert.equal(await page.innerText(".speed-up"), "B is 2× as fast as A");
      const [left, right] = await Promise.all(
        (await page.locator(".verdict").all()).map((at) => at.boundingBox()),
      );
      assert(left.y === right.y && left.x + left.width <= right.x);
      assert.equal(await page.locator("canvas:visible").count(), 2);
      assert.equal(await page.locator(".roofline-section .point").count(), 2);
      await page.waitForSelector(".values");
      assert.match(await page.innerText(".values"), /param ilp\s+1\s+2/);
      assert.doesNotMatch(await page.innerText(".values"), /sm\.max_warps/);
    },
  ));

// The last block is by far the longest.
const straggler = (sms, grid) => [
  ...["--config", "toy", "--set", `gpu.sm_count=${sms}`, "--sms", "all"],
  scratchFile(
    "tail.trace",
    `block 32\ngrid ${grid}\nrepeat bid == ${grid - 1} ? 5000 : 9 { fadd x, x }`,
  ),
];

// Points at the end of an SM's row, and returns the tip.
async function pointAtEnd(page, sm, sms) {
  const chart = page.locator(".blocks-section .chart");
  const { width, height } = await chart.boundingBox();
  await chart.hover({ position: { x: width - 30, y: 16 + ((height - 54) * (sm + 0.2)) / sms } });
  return page.innerText(".blocks-section .tip");
}

test("pointing at a block names it, its SM, its start and its length", () =>
  visit(browser, writeReport(...straggler(4, 3)), async (page) => {
    assert.match(await page.innerText(".lead"), /with uneven blocks/);
    assert.match(await page.innerText(".tiles"), /all 4 simulated/);
    assert.match(await page.innerText(".timeline:visible"), /SM 2, the last to end/);
    assert.match(
      await pointAtEnd(page, 2, 4),
      /Block 2 started on SM 2 in cycle 0 and ran for 20,000 cycles/,
    );
    assert.match(await pointAtEnd(page, 1, 4), /SM 1 had ended, in cycle 36/);
    assert.match(await pointAtEnd(page, 3, 4), /SM 3 got no block/);
  }));

test("the tail of a large grid on 132 SMs can be found on a phone", () =>
  visit(
    browser,
    writeReport(...straggler(132, 20000)),
    async (page) => {
      const sm = Number((await page.innerText(".blocks-section")).match(/SM (\d+) ended last/)[1]);
      assert.match(await pointAtEnd(page, sm, 132), /on average.*\nThe longest, block 19999,/);
      await assertFitsWidth(page);
    },
    { viewport: PHONE },
  ));

test("markup in a trace, a file's name or a GPU's name stays text", () => {
  const markup = "</script><img src=x onerror=alert(1)><!--<script>@SCRIPT@";
  const trace = scratchFile("<b>&amp;<script>.trace", `ldg x, dram # ${markup}\nfadd y, x\n`);
  return visit(browser, writeReport("--set", `gpu.name=${markup}`, trace), async (page) => {
    assert.equal(await page.innerText("h1"), `<b>&amp;<script> on ${markup}`);
    assert((await page.innerText(".source")).includes(markup));
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
  });
});

test("runs that do little or nothing still draw, with no NaN", async () => {
  for (const text of [
    "if tid < 0 { nop }",
    "nop",
    "hmma d, a, b, d\nmov a\nmov b\ndfma e, e",
    "bar\nlds x, shared",
  ]) {
    await visit(
      browser,
      writeReport("--config", "toy", scratchFile("little.trace", text)),
      async (page) => {
        assert.match(await page.innerText(".lead"), / bound\./);
        assert.doesNotMatch(await page.innerHTML("main"), /NaN|Infinity|undefined/);
      },
    );
  }
});

test("it fits a laptop and a phone, and passes the accessibility rules", async () => {
  const url = writeReport("--versus", "config=h100", "gemm_tiled");
  for (const viewport of [LAPTOP, PHONE]) {
    const check = async (page) => {
      await page.getByRole("button", { name: "Next cycle" }).first().click();
      await assertFitsWidth(page);
      await assertAccessible(page);
    };
    await visit(browser, url, check, { viewport });
  }
});

const data = (page) => page.evaluate(() => JSON.parse(document.getElementById("data").textContent));
const listing = (name) =>
  fileURLToPath(new URL(`../../tests/sass/kernels/${name}`, import.meta.url));

test("two runs are readable on A4 and on a tablet", () =>
  visit(
    browser,
    writeReport("gemm_naive", "gemm_tiled"),
    async (page) => {
      await assertFitsWidth(page);
      for (const cell of await page.locator(".source thead th:nth-child(4)").all()) {
        assert((await cell.boundingBox()).width > 300);
      }
      await page.setViewportSize(LAPTOP);
      await page.evaluate(() =>
        addEventListener(
          "beforeprint",
          () =>
            (window.printed = {
              width: document.querySelector("canvas").width,
              settings: document.querySelector(".values")?.textContent,
            }),
        ),
      );
      const pdf = (await page.pdf({ format: "A4" })).toString("latin1");
      assert(pdf.match(/\/Type \/Page\b/g).length <= 8);
      const printed = await page.evaluate(() => window.printed);
      assert(printed.width <= 720);
      assert.match(printed.settings, /smem_per_block/);
    },
    { viewport: { width: 768, height: 1024 } },
  ));

test("a stall that the window cuts lasts at least what is shown", () =>
  visit(browser, writeReport("--window", "20:60", ...oneLoad()), async (page) => {
    await page.locator("canvas:visible").press("ArrowDown");
    assert.match(await page.innerText(".timeline:visible .cell"), /\(at least 40 cycles\)/);
  }));

test("a wait points at the commit that it waits for, not the newest", () => {
  const trace = "block 32\nsmem 1K\nrepeat 3 {\nldgsts shared, dram\ncommit\n}\nwait 2\nnop";
  return visit(
    browser,
    writeReport("--config", "toy", scratchFile("groups.trace", trace)),
    async (page) => {
      await page.getByRole("spinbutton").fill("50");
      await page.keyboard.press("Enter");
      await page.locator("canvas:visible").press("ArrowDown");
      assert.match(
        await page.innerText(".timeline:visible .cell"),
        /Waits for line 5: commit, issued in cycle 1$/,
      );
    },
  );
});

test("the shares of a source that is cut short are of the whole run", () => {
  const trace = scratchFile("long.trace", `block 32\nldg x, dram\n${"fadd x, x\n".repeat(5000)}`);
  return visit(
    browser,
    writeReport("--config", "toy", "--set", "dram.latency=600", trace),
    async (page) => {
      const { source, results } = (await data(page)).runs[0];
      assert(source.omitted > 0);
      const share = Math.round((100 * 600) / results.cycles);
      assert.match(await page.innerText(".source tbody"), new RegExp(`^3\\s+${share}%`, "m"));
      const scroller = page.locator(".scroller.long");
      await scroller.evaluate((element) => (element.scrollTop = 5000));
      await page.setViewportSize({ width: 1150, height: 768 });
      await page.waitForFunction(
        () => [...document.querySelectorAll("canvas")].at(-1).width < 1120,
      );
      assert.equal(await scroller.evaluate((element) => element.scrollTop), 5000);
    },
  );
});

test("a dark theme passes the accessibility rules, and forced colours keep bars and pictures", async () => {
  const url = writeReport("copy");
  const look = (page, selector, name) =>
    page
      .locator(selector)
      .last()
      .evaluate((element, own) => getComputedStyle(element)[own], name);
  const dark = async (page) => {
    assert.equal(await look(page, "section", "backgroundColor"), "rgb(26, 31, 41)");
    await assertAccessible(page);
  };
  await visit(browser, url, dark, { colorScheme: "dark" });
  const forced = async (page) => {
    assert.equal(await look(page, "canvas", "backgroundColor"), "rgb(255, 255, 255)");
    assert.equal(
      await look(page, ".throughput-section .bar i", "backgroundColor"),
      "rgb(0, 102, 161)",
    );
  };
  await visit(browser, url, forced, { colorScheme: "dark", forcedColors: "active" });
});

test("each saved picture says which run it is, and has no veil", () =>
  visit(browser, writeReport("--versus", "ilp=4", "chain"), async (page) => {
    const save = async (index) => {
      const saved = page.waitForEvent("download");
      await page.getByRole("button", { name: "Save picture" }).nth(index).click();
      return (await saved).suggestedFilename();
    };
    await page.getByRole("button", { name: "Next cycle" }).last().click();
    await page.evaluate(() => {
      window.drawn = [];
      const brush = CanvasRenderingContext2D.prototype;
      for (const name of ["fillText", "fillRect", "drawImage"]) {
        const draw = brush[name];
        brush[name] = function (...values) {
          window.drawn.push(`${name} ${name === "fillText" ? values[0] : this.fillStyle}`);
          return draw.apply(this, values);
        };
      }
    });
    assert.equal(await save(1), "timeline-B.png");
    const [picture, poster] = (await page.evaluate(() => window.drawn.join("\n"))).split(
      "drawImage",
    );
    assert.doesNotMatch(picture, /rgba\(255, 255, 255/);
    assert.match(poster, /B \(with ilp=4\): chain[^]*rgba\(255, 255, 255/);
    assert.equal(await save(0), "timeline-A.png");
    assert.doesNotMatch(await page.innerText(".source-section"), /waits to be fetched/);
  }));

test("a listing's settings have its kernel and arguments, and its rows their addresses", () => {
  const launch = ["--grid", "4", "--block", "64", "--arg", "zeros:1M", "--arg", "zeros:1M"];
  const url = writeReport(
    ...launch,
    "--kernel",
    "relu",
    "--versus",
    "kernel=filter",
    listing("data.sm_89.sass"),
  );
  return visit(browser, url, async (page) => {
    assert.match(await page.innerText(".values"), /kernel\s+relu\s+filter/);
    assert.equal((await data(page)).runs[1].settings.arguments, "zeros:1M zeros:1M");
    assert.match(await page.locator(".source").first().innerText(), /0x0010 S2R/);
  });
});

test("a window that misses one run says so", () =>
  visit(
    browser,
    writeReport(
      "--config",
      "toy",
      "--block",
      "32",
      "--window",
      "100000:100100",
      "--versus",
      "ilp=4",
      "chain",
    ),
    async (page) => {
      assert.match(
        await page.locator(".timeline").last().innerText(),
        /this run ended in cycle [\d,]+, before the window/,
      );
      assert.equal(await page.locator("canvas:visible").count(), 1);
    },
  ));

test("the timeline says that its rows are warp slots, and Esc stops Play", () =>
  visit(browser, writeReport("chain"), async (page) => {
    assert.match(await page.innerText(".timeline-section"), /Each row under it is a warp slot/);
    await page.getByRole("button", { name: "Play" }).click();
    await page.keyboard.press("Escape");
    assert.equal(await page.getByRole("button", { name: "Pause" }).count(), 0);
  }));

test("explain's page marks each fix on its line", () => {
  const path = scratchFile("fixes.html");
  smsim(
    "explain",
    "--fixes",
    "--html",
    path,
    scratchFile("k.trace", "block 256\nsmem 32K\nrepeat 500 { lds x, shared[tid * 32] }"),
  );
  return visit(browser, pathToFileURL(path).href, async (page) => {
    assert.match(
      await page.locator(".source tr", { hasText: "lds x" }).innerText(),
      /ideal fix \(bank conflicts\) gains/,
    );
  });
});
