// Configs for tests.
#pragma once
#include "model/hardware.h"

enum { MOST_SETTINGS = 128 };

// A built-in config with KEY=VALUE settings: LOAD_HARDWARE("toy", "dram.latency=200").
// An invalid one fails the test.
#define LOAD_HARDWARE(...) load_hardware((const char *const[]){__VA_ARGS__, NULL})
Hardware load_hardware(const char *const *name_and_settings);
