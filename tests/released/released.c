// What each release offered still works. record.py made the archives, which must never change.
#include "support/files.h"
#include "support/run.h"
#include "support/sql.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <string.h>

enum { SHARES = 4 }; // of a release's commands, which run side by side

typedef struct Share {
    char version[16];
    size_t number;
} Share;

static void unpack(const char *version) {
    expect_success(run_shell(formatted(
        "tar -xzf tests/released/%s.tar.gz -C '%s' && ln -s \"$(realpath \"$SMSIM\")\" '%s'",
        version, scratch_path(""), scratch_path("smsim"))));
}

static Outcome run_there(const char *command) {
    return run_shell(formatted("cd '%s' && PATH=$PWD:$PATH && %s", scratch_path(""), command));
}

// `member` is a path with the kind of its value, such as |runs|*|cycles=number.
static bool has_member(const json_t *value, const char *member) {
    if (*member == '=')
        return strcmp(member + 1, json_is_string(value)    ? "string"
                                  : json_is_boolean(value) ? "boolean"
                                  : json_is_number(value)  ? "number"
                                                           : "other") == 0;
    size_t length = strcspn(member + 1, "|=");
    const char *rest = member + 1 + length;
    if (member[1] != '*') return has_member(json_object_getn(value, member + 1, length), rest);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (has_member(json_array_get(value, i), rest)) return true;
    return false;
}

static void expect_as_recorded(const json_t *record) {
    const char *command = json_string_value(json_object_get(record, "command"));
    Outcome outcome = run_there(command);
    cr_expect_eq(outcome.status, json_integer_value(json_object_get(record, "status")),
                 "`%s` ended with %d:\n%.1000s", command, outcome.status, outcome.err);
    const json_t *members = json_object_get(record, "members"),
                 *columns = json_object_get(record, "columns");
    for (size_t i = 0; i < json_array_size(members); i++) {
        const char *member = json_string_value(json_array_get(members, i));
        cr_expect(has_member(outcome.json, member), "`%s` lacks %s", command, member);
    }
    const char *header = formatted(",%.*s,", (int)strcspn(outcome.out, "\r\n"), outcome.out);
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *column = json_string_value(json_array_get(columns, i));
        cr_expect(strstr(header, formatted(",%s,", column)), "`%s` lacks the column %s", command,
                  column);
    }
}

ParameterizedTestParameters(released, each_command_keeps_its_status_and_its_names) {
    static Share shares[] = {{"0.1.1", 0}, {"0.1.1", 1}, {"0.1.1", 2}, {"0.1.1", 3}};
    return cr_make_param_array(Share, shares, sizeof shares / sizeof *shares);
}

ParameterizedTest(Share *share, released, each_command_keeps_its_status_and_its_names) {
    unpack(share->version);
    const json_t *records = keep_json(json_load_file(scratch_path("recorded.json"), 0, NULL));
    cr_assert_gt(json_array_size(records), SHARES);
    for (size_t i = share->number; i < json_array_size(records); i += SHARES)
        expect_as_recorded(json_array_get(records, i));
}

// Every column of every row of the view, in a file that was written to and in one merged from it.
static void expect_rows_kept(const char *file, const char *view) {
    const char *original = scratch_path("untouched.db");
    const char *columns = query(
        original,
        formatted("SELECT group_concat('[' || name || ']') FROM pragma_table_info('%s')", view));
    const char *common = formatted("ATTACH '%s' AS now; SELECT count(*) FROM (SELECT %s FROM "
                                   "main.%s INTERSECT SELECT %s FROM now.%s)",
                                   scratch_path(file), columns, view, columns, view);
    cr_expect_eq(query_count(original, common), 17, "%s of %s", view, file);
}

Test(released, a_database_of_0_1_1_keeps_every_value) {
    unpack("0.1.1");
    expect_success(run_there("cp released.db untouched.db && smsim merge --db merged.db "
                             "released.db && smsim --db released.db suite/adam"));
    expect_rows_kept("released.db", "runs");
    expect_rows_kept("released.db", "inputs");
    expect_rows_kept("merged.db", "runs");
    expect_rows_kept("merged.db", "inputs");
}
