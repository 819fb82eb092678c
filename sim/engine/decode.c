/* Decode once, then run: each instruction gets its handler and its operands' places. */
#include "isa/encoding.h"
#include "sim/engine/engine.h"

#include <stdlib.h>

/* Shorter than the stretch that is watched before the step limit, so the limit is exact. */
enum { LONGEST_RUN = 1024 };

typedef struct {
    Dispatch *dispatch;
    uint32_t *decoded_index; /* for each entry of Program.code, the next real instruction */
    Arena *arena;
    bool has_plain_floats; /* all through the run */
    bool has_index_mode;   /* somewhere */
} Decoder;

bool engine_has_avx2(void) {
#if defined(HAS_FAST_PATH)
    const char *portable = getenv("WAVESIM_PORTABLE");
    return !(portable && *portable && !string_equal(portable, "0")) &&
           __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

static const Decoded *label_target(const Decoder *decoder, uint32_t symbol) {
    const Dispatch *dispatch = decoder->dispatch;
    return &dispatch
                ->code[decoder->decoded_index[dispatch->program->symbols.items[symbol].position]];
}

static uint64_t symbol_address(const Decoder *decoder, uint32_t index) {
    const Dispatch *dispatch = decoder->dispatch;
    const Symbol *symbol = &dispatch->program->symbols.items[index];
    switch (symbol->section) {
    case SECTION_TEXT: return CODE_BASE + label_target(decoder, index)->address;
    case SECTION_DATA: return dispatch->data_address + symbol->position;
    case SECTION_GLOBALS: return dispatch->globals_address + symbol->position;
    default: return dispatch->lds_symbols_address + symbol->position;
    }
}

/* A relative relocation counts from the literal, which follows a four-byte instruction. */
static uint64_t relocate(const Decoder *decoder, const Decoded *op, Operand operand) {
    uint64_t address = symbol_address(decoder, operand.index), here = CODE_BASE + op->address + 4;
    if (operand.relocation >= RELOCATION_DISTANCE_LO)
        address -= symbol_address(decoder, (uint32_t)operand.value);
    else if (operand.relocation >= RELOCATION_ABS32_LO) address += operand.value;
    else if (operand.relocation >= RELOCATION_GOTPCREL32_LO)
        address = decoder->dispatch->got_address + 8 * operand.index + operand.value - here;
    else address += operand.value - here;
    return operand.relocation % 2 ? (uint32_t)address : address >> 32;
}

static void write_pointer(const Dispatch *dispatch, uint64_t at, uint64_t value, unsigned size) {
    store_bytes(memory_locate(&dispatch->memory, at, size, false), size, value);
}

/* Fills in the global offset table, which has a slot for every symbol, and pointers in the data. */
static void link_data(const Decoder *decoder) {
    const Dispatch *dispatch = decoder->dispatch;
    const Program *program = dispatch->program;
    for (uint32_t i = 0; dispatch->got_address && i < program->symbols.count; i++)
        write_pointer(dispatch, dispatch->got_address + 8 * i, symbol_address(decoder, i), 8);
    VEC_FOR(pointer, &program->pointers)
        write_pointer(dispatch,
                      (pointer->section == SECTION_DATA ? dispatch->data_address
                                                        : dispatch->globals_address) +
                          pointer->position,
                      symbol_address(decoder, pointer->symbol) + pointer->addend, 8);
}

static DecodedSource decode_source(const Decoder *decoder, const Decoded *op, Operand operand) {
    DecodedSource source = {.index = SCALAR_ZERO, .kind = SOURCE_SCALAR};
    if (operand.kind == OPERAND_VGPR)
        source = (DecodedSource){.index = operand.index * decoder->dispatch->wave_size,
                                 .kind = SOURCE_VECTOR,
                                 .is_vector = true};
    else if (operand.kind == OPERAND_SGPR && operand.index != REG_NULL)
        source.index = operand.index;
    else if (operand.kind == OPERAND_CONSTANT) source.constant = operand.value;
    else if (operand.relocation) source.constant = relocate(decoder, op, operand);
    if (operand.neg || operand.abs) source.kind = SOURCE_MODIFIED;
    return source;
}

static uint32_t decode_destination(const Decoder *decoder, Operand operand) {
    if (operand.kind == OPERAND_VGPR) return operand.index * decoder->dispatch->wave_size;
    return operand.kind == OPERAND_SGPR && operand.index != REG_NULL ? operand.index : SCALAR_SINK;
}

static void choose_handler(const Decoder *decoder, Decoded *op) {
    const Instruction *instruction = op->instruction;
    const OpcodeInfo *info = instruction_info(instruction);
    bool is_indexed = decoder->has_index_mode && format_is_valu(info->format);
    Handler handler = engine_scalar_handler(instruction->opcode);
    if (!handler) handler = engine_lanes_handler(instruction->opcode);
    if (!handler) handler = engine_special_handler(instruction->opcode);
    if (!handler) handler = engine_crossing_handler(instruction->opcode);
    if (!handler && info->flags & INDEXES_REGISTERS) handler = engine_run_indexed;
    op->run = handler ? handler : engine_access_handler(instruction);
    if (!is_indexed) return;
    op->inner = op->run;
    op->run = engine_run_indexed;
}

static void decode_operation(const Decoder *decoder, Decoded *op) {
    const Instruction *instruction = op->instruction;
    choose_handler(decoder, op);
    op->offset = instruction->modifiers.offset;
    for (unsigned i = 0; i < MAX_DESTINATIONS; i++)
        op->dst[i] = decode_destination(decoder, instruction->dst[i]);
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        op->src[i] = decode_source(decoder, op, instruction->src[i]);
}

static const Decoded *run_pair(Wave *wave, const Decoded *op) {
    op->dual[0].run(wave, &op->dual[0]);
    op->dual[1].run(wave, &op->dual[1]);
    return op + 1;
}

/* The second half reads what the first one overwrites. */
static const Decoded *run_entangled_pair(Wave *wave, const Decoded *op) {
    uint32_t *row = wave->vgpr + op->dual[0].dst[0], before[32], after[32];
    memcpy(before, row, sizeof before);
    op->dual[0].run(wave, &op->dual[0]);
    memcpy(after, row, sizeof after);
    memcpy(row, before, sizeof before);
    op->dual[1].run(wave, &op->dual[1]);
    memcpy(row, after, sizeof after);
    return op + 1;
}

static void decode_pair(const Decoder *decoder, Decoded *op) {
    const Instruction *first = op->instruction, *second = first->dual;
    Decoded *halves = NEW_ARRAY(decoder->arena, Decoded, 2);
    for (unsigned i = 0; i < 2; i++) {
        halves[i] = (Decoded){.instruction = i ? second : first, .address = op->address + 4};
        decode_operation(decoder, &halves[i]);
    }
    Effects effects;
    instruction_effects(second, 32, &effects);
    op->dual = halves;
    op->run = effects_read(&effects, first->dst[0]) ? run_entangled_pair : run_pair;
}

/* Such an instruction starts a run, so that the count of steps is up to date. */
bool engine_may_read_clock(const Instruction *instruction) {
    Opcode opcode = instruction ? instruction->opcode : OP_label;
    return opcode == OP_s_getreg_b32 || opcode == OP_s_memtime || opcode == OP_s_memrealtime ||
           opcode == OP_s_sendmsg_rtn_b32 || opcode == OP_s_sendmsg_rtn_b64;
}

static void decode_instruction(const Decoder *decoder, Decoded *op) {
    const Instruction *instruction = op->instruction;
    const Operand *target = instruction_branch_target(instruction);
    if (instruction->dual) decode_pair(decoder, op);
    else decode_operation(decoder, op);
    op->target = target ? label_target(decoder, target->index) : NULL;
    bool ends_run = opcode_has(instruction->opcode, BRANCHES | NEVER_FALLS_THROUGH | JUMPS) ||
                    instruction->opcode == OP_s_barrier || instruction_writes_exec(instruction) ||
                    op->index % LONGEST_RUN == LONGEST_RUN - 1 ||
                    engine_may_read_clock(op[1].instruction);
    op->run_length = 1 + (ends_run ? 0 : op[1].run_length);
}

static void lay_out(Arena *arena, Decoder *decoder) {
    Dispatch *dispatch = decoder->dispatch;
    const Program *program = dispatch->program;
    size_t count = 0;
    VEC_FOR(instruction, &program->code) count += !instruction_is_note(instruction);
    Decoded *op = dispatch->code = NEW_ARRAY(arena, Decoded, count + 1);
    dispatch->code_count = count;
    for (size_t i = 0; i < program->code.count; i++) {
        const Instruction *instruction = &program->code.items[i];
        decoder->decoded_index[i] = op->index;
        if (instruction_is_note(instruction)) continue;
        bool names_register = instruction_info(instruction)->src[0] == TYPE_HWREG;
        if (opcode_has(instruction->opcode, WRITES_MODE) &&
            (!names_register || (instruction->src[0].value & 63) == HWREG_MODE))
            decoder->has_plain_floats = false;
        decoder->has_index_mode |= instruction->opcode == OP_s_set_gpr_idx_on;
        op->instruction = instruction;
        op[1].index = op->index + 1;
        op[1].address = op->address + encoding_size(instruction, program->mode);
        op++;
    }
    op->run = engine_run_past_end;
}

bool engine_decode(Arena *arena, Dispatch *dispatch, Diag *diag) {
    const Program *program = dispatch->program;
    Decoder decoder = {.dispatch = dispatch,
                       .decoded_index = NEW_ARRAY(arena, uint32_t, program->code.count),
                       .arena = arena,
                       .has_plain_floats =
                           (initial_mode(dispatch->kernel) & MODE_FLOAT_BITS) == MODE_PLAIN_FLOATS};
    lay_out(arena, &decoder);
    link_data(&decoder);
    for (size_t i = dispatch->code_count; i--;) {
        Decoded *op = &dispatch->code[i];
        decode_instruction(&decoder, op);
        if (!op->run)
            return diag_error(diag, program_span(program, op->instruction), "'%s' cannot be run",
                              instruction_info(op->instruction)->name);
    }
    dispatch->entry = label_target(&decoder, dispatch->kernel->entry);
#if defined(HAS_FAST_PATH)
    if (dispatch->uses_avx2) fast_translate(arena, dispatch, decoder.has_plain_floats);
#endif
    return true;
}
