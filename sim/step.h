/* What one step did. The checks, the cycle model and the recording need nothing else. */
#pragma once

#include "isa/instruction.h"
#include "sim/access.h"
#include "sim/timing/cycles.h"

typedef struct {
    const Instruction *instruction;
    uint32_t address;  /* from CODE_BASE */
    uint64_t step;     /* from 0 */
    uint64_t exec;     /* beforehand */
    bool taken;        /* a branch went to its target */
    StepTiming timing; /* all zeros without the cycle model */
    MemoryAccess access;
} StepRecord;
