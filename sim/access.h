/* The memory that one step touches. */
#pragma once

#include "isa/target.h"

typedef enum { SPACE_NONE, SPACE_GLOBAL, SPACE_LDS, SPACE_SCRATCH } Space;

/* A scalar load uses lane 0. An address in LDS or scratch is a byte offset, in scratch from the
 * start of the lane's own, whether the instruction is scratch_*, flat_* or buffer_*. */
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
