/* Some pairs of instructions must be kept apart, and whatever lay between them counted towards
 * that. Only what the passes lost is made up: an instruction that they left alone is excused what
 * it lacked before. So code that keeps fewer rules than ours gains no waits where nothing
 * changed. */
#include "lowering/peephole/assembly/assembly.h"

static Shortfall *find_excuses(Arena *arena, const Instructions *code, const Instructions *old,
                               const Shortfall *lacked) {
    Shortfall *excused = NEW_ARRAY(arena, Shortfall, code->count + 1);
    size_t old_at = 0;
    for (size_t at = 0; at < code->count; at++) {
        const Instruction *instruction = &code->items[at];
        if (instruction_is_note(instruction)) continue;
        while (old->items[old_at].line < instruction->line ||
               instruction_is_note(&old->items[old_at]))
            old_at++;
        if (is_as_it_was(&old->items[old_at], instruction)) excused[at] = lacked[old_at];
    }
    return excused;
}

void mend_hazards(Compilation *compilation, const Program *old, const Shortfall *lacked) {
    Arena tables = {0};
    Program *program = compilation->program;
    Insertions insertions =
        hazards_plan(&tables, program, find_excuses(&tables, &program->code, &old->code, lacked));
    hazards_insert(compilation->arena, program, &insertions);
    arena_free(&tables);
}
