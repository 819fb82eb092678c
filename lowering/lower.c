#include "lowering/passes.h"
#include "lowering/peephole/peephole.h"

// clang-format off
static const Pass *const passes[] = {
    /* Regions of values. */
    &build_pass, &regions_pass, &fold_pass, &regions_pass,
    &divide_by_constants_pass, &expand_division_pass, &fold_pass, &cse_pass, &dead_code_pass,
    &if_convert_pass, &direct_exits_pass, &regions_pass, &fold_pass, &regions_pass,
    &hoist_pass, &cse_pass, &dead_code_pass, &uniformity_pass,
    /* Instructions, with virtual registers and mask pseudo-ops. */
    &select_pass, &whole_quad_pass, &dead_instructions_pass,
    &simple_if_pass, &end_cf_pass, &if_break_pass, &merges_pass, &expand_masks_pass,
    &terminators_pass,
    /* Real instructions. */
    &allocate_pass, PEEPHOLE_PASSES, &frame_pass, &waits_pass, &hazards_pass, &delays_pass,
    NULL,
};
// clang-format on

const Pass *const *lower_passes(void) {
    return passes;
}

static void describe_variables(Arena *arena, const Unit *unit, Program *program) {
    VEC_FOR(each, &unit->variables) {
        const Variable *variable = *each;
        const Type *type = type_innermost(variable->type);
        VEC_PUSH(arena, &program->variables,
                 {variable->name, variable->span, variable->last_line, type_element(type),
                  type->kind == C_BOOL, type->kind == C_POINTER});
    }
}

/* `shared` has what carries over from kernel to kernel. */
static bool lower_kernel(Compilation *shared, const Function *function, Instructions *all_code) {
    Arena *arena = shared->arena, scratch = {0};
    Program *program = shared->program;
    Kernel kernel = kernel_new(function->name, program_add_symbol(arena, program, function->name));
    const uint32_t *required = function->required_group;
    kernel.has_metadata = true;
    memcpy(kernel.required_group, required, sizeof kernel.required_group);
    if (required[0])
        kernel.max_group_size = MIN(required[0] * required[1] * required[2], MAX_GROUP_SIZE);

    Compilation c = *shared;
    c.scratch = &scratch;
    c.function = function;
    c.kernel = &kernel;
    program->code = (Instructions){0};
    bool done = passes_run(&c, passes);
    if (done) {
        VEC_RESERVE(arena, all_code, all_code->count + program->code.count);
        VEC_FOR(instruction, &program->code) VEC_PUSH(arena, all_code, *instruction);
        VEC_PUSH(arena, &program->kernels, kernel);
        shared->construct_count = c.construct_count;
    }
    arena_free(&scratch);
    arena_free(&c.code_arena);
    return done;
}

Program *lower_unit(Arena *arena, const Unit *unit, const LowerOptions *options, Diag *diag) {
    Program *program = NEW(arena, Program);
    Compilation shared = {
        .arena = arena, .diag = diag, .options = options, .program = program, .unit = unit};
    program->mode = options->mode;
    if (!mode_complete(&program->mode, span_of_file(unit->source), diag) ||
        !passes_check_names(passes, options, diag))
        return NULL;
    describe_variables(arena, unit, program);
    if (unit->constant_data.count) {
        shared.data_symbol = program_add_symbol(arena, program, ".Lconstants");
        program->symbols.items[shared.data_symbol].section = SECTION_DATA;
        program->data.items = unit->constant_data.items;
        program->data.count = program->data.capacity = unit->constant_data.count;
    }
    Instructions code = {0};
    const Function *only = options->kernel ? unit_find_kernel(unit, options->kernel) : NULL;
    VEC_FOR(function, &unit->functions)
        if ((*function)->is_kernel && (*function)->body && (!only || *function == only) &&
            !lower_kernel(&shared, *function, &code))
            return NULL;
    program->code = code;
    program_locate_labels(program);
    if (!code.count)
        diag_error(diag, span_of_file(unit->source),
                   "there is no kernel here; a kernel's definition starts with 'kernel void'");
    return code.count && program_validate(program, diag) ? program : NULL;
}
