// One run for the playground: its inputs as text, the work in short steps, and a reply as JSON.
// These functions are the exports of the WebAssembly module, and web/playground/worker.js calls
// them.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct Session Session;

// It copies every string that it is given. A fault in any of them becomes the reply.
Session *session_create(const char *name, const char *trace, size_t length);
void session_destroy(Session *session);

// Before the first step. A config key that is never set keeps its fallback. The launch takes
// `sms` and `kernel` too.
void session_set_key(Session *session, const char *name, const char *value);
void session_set_launch(Session *session, const char *name, const char *value);
void session_define(Session *session, const char *name, const char *value);
void session_argument(Session *session, const char *value);
void session_expect(Session *session, const char *condition, const char *subject, const char *hint);
void session_refuse_places(Session *session);

// After the run, checks that it does the work of another session's trace, as launched there. That
// session is never stepped, must outlive this one, and keeps what it learns for the next check.
void session_same_as(Session *session, Session *reference);

// Asks for the timeline of the cycles [start, end), or with an end of 0 for a telling one. One that
// lies past the run's end moves back. Call it before the first step, or, with an end, after the
// last.
void session_seek(Session *session, double start, double end);

// Each does a few milliseconds of work, and says whether that is at its end: first the run, and
// then the check of its work.
bool session_step(Session *session);
bool session_check(Session *session);

// The Reply of web/types.js, valid until the next call: the progress so far, or the outcome.
const char *session_reply(Session *session);
