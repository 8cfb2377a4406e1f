#include "config/document.h"

#include "support/files.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static Source source;
static Document document;

static void release(void) {
    document_free(&document);
}

TestSuite(document, .fini = release);

static const Node *parse(const char *text) {
    source = (Source){"a.yaml", text, strlen(text)};
    Error error;
    cr_assert(document_parse(&source, &document, &error), "%s", error.message);
    return document.root;
}

static void expect_refusal(const char *text, int line, const char *words) {
    source = (Source){"a.yaml", text, strlen(text)};
    Error error;
    cr_assert_not(document_parse(&source, &document, &error), "%.200s", text);
    expect_contains(error.message, words);
    cr_assert_eq(error.line, line, "line %d: %s", error.line, error.message);
}

static const char *repeated(const char *piece, int times) {
    Text text = {0};
    text_repeat(&text, piece, times);
    return keep_until_end(text.data, free);
}

Test(document, spans_are_bytes_of_the_source_as_it_was_saved) {
    const char *text =
        "\xef\xbb\xbftitle:\xc2\xa0\"caf\xc3\xa9\"\r\nvary:\r\n\tblock: [\xc3\xa9, 64]";
    const Node *root = parse(text);
    cr_assert_str_eq(node_find(root, "TITLE")->text, "caf\xc3\xa9");
    const Node *list = node_find(node_find(root, "vary"), "block");
    cr_assert_eq(list->kind, NODE_LIST);
    Span span = list->entries.items[1].value->span;
    cr_assert_eq(span.offset, strstr(text, "64") - text);
    cr_assert_eq(span.length, 2);
}

Test(document, an_empty_file_is_an_empty_map) {
    const Node *root = parse("# nothing\n---\n");
    cr_assert(root->kind == NODE_MAP && root->entries.count == 0);
}

Test(document, an_alias_is_the_node_of_its_anchor) {
    const Node *root = parse("a: &shape {x: 1}\nb: *shape\n");
    cr_assert_eq(node_find(root, "a"), node_find(root, "b"));
}

Test(document, faults_are_named_with_their_line) {
    expect_refusal("a: 1\nb: 2\na: 3\n", 3, "duplicate key 'a', first given on line 1");
    expect_refusal("a: 1\nb: [1, 2\nc: 3\n", 3, "invalid YAML");
    expect_refusal("a: 1\n---\nb: 2\n", 2, "second YAML document");
    expect_refusal("a: *b\n", 1, "no anchor '&b'");
    expect_refusal("a: &b [*b]\n", 1, "inside its own anchor");
    expect_refusal("[a]: 1\n", 1, "a key must be a name");
    expect_refusal("a: \"x\\0y\"\n", 1, "NUL");
    expect_refusal("a: 1\nb: \x1b[0m\n", 2, "control character");
    expect_refusal("a: \xe2\x80\x9c"
                   "8.9\xe2\x80\x9d\n",
                   1, "curly quote");
    expect_refusal("a: {b: 141,7}\n", 1, "decimals with a point");
    expect_refusal("a:\n  b: 1\n\tc: 2\n", 3, "both tabs and spaces");
}

Test(document, nesting_is_bounded_even_through_aliases) {
    parse(formatted("%s%s", repeated("[", MAX_YAML_DEPTH), repeated("]", MAX_YAML_DEPTH)));
    release();
    expect_refusal(repeated("[", 100000), 1, "limit of 32 levels");
    const char *open = repeated("[", 20);
    const char *close = repeated("]", 20);
    expect_refusal(formatted("a: &a %s%s\nb: %s*a%s\n", open, close, open, close), 2,
                   "limit of 32 levels");
}

Test(document, aliases_cannot_multiply_without_bound) {
    const char *text = "a0: &a0 [x]\n";
    for (int i = 1; i < 10; i++)
        text = formatted("%sa%d: &a%d [%s]\n", text, i, i, repeated(formatted("*a%d,", i - 1), 10));
    expect_refusal(text, 6, "limit of 200000 values");
    expect_refusal(repeated("- &a x\n", MAX_YAML_ANCHORS + 1), MAX_YAML_ANCHORS + 1,
                   "limit of 256 anchors");
}

Test(document, keys_are_checked_against_a_list) {
    static const char *const keys[] = {"title", "workload", NULL};
    static const char *const cases[][2] = {{"titel: x", "did you mean 'title'?"},
                                           {"colour: x", "the keys are title, workload"},
                                           {"title: x\nTitle: y", "duplicate key 'Title'"}};
    Error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(node_check_keys(&document, parse(cases[i][0]), keys, &error));
        expect_contains(error.message, cases[i][1]);
        release();
    }
    cr_assert(node_check_keys(&document, parse("Title: x\nworkload: y"), keys, &error));
}
