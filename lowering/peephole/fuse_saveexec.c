/* s = exec; t = s OP x; exec = t  becomes  s = OP_saveexec x, in two steps that are each of use
 * alone: the operation writes EXEC itself, and then it takes in the copy. */
#include "lowering/peephole/editor/masks.h"
#include "lowering/peephole/peephole.h"

/* t = a OP b; exec = t  becomes  exec = a OP b. Returns the operation, or NOWHERE. */
static uint32_t write_exec_directly(Editor *editor, uint32_t write) {
    Operand result = editor->code[write].src[0], exec = editor->exec;
    uint32_t operation = search_definition(editor, write, result), last = NOWHERE;
    if (mask_op_at(editor, operation) < MASK_AND || operand_overlaps(result, exec)) return NOWHERE;
    if (is_written_between(editor, operation, write, exec))
        editor_kept(editor, write, "EXEC is written between the operation and this copy");
    else if (is_read_between(editor, operation, write, exec))
        editor_kept(editor, write, "the old EXEC is needed between the operation and this copy");
    else if ((last = forward_readers(editor, operation, result, exec, write)) == NOWHERE)
        editor_kept(editor, write, "the new mask is also read where EXEC cannot stand in for it");
    if (last == NOWHERE) return NOWHERE;
    Instruction direct = editor->code[operation];
    direct.dst[0] = exec;
    direct.origin = editor->code[write].origin;
    editor_replace(editor, operation, direct);
    editor_remove(editor, write);
    liveness_update(editor, operation, last);
    return operation;
}

/* A copy of the EXEC that `operation` replaces: one that it reads, or else the nearest. */
static uint32_t find_copy(const Editor *editor, uint32_t operation) {
    const Instruction *instruction = &editor->code[operation];
    for (unsigned i = 0; i < 2; i++) {
        uint32_t copy = mask_exec_copy(editor, operation, instruction->src[i]);
        if (copy != NOWHERE) return copy;
    }
    if (!scalars_have(editor->facts[operation].reads, editor->exec)) return NOWHERE;
    for (uint32_t at = operation; at-- && operation - at <= SEARCH_WINDOW;) {
        if (search_stops_at(editor, at)) break;
        const Instruction *copy = &editor->code[at];
        if (mask_op_at(editor, at) == MASK_MOV && mask_is_exec(editor, copy->src[0]) &&
            copy->origin.construct == instruction->origin.construct)
            return mask_exec_copy(editor, operation, copy->dst[0]) == at ? at : NOWHERE;
    }
    return NOWHERE;
}

/* In s_andn2_saveexec and s_orn2_saveexec, it is EXEC that is inverted. To invert the other
 * operand takes s_andn1_saveexec or s_orn1_saveexec. */
static MaskOp saveexec_op(MaskOp op, bool exec_is_second) {
    if (op == MASK_ANDN2 && !exec_is_second) return MASK_ANDN1;
    if (op == MASK_ORN2 && !exec_is_second) return MASK_ORN1;
    return op;
}

static bool take_in_copy(Editor *editor, uint32_t operation) {
    uint32_t copy = find_copy(editor, operation);
    if (copy == NOWHERE) return false;
    Operand saved = editor->code[copy].dst[0];
    if (is_read_between(editor, copy, operation, saved))
        return editor_kept(editor, copy, "this copy of EXEC is read before the operation");
    Instruction fused = editor->code[operation];
    for (unsigned i = 0; i < 2; i++) {
        if (operand_equal(fused.src[i], saved)) fused.src[i] = editor->exec;
        if (operand_overlaps(fused.src[i], saved)) return false;
    }
    bool exec_is_second = mask_is_exec(editor, fused.src[1]);
    if (!exec_is_second && !mask_is_exec(editor, fused.src[0])) return false;
    MaskOp op = mask_op_at(editor, operation), saving = saveexec_op(op, exec_is_second);
    const char *what = "nothing else reads the copy of EXEC, so the operation works on EXEC itself";
    if (is_live_after(editor, operation, saved)) {
        fused =
            saveexec_instruction(editor, saving, saved, fused.src[!exec_is_second], fused.origin);
        what = saving == op ? "a copy of EXEC and an operation on it became one saveexec"
                            : "a copy of EXEC and an operation on it became one saveexec, in the "
                              "n1 form because EXEC is not the inverted operand";
    }
    editor_remove(editor, copy);
    editor_replace(editor, operation, fused);
    liveness_update(editor, copy, operation);
    editor_fired(editor, operation, what);
    return true;
}

static void visit(Editor *editor, uint32_t at) {
    if (!mask_is_exec(editor, editor->code[at].dst[0])) return;
    MaskOp op = mask_op_at(editor, at);
    if (op >= MASK_AND) take_in_copy(editor, at);
    uint32_t operation = op == MASK_MOV ? write_exec_directly(editor, at) : NOWHERE;
    if (operation != NOWHERE && !take_in_copy(editor, operation))
        editor_fired(editor, operation, "the operation writes EXEC itself, without a temporary");
}

static void run(Compilation *compilation) {
    editor_visit(compilation, visit);
}

const Pass fuse_saveexec_pass = {"fuse-saveexec", run, PASS_ALWAYS,
                                 "fuse a copy of EXEC, an operation and a write into s_*_saveexec"};
