#include "sim/timing/issue/op.h"

enum { MAX_LINKS = 96, SLEEP_CYCLES = 64 };

/* The scalar registers of a list, as the interlocks tell them apart. */
enum { USES_SGPR = 1, USES_VCC = 2, USES_EXEC = 4, USES_SCC = 8 };

typedef struct {
    Link items[MAX_LINKS];
    uint8_t count;
} Links;

typedef struct {
    const TimedTarget *target;
    const Machine *machine;
    const Instruction *instruction;
    const OpcodeInfo *info;
    Effects effects;
    unsigned reads, writes; /* USES_... */
    TimedOp op;
    Links waits, operands, results, signals;
} Builder;

static void add_link(Links *links, uint32_t clock, int64_t offset) {
    for (unsigned i = 0; i < links->count; i++)
        if (links->items[i].clock == clock && links->items[i].offset == offset) return;
    if (links->count < MAX_LINKS) links->items[links->count++] = (Link){clock, (int32_t)offset};
}

static void wait_for(Builder *builder, uint32_t clock, int32_t delay, Cause cause) {
    add_link(&builder->waits, clock, bound(delay, cause));
}

static uint32_t ready_clock(const Builder *builder, Operand operand, unsigned dword) {
    return FIXED_CLOCKS + operand.index + dword +
           (operand.kind == OPERAND_VGPR ? builder->target->sgpr_count : 0);
}

/* When a memory instruction has read the VGPR, so that it may be overwritten. */
static uint32_t sent_clock(const Builder *builder, Operand operand, unsigned dword) {
    return ready_clock(builder, operand, dword) + builder->target->vgpr_count;
}

static unsigned scalar_uses(const Operand *list, unsigned count) {
    unsigned uses = 0;
    for (const Operand *operand = list; operand < list + count; operand++) {
        if (operand->kind != OPERAND_SGPR) continue;
        uses |= operand_overlaps(*operand, sgpr(REG_VCC, 2))    ? USES_VCC
                : operand_overlaps(*operand, sgpr(REG_EXEC, 2)) ? USES_EXEC
                : operand->index == REG_SCC                     ? USES_SCC
                                                                : USES_SGPR;
    }
    return uses;
}

/* A 16-bit result is merged with the other half as it is written, which takes no waiting. */
static bool is_only_merged(const Instruction *instruction, Operand registers) {
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        if (operand_overlaps(instruction->src[i], registers)) return false;
    return instruction_writes_part(instruction) && operand_overlaps(instruction->dst[0], registers);
}

/* With a queue, an instruction issues and then waits for its sources; without, the wave waits. */
static void read_sources(Builder *builder, bool is_queued) {
    for (unsigned i = 0; i < builder->effects.read_count; i++) {
        Operand source = builder->effects.reads[i];
        if (is_only_merged(builder->instruction, source)) continue;
        for (unsigned dword = 0; dword < source.dwords; dword++) {
            uint32_t clock = ready_clock(builder, source, dword);
            if (!is_queued) wait_for(builder, clock, 0, CAUSE_DEPENDENCY);
            else
                add_link(&builder->operands, clock,
                         source.kind == OPERAND_VGPR ? (int64_t)source.index + dword : NO_BANK);
        }
    }
}

static void wait_for_valu_scalars(Builder *builder, unsigned uses) {
    int32_t delay = builder->machine->valu_to_salu;
    if (uses & (USES_SGPR | USES_VCC)) {
        wait_for(builder, CLOCK_VALU_WROTE_SGPR, delay, CAUSE_DEPENDENCY);
        wait_for(builder, CLOCK_VALU_WROTE_MASK, delay, CAUSE_MASK);
    }
    if (uses & USES_VCC) wait_for(builder, CLOCK_VALU_WROTE_VCC, delay, CAUSE_MASK);
    if (uses & USES_EXEC) wait_for(builder, CLOCK_VALU_WROTE_EXEC, delay, CAUSE_MASK);
}

static bool multiplies(const OpcodeInfo *info) {
    return strstr(info->name, "_mul") || strstr(info->name, "_fma");
}

static int32_t dot_product_cycles(const Machine *machine, const OpcodeInfo *info) {
    return strstr(info->name, "v_dot4")   ? machine->dot4_cycles
           : strstr(info->name, "v_dot8") ? machine->dot8_cycles
                                          : 0;
}

static void set_valu_rate(Builder *builder) {
    const Machine *machine = builder->machine;
    TimedOp *op = &builder->op;
    switch (builder->info->timing) {
    case TIMING_HALF: op->cycles = machine->half_cycles, op->latency = machine->half_latency; break;
    case TIMING_QUARTER:
        op->cycles = machine->quarter_cycles, op->latency = machine->quarter_latency;
        break;
    case TIMING_TRANS:
        op->cycles = machine->trans_cycles, op->latency = machine->trans_latency;
        op->is_trans = true;
        break;
    case TIMING_DOUBLE:
        op->cycles =
            multiplies(builder->info) ? machine->double_cycles : machine->double_add_cycles;
        op->latency = op->cycles + machine->double_tail;
        break;
    case TIMING_DOUBLE_TRANS:
        op->cycles = machine->double_cycles, op->latency = op->cycles + machine->double_trans_tail;
        break;
    default:
        op->cycles = MAX(machine->full_cycles, dot_product_cycles(machine, builder->info));
        op->latency = machine->full_latency + op->cycles - machine->full_cycles;
    }
    if (machine->trans_unit && (op->is_trans || op->cycles > machine->full_cycles))
        op->port = PORT_TRANS;
}

/* RDNA3 has a second ALU for these, which runs the upper half of a wave64. */
static bool suits_second_alu(const OpcodeInfo *info) {
    return string_in_list(info->name,
                          "v_add_f32 v_sub_f32 v_subrev_f32 v_mul_f32 v_fma_f32 v_fmac_f32 "
                          "v_fmaak_f32 v_fmamk_f32 v_min_f32 v_max_f32 v_add_f16 v_sub_f16 "
                          "v_subrev_f16 v_mul_f16 v_fma_f16 v_fmac_f16 v_min_f16 v_max_f16 "
                          "v_mov_b32 v_cndmask_b32");
}

static void set_valu_passes(Builder *builder) {
    const Machine *machine = builder->machine;
    Mode mode = builder->target->mode;
    bool runs_once = builder->info->flags & (SCALAR_DST | IGNORES_EXEC);
    bool is_split = mode.target->has_wave32 && mode.wave_size == 64 && !runs_once &&
                    !(machine->single_pass_floats && suits_second_alu(builder->info));
    builder->op.passes = is_split ? 2 : 1;
    builder->op.pass_rule =
        runs_once || !machine->skips_empty_passes || builder->writes & (USES_SGPR | USES_VCC)
            ? NEEDS_EVERY_PASS
        : builder->writes & USES_EXEC ? NEEDS_ONE_PASS
                                      : NEEDS_NO_PASS;
}

static void write_valu_results(Builder *builder) {
    const Machine *machine = builder->machine;
    int32_t latency = builder->op.latency, slower = latency - machine->full_latency;
    /* On GCN the wave is held up for as long anyway, and the transfer starts from the issue. */
    int32_t finish = builder->target->mode.target->has_wave32 ? slower : 0;
    for (unsigned i = 0; i < builder->effects.write_count; i++) {
        Operand result = builder->effects.writes[i];
        bool is_mask = result.kind == OPERAND_SGPR && result.index != REG_EXEC &&
                       !(builder->info->flags & SCALAR_DST);
        for (unsigned dword = 0; dword < result.dwords; dword++) {
            /* The low half of a 64-bit result is ready first. */
            bool is_early = result.kind == OPERAND_VGPR && dword + 1 < result.dwords && slower > 0;
            add_link(&builder->results, ready_clock(builder, result, dword),
                     is_mask ? machine->mask_latency + slower : latency - is_early);
            if (result.kind == OPERAND_VGPR)
                wait_for(builder, sent_clock(builder, result, dword), 0, CAUSE_MEMORY);
        }
    }
    Links *signals = &builder->signals;
    add_link(signals, CLOCK_VALU_RAN, slower);
    if (builder->writes & USES_SGPR)
        add_link(signals,
                 builder->info->format == FORMAT_VOPC ? CLOCK_VALU_WROTE_MASK
                                                      : CLOCK_VALU_WROTE_SGPR,
                 finish);
    if (builder->writes & USES_VCC) add_link(signals, CLOCK_VALU_WROTE_VCC, finish);
    if (builder->writes & USES_EXEC) add_link(signals, CLOCK_VALU_WROTE_EXEC, finish);
    if (builder->reads & (USES_SGPR | USES_VCC) && machine->valu_read_to_salu)
        add_link(signals, CLOCK_VALU_READ_SGPR, 0);
}

static void build_valu(Builder *builder) {
    const Machine *machine = builder->machine;
    TimedOp *op = &builder->op;
    op->kind = KIND_VALU, op->port = PORT_VALU;
    /* A carry that goes to `null` is counted like any other. */
    for (unsigned i = 0; i < MAX_DESTINATIONS; i++)
        if (operand_is_sgpr(builder->instruction->dst[i], REG_NULL)) builder->writes |= USES_SGPR;
    set_valu_rate(builder);
    set_valu_passes(builder);
    wait_for(builder, CLOCK_VALU_FREE, 0, CAUSE_ISSUE);
    if (op->port == PORT_TRANS) wait_for(builder, CLOCK_TRANS_FREE, 0, CAUSE_ISSUE);
    if (machine->valu_queue) wait_for(builder, CLOCK_VALU_QUEUE, 0, CAUSE_DEPENDENCY);
    op->writes_scalar = builder->writes && machine->scalar_writes;
    if (op->writes_scalar) wait_for(builder, CLOCK_SCALAR_WRITES, 0, CAUSE_MASK);
    wait_for(builder, CLOCK_SALU_WROTE_EXEC, machine->exec_to_vector, CAUSE_MASK);
    if ((builder->reads | builder->writes) & (USES_SGPR | USES_VCC))
        wait_for(builder, CLOCK_SALU_WROTE_SGPR, machine->salu_to_valu, CAUSE_DEPENDENCY);
    read_sources(builder, machine->valu_queue);
    write_valu_results(builder);
}

/* The hardware registers are in the sequencer, which lets the SALU run dry before using one. */
static void wait_for_hardware_register(Builder *builder) {
    const Machine *machine = builder->machine;
    bool sets = strstr(builder->info->name, "s_setreg");
    if (!sets && builder->instruction->opcode != OP_s_getreg_b32) return;
    wait_for(builder, CLOCK_SALU_WROTE_SGPR, machine->salu_to_hwreg, CAUSE_DEPENDENCY);
    if (sets) builder->op.holds_wave = machine->setreg_latency;
}

static void build_salu(Builder *builder) {
    const Machine *machine = builder->machine;
    TimedOp *op = &builder->op;
    op->kind = KIND_SALU, op->port = PORT_SCALAR;
    op->latency =
        multiplies(builder->info) ? machine->salu_multiply_latency : machine->salu_latency;
    wait_for_valu_scalars(builder, builder->reads | builder->writes | USES_SGPR |
                                       (machine->vcc_holds_any_salu ? USES_VCC : 0));
    bool writes_sgpr = builder->writes & (USES_SGPR | USES_VCC);
    if (writes_sgpr && machine->valu_read_to_salu)
        wait_for(builder, CLOCK_VALU_READ_SGPR, machine->valu_read_to_salu, CAUSE_DEPENDENCY);
    if (machine->salu_queue) wait_for(builder, CLOCK_SALU_QUEUE, 0, CAUSE_DEPENDENCY);
    wait_for_hardware_register(builder);
    read_sources(builder, machine->salu_queue);
    for (unsigned i = 0; i < builder->effects.write_count; i++)
        for (unsigned dword = 0; dword < builder->effects.writes[i].dwords; dword++)
            add_link(&builder->results, ready_clock(builder, builder->effects.writes[i], dword),
                     op->latency);
    int32_t slower = op->latency - machine->salu_latency;
    if (writes_sgpr) add_link(&builder->results, CLOCK_SALU_WROTE_SGPR, slower);
    if (builder->writes & USES_VCC) add_link(&builder->results, CLOCK_SALU_WROTE_VCC, slower);
    if (builder->writes & USES_EXEC) add_link(&builder->results, CLOCK_SALU_WROTE_EXEC, slower);
}

static void build_branch(Builder *builder) {
    const Machine *machine = builder->machine;
    int32_t delay = machine->salu_to_branch;
    builder->op.kind = KIND_BRANCH;
    wait_for_valu_scalars(builder, builder->reads);
    if (builder->reads & USES_SCC)
        wait_for(builder, ready_clock(builder, sgpr(REG_SCC, 1), 0), delay - machine->salu_latency,
                 CAUSE_BRANCH);
    if (builder->reads & USES_SGPR) wait_for(builder, CLOCK_SALU_WROTE_SGPR, delay, CAUSE_BRANCH);
    if (builder->reads & USES_VCC) wait_for(builder, CLOCK_SALU_WROTE_VCC, delay, CAUSE_BRANCH);
    if (builder->reads & USES_EXEC) wait_for(builder, CLOCK_SALU_WROTE_EXEC, delay, CAUSE_MASK);
}

static void build_scalar_memory(Builder *builder) {
    TimedOp *op = &builder->op;
    op->kind = KIND_MEMORY, op->port = PORT_SCALAR, op->counters = 1 << COUNTER_LGKM;
    wait_for_valu_scalars(builder, builder->reads | builder->writes);
    wait_for(builder, CLOCK_SALU_WROTE_SGPR, builder->machine->salu_to_smem, CAUSE_DEPENDENCY);
}

static uint8_t vector_memory_counters(const Builder *builder) {
    if (builder->info->timing == TIMING_LDS) return 1 << COUNTER_LGKM;
    bool is_store = builder->target->mode.target->has_store_counter &&
                    builder->instruction->dst[0].kind == OPERAND_NONE;
    return (uint8_t)(1 << (is_store ? COUNTER_VS : COUNTER_VM) |
                     (builder->info->format == FORMAT_FLAT) << COUNTER_LGKM);
}

static void build_vector_memory(Builder *builder) {
    const Machine *machine = builder->machine;
    const Instruction *instruction = builder->instruction;
    TimedOp *op = &builder->op;
    op->kind = KIND_MEMORY, op->port = PORT_MEMORY;
    op->counters = vector_memory_counters(builder);
    op->sent_dwords = 1;
    for (unsigned i = 0; i < MAX_SOURCES; i++) {
        Operand source = instruction->src[i];
        if (source.kind != OPERAND_VGPR) continue;
        if (i != SRC_ADDRESS) op->sent_dwords += source.dwords;
        for (unsigned dword = 0; dword < source.dwords; dword++)
            add_link(&builder->results, sent_clock(builder, source, dword), 0);
    }
    op->is_lds = builder->info->timing == TIMING_LDS;
    add_link(&builder->results, op->is_lds ? CLOCK_LDS_READ_VGPRS : CLOCK_VMEM_READ_VGPRS, 0);
    if (op->is_lds && machine->lds_issue_cycles) {
        op->cycles = machine->lds_issue_cycles * MAX(op->sent_dwords, instruction->dst[0].dwords);
        wait_for(builder, CLOCK_LDS_FREE, 0, CAUSE_MEMORY);
    }
    wait_for(builder, CLOCK_MEMORY_QUEUE, 0, CAUSE_MEMORY);
    if (machine->one_memory_kind)
        wait_for(builder, op->is_lds ? CLOCK_VMEM_READ_VGPRS : CLOCK_LDS_READ_VGPRS, 0,
                 CAUSE_MEMORY);
    wait_for(builder, CLOCK_COUNTERS, 0, CAUSE_MEMORY);
    wait_for(builder, CLOCK_VALU_RAN, machine->valu_to_memory, CAUSE_DEPENDENCY);
    wait_for(builder, CLOCK_SALU_WROTE_EXEC, machine->exec_to_vector, CAUSE_MASK);
    if (builder->reads & (USES_SGPR | USES_VCC))
        wait_for(builder, CLOCK_SALU_WROTE_SGPR, machine->salu_to_vmem, CAUSE_DEPENDENCY);
}

/* s_waitcnt_depctr has a field for each interlock. Only a wait for zero is modelled. */
static void wait_for_interlocks(Builder *builder, uint64_t fields) {
    const Machine *machine = builder->machine;
    if (builder->target->mode.target->generation >= 11 && !(fields >> 12 & 15))
        wait_for(builder, CLOCK_VALU_RAN, machine->valu_to_memory, CAUSE_DEPENDENCY);
    if (!(fields >> 9 & 7)) wait_for_valu_scalars(builder, USES_SGPR);
    if (!(fields >> 2 & 7)) {
        wait_for(builder, CLOCK_LDS_READ_VGPRS, 0, CAUSE_MEMORY);
        wait_for(builder, CLOCK_VMEM_READ_VGPRS, 0, CAUSE_MEMORY);
    }
    if (!(fields & 2)) wait_for(builder, CLOCK_VALU_WROTE_VCC, machine->valu_to_salu, CAUSE_MASK);
    if (!(fields & 1))
        wait_for(builder, CLOCK_SALU_WROTE_SGPR, machine->salu_to_valu, CAUSE_DEPENDENCY);
}

static void build_control(Builder *builder) {
    TimedOp *op = &builder->op;
    const Operand *src = builder->instruction->src;
    uint8_t count = (uint8_t)MIN(src[1].value, NO_WAIT);
    op->kind = KIND_CONTROL;
    wait_for(builder, CLOCK_LEFT_SEQUENCER, builder->machine->control_gap, CAUSE_ISSUE);
    switch (builder->instruction->opcode) {
    case OP_s_nop: op->cycles *= (int32_t)(src[0].value & 15) + 1; break;
    case OP_s_sleep: op->cycles += SLEEP_CYCLES * (int32_t)(src[0].value & 127); break;
    case OP_s_waitcnt:
        op->wait_for[COUNTER_VM] = wait_counts_unpack(src[0].value).vm;
        op->wait_for[COUNTER_LGKM] = wait_counts_unpack(src[0].value).lgkm;
        break;
    case OP_s_waitcnt_vmcnt: op->wait_for[COUNTER_VM] = count; break;
    case OP_s_waitcnt_vscnt: op->wait_for[COUNTER_VS] = count; break;
    case OP_s_waitcnt_lgkmcnt: op->wait_for[COUNTER_LGKM] = count; break;
    case OP_s_inst_prefetch: op->lines_ahead = src[0].value & 3; break;
    case OP_s_waitcnt_depctr: wait_for_interlocks(builder, src[0].value); break;
    case OP_s_wait_idle:
        memset(op->wait_for, 0, sizeof op->wait_for);
        wait_for_interlocks(builder, 0);
        break;
    default: break;
    }
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        op->waits_for_counters |= op->wait_for[counter] != NO_WAIT;
}

static void build(Builder *builder) {
    switch (builder->info->timing) {
    case TIMING_SALU:
        /* SOPP instructions never leave the sequencer. */
        if (builder->info->format == FORMAT_SOPP) build_control(builder);
        else build_salu(builder);
        break;
    case TIMING_BRANCH: build_branch(builder); break;
    case TIMING_FULL:
    case TIMING_HALF:
    case TIMING_QUARTER:
    case TIMING_TRANS:
    case TIMING_DOUBLE:
    case TIMING_DOUBLE_TRANS: build_valu(builder); break;
    case TIMING_SMEM: build_scalar_memory(builder); break;
    case TIMING_LDS:
    case TIMING_VMEM: build_vector_memory(builder); break;
    case TIMING_CACHE: builder->op.kind = KIND_MEMORY, builder->op.port = PORT_MEMORY; break;
    case TIMING_DELAY:
        builder->op.kind = KIND_DELAY;
        builder->op.immediate = (uint16_t)builder->instruction->src[0].value;
        break;
    default: build_control(builder);
    }
}

static bool is_private(const TimedOp *op) {
    Opcode opcode = op->instruction->opcode;
    if (op->kind == KIND_CONTROL)
        return op->waits_for_counters || opcode == OP_s_nop || opcode == OP_s_clause ||
               opcode == OP_s_waitcnt_depctr;
    if (op->kind == KIND_BRANCH) return instruction_info(op->instruction)->flags & BRANCHES;
    return op->kind != KIND_MEMORY;
}

static void cover(TimedTarget *target, const Operand *list, unsigned count) {
    for (const Operand *operand = list; operand < list + count; operand++) {
        uint32_t *known = operand->kind == OPERAND_VGPR ? &target->vgpr_count : &target->sgpr_count;
        *known = MAX(*known, operand->index + operand->dwords);
    }
}

void timed_target_cover(TimedTarget *target, const Instruction *instruction) {
    Effects effects;
    instruction_effects(instruction, target->mode.wave_size, &effects);
    cover(target, effects.reads, effects.read_count);
    cover(target, effects.writes, effects.write_count);
}

static void pad(Links *links, unsigned length, uint32_t clock) {
    while (links->count < length) links->items[links->count++] = (Link){clock, 0};
}

static Link *append(Link *end, const Links *links, uint8_t *count) {
    memcpy(end, links->items, sizeof(Link) * links->count);
    *count = links->count;
    return end + links->count;
}

TimedOp timed_op(Arena *arena, const TimedTarget *target, const Instruction *instruction) {
    Builder builder = {.target = target,
                       .machine = target->machine,
                       .instruction = instruction,
                       .info = instruction_info(instruction),
                       .op = {.port = PORT_NONE,
                              .cycles = target->machine->issue_period,
                              .wait_for = {NO_WAIT, NO_WAIT, NO_WAIT},
                              .instruction = instruction}};
    instruction_effects(instruction, target->mode.wave_size, &builder.effects);
    builder.reads = scalar_uses(builder.effects.reads, builder.effects.read_count);
    builder.writes = scalar_uses(builder.effects.writes, builder.effects.write_count);
    build(&builder);
    builder.op.is_private = is_private(&builder.op);
    pad(&builder.waits, USUAL_WAITS, CLOCK_NEVER_SET);
    pad(&builder.results, USUAL_RESULTS, CLOCK_NEVER_READ);
    pad(&builder.signals, USUAL_SIGNALS, CLOCK_NEVER_READ);

    TimedOp *op = &builder.op;
    Link *end = NEW_ARRAY(arena, Link,
                          (size_t)builder.waits.count + builder.operands.count +
                              builder.results.count + builder.signals.count);
    op->links = end;
    end = append(end, &builder.waits, &op->wait_count);
    end = append(end, &builder.operands, &op->operand_count);
    end = append(end, &builder.results, &op->result_count);
    append(end, &builder.signals, &op->signal_count);
    return *op;
}
