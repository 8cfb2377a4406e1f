// Opening and saving the trace as a file.
/** @import {Catalog} from "../types.js" */
/** @import {Playground} from "./playground.js" */
import { byId, download } from "../views/dom.js";
import { MAX_TRACE_CHARACTERS, TOO_LONG } from "./editor.js";
import { Engine } from "./engine.js";
import { OWN_FILE, exerciseOf, fileNameOf, freshState, jobOf } from "./state.js";

/**
 * @param {Catalog} catalog
 * @param {Uint8Array} bytes that are not UTF-8 text
 * @returns {Promise<string>} the command line's words for them
 */
function refusalOf(catalog, bytes) {
  return new Promise((resolve) => {
    const engine = new Engine(catalog, ({ error }) => {
      engine.stop();
      resolve(`${error?.line ? `line ${error.line}: ` : ""}${error?.message}`);
    });
    engine.run(
      { ...jobOf(catalog, freshState(catalog, undefined, OWN_FILE)), trace: bytes },
      [0, 0],
    );
  });
}

/**
 * @param {Catalog} catalog
 * @param {File} file
 * @returns {Promise<{text: string} | {refusal: string}>}
 */
async function readTrace(catalog, file) {
  if (file.size > 4 * MAX_TRACE_CHARACTERS) return { refusal: TOO_LONG };
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
    if (text.length > MAX_TRACE_CHARACTERS) return { refusal: TOO_LONG };
    return text.includes("\0") ? { refusal: await refusalOf(catalog, bytes) } : { text };
  } catch {
    return { refusal: await refusalOf(catalog, bytes) };
  }
}

/** @param {Playground} playground */
export function offerFiles(playground) {
  const { catalog } = playground;
  const picker = /** @type {HTMLInputElement} */ (byId("file"));
  byId("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    const read = await readTrace(catalog, file);
    picker.value = "";
    if ("refusal" in read) return playground.tell(`${file.name} was not opened: ${read.refusal}`);
    const { lesson, origin } = playground.state;
    const opened = { trace: read.text, file: file.name };
    if (exerciseOf(playground.state))
      playground.openAndKeep({ ...freshState(catalog, lesson, origin), ...opened });
    else playground.choose({ ...freshState(catalog, undefined, OWN_FILE), ...opened });
  });
  byId("save").addEventListener("click", () =>
    download(fileNameOf(catalog, playground.state), new Blob([playground.state.trace])),
  );
}
