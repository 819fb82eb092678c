/* Macros, repetition, conditions and numeric labels are expanded to plain assembly, which the
 * reader then reads as it would any. So whatever works on a program's lines needs to know nothing
 * of them. Where something was repeated or called, the file itself plays the part of the source
 * language. */
#pragma once

#include "isa/text/read/reader.h"

/* Where a line of the expansion comes from: where its text stands, and the outermost call or
 * repetition that led there, or 0. */
typedef struct {
    uint32_t line, caller;
} LineOrigin;

typedef struct {
    const Source *original, *expanded;
    VEC(LineOrigin) origins; /* for each line of `expanded` */
    bool has_moved_lines;
} Expansion;

/* `text` has its comments blanked out. */
bool expansion_is_needed(const char *text);
/* Expands the reader's text. Lines keep their numbers, until the expansions have pushed them on. */
bool expansion_make(const Reader *reader, const Target *target, Expansion *expansion);
/* Gives the instructions their lines in the original, unless .loc has given them others. */
void expansion_set_origins(const Expansion *expansion, Program *program);
/* Moves an error in the expanded text to the line that the user wrote. */
void expansion_relocate_error(const Expansion *expansion, Diag *diag);
