#include "model/stall.h"

static const struct {
    const char *name, *state;
} reasons[] = {
#define X(constant, name, state) {#name, state},
    STALL_REASONS(X)
#undef X
};

const char *stall_name(Stall stall) {
    return reasons[stall].name;
}

const char *stall_state(Stall stall) {
    return reasons[stall].state;
}
