// Adds the local-memory stores and loads that make a program fit `launch.regs`.
#pragma once
#include "trace/draft.h"

// `sizes` has each register's size; those of the spilled ones become 0.
bool spill_registers(Program *program, Drafts *drafts, uint8_t *sizes, Error *error);
