/* From the bytes that two stages leave different, back to the lanes that store them. */
#include "difftest/bisect/bisect.h"

enum { MOST_AFFECTED = 64 };

typedef struct {
    Arena *arena;
    const Launch *right, *wrong; /* as each stage leaves it */
    uint8_t **is_stored;         /* by the wrong stage: for each byte of each buffer */
    bool watches_right;
    AffectedList list;
} Watch;

static bool is_affected(Watch *watch, const Wave *wave, uint64_t address, uint32_t bytes) {
    const Region *region = memory_region_near(&wave->dispatch->memory, address);
    if (!region || !region->argument ||
        !memory_locate(&wave->dispatch->memory, address, bytes, true))
        return false;
    size_t index = region->argument - 1;
    const uint8_t *right = watch->right->arguments.items[index].bytes,
                  *wrong = watch->wrong->arguments.items[index].bytes;
    bool differs = false;
    for (uint64_t at = address - region->base; bytes--; at++) {
        differs |= right[at] != wrong[at] && !(watch->watches_right && watch->is_stored[index][at]);
        watch->is_stored[index][at] |= !watch->watches_right;
    }
    return differs;
}

static void watch_step(void *context, const Wave *wave, const StepRecord *record) {
    Watch *watch = context;
    const MemoryAccess *access = &record->access;
    if (access->space == SPACE_NONE || instruction_info(record->instruction)->access == ACCESS_LOAD)
        return;
    AffectedLanes affected = {.wave = wave->number,
                              .line = record->instruction->line,
                              .is_missing = watch->watches_right};
    FOR_LANES(lane, access->lanes)
        if (access_space(access, lane) == SPACE_GLOBAL &&
            is_affected(watch, wave, access->addresses[lane], access->bytes))
            affected.lanes |= UINT64_C(1) << lane;
    VEC_FOR(known, &watch->list)
        if (known->wave == affected.wave && known->line == affected.line &&
            known->is_missing == affected.is_missing) {
            known->lanes |= affected.lanes;
            return;
        }
    if (affected.lanes && watch->list.count < MOST_AFFECTED)
        VEC_PUSH(watch->arena, &watch->list, affected);
}

AffectedList bisect_affected_lanes(Arena *arena, const BisectRequest *request,
                                   const Bisection *bisection) {
    Arena scratch = {0};
    Diag ignored = {.arena = &scratch};
    Launch right, wrong, again;
    RunResult result;
    Watch watch = {arena,  &right,
                   &wrong, NEW_ARRAY(&scratch, uint8_t *, request->launch->arguments.count),
                   false,  {0}};
    RunOptions plain = {0}, watched = {0};
    VEC_PUSH(&scratch, &watched.observers, {.context = &watch, .before_step = watch_step});
    bool has_run =
        bisect_run_stage(&scratch, request, bisection->right, &plain, &right, &result, &ignored) &&
        bisect_run_stage(&scratch, request, bisection->wrong, &plain, &wrong, &result, &ignored);
    if (has_run && result.findings.count) {
        const Finding *fault = result.findings.items;
        if (fault->instruction)
            VEC_PUSH(arena, &watch.list,
                     {fault->wave, fault->lanes, fault->instruction->line, .is_fault = true});
    } else if (has_run) {
        for (size_t i = 0; i < right.arguments.count; i++) {
            watch.is_stored[i] = arena_try_alloc(&scratch, right.arguments.items[i].size + 1, 1);
            has_run &= watch.is_stored[i] != NULL;
        }
        if (has_run)
            bisect_run_stage(&scratch, request, bisection->wrong, &watched, &again, &result,
                             &ignored);
        watch.watches_right = true;
        if (has_run)
            bisect_run_stage(&scratch, request, bisection->right, &watched, &again, &result,
                             &ignored);
    }
    arena_free(&scratch);
    return watch.list;
}
