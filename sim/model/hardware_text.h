// Config values to and from text. YAML, --set, sweeps and the playground all go through here.
#pragma once
#include "model/hardware.h"

// Fails with the nearest valid name.
const HardwareKey *hardware_find_key(const char *name, Error *error);

// Gives each key its fallback, and zeroes the keys that have none.
void hardware_set_fallbacks(Hardware *hardware);

// Fails on a half-parsed or out-of-range value. A list is written "[0, 8K, 16K]".
bool hardware_set(Hardware *hardware, const HardwareKey *key, const char *value, Error *error);

// Adds the value in a form that hardware_set reads back.
void hardware_format(const Hardware *hardware, const HardwareKey *key, Text *out);

// Adds what the key accepts: "1 to 4096", or its choices.
void hardware_format_range(const HardwareKey *key, Text *out);

// Adds its help, and its unit in brackets.
void hardware_format_help(const HardwareKey *key, Text *out);
