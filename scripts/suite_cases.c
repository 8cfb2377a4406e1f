// Writes the suite's launches as a set for workloads/silicon/measure.py, with their data:
//   suite_cases SMS FOLDER >FOLDER/cases.csv
#include "base/number.h"
#include "job/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool print_argument(const Argument *argument, const char *path, Error *error) {
    printf(" %s%s", argument->file_bytes ? "file:" : "",
           argument->file_bytes ? path : argument->text);
    if (!argument->file_bytes) return true;
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(argument->file_bytes, argument->file_length, 1, file) == 1;
    return (file && fclose(file) == 0 && written) || error_set(error, "cannot write %s", path);
}

static void print_size(Dim3 size) {
    printf("\"%" PRId64 ",%" PRId64 ",%" PRId64 "\",", size.x, size.y, size.z);
}

static bool print_case(const char *member, int64_t sms, const char *folder, Error *error) {
    const char *name = strchr(member, '/') + 1;
    SuiteLaunch launch;
    bool done = suite_launch(suite_source(member), sms, &launch, error);
    printf("%s,suite,%s,%s,", name, name, name);
    print_size(launch.options.grid);
    print_size(launch.options.block);
    printf("0,");
    for (size_t i = 0; done && i < launch.arguments.count; i++) {
        Text path = {0};
        text_printf(&path, "%s/%s-%zu.bin", folder, name, i + 1);
        done = print_argument(&launch.arguments.items[i], path.data, error);
        text_free(&path);
    }
    printf(",,\n");
    suite_launch_free(&launch);
    return done;
}

int main(int argc, char **argv) {
    int64_t sms = 0;
    Error error;
    bool done = (argc == 3 && number_parse(argv[1], 1, &sms) && sms > 0) ||
                error_set(&error, "usage: suite_cases SMS FOLDER");
    if (done) printf("id,family,module,kernel,grid,block,smem,args,twin,defines\n");
    SuiteName *members = suite_members();
    for (const SuiteName *member = members; done && member->text[0]; member++)
        done = print_case(member->text, sms, argv[2], &error);
    free(members);
    if (!done) (void)fprintf(stderr, "%s\n", error.message);
    return !done;
}
