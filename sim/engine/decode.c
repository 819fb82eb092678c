/* Decode once, then run: each instruction gets its handler and its operands' places. */
#include "isa/encoding.h"
#include "sim/engine/engine.h"

#include <stdlib.h>

/* Shorter than the stretch that is watched before the step limit, so the limit is exact. */
enum { LONGEST_RUN = 1024 };

typedef struct {
    Dispatch *dispatch;
    uint32_t *decoded_index; /* for each entry of Program.code, the next real instruction */
    bool keeps_denormals;    /* all through the run */
} Decoder;

bool engine_has_avx2(void) {
#if defined(__x86_64__)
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

/* A relocation is relative to the literal, which follows a four-byte instruction. */
static uint64_t relocate(const Decoder *decoder, const Decoded *op, Operand operand) {
    const Symbol *symbol = &decoder->dispatch->program->symbols.items[operand.index];
    uint64_t address = symbol->section == SECTION_DATA
                           ? decoder->dispatch->data_address + symbol->position
                           : CODE_BASE + label_target(decoder, operand.index)->address;
    uint64_t distance = address + operand.value - (CODE_BASE + op->address + 4);
    return operand.relocation == RELOCATION_REL32_HI ? distance >> 32 : (uint32_t)distance;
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

static Handler choose_handler(const Decoder *decoder, const Instruction *instruction) {
    Handler handler = NULL;
    if (instruction->dual) return NULL;
    if (decoder->dispatch->uses_avx2) {
        handler = engine_lanes_avx2_handler(instruction, decoder->keeps_denormals);
        if (!handler) handler = engine_access_avx2_handler(instruction);
    }
    if (!handler) handler = engine_scalar_handler(instruction->opcode);
    if (!handler) handler = engine_lanes_handler(instruction->opcode);
    if (!handler) handler = engine_special_handler(instruction->opcode);
    return handler ? handler : engine_access_handler(instruction);
}

static void decode_instruction(const Decoder *decoder, Decoded *op) {
    const Instruction *instruction = op->instruction;
    const Operand *target = instruction_branch_target(instruction);
    op->run = choose_handler(decoder, instruction);
    op->target = target ? label_target(decoder, target->index) : NULL;
    op->offset = instruction->modifiers.offset;
    for (unsigned i = 0; i < MAX_DESTINATIONS; i++)
        op->dst[i] = decode_destination(decoder, instruction->dst[i]);
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        op->src[i] = decode_source(decoder, op, instruction->src[i]);
    bool ends_run = opcode_has(instruction->opcode, BRANCHES | NEVER_FALLS_THROUGH) ||
                    instruction->opcode == OP_s_barrier || instruction_writes_exec(instruction) ||
                    op->index % LONGEST_RUN == LONGEST_RUN - 1;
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
        bool writes_mode = instruction->opcode == OP_s_setreg_b32 &&
                           (instruction->src[0].value & 63) == HWREG_MODE;
        decoder->keeps_denormals &= !writes_mode;
        op->instruction = instruction;
        op[1].index = op->index + 1;
        op[1].address = op->address + encoding_size(instruction, program->mode);
        op++;
    }
    op->run = engine_run_past_end;
}

bool engine_decode(Arena *arena, Dispatch *dispatch, Diag *diag) {
    const Program *program = dispatch->program;
    uint32_t mode = initial_mode(dispatch->kernel);
    if (mode & MODE_ROUNDING)
        return diag_error(
            diag, dispatch->launch->span,
            "kernel '%s' asks for a rounding mode other than nearest-even, which is not supported",
            dispatch->kernel->name);
    Decoder decoder = {dispatch, NEW_ARRAY(arena, uint32_t, program->code.count),
                       (mode >> MODE_DENORM_32_SHIFT & 3) == 3};
    lay_out(arena, &decoder);
    for (size_t i = dispatch->code_count; i--;) {
        Decoded *op = &dispatch->code[i];
        decode_instruction(&decoder, op);
        if (!op->run)
            return diag_error(diag, program_span(program, op->instruction), "'%s' cannot be run",
                              instruction_info(op->instruction)->name);
    }
    dispatch->entry = label_target(&decoder, dispatch->kernel->entry);
    return true;
}
