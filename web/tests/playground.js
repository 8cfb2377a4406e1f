// What the playground's tests share.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { PLAYGROUND, launch, settled, smsim, visit } from "./browser.js";

export let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

export const ONE_WARP = { example: "chain", config: "toy", block: "32" };
export const ENDLESS = "repeat 1e12 + tid { fadd x, x }";

export const linkTo = (names) => `${PLAYGROUND}#${new URLSearchParams(names)}`;
export const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
export const slider = (page, name) => page.getByRole("slider", { name, exact: true });
export const editor = (page) => page.getByRole("textbox", { name: "Trace" });
export const cell = (page) => page.locator(".cell").last().innerText();

export function open(names, use, options) {
  return visit(browser, linkTo(names), (page) => settled(page).then(() => use(page)), options);
}

export async function cycles(page) {
  assert.equal(await settled(page), "done");
  return Number((await page.innerText("#status")).match(/([\d,]+) cycle/)[1].replaceAll(",", ""));
}

// What the command that the page shows gives natively.
export async function nativeCycles(page) {
  return JSON.parse(smsim("--json", ...(await page.innerText("#command")).split(" ").slice(1)))
    .cycles;
}

export const projectFile = (path) =>
  readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
export const solution = (number) =>
  projectFile(`workloads/lessons/solutions/lesson${number}.trace`);
export const choose = (page, origin) => page.selectOption("#origin", origin);

export async function type(page, text) {
  await editor(page).fill(text);
  return settled(page);
}

export async function checks(page) {
  await settled(page);
  return page.innerText("#checks");
}

export async function setField(page, name, value) {
  await page.getByRole("textbox", { name: `${name}, exactly` }).fill(value);
  await page.keyboard.press("Enter");
  return settled(page);
}
