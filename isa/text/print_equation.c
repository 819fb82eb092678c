/* A scalar instruction's meaning, from its row of the table, with its real operands. */
#include "isa/text/print.h"

#include <ctype.h>

static void add_operand(Text *text, const Program *program, Operand operand, OperandType type) {
    if (operand_is_sgpr(operand, REG_EXEC)) text_add(text, "exec");
    else if (operand_is_sgpr(operand, REG_VCC)) text_add(text, "vcc");
    else print_operand(text, program, operand, type);
}

static void add_expression(Text *text, const Program *program, const Instruction *instruction,
                           const char *start, size_t length) {
    const OpcodeInfo *info = instruction_info(instruction);
    for (const char *at = start; at < start + length; at++) {
        bool stands_alone = (at == start || !isalnum((unsigned char)at[-1])) &&
                            !isalnum((unsigned char)at[1]) && at[1] != '_';
        if (stands_alone && *at == 'b' && !info->src[1]) text_add(text, "exec");
        else if (stands_alone && (*at == 'a' || *at == 'b'))
            add_operand(text, program, instruction->src[*at - 'a'], info->src[*at - 'a']);
        else text_add_char(text, *at);
    }
}

/* A saveexec row's meaning reads "b = exec; exec = RESULT; d = old_exec". */
static void add_saveexec(Text *text, const Program *program, const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    const char *result = strstr(info->meaning, "exec = ");
    bool saves_old = string_ends_with(info->meaning, "old_exec");
    bool reads_own_destination = operand_overlaps(instruction->dst[0], instruction->src[0]);
    if (saves_old && reads_own_destination) { /* so saving cannot be written first */
        add_expression(text, program, instruction, result, strcspn(result, ";"));
        text_add(text, "; ");
        add_operand(text, program, instruction->dst[0], info->dst[0]);
        text_add(text, " = old exec");
        return;
    }
    add_operand(text, program, instruction->dst[0], info->dst[0]);
    text_add(text, saves_old ? " = exec; " : " = ");
    add_expression(text, program, instruction, result, strcspn(result, ";"));
}

bool print_equation(Text *text, const Program *program, const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    if (info->format == FORMAT_VOPC && info->flags & WRITES_EXEC) {
        text_add(text, "exec &= ");
        add_expression(text, program, instruction, info->meaning, strlen(info->meaning));
        return true;
    }
    if (!format_is_salu(info->format) || !info->dst[0] || !info->src[0]) return false;
    if (info->flags & WRITES_EXEC) {
        add_saveexec(text, program, instruction);
        return true;
    }
    add_operand(text, program, instruction->dst[0], info->dst[0]);
    text_add(text, " = ");
    add_expression(text, program, instruction, info->meaning, strlen(info->meaning));
    return true;
}
