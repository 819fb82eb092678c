/* `diff` compares lanes as well as memory, so it sees a wrong mask that changes no result. */
#include "difftest/compare.h"
#include "tests/support/lowered.h"
#include "tests/support/support.h"

static const char kernel[] = "kernel void k(global uint *out) {\n"
                             "    uint i = get_global_id(0), unused = 0;\n"
                             "    for (uint trip = 0; trip < 3; trip++)\n"
                             "        if (i < trip) unused = 1;\n"
                             "        else unused = 2;\n"
                             "    out[i] = i;\n"
                             "}\n";

/* The then-lanes run the else arm too. */
static void keep_then_lanes_on(void *context, const Pass *pass, Program *program) {
    (void)context;
    VEC_FOR(instruction, &program->code)
        if (string_equal(pass->name, "expand-masks") && instruction->origin.role == ROLE_ELSE &&
            instruction->opcode == OP_s_xor_b32)
            instruction->opcode = OP_s_or_b32;
}

static void a_wrong_mask_is_named_by_statement_iteration_and_lanes(void **state) {
    (void)state;
    Arena arena = {0};
    Diag diag = {.arena = &arena};
    const Unit *unit = unit_parse(&arena, source_from_string(&arena, "k.cl", kernel), NULL, &diag);
    const Program *program =
        must_lower(&arena, unit, (LowerOptions){.after_pass = keep_then_lanes_on});
    Launch launch = launch_of(4, 4);
    launch_add_buffer(&arena, &launch, ELEMENT_UINT, 4);
    assert_true(launch_fit(&arena, &launch, program->kernels.items, &diag));

    RunOptions options = {0};
    RunResult result;
    Comparison *comparison =
        comparison_attach(&arena, (Meaning){.unit = unit, .kernel = unit_find_kernel(unit, "k")},
                          program, &launch, &options, &diag);
    Dispatch *dispatch =
        dispatch_load(&arena, program, program->kernels.items, &launch, LANES_BEST, &diag);
    assert_true(run_dispatch(&arena, dispatch, &options, &result, &diag) &&
                comparison_finish(comparison, &result.findings, &diag));

    assert_int_equal(result.findings.count, 1);
    assert_int_equal(result.findings.items->kind, FINDING_MASK_MISMATCH);
    assert_string_equal(result.findings.items->message,
                        "wave 0: the statement at line 5, column 14, in iteration 2 of its loop, "
                        "should run in lanes 1-3, but the live lanes are 0-3");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_mask_is_named_by_statement_iteration_and_lanes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
