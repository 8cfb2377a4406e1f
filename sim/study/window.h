// A recorded run, and the window of it that a user asks for.
#pragma once
#include "core/recorder.h"
#include "study/job.h"

// Reads START:END, which ends before END, or START:+CYCLES. START is 0 if it is left out, and END
// is the end of the run.
bool window_parse(const char *text, Window *window, Error *error);

// As run_finish, but with a recorder. Whatever it returns, destroy that before closing the run.
bool run_record(Run *run, RecorderOptions options, const Watcher *watcher, Recorder **recorder,
                Error *error);
