// Every kind of file, saved in every way that people save it.
#include "base/alloc.h"
#include "robust/rig.h"

#include <string.h>

typedef struct Kind {
    const char *name, *command; // which reads "$F"
    const char *text, *path;    // one or the other
} Kind;

static const Kind trace = {"k.trace", "smsim --config toy --json - <\"$F\"",
                           .text = "# A copy\nparam n = 3 # loads\nblock 64\nrepeat n {\n"
                                   "  ldg x, dram\n  ffma x, x, 1.5\n}\n"};
static const Kind config = {"gpu.yaml", "smsim show --resolved --config \"$F\"",
                            .text = "extends: ada\ngpu:\n  compute_capability: 8.6\ndram:\n"
                                    "  bandwidth_gbs: 141.7\n  latency: 1200 # far\n"
                                    "shared:\n  carveouts: [0, 16384, 100K]\n"};
static const Kind study = {"study.yaml", "smsim sweep --threads 1 --csv \"$F\"",
                           .text = "workload: chain\nconfig: toy\nset: {count: 16}\nvary:\n"
                                   "  block: [32, 64]\n  ilp:\n    - 1\n    - 2\n"};
static const Kind lesson = {
    "lesson.yaml", "smsim lesson --json \"$F\"",
    .text = "title: T\nconfig: toy\ntrace: lesson1\ntext: A\nprediction: B\ncolumns: [cycles]\n"
            "runs:\n  slow: {set: {pipes.fp32.latency: 8}}\nexplanation: It takes {slow.cycles}.\n"
            "exercise:\n  text: C\n  expect: [cycles==120]\n"};
static const Kind listing = {
    "k.sass",
    "smsim --config h100 --json --grid 1 --block 32 --arg zeros:1K --arg i32:32 - <\"$F\"",
    .path = "workloads/silicon/sass/square.sass"};
static const Kind ptxas_log = {"build.log", "smsim occupancy --json --block 128 \"$F\"",
                               .path = "tests/cli/data/ptxas-13.log"};

static const char *text_of(const Kind *kind) {
    return kind->text ? kind->text : read_file(kind->path);
}

static const char *command_for(const Kind *kind, const char *name, const char *text) {
    scratch_file(name, text);
    return formatted("F='%s'; %s", name, kind->command);
}

static const char *result_of(const Kind *kind, const char *text) {
    return output_of(command_for(kind, kind->name, text));
}

static void expect_any_saving_to_read_alike(const Kind *kind) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},  {"\n", "\r"},    {"\n", "\r\r\n"},   {"\n", "  \n"},
        {"\n", "\n\n"},  {"  ", "\t"},    {" ", "\u00a0"},    {" ", "\u202f"},
        {" ", "\u2009"}, {" ", "\u3000"}, {"\n", "\u200b\n"}, {"\n", "\n\ufeff"}};
    const char *text = text_of(kind), *clean = result_of(kind, text);
    cr_assert_gt(strlen(clean), 200);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        cr_expect(!strcmp(result_of(kind, replaced(text, changes[i][0], changes[i][1])), clean),
                  "%s differs after change %zu", kind->name, i);
    cr_expect_str_eq(result_of(kind, formatted("\ufeff%.*s", (int)strlen(text) - 1, text)), clean);
    const char *const names[] = {formatted("Ruë (copy 2) %s", kind->name),
                                 formatted("%s.txt", kind->name)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_expect_str_eq(output_of(command_for(kind, names[i], text)), clean);

    const char *command = command_for(kind, kind->name, text);
    expect_refusal(formatted("iconv -f UTF-8 -t UTF-16 %s >wide; mv wide %s; %s", kind->name,
                             kind->name, command),
                   1, "UTF-16");
    expect_refusal(command_for(kind, kind->name, "PK\3\4"), 1, "an office document");
    expect_refusal(command_for(kind, kind->name, "{\\rtf1\\ansi nop}"), 1, "RTF");
    expect_refusal(command_for(kind, kind->name, "\177ELF\2\1"), 1, "binary");
}

Test(saved, a_trace) {
    expect_any_saving_to_read_alike(&trace);
}

Test(saved, a_config) {
    expect_any_saving_to_read_alike(&config);
}

Test(saved, a_study) {
    expect_any_saving_to_read_alike(&study);
}

Test(saved, a_lesson) {
    expect_any_saving_to_read_alike(&lesson);
}

Test(saved, a_listing) {
    expect_any_saving_to_read_alike(&listing);
}

Test(saved, a_ptxas_log) {
    expect_any_saving_to_read_alike(&ptxas_log);
}

typedef struct Edit {
    const Kind *kind;
    const char *old, *new;
    const char *cause; // NULL if the result is the clean one
} Edit;

static const Edit edits[] = {
    {&trace, "\n", "\v", NULL},
    {&trace, "\n", "\u2028", NULL},
    {&trace, "ldg x, dram", "LDG x, DRAM", NULL},
    {&trace, "= 3", "= \u201e3\u201c", "a curly quote"},
    {&trace, "= 3", "= 4 \u2011 1", "a typographic dash"},
    {&trace, "= 3", "= 3,5", "a number has no comma"},
    {&trace, "= 3", "= 3 \u2260 1", "type '!='"},
    {&trace, "block 64", "block 64; block 32", "already declared"},
    {&trace, "ldg", "\033[32mldg", "colour code"},
    {&trace, "repeat", "re\u00adpeat", "soft hyphen"},
    {&trace, "loads", "charg\xe9s", "save the file as UTF-8"},
    {&config, "1200", "\"1200\"", NULL},
    {&config, "latency", "LATENCY", NULL},
    {&config, "\n", "\v", NULL},
    {&config, "1200", "\u201c1200\u201d", "curly quote"},
    {&config, "1200", "1.200", "thousands without a point"},
    {&config, "1200", "\uff11\uff12", "full-width"},
    {&config, "141.7", "141,7", "decimals with a point"},
    {&config, "8.6", "8,6", "gpu.yaml:3:23: error: gpu.compute_capability is written with a point"},
    {&config, "8.6", "86", "as in 8.9"},
    {&config, "16384", "16,384", "only some of this list's commas"},
    {&config, "  latency: 1200", "  \u200blatency: \u200bx", "gpu.yaml:6:13:"},
    {&config, "shared:", "dram:", "duplicate key 'dram'"},
    {&config, "extends", "```yaml\nextends", "Markdown"},
    {&config, "ada", "base\\ada.yaml", "folders are separated by /"},
    {&study, "16", "'16'", NULL},
    {&study, "32, 64", "32,64", NULL},
    {&study, "vary", "VARY", NULL},
    {&study, "- ", "\u2013 ", "a typographic dash"},
    {&study, "16", "1,6", "decimals with a point"},
    {&study, "32, 64", "32,5, 64", "decimals with a point"},
    {&study, "ilp", "block", "duplicate key 'block'"},
    {&lesson, "8", "\"8\"", NULL},
    {&lesson, "8", "8,5", "decimals with a point"},
    {&lesson, "text: A", "text: A\nText: A", "duplicate key"},
    {&listing, "SHARED:0", "SHARED:8,192", "stdin:6:3: error: expected whole numbers"},
    {&listing, "REG:8", "REG:1 28", "without separators"},
    {&listing, "Function", "function", "letter case"},
    {&ptxas_log, "'plain'", "\u2018plain\u2019", NULL},
    {&ptxas_log, "bytes smem", "BYTES SMEM", NULL},
    {&ptxas_log, "gmem\n", "gmem\nk.cu(3): warning: unused\n  __global__ void plain(int n) {\n",
     NULL},
    {&ptxas_log, "8192", "8 192", "without separators"},
};

Test(saved, an_edit_changes_nothing_or_has_its_cause_named) {
    for (const Edit *edit = edits; edit < edits + COUNT_OF(edits); edit++) {
        const Kind *kind = edit->kind;
        cr_assert(strstr(text_of(kind), edit->old), "no '%s' in %s", edit->old, kind->name);
        const char *text = replaced(text_of(kind), edit->old, edit->new);
        if (edit->cause)
            expect_refusal(command_for(kind, kind->name, text), 1, edit->cause);
        else
            cr_expect(!strcmp(result_of(kind, text), result_of(kind, text_of(kind))),
                      "%s differs with '%s'", kind->name, edit->new);
    }
}

Test(saved, an_extension_that_windows_hides_is_pointed_out) {
    scratch_file("mine.trace.txt", "nop");
    expect_refusal("smsim mine.trace", 1, "saved as 'mine.trace.txt'");
}
