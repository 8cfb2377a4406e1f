// The process's side of a command: standard output and error, signals and the exit status.
#pragma once
#include "base/error.h"

typedef enum Status {
    STATUS_DONE = 0,
    STATUS_BAD_INPUT = 1, // also a refused launch, and output that cannot be written
    STATUS_BAD_USAGE = 2,
    STATUS_EXPECTATION_FAILED = 3,
} Status;

#define EXIT_STATUSES "0 done, 1 bad input or a refused launch, 2 bad usage, 3 a failed --expect."

// From here on, Ctrl-C and a closed pipe ask the command to stop, so that it can tidy up.
void console_start(void);

// Reports lost output, and ends by the signal that stopped the command, if one did.
int console_finish(Status status);

// Whether to give up: a signal came, or standard output is lost. Any thread may ask.
bool console_stopping(void);

bool console_goes_on(void *unused); // the opposite, as a callback

// Writes the text to standard output, and frees it.
void console_print(Text *text);

// These write to standard error. console_fail returns STATUS_BAD_INPUT.
Status console_fail(const Error *error);
void console_tell(Text *text);                          // frees it
void console_warn(const char *file, const char *lines); // each line a warning; NULL for none

bool console_shows_progress(void); // whether the progress line is on the screen now

// Whether to redraw the progress line: on a terminal, after a second, a few times a second.
bool console_progress_due(void);
void console_progress(const char *format, ...) PRINTF_LIKE(1); // any other output erases it

double console_seconds(void); // since the start
int console_width(void);      // of standard output's terminal, or 100
