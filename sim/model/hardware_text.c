#include "model/hardware_text.h"

#include "base/number.h"

#include <assert.h>
#include <string.h>

enum { MAX_LISTED_KEYS = 24 };

// Whether `part` is what stands before one of the name's dots, or after one.
static bool is_part_of(const char *part, const char *name) {
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        if (text_is_word(name, (size_t)(dot - name), part) ||
            text_is_word(dot + 1, strlen(dot + 1), part))
            return true;
    return false;
}

// Lists the keys that begin or end with `part`, and says whether there were any.
static bool suggest_by_part(const char *part, const char *introduction, Error *error) {
    int listed = 0;
    for (size_t i = 0; i < hardware_key_count && listed < MAX_LISTED_KEYS; i++)
        if (is_part_of(part, hardware_keys[i].name))
            error_append(error, "%s%s", listed++ ? ", " : introduction, hardware_keys[i].name);
    return listed > 0;
}

const HardwareKey *hardware_find_key(const char *name, Error *error) {
    size_t length = strlen(name);
    for (size_t i = 0; i < hardware_key_count; i++)
        if (text_is_word(name, length, hardware_keys[i].name)) return &hardware_keys[i];

    error_set(error, "unknown config key '%.100s'", name);
    if (suggest_by_part(name, "; the full name may be ", error)) return NULL;
    Nearest nearest = nearest_start(name, length);
    for (size_t i = 0; i < hardware_key_count; i++) nearest_offer(&nearest, hardware_keys[i].name);
    const char *last_dot = strrchr(name, '.');
    if (nearest.best)
        error_suggest(error, &nearest);
    else if (!last_dot || !suggest_by_part(last_dot + 1, "; the full name may be ", error))
        error_append(error, "; `smsim list keys` shows them all");
    return NULL;
}

void hardware_set_fallbacks(Hardware *hardware) {
    memset(hardware, 0, sizeof *hardware);
    for (size_t i = 0; i < hardware_key_count; i++) {
        const HardwareKey *key = &hardware_keys[i];
        Error error;
        bool valid = !key->fallback || hardware_set(hardware, key, key->fallback, &error);
        assert(valid);
        (void)valid;
    }
}

static Figure format_number(const HardwareKey *key, int64_t value) {
    if (key->type == KEY_DECIMAL) return number_thousandths(value);
    return key->type == KEY_INTEGER ? number_plain(value) : number_suffixed(value);
}

void hardware_format_range(const HardwareKey *key, Text *out) {
    if (key->type == KEY_CHOICE) {
        for (size_t i = 0; key->choices[i]; i++)
            text_printf(out, "%s%s", i == 0 ? "" : ", ", key->choices[i]);
    } else if (key->type == KEY_TEXT) {
        text_add(out, "text");
    } else {
        text_printf(out, "%s%s to %s", key->type == KEY_SIZES ? "a list, each " : "",
                    format_number(key, key->lowest).text, format_number(key, key->highest).text);
    }
}

void hardware_format_help(const HardwareKey *key, Text *out) {
    text_add(out, key->help);
    if (key->unit[0]) text_printf(out, " [%s]", key->unit);
}

static bool set_number(int64_t *member, const HardwareKey *key, const char *value, Error *error) {
    bool decimal = key->type == KEY_DECIMAL;
    int64_t number = 0;
    if (!number_parse(value, decimal ? MILLI : 1, &number))
        return error_set(error, "%s takes %s, not '%.60s'%s", key->name,
                         decimal ? "a number with at most three decimals" : "a whole number", value,
                         number_hint(value));
    if (number < key->lowest || number > key->highest)
        return error_set(error, "%s must be from %s to %s, not %s", key->name,
                         format_number(key, key->lowest).text,
                         format_number(key, key->highest).text, value);
    *member = number;
    return true;
}

static bool set_choice(int64_t *member, const HardwareKey *key, const char *value, Error *error) {
    Nearest nearest = nearest_start(value, strlen(value));
    for (int64_t i = 0; key->choices[i]; i++) {
        nearest_offer(&nearest, key->choices[i]);
        if (!text_is_word(value, strlen(value), key->choices[i])) continue;
        *member = i;
        return true;
    }
    Text choices = {0};
    hardware_format_range(key, &choices);
    error_set(error, "%s is one of %s, not '%.60s'", key->name, text_string(&choices), value);
    text_free(&choices);
    return error_suggest(error, &nearest);
}

static bool set_text(char *member, const HardwareKey *key, const char *value, Error *error) {
    size_t length = strlen(value);
    if (length >= MAX_NAME_BYTES)
        return error_set(error, "%s has at most %d bytes", key->name, MAX_NAME_BYTES - 1);
    for (size_t at = 0; at < length;) {
        size_t step = utf8_character_length(value + at, length - at);
        if (step == 0 || (unsigned char)value[at] < ' ')
            return error_set(error, "%s must be one line of UTF-8 text", key->name);
        at += step;
    }
    memset(member, 0, MAX_NAME_BYTES);
    memcpy(member, value, length + 1);
    return true;
}

// sizes = "[" [size {"," size}] "]", and the brackets may be left out
static bool set_sizes(SizeList *member, const HardwareKey *key, const char *value, Error *error) {
    const char *at = value;
    const char *end = value + strlen(value);
    if (*at == '[' && end[-1] == ']') {
        at++;
        end--;
    }
    text_trim(&at, &end);
    SizeList list = {0};
    while (at < end) {
        if (list.count == MAX_LIST_ITEMS)
            return error_set(error, "%s has at most %d items", key->name, MAX_LIST_ITEMS);
        const char *comma = memchr(at, ',', (size_t)(end - at));
        const char *item_end = comma ? comma : end;
        text_trim(&at, &item_end);
        Text item = {0};
        text_add_bytes(&item, at, (size_t)(item_end - at));
        bool valid = set_number(&list.items[list.count++], key, item.data, error);
        text_free(&item);
        if (!valid) return false;
        at = comma ? comma + 1 : end;
    }
    *member = list;
    return true;
}

bool hardware_set(Hardware *hardware, const HardwareKey *key, const char *value, Error *error) {
    void *member = (char *)hardware + key->offset;
    if (value[0] == '\0') return error_set(error, "%s has no value", key->name);
    switch (key->type) {
    case KEY_CHOICE: return set_choice(member, key, value, error);
    case KEY_TEXT: return set_text(member, key, value, error);
    case KEY_SIZES: return set_sizes(member, key, value, error);
    default: return set_number(member, key, value, error);
    }
}

static void format_sizes(const SizeList *list, Text *out) {
    text_add(out, "[");
    for (int64_t i = 0; i < list->count; i++)
        text_printf(out, "%s%s", i ? ", " : "", number_suffixed(list->items[i]).text);
    text_add(out, "]");
}

void hardware_format(const Hardware *hardware, const HardwareKey *key, Text *out) {
    const void *member = (const char *)hardware + key->offset;
    switch (key->type) {
    case KEY_CHOICE: text_add(out, key->choices[*(const int64_t *)member]); break;
    case KEY_TEXT: text_add(out, member); break;
    case KEY_SIZES: format_sizes(member, out); break;
    default: text_add(out, format_number(key, *(const int64_t *)member).text);
    }
}
