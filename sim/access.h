/* The memory that one step touches. */
#pragma once

#include "isa/target.h"

typedef enum { SPACE_NONE, SPACE_GLOBAL, SPACE_LDS, SPACE_SCRATCH } Space;

/* A scalar load uses lane 0. */
typedef struct {
    Space space;
    uint32_t bytes; /* for each lane */
    uint64_t lanes;
    uint64_t addresses[MAX_WAVE_SIZE];
} MemoryAccess;
