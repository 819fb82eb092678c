#include "isa/instruction.h"

Operand operand_dword(Operand operand, unsigned which) {
    if (operand.kind == OPERAND_CONSTANT) return constant((uint32_t)(operand.value >> 32 * which));
    if (operand_is_register(operand)) {
        operand.index += which;
        operand.dwords = 1;
    }
    return operand;
}

const Operand *instruction_branch_target(const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    for (unsigned i = 0; info->flags & BRANCHES && i < MAX_SOURCES; i++)
        if (info->src[i] == TYPE_LABEL) return &instruction->src[i];
    return NULL;
}

static void add_register(Operand *list, unsigned *count, Operand operand) {
    if (operand_is_register(operand) && !operand_is_sgpr(operand, REG_NULL))
        list[(*count)++] = operand;
}

/* Whether some of the destination's old contents can show through in a live lane. */
static bool reads_destination(const Instruction *instruction) {
    OperandType type = instruction_info(instruction)->dst[0];
    return type == TYPE_OLD32 || type == TYPE_OLD64 || instruction->form == FORM_DPP;
}

void instruction_effects(const Instruction *instruction, unsigned wave_size, Effects *effects) {
    uint32_t flags = instruction_info(instruction)->flags;
    Operand exec = sgpr(REG_EXEC, wave_size / 32), scc = sgpr(REG_SCC, 1);
    Operand *reads = effects->reads, *writes = effects->writes;
    unsigned read_count = 0, write_count = 0;
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        add_register(reads, &read_count, instruction->src[i]);
    for (unsigned i = 0; i < MAX_DESTINATIONS; i++)
        add_register(writes, &write_count, instruction->dst[i]);
    if (reads_destination(instruction)) add_register(reads, &read_count, instruction->dst[0]);
    if (flags & READS_EXEC) reads[read_count++] = exec;
    if (flags & READS_VCC) reads[read_count++] = sgpr(REG_VCC, wave_size / 32);
    if (flags & READS_SCC) reads[read_count++] = scc;
    if (flags & WRITES_EXEC) writes[write_count++] = exec;
    if (flags & WRITES_SCC) writes[write_count++] = scc;
    effects->read_count = read_count;
    effects->write_count = write_count;
}

static bool any_overlaps(const Operand *list, unsigned count, Operand registers) {
    for (unsigned i = 0; i < count; i++)
        if (operand_overlaps(list[i], registers)) return true;
    return false;
}

bool effects_read(const Effects *effects, Operand registers) {
    return any_overlaps(effects->reads, effects->read_count, registers);
}

bool effects_write(const Effects *effects, Operand registers) {
    return any_overlaps(effects->writes, effects->write_count, registers);
}

bool instruction_writes_exec(const Instruction *instruction) {
    return opcode_has(instruction->opcode, WRITES_EXEC) ||
           any_overlaps(instruction->dst, MAX_DESTINATIONS, sgpr(REG_EXEC, 2));
}
