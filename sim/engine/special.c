/* The rows of special.def: control, and moves between lanes. */
#include "sim/engine/engine.h"

static const Decoded *stay_stopped(Wave *wave, const Decoded *op) {
    (void)wave;
    return op;
}

const Decoded engine_stopped = {.run = stay_stopped};

const Decoded *engine_stop(Wave *wave, const Decoded *op, WaveState state, const char *problem) {
    wave->state = state;
    wave->fault = (Fault){.at = op, .problem = problem};
    return &engine_stopped;
}

const Decoded *engine_run_past_end(Wave *wave, const Decoded *op) {
    if (!wave->dispatch->kernel->is_snippet)
        return engine_stop(wave, op->index ? op - 1 : op, WAVE_OUT_OF_BOUNDS,
                           "runs past the end of the code, with no s_endpgm");
    wave->state = WAVE_ENDED;
    return op;
}

bool engine_branch_is_taken(const Wave *wave, Opcode opcode) {
    switch (opcode) {
    case OP_s_cbranch_scc0: return !wave->sgpr[REG_SCC];
    case OP_s_cbranch_scc1: return wave->sgpr[REG_SCC];
    case OP_s_cbranch_vccz: return !wave_mask(wave, REG_VCC);
    case OP_s_cbranch_vccnz: return wave_mask(wave, REG_VCC);
    case OP_s_cbranch_execz: return !wave_exec(wave);
    case OP_s_cbranch_execnz: return wave_exec(wave);
    default: return true;
    }
}

#define BRANCH_HANDLER(name)                                                  \
    static const Decoded *run_##name(Wave *wave, const Decoded *op) {         \
        return engine_branch_is_taken(wave, OP_##name) ? op->target : op + 1; \
    }
BRANCH_HANDLER(s_branch)
BRANCH_HANDLER(s_cbranch_scc0)
BRANCH_HANDLER(s_cbranch_scc1)
BRANCH_HANDLER(s_cbranch_vccz)
BRANCH_HANDLER(s_cbranch_vccnz)
BRANCH_HANDLER(s_cbranch_execz)
BRANCH_HANDLER(s_cbranch_execnz)

static const Decoded *run_hint(Wave *wave, const Decoded *op) {
    (void)wave;
    return op + 1;
}

static const Decoded *run_endpgm(Wave *wave, const Decoded *op) {
    wave->state = WAVE_ENDED;
    return op + 1;
}

static const Decoded *run_barrier(Wave *wave, const Decoded *op) {
    wave->state = WAVE_AT_BARRIER;
    return op + 1;
}

static const Decoded *run_getpc(Wave *wave, const Decoded *op) {
    store_bytes(&wave->sgpr[op->dst[0]], sizeof(uint64_t), CODE_BASE + op[1].address);
    return op + 1;
}

static const Decoded *run_setreg(Wave *wave, const Decoded *op) {
    uint32_t field = scalar_32(wave, &op->src[0]), id = field & 63, offset = field >> 6 & 31;
    /* Each lane's scratch is its own memory here, so its base address does not matter. */
    if (id == HWREG_FLAT_SCR_LO || id == HWREG_FLAT_SCR_HI) return op + 1;
    if (id != HWREG_MODE)
        return engine_stop(wave, op, WAVE_UNSUPPORTED,
                           "writing this hardware register is not supported");
    uint32_t bits = (uint32_t)(low_bits((field >> 11) + 1) << offset);
    wave->mode = (wave->mode & ~bits) | (scalar_32(wave, &op->src[1]) << offset & bits);
    if (wave->mode & MODE_ROUNDING)
        return engine_stop(wave, op, WAVE_UNSUPPORTED,
                           "rounding modes other than nearest-even are not supported");
    return op + 1;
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

static const Decoded *run_permlanex16(Wave *wave, const Decoded *op) {
    uint64_t exec = wave_exec(wave),
             selects = (uint64_t)scalar_32(wave, &op->src[2]) << 32 | scalar_32(wave, &op->src[1]);
    uint32_t before[MAX_WAVE_SIZE];
    memcpy(before, wave->vgpr + op->src[0].index, sizeof(uint32_t) * wave->size);
    FOR_LANES(lane, exec) {
        uint64_t from = ((lane ^ 16) & ~15U) | (selects >> 4 * (lane & 15) & 15);
        if (exec >> from & 1) wave->vgpr[op->dst[0] + lane] = before[from];
    }
    return op + 1;
}

Handler engine_special_handler(Opcode opcode) {
    static const Handler handlers[OPCODE_COUNT] = {
        [OP_s_branch] = run_s_branch,
        [OP_s_cbranch_scc0] = run_s_cbranch_scc0,
        [OP_s_cbranch_scc1] = run_s_cbranch_scc1,
        [OP_s_cbranch_vccz] = run_s_cbranch_vccz,
        [OP_s_cbranch_vccnz] = run_s_cbranch_vccnz,
        [OP_s_cbranch_execz] = run_s_cbranch_execz,
        [OP_s_cbranch_execnz] = run_s_cbranch_execnz,
        [OP_s_endpgm] = run_endpgm,
        [OP_s_barrier] = run_barrier,
        [OP_s_getpc_b64] = run_getpc,
        [OP_s_setreg_b32] = run_setreg,
        [OP_v_readfirstlane_b32] = run_readfirstlane,
        [OP_v_readlane_b32] = run_readlane,
        [OP_v_writelane_b32] = run_writelane,
        [OP_v_permlanex16_b32] = run_permlanex16,
    };
    return opcode_has(opcode, IS_HINT) ? run_hint : handlers[opcode];
}
