#include <criterion/criterion.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/output_file.h"
#include "support/files.h"
#include "view/markup.h"

static bool write_words(const char *path, const char *words, Error *error) {
    Text text = {0};
    text_add(&text, words);
    bool written = output_file_check(path, NULL, 0, error) && output_file_write(path, &text, error);
    text_free(&text);
    return written;
}

Test(output, markup_keeps_text_as_text) {
    Text out = {0};
    markup_add(&out, "</script> & \"é\" 'x'\x01\xff\xef\xbf\xbf\n");
    cr_expect_str_eq(out.data, "&lt;/script&gt; &amp; &quot;é&quot; &#39;x&#39;���\n");
    text_free(&out);
}

Test(output, a_file_is_replaced_through_its_link_and_keeps_its_mode) {
    const char *path = scratch_file("old.json", "old"), *link = scratch_path("link.json");
    cr_assert(chmod(path, 0640) == 0 && symlink(path, link) == 0);
    Error error;
    cr_assert(write_words(link, "new", &error), "%s", error.message);
    cr_expect_str_eq(read_file(path), "new");
    struct stat status;
    cr_expect(stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
}

Test(output, an_input_is_never_replaced) {
    const char *path = scratch_file("kernel.txt", "nop"), *other = scratch_path("other.json");
    cr_assert(link(path, other) == 0);
    Error error;
    cr_expect_not(output_file_check(other, &path, 1, &error));
    expect_contains(error.message, "is an input");
    cr_expect_not(write_words(scratch_file("base.YAML", "a: 1"), "new", &error));
    expect_contains(error.message, "has the extension of an input");
}

Test(output, a_path_that_cannot_be_written_is_refused_before_the_work) {
    Error error;
    cr_expect_not(output_file_check(scratch_path("missing/out.json"), NULL, 0, &error));
    expect_contains(error.message, "No such file or directory");
    cr_expect_not(output_file_check(scratch_path("."), NULL, 0, &error));
    expect_contains(error.message, "Is a directory");
    cr_expect_not(output_file_check("-", NULL, 0, &error));
}

Test(output, a_failed_write_leaves_the_old_file_and_no_other) {
    const char *path = scratch_file("out.json", "old");
    struct rlimit before;
    cr_assert(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    Error error;
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool written = write_words(path, "more than four bytes", &error);
    setrlimit(RLIMIT_FSIZE, &before);
    cr_expect_not(written);
    cr_expect_str_eq(read_file(path), "old");
    glob_t found;
    cr_expect(glob(scratch_path("*"), 0, NULL, &found) == 0 && found.gl_pathc == 1);
    globfree(&found);
}
