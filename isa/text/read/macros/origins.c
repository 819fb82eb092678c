/* From a line of the expansion back to the line that the user wrote. */
#include "isa/text/read/macros/expander.h"

enum { SHOWN_WIDTH = 120 };

static Span statement_span(const Source *source, uint32_t line) {
    size_t length;
    const char *text = source_line(source, line, &length);
    size_t indent = MIN(strspn(text, " \t"), UINT16_MAX - 1);
    return (Span){source, line, (uint16_t)(indent + 1),
                  (uint16_t)MIN(strcspn(text + indent, " \t\n"), UINT16_MAX)};
}

void expansion_set_origins(const Expansion *expansion, Program *program) {
    VEC_FOR(instruction, &program->code)
        if (instruction->origin.span.line) return;
    VEC_FOR(instruction, &program->code)
        if (expansion->has_moved_lines && !instruction_is_note(instruction))
            instruction->origin.span = statement_span(
                expansion->original, expansion->origins.items[instruction->line - 1].line);
}

void expansion_blame(const Expansion *expansion, LineOrigin origin, const char *text, Diag *diag) {
    diag->span = statement_span(expansion->original, origin.line);
    if (!origin.caller) return;
    Text help = {.arena = diag->arena};
    if (diag->help) text_printf(&help, "%s\n", diag->help);
    text_printf(&help, "this is expanded from line %u", origin.caller);
    text += strspn(text, " \t");
    size_t length = strcspn(text, "\n"), shown = MIN(length, SHOWN_WIDTH);
    while (shown && (text[shown] & 0xc0) == 0x80) shown--;
    if (length) text_printf(&help, ", as: %.*s%s", (int)shown, text, shown < length ? "..." : "");
    diag->help = text_string(&help);
}

void expansion_relocate_error(const Expansion *expansion, Diag *diag) {
    Span span = diag->span;
    if (span.source != expansion->expanded) return;
    diag->span = span_of_file(expansion->original);
    if (!span.line || span.line > expansion->origins.count) return;
    LineOrigin origin = expansion->origins.items[span.line - 1];
    size_t length, written_length, before = MAX(span.column, 1) - 1U;
    const char *text = source_line(span.source, span.line, &length),
               *written = source_line(expansion->original, origin.line, &written_length);
    expansion_blame(expansion, origin, text, diag);
    /* Up to the first substitution, the columns are the same. */
    if (before <= MIN(length, written_length) && !memcmp(text, written, before))
        diag->span = (Span){expansion->original, origin.line, span.column, span.length};
}
