#include "viz/replay/outline.h"

#include "base/file.h"

/* Annotations that were read from assembly name their file, but do not hold its text. */
uint32_t outline_line(const Outline *outline, Span span) {
    const Source *source = outline->source;
    if (!source || !span.source || span.line > source->line_starts.count) return 0;
    return span.source == source ||
                   string_equal(path_base_name(span.source->name), path_base_name(source->name))
               ? span.line
               : 0;
}

static const char *kind_of(Role role) {
    switch (role) {
    case ROLE_IF:
    case ROLE_ELSE:
    case ROLE_END_IF: return "if";
    case ROLE_LOOP:
    case ROLE_LOOP_TEST:
    case ROLE_END_LOOP: return "loop";
    case ROLE_CONTINUE:
    case ROLE_END_BODY: return "body";
    case ROLE_END_SWITCH: return "switch";
    case ROLE_RETURN:
    case ROLE_END_CALL: return "call";
    case ROLE_WATERFALL:
    case ROLE_WATERFALL_NEXT:
    case ROLE_END_WATERFALL: return "waterfall";
    case ROLE_WHOLE_WAVE:
    case ROLE_END_WHOLE_WAVE: return "whole wave";
    case ROLE_WHOLE_QUAD:
    case ROLE_EXACT: return "quads";
    default: return NULL;
    }
}

static void join_construct(Arena *arena, Outline *outline, Map *numbers, uint32_t index) {
    Origin origin = outline->program->code.items[index].origin;
    /* A skip may follow the construct's end. */
    if (!origin.construct || origin.role == ROLE_SKIP || origin.role == ROLE_SPILL ||
        origin.role == ROLE_MERGE || origin.role == ROLE_UNIFORM || origin.role == ROLE_NONE)
        return;
    int64_t number = map_get_index(numbers, &origin.construct, sizeof origin.construct);
    if (number < 0) {
        number = (int64_t)outline->constructs.count;
        map_put_index(arena, numbers, &origin.construct, sizeof origin.construct, (uint32_t)number);
        VEC_PUSH(arena, &outline->constructs, {.kind = "block"});
    }
    Construct *construct = &outline->constructs.items[number];
    if (kind_of(origin.role)) construct->kind = kind_of(origin.role);
    construct->has_else |= origin.role == ROLE_ELSE;
    VEC_PUSH(arena, &construct->instructions, index);
    outline->construct_of[index] = (uint32_t)number + 1;
}

Outline outline_make(Arena *arena, const Program *program, const Source *source) {
    size_t count = program->code.count;
    Outline outline = {.program = program,
                       .source = source,
                       .row_of = NEW_ARRAY(arena, uint32_t, count),
                       .line_of = NEW_ARRAY(arena, uint32_t, count),
                       .construct_of = NEW_ARRAY(arena, uint32_t, count)};
    Map numbers = {0};
    bool is_linked = false;
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *instruction = &program->code.items[i];
        bool is_named_label = instruction->opcode == OP_label &&
                              *program->symbols.items[instruction->src[0].index].name;
        outline.row_of[i] = (uint32_t)outline.rows.count;
        if (is_named_label || !instruction_is_note(instruction)) VEC_PUSH(arena, &outline.rows, i);
        if (instruction_is_note(instruction)) continue;
        outline.line_of[i] = outline_line(&outline, instruction->origin.span);
        is_linked |= outline.line_of[i] != 0;
        join_construct(arena, &outline, &numbers, i);
    }
    if (!is_linked) outline.source = NULL;
    return outline;
}

const Construct *outline_construct(const Outline *outline, const Instruction *instruction) {
    uint32_t number = outline->construct_of[outline_index(outline, instruction)];
    return number ? &outline->constructs.items[number - 1] : NULL;
}

const char *outline_other_file(const Outline *outline, const Instruction *instruction) {
    Span span = instruction->origin.span;
    return span.source && span.line && !outline_line(outline, span)
               ? path_base_name(span.source->name)
               : NULL;
}

bool outline_is_at(const Outline *outline, const Instruction *instruction, const char *token) {
    Span span = instruction->origin.span;
    const Source *source = outline_line(outline, span) ? outline->source : span.source;
    if (!source || !source->length) return false;
    size_t length;
    const char *line = source_line(source, span.line, &length);
    return span.column && span.column <= length &&
           string_starts_with(line + span.column - 1, token);
}
