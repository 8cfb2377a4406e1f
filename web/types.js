// The JSON that the C code writes: sim/view/page_data.c for both pages, and for the playground
// sim/playground/reply.c and pack.c.

/** @typedef {{name: string, label: string, state: string, colour: string}} Stall */

/**
 * @typedef {object} Glossary
 * @property {Stall[]} stalls in the order that numbers them
 * @property {Record<string, string>} results each result's meaning
 */

/**
 * @typedef {object} Run
 * @property {string} label what tells it from the run beside it; may be empty
 * @property {string} kernel
 * @property {string} gpu
 * @property {string} launch in words
 * @property {string} sms how many were simulated, in words
 * @property {string} verdict sentences, each ending its line
 * @property {string} warnings a line each
 * @property {Record<string, any>} results
 * @property {Record<string, string>} settings the launch, the params and every config key
 * @property {{pct: number, busiest_sm: boolean}} [bottleneck_bar] if no other has its figure
 * @property {Fix[]} [fixes] on a page of `smsim explain`
 * @property {Peaks} peaks
 * @property {Residency} residency
 * @property {{lines: SourceLine[], cycles: number, omitted: number}} source
 * @property {Bins} bins
 * @property {Blocks} blocks
 * @property {TimelineData} timeline
 */

/** @typedef {{kind: string, position: string, speedup: number, advice: string}} Fix position is empty for the launch */

/**
 * @typedef {object} Peaks
 * @property {number} sms
 * @property {number} smsps
 * @property {number} issue_width
 * @property {number} warps
 * @property {number} dram_gbs
 * @property {number} instructions in 1e9 warp instructions a second
 * @property {{name: string, gflops: number}[]} pipes that did floating-point work
 */

/**
 * @typedef {object} Residency
 * @property {number} blocks on an SM at once, which a small grid keeps below what fits
 * @property {string} limiters in words
 * @property {Resource[]} resources
 */

/** @typedef {{name: string, capacity: number, per_block: number, limit: number | null}} Resource */

/**
 * @typedef {object} SourceLine
 * @property {number} line of the trace or the listing
 * @property {string} [position] such as saxpy.cu:12, if it is a line of CUDA
 * @property {{text: string, cycles: number, address?: string}[]} [sass] that line's instructions
 * @property {string} [address] of a listing's instruction
 * @property {string} [label] that stands before it
 * @property {string} [waste] of sectors or banks, in words
 * @property {string} text
 * @property {number[]} [stalls] warp-cycles by stall, if it has instructions
 * @property {string} [cause] of its top stall
 */

/**
 * @typedef {object} Bins each starts where the one before it ends, and the first at 0
 * @property {number[]} end
 * @property {number[]} resident_warps
 * @property {number[]} eligible_warps
 * @property {number[]} bytes_in_flight
 * @property {number[]} dram_gbs
 */

/**
 * @typedef {object} Blocks on the simulated SMs that got one
 * @property {number} slots that were used on any one SM
 * @property {number} fullest the most that an SM held for any length of time
 * @property {number[]} ends of each SM's last block
 * @property {number[]} named blocks.js unpacks them; every block unless there is `binned`
 * @property {{cycles: number, tenths: number[][]}} [binned] blocks held, by SM and bin
 */

/**
 * @typedef {object} Instruction
 * @property {number} line
 * @property {string} [position] of its line of CUDA
 * @property {string} mnemonic
 * @property {string} text
 * @property {boolean} [spill]
 * @property {number} [tally] the list of completions that it joins
 * @property {number} [wait_tally] the one that it waits on, until at most
 * @property {number} [wait_pending] are left
 */

/**
 * @typedef {object} Program a whole one, of which a page shows the slowest kernel
 * @property {string} summary in words
 * @property {string[]} headings
 * @property {string[][]} kernels a row for each
 * @property {string} warnings a line each
 */

/**
 * @typedef {object} TimelineData
 * @property {number} sm whose warps it holds: the last to end
 * @property {number} start
 * @property {number} end
 * @property {number} cycles of the whole run
 * @property {Instruction[]} instructions
 * @property {{smsp: number, slot: number, warps: [number, number][], spans: number[]}[]} tracks
 *   `warps` has a block and a warp for each occupant; recording.js unpacks `spans`
 */

/** @typedef {{message: string, line: number, column: number, width: number}} Fault line is 0 if it has no place */
/** @typedef {{name: string, value: string, help: string}} Param */
/** @typedef {{launch: Record<string, string>, params: Param[]}} Inputs as the run had them */
/** @typedef {{holds: boolean, sentence: string}} Check */
/** @typedef {{likeness: "pending" | "same" | "different" | "unknown", why: string}} Work */
/** @typedef {{condition: string, demand: string, subject: string, hint: string, points: number}} Condition */
/** @typedef {{name: string, text: string}} NamedText */

/**
 * @typedef {object} Reply has an error, or progress, or a run and its checks
 * @property {Inputs} [inputs] once the trace has been read
 * @property {Fault} [error]
 * @property {{cycles: number, blocks_done: number, blocks: number}} [progress]
 * @property {Run} [run]
 * @property {Check[]} [checks]
 * @property {Work} [work]
 * @property {boolean} [listing]
 */

/**
 * @typedef {object} Job all that decides a run's results
 * @property {string} name
 * @property {string | Uint8Array} trace
 * @property {Record<string, string>} keys every config key
 * @property {Record<string, string>} launch
 * @property {Record<string, string>} defines
 * @property {string[]} args
 * @property {Condition[]} conditions
 * @property {boolean} no_places
 * @property {Job} [same_as]
 */

/** @typedef {{id: number, job: Job, window: [number, number]}} Order to the worker */

/**
 * @typedef {object} Key
 * @property {string} name
 * @property {string} unit
 * @property {string} help
 * @property {string[]} [choices]
 * @property {{lowest: number, highest: number, whole: boolean}} [range]
 */

/**
 * @typedef {object} Setup what a command line would say
 * @property {string} config
 * @property {string} trace_name
 * @property {string} trace
 * @property {Record<string, string>} settings
 * @property {Record<string, string>} defines
 * @property {Record<string, string>} launch
 */

/** @typedef {Setup & {label: string, blocks: boolean, window: [number, number] | null, results: Run["results"]}} LessonRun */

/** @typedef {Setup & {text: string[], no_places: boolean, conditions: Condition[], reference: NamedText | null, points: number}} Exercise */

/**
 * @typedef {object} Lesson its passages are lists of paragraphs
 * @property {number | null} number null for a teacher's own
 * @property {string} title
 * @property {NamedText | null} cuda
 * @property {string[]} text
 * @property {string[]} prediction
 * @property {string[]} columns
 * @property {LessonRun[]} runs
 * @property {string[]} explanation
 * @property {Exercise} exercise
 */

/**
 * @typedef {object} Catalog all that the playground carries
 * @property {string} version
 * @property {Glossary} glossary
 * @property {Key[]} keys
 * @property {string} default_config
 * @property {Record<string, Record<string, string>>} configs
 * @property {Record<string, string>} traces
 * @property {{lessons: Lesson[]}} course
 * @property {string} worker its source
 * @property {string} wasm in base64
 */

export {};
