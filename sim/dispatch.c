#include "sim/dispatch.h"

#include "sim/engine/engine.h"

static void reach(Dispatch *dispatch, Operand operand) {
    unsigned *count = operand.kind == OPERAND_VGPR ? &dispatch->vgpr_count : &dispatch->sgpr_count;
    if (operand_is_register(operand)) *count = MAX(*count, operand.index + operand.dwords);
}

/* A wave starts faster with only the state that its code can touch. */
static void measure_state(Dispatch *dispatch) {
    dispatch->vgpr_count = 3;
    dispatch->sgpr_count = SCALAR_FILE_SIZE;
    uint32_t formats = 0;
    VEC_FOR(instruction, &dispatch->program->code) {
        for (unsigned i = 0; i < MAX_DESTINATIONS; i++) reach(dispatch, instruction->dst[i]);
        for (unsigned i = 0; i < MAX_SOURCES; i++) reach(dispatch, instruction->src[i]);
        if (instruction_info(instruction)->access)
            formats |= 1U << instruction_info(instruction)->format;
    }
    VEC_FOR(value, &dispatch->launch->registers) reach(dispatch, value->registers);
    const uint32_t *descriptor = dispatch->kernel->descriptor;
    bool is_snippet = dispatch->kernel->is_snippet;
    if (!is_snippet || formats & (1U << FORMAT_DS | 1U << FORMAT_FLAT))
        dispatch->lds_bytes = descriptor[AMDHSA_group_segment_fixed_size];
    if (!is_snippet || formats & (1U << FORMAT_SCRATCH | 1U << FORMAT_FLAT | 1U << FORMAT_BUFFER))
        dispatch->scratch_bytes = descriptor[AMDHSA_private_segment_fixed_size];
}

static void set_initial(Dispatch *dispatch, int first, uint64_t value, size_t dwords) {
    if (first != NO_SGPR) store_bytes(&dispatch->initial_sgprs[first], 4 * dwords, value);
}

static void prepare_registers(Arena *arena, Dispatch *dispatch) {
    uint32_t *sgprs = dispatch->initial_sgprs = NEW_ARRAY(arena, uint32_t, dispatch->sgpr_count);
    for (unsigned i = 0; i < dispatch->sgpr_count; i++) sgprs[i] = JUNK;
    sgprs[REG_SCC] = sgprs[SCALAR_ZERO] = sgprs[SCALAR_ZERO + 1] = 0;
    SgprLayout layout = dispatch->sgpr_layout = kernel_sgpr_layout(dispatch->kernel);
    set_initial(dispatch, layout.dispatch_ptr, dispatch->packet_address, 2);
    set_initial(dispatch, layout.kernarg_ptr, dispatch->kernarg_address, 2);
    set_initial(dispatch, layout.dispatch_id, 0, 2);
    set_initial(dispatch, layout.flat_scratch_init, 0, 2);
    set_initial(dispatch, layout.private_segment_size, dispatch->scratch_bytes, 1);
    set_initial(dispatch, layout.wave_offset, 0, 1);

    const uint32_t *group = dispatch->launch->group;
    dispatch->whole_group_ids =
        NEW_ARRAY(arena, uint32_t, (size_t)dispatch->waves_per_group * dispatch->wave_size);
    for (uint32_t item = 0; item < group[0] * group[1] * group[2]; item++)
        dispatch->whole_group_ids[item] = workitem_ids(group, item);
}

Dispatch *dispatch_load(Arena *arena, const Program *program, const Kernel *kernel,
                        const Launch *launch, LanePath path, Diag *diag) {
    Dispatch *dispatch = NEW(arena, Dispatch);
    *dispatch = (Dispatch){
        .program = program,
        .kernel = kernel,
        .launch = launch,
        .wave_size = program->mode.wave_size,
        .waves_per_group = launch_waves_per_group(launch, program->mode.wave_size),
        .uses_avx2 = path == LANES_BEST && engine_has_avx2(),
    };
    measure_state(dispatch);
    if (dispatch->scratch_bytes > MAX_SCRATCH_BYTES) {
        diag_error(diag, launch->span,
                   "kernel '%s' needs %u bytes of scratch for each lane, over the limit of %d",
                   kernel->name, dispatch->scratch_bytes, MAX_SCRATCH_BYTES);
        return NULL;
    }
    if (!dispatch_map_arguments(arena, dispatch, diag)) return NULL;
    Region data = {.name = "the constant data",
                   .bytes = program->data.items,
                   .size = program->data.count,
                   .is_read_only = true};
    dispatch->data_address = memory_map(arena, &dispatch->memory, data);
    prepare_registers(arena, dispatch);
    return engine_decode(arena, dispatch, diag) ? dispatch : NULL;
}
