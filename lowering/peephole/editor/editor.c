#include "lowering/peephole/editor/editor.h"

static bool is_opaque(const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    if (info->flags & (JUMPS | INDEXES_REGISTERS)) return true;
    /* What is left are traps and their like, whose handlers can look at any register. */
    return info->format == FORMAT_SOPP && info->flags & HAS_EFFECT &&
           !(info->flags & (IS_HINT | WRITES_MODE)) && info->timing != TIMING_END &&
           info->timing != TIMING_BARRIER;
}

/* What the hardware reads beyond what the simulator needs. */
static Scalars unnamed_reads(const Editor *editor, const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    Scalars m0 = scalars_of(sgpr(REG_M0, 1)), exec = scalars_of(editor->exec);
    if (info->timing == TIMING_MESSAGE) return scalars_union(m0, exec);
    if (info->timing == TIMING_BARRIER) return exec;
    if (info->format == FORMAT_DS || instruction->opcode == OP_s_ttracedata) return m0;
    bool is_flat = info->format == FORMAT_FLAT || info->format == FORMAT_SCRATCH;
    return is_flat && target_in(editor->mode.target, GFX9) ? scalars_of(sgpr(REG_FLAT_SCRATCH, 2))
                                                           : NO_SCALARS;
}

static void find_effects(const Editor *editor, const Instruction *instruction, Facts *facts) {
    facts->reads = facts->writes = NO_SCALARS;
    if (instruction_is_note(instruction)) {
        if (instruction->opcode == OP_statement || instruction->opcode == OP_variable)
            facts->reads = scalars_of(editor->exec);
        return;
    }
    Effects effects;
    instruction_effects(instruction, editor->mode.wave_size, &effects);
    facts->is_opaque = is_opaque(instruction);
    facts->reads = facts->is_opaque ? ALL_SCALARS : unnamed_reads(editor, instruction);
    for (unsigned i = 0; i < effects.read_count; i++)
        facts->reads = scalars_union(facts->reads, scalars_of(effects.reads[i]));
    for (unsigned i = 0; i < effects.write_count; i++)
        facts->writes = scalars_union(facts->writes, scalars_of(effects.writes[i]));
}

bool editor_open(Editor *editor, Compilation *compilation) {
    Program *program = compilation->program;
    unsigned dwords = program->mode.wave_size / 32;
    *editor = (Editor){.compilation = compilation,
                       .mode = program->mode,
                       .code = program->code.items,
                       .count = (uint32_t)program->code.count,
                       .exec = sgpr(REG_EXEC, dwords),
                       .vcc = sgpr(REG_VCC, dwords)};
    editor->facts = NEW_ARRAY(&editor->arena, Facts, editor->count + 1);
    for (uint32_t at = 0; at < editor->count; at++)
        find_effects(editor, &editor->code[at], &editor->facts[at]);
    uint32_t culprit = layout_analyse(editor);
    if (culprit != NOWHERE)
        return editor_kept(editor, culprit,
                           "this reaches code by its distance in bytes, so nothing may move");
    liveness_compute(editor);
    return true;
}

/* Closes the gaps, and then opens those for the insertions from the end, so all is done in place.
 */
static void apply_edits(Editor *editor) {
    Program *program = editor->compilation->program;
    size_t kept = 0, inserted = 0;
    for (uint32_t at = 0; at < editor->count; at++) {
        if (editor->facts[at].is_removed) {
            if (editor->code[at].opcode == OP_label)
                program->symbols.items[editor->code[at].src[0].index].section = SECTION_UNDEFINED;
            continue;
        }
        inserted += editor->facts[at].before != NULL;
        editor->facts[kept].before = editor->facts[at].before;
        editor->code[kept++] = editor->code[at];
    }
    program->code.count = kept + inserted;
    VEC_RESERVE(editor->compilation->arena, &program->code, program->code.count);
    for (Instruction *code = program->code.items; inserted;) {
        kept--;
        code[kept + inserted] = code[kept];
        if (editor->facts[kept].before) code[kept + --inserted] = *editor->facts[kept].before;
    }
    program_locate_labels(program);
}

bool editor_close(Editor *editor) {
    if (editor->has_changed) {
        liveness_forget_spoiled(editor);
        apply_edits(editor);
    }
    arena_free(&editor->arena);
    return editor->has_changed;
}

bool editor_run(Compilation *compilation, void (*edit)(Editor *editor)) {
    Editor editor;
    if (editor_open(&editor, compilation)) edit(&editor);
    return editor_close(&editor);
}

void editor_visit(Compilation *compilation, void (*visit)(Editor *editor, uint32_t at)) {
    Editor editor;
    if (editor_open(&editor, compilation))
        for (uint32_t at = 0; at < editor.count; at++)
            if (!editor.facts[at].is_removed && !editor.facts[at].is_pinned) visit(&editor, at);
    editor_close(&editor);
}

void editor_remove(Editor *editor, uint32_t at) {
    Facts *facts = &editor->facts[at];
    facts->spoiled = scalars_union(facts->spoiled, facts->writes);
    facts->reads = facts->writes = NO_SCALARS;
    facts->is_removed = editor->has_changed = true;
}

void editor_replace(Editor *editor, uint32_t at, Instruction instruction) {
    Facts *facts = &editor->facts[at];
    Scalars written = facts->writes;
    instruction.line = editor->code[at].line;
    editor->code[at] = instruction;
    find_effects(editor, &instruction, facts);
    Scalars differing =
        scalars_union(scalars_minus(written, facts->writes), scalars_minus(facts->writes, written));
    facts->spoiled = scalars_union(facts->spoiled, differing);
    editor->has_changed = true;
}

void editor_insert_before(Editor *editor, uint32_t at, Instruction instruction) {
    Facts *facts = &editor->facts[at], own = {0};
    instruction.line = editor->code[at].line;
    find_effects(editor, &instruction, &own);
    facts->before = arena_copy(&editor->arena, &instruction, sizeof instruction);
    facts->reads = scalars_union(own.reads, scalars_minus(facts->reads, own.writes));
    facts->writes = scalars_union(facts->writes, own.writes);
    editor->has_changed = true;
}

bool editor_is_plain_scalar(const Editor *editor, uint32_t at) {
    const OpcodeInfo *info = instruction_info(&editor->code[at]);
    const Facts *facts = &editor->facts[at];
    return format_is_salu(info->format) && !(info->flags & HAS_EFFECT) && !facts->is_removed &&
           !facts->is_pinned && !facts->is_opaque;
}

bool editor_remove_if_dead(Editor *editor, uint32_t at) {
    const Facts *facts = &editor->facts[at];
    if (!editor_is_plain_scalar(editor, at) || scalars_meet(facts->writes, facts->live_after))
        return false;
    editor_remove(editor, at);
    return true;
}

static Span span_of(const Editor *editor, uint32_t at) {
    return program_span(editor->compilation->program, &editor->code[at]);
}

void editor_fired(Editor *editor, uint32_t at, const char *what) {
    pass_fired(editor->compilation, span_of(editor, at), "%s", what);
}

bool editor_kept(Editor *editor, uint32_t at, const char *why) {
    pass_kept(editor->compilation, span_of(editor, at), "%s", why);
    return false;
}
