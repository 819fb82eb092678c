/* The peepholes on finished assembly, which has its waits and hints already. Each instruction keeps
 * its line, and that is how the code after the passes is matched with the code before. */
#pragma once

#include "lowering/final/hazards.h"
#include "lowering/pass.h"

/* The list ends with NULL. */
const Pass *const *peephole_passes(void);
/* Runs the passes on a program from assembly_read, and adds its text to `text` with the lines that
 * changed rewritten. If nothing in it may move, a line of `warnings` says why. False, with a
 * diagnostic, on failure. */
bool peephole_assembly(Arena *arena, Program *program, const LowerOptions *options, Text *text,
                       Text *warnings, Diag *diag);

/* The steps of that. In each, `old` is the program as it was read. */

/* Puts back the distance that the hardware needs between instructions that have come closer.
 * `lacked` is what hazards_measure found in the old code. */
void mend_hazards(Compilation *compilation, const Program *old, const Shortfall *lacked);
/* Brings the counts in each s_delay_alu up to date, or removes it. */
void mend_delays(Compilation *compilation, const Program *old);
void rewrite_lines(Text *text, const Program *old, const Program *program);
/* Compares all that the passes can change. */
bool is_as_it_was(const Instruction *a, const Instruction *b);
