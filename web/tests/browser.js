// Chromium for the tests and the benchmark. `make test-browser` sets SMSIM and PLAYGROUND.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 375, height: 740 };
export const PLAYGROUND = pathToFileURL(process.env.PLAYGROUND).href;

const scratch = mkdtempSync(join(tmpdir(), "smsim-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function scratchFile(name, text = "") {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

export function smsim(...words) {
  return execFileSync(process.env.SMSIM, words, { encoding: "utf8", cwd: scratch, stdio: "pipe" });
}

export function writeReport(...words) {
  const path = scratchFile("report.html");
  smsim("--html", path, ...words);
  return pathToFileURL(path).href;
}

export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const installed = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? installed.find(existsSync);
  assert(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

// Opens a page for `use`, and fails if it logs an error or asks for anything but itself.
export async function visit(browser, url, use, { viewport = LAPTOP, before, ...media } = {}) {
  const context = await browser.newContext({ viewport, offline: true, ...media });
  context.setDefaultTimeout(120_000); // for a busy machine
  const page = await context.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) complaints.push(message.text());
  });
  context.on("request", (request) => {
    const own = request.url().startsWith("blob:") || request.url() === url.split("#")[0];
    if (!own) complaints.push(`request: ${request.url()}`);
  });
  try {
    if (before) await page.addInitScript(before);
    await page.goto(url);
    return await use(page);
  } finally {
    await context.close();
    assert.deepEqual(complaints, []);
  }
}

// Waits for the playground's run to end, and returns "done", "error" or "stopped".
export async function settled(page) {
  await page.waitForSelector("body:not([data-state=running])", { state: "attached" });
  return page.getAttribute("body", "data-state");
}

export async function assertAccessible(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  assert.deepEqual(faults, []);
}

export async function assertFitsWidth(page) {
  const widths = await page.evaluate(() => [document.documentElement.scrollWidth, innerWidth]);
  assert(widths[0] <= widths[1], `the page is ${widths[0]} wide in a window of ${widths[1]}`);
}
