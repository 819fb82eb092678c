/* Recognising and making the instructions that work on whole lane masks. */
#pragma once

#include "lowering/peephole/editor/editor.h"

// clang-format off
typedef enum {
    MASK_NONE, MASK_MOV,
    MASK_AND, MASK_OR, MASK_XOR, MASK_NAND, MASK_NOR, MASK_XNOR, MASK_ANDN2, MASK_ORN2,
    MASK_ANDN1, MASK_ORN1, /* these have only the saveexec form */
    MASK_OP_COUNT
} MaskOp;
// clang-format on

/* The operation at `at`, if it is as wide as the wave. `at` may be NOWHERE. */
MaskOp mask_op_at(const Editor *editor, uint32_t at);
MaskOp saveexec_op_at(const Editor *editor, uint32_t at);
/* MASK_MOV takes no `b`. */
Instruction mask_instruction(const Editor *editor, MaskOp op, Operand d, Operand a, Operand b,
                             Origin origin);
Instruction saveexec_instruction(const Editor *editor, MaskOp op, Operand d, Operand a,
                                 Origin origin);

static inline bool mask_is_exec(const Editor *editor, Operand operand) {
    return operand_equal(operand, editor->exec);
}
/* The copy that makes the operand equal to EXEC as `at` starts, or NOWHERE. */
uint32_t mask_exec_copy(const Editor *editor, uint32_t at, Operand operand);
/* Which of the two sources at `at` goes with EXEC or a copy of it; NULL if neither does. */
const Operand *mask_beside_exec(const Editor *editor, uint32_t at);
/* Whether this is a v_cmp, whose result is 0 in every lane that is not live. */
bool mask_is_compare(const Editor *editor, uint32_t at);
/* Whether the operand is this number, as a whole mask. */
bool mask_is_constant(const Editor *editor, Operand operand, int64_t value);
