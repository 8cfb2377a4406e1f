// A JSON writer that builds text. It places commas and escapes strings; the caller nests properly.
#pragma once
#include "base/text.h"

// Start from (Json){&text}, or add `.indented_levels`.
typedef struct Json {
    Text *out;
    int indented_levels; // members of objects and arrays nested deeper than this share a line
    int depth;
    bool has_member; // the innermost open object or array has one already
} Json;

// `key` is NULL at the top level and within an array.
void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);

void json_put_integer(Json *json, const char *key, int64_t value);
void json_put_real(Json *json, const char *key, double value); // null unless finite
void json_put_bool(Json *json, const char *key, bool value);
void json_put_null(Json *json, const char *key);

// Bytes that are not UTF-8 become U+FFFD. `<` is escaped, so the text is safe within a <script>.
void json_put_string(Json *json, const char *key, const char *string);
void json_put_bytes(Json *json, const char *key, const char *bytes, size_t length);

// A point to go back to, within the object or array that is open there.
typedef struct JsonMark {
    size_t length;
    bool has_member;
} JsonMark;

JsonMark json_mark(const Json *json);
size_t json_bytes_since(const Json *json, JsonMark mark);
void json_rewind(Json *json, JsonMark mark);
