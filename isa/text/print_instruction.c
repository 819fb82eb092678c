#include "base/bits.h"
#include "isa/encoding.h"
#include "isa/text/names.h"
#include "isa/text/print.h"

#include <inttypes.h>

void print_register(Text *text, const Target *target, Operand registers) {
    bool is_scalar = registers.kind == OPERAND_SGPR, is_virtual = registers.index >= FIRST_VIRTUAL;
    for (const NamedRegister *named = named_registers;
         is_scalar && registers.index >= target->sgpr_count && named->name; named++)
        if (named->index == registers.index &&
            (named->dwords == registers.dwords || named->index == REG_NULL) &&
            target_in(target, named->targets)) {
            text_add(text, named->name);
            return;
        }
    uint32_t first = registers.index - (is_virtual ? FIRST_VIRTUAL : 0);
    text_add(text, is_virtual ? "%" : "");
    text_add_char(text, is_scalar ? 's' : 'v');
    if (registers.dwords == 1) text_printf(text, "%u", first);
    else text_printf(text, "[%u:%u]", first, first + registers.dwords - 1);
}

static void print_wait_counts(Text *text, WaitCounts counts) {
    size_t start = text->length;
    if (counts.vm != NO_WAIT) text_printf(text, "vmcnt(%u)", counts.vm);
    if (counts.exp != NO_WAIT)
        text_printf(text, "%sexpcnt(%u)", text->length > start ? " " : "", counts.exp);
    if (counts.lgkm != NO_WAIT)
        text_printf(text, "%slgkmcnt(%u)", text->length > start ? " " : "", counts.lgkm);
}

static void print_hardware_register(Text *text, unsigned bits) {
    const char *name = name_of_value(named_hardware_registers, bits & 63);
    if (name) text_printf(text, "hwreg(%s", name);
    else text_printf(text, "hwreg(%u", bits & 63);
    if ((bits & ~63U) != HWREG_ALL_BITS)
        text_printf(text, ", %u, %u", bits >> 6 & 31, (bits >> 11) + 1);
    text_add_char(text, ')');
}

static void print_delay(Text *text, unsigned bits) {
    const char *first = name_of_value(named_delays, bits & 15),
               *second = name_of_value(named_delays, bits >> 7);
    const char *skip = name_of_value(named_skips, bits >> 4 & 7);
    if (!first || !skip || !second) {
        text_printf(text, "0x%x", bits);
        return;
    }
    text_printf(text, "instid0(%s)", first);
    if (bits >> 4 & 7) text_printf(text, " | instskip(%s)", skip);
    if (bits >> 7) text_printf(text, " | instid1(%s)", second);
}

static void print_constant(Text *text, uint64_t bits, OperandType type, unsigned wave_size) {
    unsigned width = type == TYPE_ANY && bits > UINT32_MAX ? 64 : type_bits(type, wave_size);
    int64_t value = sign_extend(bits, width);
    const char *inline_float = type_is_immediate(type) ? NULL : encoding_inline_float(bits, width);
    if (type == TYPE_WAITCNT) print_wait_counts(text, wait_counts_unpack(bits));
    else if (type == TYPE_HWREG) print_hardware_register(text, (unsigned)bits);
    else if (type == TYPE_DELAY) print_delay(text, (unsigned)bits);
    else if ((value >= -16 && value <= 64) ||
             (value < 0 && (type == TYPE_SIMM || type == TYPE_I64)))
        text_printf(text, "%" PRId64, value);
    else if (inline_float) text_add(text, inline_float);
    else text_printf(text, "0x%" PRIx64, type == TYPE_F64 ? bits >> 32 : bits);
}

void print_operand(Text *text, const Program *program, Operand operand, OperandType type) {
    bool is_constant =
        operand.kind == OPERAND_CONSTANT; /* where "-1" and "|1|" mean other things */
    if (operand.neg) text_add(text, is_constant ? "neg(" : "-");
    if (operand.abs) text_add(text, is_constant ? "abs(" : "|");
    if (operand_is_register(operand)) print_register(text, program->mode.target, operand);
    else if (is_constant) print_constant(text, operand.value, type, program->mode.wave_size);
    else if (operand.kind == OPERAND_NONE) text_add(text, "off");
    else {
        text_add(text, program->symbols.items[operand.index].name);
        if (operand.relocation)
            text_printf(text, "%s%+" PRId64, name_of_value(named_relocations, operand.relocation),
                        (int64_t)operand.value);
    }
    if (operand.abs) text_add(text, is_constant ? ")" : "|");
    if (operand.neg && is_constant) text_add_char(text, ')');
}

static void print_dpp_control(Text *text, unsigned control) {
    if (control < DPP_ROW_SHL)
        text_printf(text, " quad_perm:[%u,%u,%u,%u]", control & 3, control >> 2 & 3,
                    control >> 4 & 3, control >> 6);
    for (const NamedDppControl *named = named_dpp_controls; named->name; named++)
        if (control >= named->first + named->least && control <= named->first + named->most)
            text_printf(text, " %s:%u", named->name, control - named->first);
}

static void print_modifiers(Text *text, const Instruction *instruction) {
    const Modifiers *modifiers = &instruction->modifiers;
    if (modifiers->offset) text_printf(text, " offset:%d", modifiers->offset);
    if (instruction->form == FORM_DPP) print_dpp_control(text, modifiers->dpp_control);
    for (const NamedModifier *named = named_modifiers; named->name; named++) {
        unsigned value = ((const uint8_t *)modifiers)[named->field];
        if (named->most > 1 && named->needs_dpp && instruction->form == FORM_DPP)
            text_printf(text, " %s:0x%x", named->name, value);
        else if (value) text_printf(text, named->most ? " %s:%u" : " %s", named->name, value);
    }
}

void print_instruction(Text *text, const Program *program, const Instruction *instruction) {
    static const char *const suffixes[] = {
        [FORM_ANY] = "",     [FORM_E32] = "_e32",   [FORM_E64] = "_e64",
        [FORM_DPP] = "_dpp", [FORM_SDWA] = "_sdwa", [FORM_DUAL] = ""};
    opcode_add_name(text, instruction->opcode, program->mode.target);
    if (!opcode_has(instruction->opcode, ONE_FORM)) text_add(text, suffixes[instruction->form]);
    Syntax syntax = instruction_syntax(instruction, program->mode);
    for (unsigned i = 0; i < syntax.count; i++) {
        text_add(text, i ? ", " : " ");
        print_operand(text, program, *slot_operand(instruction, syntax.slots[i]),
                      syntax.slots[i].type);
    }
    print_modifiers(text, instruction);
}
