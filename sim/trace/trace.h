// The front end for the trace language, which docs/trace-language.md defines.
#pragma once
#include "model/hardware.h"
#include "model/workload.h"

// Returns NULL with an error. Of the hardware it uses only the SM count and the register limit.
Workload *trace_load(const Source *source, const Hardware *hardware, const LaunchOptions *options,
                     Error *error);
