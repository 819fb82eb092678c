/* d = or_saveexec s; [k = exec & d;] exec ^= d  becomes  d = andn2_saveexec s, since
 * (s | exec) ^ exec is s & ~exec. */
#include "lowering/peephole/editor/masks.h"
#include "lowering/peephole/peephole.h"

/* The other source, if one is EXEC itself. */
static Operand beside_exec(const Editor *editor, uint32_t at) {
    const Operand *sources = editor->code[at].src;
    if (mask_is_exec(editor, sources[0])) return sources[1];
    return mask_is_exec(editor, sources[1]) ? sources[0] : (Operand){0};
}

/* EXEC covers `saved` after the OR, so an AND of the two is only a copy. */
static uint32_t find_and(const Editor *editor, uint32_t widen, uint32_t flip, Operand saved) {
    uint32_t at = search_definition(editor, flip, beside_exec(editor, flip));
    bool is_and = mask_op_at(editor, at) == MASK_AND && at > widen &&
                  operand_equal(beside_exec(editor, at), saved);
    return is_and ? at : NOWHERE;
}

/* Leaves out the AND, which may be NOWHERE. */
static bool check_between(Editor *editor, uint32_t widen, uint32_t and_at, uint32_t flip) {
    Operand saved = editor->code[widen].dst[0];
    bool passes_scc = !is_live_after(editor, widen, SCC_OPERAND) &&
                      (and_at == NOWHERE || !is_live_after(editor, and_at, SCC_OPERAND));
    for (uint32_t at = widen + 1; at < flip; at++) {
        const Facts *facts = &editor->facts[at];
        if (at == and_at) continue;
        if (scalars_have(facts->reads, editor->exec))
            return editor_kept(editor, flip, "code above this runs for the lanes of both arms");
        if (scalars_have(facts->writes, saved) && at < and_at)
            return editor_kept(editor, flip, "the saved mask is overwritten before it is used");
        if (scalars_have(facts->writes, SCC_OPERAND) && is_live_after(editor, flip, SCC_OPERAND))
            passes_scc = false;
    }
    return passes_scc || editor_kept(editor, flip, "something reads an SCC that would change");
}

/* Whether the saveexec can write the AND's destination, which saves a copy. */
static bool can_save_directly(const Editor *editor, uint32_t widen, uint32_t and_at) {
    Operand saved = editor->code[widen].dst[0], kept = editor->code[and_at].dst[0];
    for (uint32_t at = widen + 1; at < and_at; at++)
        if (instruction_info(&editor->code[at])->timing == TIMING_WAIT) return false;
    return is_only_reader(editor, widen, and_at, saved) &&
           !is_read_between(editor, widen, and_at, kept) &&
           !is_written_between(editor, widen, and_at, kept);
}

static void visit(Editor *editor, uint32_t flip) {
    if (!mask_is_exec(editor, editor->code[flip].dst[0]) || mask_op_at(editor, flip) != MASK_XOR)
        return;
    uint32_t widen = search_writer(editor, flip, editor->exec);
    if (saveexec_op_at(editor, widen) != MASK_OR) return;
    Operand saved = editor->code[widen].dst[0];
    uint32_t and_at = find_and(editor, widen, flip, saved);
    if (operand_overlaps(saved, editor->exec) || operand_is_sgpr(saved, REG_NULL) ||
        (and_at == NOWHERE && !operand_equal(beside_exec(editor, flip), saved)) ||
        !check_between(editor, widen, and_at, flip))
        return;
    /* The XOR may be the saved mask's last reader. */
    Origin origin = editor->code[flip].origin;
    editor_remove(editor, flip);
    liveness_update(editor, widen, flip);
    if (and_at != NOWHERE) {
        Operand kept = editor->code[and_at].dst[0];
        if (operand_equal(kept, saved) || can_save_directly(editor, widen, and_at)) {
            saved = kept;
            editor_remove(editor, and_at);
        } else
            editor_replace(editor, and_at,
                           mask_instruction(editor, MASK_MOV, kept, saved, (Operand){0},
                                            editor->code[and_at].origin));
    }
    editor_replace(
        editor, widen,
        saveexec_instruction(editor, MASK_ANDN2, saved, editor->code[widen].src[0], origin));
    liveness_update(editor, widen, flip);
    editor_fired(editor, widen, "the switch to the else lanes became one s_andn2_saveexec");
}

static void run(Compilation *compilation) {
    if (code_has(compilation, OP_s_or_saveexec_b32, OP_s_or_saveexec_b64))
        editor_visit(compilation, visit);
}

const Pass fuse_else_pass = {"fuse-else", run, PASS_OPTIMIZING,
                             "fuse the switch to the else lanes into s_andn2_saveexec"};
