/* `missing-wait`. Each access takes a ticket in its queue, and a wait shows up to which ticket the
 * results have come. The rules are those of the ISA manuals' "Data Dependency Resolution". */
#include "sim/check/checker.h"

enum { MAX_VM_COUNT = 63 };

void waits_start_wave(WaveCheck *state) {
    /* Tickets go on from the wave before, so whatever it left pending counts as returned. */
    memcpy(state->returned, state->issued, sizeof state->issued);
    memcpy(state->drained, state->issued, sizeof state->issued);
    state->is_waiting = false;
}

/* QUEUE_COUNT if the result has come. */
static Queue awaited_queue(const WaveCheck *state, const Pending *pending) {
    const uint64_t *come = pending->is_unordered ? state->drained : state->returned;
    Queue queue = 0;
    while (queue < QUEUE_COUNT && pending->tickets[queue] <= come[queue]) queue++;
    return queue;
}

static void wait_for(WaveCheck *state, Queue queue, uint64_t count) {
    if (count == NO_WAIT || count > state->issued[queue]) return;
    state->returned[queue] = MAX(state->returned[queue], state->issued[queue] - count);
    if (!count) state->drained[queue] = state->issued[queue];
}

/* Scalar loads share lgkmcnt with LDS. They return in any order, and so need a count of zero, but
 * they do not hide an LDS result: while it is out, so are all those after it. */
static void apply_wait(const CheckedStep *step) {
    const Instruction *instruction = step->plan->instruction;
    WaitCounts counts = {NO_WAIT, NO_WAIT, NO_WAIT};
    uint64_t named =
        MIN(wave_read(step->wave, instruction->src[0], 0) + instruction->src[1].value, NO_WAIT);
    switch (instruction->opcode) {
    case OP_s_waitcnt: counts = wait_counts_unpack(instruction->src[0].value); break;
    case OP_s_waitcnt_vmcnt: counts.vm = (uint8_t)named; break;
    case OP_s_waitcnt_lgkmcnt: counts.lgkm = (uint8_t)named; break;
    case OP_s_wait_idle: counts = (WaitCounts){0}; break;
    default: return;
    }
    WaveCheck *state = step->state;
    wait_for(state, QUEUE_VMEM, counts.vm);
    wait_for(state, QUEUE_LDS, counts.lgkm);
    if (!counts.lgkm) wait_for(state, QUEUE_SCALAR, 0);
    state->is_waiting = memcmp(state->drained, state->issued, sizeof state->issued) != 0;
}

static void report_early_use(const CheckedStep *step, Slot slot, uint64_t lanes, Queue queue,
                             bool writes) {
    const Checker *checker = step->checker;
    const Pending *pending = &step->state->pending[slot];
    if (!report_is_due(checker, step->record->instruction, FINDING_MISSING_WAIT)) return;
    uint64_t count =
        pending->is_unordered ? 0 : step->state->issued[queue] - pending->tickets[queue];
    Text text = report_start(checker, step->wave->number, lanes);
    report_add_slot(&text, checker, slot);
    text_printf(&text, " is %s while the result of ", writes ? "written" : "read");
    report_add_instruction(&text, checker, pending->instruction);
    text_printf(&text, " may still be on its way; it needs s_waitcnt %s(%u) first",
                queue == QUEUE_VMEM ? "vmcnt" : "lgkmcnt", (unsigned)count);
    report_step(step, FINDING_MISSING_WAIT, lanes, &text);
}

/* A result that returns behind the pending one, in `own` queue, may share its register. */
static void check_slot(const CheckedStep *step, Slot slot, bool writes, Queue own) {
    Pending *pending = &step->state->pending[slot];
    Queue queue = awaited_queue(step->state, pending);
    if (queue == QUEUE_COUNT || (queue == own && !pending->is_unordered)) return;
    bool is_vector = slot >= step->checker->first_vgpr;
    uint64_t lanes = pending->lanes & (step->plan->crosses_lanes ? UINT64_MAX : step->record->exec);
    if (is_vector && !lanes) return;
    report_early_use(step, slot, is_vector ? lanes : 0, queue, writes);
    /* So that one missing wait gives one finding. */
    const Pending reported = *pending;
    for (Slot other = 0; other < step->checker->slot_count; other++)
        if (!memcmp(step->state->pending[other].tickets, reported.tickets, sizeof reported.tickets))
            step->state->pending[other] = (Pending){0};
}

static bool names_as_source(const CheckedStep *step, Slot slot) {
    for (const Operand *source = step->plan->instruction->src;
         source < step->plan->instruction->src + MAX_SOURCES; source++)
        if (slot - slot_of(step->checker, *source) < operand_slot_count(*source)) return true;
    return false;
}

static void check_registers(const CheckedStep *step, Queue own) {
    const Plan *plan = step->plan;
    for (unsigned i = 0; i < plan->vector_reads.count; i++) {
        Slot slot = plan->vector_reads.items[i];
        /* A d16 load merges into its destination only as it returns. */
        if (plan->flow != FLOW_MEMORY || names_as_source(step, slot))
            check_slot(step, slot, false, QUEUE_COUNT);
    }
    for (unsigned i = 0; i < plan->scalar_reads.count; i++)
        check_slot(step, plan->scalar_reads.items[i], false, QUEUE_COUNT);
    for (unsigned i = 0; i < plan->mask_reads.count; i++)
        for (unsigned dword = 0; dword < step->wave->size / 32; dword++)
            check_slot(step, plan->mask_reads.items[i] + dword, false, QUEUE_COUNT);
    for (unsigned i = 0; i < plan->vector_writes.count; i++)
        check_slot(step, plan->vector_writes.items[i], true, own);
    for (unsigned i = 0; i < plan->scalar_writes.count; i++)
        check_slot(step, plan->scalar_writes.items[i], true, QUEUE_COUNT);
}

/* Where the step's result returns, or QUEUE_COUNT if it is no access. */
static Queue queue_of(const CheckedStep *step) {
    const OpcodeInfo *info = instruction_info(step->plan->instruction);
    const MemoryAccess *access = &step->record->access;
    if (!step->plan->is_counted || info->timing == TIMING_WAIT) return QUEUE_COUNT;
    if (info->format == FORMAT_SMEM || info->timing == TIMING_MESSAGE ||
        info->timing == TIMING_SMEM)
        return step->plan->scalar_writes.count ? QUEUE_SCALAR : QUEUE_COUNT;
    if (info->format == FORMAT_DS) return QUEUE_LDS;
    if (info->format == FORMAT_FLAT && access->lanes && !(access->lanes & ~access->lds_lanes))
        return QUEUE_LDS;
    return QUEUE_VMEM;
}

static void expect_results(const CheckedStep *step, Slots slots, Pending fresh) {
    for (unsigned i = 0; i < slots.count; i++) {
        Pending *pending = &step->state->pending[slots.items[i]];
        uint64_t earlier = awaited_queue(step->state, pending) == QUEUE_COUNT ? 0 : pending->lanes;
        *pending = fresh;
        pending->lanes |= earlier;
    }
}

static void issue(const CheckedStep *step, Queue queue) {
    const Plan *plan = step->plan;
    const Target *target = step->checker->dispatch->program->mode.target;
    const MemoryAccess *access = &step->record->access;
    WaveCheck *state = step->state;
    bool is_flat = instruction_info(plan->instruction)->format == FORMAT_FLAT;
    bool returns = plan->vector_writes.count || plan->scalar_writes.count;
    /* From gfx10, what returns nothing counts on vscnt. A flat access counts on lgkmcnt as well. */
    if ((is_flat || queue == QUEUE_VMEM) && (returns || !target->has_store_counter))
        state->issued[QUEUE_VMEM]++;
    if (is_flat || queue == QUEUE_LDS) state->issued[QUEUE_LDS]++;
    if (queue == QUEUE_SCALAR) state->issued[QUEUE_SCALAR]++;
    /* A wave stalls rather than let a counter overflow. */
    wait_for(state, QUEUE_VMEM, MAX_VM_COUNT);
    wait_for(state, QUEUE_LDS, target->max_lgkm_count);
    if (!returns) return;
    Pending fresh = {.instruction = step->record->instruction,
                     .lanes = step->record->exec,
                     .is_unordered = queue == QUEUE_SCALAR || (is_flat && target->generation == 9)};
    fresh.tickets[queue] = state->issued[queue];
    if (is_flat && access->lds_lanes & access->lanes)
        fresh.tickets[QUEUE_LDS] = state->issued[QUEUE_LDS];
    expect_results(step, plan->vector_writes, fresh);
    expect_results(step, plan->scalar_writes, fresh);
    state->is_waiting = true;
}

void waits_step(const CheckedStep *step) {
    Queue queue = queue_of(step);
    if (step->state->is_waiting) check_registers(step, queue);
    if (queue != QUEUE_COUNT) issue(step, queue);
    else if (step->plan->is_counted) apply_wait(step);
}
