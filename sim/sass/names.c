#include "sass/names.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

// From the C++ ABI library, which has no C header.
char *demangle(const char *symbol, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

char *name_signature(Cursor symbol) {
    char *mangled = alloc_string(symbol.at, cursor_length(symbol));
    int status = 0;
    char *signature = strncmp(mangled, "_Z", 2) ? NULL : demangle(mangled, NULL, NULL, &status);
    if (!signature) return mangled;
    free(mangled);
    return signature;
}

// Cuts off the bracketed list with which the name ends, if it does.
static void drop_list(char *name, char open, char close) {
    size_t length = strlen(name);
    if (!length || name[length - 1] != close) return;
    for (int depth = 0; length-- > 0;) {
        depth += (name[length] == close) - (name[length] == open);
        if (depth == 0) {
            name[length] = '\0';
            return;
        }
    }
}

char *name_plain(Cursor symbol) {
    static const char result_type[] = "void ";
    char *name = name_signature(symbol);
    drop_list(name, '(', ')');
    size_t skipped = strlen(result_type);
    if (!strncmp(name, result_type, skipped))
        memmove(name, name + skipped, strlen(name + skipped) + 1);
    return name;
}

static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a) return *a == *b;
    }
}

// Whether `wanted` is the name, or what follows its result type or one of its namespaces.
static bool ends_name(const char *name, const char *wanted) {
    if (!strncmp(name, "void ", 5) && same_but_for_spaces(name + 5, wanted)) return true;
    while (!same_but_for_spaces(name, wanted)) {
        name = strstr(name, "::");
        if (!name) return false;
        name += 2;
    }
    return true;
}

bool name_matches(Cursor symbol, const char *wanted) {
    if (cursor_is(symbol, wanted)) return true;
    char *name = name_signature(symbol);
    bool matches = ends_name(name, wanted);
    drop_list(name, '(', ')');
    matches = matches || ends_name(name, wanted);
    drop_list(name, '<', '>');
    matches = matches || ends_name(name, wanted);
    free(name);
    return matches;
}
