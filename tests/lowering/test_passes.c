/* Each file in passes/ starts with "// fires: PASS" or "// keeps: PASS". The pass must do as it
 * says, and the kernel must agree with the reference with the pass on and with it off.
 *
 * The kernels branch on the three low bits of `in`. Every value of those bits is tried in three
 * lanes, which makes the check of the mask algebra exhaustive there; whole and partial waves get
 * random ones. */
#include "base/file.h"
#include "base/random.h"
#include "isa/text/print.h"
#include "tests/support/lowered.h"
#include "tests/support/support.h"

#include <glob.h>

enum { FEW_LANES = 3, BITS = 3, COMBINATIONS = 1 << FEW_LANES * BITS };

typedef struct {
    const char *name;
    bool has_fired;
} Watch;

static void note_firing(void *context, const Pass *pass) {
    Watch *watch = context;
    watch->has_fired |= string_equal(pass->name, watch->name);
}

static Launch inputs(Arena *arena, bool is_exhaustive) {
    Launch launch =
        is_exhaustive ? launch_of(COMBINATIONS * FEW_LANES, FEW_LANES) : launch_of(300, 100);
    Random random = {1};
    launch_add_buffer(arena, &launch, ELEMENT_UINT, launch.grid[0]);
    uint32_t *in = launch_add_buffer(arena, &launch, ELEMENT_UINT, launch.grid[0]);
    for (uint32_t i = 0; i < launch.grid[0]; i++)
        in[i] = is_exhaustive ? i / FEW_LANES >> i % FEW_LANES * BITS & 7
                : i < 100     ? 0
                              : random_below(&random, 64);
    launch_add_value(arena, &launch, ELEMENT_UINT, 3);
    return launch;
}

static const char *code_of(Arena *arena, const Program *program) {
    Text text = {.arena = arena};
    print_code(&text, program);
    return text_string(&text);
}

static void check_in_mode(const Unit *unit, const char *pass, bool should_fire, unsigned mode) {
    Arena arena = {0};
    Watch watch = {.name = pass};
    LowerOptions options = {
        .mode = test_mode(mode), .optimizes = true, .on_fired = note_firing, .context = &watch};
    VEC_PUSH(&arena, &options.disabled, "combine-masks"); /* it would cover for if-break */
    const Program *after = must_lower(&arena, unit, options);
    if (watch.has_fired != should_fire)
        fail_msg("%s: %s %s", unit->source->name, pass, should_fire ? "did not fire" : "fired");
    VEC_PUSH(&arena, &options.disabled, pass);
    const Program *before = must_lower(&arena, unit, options);
    if (should_fire == string_equal(code_of(&arena, before), code_of(&arena, after)))
        fail_msg("%s: disabling %s %s", unit->source->name, pass,
                 should_fire ? "changes nothing" : "changes the code");
    bool is_small = after->code.count < 500;
    for (int is_exhaustive = 0; is_exhaustive <= (is_small && (mode == 1 || mode == 2));
         is_exhaustive++) {
        Launch launch = inputs(&arena, is_exhaustive);
        must_agree(&arena, unit, before, NULL, &launch, unit->source->name);
        must_agree(&arena, unit, after, NULL, &launch, unit->source->name);
    }
    arena_free(&arena);
}

static void passes_fire_where_they_may_and_keep_the_meaning(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob("tests/lowering/passes/*.cl", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Arena arena = {0};
        Diag diag = {.arena = &arena};
        const Source *source = file_read_source(&arena, files.gl_pathv[i], (Span){0}, &diag);
        const Unit *unit = source ? unit_parse(&arena, source, NULL, &diag) : NULL;
        assert_no_error(&diag);
        const char *name = source->text + strlen("// fires: ");
        for (unsigned mode = 0; mode < MODE_COUNT; mode++)
            check_in_mode(unit, arena_strndup(&arena, name, strcspn(name, "\n")),
                          string_starts_with(source->text, "// fires: "), mode);
        arena_free(&arena);
    }
    globfree(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_fire_where_they_may_and_keep_the_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
