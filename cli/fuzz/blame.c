/* Which pass a failure points to. It labels the failure, and tells duplicates from new ones. */
#include "cli/fuzz/tester.h"

/* The last optional pass without which all is well. */
static const char *blame_own_pass(Arena *arena, const Tester *tester, const Sample *sample) {
    const char *blamed = NULL;
    for (const Pass *const *pass = lower_passes(); *pass; pass++) {
        if ((*pass)->kind == PASS_REQUIRED) continue;
        Arena scratch = {0};
        Sample without = *sample;
        without.disabled = (Strings){0};
        VEC_FOR(name, &sample->disabled) VEC_PUSH(&scratch, &without.disabled, *name);
        VEC_PUSH(&scratch, &without.disabled, (*pass)->name);
        if (trial_run(&scratch, &tester->subject, &without).outcome == OUTCOME_PASS)
            blamed = (*pass)->name;
        arena_free(&scratch);
    }
    return blamed ? arena_strdup(arena, blamed) : NULL;
}

const char *blame_pass(Arena *arena, const Tester *tester, const Sample *sample,
                       const Verdict *verdict) {
    if (verdict->outcome != OUTCOME_WRONG && verdict->outcome != OUTCOME_HANG) return NULL;
    return tester->compiler.command ? NULL : blame_own_pass(arena, tester, sample);
}
