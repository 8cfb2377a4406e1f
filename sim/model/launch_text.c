#include "model/launch_text.h"

#include "base/typography.h"

#include <inttypes.h>
#include <string.h>

const char *const launch_option_names[] = {"grid",     "block",    "regs",         "smem",
                                           "barriers", "carveout", "cluster-dims", NULL};

bool launch_is_option(const char *name) {
    for (const char *const *option = launch_option_names; *option; option++)
        if (strcmp(name, *option) == 0) return true;
    return false;
}

static bool parse_extent(const char *start, const char *end, int64_t *extent) {
    text_trim(&start, &end);
    return text_to_integer(start, (size_t)(end - start), extent) && *extent >= 1 &&
           *extent <= INT32_MAX;
}

// Whether a comma is followed by three digits that start with 0, as in 1,024.
static bool has_grouped_digits(const char *value) {
    const char *group = strstr(value, ",0");
    return group && strspn(group + 1, "0123456789") == 3;
}

static bool parse_dim3(const char *name, const char *value, Dim3 *size, Error *error) {
    if (has_grouped_digits(value))
        return error_set(error, "%s has a comma between X and Y, so write '%.60s' without commas",
                         name, value);
    int64_t extents[] = {1, 1, 1};
    const char *at = value;
    for (int axis = 0; axis < 3; axis++) {
        bool hex = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
        const char *end = at + (hex ? 2 : 0);
        end += strcspn(end, ",xX");
        if (!parse_extent(at, end, &extents[axis])) break;
        if (*end == '\0') {
            int64_t count = 0;
            if (__builtin_mul_overflow(extents[0] * extents[1], extents[2], &count)) break;
            *size = (Dim3){extents[0], extents[1], extents[2]};
            return true;
        }
        at = end + 1;
    }
    return error_set(error, "%s takes X[,Y[,Z]], each from 1 to %d, not '%.60s'%s", name, INT32_MAX,
                     value, typography_hint(value));
}

static bool parse_amount(const char *name, const char *value, int64_t lowest, int64_t *amount,
                         Error *error) {
    int64_t number = 0;
    if (!number_parse(value, 1, &number) || number < lowest || number > INT32_MAX)
        return error_set(error, "%s takes a whole number from %" PRId64 " to %d, not '%.60s'%s",
                         name, lowest, INT32_MAX, value, number_hint(value));
    *amount = number;
    return true;
}

bool launch_options_set(LaunchOptions *options, const char *name, const char *value, Error *error) {
    if (strcmp(name, "grid") == 0) return parse_dim3(name, value, &options->grid, error);
    if (strcmp(name, "block") == 0) return parse_dim3(name, value, &options->block, error);
    if (strcmp(name, "cluster-dims") == 0) return parse_dim3(name, value, &options->cluster, error);
    if (strcmp(name, "regs") == 0) return parse_amount(name, value, 1, &options->regs, error);
    if (strcmp(name, "smem") == 0)
        return parse_amount(name, value, 0, &options->dynamic_smem, error);
    if (strcmp(name, "barriers") == 0)
        return parse_amount(name, value, 0, &options->barriers, error);
    if (strcmp(name, "carveout") == 0)
        return parse_amount(name, value, 0, &options->carveout, error);
    return error_set(error, "unknown launch option '%.60s'", name);
}

void launch_apply_options(Launch *launch, const LaunchOptions *options) {
    if (options->grid.x != 0) launch->grid = options->grid;
    if (options->block.x != 0) launch->block = options->block;
    if (options->cluster.x != 0) launch->cluster = options->cluster;
    if (options->regs != NOT_GIVEN) launch->regs = options->regs;
    if (options->barriers != NOT_GIVEN) launch->barriers = options->barriers;
    launch->dynamic_smem = options->dynamic_smem;
    launch->carveout = options->carveout;
}

void launch_put_symbol(ArgumentList *symbols, Argument symbol) {
    size_t slot = 0;
    while (slot < symbols->count && strcmp(symbols->items[slot].variable, symbol.variable) < 0)
        slot++;
    if (slot == symbols->count || strcmp(symbols->items[slot].variable, symbol.variable) != 0) {
        LIST_PUSH(*symbols);
        memmove(symbols->items + slot + 1, symbols->items + slot,
                (symbols->count - 1 - slot) * sizeof symbol);
    }
    symbols->items[slot] = symbol;
}

Figure dim3_figure(Dim3 size) {
    if (size.z != 1)
        return figure_printf("%" PRId64 "x%" PRId64 "x%" PRId64, size.x, size.y, size.z);
    if (size.y != 1) return figure_printf("%" PRId64 "x%" PRId64, size.x, size.y);
    return number_plain(size.x);
}

#define REFUSED_BLOCK "so CUDA would refuse a block of"

void launch_warn_of_bound(const Launch *launch, const char *kernel, Text *warnings) {
    if (launch_allows_block(launch, launch->block)) return;
    if (launch->required_block.x)
        text_printf(warnings, "%s requires blocks of %s", kernel,
                    dim3_figure(launch->required_block).text);
    else
        text_printf(warnings, "%s has __launch_bounds__(%" PRId64 ")", kernel, launch->block_bound);
    text_printf(warnings, ", " REFUSED_BLOCK " %s; it runs as a what-if\n",
                dim3_figure(launch->block).text);
}

bool launch_warned_of_bound(const char *warnings) {
    return warnings && strstr(warnings, REFUSED_BLOCK);
}
