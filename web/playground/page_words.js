// The simulator's messages name options of the command line. Here they name the page's controls.

/** @type {[RegExp, string][]} */
const CONTROL_NAMES = [
  [/, or raise --budget(; or --estimate [^\n]*)?/g, ", as by a smaller grid size or fewer repeats"],
  [
    /; (give smsim the \.cubin|add -hex to its options)[^\n]*/g,
    "; in Compiler Explorer, turn off the filters of the SASS view and copy it again; or paste what `cuobjdump -sass -res-usage -elf` prints",
  ],
  [/--sms all/g, "setting “SMs simulated” to all"],
  [/ --arg (?=<|\w+:)/g, " "],
  [/no --arg/g, "none"],
  [/(the )?--arg( list)?/g, "the field “arguments”"],
  [/--kernel/g, "the field “kernel”"],
  [/--(grid|block)\b/g, "the “$1 size”"],
  [/--regs/g, "“registers”"],
  [/--smem/g, "the slider “shared memory”"],
  [/--set /g, "the hardware's "],
  [/(^|; )-D /g, "$1“Params” "],
];

/** @type {(message: string) => string} */
export const inPageWords = (message) =>
  CONTROL_NAMES.reduce((words, [option, control]) => words.replace(option, control), message);
