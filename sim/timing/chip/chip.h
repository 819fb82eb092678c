/* A launch under the cycle model. Private to sim/.
 *
 * The chip is made of units: compute units, or on RDNA pairs of them, called work-group processors.
 * A work-group stays on one unit. Within a unit, instructions run in the order of their cycles.
 * Units meet only in the outer caches and in taking work-groups, so each runs for a stretch at a
 * time, the one that is furthest behind first. */
#pragma once

#include "sim/run.h"
#include "sim/timing/chip/lookahead.h"
#include "sim/timing/chip/memory.h"
#include "sim/timing/issue/pipeline.h"

#define NEVER INT64_MAX

enum {
    MAX_UNIT_SIMDS = 4,
    MAX_SIMD_SLOTS = 16,
    UNIT_SLOTS = MAX_UNIT_SIMDS * MAX_SIMD_SLOTS, /* a set of them is one uint64_t */
    WHEEL_CYCLES = 64,
};

/* How the launch fits on the chip. */
typedef struct {
    Occupancy occupancy;
    unsigned unit_count, cus_per_unit, simds_per_unit;
    unsigned waves_per_unit, groups_per_unit;
} Layout;

Layout layout_plan(const Machine *machine, const Dispatch *dispatch);

typedef struct {
    Group *group;
    uint64_t slots; /* of its waves that have not yet left; none if the place is free */
} Resident;

typedef struct {
    Wave *wave;
    uint64_t wave_number;
    const TimedOp *op; /* the next, or NULL once the wave has ended */
    Resident *resident;
    Cycles *last_charged;
    Cycle last_issue;
    Cycle ready; /* as far as the wave itself goes */
    Cause cause;
    uint64_t rank_bit;
    Lookahead lookahead;
    Pipeline pipeline;
} WaveSlot;

/* Waves by what they need next: a port, or to leave. Their bits go by rank: within each SIMD's
 * sixteen, the oldest wave has the lowest. */
enum { LEAVING = PORT_COUNT, NEED_COUNT };
typedef struct {
    uint64_t needing[NEED_COUNT];
} WaveSets;

typedef struct {
    Cycle now; /* NEVER when nothing is left to do */
    unsigned first_simd, group_count;
    uint64_t occupied; /* slots */
    /* A wave that is not yet ready is in the wheel, by its cycle, if that is near. */
    WaveSets ready, wheel[WHEEL_CYCLES];
    uint64_t wheel_used;
    uint64_t far; /* the slots of the others */
    Cycle far_due;
    uint8_t slot_of_rank[UNIT_SLOTS];
    Simd simds[MAX_UNIT_SIMDS];
    MemoryPath paths[2];
    WaveSlot *slots[UNIT_SLOTS];
    Resident residents[UNIT_SLOTS];
} Unit;

typedef struct {
    Arena arena;
    const Machine *machine;
    const Dispatch *dispatch;
    const RunOptions *options;
    TimedTarget target;
    Layout layout;
    Unit *units;

    /* For each entry of Dispatch.code. */
    TimedOp *ops;
    Cycles *spent;
    Tally *tallies;

    uint64_t next_group, group_count, waves, steps;
    /* Waves from this number on run no further. Earlier ones do, so that a run that stops early
     * finds the same fault as one in which waves take turns. */
    uint64_t horizon;
    const Wave *faulted, *first_wave;
    RunTiming *timing;

    /* runaway.c */
    uint64_t next_probe, oldest_group, probed_group;
} Chip;

static inline bool chip_has_groups_left(const Chip *chip) {
    return chip->next_group < chip->group_count && chip->horizon == UINT64_MAX;
}

static inline void chip_note_fault(Chip *chip, const Wave *wave) {
    if (wave->number >= chip->horizon) return;
    chip->horizon = wave->number;
    chip->faulted = wave;
}

/* run_dispatch, with options->machine. */
bool chip_run(Arena *arena, const Dispatch *dispatch, const RunOptions *options, RunResult *result,
              Diag *diag);

/* unit.c */
bool unit_has_room(const Chip *chip, const Unit *unit);
/* Starts the next work-group. False if there is no memory for it. */
bool unit_take_group(Chip *chip, Unit *unit);
/* Runs until that cycle, or until the unit has room for another work-group. */
void unit_run(Chip *chip, Unit *unit, Cycle until);

/* runaway.c: call it between stretches. */
void runaway_watch(Chip *chip);
