#include "difftest/sharing.h"

#include "lowering/lower.h"
#include "sim/run.h"

#define SEVERAL UINT64_MAX

/* Who has made one kind of access to a byte, in the last phase that saw one. */
typedef struct {
    bool exists;
    uint64_t item, group, phase;
} Users;

static bool conflicts(const Users *users, const Touch *touch) {
    return users->exists && users->item != touch->item &&
           (users->group != touch->group || users->phase == touch->phase);
}

/* By the kind of access, from ACCESS_LOAD. */
typedef Users History[ACCESS_ATOMIC - ACCESS_LOAD + 1];

/* Its bytes share one history until an access takes only some of them. */
typedef struct {
    History whole;
    History *bytes;
} Word;

static bool add_touch(History history, const Touch *touch) {
    for (Access other = ACCESS_LOAD; other <= ACCESS_ATOMIC; other++)
        if ((other != touch->access || other == ACCESS_STORE) &&
            conflicts(&history[other - ACCESS_LOAD], touch))
            return false;
    Users *own = &history[touch->access - ACCESS_LOAD];
    bool is_shared = conflicts(own, touch);
    *own = (Users){true, is_shared ? SEVERAL : touch->item,
                   is_shared && own->group != touch->group ? SEVERAL : touch->group, touch->phase};
    return true;
}

bool sharing_touch(Sharing *sharing, Touch touch) {
    for (uint64_t done = 0; done < touch.size;) {
        uint64_t number = (touch.address + done) / 4, byte = (touch.address + done) % 4;
        void **slot = map_slot(sharing->arena, &sharing->words, &number, sizeof number);
        if (!*slot) *slot = NEW(sharing->arena, Word);
        Word *word = *slot;
        if (!word->bytes && (byte || touch.size - done < 4)) {
            word->bytes = NEW_ARRAY(sharing->arena, History, 4);
            for (unsigned i = 0; i < 4; i++) memcpy(word->bytes[i], word->whole, sizeof(History));
        }
        if (!add_touch(word->bytes ? word->bytes[byte] : word->whole, &touch)) return false;
        done += word->bytes ? 1 : 4;
    }
    return true;
}

typedef struct {
    Sharing sharing;
    uint64_t phase;
    const Instruction *racing;
} Watch;

static void barrier_released(void *context, const Group *group) {
    (void)group;
    ((Watch *)context)->phase++;
}

static void after_step(void *context, const Wave *wave, const StepRecord *record) {
    Watch *watch = context;
    const Instruction *instruction = record->instruction;
    const MemoryAccess *access = &record->access;
    Access kind = instruction_info(instruction)->access;
    /* A load with glc starts a compare-and-swap loop. */
    if (kind == ACCESS_NONE || (kind == ACCESS_LOAD && instruction->modifiers.glc)) return;
    uint64_t group = wave->number / wave->dispatch->waves_per_group;
    FOR_LANES(lane, watch->racing ? 0 : access->lanes & ~access->scratch_lanes) {
        uint64_t address = access->addresses[lane];
        if (access_space(access, lane) == SPACE_LDS) address |= UINT64_C(1) << 63 | group << 20;
        Touch touch = {address, access->bytes, kind, wave->number * wave->size + lane,
                       group,   watch->phase};
        if (!sharing_touch(&watch->sharing, touch)) watch->racing = instruction;
    }
}

bool sharing_check_opencl(Arena *arena, const Unit *unit, const Sample *sample, Diag *diag) {
    /* If our own lowering cannot run it, that is for the trial to report. */
    Diag ignored = {.arena = arena};
    LowerOptions lowering = {.mode = sample->mode, .kernel = sample->kernel};
    const Program *program = lower_unit(arena, unit, &lowering, &ignored);
    const Kernel *kernel =
        program ? program_find_kernel(program, sample->kernel, (Span){0}, &ignored) : NULL;
    Launch launch;
    if (!kernel || !launch_copy(arena, &sample->launch, &launch, &ignored) ||
        !launch_fit(arena, &launch, kernel, &ignored))
        return true;
    const Dispatch *dispatch = dispatch_load(arena, program, kernel, &launch, LANES_BEST, &ignored);
    Watch watch = {.sharing.arena = arena};
    RunOptions options = {0};
    VEC_PUSH(arena, &options.observers,
             {.context = &watch, .barrier_released = barrier_released, .after_step = after_step});
    if (dispatch) run_dispatch(arena, dispatch, &options, &(RunResult){0}, &ignored);
    return !watch.racing ||
           diag_error(diag, watch.racing->origin.span,
                      "this access races with another work-item's, so the result is open");
}
