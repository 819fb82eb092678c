/* s_delay_alu, for the pass that adds it and for `opt`, which keeps it true. */
#pragma once

#include "isa/program.h"

/* How far back a delay can name its producer, and how far on a hint's second delay can apply. */
enum { VALU_REACH = 4, TRANS_REACH = 3, MOST_SKIPPED = 5 };

/* Adds s_delay_alu to finished gfx11 code. */
void insert_delays(Arena *arena, Program *program);
