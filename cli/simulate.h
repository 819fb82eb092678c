/* Running a job as its options ask. */
#pragma once

#include "cli/input/job.h"

extern const OptionSpec simulation_options[];

/* `run` may bring observers. The result has every finding, missed expectations included. */
bool simulate(Arena *arena, const Job *job, RunOptions *run, RunResult *result, Diag *diag);
/* The same, but never under the cycle model: waves take turns in order, as with --fast. */
bool simulate_in_order(Arena *arena, const Job *job, RunOptions *run, RunResult *result,
                       Diag *diag);
