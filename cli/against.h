/* diff --against PROGRAM */
#pragma once

#include "cli/command.h"
#include "cli/input/job.h"

extern const OptionSpec against_options[];

/* Runs the other program on a copy of the job's launch. False if it does not finish. */
bool against_run_other(Arena *arena, const Job *job, Launch *expected, Diag *diag);
/* If both files are MIR that has no launch, compares each function on random inputs, and returns
 * true with the status. Otherwise it prints nothing. */
bool against_try_fragments(Arena *arena, const Options *options, Status *status);
