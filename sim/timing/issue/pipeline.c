#include "sim/timing/issue/pipeline.h"

enum { FETCH_LINE_BYTES = 64 };

static void history_add(History *history, Cycle cycle) {
    history->cycles[history->count++ % HISTORY_LENGTH] = cycle;
}

/* 1 is the latest. */
static Cycle history_back(const History *history, uint64_t distance) {
    return distance > history->count
               ? LONG_AGO
               : history->cycles[(history->count - distance) % HISTORY_LENGTH];
}

/* When no more than `left` accesses are outstanding. */
static Cycle counter_falls_to(const Outstanding *counter, uint64_t left) {
    return left >= MIN(counter->count, COUNTER_LIMIT)
               ? LONG_AGO
               : counter->ends[(counter->count - left - 1) % COUNTER_LIMIT];
}

void simd_start(Simd *simd) {
    *simd = (Simd){.valu.next_start = LONG_AGO, .salu.next_start = LONG_AGO};
}

void pipeline_start(Pipeline *pipeline, const TimedTarget *target, Cycle now) {
    pipeline->next = bound(now, CAUSE_ISSUE);
    for (uint32_t i = 0, count = clock_count(target); i < count; i++)
        pipeline->clocks[i] = LONG_AGO;
    pipeline->hint = 0;
    pipeline->has_run_valu = false;
    pipeline->fetch_shift = 0;
    pipeline->last_salu = LONG_AGO;
    memset(pipeline->operand_cache, 0, sizeof pipeline->operand_cache);
    pipeline->valu_results.count = pipeline->trans_results.count = 0;
    pipeline->scalar_writes.count = pipeline->sends.count = 0;
    for (unsigned i = 0; i < COUNTER_COUNT; i++) pipeline->counters[i].count = 0;
}

static Cycle delay_ends(const Machine *machine, const Pipeline *pipeline, unsigned id) {
    if (id >= DELAY_SALU_CYCLE_1)
        return pipeline->last_salu + machine->salu_latency + (id - DELAY_SALU_CYCLE_1);
    if (id == DELAY_FMA_ACCUM_CYCLE_1) return bound_cycle(pipeline->next) + 1;
    if (id >= DELAY_TRANS32_DEP_1)
        return history_back(&pipeline->trans_results, id - DELAY_TRANS32_DEP_1 + 1);
    return id ? history_back(&pipeline->valu_results, id) : LONG_AGO;
}

/* The first delay is for this instruction, and the second for the one `skip` further on. */
static Cycle use_hint(const Machine *machine, Pipeline *pipeline) {
    unsigned first = pipeline->hint & 15, skip = pipeline->hint >> 4 & 7,
             second = pipeline->hint >> 7 & 15;
    Cycle end = delay_ends(machine, pipeline, first);
    pipeline->hint = (uint16_t)(skip ? (skip - 1) << 4 | second << 7 : 0);
    Cycle second_end = skip ? LONG_AGO : delay_ends(machine, pipeline, second);
    return MAX(end, second_end);
}

static inline Bound wait_for_link(const Pipeline *pipeline, Link link, Bound ready) {
    Bound wait = bound(pipeline->clocks[link.clock], CAUSE_ISSUE) + link.offset;
    return MAX(ready, wait);
}

Bound pipeline_ready(const Machine *machine, Pipeline *pipeline, const TimedOp *op) {
    Bound ready = pipeline->next;
#pragma GCC unroll 8
    for (unsigned i = 0; i < USUAL_WAITS; i++) ready = wait_for_link(pipeline, op->links[i], ready);
    for (unsigned i = USUAL_WAITS; i < op->wait_count; i++)
        ready = wait_for_link(pipeline, op->links[i], ready);
    if (pipeline->hint) {
        Bound wait = bound(use_hint(machine, pipeline), CAUSE_DEPENDENCY);
        ready = MAX(ready, wait);
    }
    for (unsigned i = 0; op->waits_for_counters && i < COUNTER_COUNT; i++) {
        if (op->wait_for[i] == NO_WAIT) continue;
        Bound wait = bound(counter_falls_to(&pipeline->counters[i], op->wait_for[i]), CAUSE_MEMORY);
        ready = MAX(ready, wait);
    }
    if (machine->issue_period > 1)
        ready =
            bound((Cycle)align_up((uint64_t)bound_cycle(ready), (uint64_t)machine->issue_period),
                  bound_cause(ready));
    return ready;
}

static const Link *results_of(const TimedOp *op) {
    return op->links + op->wait_count + op->operand_count;
}

static inline void set_clock(Cycle *clocks, Link link, Cycle start) {
    clocks[link.clock] = MAX(clocks[link.clock], start + link.offset);
}

static inline void set_clocks(Cycle *clocks, const Link *links, unsigned usual, unsigned count,
                              Cycle start) {
#pragma GCC unroll 4
    for (unsigned i = 0; i < usual; i++) set_clock(clocks, links[i], start);
    for (unsigned i = usual; i < count; i++) set_clock(clocks, links[i], start);
}

static inline void set_results(Pipeline *pipeline, const TimedOp *op, Cycle start) {
    set_clocks(pipeline->clocks, results_of(op), USUAL_RESULTS, op->result_count, start);
}

/* Each VGPR bank keeps the registers that it read last. False if it must read this one. */
static bool look_up_operand(uint32_t cache[OPERAND_CACHE_WAYS], uint32_t clock) {
    bool found = false;
    for (unsigned way = 0; way < OPERAND_CACHE_WAYS; way++) found |= cache[way] == clock;
    if (found) return true;
    memmove(cache + 1, cache, sizeof(uint32_t) * (OPERAND_CACHE_WAYS - 1));
    cache[0] = clock;
    return false;
}

static void forget_operands(Pipeline *pipeline, const TimedOp *op) {
    for (const Link *link = results_of(op), *end = link + op->result_count;
         link < end && link->clock != CLOCK_NEVER_READ; link++) {
        uint32_t written = link->clock;
        for (unsigned bank = 0; bank < VGPR_BANKS; bank++)
            for (unsigned way = 0; way < OPERAND_CACHE_WAYS; way++) {
                uint32_t *entry = &pipeline->operand_cache[bank][way];
                *entry = *entry == written ? CLOCK_NEVER_SET : *entry;
            }
    }
}

/* Sends an instruction through an ALU's queue, and returns when it starts. It reads its register
 * file, one register a cycle from each VGPR bank, and then waits for results still to come. */
static Cycle pass_through_queue(const Machine *machine, AluQueue *queue, Pipeline *pipeline,
                                const TimedOp *op, Cycle now) {
    Cycle sources_ready = LONG_AGO;
    bool reads_file = false;
    int32_t bank_reads[VGPR_BANKS] = {0}, most_reads = 1;
    for (const Link *link = op->links + op->wait_count; link < results_of(op); link++) {
        Cycle ready = pipeline->clocks[link->clock];
        sources_ready = MAX(sources_ready, ready);
        if (link->offset == NO_BANK) reads_file |= op->kind == KIND_SALU;
        else if (now - ready > machine->forwarding_window) {
            unsigned bank = (unsigned)link->offset % VGPR_BANKS;
            reads_file = true;
            bank_reads[bank] += !look_up_operand(pipeline->operand_cache[bank], link->clock);
            most_reads = MAX(most_reads, bank_reads[bank]);
        }
    }
    Cycle arrival = now - (reads_file ? 0 : machine->register_read);
    Cycle read = MAX(arrival, queue->next_start) + MAX(most_reads - op->cycles, 0);
    history_add(&queue->reads, read);
    return MAX(read, sources_ready);
}

static int32_t count_passes(const TimedOp *op, unsigned live_halves) {
    if (op->pass_rule == NEEDS_EVERY_PASS) return op->passes;
    return (int32_t)MIN(MAX(live_halves, op->pass_rule == NEEDS_ONE_PASS), op->passes);
}

/* A result may not land before an earlier, slower one for the same register. */
static Cycle keep_results_in_order(const Pipeline *pipeline, const TimedOp *op, Cycle start) {
    for (const Link *link = results_of(op), *end = link + op->result_count;
         link < end && link->clock != CLOCK_NEVER_READ; link++)
        start = MAX(start, pipeline->clocks[link->clock] + 1 - link->offset);
    return start;
}

/* Returns when the instruction starts. s_delay_alu counts from the issue instead: it lets the wave
 * go on before the ALU has even begun, so it cannot know of a wait in the queue. */
static Cycle queue_valu(const Machine *machine, Simd *simd, Pipeline *pipeline, const TimedOp *op,
                        Cycle now, int32_t port_cycles) {
    Cycle start = pass_through_queue(machine, &simd->valu, pipeline, op, now);
    start = keep_results_in_order(pipeline, op, start);
    Cycle room = history_back(&simd->valu.reads, (uint64_t)machine->valu_queue) +
                 machine->valu_queue_release;
    simd->valu.next_start = start + port_cycles;
    simd->free[PORT_VALU] = MAX(simd->free[PORT_VALU], room);
    pipeline->clocks[CLOCK_VALU_QUEUE] = room;
    forget_operands(pipeline, op);
    history_add(op->is_trans ? &pipeline->trans_results : &pipeline->valu_results,
                now + op->latency);
    return start;
}

static int32_t issue_valu(const Machine *machine, Simd *simd, Pipeline *pipeline, const TimedOp *op,
                          Cycle now, unsigned live_halves) {
    int32_t passes = count_passes(op, live_halves), busy = passes * op->cycles;
    if (!passes) {
        simd->free[PORT_VALU] = now + machine->issue_period;
        history_add(op->is_trans ? &pipeline->trans_results : &pipeline->valu_results, now);
        return machine->issue_period;
    }
    int32_t port_cycles = op->is_trans && op->port == PORT_TRANS ? passes : busy;
    if (op->port == PORT_TRANS)
        simd->free[PORT_TRANS] = pipeline->clocks[CLOCK_TRANS_FREE] = now + busy;
    simd->free[PORT_VALU] = pipeline->clocks[CLOCK_VALU_FREE] = now + port_cycles;
    simd->valu_busy += (uint64_t)port_cycles;
    /* GCN has one instruction of a wave under way at a time, whatever its unit. */
    if (machine->issue_period > 1) pipeline->next = bound(now + port_cycles, CAUSE_ISSUE);

    Cycle start =
        machine->valu_queue ? queue_valu(machine, simd, pipeline, op, now, port_cycles) : now;
    if (!pipeline->has_run_valu) start += machine->first_valu_extra;
    pipeline->has_run_valu = true;
    set_results(pipeline, op, start);
    set_clocks(pipeline->clocks, results_of(op) + op->result_count, USUAL_SIGNALS, op->signal_count,
               start + busy - op->cycles);
    if (op->writes_scalar) {
        history_add(&pipeline->scalar_writes,
                    pipeline->clocks[CLOCK_VALU_RAN] + machine->valu_to_memory);
        pipeline->clocks[CLOCK_SCALAR_WRITES] =
            history_back(&pipeline->scalar_writes, (uint64_t)machine->scalar_writes);
    }
    return busy;
}

static void issue_salu(const Machine *machine, Simd *simd, Pipeline *pipeline, const TimedOp *op,
                       Cycle now) {
    Cycle start = now;
    if (machine->salu_queue) {
        start = pass_through_queue(machine, &simd->salu, pipeline, op, now);
        Cycle room = history_back(&simd->salu.reads, (uint64_t)machine->salu_queue) +
                     machine->salu_queue_release;
        /* A multiply goes round the ALU once more. */
        simd->salu.next_start = start + op->cycles + MAX(op->latency - machine->salu_latency, 0);
        simd->free[PORT_SCALAR] = MAX(simd->free[PORT_SCALAR], room);
        pipeline->clocks[CLOCK_SALU_QUEUE] = room;
    }
    if (op->holds_wave)
        pipeline->next = MAX(pipeline->next, bound(start + op->holds_wave, CAUSE_DEPENDENCY));
    pipeline->last_salu = now;
    set_results(pipeline, op, start);
}

/* LDS and vector memory instructions queue up to read their VGPRs, which must stay until then. */
static void send_vgprs(const Machine *machine, Pipeline *pipeline, const TimedOp *op, Cycle now) {
    History *sends = &pipeline->sends;
    Cycle previous = history_back(sends, 1);
    Cycle sent = MAX(previous, now + machine->memory_read_delay) + op->sent_dwords;
    set_results(pipeline, op, sent);
    history_add(sends, sent);
    pipeline->clocks[CLOCK_MEMORY_QUEUE] = history_back(sends, (uint64_t)machine->memory_queue);
    if (op->is_lds) pipeline->clocks[CLOCK_LDS_FREE] = now + op->cycles;
}

int32_t pipeline_issue(const Machine *machine, Simd *simd, Pipeline *pipeline, const TimedOp *op,
                       Cycle now, unsigned live_halves) {
    if (op->kind == KIND_CONTROL) {
        if (op->lines_ahead) pipeline->fetch_shift = machine->fetch_lines_ahead - op->lines_ahead;
        pipeline->next = bound(now + op->cycles, CAUSE_ISSUE);
        return op->cycles;
    }
    pipeline->next = bound(now + machine->issue_period, CAUSE_ISSUE);
    pipeline->clocks[CLOCK_LEFT_SEQUENCER] = now;
    if (op->kind == KIND_VALU) return issue_valu(machine, simd, pipeline, op, now, live_halves);
    if (op->kind == KIND_BRANCH) {
        pipeline->next = bound(now + machine->branch_not_taken, CAUSE_BRANCH);
        return op->cycles;
    }
    simd->free[op->port] = now + op->cycles;
    if (op->kind == KIND_SALU) issue_salu(machine, simd, pipeline, op, now);
    else if (op->sent_dwords) send_vgprs(machine, pipeline, op, now);
    return op->cycles;
}

void pipeline_jump(const Machine *machine, Pipeline *pipeline, Cycle now, uint64_t from,
                   uint64_t to) {
    int64_t lines = (int64_t)(to / FETCH_LINE_BYTES) - (int64_t)(from / FETCH_LINE_BYTES) +
                    pipeline->fetch_shift;
    bool is_near = lines >= -machine->fetch_lines_behind && lines <= machine->fetch_lines_ahead;
    pipeline->next =
        bound(now + (is_near ? machine->branch_near : machine->branch_far), CAUSE_BRANCH);
}

void pipeline_count_access(Pipeline *pipeline, const TimedOp *op, Cycle end) {
    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        if (!(op->counters >> i & 1)) continue;
        Outstanding *counter = &pipeline->counters[i];
        Cycle previous = counter_falls_to(counter, 0);
        counter->ends[counter->count++ % COUNTER_LIMIT] = MAX(end, previous);
        /* A counter that is full holds up the next access. */
        Cycle room = counter_falls_to(counter, COUNTER_LIMIT - 2);
        pipeline->clocks[CLOCK_COUNTERS] = MAX(pipeline->clocks[CLOCK_COUNTERS], room);
    }
}

Cycle pipeline_drained(const Pipeline *pipeline) {
    Cycle end = LONG_AGO;
    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        Cycle last = counter_falls_to(&pipeline->counters[i], 0);
        end = MAX(end, last);
    }
    return end;
}

void pipeline_force_arrival(Pipeline *pipeline, const TimedOp *op, Cycle now) {
    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        Outstanding *counter = &pipeline->counters[i];
        for (uint64_t left = op->wait_for[i]; left < MIN(counter->count, COUNTER_LIMIT); left++) {
            Cycle *end = &counter->ends[(counter->count - left - 1) % COUNTER_LIMIT];
            *end = MIN(*end, now);
        }
    }
}
