// Reruns a workload with its flaws taken out, alone and together, and ranks the fixes.
#pragma once
#include "study/explain.h"

// Adds to the explanation's fixes and runs. Its findings must be there already.
bool fixes_try(const Inquiry *inquiry, Explanation *explanation, Error *error);
