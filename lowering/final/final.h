#pragma once

#include "isa/program.h"

/* Adds s_delay_alu to finished gfx11 code. */
void insert_delays(Arena *arena, Program *program);
