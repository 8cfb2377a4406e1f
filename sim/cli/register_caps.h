// --try-caps: compiles and runs a program again under lower caps on registers.
#pragma once
#include "cli/program_report.h"

// After the program's own run, fills in the report's caps for the slowest launch. It replaces the
// first word of the program's command.
bool register_caps_try(ProgramReport *report, size_t file_count, const char **command,
                       Error *error);

void register_caps_text(const ProgramReport *report, Text *out);
void register_caps_json(const ProgramReport *report, Json *json);
