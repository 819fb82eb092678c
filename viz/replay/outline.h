/* What the view knows about a program before it runs: its rows, lines and constructs. */
#pragma once

#include "isa/program.h"

/* The instructions that park and wake the same lanes. */
typedef struct {
    const char *kind; /* "if", "loop" and so on */
    bool has_else;
    Indices instructions; /* into Program.code, in order */
} Construct;

typedef struct {
    const Program *program;
    const Source *source; /* that the code is linked to; NULL if there is none */
    Indices rows;         /* the labels and instructions of Program.code */
    /* For each entry of Program.code. */
    uint32_t *row_of;
    uint32_t *line_of;      /* in `source`, or 0 */
    uint32_t *construct_of; /* from 1, or 0 */
    VEC(Construct) constructs;
} Outline;

/* `source` may be NULL. It is kept only if some instruction comes from it. */
Outline outline_make(Arena *arena, const Program *program, const Source *source);
/* NULL if the instruction belongs to none. */
const Construct *outline_construct(const Outline *outline, const Instruction *instruction);
/* The line of a span in the outline's source, or 0. */
uint32_t outline_line(const Outline *outline, Span span);

static inline uint32_t outline_index(const Outline *outline, const Instruction *instruction) {
    return (uint32_t)(instruction - outline->program->code.items);
}
/* The instruction that opens it. */
static inline const Instruction *construct_start(const Outline *outline,
                                                 const Construct *construct) {
    return &outline->program->code.items[construct->instructions.items[0]];
}
/* The file that an instruction's line is in, unless that is the source on show; else NULL. */
const char *outline_other_file(const Outline *outline, const Instruction *instruction);
/* Whether the instruction comes from a place in the source that starts with the token. */
bool outline_is_at(const Outline *outline, const Instruction *instruction, const char *token);
