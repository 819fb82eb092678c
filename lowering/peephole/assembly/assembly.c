#include "lowering/peephole/assembly/assembly.h"

#include "lowering/peephole/editor/editor.h"
#include "lowering/peephole/peephole.h"

const Pass *const *peephole_passes(void) {
    static const Pass *const passes[] = {PEEPHOLE_PASSES, NULL};
    return passes;
}

static bool is_movable(Compilation *compilation, Text *warnings) {
    Editor editor;
    uint32_t culprit = editor_open(&editor, compilation);
    editor_close(&editor);
    if (culprit == NOWHERE) return true;
    const Instruction *instruction = &compilation->program->code.items[culprit];
    Span span = program_span(compilation->program, instruction);
    text_add_untrusted(warnings, span.source->name);
    text_printf(warnings, ":%u:%u: warning: the file is left unchanged: %s\n", span.line,
                span.column,
                instruction->opcode == OP_s_getpc_b64
                    ? "no symbol is added to this s_getpc_b64, so it may lead anywhere in the code"
                    : "this reaches code by its distance in bytes, not by a label");
    return false;
}

bool peephole_assembly(Arena *arena, Program *program, const LowerOptions *options, Text *text,
                       Text *warnings, Diag *diag) {
    if (!passes_check_names(peephole_passes(), options, diag)) return false;
    Arena scratch = {0};
    Program old = *program;
    old.code.items = arena_copy(&scratch, old.code.items, old.code.count * sizeof(Instruction));
    old.code.capacity = old.code.count;
    Compilation compilation = {
        .arena = arena, .scratch = &scratch, .diag = diag, .options = options, .program = program};
    const Shortfall *lacked =
        is_movable(&compilation, warnings) ? hazards_measure(&scratch, program) : NULL;
    bool succeeded = passes_run(&compilation, peephole_passes());
    if (succeeded && lacked) {
        mend_hazards(&compilation, &old, lacked);
        mend_delays(&compilation, &old);
        program_locate_labels(program);
        succeeded = program_validate(program, diag);
    }
    if (succeeded) rewrite_lines(text, &old, program);
    arena_free(&scratch);
    return succeeded;
}
