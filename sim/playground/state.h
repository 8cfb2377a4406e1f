// A session's insides, which session.c changes and reply.c reads.
#pragma once
#include "job/run.h"
#include "playground/session.h"
#include "teach/expectation.h"
#include "teach/same_work.h"

struct Session {
    Source source;
    bool listing;
    LaunchOptions launch;
    LIST(Define) defines;
    ArgumentList arguments;
    LIST(Expectation) expectations;
    LIST(char *) strings;
    Window window;
    SmChoice sms;

    bool failed, finished;
    Error error;
    Run run;
    Recorder *recorder;
    Text reply;

    Session *same_as;
    WorkCheck work;
    Reference reference; // where it is another's `same_as`
};
