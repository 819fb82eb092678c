/* How long an access takes: LDS banks, coalescing, the caches and the memory behind them. */
#pragma once

#include "sim/step.h"
#include "sim/timing/issue/op.h"

enum { CACHE_WAYS = 4 };

/* Only the tags. The lines of a set are in order of use, the latest first. */
typedef struct {
    uint32_t tag;     /* 0 if the line is empty */
    uint32_t arrival; /* the low bits of the cycle by which its data is there */
} CacheLine;

typedef struct {
    CacheLine *lines;
    uint32_t set_count;
    int32_t latency;
} Cache;

typedef enum { LEVEL_L0, LEVEL_L1, LEVEL_L2, LEVEL_L3, LEVEL_COUNT } Level;

/* The memory system as one compute unit sees it. Its caches may be other units' too. */
typedef struct {
    Cache scalar, vector[LEVEL_COUNT];
    Cycle lds_free, l0_free;
    double memory_free, memory_cycles_per_line;
} MemoryPath;

/* A size of 0 makes a cache that always misses. */
Cache cache_new(Arena *arena, const Machine *machine, int32_t kib, int32_t latency);

/* Times the access of a step that issued at `now`, and returns when a wait for it ends.
 * `scratch_id` is different for each wave on the chip. */
Cycle memory_access(const Machine *machine, MemoryPath *path, const StepRecord *record,
                    unsigned wave_size, uint32_t scratch_id, Cycle now, RunTiming *totals);
/* The same for an access that hits, without conflicts, with all lanes live. */
Cycle memory_best_case(const Machine *machine, Cycle *lds_free, const Instruction *instruction,
                       unsigned wave_size, Cycle now);
