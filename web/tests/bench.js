// Times each lesson from a slider's input event to the frame that shows its result.
// The last column is the mean processor time of a redraw in all of Chromium's processes, which a
// busy machine changes less. Exits 1 if a lesson's median misses the target.
import { PLAYGROUND, launch, settled, smsim, visit } from "./browser.js";

const TARGET_MS = 100;
const MOVES_PER_SLIDER = 4;

// Runs in the page. Each slider of the launch and the params moves up a stop and back, twice.
async function timeMoves(moves) {
  const redrawn = () =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.body.dataset.state === "running") return;
        observer.disconnect();
        // A task queued from an animation frame runs after that frame is painted.
        requestAnimationFrame(() => setTimeout(resolve));
      });
      observer.observe(document.body, { attributes: true });
    });
  document.querySelector(".timeline-section").scrollIntoView();
  const times = [];
  let redraws = 0;
  for (const slider of document.querySelectorAll("#controls [type=range]:not(details *)")) {
    const step = slider.value === slider.max ? -1 : 1;
    for (let move = 0; move < moves; move++) {
      await new Promise((resolve) => setTimeout(resolve, 30));
      const start = performance.now();
      slider.valueAsNumber += move % 2 ? -step : step;
      slider.dispatchEvent(new Event("input"));
      await redrawn();
      if (document.body.dataset.state !== "done") continue;
      times.push(performance.now() - start);
      redraws++;
    }
    slider.parentElement.querySelector("button").click();
    await redrawn();
    redraws++;
  }
  return { times: times.sort((a, b) => a - b), redraws };
}

const browser = await launch();
try {
  const inspector = await browser.newBrowserCDPSession();
  const processorMs = async () => {
    const { processInfo } = await inspector.send("SystemInfo.getProcessInfo");
    return 1000 * processInfo.reduce((total, { cpuTime }) => total + cpuTime, 0);
  };
  console.log("lesson  moves  median  90th  slowest  processor (ms)");
  for (const { number } of JSON.parse(smsim("lesson", "--json")).lessons) {
    const { times, processor } = await visit(
      browser,
      `${PLAYGROUND}#lesson=${number}`,
      async (page) => {
        await settled(page);
        const before = await processorMs();
        const { times, redraws } = await page.evaluate(timeMoves, MOVES_PER_SLIDER);
        return { times, processor: ((await processorMs()) - before) / redraws };
      },
    );
    const [median, ninetieth, slowest] = [0.5, 0.9, 1].map(
      (share) => times[Math.ceil(share * times.length) - 1],
    );
    const cells = [number, times.length, median, ninetieth, slowest, processor];
    console.log(cells.map((cell, i) => cell.toFixed(0).padStart([6, 7, 8, 6, 9, 11][i])).join(""));
    if (median > TARGET_MS) process.exitCode = 1;
  }
} finally {
  await browser.close();
}
