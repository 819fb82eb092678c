/* Following a value within its block. */
#include "lowering/peephole/editor/editor.h"

bool search_stops_at(const Editor *editor, uint32_t at) {
    const Facts *facts = &editor->facts[at];
    if (facts->follows_gap) return true;
    return !facts->is_removed &&
           (facts->is_named || facts->is_opaque ||
            opcode_has(facts->opcode, BRANCHES | NEVER_FALLS_THROUGH | WRITES_MODE));
}

static bool writes(const Editor *editor, uint32_t at, Operand registers) {
    if (registers.kind != OPERAND_VGPR) return scalars_have(editor->facts[at].writes, registers);
    if (editor->facts[at].is_removed) return false;
    Effects effects;
    instruction_effects(&editor->code[at], editor->mode.wave_size, &effects);
    return effects_write(&effects, registers);
}

uint32_t search_writer(const Editor *editor, uint32_t at, Operand registers) {
    if (!operand_is_register(registers) || editor->facts[at].follows_gap) return NOWHERE;
    for (uint32_t above = at; above-- && at - above <= SEARCH_WINDOW;) {
        if (search_stops_at(editor, above)) break;
        if (writes(editor, above, registers)) return above;
    }
    return NOWHERE;
}

uint32_t search_definition(const Editor *editor, uint32_t at, Operand registers) {
    uint32_t writer = search_writer(editor, at, registers);
    bool is_exact = writer != NOWHERE && !editor->facts[writer].is_pinned &&
                    operand_equal(editor->code[writer].dst[0], registers);
    return is_exact ? writer : NOWHERE;
}

bool is_written_between(const Editor *editor, uint32_t first, uint32_t last, Operand registers) {
    for (uint32_t at = first + 1; at < last; at++)
        if (writes(editor, at, registers)) return true;
    return false;
}

bool is_read_between(const Editor *editor, uint32_t first, uint32_t last, Operand registers) {
    Scalars wanted = scalars_of(registers);
    for (uint32_t at = first + 1; at < last; at++)
        if (scalars_meet(editor->facts[at].reads, wanted)) return true;
    return false;
}

bool is_only_reader(const Editor *editor, uint32_t writer, uint32_t reader, Operand registers) {
    const Facts *facts = &editor->facts[reader];
    return !is_read_between(editor, writer, reader, registers) &&
           !scalars_have(scalars_minus(facts->live_after, facts->writes), registers);
}

/* False if the instruction would still read some of `old`. Only scalar ALU instructions are
 * changed: they take any register, and need no wait states after whatever wrote it. */
static bool substitute(const Editor *editor, uint32_t at, Operand old, Operand new,
                       Instruction *result) {
    if (!editor_is_plain_scalar(editor, at)) return false;
    *result = editor->code[at];
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        Operand *source = &result->src[i];
        if (operand_overlaps(*source, old) && scalars_within(scalars_of(*source), scalars_of(old)))
            source->index += new.index - old.index;
    }
    Effects effects;
    instruction_effects(result, editor->mode.wave_size, &effects);
    return !effects_read(&effects, old);
}

uint32_t forward_readers(Editor *editor, uint32_t at, Operand old, Operand new, uint32_t ignored) {
    const Facts *facts = editor->facts;
    Instruction changed;
    uint32_t last = at;
    for (bool is_wanted = is_live_after(editor, at, old); is_wanted;) {
        last++;
        if (last == editor->count || last - at > SEARCH_WINDOW || search_stops_at(editor, last))
            return NOWHERE;
        is_wanted = scalars_have(scalars_minus(facts[last].live_after, facts[last].writes), old);
        if (last == ignored) continue;
        if (scalars_have(facts[last].reads, old) && !substitute(editor, last, old, new, &changed))
            return NOWHERE;
        if (is_wanted && (writes(editor, last, old) || writes(editor, last, new))) return NOWHERE;
    }
    for (uint32_t reader = at + 1; reader <= last; reader++)
        if (reader != ignored && scalars_have(facts[reader].reads, old) &&
            substitute(editor, reader, old, new, &changed))
            editor_replace(editor, reader, changed);
    return last;
}
