/* Branches that are not needed, code that is not reached, and EXEC writes that are not read. */
#include "lowering/peephole/editor/editor.h"
#include "lowering/peephole/peephole.h"

enum {
    /* One round's changes can make room for more; a limit keeps the pass linear. */
    MOST_ROUNDS = 8,
    /* So many entries always fit in the 128 KiB that a branch can span. */
    SAFE_BRANCH_DISTANCE = 8192,
};

static bool is_instruction(const Editor *editor, uint32_t at) {
    return !editor->facts[at].is_removed &&
           opcode_info(editor->facts[at].opcode)->format != FORMAT_NOTE;
}

/* Whether it matters that control passes this entry. */
static bool is_stop(const Editor *editor, uint32_t at) {
    return is_instruction(editor, at) || editor_is_observer(editor, at) ||
           editor->facts[at].follows_gap;
}

static bool is_plain_branch(const Editor *editor, uint32_t at) {
    const Facts *facts = &editor->facts[at];
    return at < editor->count && facts->target != NOWHERE && !facts->is_removed &&
           !facts->is_pinned && !facts->is_opaque;
}

static bool is_jump(const Editor *editor, uint32_t at) {
    return is_plain_branch(editor, at) && editor->facts[at].opcode == OP_s_branch;
}

/* For each entry, the first stop at or below it. */
static uint32_t *find_landings(Editor *editor) {
    uint32_t *landings = NEW_ARRAY(&editor->arena, uint32_t, editor->count + 1);
    landings[editor->count] = editor->count;
    for (uint32_t at = editor->count; at--;)
        landings[at] = is_stop(editor, at) ? at : landings[at + 1];
    return landings;
}

static void redirect(Editor *editor, uint32_t branch, Opcode opcode, uint32_t label) {
    Instruction changed = editor->code[branch];
    changed.opcode = (uint16_t)opcode;
    changed.src[0] = editor->code[label].src[0];
    editor_replace(editor, branch, changed);
    editor->facts[branch].target = label;
}

static void thread_jumps(Editor *editor) {
    const uint32_t *landings = find_landings(editor);
    bool *is_seen = NEW_ARRAY(&editor->arena, bool, editor->count + 1);
    Indices chain = {0};
    for (uint32_t first = 0; first < editor->count; first++) {
        for (uint32_t at = first; is_plain_branch(editor, at) && !is_seen[at];) {
            is_seen[at] = true;
            uint32_t next = landings[editor->facts[at].target];
            if (!is_jump(editor, next) || editor->facts[next].follows_gap) break;
            VEC_PUSH(&editor->arena, &chain, at);
            at = next;
        }
        /* From the end of the chain, so that each takes over a target that is final already. */
        while (chain.count) {
            uint32_t at = chain.items[--chain.count];
            uint32_t label = editor->facts[landings[editor->facts[at].target]].target;
            if (label == editor->facts[at].target ||
                MAX(label, at) - MIN(label, at) > SAFE_BRANCH_DISTANCE)
                continue;
            redirect(editor, at, editor->facts[at].opcode, label);
            editor_fired(editor, at, "a branch to a jump goes straight to where that leads");
        }
    }
}

static bool *find_reachable(Editor *editor) {
    bool *is_reached = NEW_ARRAY(&editor->arena, bool, editor->count + 1);
    Indices work = {0};
    for (uint32_t at = 0; at < editor->count; at++)
        if (!at || editor->facts[at].is_entry || editor->facts[at].follows_gap)
            VEC_PUSH(&editor->arena, &work, at);
    while (work.count)
        for (uint32_t at = work.items[--work.count]; at < editor->count && !is_reached[at]; at++) {
            is_reached[at] = true;
            uint32_t target = editor->facts[at].target;
            if (target != NOWHERE) VEC_PUSH(&editor->arena, &work, target);
            if (!editor_falls_through(editor, at)) break;
        }
    return is_reached;
}

static void remove_unreachable(Editor *editor) {
    const bool *is_reached = find_reachable(editor);
    bool is_reported = false;
    for (uint32_t at = 0; at < editor->count; at++) {
        is_reported &= !is_reached[at];
        /* s_code_end is padding for the instruction prefetcher, and is meant not to be reached. */
        if (is_reached[at] || editor->facts[at].opcode == OP_label ||
            editor->facts[at].opcode == OP_s_code_end)
            continue;
        if (!is_reported && is_instruction(editor, at)) {
            editor_fired(editor, at, "nothing reaches this code");
            is_reported = true;
        }
        editor_remove(editor, at);
        editor->spoiled[at] = NO_SCALARS;
    }
}

static void remove_unnamed_labels(Editor *editor) {
    bool *is_named =
        NEW_ARRAY(&editor->arena, bool, editor->compilation->program->symbols.count + 1);
    for (uint32_t at = 0; at < editor->count; at++) {
        const Instruction *instruction = &editor->code[at];
        const Facts *facts = &editor->facts[at];
        if (facts->is_removed || !facts->has_symbol || facts->opcode == OP_label) continue;
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            if (instruction->src[i].kind == OPERAND_SYMBOL)
                is_named[instruction->src[i].index] = true;
    }
    for (uint32_t at = 0; at < editor->count; at++) {
        const Facts *facts = &editor->facts[at];
        if (editor_is(editor, at, OP_label) && !is_named[editor->code[at].src[0].index] &&
            !facts->is_entry && !facts->is_pinned)
            editor_remove(editor, at);
    }
}

/* OPCODE_COUNT if there is none. */
static Opcode opposite_branch(Opcode opcode) {
    static const Opcode pairs[][2] = {{OP_s_cbranch_scc0, OP_s_cbranch_scc1},
                                      {OP_s_cbranch_vccz, OP_s_cbranch_vccnz},
                                      {OP_s_cbranch_execz, OP_s_cbranch_execnz}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] == opcode || pairs[i][1] == opcode) return pairs[i][pairs[i][0] == opcode];
    return OPCODE_COUNT;
}

/* What lies below the entry that a sweep up the code has come to. */
typedef struct {
    uint32_t instruction, label;
    uint32_t stop, second_stop;
} Below;

static void shorten_branch(Editor *editor, uint32_t at, const uint32_t *landings, Below *below) {
    Opcode opcode = editor->facts[at].opcode, opposite = opposite_branch(opcode);
    uint32_t target = editor->facts[at].target, jump = below->stop;
    /* With no lane live, the notes that an execz goes round have nothing to see. */
    if (at < target && target < (opcode == OP_s_cbranch_execz ? below->instruction : below->stop)) {
        editor_fired(editor, at, "the branch goes to the next instruction");
        editor_remove(editor, at);
    } else if (!is_jump(editor, jump) || editor->facts[jump].follows_gap) return;
    else if (landings[target] == landings[editor->facts[jump].target]) {
        editor_fired(editor, at, "the jump below goes to the same place");
        editor_remove(editor, at);
    } else if (opposite != OPCODE_COUNT && below->label > jump && jump < target &&
               target < below->second_stop) {
        editor_fired(editor, at, "a branch over a jump became the opposite branch");
        redirect(editor, at, opposite, editor->facts[jump].target);
        editor_remove(editor, jump);
        below->stop = below->second_stop;
    }
}

static void shorten_branches(Editor *editor) {
    const uint32_t *landings = find_landings(editor);
    Below below = {editor->count, editor->count, editor->count, editor->count};
    for (uint32_t at = editor->count; at--;) {
        if (is_plain_branch(editor, at)) shorten_branch(editor, at, landings, &below);
        if (editor_is(editor, at, OP_label)) below.label = at;
        if (is_instruction(editor, at) || editor->facts[at].follows_gap) below.instruction = at;
        if (is_stop(editor, at)) {
            below.second_stop = below.stop;
            below.stop = at;
        }
    }
}

/* Scalar code that was dead to begin with is not this pass's business, and stays. */
static void remove_dead_exec_writes(Editor *editor) {
    Scalars exec = scalars_of(editor->exec);
    liveness_compute(editor);
    for (uint32_t at = 0; at < editor->count; at++) {
        Facts *facts = &editor->facts[at];
        facts->is_optional = editor_is_plain_scalar(editor, at) &&
                             scalars_meet(facts->writes, scalars_union(facts->live_after, exec));
    }
    liveness_compute(editor);
    for (uint32_t at = 0; at < editor->count; at++) {
        bool writes_exec = scalars_meet(editor->facts[at].writes, exec);
        if (editor->facts[at].is_optional && editor_remove_if_dead(editor, at))
            editor_fired(editor, at,
                         writes_exec ? "nothing reads this EXEC"
                                     : "this only fed an EXEC that nothing reads");
    }
}

static void tidy(Editor *editor) {
    if (editor->compilation->options->optimizes) remove_dead_exec_writes(editor);
    thread_jumps(editor);
    remove_unreachable(editor);
    remove_unnamed_labels(editor);
    shorten_branches(editor);
    remove_unnamed_labels(editor);
}

/* Why a branch that looks like one of the patterns is still there, or NULL. `landings` is
 * find_landings's, and `nexts` has the first instruction at or below each entry. */
static const char *explain_branch(const Editor *editor, uint32_t at, const uint32_t *landings,
                                  const uint32_t *nexts) {
    uint32_t target = editor->facts[at].target, next = nexts[at + 1], landing = landings[target];
    if (at < target && target < next)
        return editor->facts[at].is_pinned ? "a clause or an address counts on this branch's place"
               : editor->facts[landings[at + 1]].follows_gap
                   ? "the branch goes round padding, or to another section"
                   : "the branch goes round a statement that has no instructions";
    if (is_jump(editor, landing)) {
        uint32_t label = editor->facts[landing].target;
        if (MAX(label, at) - MIN(label, at) > SAFE_BRANCH_DISTANCE)
            return "the branch goes to a jump, whose own target may be out of its reach";
    }
    bool is_over_jump = opposite_branch(editor->facts[at].opcode) != OPCODE_COUNT &&
                        is_jump(editor, next) && next < target && target < nexts[next + 1];
    return is_over_jump ? "the branch goes over a jump, but a label, a statement or padding keeps "
                          "the two apart"
                        : NULL;
}

static const char *explain_exec_write(const Editor *editor, uint32_t at, uint32_t next) {
    if (is_live_after(editor, at, editor->exec))
        return editor->is_snippet && editor_is(editor, next, OP_s_endpgm)
                   ? "a case can look at a snippet's EXEC when it ends"
                   : NULL;
    if (scalars_meet(editor->facts[at].writes, editor->facts[at].live_after))
        return "nothing reads this EXEC, but another result of the instruction is read";
    return editor->compilation->options->optimizes ? NULL
                                                   : "nothing reads this EXEC, but it stays at -O0";
}

/* Once, on what the rounds have left. */
static void explain(Editor *editor) {
    const uint32_t *landings = find_landings(editor);
    uint32_t *nexts = NEW_ARRAY(&editor->arena, uint32_t, editor->count + 1);
    nexts[editor->count] = editor->count;
    for (uint32_t at = editor->count; at--;)
        nexts[at] = is_instruction(editor, at) ? at : nexts[at + 1];
    liveness_compute(editor);
    for (uint32_t at = 0; at < editor->count; at++) {
        const Facts *facts = &editor->facts[at];
        const char *why = NULL;
        if (facts->target != NOWHERE && !facts->is_opaque)
            why = explain_branch(editor, at, landings, nexts);
        else if (editor_is_plain_scalar(editor, at) && scalars_have(facts->writes, editor->exec))
            why = explain_exec_write(editor, at, nexts[at + 1]);
        if (why) editor_kept(editor, at, why);
    }
}

static void run(Compilation *compilation) {
    for (unsigned round = 0; round < MOST_ROUNDS; round++)
        if (!editor_run(compilation, tidy)) break;
    if (compilation->options->remarks) editor_run(compilation, explain);
}

const Pass tidy_branches_pass = {
    "tidy-branches", run, PASS_ALWAYS,
    "remove needless branches, unreachable code and, at -O2, EXEC writes that nothing reads"};
