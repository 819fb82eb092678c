#include "viz/session.h"

#include <inttypes.h>
#include <stdlib.h>

bool session_has_wave(const Session *session, uint64_t wave) {
    const Launch *launch = session->subject.launch;
    unsigned size = session->subject.program->mode.wave_size;
    uint32_t per_group = launch_waves_per_group(launch, size);
    return wave < session->wave_count &&
           wave % per_group * size < launch_group_shape(launch, wave / per_group).item_count;
}

static bool choose_wave(Session *session, const Setup *setup, Diag *diag) {
    const Launch *launch = session->subject.launch;
    unsigned size = session->subject.program->mode.wave_size;
    uint64_t wave = setup->wave;
    session->wave_count = launch_group_count(launch) * launch_waves_per_group(launch, size);
    if (!session->wave_count) return diag_error(diag, launch->span, "the launch has no work-item");
    if (setup->wave_unit) {
        wave = MIN(wave * setup->wave_unit / size, session->wave_count - 1);
        while (!session_has_wave(session, wave)) wave--;
    }
    session->replay.wave_number = wave;
    if (wave >= session->wave_count)
        return diag_error(diag, (Span){0}, "there is no wave %" PRIu64 ": the last is %" PRIu64,
                          wave, session->wave_count - 1);
    return session_has_wave(session, wave) ||
           diag_error(diag, (Span){0},
                      "wave %" PRIu64
                      " has no work-item: its work-group is cut short by the edge of the grid",
                      wave);
}

static bool explain_empty_recording(const Session *session, Diag *diag) {
    const Replay *replay = &session->replay;
    if (replay->cut_short) return diag_error(diag, (Span){0}, "%s", replay->cut_short);
    diag_error(diag, (Span){0}, "wave %" PRIu64 " never ran", replay->wave_number);
    VEC_FOR(finding, &session->result.findings)
        if (finding->kind == FINDING_OUT_OF_BOUNDS || finding->kind == FINDING_STEP_LIMIT)
            diag_help(diag, "the run stopped first: %s", finding->message);
    return false;
}

/* Loads the program and runs the launch, with the session's edits, under one more observer. */
static bool run(Session *session, const Host *host, const Setup *setup, const Edits *edits,
                const Observer *extra, Diag *diag) {
    Arena *arena = &session->arena;
    Subject *subject = &session->subject;
    Replay *replay = &session->replay;
    *replay = (Replay){.arena = arena,
                       .outline = &session->outline,
                       .edits = arena_copy(arena, edits->items, edits->count * sizeof(Edit)),
                       .edit_count = edits->count};
    if (!host->load(host->context, arena, setup, subject, diag) ||
        !choose_wave(session, setup, diag))
        return false;
    session->outline = outline_make(arena, subject->program, subject->source);
    RunOptions options = {0};
    if (!extra || edits->count) VEC_PUSH(arena, &options.observers, replay_observer(replay));
    if (extra) VEC_PUSH(arena, &options.observers, *extra);
    return host->run(arena, subject, &options, &session->result, diag);
}

static Session *session_new(void) {
    Session *session = calloc(1, sizeof *session);
    if (!session) abort();
    return session;
}

Session *session_open(const Host *host, const Setup *setup, const Edits *edits, Text *error) {
    Session *session = session_new();
    Diag diag = {.arena = &session->arena};
    if (run(session, host, setup, edits, NULL, &diag) &&
        (session->replay.steps.count || explain_empty_recording(session, &diag))) {
        session->listing = listing_make(&session->arena, session->outline.source);
        replay_seek(&session->replay, 0);
        return session;
    }
    diag_render(error, &diag);
    session_close(session);
    return NULL;
}

void session_close(Session *session) {
    if (!session) return;
    replay_free(&session->replay);
    arena_free(&session->subject.arena);
    arena_free(&session->arena);
    free(session);
}

typedef struct {
    const Finding *finding;
    Spot *spot;
    bool found;
} StoreWatch;

static void watch_store(void *context, const Wave *wave, const StepRecord *record) {
    StoreWatch *watch = context;
    const MemoryAccess *access = &record->access;
    if (!access->space || instruction_info(record->instruction)->access == ACCESS_LOAD) return;
    const Dispatch *dispatch = wave->dispatch;
    const Finding *finding = watch->finding;
    if (finding->argument > dispatch->launch->arguments.count) return; /* the file has changed */
    unsigned size = element_size(dispatch->launch->arguments.items[finding->argument - 1].element);
    FOR_LANES(lane, access->lanes) {
        uint64_t address = access->addresses[lane];
        const Region *region = memory_region_near(&dispatch->memory, address);
        if (!region || region->argument != finding->argument) continue;
        uint64_t wanted = region->base + (uint64_t)finding->byte_offset;
        if (address >= wanted + size || wanted >= address + access->bytes) continue;
        *watch->spot = (Spot){wave->number, record->step, (unsigned)lane};
        watch->found = true;
    }
}

bool session_locate(const Session *session, const Host *host, const Setup *setup,
                    const Finding *finding, Spot *spot) {
    if (finding->instruction) {
        *spot = (Spot){finding->wave, finding->step,
                       finding->lanes ? (unsigned)__builtin_ctzll(finding->lanes) : 0};
        return true;
    }
    if (!finding->argument) {
        /* Registers are compared as wave 0 ends. */
        *spot = (Spot){.step = UINT64_MAX};
        return finding->kind == FINDING_MISMATCH;
    }
    StoreWatch watch = {finding, spot, false};
    Session *again = session_new();
    Diag ignored = {.arena = &again->arena};
    Edits edits = {(Edit *)session->replay.edits, session->replay.edit_count, 0};
    run(again, host, setup, &edits, &(Observer){.context = &watch, .after_step = watch_store},
        &ignored);
    session_close(again);
    return watch.found;
}
