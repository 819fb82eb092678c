/* Replays tests/fuzzers/inputs through the harness, under each of its sets of options. */
#include "tests/fuzzers/harness.h"
#include "tests/support/support.h"

#include <glob.h>

enum { VARIANT_COUNT = 30 };

static void test_inputs(void **state) {
    glob_t found;
    (void)state;
    assert_int_equal(glob(SOURCE_DIR "/tests/fuzzers/inputs/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        bool is_good = string_starts_with(path_base_name(path), "accepted-");
        for (size_t variant = 0; variant < VARIANT_COUNT; variant++)
            if (harness_try_file(path, variant) != is_good)
                fail_msg("%s was %s, as variant %zu", path, is_good ? "refused" : "accepted",
                         variant);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inputs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
