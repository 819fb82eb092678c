/* A wave's state, and running it. The simulator knows nothing of `if` or loops: it has EXEC, VCC,
 * SCC and a program counter. */
#pragma once

#include "base/bits.h"
#include "sim/dispatch.h"
#include "sim/finding.h"
#include "sim/step.h"

#include <stdatomic.h>

typedef enum {
    WAVE_RUNNING,
    WAVE_AT_BARRIER,
    WAVE_ENDED,
    WAVE_OUT_OF_BOUNDS,
    WAVE_STEP_LIMIT,
    WAVE_UNSUPPORTED, /* it asked for something that wavesim does not model */
} WaveState;

typedef struct {
    const Decoded *at;
    const char *problem; /* NULL for a stray memory access, which the rest describes */
    Space space;
    uint64_t lanes, address; /* the address is the lowest faulting lane's */
    uint32_t bytes;
} Fault;

/* Plain data: a snapshot is a copy of `dispatch_wave_bytes` bytes, the VGPRs and the scratch. */
typedef struct {
    const Dispatch *dispatch;
    uint32_t *vgpr;   /* register by register, lanes adjacent */
    uint8_t *scratch; /* lane by lane */
    uint8_t *lds;     /* the work-group's */
    unsigned size;
    uint64_t all_lanes;        /* a bit for each lane of the wave size */
    atomic_bool *atomics_lock; /* NULL unless other threads run other work-groups */

    uint64_t number;   /* in the whole grid */
    uint64_t launched; /* the lanes that have a work-item */
    const Decoded *pc;
    WaveState state;
    uint64_t steps;
    uint32_t mode; /* the MODE register */
    Fault fault;
    /* Near the step limit: the longest backward branch taken, and EXEC at the time. */
    const Decoded *spinning_branch;
    uint64_t spinning_lanes;
    uint32_t sgpr[]; /* indexed as Operand.index is; SCC is sgpr[REG_SCC] */
} Wave;

static inline size_t dispatch_wave_bytes(const Dispatch *dispatch) {
    return sizeof(Wave) + sizeof(uint32_t) * dispatch->sgpr_count;
}

/* The waves of one work-group. One is made for each thread or slot, and started many times. */
typedef struct {
    const Dispatch *dispatch;
    uint64_t number;
    unsigned wave_count; /* of the group that was started last */
    Wave *waves[MAX_GROUP_SIZE / 32];
    uint8_t *lds;
} Group;

/* NULL if there is no memory for it. */
Group *group_new(Arena *arena, const Dispatch *dispatch);
void group_start(Group *group, uint64_t number);
/* If every wave that has not ended waits at a barrier, and some do, lets them go on. */
bool group_release_barrier(Group *group);

static inline uint64_t wave_mask(const Wave *wave, uint32_t first_sgpr) {
    const uint32_t *mask = &wave->sgpr[first_sgpr];
    return wave->size == 32 ? *mask : load_bytes(mask, sizeof(uint64_t));
}
static inline uint64_t wave_exec(const Wave *wave) {
    return wave_mask(wave, REG_EXEC);
}
static inline void wave_set_mask(Wave *wave, uint32_t first_sgpr, uint64_t mask) {
    if (wave->size == 32) wave->sgpr[first_sgpr] = (uint32_t)mask;
    else store_bytes(&wave->sgpr[first_sgpr], sizeof mask, mask);
}
static inline uint32_t *wave_vgpr(const Wave *wave, uint32_t index) {
    return wave->vgpr + (size_t)index * wave->size;
}
/* The first 64 bits of a register range, as one lane sees them, or a constant. */
uint64_t wave_read(const Wave *wave, Operand operand, unsigned lane);
/* A copy with the registers that it would really use now: movrel and gfx9's index mode add M0. */
Instruction wave_resolve_indexing(const Wave *wave, const Instruction *instruction);
/* The instruction that runs next; NULL past the end of the code. */
const Instruction *wave_next_instruction(const Wave *wave);

/* Describes the next step of a running wave, all but `taken`. False if the wave stops instead. */
bool wave_peek(Wave *wave, StepRecord *record);
/* Runs the step that wave_peek described. */
void wave_step(Wave *wave, StepRecord *record);

/* How often the code ran. Entry i is what Dispatch.code[i] adds to the count of the one before,
 * so that a straight run of instructions costs two additions, however long it is. */
typedef struct {
    uint64_t hits, lanes;
} Tally;

/* Runs until the wave ends, faults or meets a barrier. `tallies` has code_count + 2 entries. */
void wave_run(Wave *wave, Tally *tallies);
/* Counts a step that was made with wave_step from `at`. */
void tally_step(Tally *tallies, const Dispatch *dispatch, const Decoded *at, uint64_t exec);

/* fault.c: explains why a wave stopped early. A fault becomes a finding; something unsupported
 * becomes a diagnostic, and gives false. */
bool wave_report(Arena *arena, const Wave *wave, Findings *findings, Diag *diag);
