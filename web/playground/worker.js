// Runs the WebAssembly core off the page's thread. The first message is the module in base64, and
// each later one an Order. It is a classic script, since a page on file:// can start no other.
/** @import {Job, Order} from "../types.js" */

/** @typedef {{memory: WebAssembly.Memory} & Record<string, (...values: number[]) => number>} Core */

const SLICE_MS = 20;
// A run younger than this finishes though another waits, so a moving slider keeps drawing.
const PATIENCE_MS = 80;
const PROGRESS_MS = 150;
const WASI_NOT_SUPPORTED = 58;

/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;
/** @type {Core | null} */
let loaded = null;
/** @type {Order | null} */
let waiting = null;
let working = false;
let session = 0;
let finishedJob = ""; // the session's, as JSON, once it has a result
let reference = { session: 0, job: "" }; // kept, since following it can take seconds

/** @returns {Promise<Core>} */
async function instantiate() {
  // The C library asks for these only to report that memory has run out.
  const system = new Proxy({}, { get: () => () => WASI_NOT_SUPPORTED });
  const module = /** @type {WebAssembly.Module} */ (await compiled);
  const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: system });
  const core = /** @type {Core} */ (instance.exports);
  core._initialize();
  return core;
}

/** @type {(text: string | Uint8Array) => Uint8Array} */
const bytesOf = (text) => (typeof text === "string" ? new TextEncoder().encode(text) : text);

/**
 * Calls a function with C strings in place of the strings and bytes among its arguments.
 * @param {Core} core
 * @param {string} name
 * @param {...(string | Uint8Array | number)} values
 * @returns {number}
 */
function call(core, name, ...values) {
  const numbers = values.map((value) => {
    if (typeof value === "number") return value;
    const bytes = bytesOf(value);
    const address = core.malloc(bytes.length + 1);
    const memory = new Uint8Array(core.memory.buffer);
    memory.set(bytes, address);
    memory[address + bytes.length] = 0;
    return address;
  });
  const result = core[name](...numbers);
  for (const [i, value] of values.entries()) if (typeof value !== "number") core.free(numbers[i]);
  return result;
}

/**
 * @param {Core} core
 * @param {Job} job
 * @returns {number}
 */
function createSession(core, job) {
  const trace = bytesOf(job.trace);
  const created = call(core, "session_create", job.name, trace, trace.length);
  const groups = {
    session_set_key: job.keys,
    session_set_launch: job.launch,
    session_define: job.defines,
  };
  for (const [setter, group] of Object.entries(groups)) {
    for (const [name, value] of Object.entries(group)) call(core, setter, created, name, value);
  }
  for (const value of job.args) call(core, "session_argument", created, value);
  for (const { condition, subject, hint } of job.conditions) {
    call(core, "session_expect", created, condition, subject, hint);
  }
  if (job.no_places) core.session_refuse_places(created);
  return created;
}

/**
 * @param {Core} core
 * @param {Job} job
 */
function openSession(core, job) {
  core.session_destroy(session);
  session = createSession(core, job);
  if (!job.same_as) return;
  if (JSON.stringify(job.same_as) !== reference.job) {
    core.session_destroy(reference.session);
    reference = { session: createSession(core, job.same_as), job: JSON.stringify(job.same_as) };
  }
  core.session_same_as(session, reference.session);
}

/**
 * @param {Core} core
 * @returns {string}
 */
function readReply(core) {
  const address = core.session_reply(session);
  const bytes = new Uint8Array(core.memory.buffer, address);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** @returns {Promise<void>} once messages have been taken in, without a timer's delay */
function breathe() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/**
 * @param {Core} core
 * @param {Order} order
 */
async function carryOut(core, { id, job, window: [start, end] }) {
  const text = JSON.stringify(job);
  if (text !== finishedJob || end === 0) openSession(core, job);
  finishedJob = "";
  core.session_seek(session, start, end);
  const began = performance.now();
  let [paused, reported] = [began, began];
  while (!core.session_step(session)) {
    if (performance.now() - paused < SLICE_MS) continue;
    await breathe();
    paused = performance.now();
    if (waiting && paused - began > PATIENCE_MS) return;
    if (paused - reported < PROGRESS_MS) continue;
    reported = paused;
    postMessage({ id, done: false, reply: readReply(core) });
  }
  finishedJob = text;
  for (let drawn = false; !core.session_check(session);) {
    if (performance.now() - paused < SLICE_MS) continue;
    if (!drawn) postMessage({ id, done: false, reply: readReply(core) });
    drawn = true;
    await breathe();
    paused = performance.now();
    if (waiting) return;
  }
  postMessage({ id, done: true, reply: readReply(core) });
  await breathe();
}

async function work() {
  working = true;
  while (waiting) {
    const order = waiting;
    waiting = null;
    try {
      loaded ??= await instantiate();
      await carryOut(loaded, order);
    } catch (cause) {
      [loaded, session, finishedJob, reference] = [null, 0, "", { session: 0, job: "" }];
      const message = `the simulator stopped, most likely for want of memory (${cause})`;
      postMessage({
        id: order.id,
        done: true,
        reply: JSON.stringify({ error: { message, line: 0 } }),
      });
    }
  }
  working = false;
}

onmessage = ({ data }) => {
  if (!compiled)
    compiled = WebAssembly.compile(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)));
  else waiting = data;
  if (!working) work();
};
