/* diff --against PROGRAM */
#pragma once

#include "cli/command.h"

extern const OptionSpec against_options[];

/* Compares each input with the other program: on the input's launch, or as MIR fragments. */
Status against_run(Arena *arena, const Options *options);
