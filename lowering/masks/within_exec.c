/* Two passes that drop an AND with EXEC. A vector compare writes zero for lanes that are off, so
 * until EXEC changes, its result lies within EXEC; so do an AND with it, and an OR of two such. */
#include "lowering/masks/masks.h"
#include "lowering/passes.h"

typedef struct {
    Compilation *compilation;
    uint32_t epoch;   /* changes with EXEC, and at labels */
    uint32_t *within; /* for each virtual SGPR, the epoch in which it lies within EXEC */
    uint32_t *zero;   /* and the epoch in which it is known to be zero */
} Tracker;

static bool holds_now(const Tracker *t, const uint32_t *epochs, Operand mask) {
    return operand_is_virtual(mask) && mask.kind == OPERAND_SGPR &&
           epochs[mask.index - FIRST_VIRTUAL] == t->epoch;
}

static bool result_is_within(const Tracker *t, const Instruction *instruction) {
    bool a = operand_is_sgpr(instruction->src[0], REG_EXEC) ||
             holds_now(t, t->within, instruction->src[0]);
    bool b = holds_now(t, t->within, instruction->src[1]);
    Opcode opcode = instruction->opcode;
    const Compilation *c = t->compilation;
    if (opcode == for_masks(c, OP_s_and_b32)) return a || b;
    if (opcode == for_masks(c, OP_s_or_b32) || opcode == for_masks(c, OP_s_xor_b32)) return a && b;
    return opcode == for_masks(c, OP_s_andn2_b32)
               ? a
               : instruction_info(instruction)->format == FORMAT_VOPC;
}

static void track(Tracker *t, const Instruction *instruction) {
    Operand dst = instruction->dst[0];
    if (operand_is_virtual(dst) && dst.kind == OPERAND_SGPR) {
        t->within[dst.index - FIRST_VIRTUAL] = result_is_within(t, instruction) ? t->epoch : 0;
        t->zero[dst.index - FIRST_VIRTUAL] =
            instruction->opcode == OP_copy && operand_equal(instruction->src[0], constant(0))
                ? t->epoch
                : 0;
    }
    t->epoch += instruction->opcode == OP_label || instruction_writes_exec(instruction);
}

static void for_each_pseudo(Compilation *c, Opcode opcode,
                            void (*simplify)(const Tracker *, Instruction *)) {
    size_t count = c->virtual_widths[0].count;
    Tracker tracker = {c, 1, NEW_ARRAY(c->scratch, uint32_t, count),
                       NEW_ARRAY(c->scratch, uint32_t, count)};
    VEC_FOR(instruction, &c->program->code) {
        if (instruction->opcode == opcode) simplify(&tracker, instruction);
        track(&tracker, instruction);
    }
}

static void simplify_if_break(const Tracker *t, Instruction *if_break) {
    Compilation *c = t->compilation;
    if (holds_now(t, t->zero, if_break->src[1])) if_break->src[1] = constant(0);
    if (if_break->src[0].kind == OPERAND_CONSTANT) return;
    if (!holds_now(t, t->within, if_break->src[0])) {
        pass_kept(c, if_break->origin.span, "the condition may have bits for lanes that are off");
        return;
    }
    mark_simple(if_break);
    pass_fired(c, if_break->origin.span,
               "the condition was compared under this EXEC, so the s_and goes");
}

static void simplify_merge(const Tracker *t, Instruction *merge) {
    Compilation *c = t->compilation;
    Operand value = merge->src[1];
    if (value.kind == OPERAND_CONSTANT) {
        pass_fired(c, merge->origin.span, "merging %s is one instruction",
                   value.value ? "true" : "false");
        /* m | exec, or m & ~exec */
        merge->opcode = for_masks(c, value.value ? OP_s_or_b32 : OP_s_andn2_b32);
        merge->src[1] = exec_register(c);
    } else if (holds_now(t, t->within, value)) {
        pass_fired(c, merge->origin.span,
                   "the new value was compared under this EXEC, so the s_and goes");
        mark_simple(merge);
    } else pass_kept(c, merge->origin.span, "the new value may have bits for lanes that are off");
}

static void simplify_if_breaks(Compilation *c) {
    for_each_pseudo(c, OP_si_if_break, simplify_if_break);
}

static void simplify_merges(Compilation *c) {
    for_each_pseudo(c, OP_si_merge, simplify_merge);
}

const Pass if_break_pass = {"if-break", simplify_if_breaks, PASS_OPTIMIZING,
                            "drop the AND with EXEC from an if-break on a fresh compare"};
const Pass merges_pass = {"mask-merges", simplify_merges, PASS_OPTIMIZING,
                          "shorten the merges of booleans into lane masks"};
