#include "lowering/peephole/editor/masks.h"

#include "base/bits.h"

/* For wave32, then wave64. */
#define BOTH_WIDTHS(name) \
    { OP_s_##name##_b32, OP_s_##name##_b64 }
#define NO_OPCODES \
    { OPCODE_COUNT, OPCODE_COUNT }
#define BOTH_FORMS(name) \
    { BOTH_WIDTHS(name), BOTH_WIDTHS(name##_saveexec) }

static const struct {
    Opcode plain[2], saveexec[2];
} mask_opcodes[MASK_OP_COUNT] = {
    [MASK_MOV] = {BOTH_WIDTHS(mov), NO_OPCODES},
    [MASK_AND] = BOTH_FORMS(and),
    [MASK_OR] = BOTH_FORMS(or),
    [MASK_XOR] = BOTH_FORMS(xor),
    [MASK_NAND] = BOTH_FORMS(nand),
    [MASK_NOR] = BOTH_FORMS(nor),
    [MASK_XNOR] = BOTH_FORMS(xnor),
    [MASK_ANDN2] = BOTH_FORMS(andn2),
    [MASK_ORN2] = BOTH_FORMS(orn2),
    [MASK_ANDN1] = {NO_OPCODES, BOTH_WIDTHS(andn1_saveexec)},
    [MASK_ORN1] = {NO_OPCODES, BOTH_WIDTHS(orn1_saveexec)},
};

static Opcode opcode_for(const Editor *editor, MaskOp op, bool saves) {
    return (saves ? mask_opcodes[op].saveexec : mask_opcodes[op].plain)[editor->exec.dwords - 1];
}

static MaskOp find_op(const Editor *editor, uint32_t at, bool saves) {
    if (at == NOWHERE || !editor_is_plain_scalar(editor, at)) return MASK_NONE;
    for (MaskOp op = MASK_MOV; op < MASK_OP_COUNT; op++)
        if (editor->facts[at].opcode == opcode_for(editor, op, saves)) return op;
    return MASK_NONE;
}

MaskOp mask_op_at(const Editor *editor, uint32_t at) {
    return find_op(editor, at, false);
}

MaskOp saveexec_op_at(const Editor *editor, uint32_t at) {
    return find_op(editor, at, true);
}

Instruction mask_instruction(const Editor *editor, MaskOp op, Operand d, Operand a, Operand b,
                             Origin origin) {
    return (Instruction){.opcode = (uint16_t)opcode_for(editor, op, false),
                         .dst = {d},
                         .src = {a, b},
                         .origin = origin};
}

Instruction saveexec_instruction(const Editor *editor, MaskOp op, Operand d, Operand a,
                                 Origin origin) {
    return (Instruction){
        .opcode = (uint16_t)opcode_for(editor, op, true), .dst = {d}, .src = {a}, .origin = origin};
}

uint32_t mask_exec_copy(const Editor *editor, uint32_t at, Operand operand) {
    uint32_t copy = search_definition(editor, at, operand);
    bool is_copy = mask_op_at(editor, copy) == MASK_MOV && !mask_is_exec(editor, operand) &&
                   mask_is_exec(editor, editor->code[copy].src[0]) &&
                   !is_written_between(editor, copy, at, editor->exec);
    return is_copy ? copy : NOWHERE;
}

const Operand *mask_beside_exec(const Editor *editor, uint32_t at) {
    const Operand *sources = editor->code[at].src;
    for (unsigned i = 0; i < 2; i++)
        if (mask_is_exec(editor, sources[i])) return &sources[1 - i];
    for (unsigned i = 0; i < 2; i++)
        if (mask_exec_copy(editor, at, sources[i]) != NOWHERE) return &sources[1 - i];
    return NULL;
}

bool mask_is_compare(const Editor *editor, uint32_t at) {
    return at != NOWHERE && instruction_info(&editor->code[at])->format == FORMAT_VOPC &&
           editor->code[at].form != FORM_DPP && !instruction_writes_exec(&editor->code[at]);
}

bool mask_is_constant(const Editor *editor, Operand operand, int64_t value) {
    return operand.kind == OPERAND_CONSTANT && !operand.index &&
           sign_extend(operand.value, editor->mode.wave_size) == value;
}
