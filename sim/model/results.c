#include "model/results.h"

#include "base/alloc.h"

#define FIELD(type, name, meaning) {#name, RESULT_##type, offsetof(Results, name), meaning},
#define STALL_FIELD(constant, name, state)                                                         \
    {"stall_" #name, RESULT_REAL, offsetof(Results, stall[STALL_##constant]),                      \
     "The cycles, for each instruction issued, in which a warp " state "."},

const ResultField result_fields[] = {RESULT_FIELDS(FIELD) STALL_REASONS(STALL_FIELD)};
const size_t result_field_count = COUNT_OF(result_fields);

const ResultField *result_find(const char *name, size_t length, Error *error) {
    Nearest nearest = nearest_start(name, length);
    for (size_t i = 0; i < result_field_count; i++) {
        if (text_is_word(name, length, result_fields[i].name)) return &result_fields[i];
        nearest_offer(&nearest, result_fields[i].name);
    }
    error_set(error, "there is no result '%.*s'", (int)(length < 60 ? length : 60), name);
    error_suggest(error, &nearest);
    if (!nearest.best) error_append(error, "; `smsim list results` names them");
    return NULL;
}

double result_number(const Results *results, const ResultField *field) {
    const void *member = result_member(results, field);
    return field->type == RESULT_COUNT ? (double)*(const ResultCOUNT *)member
                                       : *(const ResultREAL *)member;
}

bool result_is_counted(const ResultField *field) {
    static const char *const starts[] = {"warp_instructions", "flops",         "gflops", "global_",
                                         "shared_wavefronts", "bank_conflicts"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(field->name, starts[i])) return true;
    return false;
}
