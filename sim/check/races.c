/* `race`: two waves touch the same byte, one writes it, and no barrier lies between. Barriers cut a
 * work-group's run into phases, so the answer does not depend on the order in which waves ran. */
#include "sim/check/checker.h"

#include <inttypes.h>

enum { PAGE_BYTES = 1024, MOST_WATCHED_MIB = 256 };

/* One access, as phase : wave in its group : kind : index of the instruction. 0 is none. */
typedef uint64_t Stamp;
enum { KIND_SHIFT = 22, WAVE_SHIFT = 25, PHASE_SHIFT = 30 };

typedef enum {
    KIND_LOAD,
    KIND_COHERENT_LOAD, /* with glc, as an atomic load is */
    KIND_ATOMIC,
    KIND_COMPARE_SWAP,
    KIND_STORE,
} Kind;

/* Of the loads and atomics, the last, and an earlier one that is not ordered before it. */
typedef struct {
    Stamp store, shared[2];
} Cell;

/* A cell stands for a dword, until something touches only a part of one. */
struct RacePage {
    unsigned shift;
    Cell cells[];
};

static uint64_t stamp_phase(Stamp stamp) {
    return stamp >> PHASE_SHIFT;
}
static Kind stamp_kind(Stamp stamp) {
    return stamp >> KIND_SHIFT & low_bits(WAVE_SHIFT - KIND_SHIFT);
}

History races_new_history(Arena *arena, uint64_t size) {
    return (History){NEW_ARRAY(arena, RacePage *, size / PAGE_BYTES + 1), size};
}

bool races_prepare(Checker *checker, Diag *diag) {
    const Dispatch *dispatch = checker->dispatch;
    if (dispatch->program->code.count > 1 << KIND_SHIFT)
        return diag_error(diag, dispatch->launch->span,
                          "the program is over --check's limit of %d instructions and labels",
                          1 << KIND_SHIFT);
    checker->histories = NEW_ARRAY(checker->arena, History, dispatch->memory.count);
    uint64_t watched = 0;
    for (size_t i = 0; i < dispatch->memory.count; i++) {
        const Region *region = &dispatch->memory.items[i];
        const Parameter *parameter =
            region->argument ? kernel_explicit_parameter(dispatch->kernel, region->argument - 1)
                             : NULL;
        if (region->is_read_only || (parameter && parameter->use == USE_READ_ONLY)) continue;
        checker->histories[i] = races_new_history(checker->arena, region->size);
        if (region->argument) watched += region->size;
    }
    VEC_PUSH(checker->arena, &checker->phase_groups, 0); /* so that no stamp is 0 */
    if (watched <= (uint64_t)MOST_WATCHED_MIB << 20) return true;
    diag_error(diag, dispatch->launch->span,
               "the writable buffers are over --check's limit of %d MiB", MOST_WATCHED_MIB);
    return diag_help(diag, "check a smaller launch, or mark the inputs const");
}

void races_start_phase(Checker *checker, GroupCheck *group) {
    group->phase = checker->phase_groups.count;
    VEC_PUSH(checker->arena, &checker->phase_groups, (uint32_t)group->number);
}

/* One step's accesses to one space. */
typedef struct {
    const CheckedStep *step;
    Stamp stamp;
    bool is_lds;
    /* Neighbouring cells mostly have the same past, and so the same future. */
    Cell before, after;
    Stamp rival;
    /* The first race. */
    Stamp first_rival;
    uint64_t lanes, offset;
    const Region *region;
} Visit;

/* Nothing orders two work-groups. In LDS, another group's stamp is left from an earlier use. */
static bool is_concurrent(const Visit *visit, Stamp other) {
    if (!other || other >> WAVE_SHIFT == visit->stamp >> WAVE_SHIFT) return false;
    return stamp_phase(other) == stamp_phase(visit->stamp) ||
           (!visit->is_lds && visit->step->checker->phase_groups.items[stamp_phase(other)] !=
                                  (uint32_t)visit->step->state->group->number);
}

/* A compare-and-swap loop starts from a plain load, whose value the swap then verifies. */
static bool kinds_conflict(Kind a, Kind b) {
    return MAX(a, b) == KIND_STORE || (MIN(a, b) == KIND_LOAD && MAX(a, b) == KIND_ATOMIC);
}

static void work_out(Visit *visit, Cell cell) {
    Kind kind = stamp_kind(visit->stamp);
    const Stamp past[] = {cell.shared[1], cell.shared[0], cell.store};
    visit->before = cell;
    visit->rival = 0;
    for (size_t i = 0; i < COUNT_OF(past); i++)
        if (kinds_conflict(kind, stamp_kind(past[i])) && is_concurrent(visit, past[i]))
            visit->rival = past[i];
    if (kind == KIND_STORE) cell.store = visit->stamp;
    else {
        Stamp last = cell.shared[0], kept = cell.shared[1];
        /* Another group's access stays a rival for good; our own, only until a barrier. */
        bool keeps = is_concurrent(visit, kept) && (!is_concurrent(visit, last) ||
                                                    stamp_phase(kept) != stamp_phase(visit->stamp));
        if (!keeps && (is_concurrent(visit, last) || stamp_kind(last) != kind))
            cell.shared[1] = last;
        cell.shared[0] = visit->stamp;
    }
    visit->after = cell;
}

static RacePage *make_page(Arena *arena, const RacePage *coarse, unsigned shift) {
    RacePage *page = arena_alloc(arena, sizeof(RacePage) + sizeof(Cell) * (PAGE_BYTES >> shift));
    page->shift = shift;
    for (unsigned i = 0; coarse && i < PAGE_BYTES; i++) page->cells[i] = coarse->cells[i / 4];
    return page;
}

static inline void touch(Visit *visit, const History *history, const Region *region, uint64_t lane,
                         uint64_t offset) {
    unsigned bytes = visit->step->record->access.bytes, shift = (offset | bytes) % 4 ? 0 : 2;
    if (offset > history->size || offset + bytes > history->size) return; /* it is about to fault */
    for (uint64_t at = offset; at < offset + bytes;) {
        RacePage **place = &history->pages[at / PAGE_BYTES];
        if (!*place || (*place)->shift > shift)
            *place = make_page(visit->step->checker->arena, *place, shift);
        Cell *cell = &(*place)->cells[at % PAGE_BYTES >> (*place)->shift];
        if ((cell->store ^ visit->before.store) | (cell->shared[0] ^ visit->before.shared[0]) |
            (cell->shared[1] ^ visit->before.shared[1]))
            work_out(visit, *cell);
        *cell = visit->after;
        if (visit->rival && !visit->lanes) {
            visit->first_rival = visit->rival;
            visit->offset = at;
            visit->region = region;
        }
        if (visit->rival) visit->lanes |= UINT64_C(1) << lane;
        at += 1U << (*place)->shift;
    }
}

static void report_race(const Visit *visit) {
    static const char *const verbs[] = {"reads", "reads", "updates", "updates", "writes"};
    const CheckedStep *step = visit->step;
    const Checker *checker = step->checker;
    const Dispatch *dispatch = checker->dispatch;
    Stamp rival = visit->first_rival;
    const Plan *other = &checker->plans[rival & low_bits(KIND_SHIFT)];
    if (other->rival == step->record->instruction ||
        !report_is_due(checker, step->record->instruction, FINDING_RACE))
        return;
    checker->plans[step->plan->index].rival = other->instruction;
    uint64_t group = checker->phase_groups.items[stamp_phase(rival)];
    uint64_t wave = group * dispatch->waves_per_group +
                    (rival >> WAVE_SHIFT & low_bits(PHASE_SHIFT - WAVE_SHIFT));
    bool is_scalar = instruction_info(step->plan->instruction)->format == FORMAT_SMEM;
    uint64_t lanes = is_scalar ? 0 : visit->lanes;
    Text text = report_start(checker, step->wave->number, lanes);
    if (is_scalar) text_add(&text, "a scalar instruction");
    else text_printf(&text, "lane %d", __builtin_ctzll(lanes));
    text_printf(&text, " %s byte %" PRIu64 " of %s, which wave %" PRIu64 " %s with ",
                verbs[stamp_kind(visit->stamp)], visit->offset,
                visit->region ? visit->region->name : "local memory (LDS)", wave,
                verbs[stamp_kind(rival)]);
    report_add_instruction(&text, checker, other->instruction);
    text_add(&text, group == step->state->group->number
                        ? "; no barrier lies between them"
                        : "; that is in another work-group, so no barrier can order them");
    report_step(step, FINDING_RACE, lanes, &text);
}

static Kind kind_of(const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    if (info->access == ACCESS_STORE) return KIND_STORE;
    if (info->access == ACCESS_LOAD)
        return instruction->modifiers.glc ? KIND_COHERENT_LOAD : KIND_LOAD;
    return info->atomic == ATOMIC_CMPSWAP || info->atomic == ATOMIC_CMPST ? KIND_COMPARE_SWAP
                                                                          : KIND_ATOMIC;
}

static void visit_lanes(const CheckedStep *step, uint64_t lanes, bool is_lds) {
    const MemoryAccess *access = &step->record->access;
    const Memory *memory = &step->checker->dispatch->memory;
    Visit visit = {.step = step,
                   .stamp = step->state->group->phase << PHASE_SHIFT |
                            (Stamp)step->state->index << WAVE_SHIFT |
                            (Stamp)kind_of(step->plan->instruction) << KIND_SHIFT |
                            step->plan->index,
                   .is_lds = is_lds};
    work_out(&visit, (Cell){0});
    for (unsigned part = 0; is_lds && part < MAX(access->parts, 1); part++)
        FOR_LANES(lane, lanes)
            touch(&visit, &step->state->group->lds_history, NULL, lane,
                  access_address(access, lane, part));
    FOR_LANES(lane, is_lds ? 0 : lanes) {
        const Region *region = memory_region_near(memory, access->addresses[lane]);
        const History *history = region ? &step->checker->histories[region - memory->items] : NULL;
        if (history && history->pages)
            touch(&visit, history, region, lane, access->addresses[lane] - region->base);
    }
    if (visit.lanes) report_race(&visit);
}

void races_step(const CheckedStep *step) {
    const MemoryAccess *access = &step->record->access;
    uint64_t lds = access->lanes & access->lds_lanes;
    uint64_t global = access->lanes & ~(access->lds_lanes | access->scratch_lanes);
    if (lds && step->checker->dispatch->waves_per_group > 1) visit_lanes(step, lds, true);
    if (global) visit_lanes(step, global, false);
}
