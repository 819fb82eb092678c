/* The cases in rewrites/PASS.txt. Each goes through that pass alone, in every mode, and must give
 * the expected code, the expected remark and the same results. harness.h has the notation.
 *
 *   == TITLE      starts a case
 *   live NAMES    what is read afterwards, beside EXEC, v1, v2 and v3
 *   on TARGETS    only on these
 *   says TEXT     a remark holds TEXT
 *   - LINE        only before the pass; "+ LINE" only after it; "  LINE" both */
#include "base/file.h"
#include "tests/peephole/harness.h"

typedef struct {
    const char *title, *live, *targets, *remark;
    Text before, after;
} Case;

/* Every value of EXEC, VCC, $0, $1 and v1 < v2 in two lanes, one of each half in wave64. */
static void assert_same_exhaustively(Arena *arena, Runner *before, Runner *after) {
    unsigned high = before->program->mode.wave_size - 1;
    Inputs inputs = {0};
    for (unsigned bits = 0; bits < 1 << 10; bits++) {
        uint64_t *masks[] = {&inputs.exec, &inputs.vcc, &inputs.masks[0], &inputs.masks[1]};
        for (unsigned i = 0; i < COUNT_OF(masks); i++)
            *masks[i] = (bits >> 2 * i & 1) | (uint64_t)(bits >> (2 * i + 1) & 1) << high;
        inputs.vgprs[2][0] = bits >> 8 & 1;
        inputs.vgprs[2][high] = bits >> 9 & 1;
        assert_same_run(arena, before, after, &inputs);
    }
}

static void check_case(const Pass *pass, const Case *test, Mode mode) {
    Arena arena = {0};
    const Source *source = make_source(&arena, text_string(&test->before), test->live, mode);
    Program *original = read_program(&arena, source, mode);
    Program *program = read_program(&arena, source, mode);
    const Program *expected = read_program(
        &arena, make_source(&arena, text_string(&test->after), test->live, mode), mode);
    Text remarks = {.arena = &arena};
    run_passes(&arena, (const Pass *const[]){pass, NULL},
               &(LowerOptions){.optimizes = true, .remarks = &remarks}, program, original);
    bool changes = !string_equal(text_string(&test->before), text_string(&test->after));
    const char *code = code_text(&arena, program), *said = text_string(&remarks);
    if (!string_equal(code, code_text(&arena, expected)) || !strstr(said, test->remark) ||
        (!changes && strstr(said, " fired: "))) {
        fprintf(stderr, "%.*s%s", (int)(strstr(code, "end:") - code), code, said);
        fail_msg("%s: %s, on %s in wave%u", pass->name, test->title, mode.target->name,
                 mode.wave_size);
    }
    if (changes) {
        Runner *before = runner_new(&arena, original), *after = runner_new(&arena, program);
        assert_same_on_random_masks(&arena, before, after, &(Random){1}, 48);
        if (mode.target->id == TARGET_GFX1030) assert_same_exhaustively(&arena, before, after);
    }
    arena_free(&arena);
}

static void check_in_every_mode(const Pass *pass, const Case *test) {
    for (unsigned i = 0; i < MODE_COUNT && test->title; i++)
        if (!test->targets || string_in_list(test_mode(i).target->name, test->targets))
            check_case(pass, test, test_mode(i));
}

static void check_file(Arena *arena, const Pass *pass) {
    Diag diag = {.arena = arena};
    const char *path = arena_printf(arena, "tests/peephole/rewrites/%s.txt", pass->name);
    const Source *file = file_read_source(arena, path, (Span){0}, &diag);
    assert_no_error(&diag);
    Case test = {0};
    for (uint32_t number = 1; number <= file->line_starts.count; number++) {
        size_t length;
        const char *line = source_line(file, number, &length);
        line = arena_strndup(arena, line, length);
        if (string_starts_with(line, "== ")) {
            check_in_every_mode(pass, &test);
            test = (Case){line + 3, "", NULL, "", {.arena = arena}, {.arena = arena}};
        } else if (string_starts_with(line, "live ")) test.live = line + 5;
        else if (string_starts_with(line, "on ")) test.targets = line + 3;
        else if (string_starts_with(line, "says ")) test.remark = line + 5;
        else if (length) {
            assert_true(test.title && strchr("-+ ", *line));
            if (*line != '+') text_printf(&test.before, "%s\n", line + 1);
            if (*line != '-') text_printf(&test.after, "%s\n", line + 1);
        }
    }
    assert_non_null(test.title);
    check_in_every_mode(pass, &test);
}

static void every_pass_has_its_cases(void **state) {
    (void)state;
    Arena arena = {0};
    Map seen = {0};
    for (const Pass *const *pass = peephole_passes(); *pass; pass++) {
        void **slot = map_slot(&arena, &seen, (*pass)->name, strlen((*pass)->name));
        if (*slot) continue;
        *slot = &seen;
        check_file(&arena, *pass);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pass_has_its_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
