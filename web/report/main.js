// The page that --html writes.
/** @import {Fix, Glossary, Program, Run} from "../types.js" */
import { byId, html, table } from "../views/dom.js";
import { ReportView } from "../views/view.js";

/** @type {{version: string, glossary: Glossary, runs: Run[], program?: Program, fixes?: Fix[]}} */
const { version, glossary, runs, program, fixes } = JSON.parse(byId("data").textContent ?? "");

const [kernels, gpus] = [runs.map((run) => run.kernel), runs.map((run) => run.gpu)].map((names) =>
  [...new Set(names)].join(" and "),
);
const title = `${kernels} on ${gpus}`;
document.title = `${title} · smsim`;
byId("title").textContent = title;
byId("footer").textContent = `Simulated by smsim ${version}.`;
if (program) {
  const rows = program.kernels.map((cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html("td", {}, cell)),
    ),
  );
  byId("report").before(
    html(
      "section",
      { id: "program", "aria-label": "The whole program" },
      html("p", {}, program.summary),
      table("Kernels", "kernels", program.headings, rows),
      program.warnings
        .split("\n")
        .map((line) => line && html("p", { class: "note" }, `Warning: ${line}`)),
      html("p", {}, "The rest of this page is about the slowest launch of the first kernel."),
    ),
  );
}
new ReportView(byId("report"), glossary).show(runs.map((run) => ({ ...run, fixes })));
