#include "model/results.h"

#include "base/alloc.h"

#define FIELD(type, name, meaning) {#name, RESULT_##type, offsetof(Results, name), meaning},
#define STALL_FIELD(constant, name, state)                                                         \
    {"stall_" #name, RESULT_REAL, offsetof(Results, stall[STALL_##constant]),                      \
     "cycles per issued instruction in which a warp " state},

const ResultField result_fields[] = {RESULT_FIELDS(FIELD) STALL_REASONS(STALL_FIELD)};
const size_t result_field_count = COUNT_OF(result_fields);
