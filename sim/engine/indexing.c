/* Registers that M0 chooses: the movrel instructions, and gfx9's index mode. */
#include "sim/engine/engine.h"

/* Out of range, a source reads the first register, and a destination is dropped. */
static void shift_register(const Wave *wave, Operand *operand, uint32_t amount, bool is_dst) {
    uint64_t count = operand->kind == OPERAND_VGPR
                         ? wave->dispatch->vgpr_count
                         : wave->dispatch->program->mode.target->sgpr_count;
    if (!operand_is_register(*operand) || !amount) return;
    if ((uint64_t)operand->index + amount + operand->dwords <= count) operand->index += amount;
    else if (is_dst) *operand = (Operand){0};
    else operand->index = 0;
}

Instruction wave_resolve_indexing(const Wave *wave, const Instruction *instruction) {
    Instruction resolved = *instruction;
    const OpcodeInfo *info = instruction_info(instruction);
    uint32_t m0 = wave->sgpr[REG_M0];
    if (info->flags & INDEXES_REGISTERS && info->dst[0]) {
        const char *kind = info->name + strlen("s_movrel");
        bool has_two = string_starts_with(kind, "sd_2");
        if (kind[0] == 's') shift_register(wave, &resolved.src[0], has_two ? m0 & 1023 : m0, false);
        if (kind[0] == 'd' || kind[1] == 'd')
            shift_register(wave, &resolved.dst[0], has_two ? m0 >> 16 & 1023 : m0, true);
    } else if (wave->mode & MODE_GPR_IDX && format_is_valu(info->format)) {
        for (unsigned n = 0; n < 4; n++) {
            Operand *operand = n < 3 ? &resolved.src[n] : &resolved.dst[0];
            if (operand->kind == OPERAND_VGPR && m0 >> (12 + n) & 1)
                shift_register(wave, operand, m0 & 255, n == 3);
        }
    }
    return resolved;
}

const Decoded *engine_run_indexed(Wave *wave, const Decoded *op) {
    Instruction resolved = wave_resolve_indexing(wave, op->instruction);
    if (resolved.dst[0].kind != op->instruction->dst[0].kind) return op + 1;
    Decoded shifted = *op;
    shifted.instruction = &resolved;
    shifted.dst[0] += (resolved.dst[0].index - op->instruction->dst[0].index) *
                      (resolved.dst[0].kind == OPERAND_VGPR ? wave->size : 1);
    for (unsigned n = 0; n < 3; n++)
        shifted.src[n].index += (resolved.src[n].index - op->instruction->src[n].index) *
                                (op->src[n].is_vector ? wave->size : 1);
    Handler run = op->inner;
    if (opcode_has(resolved.opcode, INDEXES_REGISTERS)) {
        bool is_vector = resolved.dst[0].kind == OPERAND_VGPR;
        resolved.opcode = is_vector                     ? OP_v_mov_b32
                          : resolved.dst[0].dwords == 2 ? OP_s_mov_b64
                                                        : OP_s_mov_b32;
        run = is_vector ? engine_run_lanes : engine_scalar_handler(resolved.opcode);
    }
    run(wave, &shifted);
    return op + 1;
}
