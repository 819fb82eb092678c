/* execz L; body; L:  becomes  body, where running the body with no lane live changes nothing that
 * is read at L, and costs little. */
#include "lowering/peephole/editor/masks.h"
#include "lowering/peephole/peephole.h"

/* A body with this many instructions is worth its branch. */
enum { LONG_BODY = 12 };

/* The body as it runs with EXEC = 0. */
typedef struct {
    Scalars zero;    /* known to hold 0 */
    Scalars changed; /* may differ from what they held at the branch */
} EmptyRun;

static bool is_zero(const Editor *editor, const EmptyRun *run, Operand operand) {
    return mask_is_constant(editor, operand, 0) ||
           (operand.kind == OPERAND_SGPR && scalars_within(scalars_of(operand), run->zero));
}

static bool gives_zero(const Editor *editor, const EmptyRun *run, uint32_t at) {
    const Operand *sources = editor->code[at].src;
    bool a = is_zero(editor, run, sources[0]), b = is_zero(editor, run, sources[1]);
    switch (mask_op_at(editor, at)) {
    case MASK_MOV:
    case MASK_ANDN2: return a;
    case MASK_AND: return a || b;
    case MASK_OR:
    case MASK_XOR: return a && b;
    default: break;
    }
    return saveexec_op_at(editor, at) == MASK_AND ||
           (instruction_info(&editor->code[at])->format == FORMAT_VOPC &&
            editor->code[at].form != FORM_DPP);
}

/* Such as m |= exec, with which a mask gathers the lanes that break. */
static bool leaves_destination(const Editor *editor, const EmptyRun *run, uint32_t at) {
    const Instruction *instruction = &editor->code[at];
    MaskOp op = mask_op_at(editor, at);
    unsigned orders = op == MASK_OR || op == MASK_XOR ? 2 : op == MASK_ANDN2;
    for (unsigned i = 0; i < orders; i++)
        if (operand_equal(instruction->src[i], instruction->dst[0]) &&
            is_zero(editor, run, instruction->src[1 - i]))
            return true;
    return false;
}

static void run_empty(const Editor *editor, EmptyRun *run, uint32_t at) {
    Scalars writes = editor->facts[at].writes, scc = scalars_of(SCC_OPERAND), zeroed = NO_SCALARS;
    if (leaves_destination(editor, run, at)) writes = scc;
    else if (gives_zero(editor, run, at)) zeroed = scalars_minus(writes, scc);
    /* Zero over zero is no change. */
    Scalars same = scalars_minus(zeroed, scalars_minus(zeroed, run->zero));
    run->changed = scalars_union(run->changed, scalars_minus(writes, same));
    run->zero = scalars_union(scalars_minus(run->zero, writes), zeroed);
}

/* Why the instruction should not run with EXEC = 0, or NULL. */
static const char *find_objection(const Editor *editor, uint32_t at) {
    const OpcodeInfo *info = instruction_info(&editor->code[at]);
    if (info->flags & (BRANCHES | JUMPS)) return "the skipped code has a branch or a call";
    if (info->format == FORMAT_SMEM) return "scalar memory is accessed even with no lane live";
    if (info->access || info->timing == TIMING_WAIT)
        return "the skipped code accesses memory or waits, which costs more than the branch";
    if (info->flags & (SCALAR_DST | IGNORES_EXEC))
        return "the skipped code reads or writes a single lane, live or not";
    if (editor->facts[at].is_opaque ||
        (info->flags & HAS_EFFECT && info->timing != TIMING_NOP && info->timing != TIMING_DELAY))
        return "the skipped code has an effect even with no lane live";
    return NULL;
}

static bool is_harmless(Editor *editor, uint32_t branch, uint32_t label, EmptyRun *run) {
    unsigned length = 0;
    for (uint32_t at = branch + 1; at <= label; at++) {
        if (editor->facts[at].follows_gap || at - branch > SEARCH_WINDOW)
            return editor_kept(editor, branch, "the skipped code is long enough to be worth it");
        if (editor->facts[at].is_removed || instruction_is_note(&editor->code[at])) continue;
        const char *objection = find_objection(editor, at);
        if (objection) return editor_kept(editor, branch, objection);
        length += !opcode_has(editor->code[at].opcode, IS_HINT);
        if (length >= LONG_BODY)
            return editor_kept(editor, branch, "the skipped code is long enough to be worth it");
        run_empty(editor, run, at);
        if (!is_zero(editor, run, editor->exec))
            return editor_kept(editor, branch, "the skipped code may turn lanes on");
    }
    return !scalars_meet(run->changed, liveness_before(editor, label)) ||
           editor_kept(editor, branch,
                       "the skipped code changes a scalar register that is read at the target");
}

/* From the end, so that an inner skip is gone before the one round it is judged. */
static void remove_skips(Editor *editor) {
    liveness_compute(editor);
    for (uint32_t at = editor->count; at--;) {
        uint32_t label = editor->facts[at].target;
        EmptyRun run = {.zero = scalars_of(editor->exec)};
        if (!editor_is(editor, at, OP_s_cbranch_execz) || editor->facts[at].is_pinned ||
            label == NOWHERE || label < at || !is_harmless(editor, at, label, &run))
            continue;
        editor_remove(editor, at);
        editor->spoiled[label] = scalars_union(editor->spoiled[label], run.changed);
        editor_fired(editor, at, "the skipped code is short, and harmless with no lane live");
    }
}

static void run(Compilation *compilation) {
    if (code_has(compilation, OP_s_cbranch_execz, OP_s_cbranch_execz))
        editor_run(compilation, remove_skips);
}

const Pass remove_skips_pass = {"remove-skips", run, PASS_OPTIMIZING,
                                "remove s_cbranch_execz over short code that is harmless"};
