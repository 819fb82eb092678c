/* Reading assembly in LLVM's syntax. */
#pragma once

#include "isa/program.h"

enum { MAX_ASSEMBLY_LINES = 2000000 };

/* Reads and validates a file. `request` must agree with what the file declares. NULL on failure. */
Program *assembly_read(Arena *arena, const Source *source, Mode request, Diag *diag);
/* Reads instructions that are listed rather than run, one for each line of `source`: code.items[i]
 * is line i + 1. A branch's target may be any name or number, and becomes a constant. */
Program *assembly_read_listing(Arena *arena, const Source *source, Mode request, Diag *diag);
/* The text with its comments turned into spaces, so that every offset stays as it is. */
const char *assembly_without_comments(Arena *arena, const Source *assembly);
/* A register name alone, such as "v[0:1]" or "vcc_lo". */
bool assembly_read_register(const char *name, Mode mode, Operand *registers);
