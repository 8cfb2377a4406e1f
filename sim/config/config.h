// A YAML config to Hardware, with `extends` and --set. docs/configs.md describes the files.
#pragma once
#include "config/input.h"
#include "model/hardware.h"
#include "model/launch.h"

#define DEFAULT_CONFIG "ada"
enum { MAX_EXTENDS_DEPTH = 16 };

// `name` is a file or a built-in config, or NULL for the default. The settings are KEY=VALUE pairs,
// applied in order after it. The result has passed hardware_check.
bool config_load(const char *name, const Define *settings, size_t setting_count, Hardware *hardware,
                 Error *error);

// Reads a config as input_open does, to be loaded later.
bool config_open(const char *name, const Input *beside, Input *input, Error *error);

// As config_load, for a config that has been read already.
bool config_load_input(const Input *input, const Define *settings, size_t setting_count,
                       Hardware *hardware, Error *error);

// Applies more settings to a loaded config, and checks it again.
bool config_change(Hardware *hardware, const Define *settings, size_t setting_count, Error *error);

// Adds every key as a line of YAML that config_load reads back; with its help, if `commented`.
void config_format(const Hardware *hardware, bool commented, Text *out);
