#include "sim/dispatch.h"

#include "sim/engine/engine.h"

enum { DYNAMIC_STACK_BYTES = 16 * 1024, LDS_SYMBOL_ALIGNMENT = 256 };

static void reach(Dispatch *dispatch, Operand operand) {
    unsigned *count = operand.kind == OPERAND_VGPR ? &dispatch->vgpr_count : &dispatch->sgpr_count;
    if (operand_is_register(operand)) *count = MAX(*count, operand.index + operand.dwords);
}

/* A wave starts faster with only the state that its code can touch. */
static void measure_state(Dispatch *dispatch) {
    dispatch->vgpr_count = 3;
    dispatch->sgpr_count = SCALAR_FILE_SIZE;
    uint32_t formats = 0;
    VEC_FOR(instruction, &dispatch->program->code)
        for (const Instruction *half = instruction; half; half = half->dual) {
            for (unsigned i = 0; i < MAX_DESTINATIONS; i++) reach(dispatch, half->dst[i]);
            for (unsigned i = 0; i < MAX_SOURCES; i++) reach(dispatch, half->src[i]);
            if (instruction_info(half)->access) formats |= 1U << instruction_info(half)->format;
            if (opcode_has(half->opcode, INDEXES_REGISTERS))
                reach(dispatch, vgpr(VGPR_COUNT - 1, 1));
        }
    VEC_FOR(value, &dispatch->launch->registers) reach(dispatch, value->registers);
    const uint32_t *descriptor = dispatch->kernel->descriptor;
    bool is_snippet = dispatch->kernel->is_snippet;
    if (!is_snippet || formats & (1U << FORMAT_DS | 1U << FORMAT_FLAT))
        dispatch->lds_bytes = descriptor[AMDHSA_group_segment_fixed_size];
    if (!is_snippet || formats & (1U << FORMAT_SCRATCH | 1U << FORMAT_FLAT | 1U << FORMAT_BUFFER))
        dispatch->scratch_bytes = descriptor[AMDHSA_private_segment_fixed_size];
    if (descriptor[AMDHSA_uses_dynamic_stack] && dispatch->scratch_bytes < MAX_SCRATCH_BYTES)
        dispatch->scratch_bytes =
            MIN(dispatch->scratch_bytes + DYNAMIC_STACK_BYTES, MAX_SCRATCH_BYTES);
    if (dispatch->program->lds_bytes && !is_snippet && dispatch->lds_bytes <= MAX_LDS_BYTES) {
        dispatch->lds_symbols_address =
            (uint32_t)align_up(dispatch->lds_bytes, LDS_SYMBOL_ALIGNMENT);
        dispatch->lds_bytes = dispatch->lds_symbols_address + dispatch->program->lds_bytes;
    }
}

static bool uses_got(const Program *program) {
    VEC_FOR(instruction, &program->code)
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            if (instruction->src[i].relocation == RELOCATION_GOTPCREL32_LO ||
                instruction->src[i].relocation == RELOCATION_GOTPCREL32_HI)
                return true;
    return false;
}

/* Whatever a run or the linking of pointers changes is a copy, so the program stays as it is. */
static void map_program(Arena *arena, Dispatch *dispatch) {
    const Program *program = dispatch->program;
    Region data = {.name = "the constant data",
                   .bytes = program->data.items,
                   .size = program->data.count,
                   .is_read_only = true};
    if (program->pointers.count && data.size) data.bytes = arena_copy(arena, data.bytes, data.size);
    dispatch->data_address = memory_map(arena, &dispatch->memory, data);
    if (program->globals.count)
        dispatch->globals_address = memory_map(
            arena, &dispatch->memory,
            (Region){.name = "the program's variables",
                     .bytes = arena_copy(arena, program->globals.items, program->globals.count),
                     .size = program->globals.count});
    size_t size = sizeof(uint64_t) * program->symbols.count;
    if (uses_got(program))
        dispatch->got_address = memory_map(arena, &dispatch->memory,
                                           (Region){.name = "the global offset table",
                                                    .bytes = arena_alloc(arena, size),
                                                    .size = size,
                                                    .is_read_only = true});
}

/* A swizzled buffer with no limit, which adds the lane's number to its index. */
static void set_private_segment_buffer(const Dispatch *dispatch, uint32_t *words) {
    words[0] = (uint32_t)SCRATCH_BASE;
    words[1] = (uint32_t)(SCRATCH_BASE >> 32) | UINT32_C(1) << 31;
    words[2] = UINT32_MAX;
    words[3] = (dispatch->wave_size == 64 ? 3U : 2U) << 21 | 1U << 23;
}

static void set_initial(Dispatch *dispatch, int first, uint64_t value, size_t dwords) {
    if (first != NO_SGPR) store_bytes(&dispatch->initial_sgprs[first], 4 * dwords, value);
}

static void prepare_registers(Arena *arena, Dispatch *dispatch) {
    uint32_t *sgprs = dispatch->initial_sgprs = NEW_ARRAY(arena, uint32_t, dispatch->sgpr_count);
    for (unsigned i = 0; i < dispatch->sgpr_count; i++) sgprs[i] = JUNK;
    sgprs[REG_SCC] = sgprs[SCALAR_ZERO] = sgprs[SCALAR_ZERO + 1] = 0;
    SgprLayout layout = dispatch->sgpr_layout = kernel_sgpr_layout(dispatch->kernel);
    if (layout.private_segment_buffer != NO_SGPR)
        set_private_segment_buffer(dispatch, &sgprs[layout.private_segment_buffer]);
    set_initial(dispatch, layout.queue_ptr, dispatch->queue_address, 2);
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
    map_program(arena, dispatch);
    prepare_registers(arena, dispatch);
    return engine_decode(arena, dispatch, diag) ? dispatch : NULL;
}
