#include "cli/console.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

static atomic_int stop_signal;
static atomic_int output_errno;
static double started, progress_drawn;
static bool progress_showing;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void note_signal(int number) {
    stop_signal = number;
}

// A second signal ends the program at once. One that the caller ignores stays ignored.
static void catch_once(int number) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN) return;
    action = (struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESETHAND};
    sigaction(number, &action, NULL);
}

void console_start(void) {
    started = now();
    catch_once(SIGINT);
    catch_once(SIGTERM);
    catch_once(SIGHUP);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool console_stopping(void) {
    return stop_signal || output_errno;
}

static void erase_progress(void) {
    if (progress_showing) fputs("\r\033[K", stderr);
    progress_showing = false;
}

int console_finish(Status status) {
    erase_progress();
    if (fflush(stdout) != 0 && !output_errno) output_errno = errno;
    int number = output_errno == EPIPE ? SIGPIPE : stop_signal;
    if (number) {
        signal(number, SIG_DFL);
        raise(number);
        return 128 + number;
    }
    if (!output_errno) return (int)status;
    fprintf(stderr, "smsim: error: cannot write to standard output: %s\n", strerror(output_errno));
    return STATUS_BAD_INPUT;
}

void console_print(Text *text) {
    erase_progress();
    if (!output_errno &&
        (fwrite(text_string(text), 1, text->length, stdout) < text->length || fflush(stdout) != 0))
        output_errno = errno;
    text_free(text);
}

void console_tell(Text *text) {
    erase_progress();
    fputs(text_string(text), stderr);
    text_free(text);
}

Status console_fail(const Error *error) {
    Text text = {0};
    if (!console_stopping()) error_render(error, &text);
    console_tell(&text);
    return STATUS_BAD_INPUT;
}

void console_warn(const char *file, const char *lines) {
    Text text = {0};
    for (const char *line = lines; line && *line;) {
        size_t length = strcspn(line, "\n");
        text_add_printable(&text, file, strlen(file));
        text_add(&text, ": warning: ");
        text_add_printable(&text, line, length);
        text_add(&text, "\n");
        line += length + (line[length] == '\n');
    }
    console_tell(&text);
}

bool console_shows_progress(void) {
    return progress_showing;
}

double console_seconds(void) {
    return now() - started;
}

static int terminal_width(int descriptor, int otherwise) {
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : otherwise;
}

int console_width(void) {
    return terminal_width(STDOUT_FILENO, 100);
}

bool console_progress_due(void) {
    double seconds = console_seconds();
    if (seconds < 1 || seconds - progress_drawn < 0.2) return false;
    progress_drawn = seconds;
    return isatty(STDERR_FILENO);
}

void console_progress(const char *format, ...) {
    Text raw = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&raw, format, arguments);
    va_end(arguments);

    // A line that wraps could not be erased.
    size_t length = (size_t)terminal_width(STDERR_FILENO, 80) - 1;
    if (length > raw.length) length = raw.length;
    while (length > 0 && utf8_continues(raw.data[length])) length--;
    Text line = {0};
    text_add_printable(&line, raw.data, length);
    fprintf(stderr, "\r%s\033[K", line.data);
    progress_showing = true;
    text_free(&line);
    text_free(&raw);
}

bool console_goes_on(void *unused) {
    (void)unused;
    return !console_stopping();
}
