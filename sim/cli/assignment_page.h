// `smsim grade --page`: the playground, with a teacher's lesson or assignment put into it.
#pragma once
#include "cli/options.h"
#include "teach/lesson.h"

bool assignment_page_write(const Arguments *arguments, Lesson *lesson, Error *error);
