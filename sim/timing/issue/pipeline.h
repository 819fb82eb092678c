/* When a wave's next instruction may issue, and what issuing it sets in motion. A run and a
 * recorded stream both go through here: pipeline_ready, then pipeline_issue, once for each
 * instruction. */
#pragma once

#include "sim/timing/issue/op.h"

#define LONG_AGO (-(INT64_C(1) << 32))

enum { VGPR_BANKS = 4, OPERAND_CACHE_WAYS = 4, HISTORY_LENGTH = 16, COUNTER_LIMIT = 64 };

/* The cycles of the last few events of one kind. */
typedef struct {
    uint64_t count;
    Cycle cycles[HISTORY_LENGTH];
} History;

/* RDNA3's queue in front of an ALU. It is in order, so a wave waiting in it holds up the rest. */
typedef struct {
    Cycle next_start;
    History reads; /* when each instruction had read its operands */
} AluQueue;

typedef struct {
    Cycle free[PORT_COUNT];
    uint64_t valu_busy;
    AluQueue valu, salu;
} Simd;

/* When each access that a wait counter has counted is over. They end in order. */
typedef struct {
    uint64_t count;
    Cycle ends[COUNTER_LIMIT];
} Outstanding;

typedef struct {
    Bound next; /* for any instruction */
    Cycle *clocks;
    uint16_t hint; /* what is left of the last s_delay_alu */
    bool has_run_valu;
    int32_t fetch_shift; /* lines by which s_inst_prefetch has moved the fetch buffer back */
    Cycle last_salu;
    uint32_t operand_cache[VGPR_BANKS][OPERAND_CACHE_WAYS]; /* clocks of VGPRs, newest first */
    History valu_results, trans_results, scalar_writes, sends;
    Outstanding counters[COUNTER_COUNT];
} Pipeline;

void simd_start(Simd *simd);
/* `pipeline->clocks` must have room for the target's. */
void pipeline_start(Pipeline *pipeline, const TimedTarget *target, Cycle now);

static inline unsigned count_live_halves(uint64_t exec) {
    return ((uint32_t)exec != 0) + (exec >> 32 != 0);
}

/* The soonest that the wave itself allows. Other waves may still hold the port. */
Bound pipeline_ready(const Machine *machine, Pipeline *pipeline, const TimedOp *op);
/* Returns the cycles for which the instruction keeps its unit. */
int32_t pipeline_issue(const Machine *machine, Simd *simd, Pipeline *pipeline, const TimedOp *op,
                       Cycle now, unsigned live_halves);

/* These follow pipeline_issue: for a branch that was taken, and for a memory instruction. */
void pipeline_jump(const Machine *machine, Pipeline *pipeline, Cycle now, uint64_t from,
                   uint64_t to);
void pipeline_count_access(Pipeline *pipeline, const TimedOp *op, Cycle end);

/* s_delay_alu, which is neither ready nor issued. */
static inline void pipeline_take_hint(Pipeline *pipeline, const TimedOp *op) {
    pipeline->hint = op->immediate;
}
/* When all of the wave's accesses are over. */
Cycle pipeline_drained(const Pipeline *pipeline);
/* Makes what the instruction waits for in memory arrive by `now`. */
void pipeline_force_arrival(Pipeline *pipeline, const TimedOp *op, Cycle now);
