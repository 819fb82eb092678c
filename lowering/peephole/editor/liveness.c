/* Which scalar registers are live where. A set only grows, and has 128 members at most, so the
 * work lists here visit each instruction a bounded number of times. */
#include "lowering/peephole/editor/editor.h"

Scalars liveness_before(const Editor *editor, uint32_t at) {
    const Facts *facts = &editor->facts[at];
    if (facts->is_optional && !scalars_meet(facts->writes, facts->live_after))
        return facts->live_after;
    return scalars_union(facts->reads, scalars_minus(facts->live_after, facts->writes));
}

static bool grow(Scalars *set, Scalars more) {
    if (scalars_within(more, *set)) return false;
    *set = scalars_union(*set, more);
    return true;
}

/* Code that is not in view may read anything: a file may be a fragment of a program. */
static bool leaves_the_code(const Editor *editor, uint32_t at) {
    if (opcode_has(editor->facts[at].opcode, BRANCHES) && editor->facts[at].target == NOWHERE)
        return true;
    return editor_falls_through(editor, at) &&
           (at + 1 == editor->count || editor->facts[at + 1].follows_gap);
}

/* Passes what is live above `at` to the entries that lead there. Those from `swept` down have been
 * visited, and so go on the work list. */
static void spread(Editor *editor, uint32_t at, uint32_t swept, Indices *work) {
    Facts *facts = editor->facts;
    Scalars live = liveness_before(editor, at);
    for (uint32_t from = facts[at].first_branch; from != NOWHERE; from = facts[from].next_branch)
        if (grow(&facts[from].live_after, live) && from >= swept)
            VEC_PUSH(&editor->arena, work, from);
    if (at && editor_falls_through(editor, at - 1) && grow(&facts[at - 1].live_after, live) &&
        at > swept)
        VEC_PUSH(&editor->arena, work, at - 1);
}

void liveness_compute(Editor *editor) {
    Indices work = {0};
    for (uint32_t at = 0; at < editor->count; at++)
        editor->facts[at].live_after = leaves_the_code(editor, at) ? ALL_SCALARS : NO_SCALARS;
    for (uint32_t swept = editor->count; swept--;) {
        spread(editor, swept, swept, &work);
        while (work.count) spread(editor, work.items[--work.count], swept, &work);
    }
}

void liveness_update(Editor *editor, uint32_t first, uint32_t last) {
    for (uint32_t at = last; at > first; at--)
        editor->facts[at - 1].live_after = liveness_before(editor, at);
}

void liveness_forget_spoiled(Editor *editor) {
    bool has_variables = false;
    for (uint32_t at = 0; at < editor->count; at++)
        has_variables |= editor_is(editor, at, OP_variable);
    if (!has_variables) return;
    Facts *facts = editor->facts;
    Indices work = {0};
    for (uint32_t at = editor->count; at--;)
        if (scalars_meet(editor->spoiled[at], ALL_SCALARS)) VEC_PUSH(&editor->arena, &work, at);
    while (work.count) {
        uint32_t at = work.items[--work.count];
        Operand *value = &editor->code[at].src[1];
        if (editor_is(editor, at, OP_variable) && scalars_have(editor->spoiled[at], *value))
            *value = (Operand){0};
        bool falls = at + 1 < editor->count && editor_falls_through(editor, at);
        uint32_t successors[] = {falls ? at + 1 : NOWHERE,
                                 facts[at].is_removed ? NOWHERE : facts[at].target};
        for (size_t i = 0; i < COUNT_OF(successors); i++) {
            uint32_t next = successors[i];
            if (next != NOWHERE && grow(&editor->spoiled[next],
                                        scalars_minus(editor->spoiled[at], facts[next].writes)))
                VEC_PUSH(&editor->arena, &work, next);
        }
    }
}
