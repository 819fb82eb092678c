/* What one step did. The checks, the cycle model and the recording need nothing else. */
#pragma once

#include "isa/instruction.h"
#include "sim/timing/cycles.h"

typedef enum { SPACE_NONE, SPACE_GLOBAL, SPACE_LDS, SPACE_SCRATCH } Space;

/* The memory that one step touches. A scalar load uses lane 0. An address in LDS or scratch is a
 * byte offset, in scratch from the start of the lane's own, whether the instruction is scratch_*,
 * flat_* or buffer_*. */
typedef struct {
    Space space;    /* of the lowest lane; only in a flat access can the others differ */
    uint32_t bytes; /* at each address */
    uint64_t lanes; /* without those that a buffer's range check turns away */
    uint64_t lds_lanes, scratch_lanes; /* the rest are in global memory */
    unsigned parts;                    /* addresses for each lane: 2 for ds_read2 and its like */
    int32_t second_offset;             /* from the first address to the second */
    uint64_t addresses[MAX_WAVE_SIZE];
} MemoryAccess;

static inline Space access_space(const MemoryAccess *access, uint64_t lane) {
    return access->lds_lanes >> lane & 1       ? SPACE_LDS
           : access->scratch_lanes >> lane & 1 ? SPACE_SCRATCH
                                               : SPACE_GLOBAL;
}

static inline uint64_t access_address(const MemoryAccess *access, uint64_t lane, unsigned part) {
    return part ? (uint32_t)(access->addresses[lane] + (uint64_t)access->second_offset)
                : access->addresses[lane];
}

typedef struct {
    const Instruction *instruction;
    uint32_t address;  /* from CODE_BASE */
    uint64_t step;     /* from 0 */
    uint64_t exec;     /* beforehand */
    bool taken;        /* a branch went to its target */
    StepTiming timing; /* all zeros without the cycle model */
    MemoryAccess access;
} StepRecord;
