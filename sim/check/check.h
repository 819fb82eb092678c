/* --check: faults that the hardware would let pass. */
#pragma once

#include "sim/run.h"

/* Adds the observers that put what they find in `findings`. */
bool check_attach(Arena *arena, const Dispatch *dispatch, RunOptions *options, Findings *findings,
                  Diag *diag);
