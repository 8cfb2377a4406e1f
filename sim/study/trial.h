// One rerun of a workload with one thing changed.
#pragma once
#include "job/spelling.h"
#include "study/work.h"
#include "teach/same_work.h"
#include "view/explanation.h"

enum { MAX_TRIAL_SETTINGS = 8 };

typedef struct Trial {
    Audience audience;
    const char *name; // of the thing; trials that share it compete for one row
    Figure from, to;
    Freedom freedom;
    const char *caveat; // what rules it out of the ranking beforehand, or NULL

    struct {
        SettingKind kind;
        const char *name;
        Figure value;
    } settings[MAX_TRIAL_SETTINGS];
    size_t setting_count;

    bool finished; // the rest is set once it is
    SmChoice sms;
    Results results;
    Work work;
    Likeness likeness; // pending if its results were not compared
} Trial;

typedef LIST(Trial) Trials;

void trial_set(Trial *trial, SettingKind kind, const char *name, Figure value);

// The job with the trial's settings. It points into the trial.
JobDraft trial_job(const Trial *trial, const Job *base);

// Gives up past a budget, which `base` may lower.
void trial_run(Trial *trial, const Job *base, int64_t budget, const Watcher *watcher);

// Adds the command that repeats it.
void trial_spell(const Trial *trial, const Request *base, Text *out);

// What is worth trying, from the finished run of the job as it was given. Names point into the run.
void trials_for_programmer(const Job *job, const Run *base, Trials *trials);
void trials_for_doubled_grids(const Run *base, Trials *trials);
void trials_for_architect(const Run *base, Trials *trials);

// Larger grids, for a kernel that did the same work on one twice as wide or as high.
void trials_for_grid(const Run *base, bool along_y, Trials *trials);

// Further values of a param: one on the other side of the first trial, and many if promising.
void trials_for_param(const Param *param, bool promising, Trials *trials);
