#include "support/hardware.h"

#include "config/config.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

Hardware load_hardware(const char *const *name_and_settings) {
    char keys[MOST_SETTINGS][MAX_NAME_BYTES];
    Define settings[MOST_SETTINGS];
    size_t count = 0;
    for (const char *const *setting = name_and_settings + 1; *setting; setting++, count++) {
        int length = (int)strcspn(*setting, "=");
        cr_assert(count < MOST_SETTINGS && (*setting)[length] == '=', "bad setting %s", *setting);
        snprintf(keys[count], sizeof keys[count], "%.*s", length, *setting);
        settings[count] = (Define){keys[count], *setting + length + 1};
    }
    Hardware hardware;
    Error error;
    cr_assert(config_load(name_and_settings[0], settings, count, &hardware, &error), "%s:%d: %s",
              error.file, error.line, error.message);
    return hardware;
}
