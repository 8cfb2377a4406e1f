// Starts the playground, and wires up the bar at its top.
/** @import {Catalog} from "../types.js" */
import { byId, download, fill, html } from "../views/dom.js";
import { MAX_TRACE_CHARACTERS } from "./editor.js";
import { Playground } from "./playground.js";
import { freshState, jobOf } from "./state.js";

const COPIED_MS = 1500;

/** @type {Catalog} */
const catalog = JSON.parse(byId("data").textContent ?? "");
const playground = new Playground(catalog);

function offerChoices() {
  const lessons = catalog.course.lessons;
  const origins = /** @type {HTMLSelectElement} */ (byId("origin"));
  const lessonOptions = lessons.map(({ number, title }) =>
    html("option", { value: number }, `${number}. ${title}`),
  );
  const exampleOptions = Object.keys(catalog.traces).map((name) => html("option", {}, name));
  fill(
    origins,
    html("optgroup", { label: "Lessons" }, lessonOptions),
    html("optgroup", { label: "Examples" }, exampleOptions),
  );
  origins.addEventListener("change", () => {
    const lesson = lessons.find(({ number }) => `${number}` === origins.value);
    const state = freshState(catalog, lesson, lesson ? "1" : origins.value);
    if (!lesson && !playground.state.lesson) state.config = playground.state.config;
    playground.open(state);
  });

  const configs = /** @type {HTMLSelectElement} */ (byId("config"));
  const names = Object.entries(catalog.configs).map(([name, keys]) =>
    html("option", { value: name }, keys["gpu.name"]),
  );
  fill(configs, names);
  configs.addEventListener("change", () => playground.chooseConfig(configs.value));
}

function offerFiles() {
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  byId("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    const trace = file.size <= 4 * MAX_TRACE_CHARACTERS ? await file.text() : null;
    picker.value = "";
    if (trace === null) return playground.refuseLongTrace();
    const { state } = playground;
    const start = state.lesson
      ? state
      : { ...freshState(catalog, undefined, state.origin), config: state.config };
    playground.open({ ...start, trace: trace.replace(/\r\n?/g, "\n") });
  });
  byId("save").addEventListener("click", () => {
    const { name, trace } = jobOf(catalog, playground.state);
    download(name, new Blob([trace]));
  });
}

async function copyLink() {
  playground.save();
  try {
    await navigator.clipboard.writeText(playground.link());
    byId("link").textContent = "Copied";
  } catch {
    byId("link").textContent = "Copy it from the address bar";
  }
  setTimeout(() => (byId("link").textContent = "Copy link"), COPIED_MS);
}

offerChoices();
offerFiles();
byId("link").addEventListener("click", copyLink);
byId("pin").addEventListener("click", () => playground.togglePin());
byId("stop").addEventListener("click", () => playground.stop());
byId("again").addEventListener("click", () => playground.run());
byId("footer").textContent =
  `smsim ${catalog.version}. It all runs in this page, and nothing is sent anywhere.`;
window.addEventListener("hashchange", () => playground.restore());
playground.restore();
