/* vcc = exec & k; branch on vcc. With k constant, the branch is on EXEC or is decided; with k a
 * compare into VCC, the AND changes nothing. */
#include "lowering/peephole/editor/masks.h"
#include "lowering/peephole/peephole.h"

static void drop_and(Editor *editor, uint32_t compare, uint32_t at) {
    if (is_written_between(editor, compare, at, editor->exec))
        editor_kept(editor, at, "the compare was made under another EXEC");
    else if (is_live_after(editor, at, SCC_OPERAND))
        editor_kept(editor, at, "something reads the SCC that the AND sets");
    else {
        editor_remove(editor, at);
        editor->spoiled[at] = NO_SCALARS;
        editor_fired(editor, at, "the compare is 0 in inactive lanes already, so the AND is gone");
    }
}

/* VCC is either EXEC or 0. */
static bool decide(Editor *editor, uint32_t at, uint32_t branch, bool is_exec) {
    Instruction changed = editor->code[branch];
    bool jumps_on_zero = changed.opcode == OP_s_cbranch_vccz;
    if (is_exec && is_written_between(editor, at, branch, editor->exec))
        return editor_kept(editor, branch, "EXEC changes between the AND and the branch");
    if (is_exec) changed.opcode = jumps_on_zero ? OP_s_cbranch_execz : OP_s_cbranch_execnz;
    else changed.opcode = OP_s_branch;
    if (is_exec || jumps_on_zero) editor_replace(editor, branch, changed);
    else editor_remove(editor, branch);
    editor_fired(editor, branch,
                 is_exec         ? "VCC equals EXEC, so the branch tests EXEC"
                 : jumps_on_zero ? "VCC is 0, so the branch is always taken"
                                 : "VCC is 0, so the branch is never taken");
    liveness_update(editor, at, branch);
    return editor_remove_if_dead(editor, at) ||
           editor_kept(editor, at, "the AND stays: its VCC or SCC has another reader");
}

static void visit(Editor *editor, uint32_t branch) {
    if (!editor_is(editor, branch, OP_s_cbranch_vccz) &&
        !editor_is(editor, branch, OP_s_cbranch_vccnz))
        return;
    uint32_t at = search_definition(editor, branch, editor->vcc);
    MaskOp op = mask_op_at(editor, at);
    const Operand *mask = op == MASK_AND || op == MASK_ANDN2 ? mask_beside_exec(editor, at) : NULL;
    if (!mask || (op == MASK_ANDN2 && mask != &editor->code[at].src[1])) return;
    uint32_t source = search_definition(editor, at, *mask);
    bool is_moved = mask_op_at(editor, source) == MASK_MOV;
    Operand value = is_moved ? editor->code[source].src[0] : *mask;
    bool is_full = mask_is_constant(editor, value, -1);
    if (is_full || mask_is_constant(editor, value, 0)) {
        if (!decide(editor, at, branch, is_full == (op == MASK_AND)) || !is_moved) return;
        liveness_update(editor, source, at);
        editor_remove_if_dead(editor, source);
    } else if (op == MASK_AND && mask_is_compare(editor, source) &&
               operand_equal(*mask, editor->vcc))
        drop_and(editor, source, at);
    else editor_kept(editor, branch, "the mask is neither 0, -1 nor a compare into VCC");
}

static void run(Compilation *compilation) {
    if (code_has(compilation, OP_s_cbranch_vccz, OP_s_cbranch_vccnz))
        editor_visit(compilation, visit);
}

const Pass vcc_branch_pass = {"vcc-branch", run, PASS_OPTIMIZING,
                              "branch on EXEC, or not at all, where VCC is EXEC or 0"};
