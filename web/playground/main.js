// Starts the playground, and wires up the bar at its top.
/** @import {Catalog, Lesson} from "../types.js" */
import { byId, fill, html } from "../views/dom.js";
import { offerFiles } from "./files.js";
import { Playground } from "./playground.js";
import { OWN_FILE, firstOrigin, freshState, lessonId } from "./state.js";

const COPIED_MS = 1500;

/** @type {Catalog} */
const catalog = JSON.parse(byId("data").textContent ?? "");
/** @type {{lesson: Lesson, configs: Catalog["configs"]} | null} which `smsim grade --page` adds */
const assignment = JSON.parse(byId("own").textContent ?? "");
if (assignment) {
  catalog.course.lessons.unshift({ ...assignment.lesson, number: null });
  Object.assign(catalog.configs, assignment.configs);
}
const playground = new Playground(catalog);

function offerChoices() {
  const lessons = catalog.course.lessons;
  const origins = /** @type {HTMLSelectElement} */ (byId("origin"));
  const lessonOptions = lessons.map((lesson) =>
    html(
      "option",
      { value: lessonId(lesson) },
      lesson.number ? `${lesson.number}. ` : "",
      lesson.title,
    ),
  );
  const exampleOptions = Object.keys(catalog.traces).map((name) => html("option", {}, name));
  fill(
    origins,
    html("optgroup", { label: "Lessons" }, lessonOptions),
    html("optgroup", { label: "Examples" }, exampleOptions),
    html("option", { id: "own-file", value: OWN_FILE, hidden: true, disabled: true }),
  );
  origins.addEventListener("change", () => {
    const lesson = lessons.find((lesson) => lessonId(lesson) === origins.value);
    playground.choose(freshState(catalog, lesson, lesson ? firstOrigin(lesson) : origins.value));
  });

  const configs = /** @type {HTMLSelectElement} */ (byId("config"));
  const names = Object.entries(catalog.configs).map(([name, keys]) =>
    html("option", { value: name }, keys["gpu.name"]),
  );
  fill(configs, names);
  configs.addEventListener("change", () => playground.chooseConfig(configs.value));
}

async function copyLink() {
  playground.address.write();
  try {
    await navigator.clipboard.writeText(playground.link());
    byId("link").textContent = "Copied";
  } catch {
    byId("link").textContent = "Copy it from the address bar";
  }
  setTimeout(() => (byId("link").textContent = "Copy link"), COPIED_MS);
}

offerChoices();
offerFiles(playground);
byId("link").addEventListener("click", copyLink);
byId("pin").addEventListener("click", () => playground.togglePin());
byId("stop").addEventListener("click", () => playground.stop());
byId("again").addEventListener("click", () => playground.run());
byId("footer").textContent =
  `smsim ${catalog.version}. It all runs in this page, and nothing is sent anywhere.`;
window.addEventListener("hashchange", () => playground.restore());
playground.restore();
