/* No other wave can tell when a wave's ALU instructions and branches are executed. So unless the
 * run is observed, a wave executes them as soon as it reaches them, many in a row while its
 * registers are in the host's cache. The scheduler then times the path that it took. Private to
 * sim/. */
#pragma once

#include "sim/timing/issue/op.h"
#include "sim/wave.h"

enum { LOOKAHEAD_STEPS = 30 };

typedef struct {
    uint32_t index : 29; /* in Dispatch.code */
    uint32_t live_halves : 2, taken : 1;
} PathStep;

/* The steps from `next` to `end` have been executed and have yet to issue. */
typedef struct {
    uint8_t next, end;
    PathStep steps[LOOKAHEAD_STEPS + 1]; /* the one at `end` only says where the wave is now */
} Lookahead;

static inline bool lookahead_is_empty(const Lookahead *lookahead) {
    return lookahead->next == lookahead->end;
}

/* Executes up to the next instruction that must wait for its cycle. `ops` matches Dispatch.code. */
void lookahead_fill(Lookahead *lookahead, Wave *wave, const TimedOp *ops, Tally *tallies);
