// What the reader has chosen, and its form in a link. docs/playground.md lists the names.
/** @import {Catalog, Exercise, Job, Lesson, LessonRun, Setup} from "../types.js" */
import { magnitude } from "./stops.js";

/** @typedef {"launch" | "defines" | "settings"} Group */

/**
 * @typedef {object} State
 * @property {Lesson | undefined} lesson
 * @property {string} origin an example's name, or "file"; in a lesson, a run's number or "exercise"
 * @property {string} file the name of the file that was opened; may be empty
 * @property {string} config
 * @property {string} trace
 * @property {Record<string, string>} launch
 * @property {Record<string, string>} defines
 * @property {Record<string, string>} settings
 */

export const EXERCISE = "exercise";
export const OWN_FILE = "file";
const GROUPS = /** @type {const} */ (["launch", "defines", "settings"]);
const LAUNCH_OPTIONS = [
  "block",
  "grid",
  "regs",
  "smem",
  "barriers",
  "carveout",
  "sms",
  "kernel",
  "args",
];
const PREFIXES = { launch: "", defines: "D.", settings: "set." };
const FIRST_EXAMPLE = "chain";

/** @type {(...records: Record<string, string>[]) => Record<string, string>} safe for any name */
const dictionary = (...records) => Object.assign(Object.create(null), ...records);

/** @type {(lesson: Lesson) => string} a teacher's own has no number */
export const lessonId = (lesson) => `${lesson.number ?? "own"}`;

/** @type {(lesson: Lesson) => string} */
export const firstOrigin = (lesson) => (lesson.runs.length > 0 ? "1" : EXERCISE);

/** @type {(state: State) => Exercise | undefined} */
export const exerciseOf = ({ lesson, origin }) =>
  origin === EXERCISE ? lesson?.exercise : undefined;

/** @type {(state: State) => State} */
export const copyOf = (state) => ({
  ...state,
  launch: dictionary(state.launch),
  defines: dictionary(state.defines),
  settings: dictionary(state.settings),
});

/** @type {(a: string | undefined, b: string | undefined) => boolean} so 16K is 16384 */
export const sameValue = (a, b) =>
  a === b || (!!a && !!b && !/[x,]/.test(a + b) && magnitude(a) === magnitude(b));

/**
 * @param {Catalog} catalog
 * @param {Lesson | undefined} lesson
 * @param {string} origin
 * @returns {(Setup & Partial<LessonRun>) | undefined}
 */
export function setupOf(catalog, lesson, origin) {
  if (lesson) return origin === EXERCISE ? lesson.exercise : lesson.runs[Number(origin) - 1];
  if (origin !== OWN_FILE && !Object.hasOwn(catalog.traces, origin)) return undefined;
  const [config, trace] = [catalog.default_config, catalog.traces[origin] ?? ""];
  return { config, trace, trace_name: `${origin}.trace`, launch: {}, defines: {}, settings: {} };
}

/**
 * @param {Catalog} catalog
 * @param {Lesson | undefined} lesson
 * @param {string} origin
 * @returns {State}
 */
export function freshState(catalog, lesson, origin) {
  const setup = setupOf(catalog, lesson, origin);
  if (!setup) throw new RangeError(`there is no ${lesson ? "run" : "example"} '${origin}'`);
  const { config, trace, defines, settings } = setup;
  const launch = setup.blocks ? { ...setup.launch, sms: "all" } : setup.launch;
  return copyOf({ lesson, origin, file: "", config, trace, launch, defines, settings });
}

/**
 * @param {Catalog} catalog
 * @param {State} state
 * @returns {{hardware: boolean, fixed: boolean, added: boolean}} what differs from its origin: the
 *   hardware, a launch option or a param that the origin sets, or one that it leaves to the trace
 */
export function changesOf(catalog, state) {
  const fresh = freshState(catalog, state.lesson, state.origin);
  const [keys, own] = [state, fresh].map((one) => keysOf(catalog, one));
  const groups = GROUPS.filter((group) => group !== "settings");
  return {
    hardware: Object.keys(keys).some((name) => !sameValue(keys[name], own[name])),
    fixed: groups.some((group) =>
      Object.entries(fresh[group]).some(([name, value]) => !sameValue(state[group][name], value)),
    ),
    added: groups.some((group) =>
      Object.keys(state[group]).some((name) => !(name in fresh[group])),
    ),
  };
}

/** @type {(catalog: Catalog, state: State) => Record<string, string>} */
const keysOf = (catalog, state) => dictionary(catalog.configs[state.config], state.settings);

/** @type {(state: State) => string[]} */
const argumentsOf = ({ launch }) => launch.args?.split(/\s+/).filter(Boolean) ?? [];

/**
 * An edited trace must not have a built-in name, or the command shown would run the built-in one.
 * @param {Catalog} catalog
 * @param {State} state
 * @returns {string}
 */
export function fileNameOf(catalog, { lesson, origin, file, trace }) {
  const setup = /** @type {Setup} */ (setupOf(catalog, lesson, origin));
  const name = setup.trace_name.replace(/.*\//, "");
  return file || (trace === setup.trace ? name : `my-${name}`);
}

/**
 * @param {Catalog} catalog
 * @param {State} state
 * @returns {Job}
 */
export function jobOf(catalog, state) {
  const exercise = exerciseOf(state);
  const job = {
    name: fileNameOf(catalog, state),
    trace: state.trace,
    keys: keysOf(catalog, state),
    launch: Object.fromEntries(Object.entries(state.launch).filter(([name]) => name !== "args")),
    defines: state.defines,
    args: argumentsOf(state),
    conditions: exercise?.conditions ?? [],
    no_places: exercise?.no_places ?? false,
  };
  if (!exercise?.reference) return job;
  const { name, text } = exercise.reference;
  const keys = keysOf(catalog, freshState(catalog, state.lesson, EXERCISE));
  const defines = definesDeclared(text, exercise.defines);
  return {
    ...job,
    same_as: {
      name,
      trace: text,
      keys,
      defines,
      launch: {},
      args: [],
      conditions: [],
      no_places: false,
    },
  };
}

/**
 * @param {string} trace
 * @param {Record<string, string>} defines
 * @returns {Record<string, string>} those for which the trace has a param
 */
export function definesDeclared(trace, defines) {
  const code = trace.replace(/(#|\/\/).*/g, "");
  const declared = [...code.matchAll(/\bparam\s+(\w+)/gi)].map((match) => match[1]);
  return dictionary(
    Object.fromEntries(Object.entries(defines).filter(([name]) => declared.includes(name))),
  );
}

/**
 * @param {Catalog} catalog
 * @param {State} state
 * @returns {string[]} the options that would run it on the command line, each with its value
 */
export function optionsOf(catalog, state) {
  /** @type {(word: string) => string} */
  const quoted = (word) =>
    /^[\w.,:/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const { name, launch, args } = jobOf(catalog, state);
  return [
    `--config ${quoted(state.config)}`,
    ...Object.entries(state.settings).map((pair) => `--set ${quoted(pair.join("="))}`),
    ...Object.entries(state.defines).map((pair) => `-D ${quoted(pair.join("="))}`),
    ...Object.entries(launch).map(([option, value]) => `--${option} ${quoted(value)}`),
    ...args.map((value) => `--arg ${quoted(value)}`),
    // As a path, a file that was not saved is missed, and no built-in trace stands in for it.
    quoted(state.file ? `./${name}` : name),
  ];
}

/**
 * @param {Catalog} catalog
 * @param {State} state
 * @returns {URLSearchParams}
 */
export function stateToLink(catalog, state) {
  const { lesson, origin, config, trace } = state;
  const link = new URLSearchParams(
    lesson ? { lesson: lessonId(lesson), run: origin } : { example: origin },
  );
  link.set("config", config);
  if (state.file) link.set("file", state.file);
  for (const [group, prefix] of Object.entries(PREFIXES)) {
    const chosen = state[/** @type {Group} */ (group)];
    for (const [name, value] of Object.entries(chosen)) link.set(prefix + name, value);
  }
  if (trace !== setupOf(catalog, lesson, origin)?.trace) link.set("trace", trace);
  return link;
}

/**
 * A link that names a config is complete. Any other changes what its lesson or example sets.
 * @param {Catalog} catalog
 * @param {URLSearchParams} link
 * @returns {State}
 * @throws {RangeError} if it names a lesson, a run, an example or a GPU that is not there
 */
export function stateFromLink(catalog, link) {
  const { lessons } = catalog.course;
  const number = link.get("lesson") ?? (link.size === 0 ? lessonId(lessons[0]) : null);
  const lesson = lessons.find((lesson) => lessonId(lesson) === number);
  if (number !== null && !lesson) throw new RangeError(`there is no lesson '${number}'`);
  const origin = lesson
    ? (link.get("run") ?? firstOrigin(lesson))
    : (link.get("example") ?? FIRST_EXAMPLE);
  const state = freshState(catalog, lesson, origin);
  state.trace = link.get("trace")?.replace(/\r\n?/g, "\n") ?? state.trace;
  state.file = link.get("file") ?? "";
  state.config = link.get("config") ?? state.config;
  if (!Object.hasOwn(catalog.configs, state.config)) {
    throw new RangeError(`there is no GPU '${state.config}'`);
  }
  if (link.has("config")) {
    Object.assign(state, { launch: dictionary(), defines: dictionary(), settings: dictionary() });
  }
  for (const [name, value] of link) {
    if (LAUNCH_OPTIONS.includes(name)) state.launch[name] = value;
    for (const group of /** @type {const} */ (["defines", "settings"])) {
      if (name.startsWith(PREFIXES[group]))
        state[group][name.slice(PREFIXES[group].length)] = value;
    }
  }
  return state;
}
