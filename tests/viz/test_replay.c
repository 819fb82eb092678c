/* Replay against the launch itself, and stepping against step numbers worked out from ladder.s. */
#include "tests/viz/fixture.h"

#include "base/random.h"
#include "viz/words/explain.h"

static uint64_t hash(uint64_t sum, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) sum = (sum ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return sum;
}

static uint64_t hash_registers(const Wave *wave) {
    uint64_t sum = hash(wave->steps, wave->sgpr, sizeof(uint32_t) * (REG_SCC + 1));
    return hash(sum, wave->vgpr, sizeof(uint32_t) * wave->dispatch->vgpr_count * wave->size);
}

static uint64_t hash_the_rest(const Replay *replay) {
    uint64_t sum = hash_registers(replay->before.wave);
    for (unsigned lane = 0; lane < MAX_WAVE_SIZE; lane++) {
        Parking parking = replay->now.lanes->parked[lane];
        sum = hash(sum, (uint32_t[]){parking.step, parking.instruction, parking.state}, 12);
    }
    /* The wave uses only the first bytes of each lane's scratch, and of LDS. */
    VEC_FOR(area, &replay->pages.areas) sum = hash(sum, area->bytes, MIN(area->size, 512));
    return sum;
}

typedef struct {
    Arena *arena;
    uint64_t wave;
    VEC(uint64_t) hashes;
} Witness;

static void witness_step(void *context, const Wave *wave, const StepRecord *record) {
    Witness *witness = context;
    (void)record;
    if (wave->number == witness->wave)
        VEC_PUSH(witness->arena, &witness->hashes, hash_registers(wave));
}

static void check_replay(uint64_t wave, const Edit *edit) {
    Fixture f;
    Host host = fixture_start(&f, "tests/viz/sharing.s", NULL)->host;
    Diag diag = {.arena = &f.arena};
    Subject subject = {0};
    assert_true(host.load(host.context, &f.arena, &(Setup){0}, &subject, &diag));
    Outline outline = outline_make(&f.arena, subject.program, NULL);
    Replay replay = {.arena = &f.arena,
                     .wave_number = wave,
                     .edits = edit,
                     .edit_count = edit != NULL,
                     .snapshot_steps = 7,
                     .outline = &outline};
    Witness witness = {.arena = &f.arena, .wave = wave};
    RunOptions options = {0};
    RunResult result;
    VEC_PUSH(&f.arena, &options.observers, replay_observer(&replay));
    VEC_PUSH(&f.arena, &options.observers, {.context = &witness, .after_step = witness_step});
    assert_true(host.run(&f.arena, &subject, &options, &result, &diag));
    assert_int_equal(result.findings.count, 0);
    assert_int_equal(replay.steps.count, 5 + 12 * 18 + 1);
    assert_true(replay.patches.count > 0);

    uint32_t count = (uint32_t)replay.steps.count;
    uint64_t *first_visits = NEW_ARRAY(&f.arena, uint64_t, count);
    Random random = {wave};
    for (uint32_t i = 0; i < 4 * count; i++) {
        uint32_t step = i < count       ? i
                        : i < 2 * count ? 2 * count - 1 - i
                                        : (uint32_t)random_below(&random, count);
        replay_seek(&replay, step);
        assert_int_equal(hash_registers(replay.now.wave), witness.hashes.items[step]);
        if (i < count) first_visits[step] = hash_the_rest(&replay);
        assert_int_equal(hash_the_rest(&replay), first_visits[step]);
    }
    replay_free(&replay);
    arena_free(&subject.arena);
    fixture_end(&f);
}

static void any_step_comes_back_exactly(void **state) {
    (void)state;
    for (uint64_t wave = 0; wave < 6; wave++) check_replay(wave, NULL);
    check_replay(1, &(Edit){.step = 20, .registers = vgpr(2, 1), .lane = 3, .value = 77});
}

static const char *lane_sentence(Fixture *f, unsigned lane) {
    Text text = {.arena = &f->arena};
    explain_lane(&text, &f->view.session->replay, lane);
    return text_string(&text);
}

static const char *step_sentence(Fixture *f, uint32_t step, unsigned lane) {
    Text text = {.arena = &f->arena};
    view_seek(&f->view, step);
    explain_step(&text, &f->view.session->replay, lane);
    return text_string(&text);
}

/* The loop takes steps 6-19, 20-33, 34-47 and 48-61. */
static void each_lane_knows_why_it_is_off(void **state) {
    (void)state;
    Fixture f;
    View *view = fixture_start(&f, "tests/viz/ladder.s", NULL);
    view_seek(view, 17);
    assert_string_equal(marks(&f, 32), "L###LCCBL###LCCCL###LCCCL###RR..");
    assert_string_equal(
        lane_sentence(&f, 7),
        "Lane 7 is off: it took the break on line 6 in iteration 1 (since step 13). "
        "Its bit is kept in s6. It resumes at step 62, on line 8.");
    assert_holds(lane_sentence(&f, 5), "kept in s7. It resumes at step 18");
    assert_holds(lane_sentence(&f, 28), "It never resumes");
    assert_holds(lane_sentence(&f, 31), "never launched");
    MaskStack stack = mask_stack(&f.arena, &view->session->replay);
    assert_int_equal(stack.count, 3);
    assert_int_equal(stack.items[0].lanes, 0x30000000);
    assert_int_equal(stack.items[1].lanes, 0x01111191);
    assert_int_equal(stack.items[2].lanes, 0x00e0e060);
    view_seek(view, 40);
    assert_holds(lane_sentence(&f, 2), "loop's test on line 4 in iteration 3 (since step 36)");
    view_seek(view, 67);
    assert_string_equal(marks(&f, 4), "e#e#");
    view_seek(view, 70);
    assert_string_equal(marks(&f, 4), "#j#j");
    assert_holds(lane_sentence(&f, 1), "kept in s9");
    fixture_end(&f);
}

static void sentences_have_real_operands(void **state) {
    (void)state;
    Fixture f;
    fixture_start(&f, "tests/viz/ladder.s", NULL);
    assert_string_equal(step_sentence(&f, 67, 3),
                        "In each of the 14 live lanes, v1 = 10 + v1. Lane 3: 10 + 3 → 13.");
    assert_holds(step_sentence(&f, 2, 0), "true in 2 lanes");
    assert_holds(step_sentence(&f, 65, 0), "14 lanes stop, so 14 are live");
    assert_holds(step_sentence(&f, 19, 0), "Go to head if any lane is live: taken");
    assert_holds(step_sentence(&f, 74, 2), "Lane 2: arg0[2], which is now 22");
    fixture_end(&f);
    fixture_start(&f, "add.s", "s_mov_b32 s4, 5\n s_add_i32 s4, s4, 1\n s_endpgm\n");
    assert_holds(step_sentence(&f, 1, 0), "whatever EXEC holds: s4 = s4 + 1 → 6.");
    fixture_end(&f);
}

static void bare_assembly_gets_the_facts(void **state) {
    (void)state;
    Fixture f;
    View *view =
        fixture_start(&f, "bare.s",
                      "s_mov_b32 s9, exec_lo\n v_cmpx_gt_u32 2, v0\n s_or_saveexec_b32 s3, -1\n"
                      "s_mov_b32 exec_lo, s3\n s_or_b32 exec_lo, exec_lo, s9\n s_endpgm\n");
    view_seek(view, 1);
    assert_string_equal(
        lane_sentence(&f, 2),
        "Lane 2 is off: its bit was cleared by v_cmpx_gt_u32 on assembly line 2 "
        "(since step 1). Its bit is kept in s9. It resumes at step 4, on assembly line 5.");
    press(&f, "s");
    assert_string_equal(marks(&f, 4), "##ww");
    press(&f, "s");
    assert_holds(lane_sentence(&f, 2), "since step 1");
    fixture_end(&f);
}

static void quads_and_waterfalls_have_states(void **state) {
    (void)state;
    static const char *const steps[][2] = {
        {"s_andn2_b32 exec_lo, exec_lo, 1 ; [1:1 kill]", "K#####.."},
        {"s_mov_b32 s4, exec_lo", "K#####.."},
        {"s_wqm_b32 exec_lo, exec_lo ; [1:1 whole-quad]", "h#####hh"},
        {"s_andn2_b32 s4, s4, 2 ; [1:1 demote]", "hh####hh"},
        {"s_and_saveexec_b32 s5, 60 ; [1:1 if #1]", "jj####jj"},
        {"s_or_b32 exec_lo, exec_lo, s5 ; [1:1 end-if #1]", "hh####hh"},
        {"s_and_b32 exec_lo, exec_lo, s4 ; [1:1 exact]", "KD####.."},
        {"s_or_saveexec_b32 s6, -1 ; [1:1 whole-wave #2]", "ww####ww"},
        {"s_mov_b32 exec_lo, s6 ; [1:1 end-whole-wave #2]", "KD####.."},
        {"s_and_saveexec_b32 s7, 12 ; [1:1 waterfall #3]", "KD##qq.."},
        {"s_xor_b32 exec_lo, exec_lo, s7 ; [1:1 waterfall-next #3]", "KDss##.."},
        {"s_mov_b32 exec_lo, s7 ; [1:1 end-waterfall #3]", "KD####.."},
        {"s_endpgm", "KD####.."}};
    Arena arena = {0};
    Text text = {.arena = &arena};
    text_add(&text, "; wavesim: --grid 6\n; source: absent.cl\n");
    for (size_t i = 0; i < COUNT_OF(steps); i++) text_printf(&text, "%s\n", steps[i][0]);
    Fixture f;
    View *view = fixture_start(&f, "roles.s", text_string(&text));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        view_seek(view, i);
        assert_string_equal(marks(&f, 8), steps[i][1]);
    }
    fixture_end(&f);
    arena_free(&arena);
}

/* Goes to just before the first instruction of a source line. */
static void seek_line(View *view, uint32_t line) {
    for (uint32_t step = 0; step < 100; step++) {
        view_seek(view, step);
        if (wave_next_instruction(view->session->replay.now.wave)->origin.span.line == line) return;
    }
    fail_msg("line %u is never reached", line);
}

static void the_lowering_s_own_helpers_are_told_apart(void **state) {
    (void)state;
    Fixture f;
    View *view = fixture_start(&f, "programs/whole_quad.cl", NULL);
    seek_line(view, 12);
    assert_string_equal(marks(&f, 13), "#h##DDDD##hh.");
    fixture_end(&f);
}

static void keys_move_both_ways(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        uint32_t step;
    } moves[] = {{"Left", 0},
                 {"s s Right", 3},
                 {"n", 4},
                 {"n", 10},
                 {"N", 4},
                 {"m", 8},
                 {"m m", 17},
                 {"M", 13},
                 {"s s s s f", 18},
                 {"f", 62},
                 {"End", 75},
                 {"s", 75},
                 {"g 6 7 Enter", 67},
                 {"F", 65},
                 {"f", 71},
                 {"g 1 0 Enter b r c", 10},
                 {"c", 24},
                 {"c c C", 38},
                 {"b c", 75},
                 {"Home Down Down u", 2},
                 {"g 4 0 Enter . . w", 36},
                 {". w", 50},
                 {"l Up U", 49},
                 {"End S K Enter", 67},
                 {"K Enter", 38},
                 {", k Enter", 70}};
    Fixture f;
    View *view = fixture_start(&f, "tests/viz/ladder.s", NULL);
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        if (press(&f, moves[i].keys) != moves[i].step)
            fail_msg("'%s' led to step %u, not %u", moves[i].keys, view->session->replay.step,
                     moves[i].step);
    press(&f, "g 1 0 Enter l b Home Space");
    while (view->playing) view_tick(view);
    assert_int_equal(view->session->replay.step, 10);
    fixture_end(&f);
}

static int32_t final_output(Fixture *f, size_t index) {
    press(f, "End");
    return (int32_t)load_bytes(f->view.session->replay.pages.areas.items[0].bytes + 4 * index, 4);
}

static void edits_change_what_follows(void **state) {
    (void)state;
    Fixture f;
    View *view = fixture_start(&f, "tests/viz/ladder.s", NULL);
    assert_int_equal(final_output(&f, 1), 11);
    assert_int_equal(press(&f, "g 6 2 Enter . i"), 62);
    assert_string_equal(marks(&f, 3), "#X#");
    assert_int_equal(final_output(&f, 1), 0);
    press(&f, "Backspace");
    view_edit(view, "v1 = 0x20");
    assert_int_equal(final_output(&f, 1), 42);
    assert_int_equal(final_output(&f, 3), 13);
    view_edit(view, "v200 = 1");
    assert_holds(text_string(&view->notice), "not a register");
    assert_int_equal(view->edits.count, 1);
    press(&f, "W");
    assert_holds(text_string(&view->error), "error");
    assert_int_equal(final_output(&f, 1), 42);
    fixture_end(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_step_comes_back_exactly),
        cmocka_unit_test(each_lane_knows_why_it_is_off),
        cmocka_unit_test(sentences_have_real_operands),
        cmocka_unit_test(bare_assembly_gets_the_facts),
        cmocka_unit_test(quads_and_waterfalls_have_states),
        cmocka_unit_test(the_lowering_s_own_helpers_are_told_apart),
        cmocka_unit_test(keys_move_both_ways),
        cmocka_unit_test(edits_change_what_follows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
