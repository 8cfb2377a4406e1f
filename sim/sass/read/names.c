#include "sass/read/names.h"

#include "base/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#ifndef __wasm__
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { MAX_SIGNATURE_BYTES = 1 << 20, TRIAL_MICROSECONDS = 20000 };

// From the C++ ABI library, which has no C header.
char *demangle(const char *symbol, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

// A reference to an earlier part, such as S1_ or T_, can double a name. A pack expansion repeats
// its pattern for each item of a pack.
static bool may_explode(const char *mangled) {
    double length = (double)strlen(mangled), most = length;
    for (const char *at = mangled + 2; *at && most <= MAX_SIGNATURE_BYTES; at++) {
        unsigned char before = (unsigned char)at[-1];
        if (*at == '_' && (isupper(before) || isdigit(before))) most *= 2;
        if (*at == 'p' && (before == 'D' || before == 's')) most *= length;
    }
    return most > MAX_SIGNATURE_BYTES;
}

// The demangler has no limits and cannot be interrupted, and 200 bytes can keep it busy for hours.
// So a child process tries first. A page needs none, since it can stop its worker.
static bool passes_trial(const char *mangled) {
#ifdef __wasm__
    (void)mangled;
    return true;
#else
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = TRIAL_MICROSECONDS},
                  NULL);
        const char *signature = demangle(mangled, NULL, NULL, &status);
        _exit(!signature || strlen(signature) > MAX_SIGNATURE_BYTES);
    }
    if (child < 0) return false;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return false;
    return status == 0;
#endif
}

char *name_signature(Cursor symbol) {
    char *mangled = alloc_string(symbol.at, cursor_length(symbol));
    int status = 0;
    bool readable = !strncmp(mangled, "_Z", 2) && (!may_explode(mangled) || passes_trial(mangled));
    char *signature = readable ? demangle(mangled, NULL, NULL, &status) : NULL;
    if (!signature) return mangled;
    free(mangled);
    return signature;
}

void name_drop_list(char *name, char open, char close) {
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
    name_drop_list(name, '(', ')');
    size_t skipped = strlen(result_type);
    if (!strncmp(name, result_type, skipped))
        memmove(name, name + skipped, strlen(name + skipped) + 1);
    return name;
}
