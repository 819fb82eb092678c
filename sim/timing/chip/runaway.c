/* With thousands of waves under way, an endless loop would take thousands of times as long to reach
 * the step limit as it does in one. So when the oldest work-group has been on the chip for long, it
 * is tried out alone and put back. If it reaches the limit, the run ends with that, untimed. */
#include "sim/timing/chip/chip.h"

enum { LEAST_STEPS_BETWEEN_PROBES = 1 << 21 };

typedef struct {
    void *place;
    const void *copy;
    size_t size;
} Saved;

typedef struct {
    Arena arena;
    VEC(Saved) parts;
    bool is_incomplete;
} Snapshot;

static void save(Snapshot *snapshot, void *place, size_t size) {
    void *copy = size ? arena_try_alloc(&snapshot->arena, size, 1) : NULL;
    if (copy)
        VEC_PUSH(&snapshot->arena, &snapshot->parts, {place, memcpy(copy, place, size), size});
    snapshot->is_incomplete |= size && !copy;
}

static void save_all_in_reach(Snapshot *snapshot, const Group *group) {
    const Dispatch *dispatch = group->dispatch;
    VEC_FOR(region, &dispatch->memory)
        if (!region->is_read_only) save(snapshot, region->bytes, region->size);
    save(snapshot, group->lds, dispatch->lds_bytes);
    for (unsigned i = 0; i < group->wave_count; i++) {
        Wave *wave = group->waves[i];
        save(snapshot, wave, dispatch_wave_bytes(dispatch));
        save(snapshot, wave->vgpr, sizeof(uint32_t) * dispatch->vgpr_count * wave->size);
        save(snapshot, wave->scratch, (size_t)dispatch->scratch_bytes * wave->size);
    }
}

static bool would_reach_limit(const Chip *chip, Group *group) {
    Snapshot snapshot = {0};
    save_all_in_reach(&snapshot, group);
    Tally *tallies = run_new_tallies(&snapshot.arena, chip->dispatch);
    const Wave *stopped =
        snapshot.is_incomplete ? NULL : run_in_turns(&(RunOptions){0}, group, tallies, 0);
    bool reaches = stopped && stopped->state == WAVE_STEP_LIMIT;
    VEC_FOR(part, &snapshot.parts) memcpy(part->place, part->copy, part->size);
    arena_free(&snapshot.arena);
    return reaches;
}

/* Far enough apart that copying the buffers costs little beside the steps between. */
static uint64_t steps_between_probes(const Dispatch *dispatch) {
    uint64_t steps = LEAST_STEPS_BETWEEN_PROBES;
    VEC_FOR(region, &dispatch->memory) steps += region->size / 8;
    return steps;
}

static Group *find_oldest(const Chip *chip, Cycle *now) {
    Group *oldest = NULL;
    for (const Unit *unit = chip->units; unit < chip->units + chip->layout.unit_count; unit++)
        for (const Resident *resident = unit->residents;
             unit->now != NEVER && resident < unit->residents + UNIT_SLOTS; resident++)
            if (resident->slots && (!oldest || resident->group->number < oldest->number)) {
                oldest = resident->group;
                *now = unit->now;
            }
    return oldest;
}

void runaway_watch(Chip *chip) {
    if (chip->steps < chip->next_probe) return;
    bool is_first_call = !chip->next_probe;
    chip->next_probe = chip->steps + steps_between_probes(chip->dispatch);
    Cycle now = 0;
    Group *group = find_oldest(chip, &now);
    if (is_first_call || !group || group->waves[0]->number >= chip->horizon) return;
    bool has_stayed = group->number == chip->oldest_group;
    chip->oldest_group = group->number;
    if (!has_stayed || group->number == chip->probed_group) return;
    chip->probed_group = group->number;
    if (!would_reach_limit(chip, group)) return;
    chip->faulted = run_in_turns(chip->options, group, chip->tallies, (uint64_t)now);
    chip->horizon = 0;
}
