#include "config/config.h"

#include "base/alloc.h"
#include "model/hardware_text.h"
#include "support/files.h"
#include "support/hardware.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *resolved(Hardware hardware) {
    Text text = {0};
    config_format(&hardware, true, &text);
    return keep_until_end(text.data, free);
}

static Error refusal_of(const char *name) {
    Hardware hardware;
    Error error;
    cr_assert_not(config_load(name, NULL, 0, &hardware, &error));
    return error;
}

static void expect_refusal(const char *text, int line, const char *words) {
    Error error = refusal_of(scratch_file("bad.yaml", text));
    expect_contains(error.message, words);
    cr_assert_eq(error.line, line, "line %d: %s", error.line, error.message);
}

Test(config, every_builtin_loads_and_reads_back_from_its_resolved_form) {
    int count = 0;
    for (const Source *file = NULL; (file = builtin_next(CONFIG_SHELF, file)); count++) {
        Hardware first = LOAD_HARDWARE(builtin_name(CONFIG_SHELF, file).text);
        Hardware again = LOAD_HARDWARE(scratch_file("again.yaml", resolved(first)));
        cr_assert_arr_eq(&first, &again, sizeof first, "%s", file->name);
    }
    cr_assert_geq(count, 12);
}

Test(config, a_name_with_quotes_reads_back) {
    Hardware first = LOAD_HARDWARE("toy", "gpu.name=a \"b\": #c \\");
    cr_assert_str_eq(LOAD_HARDWARE(scratch_file("again.yaml", resolved(first))).gpu.name,
                     "a \"b\": #c \\");
}

Test(config, a_file_overrides_its_base_and_a_setting_overrides_both) {
    mkdir(scratch_path("d\xc3\xa9j\xc3\xa0 vu"), 0700);
    scratch_file("base.yaml", "extends: toy\nsm: {max_blocks: 3, max_warps: 12}\n");
    const char *path =
        scratch_file("d\xc3\xa9j\xc3\xa0 vu/mine.yaml",
                     "sm.max_blocks: 5\ndram: {latency: 300}\nextends: ../base.yaml\n");
    Hardware hardware = LOAD_HARDWARE(path, "dram.latency=400");
    cr_assert_eq(hardware.sm.max_warps, 12);
    cr_assert_eq(hardware.sm.max_blocks, 5);
    cr_assert_eq(hardware.dram.latency, 400);
    cr_assert_eq(hardware.gpu.clock_mhz, 1000);
}

Test(config, a_file_wins_over_a_builtin_of_its_name_but_not_within_builtins) {
    scratch_file("ada", "extends: toy\n");
    mkdir(scratch_path("h100"), 0700);
    cr_assert_eq(chdir(scratch_path("")), 0);
    cr_assert_eq(LOAD_HARDWARE("ada").gpu.sm_count, 1);
    cr_assert_eq(LOAD_HARDWARE("ada.yaml").gpu.sm_count, 128);
    cr_assert_eq(LOAD_HARDWARE("l40").sm.smsps, 4);
    cr_assert_eq(LOAD_HARDWARE("h100").gpu.sm_count, 132);
}

Test(config, files_as_people_save_them_give_the_same_gpu) {
    static const char *const spellings[] = {
        "\xef\xbb\xbf"
        "extends: toy\r\nsm:\r\n  shared_bytes: 8K\r\nscheduler:\r\n  policy: gto",
        "extends:\ttoy\nsm:\n\tshared_bytes:\t8192\t# half\nscheduler:\n\tpolicy: gto\n",
        "EXTENDS: TOY.YAML\nSM: {SHARED_BYTES: 8KB}\nScheduler.Policy: GTO\n",
        "extends:\xc2\xa0toy\nsm:\n\xc2\xa0\xc2\xa0shared_bytes: 8\xc2\xa0KiB\nscheduler: {policy: "
        "'gto'}\n",
        "{\"extends\": \"toy\", \"sm\": {\"shared_bytes\": \"8192.0\"}, \"scheduler.policy\": "
        "\"gto\"}",
        "---\nextends: toy\rdram:\r#  latency: 1\rsm.shared_bytes: 0x2000\rscheduler.policy: "
        "gto\r...\n",
    };
    const char *expected =
        resolved(LOAD_HARDWARE("toy", "sm.shared_bytes=8K", "scheduler.policy=gto"));
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        cr_assert_str_eq(resolved(LOAD_HARDWARE(scratch_file("a.yaml", spellings[i]))), expected,
                         "%zu", i);
}

Test(config, an_unknown_key_gets_its_place_and_the_nearest_name) {
    expect_refusal("extends: toy\nsm:\n  max_warp: 8\n", 3, "did you mean 'sm.max_warps'?");
    expect_refusal("extends: toy\ndarm:\n  latency: 8\n", 3, "did you mean 'dram.latency'?");
    expect_refusal("extends: toy\nmax_blocks: 8\n", 2, "the full name may be sm.max_blocks");
    expect_refusal("extend: toy\n", 1, "did you mean 'extends'?");
    expect_refusal("extends: toy\nsm: {max_warps:8}\n", 2, "a colon and a space");
    expect_refusal("extends: toy\ncolour: red\n", 2, "smsim list keys");
}

Test(config, a_bad_value_gets_its_place_and_cause) {
    expect_refusal("extends: toy\nsm.max_warps: 12abc\n", 2, "takes a whole number, not '12abc'");
    expect_refusal("extends: toy\nsm.max_warps: 0\n", 2, "must be from 1 to");
    expect_refusal("extends: toy\nsm.max_warps:\n", 2, "has no value");
    expect_refusal("extends: toy\nsm.max_warps: [8]\n", 2, "must be a single value");
    expect_refusal("extends: toy\nsm: 8\n", 2, "sm must be a map");
    expect_refusal("extends: toy\ndram.bandwidth_gbs: 141,7\n", 2, "decimals with a point");
    expect_refusal("extends: toy\nscheduler.policy: gt0\n", 2, "did you mean 'gto'?");
    expect_refusal("extends: toy\nshared.carveouts: [8K, [1]]\n", 2, "must be one size");
    expect_refusal("extends: toy\nshared.carveouts: [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17]", 2,
                   "at most 16 items");
    expect_refusal(formatted("extends: toy\ngpu.name: %064d\n", 0), 2, "at most 63 bytes");
    expect_refusal("extends: toy\ngpu.name: \"a\\nb\"\n", 2, "one line");
    expect_refusal("- toy\n", 1, "a config must be a map");
}

Test(config, a_key_is_given_once_however_it_is_spelled) {
    expect_refusal("extends: toy\nsm: {max_warps: 8}\nSM.max_warps: 9\n", 3,
                   "duplicate key 'sm.max_warps', first given on line 2");
    expect_refusal("extends: toy\nExtends: ada\n", 2, "duplicate key 'extends'");
}

Test(config, a_contradiction_names_both_keys_at_the_users_line) {
    expect_refusal("extends: toy\n\ndram.latency: 30\n", 3,
                   "dram.latency (30) is below l2.latency (50)");
}

Test(config, a_file_without_a_base_must_be_complete) {
    expect_refusal("gpu: {sm_count: 4}\n", 0, "gives no value for gpu.clock_mhz");
    expect_refusal("", 0, "extends: ada");
}

Test(config, a_gpus_product_name_leads_to_its_config) {
    Hardware hardware;
    Error error;
    cr_assert_not(config_load("RTX-4090", NULL, 0, &hardware, &error));
    expect_contains(error.message, "RTX 4090 is called 'ada'");
}

Test(config, extends_must_lead_somewhere) {
    expect_refusal("extends: h10\n", 1, "did you mean 'h100'?");
    expect_refusal("extends:\n", 1, "names no config");
    expect_refusal("extends: [ada]\n", 1, "a single value");
    expect_refusal("extends: ./bad.yaml\n", 1, "goes in a circle");
    scratch_file("other.yaml", "\nextends: bad.yaml\n");
    expect_refusal("extends: other.yaml\n", 2, "goes in a circle");
}

Test(config, extends_has_a_stated_depth) {
    scratch_file("1.yaml", "extends: toy\n");
    for (int i = 2; i <= MAX_EXTENDS_DEPTH + 1; i++)
        scratch_file(formatted("%d.yaml", i), formatted("extends: %d.yaml\n", i - 1));
    cr_assert_eq(LOAD_HARDWARE(scratch_path("16.yaml")).gpu.sm_count, 1);
    expect_contains(refusal_of(scratch_path("17.yaml")).message, "limit of 16 files");
}

Test(config, a_file_has_a_stated_size) {
    const char *path = scratch_file("large.yaml", "");
    cr_assert_eq(truncate(path, MAX_YAML_BYTES + 1), 0);
    expect_contains(refusal_of(path).message, "limit of 1MB");
    expect_contains(refusal_of("/dev/zero").message, "limit of 1MB");
    expect_contains(refusal_of(scratch_path("")).message, "Is a directory");
}

Test(config, every_key_takes_the_ends_of_its_range_and_nothing_beyond) {
    Hardware hardware = LOAD_HARDWARE("toy");
    Error error;
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++) {
        cr_assert_eq(hardware_find_key(key->name, &error), key, "%s is declared twice", key->name);
        if (key->type != KEY_INTEGER && key->type != KEY_BYTES && key->type != KEY_DECIMAL)
            continue;
        const int64_t values[] = {key->lowest, key->highest, key->lowest - 1, key->highest + 1};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            Hardware changed = hardware;
            memcpy((char *)&changed + key->offset, &values[i], sizeof values[i]);
            Text text = {0};
            hardware_format(&changed, key, &text);
            cr_assert_eq(hardware_set(&hardware, key, text.data, &error), i < 2, "%s=%s", key->name,
                         text.data);
            if (i < 2) cr_assert_arr_eq(&hardware, &changed, sizeof changed, "%s", key->name);
            text_free(&text);
        }
    }
}
