/* The rules of the encodings. They apply alike to what we read and to what we emit. */
#include "isa/encoding.h"
#include "isa/program.h"

typedef struct {
    const Program *program;
    Mode mode;
    const Instruction *instruction;
    Diag *diag;
} Validator;

PRINTF_LIKE(2) static bool reject(Validator *v, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diag_verror(v->diag, program_span(v->program, v->instruction), format, arguments);
    va_end(arguments);
    return false;
}

static const char *describe_allowed(unsigned allowed) {
    switch (allowed & ~ALLOW_OFF) {
    case ALLOW_SGPR: return "an SGPR";
    case ALLOW_VGPR: return "a VGPR";
    case ALLOW_CONSTANT: return "a constant";
    case ALLOW_SGPR | ALLOW_CONSTANT: return "an SGPR or a constant";
    default: return "a register or a constant";
    }
}

static bool check_width(Validator *v, Slot slot, Operand operand, unsigned number) {
    if (!slot.dwords || operand.dwords == slot.dwords || operand_is_sgpr(operand, REG_NULL))
        return true;
    if (slot.type != TYPE_MASK)
        return reject(v, "operand %u must be %u bits wide, not %u", number, 32U * slot.dwords,
                      32U * operand.dwords);
    unsigned lanes = v->mode.wave_size;
    reject(v, "operand %u is a wave%u lane mask, which is %u bits wide", number, lanes, lanes);
    return diag_help(v->diag, "write a register such as '%s' here, or use --wave %u",
                     lanes == 32 ? "vcc_lo" : "vcc", 96 - lanes);
}

static bool check_register(Validator *v, Slot slot, Operand operand, unsigned number) {
    if (!check_width(v, slot, operand, number)) return false;
    if (operand.index >= FIRST_VIRTUAL) return true;
    if (operand.kind == OPERAND_SGPR && operand.index % MIN(MAX(operand.dwords, 1), 4))
        return reject(v, "operand %u must start at a multiple of %d SGPRs", number,
                      MIN(operand.dwords, 4));
    if (operand_is_sgpr(operand, REG_SCC) && slot.is_dst)
        return reject(v, "scc cannot be a destination");
    return true;
}

static bool check_operand(Validator *v, Slot slot, unsigned number) {
    static const unsigned permission[] = {
        [OPERAND_NONE] = ALLOW_OFF,        [OPERAND_SGPR] = ALLOW_SGPR,
        [OPERAND_VGPR] = ALLOW_VGPR,       [OPERAND_CONSTANT] = ALLOW_CONSTANT,
        [OPERAND_SYMBOL] = ALLOW_CONSTANT,
    };
    Operand operand = *slot_operand(v->instruction, slot);
    if (!(slot.allowed & permission[operand.kind]))
        return reject(v, "operand %u must be %s", number, describe_allowed(slot.allowed));
    bool takes_modifiers =
        !slot.is_dst &&
        (type_is_float(slot.type) ||
         (opcode_has(v->instruction->opcode, TAKES_NEG_ABS) && slot.type != TYPE_MASK));
    if ((operand.neg || operand.abs) && !takes_modifiers)
        return reject(v, "operand %u is not a float source, so it takes no '-' or '|...|'", number);
    if (slot.type == TYPE_LABEL && operand.kind == OPERAND_SYMBOL &&
        v->program->symbols.items[operand.index].section != SECTION_TEXT)
        return reject(v, "'%s' is not a label in the code",
                      v->program->symbols.items[operand.index].name);
    return !operand_is_register(operand) || check_register(v, slot, operand, number);
}

static bool check_valu(Validator *v) {
    const Instruction *instruction = v->instruction;
    const Target *target = v->mode.target;
    Form form = encoding_form(instruction, v->mode);
    if (form == FORM_E32 && !encoding_fits_e32(instruction, v->mode))
        return reject(v, "these operands do not fit the _e32 encoding: it needs a VGPR as its "
                         "second source, VCC for masks, and no modifiers");
    if (form == FORM_DPP && instruction->src[0].kind != OPERAND_VGPR)
        return reject(v, "DPP needs a VGPR as its first source");
    if (form != FORM_E32 && !target->has_vop3_literal &&
        encoding_literal_count(instruction, v->mode))
        return reject(v, "on %s, only the _e32 encoding has room for a literal", target->name);
    unsigned uses = encoding_constant_bus_uses(instruction, v->mode),
             limit = encoding_constant_bus_limit(instruction, v->mode);
    if (uses > limit)
        return reject(v, "this reads %u SGPRs or literals, but on %s it may read only %u", uses,
                      target->name, limit);
    return true;
}

static bool check_memory(Validator *v) {
    const Instruction *instruction = v->instruction;
    const OpcodeInfo *info = instruction_info(instruction);
    const Target *target = v->mode.target;
    Operand address = instruction->src[SRC_ADDRESS], base = instruction->src[SRC_BASE],
            extra = instruction->src[SRC_EXTRA];
    bool has_base = base.kind != OPERAND_NONE && !operand_is_sgpr(base, REG_NULL);
    int64_t offset = instruction->modifiers.offset;
    if (info->format == FORMAT_SMEM && extra.kind == OPERAND_CONSTANT)
        offset += (int32_t)extra.value;
    if (!encoding_offset_fits(info->format, target, offset))
        return reject(v, "the offset %lld does not fit this instruction on %s", (long long)offset,
                      target->name);
    if (info->format == FORMAT_GLOBAL && address.dwords != (has_base ? 1 : 2))
        return reject(v, "the address must be %s",
                      has_base ? "one VGPR, an offset from the SGPR pair" : "a pair of VGPRs");
    if (info->format == FORMAT_SCRATCH) {
        unsigned parts = has_base + (address.kind != OPERAND_NONE);
        if ((parts == 2 && target->generation < 11) || (parts == 0 && target->generation < 10))
            return reject(v, "on %s, a scratch address is either a VGPR or an SGPR", target->name);
    }
    if (info->access == ACCESS_ATOMIC && info->format != FORMAT_DS &&
        instruction->modifiers.glc != (instruction->dst[0].kind != OPERAND_NONE))
        return reject(v, "an atomic has 'glc' if, and only if, it returns the old value");
    return true;
}

static bool check_instruction(Validator *v) {
    const OpcodeInfo *info = instruction_info(v->instruction);
    if (info->format == FORMAT_PSEUDO)
        return reject(v, "the pseudo-instruction '%s' was never expanded", info->name);
    if (!target_in(v->mode.target, info->targets))
        return reject(v, "%s has no '%s'", v->mode.target->name, info->name);
    Syntax syntax = instruction_syntax(v->instruction, v->mode);
    for (unsigned i = 0; i < syntax.count; i++)
        if (!check_operand(v, syntax.slots[i], i + 1)) return false;
    if (info->access) return check_memory(v);
    if (encoding_literal_count(v->instruction, v->mode) > 1)
        return reject(v, "an instruction has room for only one literal");
    return !format_is_valu(info->format) || check_valu(v);
}

bool program_validate(const Program *program, Diag *diag) {
    Validator validator = {.program = program, .mode = program->mode, .diag = diag};
    VEC_FOR(instruction, &program->code) {
        validator.instruction = instruction;
        if (!instruction_is_note(instruction) && !check_instruction(&validator)) return false;
    }
    return true;
}
