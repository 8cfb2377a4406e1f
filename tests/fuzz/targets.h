// The fuzzers' targets. Each takes any bytes through one reader and all that lies behind it, and
// opens no file that the input names. A fault is a crash, a leak, a hang or a failed REQUIRE; an
// error is not.
//
// An input's length picks its GPU, options and views, so that every input is an ordinary file.
#pragma once
#include "job/job.h"

// Each says whether the input went all the way, without an error.
bool fuzz_trace(const Source *source);
bool fuzz_config(const Source *source);
bool fuzz_study(const Source *source);
bool fuzz_listing(const Source *source);
bool fuzz_log(const Source *source);
bool fuzz_launch(const Source *source);
bool fuzz_cubin(const Source *source);
bool fuzz_tensor(const Source *source);
bool fuzz_channel(const Source *source);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

// Takes one of `count` choices out of `choices`, which starts as the input's length.
static inline size_t fuzz_choose(size_t *choices, size_t count) {
    size_t choice = *choices % count;
    *choices /= count;
    return choice;
}

const Hardware *fuzz_choose_gpu(size_t *choices);
const Hardware *fuzz_small_hopper(void); // which takes no time to set up

// Runs a job on a small budget, and draws its results. Says whether it reached its end.
bool fuzz_run(Job job, size_t choices);

bool fuzz_refused(const Error *error); // checks and renders it, and returns false
void fuzz_check_text(Text *out);       // and frees it
