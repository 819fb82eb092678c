#include "lowering/peephole/assembly/assembly.h"

#include "lowering/peephole/peephole.h"

const Pass *const *peephole_passes(void) {
    static const Pass *const passes[] = {PEEPHOLE_PASSES, NULL};
    return passes;
}

bool peephole_assembly(Arena *arena, Program *program, const LowerOptions *options, Text *text,
                       Diag *diag) {
    if (!passes_check_names(peephole_passes(), options, diag)) return false;
    Arena scratch = {0};
    Program old = *program;
    old.code.items = arena_copy(&scratch, old.code.items, old.code.count * sizeof(Instruction));
    old.code.capacity = old.code.count;
    Compilation compilation = {
        .arena = arena, .scratch = &scratch, .diag = diag, .options = options, .program = program};
    bool succeeded = passes_run(&compilation, peephole_passes());
    if (succeeded) {
        mend_hazards(&compilation, &old);
        mend_delays(&compilation, &old);
        program_locate_labels(program);
        succeeded = program_validate(program, diag);
    }
    if (succeeded) rewrite_lines(text, &old, program);
    arena_free(&scratch);
    return succeeded;
}
