// A workload with flaws taken out. It computes as the real one does, and tells the core otherwise.
#pragma once
#include "advice/flaw.h"

// Takes over the real workload. The habits must outlive the result.
Workload *mend_workload(Workload *real, const Habit *habits, const Flaw *const *flaws,
                        size_t count);
