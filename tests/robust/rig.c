#include "robust/rig.h"

#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

// AddressSanitizer reserves terabytes of addresses, so it caps its own resident memory.
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define CAP_MEMORY "export ASAN_OPTIONS=\"$ASAN_OPTIONS:hard_rss_limit_mb=$((%d * 3))\""
#else
#define CAP_MEMORY "ulimit -v $((%d * 1024))"
#endif

enum { MEBIBYTES = 1024, SECONDS = 60 };

Outcome shell_with_memory(const char *line, int mebibytes) {
    char *program = keep_until_end(realpath(smsim_path(), NULL), free);
    cr_assert(program && setenv("SMSIM", program, 1) == 0);
    return run_shell(formatted(CAP_MEMORY "; ulimit -t %d; smsim() { \"$SMSIM\" \"$@\"; }\n"
                                          "ROOT=$PWD; cd '%s' || exit 99\n%s",
                               mebibytes, SECONDS, scratch_path("."), line));
}

Outcome shell(const char *line) {
    return shell_with_memory(line, MEBIBYTES);
}

const char *output_of(const char *line) {
    Outcome outcome = shell(line);
    cr_assert_eq(outcome.status, 0, "%.300s\nended with %d: %.1000s", line, outcome.status,
                 outcome.err);
    return outcome.out;
}

void expect_refusal(const char *line, int status, const char *words) {
    Outcome outcome = shell(line);
    cr_expect(outcome.status == status && strstr(outcome.err, words),
              "%.300s\nended with %d, and should say \"%s\": %.600s", line, outcome.status, words,
              outcome.err);
}

const char *folder_listing(void) {
    return output_of("LC_ALL=C ls -A | grep -v '^.std' | tr '\\n' ' '");
}

static const char *kept(Text *text) {
    text_add(text, "");
    return keep_until_end(text->data, free);
}

const char *replaced(const char *text, const char *old, const char *new) {
    Text result = {0};
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        text_printf(&result, "%.*s%s", (int)(at - text), text, new);
    text_add(&result, text);
    return kept(&result);
}

const char *repeated(const char *piece, int times) {
    Text text = {0};
    for (int i = 0; i < times; i++)
        for (const char *at = piece; *at; at++)
            *at == '@' ? text_printf(&text, "%d", i) : text_add_bytes(&text, at, 1);
    return kept(&text);
}

const char *listing_of(const char *symbol, const char *instructions) {
    Text text = {0};
    text_printf(&text, "code for sm_89\nFunction : %s\n", symbol);
    unsigned address = 0;
    for (const char *at = instructions, *end; (end = strchr(at, ';')); at = end + 1) {
        text_printf(&text, "/*%04x*/", address);
        text_add_bytes(&text, at, (size_t)(end - at));
        text_add(&text, "; /* 0x0 */\n/* 0x000fe20000000000 */\n");
        address += 16;
    }
    return kept(&text);
}
