// A run's profile by source line. An unrolled loop gives one line many instructions.
#pragma once
#include "model/position.h"
#include "view/report.h"

typedef struct LineProfile {
    CodeOrigin origin; // of a line of CUDA; else its file is 0
    uint32_t line;     // of the trace or the listing, for its first instruction
    Span span;         // from the start of its first instruction to the end of its last
    int64_t stall_cycles[STALL_COUNT]; // of warps about to issue it; STALL_SELECTED counts issues
    int64_t cycles;                    // their sum
    uint32_t worst[STALL_COUNT];       // the instruction that has most of each
    int64_t sectors, wavefronts, bank_conflicts;
    int64_t global_issues;     // of its instructions that touched sectors
    int64_t coalesced_sectors; // what whole warps would touch if their addresses were adjacent
} LineProfile;

typedef struct LineProfiles {
    LineProfile *items; // of the lines that have instructions, in order; the caller frees it
    size_t count;
    int64_t cycles;
} LineProfiles;

LineProfiles line_profiles(const Report *report);         // by lines of CUDA, where they are known
LineProfiles listing_line_profiles(const Report *report); // by lines of the trace or the listing

Position line_position(const Report *report, const LineProfile *line);

// Whether the line of the listing was compiled from that line of CUDA.
bool line_is_part(const Report *report, const LineProfile *part, const LineProfile *whole);

// The line as the user wrote it. Where its file is missing, the busiest instruction stands in.
Source line_text(const Report *report, const LineProfile *line);

// The reason, other than issuing, with the most cycles; STALL_SELECTED if there is none.
Stall line_top_stall(const LineProfile *line);

// What the line's worst instruction waited for in that stall; NULL if nothing, or not known.
const Instruction *line_awaited(const Report *report, const LineProfile *line, Stall stall);

// Adds "stg waits for the ldg on line 8".
void line_describe_stall(const Report *report, const LineProfile *line, Stall stall, Text *out);

// Adds any waste of sectors and any bank conflicts, each after "; " unless the text is empty.
void line_describe_accesses(const LineProfile *line, Text *out);
