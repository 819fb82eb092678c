/* exec & (exec & x) is exec & x, and likewise for OR. A compare needs no AND with its EXEC. */
#include "lowering/peephole/editor/masks.h"
#include "lowering/peephole/peephole.h"

/* How many operations deep a mask is followed to the compares that it is made of. */
enum { MOST_DEPTH = 3 };

/* Whether the operand, as `at` starts, is 0 in every lane that is not live. */
static bool is_within_exec(const Editor *editor, uint32_t at, Operand operand, unsigned depth) {
    if (mask_is_exec(editor, operand) || mask_is_constant(editor, operand, 0)) return true;
    uint32_t source = search_definition(editor, at, operand);
    if (source == NOWHERE || is_written_between(editor, source, at, editor->exec)) return false;
    MaskOp op = mask_op_at(editor, source);
    if (op == MASK_NONE || !depth) return mask_is_compare(editor, source);
    const Operand *sources = editor->code[source].src;
    bool first = is_within_exec(editor, source, sources[0], depth - 1);
    if (op == MASK_AND) return first || is_within_exec(editor, source, sources[1], depth - 1);
    if (op == MASK_OR || op == MASK_XOR)
        return first && is_within_exec(editor, source, sources[1], depth - 1);
    return first && (op == MASK_MOV || op == MASK_ANDN2);
}

/* The outer operation takes the inner one's operand, if nothing else needs the inner one. */
static bool skip_inner(Editor *editor, uint32_t inner, uint32_t outer, const Operand *mask) {
    Operand operand = *mask_beside_exec(editor, inner);
    Instruction combined = editor->code[outer];
    if (!is_only_reader(editor, inner, outer, *mask) || is_live_after(editor, inner, SCC_OPERAND) ||
        is_written_between(editor, inner, outer, operand) || operand_is_sgpr(operand, REG_SCC))
        return false;
    bool saves = saveexec_op_at(editor, outer) != MASK_NONE;
    unsigned position = mask == &editor->code[outer].src[1];
    combined.src[position] = operand;
    if (!saves) combined.src[1 - position] = editor->exec;
    editor_remove(editor, inner);
    editor_replace(editor, outer, combined);
    liveness_update(editor, inner, outer);
    editor_fired(editor, outer, "one operation with EXEC does the work of two");
    return true;
}

/* The operation at `at` leaves `mask` as it is. */
static bool turn_into_copy(Editor *editor, uint32_t at, Operand mask) {
    Operand result = editor->code[at].dst[0];
    if (is_live_after(editor, at, SCC_OPERAND))
        return editor_kept(editor, at, "it leaves the mask as it is, but its SCC is read");
    uint32_t last = at;
    if (operand_equal(result, mask)) {
        editor_remove(editor, at);
        editor->spoiled[at] = NO_SCALARS;
    } else if (!operand_overlaps(result, mask) &&
               (last = forward_readers(editor, at, result, mask, NOWHERE)) != NOWHERE) {
        editor_remove(editor, at);
        liveness_update(editor, at, last);
    } else
        editor_replace(editor, at,
                       mask_instruction(editor, MASK_MOV, result, mask, (Operand){0},
                                        editor->code[at].origin));
    editor_fired(editor, at,
                 editor->facts[at].is_removed
                     ? "EXEC cannot change this mask, so its readers take it as it is"
                     : "EXEC cannot change this mask, so a copy is enough");
    return true;
}

static void visit(Editor *editor, uint32_t at) {
    MaskOp plain = mask_op_at(editor, at), op = plain ? plain : saveexec_op_at(editor, at);
    if (op != MASK_AND && op != MASK_OR) return;
    const Operand *mask = plain ? mask_beside_exec(editor, at) : &editor->code[at].src[0];
    if (!mask || operand_overlaps(*mask, editor->exec)) return;
    uint32_t inner = search_definition(editor, at, *mask);
    bool is_nested = mask_op_at(editor, inner) == op && mask_beside_exec(editor, inner);
    if (inner != NOWHERE && is_written_between(editor, inner, at, editor->exec)) {
        if (is_nested || (op == MASK_AND && mask_is_compare(editor, inner)))
            editor_kept(editor, at, "the mask was made under another EXEC");
        return;
    }
    if (is_nested && skip_inner(editor, inner, at, mask)) return;
    /* A write to EXEC is left in the form that fuse-cmpx and the reader of the code know. */
    if (instruction_writes_exec(&editor->code[at])) return;
    if (is_nested ||
        (op == MASK_AND && inner != NOWHERE && is_within_exec(editor, at, *mask, MOST_DEPTH)))
        turn_into_copy(editor, at, *mask);
}

static void run(Compilation *compilation) {
    editor_visit(compilation, visit);
}

const Pass combine_masks_pass = {"combine-masks", run, PASS_OPTIMIZING,
                                 "drop an AND or an OR with EXEC that cannot change the mask"};
