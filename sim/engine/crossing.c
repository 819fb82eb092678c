/* The vector instructions that are no expression of one lane: most move values between lanes. */
#include "sim/engine/alu/math.h"
#include "sim/engine/engine.h"

/* The lane that a DPP control reads for `lane`, or -1 if there is none. */
static int dpp_source_lane(const Modifiers *modifiers, int lane) {
    int control = modifiers->dpp_control, row = lane & ~15, amount = control & 15,
        place = lane & 15;
    if (control < DPP_ROW_SHL) return (lane & ~3) | (control >> 2 * (lane & 3) & 3);
    switch (control & ~15) {
    case DPP_ROW_SHL: return place + amount < 16 ? lane + amount : -1;
    case DPP_ROW_SHR: return place >= amount ? lane - amount : -1;
    case DPP_ROW_ROR: return row | ((place - amount) & 15);
    case DPP_ROW_SHARE: return row | amount;
    case DPP_ROW_XMASK: return lane ^ amount;
    case DPP_EIGHT: return (lane & ~7) | (int)(modifiers->dpp8 >> 3 * (lane & 7) & 7);
    default: break;
    }
    switch (control) {
    case DPP_WAVE_SHL: return lane < 63 ? lane + 1 : -1;
    case DPP_WAVE_ROL: return (lane + 1) & 63;
    case DPP_WAVE_SHR: return lane - 1;
    case DPP_WAVE_ROR: return (lane - 1) & 63;
    case DPP_ROW_MIRROR: return lane ^ 15;
    case DPP_ROW_HALF_MIRROR: return lane ^ 7;
    case DPP_ROW_BCAST15: return row - 1;
    default: return lane >= 32 ? 31 : -1;
    }
}

uint64_t engine_apply_dpp(const Wave *wave, const Modifiers *modifiers, uint32_t *lanes) {
    uint64_t exec = wave_exec(wave), writing = 0;
    uint32_t before[MAX_WAVE_SIZE];
    memcpy(before, lanes, sizeof(uint32_t) * wave->size);
    FOR_LANES(lane, exec) {
        int from = dpp_source_lane(modifiers, (int)lane);
        bool is_valid = from >= 0 && (modifiers->fi || exec >> from & 1);
        bool is_enabled =
            modifiers->row_mask >> (lane / 16) & modifiers->bank_mask >> (lane / 4 % 4) & 1;
        lanes[lane] = is_valid ? before[from] : 0;
        if (modifiers->dpp_control == DPP_EIGHT ||
            (is_enabled && (is_valid || modifiers->bound_ctrl)))
            writing |= UINT64_C(1) << lane;
    }
    return writing;
}

static const Decoded *run_readfirstlane(Wave *wave, const Decoded *op) {
    uint64_t exec = wave_exec(wave);
    wave->sgpr[op->dst[0]] =
        wave->vgpr[op->src[0].index + (exec ? (unsigned)__builtin_ctzll(exec) : 0)];
    return op + 1;
}

static const Decoded *run_readlane(Wave *wave, const Decoded *op) {
    wave->sgpr[op->dst[0]] =
        wave->vgpr[op->src[0].index + (scalar_32(wave, &op->src[1]) & (wave->size - 1))];
    return op + 1;
}

static const Decoded *run_writelane(Wave *wave, const Decoded *op) {
    wave->vgpr[op->dst[0] + (scalar_32(wave, &op->src[1]) & (wave->size - 1))] =
        scalar_32(wave, &op->src[0]);
    return op + 1;
}

static unsigned swizzled_lane(unsigned pattern, unsigned lane) {
    unsigned group = lane & 32, mask = pattern & 31, amount = pattern >> 5 & 31;
    if (pattern >= 0xe000) /* for FFTs */
        return group | (unsigned)(reverse_bits(lane & 31) >> 59) >> count_bits(mask) |
               (lane & mask);
    if (pattern >= 0xc000)
        return group | (lane & mask) |
               ((pattern & 0x400 ? lane - amount : lane + amount) & ~mask & 31);
    if (pattern >= 0x8000) return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
    return group | (((lane & mask) | amount) ^ pattern >> 10);
}

/* RDNA permutes within each half of a wave64. */
static unsigned addressed_lane(const Wave *wave, const Decoded *op, unsigned lane) {
    unsigned span = wave->dispatch->program->mode.target->generation == 9 ? 64 : 32;
    return (lane & -span) | (wave->vgpr[op->src[0].index + lane] + (uint32_t)op->offset) / 4 % span;
}

static unsigned gathered_lane(const Wave *wave, const Decoded *op, unsigned lane) {
    Opcode opcode = op->instruction->opcode;
    if (opcode == OP_ds_bpermute_b32) return addressed_lane(wave, op, lane);
    if (opcode == OP_ds_swizzle_b32) return swizzled_lane((unsigned)op->offset, lane);
    if (opcode == OP_v_permlane64_b32) return lane ^ 32;
    unsigned place = scalar_32(wave, &op->src[lane & 8 ? 2 : 1]) >> 4 * (lane & 7) & 15;
    return ((opcode == OP_v_permlanex16_b32 ? lane ^ 16 : lane) & ~15U) | place;
}

/* On v_permlane16 and v_permlanex16, the two bits of op_sel are DPP's fi and bound_ctrl. */
static const Decoded *run_gather(Wave *wave, const Decoded *op) {
    const Instruction *instruction = op->instruction;
    bool is_64 = instruction->opcode == OP_v_permlane64_b32;
    bool fetches_inactive = is_64 || instruction->modifiers.op_sel & 1;
    bool writes_zero =
        instruction_info(instruction)->format == FORMAT_DS || instruction->modifiers.op_sel & 2;
    uint64_t exec = is_64 && wave->size == 32 ? 0 : wave_exec(wave);
    uint32_t before[MAX_WAVE_SIZE];
    memcpy(before, wave->vgpr + op->src[instruction->opcode == OP_ds_bpermute_b32].index,
           sizeof(uint32_t) * wave->size);
    FOR_LANES(lane, exec) {
        unsigned from = gathered_lane(wave, op, (unsigned)lane);
        if (fetches_inactive || exec >> from & 1) wave->vgpr[op->dst[0] + lane] = before[from];
        else if (writes_zero) wave->vgpr[op->dst[0] + lane] = 0;
    }
    return op + 1;
}

static const Decoded *run_scatter(Wave *wave, const Decoded *op) {
    uint32_t arrived[MAX_WAVE_SIZE] = {0};
    FOR_LANES(lane, wave_exec(wave))
        arrived[addressed_lane(wave, op, (unsigned)lane)] = wave->vgpr[op->src[1].index + lane];
    FOR_LANES(lane, wave_exec(wave)) wave->vgpr[op->dst[0] + lane] = arrived[lane];
    return op + 1;
}

static const Decoded *run_swap(Wave *wave, const Decoded *op) {
    unsigned op_sel = op->instruction->modifiers.op_sel, at_d = op_sel & OP_SEL_DST ? 16 : 0,
             at_a = op_sel & 1 ? 16 : 0;
    uint32_t bits = op->instruction->opcode == OP_v_swap_b16 ? UINT16_MAX : UINT32_MAX;
    FOR_LANES(lane, wave_exec(wave)) {
        uint32_t *d = &wave->vgpr[op->dst[0] + lane], *a = &wave->vgpr[op->src[0].index + lane];
        uint32_t difference = (*d >> at_d ^ *a >> at_a) & bits;
        *d ^= difference << at_d;
        *a ^= difference << at_a;
    }
    return op + 1;
}

static const Decoded *run_mqsad(Wave *wave, const Decoded *op) {
    const Operand *sources = op->instruction->src;
    FOR_LANES(lane, wave_exec(wave)) {
        uint64_t a = wave_read(wave, sources[0], (unsigned)lane),
                 b = wave_read(wave, sources[1], (unsigned)lane);
        for (unsigned i = 0; i < 4; i++)
            wave->vgpr[op->dst[0] + i * wave->size + lane] =
                (uint32_t)masked_differences((uint32_t)(a >> 8 * i), (uint32_t)b) +
                wave->vgpr[op->src[2].index + i * wave->size + lane];
    }
    return op + 1;
}

Handler engine_crossing_handler(Opcode opcode) {
    switch (opcode) {
    case OP_v_readfirstlane_b32: return run_readfirstlane;
    case OP_v_readlane_b32: return run_readlane;
    case OP_v_writelane_b32: return run_writelane;
    case OP_v_permlane16_b32:
    case OP_v_permlanex16_b32:
    case OP_v_permlane64_b32:
    case OP_ds_bpermute_b32:
    case OP_ds_swizzle_b32: return run_gather;
    case OP_ds_permute_b32: return run_scatter;
    case OP_v_swap_b32:
    case OP_v_swap_b16: return run_swap;
    case OP_v_mqsad_u32_u8: return run_mqsad;
    default: return NULL;
    }
}
