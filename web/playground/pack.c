// Prints the playground as one page: pack FRAME WASM WORKER LESSONS FILE...
// WASM is in base64, and LESSONS is what `smsim lesson --json` prints. The files are style sheets
// and modules, in order.
#include "base/version.h"
#include "config/config.h"
#include "model/hardware_text.h"
#include "view/html.h"

#include <stdio.h>
#include <stdlib.h>

enum { FRAME = 1, WASM, WORKER, LESSONS, FIRST_FILE };

static void require(bool done, const Error *error) {
    if (done) return;
    fprintf(stderr, "pack: %s\n", error->message);
    exit(1);
}

static void add_keys(Json *json) {
    json_begin_array(json, "keys");
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++) {
        double scale = key->type == KEY_DECIMAL ? MILLI : 1;
        json_begin_object(json, NULL);
        json_put_string(json, "name", key->name);
        json_put_string(json, "unit", key->unit);
        json_put_string(json, "help", key->help);
        if (key->type == KEY_CHOICE) {
            json_begin_array(json, "choices");
            for (const char *const *choice = key->choices; *choice; choice++)
                json_put_string(json, NULL, *choice);
            json_end_array(json);
        } else if (key->type != KEY_TEXT && key->type != KEY_SIZES) {
            json_begin_object(json, "range");
            json_put_real(json, "lowest", (double)key->lowest / scale);
            json_put_real(json, "highest", (double)key->highest / scale);
            json_put_bool(json, "whole", key->type != KEY_DECIMAL);
            json_end_object(json);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_config(const Source *file, Json *json) {
    Hardware hardware;
    Error error;
    require(config_load_input(&(Input){*file, true}, NULL, 0, &hardware, &error), &error);
    page_config_json(&hardware, builtin_name(CONFIG_SHELF, file).text, json);
}

static void add_built_in_files(Json *json) {
    json_put_string(json, "default_config", DEFAULT_CONFIG);
    json_begin_object(json, "configs");
    for (const Source *file = NULL; (file = builtin_next(CONFIG_SHELF, file));)
        add_config(file, json);
    json_end_object(json);
    json_begin_object(json, "traces");
    for (const Source *file = NULL; (file = builtin_next(TRACE_SHELF, file));)
        json_put_string(json, builtin_name(TRACE_SHELF, file).text, file->text);
    json_end_object(json);
}

static void add_data(const Input *inputs, Text *out) {
    Json json = {.out = out};
    json_begin_object(&json, NULL);
    json_put_string(&json, "version", SMSIM_VERSION);
    page_glossary_json(&json);
    add_keys(&json);
    add_built_in_files(&json);
    json_put_string(&json, "worker", inputs[WORKER].source.text);
    json_put_string(&json, "wasm", inputs[WASM].source.text);
    text_printf(out, ",\"course\":%s", inputs[LESSONS].source.text);
    json_end_object(&json);
}

int main(int argc, char **argv) {
    Error error;
    require(argc > FIRST_FILE || error_set(&error, "give FRAME WASM WORKER LESSONS FILE..."),
            &error);
    Input *inputs = NEW(Input, (size_t)argc);
    HtmlPage page = html_page_start();
    for (int i = FRAME; i < argc; i++) {
        require(input_read(argv[i], MAX_WORKLOAD_BYTES, &inputs[i], &error), &error);
        if (i >= FIRST_FILE) html_page_add(&page, &inputs[i].source);
    }
    add_data(inputs, &page.data);
    Text out = {0};
    html_page_finish(&page, &inputs[FRAME].source, &out);
    bool written = fputs(out.data, stdout) >= 0 && fflush(stdout) == 0;
    text_free(&out);
    for (int i = FRAME; i < argc; i++) input_free(&inputs[i]);
    free(inputs);
    return !written;
}
