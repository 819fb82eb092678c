#include "sim/timing/chip/chip.h"

#include "sim/engine/engine.h"

/* How far a unit may run ahead of the others. Longer is faster, as its state stays in the host's
 * cache, but blurs the order in which units reach the outer caches. */
enum { STRETCH_CYCLES = 1024 };

static void time_code(Chip *chip) {
    const Dispatch *dispatch = chip->dispatch;
    size_t count = dispatch->code_count;
    chip->target = (TimedTarget){.machine = chip->machine, .mode = dispatch->program->mode};
    for (size_t i = 0; i < count; i++)
        timed_target_cover(&chip->target, dispatch->code[i].instruction);
    chip->ops = NEW_ARRAY(&chip->arena, TimedOp, count + 1);
    for (size_t i = 0; i < count; i++)
        chip->ops[i] = timed_op(&chip->arena, &chip->target, dispatch->code[i].instruction);
    chip->ops[count].kind = KIND_PAST_END;
    chip->spent = NEW_ARRAY(&chip->arena, Cycles, count);
    chip->tallies = run_new_tallies(&chip->arena, dispatch);
}

/* An outer cache far larger than all that the launch can touch does no more than a smaller one,
 * and would cost a small launch more to set up than to run. */
static Cache outer_cache_new(Chip *chip, int32_t kib, int32_t latency) {
    uint64_t needed = chip->dispatch->scratch_bytes ? UINT32_MAX : 0;
    VEC_FOR(region, &chip->dispatch->memory) needed += region->size / 1024 + 1;
    return cache_new(&chip->arena, chip->machine, (int32_t)MIN((uint64_t)kib, 64 * needed),
                     latency);
}

static void build_units(Chip *chip) {
    const Machine *machine = chip->machine;
    const Layout *layout = &chip->layout;
    Arena *arena = &chip->arena;
    MemoryPath path = {
        .vector = {[LEVEL_L2] = outer_cache_new(chip, machine->l2_kib, machine->l2_latency),
                   [LEVEL_L3] = outer_cache_new(chip, machine->l3_kib, machine->l3_latency)},
        .memory_cycles_per_line = (double)machine->line_bytes * layout->unit_count *
                                  layout->cus_per_unit / machine->memory_bytes_per_cycle};
    chip->units = NEW_ARRAY(arena, Unit, layout->unit_count);
    for (unsigned i = 0; i < layout->unit_count; i++) {
        Unit *unit = &chip->units[i];
        unit->first_simd = i * layout->simds_per_unit;
        unit->far_due = NEVER;
        for (unsigned simd = 0; simd < layout->simds_per_unit; simd++)
            simd_start(&unit->simds[simd]);
        path.scalar = cache_new(arena, machine, machine->scalar_cache_kib, machine->scalar_latency);
        for (unsigned cu = 0; cu < layout->cus_per_unit; cu++) {
            if ((i * layout->cus_per_unit + cu) % (unsigned)machine->l1_compute_units == 0)
                path.vector[LEVEL_L1] = outer_cache_new(chip, machine->l1_kib, machine->l1_latency);
            path.vector[LEVEL_L0] = cache_new(arena, machine, machine->l0_kib, machine->l0_latency);
            unit->paths[cu] = path;
        }
    }
}

/* At the start, work-groups go to the units in turn. False if memory runs out. */
static bool deal_first_groups(Chip *chip) {
    for (bool any_taken = true; any_taken;) {
        any_taken = false;
        for (Unit *unit = chip->units; unit < chip->units + chip->layout.unit_count; unit++) {
            if (!unit_has_room(chip, unit)) continue;
            if (!unit_take_group(chip, unit)) return false;
            any_taken = true;
        }
    }
    return true;
}

/* A unit with room waits until none is behind it, so work-groups are taken in the order of time. */
static bool run_units(Chip *chip) {
    for (;;) {
        Unit *unit = chip->units;
        for (Unit *other = unit + 1; other < chip->units + chip->layout.unit_count; other++)
            if (other->now < unit->now) unit = other;
        if (unit->now == NEVER) return true;
        while (unit_has_room(chip, unit))
            if (!unit_take_group(chip, unit)) return false;
        unit_run(chip, unit, unit->now + STRETCH_CYCLES);
        runaway_watch(chip);
    }
}

static void sum_timing(Arena *arena, const Chip *chip) {
    const Dispatch *dispatch = chip->dispatch;
    const Instructions *code = &dispatch->program->code;
    RunTiming *timing = chip->timing;
    timing->occupancy = chip->layout.occupancy;
    timing->compute_units = (unsigned)chip->machine->compute_units;
    timing->by_instruction = NEW_ARRAY(arena, Cycles, code->count);
    for (size_t i = 0; i < dispatch->code_count; i++) {
        timing->by_instruction[dispatch->code[i].instruction - code->items] = chip->spent[i];
        cycles_add(&timing->spent, &chip->spent[i]);
    }
    for (const Unit *unit = chip->units; unit < chip->units + chip->layout.unit_count; unit++) {
        for (size_t simd = 0; simd < chip->layout.simds_per_unit; simd++) {
            timing->simds_used += unit->slots[simd * MAX_SIMD_SLOTS] != NULL;
            timing->valu_busy += unit->simds[simd].valu_busy;
        }
        /* Waves that a fault has cut short. */
        FOR_LANES(index, unit->occupied)
            timing->cycles =
                (uint64_t)MAX((Cycle)timing->cycles, unit->slots[index]->last_issue + 1);
    }
}

bool chip_run(Arena *arena, const Dispatch *dispatch, const RunOptions *options, RunResult *result,
              Diag *diag) {
    Chip chip = {.machine = options->machine,
                 .dispatch = dispatch,
                 .options = options,
                 .layout = layout_plan(options->machine, dispatch),
                 .group_count = launch_group_count(dispatch->launch),
                 .horizon = UINT64_MAX,
                 .probed_group = UINT64_MAX,
                 .timing = NEW(arena, RunTiming)};
    time_code(&chip);
    build_units(&chip);
    bool done = deal_first_groups(&chip) && run_units(&chip);
    *result = (RunResult){.stats.waves = chip.waves, .timing = chip.timing};
    if (done) {
        sum_timing(arena, &chip);
        run_sum_tallies(arena, dispatch, chip.tallies, result);
        if (chip.first_wave) result->first_wave = run_keep_registers(arena, chip.first_wave);
        done = !chip.faulted || wave_report(arena, chip.faulted, &result->findings, diag);
    } else {
        diag_error(diag, dispatch->launch->span,
                   "there is no memory for all the waves on the chip");
        diag_help(diag, "use fewer compute units, or no cycle model");
    }
    arena_free(&chip.arena);
    return done;
}
