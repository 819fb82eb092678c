/* Comparing two versions of a MIR fragment, which has no launch: both get the same random EXEC and
 * registers, and must take the same branches, make the same stores and leave the same results. */
#pragma once

#include "mir/mir.h"
#include "sim/run.h"

typedef struct {
    const MirProgram *first, *second; /* translated as fragments, for one mode */
    uint64_t seed, trials;
    Strings live; /* further registers to compare at the end, such as "%3" or "$vgpr0" */
} FragmentRequest;

/* The first difference becomes a finding at an instruction of `first`. `remark` says what was
 * compared. False, with a diagnostic, if either cannot be run. */
bool fragments_compare(Arena *arena, const FragmentRequest *request, RunResult *result,
                       const char **remark, Diag *diag);
