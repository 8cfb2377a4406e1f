// The main paths of both pages in Firefox and WebKit, from file://. WebKit needs a display.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Builder, By, Key, until } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { PLAYGROUND, smsim, writeReport } from "./browser.js";

const PATIENCE_MS = 120_000;
const BROWSERS = {
  Firefox: {
    command: [process.env.GECKODRIVER ?? "geckodriver"],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  },
  WebKit: {
    command: ["xvfb-run", "--auto-servernum", "WebKitWebDriver"],
    capabilities: { browserName: "MiniBrowser" },
  },
};

async function drive({ command: [program, ...words], capabilities }, use) {
  const port = await findFreePort("127.0.0.1");
  const server = spawn(program, [...words, `--port=${port}`], { stdio: "ignore", detached: true });
  try {
    await waitForServer(`http://127.0.0.1:${port}`, PATIENCE_MS);
    const driver = await new Builder()
      .usingServer(`http://127.0.0.1:${port}`)
      .withCapabilities(capabilities)
      .build();
    await use(driver).finally(() => driver.quit());
  } finally {
    process.kill(-server.pid);
  }
}

const find = (driver, selector) => driver.wait(until.elementLocated(By.css(selector)), PATIENCE_MS);
const shows = (driver, selector, words) =>
  driver.wait(
    async () =>
      words.test(
        await driver.executeScript(
          "return document.querySelector(arguments[0])?.textContent ?? ''",
          selector,
        ),
      ),
    PATIENCE_MS,
    `${selector} never says ${words}`,
  );

async function paste(driver, text) {
  const script =
    "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))";
  await driver.executeScript(script, await find(driver, "textarea"), text);
}

async function usePlayground(driver) {
  const cycles = (...words) =>
    new RegExp(`^${JSON.parse(smsim("--json", ...words)).cycles.toLocaleString("en-US")} cycles`);
  await driver.get(`${PLAYGROUND}#example=chain&config=ada`);
  await shows(driver, "#status", cycles("chain"));
  await (await find(driver, "#pin")).click();
  await (await find(driver, "[type=range][aria-label=ilp]")).sendKeys(Key.ARROW_RIGHT);
  await shows(driver, "#status", cycles("-D", "ilp=2", "chain"));
  await shows(driver, ".speed-up", /fast/);

  await driver.get(`${PLAYGROUND}#lesson=1&run=exercise`);
  await shows(driver, "#checks", /^Not solved yet/);
  await paste(
    driver,
    readFileSync(
      new URL("../../workloads/lessons/solutions/lesson1.trace", import.meta.url),
      "utf8",
    ),
  );
  await shows(driver, "#checks", /^Solved/);
  await driver.navigate().refresh();
  await shows(driver, "#checks", /^Solved/);
  await paste(driver, "fmull x");
  await shows(driver, "#trace-fault", /did you mean 'fmul'/);
}

async function useReport(driver) {
  await driver.get(writeReport("--versus", "ilp=4", "chain"));
  await shows(driver, ".lead", / bound\./);
  await (await find(driver, "canvas")).sendKeys(Key.ARROW_RIGHT);
  await shows(driver, ".cell", /^Cycle [\d,]+SMSP 0/);
  const script = `const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size`;
  assert((await driver.executeScript(script)) > 3);
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`both pages work in ${name}`, () =>
    drive(browser, (driver) => usePlayground(driver).then(() => useReport(driver))));
}
