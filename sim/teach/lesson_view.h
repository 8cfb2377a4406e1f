// A lesson that has run, for a terminal and for programs.
#pragma once
#include "teach/lesson.h"
#include "view/timeline.h"

// What comes before the student's prediction, and what comes after it. `name` is what
// `smsim lesson` takes for it.
void lesson_question(const Lesson *lesson, TimelineStyle style, Text *out);
void lesson_answer(const Lesson *lesson, const char *name, TimelineStyle style, Text *out);

void lesson_json(const Lesson *lesson, Json *json); // as one object

// The same as "lesson", beside "configs" with every key of those that it names.
void lesson_page_json(const Lesson *lesson, Json *json);

// Of the runs that have one. Returns how many.
size_t lesson_timelines(const Lesson *lesson, Timeline timelines[MAX_LESSON_RUNS]);
