/* Why each lane is on or off. EXEC alone cannot say, so the reason is taken from the role of the
 * instruction that cleared the lane's bit, and is kept until the lane resumes. */
#pragma once

#include "viz/replay/outline.h"

// clang-format off
typedef enum {
    /* In EXEC. */
    LANE_LIVE, LANE_HELPER, LANE_BORROWED, LANE_STRAY,
    /* Not in EXEC. */
    LANE_AWAITS_ELSE, LANE_AWAITS_JOIN, LANE_CONTINUED, LANE_BROKE, LANE_LEFT_LOOP, LANE_RETURNED,
    LANE_KILLED, LANE_DEMOTED, LANE_QUEUED, LANE_SERVED, LANE_EDITED, LANE_OFF, LANE_UNLAUNCHED,
    LANE_STATE_COUNT
} LaneState;
// clang-format on

typedef struct {
    const char *mark;   /* one character, so that colour is never the only cue */
    const char *label;  /* for the legend */
    const char *reason; /* completes "Lane 7 is off: " */
} LaneStateInfo;

const LaneStateInfo *lane_state_info(LaneState state);
static inline bool lane_state_is_on(LaneState state) {
    return state < LANE_AWAITS_ELSE;
}

typedef struct {
    uint32_t step, instruction; /* that cleared the bit; the second indexes Program.code */
    uint8_t state;              /* LaneState */
} Parking;

typedef struct {
    uint64_t exec, launched;
    uint64_t borrowed, helpers, demoted; /* lanes whose place in EXEC is only lent */
    uint64_t strays;                     /* in EXEC with no work-item, and for no known reason */
    Parking parked[MAX_WAVE_SIZE];
    Parking before_helping[MAX_WAVE_SIZE];
} Lanes;

void lanes_start(Lanes *lanes, uint64_t launched, uint64_t exec);
/* Takes in the EXEC that an instruction left. */
void lanes_follow(Lanes *lanes, const Outline *outline, uint32_t instruction, uint32_t step,
                  uint64_t exec);
/* Takes in an EXEC that the user set. */
void lanes_edit(Lanes *lanes, uint32_t instruction, uint32_t step, uint64_t exec);
LaneState lanes_state(const Lanes *lanes, unsigned lane);

/* The state of every lane, over a stretch of steps in which none changes. */
enum { STATE_BITS = 5 };
typedef struct {
    uint64_t exec;
    uint64_t planes[STATE_BITS]; /* plane i has bit i of each lane's LaneState */
    uint32_t first_step;
} Phase;

Phase lanes_phase(const Lanes *lanes, unsigned wave_size, uint32_t first_step);
static inline LaneState phase_state(const Phase *phase, unsigned lane) {
    unsigned state = 0;
    for (unsigned i = 0; i < STATE_BITS; i++) state |= (phase->planes[i] >> lane & 1) << i;
    return state;
}
