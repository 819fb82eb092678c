/* The chip that the command line asks for. */
#pragma once

#include "cli/options/options.h"
#include "sim/timing/machine.h"

#define MACHINE_OPTION \
    { "--machine", "FILE", "change figures of the cycle model; see 'timing --figures'", 0 }

/* The target's figures, changed by --machine and then by --cus. */
bool machine_from_options(Arena *arena, const Options *options, const Target *target,
                          Machine *machine, Diag *diag);
