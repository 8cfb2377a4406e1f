// Users' text within a command that they are meant to copy.
#pragma once
#include "base/text.h"

// Adds a word so that a POSIX shell reads it back unchanged, after a space unless it is the first.
void shell_add_word(Text *out, const char *word);
