#include "view/json.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

static void add_string(Text *out, const char *bytes, size_t length) {
    text_add(out, "\"");
    for (size_t at = 0; at < length;) {
        size_t size = utf8_character_length(bytes + at, length - at);
        unsigned char c = (unsigned char)bytes[at];
        if (size == 0)
            text_add(out, "\\ufffd");
        else if (c == '"' || c == '\\')
            text_printf(out, "\\%c", c);
        else if (c == '\n')
            text_add(out, "\\n");
        else if (c < ' ' || c == '<' || c == 0x7f)
            text_printf(out, "\\u%04x", c);
        else
            text_add_bytes(out, bytes + at, size);
        at += size ? size : 1;
    }
    text_add(out, "\"");
}

static void new_line(const Json *json, int depth) {
    text_add(json->out, "\n");
    text_repeat(json->out, "  ", depth);
}

static void begin_member(Json *json, const char *key) {
    const char *space = json->indented_levels > 0 ? " " : "";
    bool own_line = json->depth > 0 && json->depth <= json->indented_levels;
    if (json->has_member) text_add(json->out, own_line || !space[0] ? "," : ", ");
    if (own_line) new_line(json, json->depth);
    json->has_member = true;
    if (!key) return;
    add_string(json->out, key, strlen(key));
    text_printf(json->out, ":%s", space);
}

static void begin(Json *json, const char *key, const char *bracket) {
    begin_member(json, key);
    text_add(json->out, bracket);
    json->depth++;
    json->has_member = false;
}

static void end(Json *json, const char *bracket) {
    if (json->has_member && json->depth <= json->indented_levels) new_line(json, json->depth - 1);
    text_add(json->out, bracket);
    json->depth--;
    json->has_member = true;
}

void json_begin_object(Json *json, const char *key) {
    begin(json, key, "{");
}

void json_end_object(Json *json) {
    end(json, "}");
}

void json_begin_array(Json *json, const char *key) {
    begin(json, key, "[");
}

void json_end_array(Json *json) {
    end(json, "]");
}

// Without printf, which is slow in WebAssembly, where a timeline is mostly integers.
void json_put_integer(Json *json, const char *key, int64_t value) {
    char digits[20], *const end = digits + sizeof digits, *first = end;
    for (uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value; rest || first == end;
         rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (value < 0) *--first = '-';
    begin_member(json, key);
    text_add_bytes(json->out, first, (size_t)(end - first));
}

void json_put_real(Json *json, const char *key, double value) {
    begin_member(json, key);
    text_add(json->out, isfinite(value) ? number_real(value).text : "null");
}

void json_put_bool(Json *json, const char *key, bool value) {
    begin_member(json, key);
    text_add(json->out, value ? "true" : "false");
}

void json_put_null(Json *json, const char *key) {
    begin_member(json, key);
    text_add(json->out, "null");
}

void json_put_bytes(Json *json, const char *key, const char *bytes, size_t length) {
    begin_member(json, key);
    add_string(json->out, bytes, length);
}

void json_put_string(Json *json, const char *key, const char *string) {
    json_put_bytes(json, key, string, strlen(string));
}

JsonMark json_mark(const Json *json) {
    return (JsonMark){json->out->length, json->has_member};
}

size_t json_bytes_since(const Json *json, JsonMark mark) {
    return json->out->length - mark.length;
}

void json_rewind(Json *json, JsonMark mark) {
    json->out->length = mark.length;
    json->out->data[mark.length] = '\0';
    json->has_member = mark.has_member;
}
