#include "cli/submissions.h"

#include "cli/console.h"
#include "job/suite.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_name(Submissions *found, const char *name) {
    *LIST_PUSH(found->names) = alloc_string(name, strlen(name));
}

// Also copy.trace.txt, as editors on Windows save it.
static bool named_as_workload(const char *name) {
    const char *end = name + strlen(name);
    if (end - name > 4 && text_is_word(end - 4, 4, ".txt")) end -= 4;
    return text_has_extension(name, ".launch") ||
           (end - name > 6 && text_is_word(end - 6, 6, ".trace")) ||
           (end - name > 5 && text_is_word(end - 5, 5, ".sass"));
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void visit(FTS *tree, FTSENT *entry, Submissions *found) {
    const char *name = entry->fts_name;
    if (entry->fts_level > 0 && (name[0] == '.' || strcmp(name, "__MACOSX") == 0)) {
        fts_set(tree, entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_DNR ||
               (found->takes_all && entry->fts_info != FTS_D && entry->fts_info != FTS_DP) ||
               (entry->fts_info == FTS_F && named_as_workload(name))) {
        add_name(found, entry->fts_path); // a folder that cannot be read gets a row that says so
    } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
        const char *warning = entry->fts_info == FTS_F
                                  ? "passed over: it is not a .trace or .sass file"
                                  : "passed over: it is not a plain file";
        console_warn(entry->fts_path, warning);
        text_add_printable(&found->warnings, entry->fts_path, strlen(entry->fts_path));
        text_printf(&found->warnings, ": %s\n", warning);
    }
}

// Links are not followed, so that a submission cannot stand for another file.
static void walk(const char *folder, Submissions *found) {
    char *roots[] = {alloc_string(folder, strlen(folder)), NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) visit(tree, entry, found);
    if (tree) fts_close(tree);
    free(roots[0]);
}

static bool add_folder(const char *folder, Submissions *found, Error *error) {
    size_t before = found->names.count;
    walk(folder, found);
    found->from_folder = true;
    return found->names.count > before ||
           error_set(error, "the folder '%.400s' has no .trace or .sass file", folder);
}

static void add_suite(Submissions *found) {
    SuiteName *members = suite_members();
    for (const SuiteName *member = members; member->text[0]; member++)
        add_name(found, member->text);
    free(members);
}

void submissions_find_all(const char *const *operands, size_t count, Submissions *found) {
    *found = (Submissions){.takes_all = true};
    for (size_t i = 0; i < count; i++) walk(operands[i], found);
}

bool submissions_find(const Words *operands, Submissions *found, Error *error) {
    *found = (Submissions){0};
    for (size_t i = 0; i < operands->count; i++) {
        const char *name = operands->items[i];
        struct stat status;
        if (suite_is_named(name, NULL))
            add_suite(found);
        else if (stat(name, &status) != 0 || !S_ISDIR(status.st_mode) ||
                 builtin_find(TRACE_SHELF, name))
            add_name(found, name);
        else if (!add_folder(name, found, error))
            return false;
    }
    return true;
}

void submissions_free(Submissions *found) {
    for (size_t i = 0; i < found->names.count; i++) free(found->names.items[i]);
    free(found->names.items);
    text_free(&found->warnings);
}
