/* Each row names its source:
 *
 *   Vega, RDNA2, RDNA3   AMD's ISA manuals, by section
 *   LLVM                 its hazard recognizer (GCNHazardRecognizer), in both 19 and 22 unless one
 *                        is named
 *
 * None of the rules has been checked on hardware, and the simulator models none of them.
 * docs/hazards.md lists the rows of Vega's table that are left out. */
#include "lowering/final/hazard_rules.h"

#define NOTHING ((Registers){0})
#define EVERYTHING ((Registers){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}})

enum { MODE_VSKIP_BIT = 28 };

static void add_range(Registers *set, uint32_t first, uint32_t count) {
    for (uint32_t bit = first; bit < first + count && bit < VGPR_COUNT; bit++)
        set->words[bit / 64] |= UINT64_C(1) << bit % 64;
}

static Registers range(uint32_t first, uint32_t count) {
    Registers set = NOTHING;
    add_range(&set, first, count);
    return set;
}

static Registers registers_of(Operand operand, OperandKind file) {
    return operand.kind == file ? range(operand.index, operand.dwords) : NOTHING;
}

static Registers only_if(bool condition, Registers set) {
    return condition ? set : NOTHING;
}

void hazard_view(HazardView *view, const Instruction *instruction, unsigned wave_size) {
    Effects effects;
    instruction_effects(instruction, wave_size, &effects);
    view->instruction = instruction;
    view->info = instruction_info(instruction);
    view->is_valu = format_is_valu(view->info->format);
    view->is_salu = format_is_salu(view->info->format);
    view->sgpr_reads = view->sgpr_writes = view->vgpr_reads = view->vgpr_writes = NOTHING;
    for (const Operand *read = effects.reads; read < effects.reads + effects.read_count; read++)
        add_range(read->kind == OPERAND_VGPR ? &view->vgpr_reads : &view->sgpr_reads, read->index,
                  read->dwords);
    for (const Operand *write = effects.writes; write < effects.writes + effects.write_count;
         write++)
        add_range(write->kind == OPERAND_VGPR ? &view->vgpr_writes : &view->sgpr_writes,
                  write->index, write->dwords);
}

/* Kinds of instruction. */

static bool is(const HazardView *view, Opcode opcode) {
    return view->instruction->opcode == opcode;
}

static bool is_setreg(const HazardView *view) {
    return is(view, OP_s_setreg_b32) || is(view, OP_s_setreg_imm32_b32);
}

static bool is_trans(const HazardView *view) {
    return view->info->timing == TIMING_TRANS || view->info->timing == TIMING_DOUBLE_TRANS;
}

static bool is_scalar_memory(const HazardView *view) {
    return view->info->format == FORMAT_SMEM;
}

static bool is_vector_memory(const HazardView *view) {
    return view->info->format > FORMAT_DS;
}

static bool waits_for(const HazardView *view, unsigned field) {
    return is(view, OP_s_waitcnt_depctr) && !(view->instruction->src[0].value & field);
}

/* Vector memory and LDS instructions wait for every VALU result. */
static bool drains_valu(const HazardView *view) {
    return view->info->format >= FORMAT_DS || waits_for(view, DEPCTR_VA_VDST);
}

/* Distances. */

static unsigned wait_states(const HazardView *view) {
    return is(view, OP_s_nop) ? (unsigned)(view->instruction->src[0].value & 15) + 1 : 1;
}

static unsigned valus(const HazardView *view) {
    return drains_valu(view) ? LONGEST_HAZARD : view->is_valu;
}

static unsigned transcendentals(const HazardView *view) {
    return drains_valu(view) ? LONGEST_HAZARD : is_trans(view);
}

/* RDNA3's manual offers v_nop as a filler, but LLVM holds that it never reaches the VALU. */
static unsigned real_valus(const HazardView *view) {
    return view->is_valu && !is(view, OP_v_nop);
}

/* Results and their readers. */

static Registers valu_sgpr_writes(const HazardView *view) {
    return only_if(view->is_valu, view->sgpr_writes);
}

static Registers salu_writes(const HazardView *view) {
    return only_if(view->is_salu, view->sgpr_writes);
}

static Registers vgpr_writes(const HazardView *view) {
    return view->vgpr_writes;
}

static Registers valu_vgpr_writes(const HazardView *view) {
    return only_if(view->is_valu, view->vgpr_writes);
}

/* EXEC and flat_scratch count, though they are not named. */
static Registers memory_sgpr_reads(const HazardView *view) {
    if (!is_vector_memory(view)) return NOTHING;
    bool is_flat = view->info->format == FORMAT_FLAT || view->info->format == FORMAT_SCRATCH;
    return registers_union(view->sgpr_reads, only_if(is_flat, range(REG_FLAT_SCRATCH, 2)));
}

static Registers lane_select(const HazardView *view) {
    if (!is(view, OP_v_readlane_b32) && !is(view, OP_v_writelane_b32)) return NOTHING;
    return registers_of(view->instruction->src[1], OPERAND_SGPR);
}

static Registers div_fmas_vcc(const HazardView *view) {
    return only_if(is(view, OP_v_div_fmas_f32) || is(view, OP_v_div_fmas_f64), range(REG_VCC, 2));
}

static Registers dpp_reads(const HazardView *view) {
    return only_if(view->instruction->form == FORM_DPP, view->vgpr_reads);
}

static Registers dpp_exec(const HazardView *view) {
    return only_if(view->instruction->form == FORM_DPP, range(REG_EXEC, 2));
}

static Registers permlane_exec(const HazardView *view) {
    return only_if(is(view, OP_v_permlane16_b32) || is(view, OP_v_permlanex16_b32) ||
                       is(view, OP_v_permlane64_b32),
                   range(REG_EXEC, 2));
}

static Registers wide_store_data(const HazardView *view) {
    const Operand *sources = view->instruction->src;
    if (!is_vector_memory(view) || sources[SRC_DATA].dwords <= 2 ||
        (view->info->format == FORMAT_BUFFER && sources[SRC_EXTRA].kind == OPERAND_SGPR))
        return NOTHING;
    return registers_of(sources[SRC_DATA], OPERAND_VGPR);
}

static Registers early_m0_read(const HazardView *view) {
    bool is_movrel = view->info->flags & READS_M0 && !(view->info->flags & WRITES_M0);
    return only_if(is_movrel || view->info->timing == TIMING_MESSAGE || is(view, OP_s_ttracedata),
                   range(REG_M0, 1));
}

/* Hardware registers. */

static Registers hwreg_named(const HazardView *view) {
    if (view->info->src[0] != TYPE_HWREG) return NOTHING;
    return range(view->instruction->src[0].value & 63, 1);
}

static Registers hwreg_written(const HazardView *view) {
    return is_setreg(view) ? hwreg_named(view) : NOTHING;
}

static Registers vskip_written(const HazardView *view) {
    uint64_t field = view->instruction->src[0].value;
    uint64_t first = field >> 6 & 31, last = first + (field >> 11 & 31);
    return only_if(is_setreg(view) && (field & 63) == HWREG_MODE && first <= MODE_VSKIP_BIT &&
                       last >= MODE_VSKIP_BIT,
                   EVERYTHING);
}

static Registers any_vector(const HazardView *view) {
    return only_if(format_is_vector(view->info->format), EVERYTHING);
}

/* With XNACK, a run of scalar or of vector memory instructions may be replayed as a whole. Once it
 * has loaded something, it must not store, nor write any register that it reads. */

static Registers scalar_clause_reads(const HazardView *view) {
    return only_if(is_scalar_memory(view), view->sgpr_reads);
}

static Registers scalar_clause_writes(const HazardView *view) {
    return only_if(is_scalar_memory(view), view->sgpr_writes);
}

static unsigned ends_scalar_clause(const HazardView *view) {
    return !is_scalar_memory(view);
}

static Registers vector_clause_reads(const HazardView *view) {
    return only_if(is_vector_memory(view), view->vgpr_reads);
}

static Registers vector_clause_writes(const HazardView *view) {
    return only_if(is_vector_memory(view), view->vgpr_writes);
}

static unsigned ends_vector_clause(const HazardView *view) {
    return !is_vector_memory(view);
}

static bool spoils_replay(const HazardView *view, Registers reads, Registers writes) {
    return view->info->access > ACCESS_LOAD || registers_meet(reads, writes);
}

static Registers spoils_scalar_clause(const HazardView *view) {
    Registers reads = registers_union(view->open[WATCH_SCALAR_CLAUSE_READS], view->sgpr_reads);
    Registers writes = registers_union(view->open[HAZARD_SCALAR_CLAUSE], view->sgpr_writes);
    return only_if(is_scalar_memory(view) && spoils_replay(view, reads, writes), EVERYTHING);
}

static Registers spoils_vector_clause(const HazardView *view) {
    Registers reads = registers_union(view->open[WATCH_VECTOR_CLAUSE_READS], view->vgpr_reads);
    Registers writes = registers_union(view->open[HAZARD_VECTOR_CLAUSE], view->vgpr_writes);
    return only_if(is_vector_memory(view) && spoils_replay(view, reads, writes), EVERYTHING);
}

/* A transcendental's result is safe after six VALU instructions, or two more transcendentals. */

static Registers trans_writes(const HazardView *view) {
    return only_if(is_trans(view), view->vgpr_writes);
}

static Registers reads_of_last_trans(const HazardView *view) {
    return only_if(view->is_valu,
                   registers_common(view->vgpr_reads, view->open[WATCH_LAST_TWO_TRANS]));
}

/* Partial forwarding: a VALU instruction reads two fresh VGPRs, one from each side of a scalar
 * write to EXEC. LLVM allows two VALU instructions between the two results; here that many may lie
 * on each side of the EXEC write. */

static Registers written_before_exec(const HazardView *view) {
    bool changes_exec = view->is_salu && instruction_writes_exec(view->instruction);
    return only_if(changes_exec, view->open[WATCH_RECENT_VGPRS]);
}

static Registers written_after_exec(const HazardView *view) {
    return only_if(registers_any(view->open[WATCH_EXEC_CHANGE]), valu_vgpr_writes(view));
}

static Registers reads_beside_later_result(const HazardView *view) {
    Registers later = registers_common(view->vgpr_reads, view->open[WATCH_VGPRS_AFTER_EXEC]);
    if (!view->is_valu || !registers_any(later)) return NOTHING;
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(later.words); i++)
        count += __builtin_popcountll(later.words[i]);
    return count > 1 ? view->vgpr_reads : registers_minus(view->vgpr_reads, later);
}

/* A write to SGPRs that a VALU instruction has read as a lane mask may reach its readers late. */

static Registers mask_reads(const HazardView *view) {
    if (!view->is_valu) return NOTHING;
    if (view->info->flags & READS_VCC) return range(REG_VCC, 2);
    Operand mask = view->instruction->src[2];
    if (view->info->src[2] != TYPE_MASK || mask.index >= REG_M0) return NOTHING;
    return registers_of(mask, OPERAND_SGPR);
}

/* LLVM 19 lets a literal end it too. */
static unsigned ends_latest_mask(const HazardView *view) {
    return waits_for(view, DEPCTR_SA_SDST) ||
           (view->is_valu && registers_meet(view->sgpr_reads, range(0, REG_M0)));
}

static Registers valu_vcc_writes(const HazardView *view) {
    return registers_common(valu_sgpr_writes(view), range(REG_VCC, 2));
}

static Registers valu_other_writes(const HazardView *view) {
    return registers_minus(valu_sgpr_writes(view), range(REG_VCC, 2));
}

// clang-format off
#define NOPS          .cure = {.nops = 1}
#define MOVE          .cure = {.moves = true}
#define BEFORE(field) .cure = {.waits_before = DEPCTR_##field}
#define AFTER(field)  .cure = {.waits_after = DEPCTR_##field}
#define WATCH         .uses = NULL

const HazardRule hazard_rules[HAZARD_COUNT] = {
    /* Vega 4.5, and LLVM. LLVM adds the unnamed reads to the first, and loads to the fourth. */
    [HAZARD_SGPR_TO_MEMORY]      = {GFX9, 0, valu_sgpr_writes, 5, wait_states, memory_sgpr_reads, NOPS},
    [HAZARD_SGPR_TO_LANE_SELECT] = {GFX9, 0, valu_sgpr_writes, 4, wait_states, lane_select, NOPS},
    [HAZARD_VCC_TO_DIV_FMAS]     = {GFX9, 0, valu_sgpr_writes, 4, wait_states, div_fmas_vcc, NOPS},
    [HAZARD_VGPR_TO_DPP]         = {GFX9, 0, vgpr_writes,      2, wait_states, dpp_reads, NOPS},
    [HAZARD_EXEC_TO_DPP]         = {GFX9, 0, valu_sgpr_writes, 5, wait_states, dpp_exec, NOPS},
    [HAZARD_WIDE_STORE]          = {GFX9, 0, wide_store_data,  1, wait_states, valu_vgpr_writes, NOPS},
    [HAZARD_M0]                  = {GFX9, 0, salu_writes,      1, wait_states, early_m0_read, NOPS},
    [HAZARD_SETREG]              = {GFX9, 0, hwreg_written,    2, wait_states, hwreg_named, NOPS},
    /* Vega 4.5 alone. */
    [HAZARD_VSKIP]               = {GFX9, 0, vskip_written,    2, wait_states, any_vector, NOPS},
    /* LLVM alone, for code that does not rule XNACK out. */
    [HAZARD_SCALAR_CLAUSE]       = {GFX9, 0, scalar_clause_writes, 1, ends_scalar_clause, spoils_scalar_clause, NOPS},
    [WATCH_SCALAR_CLAUSE_READS]  = {GFX9, 0, scalar_clause_reads,  1, ends_scalar_clause, WATCH},
    [HAZARD_VECTOR_CLAUSE]       = {GFX9, 0, vector_clause_writes, 1, ends_vector_clause, spoils_vector_clause, NOPS},
    [WATCH_VECTOR_CLAUSE_READS]  = {GFX9, 0, vector_clause_reads,  1, ends_vector_clause, WATCH},

    /* RDNA2 5.8 alone. */
    [HAZARD_SETREG_TWICE]        = {GFX10, 0, hwreg_written, 1, wait_states, hwreg_written, NOPS},
    /* RDNA2 6.10 and RDNA3 7.2.8; LLVM has it for gfx1100, but not for gfx1030. */
    [HAZARD_CMPX_TO_PERMLANE]    = {GFX10_UP, 0, valu_sgpr_writes, 1, real_valus, permlane_exec, MOVE},

    /* LLVM alone, from here on. */
    [HAZARD_TRANS_USE]           = {GFX11, 0, trans_writes, 6, valus, reads_of_last_trans, BEFORE(VA_VDST)},
    [WATCH_LAST_TWO_TRANS]       = {GFX11, 0, trans_writes, 2, transcendentals, WATCH},

    [HAZARD_PARTIAL_FORWARDING]  = {GFX11, 64, written_before_exec, 8, valus, reads_beside_later_result, BEFORE(VA_VDST)},
    [WATCH_RECENT_VGPRS]         = {GFX11, 64, valu_vgpr_writes,    3, valus, WATCH},
    [WATCH_EXEC_CHANGE]          = {GFX11, 64, written_before_exec, 3, valus, WATCH},
    [WATCH_VGPRS_AFTER_EXEC]     = {GFX11, 64, written_after_exec,  5, valus, WATCH},

    /* LLVM 19: every scalar write, until the VALU reads another SGPR. */
    [HAZARD_LATEST_MASK_SALU]    = {GFX11, 64, mask_reads, 1, ends_latest_mask, salu_writes, AFTER(SA_SDST)},
    /* LLVM 22: the next write by either unit, however far away. */
    [HAZARD_MASK_SALU]           = {GFX11, 64, mask_reads, 1, NULL, salu_writes,       AFTER(SA_SDST), .ends_at_write = true},
    [HAZARD_MASK_VALU_VCC]       = {GFX11, 64, mask_reads, 1, NULL, valu_vcc_writes,   AFTER(VA_VCC),  .ends_at_write = true},
    [HAZARD_MASK_VALU_SGPR]      = {GFX11, 64, mask_reads, 1, NULL, valu_other_writes, AFTER(VA_SDST), .ends_at_write = true},
};
// clang-format on
