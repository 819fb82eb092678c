/* The scheduler of one unit. Each cycle, each SIMD gives each port to the oldest wave that is ready
 * for it. An instruction is executed as it issues, or sooner if that cannot be told (lookahead.h).
 * Cycles in which nothing can issue are skipped. */
#include "sim/engine/engine.h"
#include "sim/timing/chip/chip.h"

static uint64_t simd_slots(unsigned simd) {
    return low_bits(MAX_SIMD_SLOTS) << simd * MAX_SIMD_SLOTS;
}

static unsigned lowest(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline void sleep_until_ready(Unit *unit, unsigned index) {
    const WaveSlot *slot = unit->slots[index];
    if (slot->ready - unit->now < WHEEL_CYCLES) {
        unsigned place = (uint64_t)slot->ready % WHEEL_CYCLES;
        unit->wheel[place].needing[slot->op ? slot->op->port : LEAVING] |= slot->rank_bit;
        unit->wheel_used |= UINT64_C(1) << place;
    } else {
        unit->far |= UINT64_C(1) << index;
        unit->far_due = MIN(unit->far_due, slot->ready);
    }
}

static void charge(Cycles *cycles, Cause cause, Cycle count) {
    cycles->by_cause[cause] += (uint64_t)count;
}

static inline void execute(Chip *chip, Wave *wave, StepRecord *record) {
    chip->steps++;
    if (chip->options->observers.count) {
        run_observed_step(chip->options, wave, record, chip->tallies);
        return;
    }
    tally_step(chip->tallies, chip->dispatch, wave->pc, record->exec);
    wave_step(wave, record);
}

static StepTiming timing_at(const Unit *unit, unsigned index, Cycle cycle) {
    return (StepTiming){.cycle = (uint64_t)cycle,
                        .slot = (uint8_t)(index % MAX_SIMD_SLOTS),
                        .simd = (uint16_t)(unit->first_simd + index / MAX_SIMD_SLOTS)};
}

/* Moves on to the next instruction that takes an issue slot. False if the wave has stopped. */
static bool find_next_op(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    Lookahead *lookahead = &slot->lookahead;
    for (;; pipeline_take_hint(&slot->pipeline, slot->op)) {
        if (lookahead_is_empty(lookahead) && !chip->options->observers.count)
            lookahead_fill(lookahead, slot->wave, chip->ops, chip->tallies);
        if (!lookahead_is_empty(lookahead)) {
            slot->op = &chip->ops[lookahead->steps[lookahead->next].index];
            if (slot->op->kind != KIND_DELAY) return true;
            lookahead->next++, chip->steps++;
            continue;
        }
        if (slot->wave->state != WAVE_RUNNING) return false;
        slot->op = &chip->ops[slot->wave->pc->index];
        if (slot->op->kind < KIND_DELAY) return true;
        StepRecord record;
        record.timing = timing_at(unit, index, MAX(slot->last_issue, 0));
        if (!wave_peek(slot->wave, &record)) return false;
        execute(chip, slot->wave, &record);
    }
}

/* The usual case of the above, kept apart so that it is inlined. */
static inline bool take_next_from_lookahead(const Chip *chip, WaveSlot *slot) {
    if (lookahead_is_empty(&slot->lookahead)) return false;
    slot->op = &chip->ops[slot->lookahead.steps[slot->lookahead.next].index];
    return slot->op->kind != KIND_DELAY;
}

/* A wave keeps its slot until its stores are done. */
static void drain(const Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    Cycle soonest = MAX(slot->last_issue, unit->now) + chip->machine->issue_period;
    Cycle drained = pipeline_drained(&slot->pipeline);
    slot->op = NULL;
    slot->ready = MAX(soonest, drained);
    if (slot->last_charged) charge(slot->last_charged, CAUSE_MEMORY, slot->ready - soonest);
    sleep_until_ready(unit, index);
}

/* Finds when the wave can next issue. False if it has stopped, for good or at a barrier. */
static inline __attribute__((always_inline)) bool schedule(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    if (take_next_from_lookahead(chip, slot) || find_next_op(chip, unit, index)) {
        Bound ready = pipeline_ready(chip->machine, &slot->pipeline, slot->op);
        slot->ready = MAX(bound_cycle(ready), slot->last_issue + chip->machine->issue_period);
        slot->cause = bound_cause(ready);
        sleep_until_ready(unit, index);
        return true;
    }
    const Wave *wave = slot->wave;
    if (wave->state == WAVE_ENDED) drain(chip, unit, index);
    else if (wave->state != WAVE_AT_BARRIER) chip_note_fault(chip, wave);
    return false;
}

static void try_barrier(Chip *chip, Unit *unit, const Resident *resident) {
    if (!run_release_barrier(chip->options, resident->group)) return;
    FOR_LANES(index, resident->slots) {
        WaveSlot *slot = unit->slots[index];
        if (slot->wave->state != WAVE_RUNNING) continue;
        slot->pipeline.next = bound(unit->now + chip->machine->barrier_latency, CAUSE_BARRIER);
        schedule(chip, unit, (unsigned)index);
    }
}

static void time_access(Chip *chip, Unit *unit, unsigned index, const StepRecord *record) {
    WaveSlot *slot = unit->slots[index];
    MemoryPath *path =
        &unit->paths[index / MAX_SIMD_SLOTS >= (unsigned)chip->machine->simds_per_cu];
    Cycle end = memory_access(chip->machine, path, record, slot->wave->size,
                              unit->first_simd * MAX_SIMD_SLOTS + index, unit->now, chip->timing);
    pipeline_count_access(&slot->pipeline, slot->op, end);
}

static void describe_timing(const Unit *unit, unsigned index, Cycle waited, int32_t busy,
                            StepTiming *timing) {
    const WaveSlot *slot = unit->slots[index];
    *timing = timing_at(unit, index, unit->now);
    timing->waited = (uint32_t)MIN(waited, UINT32_MAX);
    timing->contended = (uint32_t)MIN(unit->now - slot->ready, UINT32_MAX);
    timing->cause = (uint8_t)slot->cause;
    timing->busy = (uint32_t)busy;
}

static Cycle own_wait(const Chip *chip, const WaveSlot *slot) {
    return slot->ready - slot->last_issue - chip->machine->issue_period;
}

/* Starts the instruction and books its cycles. Returns those for which it keeps its unit. */
static inline int32_t start_op(Chip *chip, Unit *unit, unsigned index, PathStep step) {
    WaveSlot *slot = unit->slots[index];
    Cycles *spent = &chip->spent[step.index];
    bool blames_previous = slot->cause == CAUSE_BARRIER ||
                           (slot->cause == CAUSE_BRANCH && slot->op->kind != KIND_BRANCH);
    charge(spent, CAUSE_ISSUE, chip->machine->issue_period);
    charge(blames_previous ? slot->last_charged : spent, slot->cause, own_wait(chip, slot));
    charge(spent, CAUSE_CONTENTION, unit->now - slot->ready);
    slot->last_charged = spent;
    slot->last_issue = unit->now;
    return pipeline_issue(chip->machine, &unit->simds[index / MAX_SIMD_SLOTS], &slot->pipeline,
                          slot->op, unit->now, step.live_halves);
}

static inline void issue_executed(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    const PathStep *step = &slot->lookahead.steps[slot->lookahead.next++];
    const Decoded *code = chip->dispatch->code;
    chip->steps++;
    start_op(chip, unit, index, *step);
    if (step->taken)
        pipeline_jump(chip->machine, &slot->pipeline, unit->now, code[step[0].index].address,
                      code[step[1].index].address);
}

/* False if the wave faults instead. */
static bool issue_and_execute(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    Wave *wave = slot->wave;
    StepRecord record;
    if (!wave_peek(wave, &record)) {
        chip_note_fault(chip, wave);
        return false;
    }
    Cycle waited = own_wait(chip, slot);
    PathStep step = {.index = wave->pc->index, .live_halves = count_live_halves(record.exec)};
    int32_t busy = start_op(chip, unit, index, step);
    if (chip->options->observers.count) describe_timing(unit, index, waited, busy, &record.timing);
    execute(chip, wave, &record);
    if (slot->op->kind == KIND_MEMORY) time_access(chip, unit, index, &record);
    if (record.taken)
        pipeline_jump(chip->machine, &slot->pipeline, unit->now, record.address, wave->pc->address);
    return true;
}

static inline void issue(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    if (slot->wave_number >= chip->horizon) return;
    if (!lookahead_is_empty(&slot->lookahead)) issue_executed(chip, unit, index);
    else if (!issue_and_execute(chip, unit, index)) return;
    if (!schedule(chip, unit, index)) try_barrier(chip, unit, slot->resident);
}

/* The lowest bit of each SIMD's sixteen. */
static uint64_t oldest_of_each_simd(uint64_t ranks) {
    const uint64_t firsts = UINT64_C(0x0001000100010001), lasts = firsts << (MAX_SIMD_SLOTS - 1);
    return ranks & ~((ranks | lasts) - firsts);
}

static inline uint64_t simds_with_free(const Unit *unit, Port port) {
    uint64_t ranks = 0;
#pragma GCC unroll 4
    for (unsigned simd = 0; simd < MAX_UNIT_SIMDS; simd++)
        ranks |= simd_slots(simd) & -(uint64_t)(unit->simds[simd].free[port] <= unit->now);
    return ranks;
}

/* Takes the waves that issue in this cycle out of the ready ones. It has no branches, because which
 * ports are free is as good as random to the host. */
static uint64_t arbitrate(Unit *unit) {
    uint64_t *ready = unit->ready.needing;
    uint64_t vector = ready[PORT_VALU];
    if (ready[PORT_TRANS]) vector |= ready[PORT_TRANS] & simds_with_free(unit, PORT_TRANS);
    uint64_t chosen = oldest_of_each_simd(vector & simds_with_free(unit, PORT_VALU)) |
                      oldest_of_each_simd(ready[PORT_SCALAR] & simds_with_free(unit, PORT_SCALAR)) |
                      oldest_of_each_simd(ready[PORT_MEMORY] & simds_with_free(unit, PORT_MEMORY)) |
                      ready[PORT_NONE];
    for (unsigned need = 0; need < NEED_COUNT; need++) ready[need] &= ~chosen;
    return chosen;
}

static void close_ranks(WaveSets *sets, uint64_t younger) {
    for (uint64_t *set = sets->needing; set < sets->needing + NEED_COUNT; set++)
        *set = (*set & ~younger) | (*set & younger) >> 1;
}

/* Moves each younger wave of the SIMD up a rank. */
static void give_up_rank(Unit *unit, unsigned index) {
    uint64_t bit = unit->slots[index]->rank_bit, own = simd_slots(index / MAX_SIMD_SLOTS);
    uint64_t younger = own & ~(bit | (bit - 1));
    unit->ready.needing[LEAVING] &= ~bit;
    close_ranks(&unit->ready, younger);
    FOR_LANES(place, unit->wheel_used) close_ranks(&unit->wheel[place], younger);
    FOR_LANES(other, unit->occupied & own) {
        WaveSlot *slot = unit->slots[other];
        if (slot->rank_bit & younger)
            unit->slot_of_rank[lowest(slot->rank_bit >>= 1)] = (uint8_t)other;
    }
}

static void retire(Chip *chip, Unit *unit, unsigned index) {
    Resident *resident = unit->slots[index]->resident;
    const Group *group = resident->group;
    unit->occupied &= ~(UINT64_C(1) << index);
    resident->slots &= ~(UINT64_C(1) << index);
    give_up_rank(unit, index);
    chip->timing->cycles = MAX(chip->timing->cycles, (uint64_t)unit->now);
    if (resident->slots) return;
    unit->group_count--;
    if (group->waves[0]->number >= chip->horizon) return;
    if (group->number == 0) chip->first_wave = run_keep_registers(&chip->arena, group->waves[0]);
    if (!run_notify_end(chip->options, group)) {
        chip->horizon = group->waves[0]->number;
        chip->faulted = NULL;
    }
}

static void wake(Unit *unit) {
    if (unit->far_due <= unit->now) {
        uint64_t far = unit->far;
        unit->far = 0;
        unit->far_due = NEVER;
        FOR_LANES(index, far) sleep_until_ready(unit, (unsigned)index);
    }
    unsigned place = (uint64_t)unit->now % WHEEL_CYCLES;
    for (unsigned need = 0; need < NEED_COUNT; need++)
        unit->ready.needing[need] |= unit->wheel[place].needing[need];
    unit->wheel[place] = (WaveSets){0};
    unit->wheel_used &= ~(UINT64_C(1) << place);
}

/* When a wave next becomes ready, or gets a port that it waits for. */
static Cycle next_event(const Unit *unit) {
    unsigned place = (uint64_t)unit->now % WHEEL_CYCLES;
    uint64_t from_now = unit->wheel_used >> place | unit->wheel_used << (-place % WHEEL_CYCLES);
    Cycle next = from_now ? MIN(unit->far_due, unit->now + lowest(from_now)) : unit->far_due;
    for (Port port = 0; port < PORT_NONE; port++)
        FOR_LANES(rank, oldest_of_each_simd(unit->ready.needing[port])) {
            const Cycle *free = unit->simds[rank / MAX_SIMD_SLOTS].free;
            next = MIN(next, MAX(free[port], free[port == PORT_TRANS ? PORT_VALU : port]));
        }
    return next;
}

void unit_run(Chip *chip, Unit *unit, Cycle until) {
    const uint64_t *leaving = &unit->ready.needing[LEAVING];
    while (unit->now < until) {
        wake(unit);
        if (*leaving) {
            while (*leaving) retire(chip, unit, unit->slot_of_rank[lowest(*leaving)]);
            if (unit_has_room(chip, unit)) return;
        }
        uint64_t chosen = arbitrate(unit);
        FOR_LANES(rank, chosen) issue(chip, unit, unit->slot_of_rank[rank]);
        unit->now = chosen ? unit->now + 1 : next_event(unit);
    }
}

bool unit_has_room(const Chip *chip, const Unit *unit) {
    return chip_has_groups_left(chip) && unit->group_count < chip->layout.groups_per_unit &&
           count_bits(unit->occupied) + chip->dispatch->waves_per_group <=
               chip->layout.waves_per_unit;
}

/* A wave goes to the SIMD that has the fewest. */
static unsigned claim_slot(Chip *chip, Unit *unit) {
    unsigned simd = 0, fewest = UINT32_MAX;
    for (unsigned i = 0; i < chip->layout.simds_per_unit; i++) {
        unsigned count = count_bits(unit->occupied & simd_slots(i));
        if (count < fewest) simd = i, fewest = count;
    }
    unsigned index = lowest(~unit->occupied & simd_slots(simd));
    unsigned rank = simd * MAX_SIMD_SLOTS + fewest;
    if (!unit->slots[index]) {
        unit->slots[index] = NEW(&chip->arena, WaveSlot);
        unit->slots[index]->pipeline.clocks =
            NEW_ARRAY(&chip->arena, Cycle, clock_count(&chip->target));
    }
    unit->occupied |= UINT64_C(1) << index;
    unit->slots[index]->rank_bit = UINT64_C(1) << rank;
    unit->slot_of_rank[rank] = (uint8_t)index;
    chip->timing->peak_waves = MAX(chip->timing->peak_waves, fewest + 1);
    return index;
}

bool unit_take_group(Chip *chip, Unit *unit) {
    Resident *resident = unit->residents;
    while (resident->slots) resident++;
    if (!resident->group) resident->group = group_new(&chip->arena, chip->dispatch);
    Group *group = resident->group;
    if (!group) return false;
    group_start(group, chip->next_group++);
    if (!run_notify_start(chip->options, group)) {
        chip->horizon = group->waves[0]->number;
        return true;
    }
    unit->group_count++;
    chip->waves += group->wave_count;
    Cycle start = (Cycle)align_up((uint64_t)unit->now, (uint64_t)chip->machine->issue_period);
    for (unsigned i = 0; i < group->wave_count; i++) {
        unsigned index = claim_slot(chip, unit);
        WaveSlot *slot = unit->slots[index];
        resident->slots |= UINT64_C(1) << index;
        slot->wave = group->waves[i];
        slot->wave_number = slot->wave->number;
        slot->lookahead.next = slot->lookahead.end = 0;
        slot->resident = resident;
        slot->last_charged = NULL;
        slot->last_issue = start - chip->machine->issue_period;
        pipeline_start(&slot->pipeline, &chip->target, start);
        schedule(chip, unit, index);
    }
    return true;
}
