/* The scheduler of one unit. Each cycle, each SIMD gives each port to the oldest wave that is ready
 * for it. An instruction is executed as it issues. Cycles in which nothing can issue are skipped.
 */
#include "sim/engine/engine.h"
#include "sim/timing/chip/chip.h"

static uint64_t simd_slots(unsigned simd) {
    return low_bits(MAX_SIMD_SLOTS) << simd * MAX_SIMD_SLOTS;
}

static unsigned lowest(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static void sleep_until_ready(Unit *unit, unsigned index) {
    Cycle due = unit->slots[index]->ready;
    if (due - unit->now < WHEEL_CYCLES) {
        unit->wheel[(uint64_t)due % WHEEL_CYCLES] |= UINT64_C(1) << index;
        unit->wheel_used |= UINT64_C(1) << (uint64_t)due % WHEEL_CYCLES;
    } else {
        unit->far |= UINT64_C(1) << index;
        unit->far_due = MIN(unit->far_due, due);
    }
}

static void charge(Cycles *cycles, Cause cause, Cycle count) {
    cycles->by_cause[cause] += (uint64_t)count;
}

/* False if the wave stops instead. */
static bool execute(Chip *chip, Wave *wave, StepRecord *record) {
    if (!wave_peek(wave, record)) return false;
    chip->steps++;
    run_observed_step(chip->options, wave, record, chip->tallies);
    return true;
}

static StepTiming timing_at(const Unit *unit, unsigned index, Cycle cycle) {
    return (StepTiming){.cycle = (uint64_t)cycle,
                        .slot = (uint8_t)(index % MAX_SIMD_SLOTS),
                        .simd = (uint16_t)(unit->first_simd + index / MAX_SIMD_SLOTS)};
}

/* Runs what takes no issue slot. False if that stops the wave. */
static bool skip_to_issue(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    while (slot->op->kind >= KIND_DELAY) {
        StepRecord record;
        record.timing = timing_at(unit, index, MAX(slot->last_issue, 0));
        if (!execute(chip, slot->wave, &record)) return false;
        pipeline_take_hint(&slot->pipeline, slot->op);
        slot->op = &chip->ops[slot->wave->pc->index];
    }
    return true;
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
static bool schedule(Chip *chip, Unit *unit, unsigned index) {
    WaveSlot *slot = unit->slots[index];
    Wave *wave = slot->wave;
    if (wave->state == WAVE_RUNNING) {
        slot->op = &chip->ops[wave->pc->index];
        if (slot->op->kind < KIND_DELAY || skip_to_issue(chip, unit, index)) {
            Bound ready = pipeline_ready(chip->machine, &slot->pipeline, slot->op);
            slot->ready = bound_cycle(ready);
            slot->cause = bound_cause(ready);
            sleep_until_ready(unit, index);
            return true;
        }
    }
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

static void issue(Chip *chip, Unit *unit, unsigned index) {
    const Machine *machine = chip->machine;
    WaveSlot *slot = unit->slots[index];
    Wave *wave = slot->wave;
    const TimedOp *op = slot->op;
    StepRecord record;
    if (wave->number >= chip->horizon) return;
    if (!wave_peek(wave, &record)) {
        chip_note_fault(chip, wave);
        return;
    }
    Cycle now = unit->now, waited = slot->ready - slot->last_issue - machine->issue_period;
    record.timing = timing_at(unit, index, now);
    record.timing.waited = (uint32_t)MIN(waited, UINT32_MAX);
    record.timing.contended = (uint32_t)MIN(now - slot->ready, UINT32_MAX);
    record.timing.cause = (uint8_t)slot->cause;
    record.timing.busy = (uint32_t)pipeline_issue(machine, &unit->simds[index / MAX_SIMD_SLOTS],
                                                  &slot->pipeline, op, now, record.exec);
    slot->last_charged = &chip->spent[wave->pc->index];
    charge(slot->last_charged, CAUSE_ISSUE, machine->issue_period);
    charge(slot->last_charged, slot->cause, waited);
    charge(slot->last_charged, CAUSE_CONTENTION, now - slot->ready);
    slot->last_issue = now;

    chip->steps++;
    run_observed_step(chip->options, wave, &record, chip->tallies);
    if (op->kind == KIND_MEMORY) time_access(chip, unit, index, &record);
    if (record.taken)
        pipeline_jump(machine, &slot->pipeline, now, record.address, wave->pc->address);
    if (!schedule(chip, unit, index)) try_barrier(chip, unit, slot->resident);
}

static void issue_oldest(Chip *chip, Unit *unit, uint64_t candidates) {
    unsigned index = unit->slot_of_rank[lowest(candidates)];
    unit->ready[unit->slots[index]->op->port] &= ~(candidates & -candidates);
    issue(chip, unit, index);
}

/* Returns when a wave that is left waiting for a port may have it. */
static Cycle issue_on_simd(Chip *chip, Unit *unit, unsigned simd) {
    const Cycle *free = unit->simds[simd].free;
    const uint64_t *ready = unit->ready;
    uint64_t own = simd_slots(simd);
    Cycle now = unit->now, next = NEVER;
    if ((ready[PORT_VALU] | ready[PORT_TRANS]) & own) {
        uint64_t able =
            (ready[PORT_VALU] | (free[PORT_TRANS] <= now ? ready[PORT_TRANS] : 0)) & own;
        if (able && free[PORT_VALU] <= now) issue_oldest(chip, unit, able);
        if (ready[PORT_TRANS] & own) next = MAX(free[PORT_VALU], free[PORT_TRANS]);
        if (ready[PORT_VALU] & own) next = free[PORT_VALU];
    }
    for (Port port = PORT_SCALAR; port <= PORT_MEMORY; port++) {
        if (!(ready[port] & own)) continue;
        if (free[port] <= now) issue_oldest(chip, unit, ready[port] & own);
        if (ready[port] & own) next = MIN(next, free[port]);
    }
    while (ready[PORT_NONE] & own) issue_oldest(chip, unit, ready[PORT_NONE] & own);
    return next;
}

/* Moves each younger wave of the SIMD up a rank. */
static void give_up_rank(Unit *unit, unsigned index) {
    uint64_t bit = unit->slots[index]->rank_bit, own = simd_slots(index / MAX_SIMD_SLOTS);
    uint64_t younger = own & ~(bit | (bit - 1));
    for (Port port = 0; port < PORT_COUNT; port++)
        unit->ready[port] = (unit->ready[port] & ~younger) | (unit->ready[port] & younger) >> 1;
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

static uint64_t take_due_waves(Unit *unit) {
    unsigned place = (uint64_t)unit->now % WHEEL_CYCLES;
    uint64_t due = unit->wheel[place];
    unit->wheel[place] = 0;
    unit->wheel_used &= ~(UINT64_C(1) << place);
    if (unit->far_due > unit->now) return due;
    uint64_t far = unit->far;
    unit->far = 0;
    unit->far_due = NEVER;
    FOR_LANES(index, far) {
        if (unit->slots[index]->ready == unit->now) due |= UINT64_C(1) << index;
        else sleep_until_ready(unit, (unsigned)index);
    }
    return due;
}

/* True if a wave has left. */
static bool wake(Chip *chip, Unit *unit) {
    bool any_left = false;
    FOR_LANES(index, take_due_waves(unit)) {
        const WaveSlot *slot = unit->slots[index];
        if (slot->op) unit->ready[slot->op->port] |= slot->rank_bit;
        else retire(chip, unit, (unsigned)index);
        any_left |= !slot->op;
    }
    return any_left;
}

static Cycle next_wake(const Unit *unit) {
    if (!unit->wheel_used) return unit->far_due;
    unsigned place = (uint64_t)unit->now % WHEEL_CYCLES;
    uint64_t from_now = unit->wheel_used >> place | unit->wheel_used << (-place % WHEEL_CYCLES);
    return MIN(unit->far_due, unit->now + lowest(from_now));
}

void unit_run(Chip *chip, Unit *unit, Cycle until) {
    while (unit->now < until) {
        if (wake(chip, unit) && unit_has_room(chip, unit)) return;
        uint64_t ready = 0;
        for (Port port = 0; port < PORT_COUNT; port++) ready |= unit->ready[port];
        Cycle next = NEVER;
        while (ready) {
            unsigned simd = lowest(ready) / MAX_SIMD_SLOTS;
            Cycle again = issue_on_simd(chip, unit, simd);
            next = MIN(next, again);
            ready &= ~simd_slots(simd);
        }
        Cycle woken = next_wake(unit);
        unit->now = MAX(MIN(next, woken), unit->now + 1);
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
        slot->resident = resident;
        slot->last_charged = NULL;
        slot->last_issue = start - chip->machine->issue_period;
        pipeline_start(&slot->pipeline, &chip->target, start);
        schedule(chip, unit, index);
    }
    return true;
}
