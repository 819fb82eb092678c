/* Memory instructions, lane by lane. Every access is checked before any is made. */
#include "sim/engine/engine.h"

static uint64_t vector_value(const Wave *wave, uint32_t index, unsigned dwords, uint64_t lane) {
    return wave->vgpr[index + lane] |
           (dwords > 1 ? (uint64_t)wave->vgpr[index + wave->size + lane] << 32 : 0);
}

static uint64_t scalar_address(const Wave *wave, const Decoded *op) {
    const DecodedSource *extra = &op->src[SRC_EXTRA];
    uint64_t offset = wave->sgpr[extra->index] + (uint64_t)sign_extend(extra->constant, 32) +
                      (uint64_t)op->offset;
    return (scalar_64(wave, &op->src[SRC_BASE]) + offset) & ~UINT64_C(3);
}

void engine_describe_access(const Wave *wave, const Decoded *op, MemoryAccess *access) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    access->space = info->format == FORMAT_DS        ? SPACE_LDS
                    : info->format == FORMAT_SCRATCH ? SPACE_SCRATCH
                                                     : SPACE_GLOBAL;
    access->bytes = info->bytes;
    access->parts = 1;
    access->second_offset = 0;
    access->lds_lanes = access->space == SPACE_LDS ? wave_exec(wave) : 0;
    access->scratch_lanes = access->space == SPACE_SCRATCH ? wave_exec(wave) : 0;
    if (info->format == FORMAT_SMEM) {
        access->lanes = 1;
        access->addresses[0] = scalar_address(wave, op);
        return;
    }
    unsigned dwords = op->instruction->src[SRC_ADDRESS].dwords;
    uint64_t base = scalar_64(wave, &op->src[SRC_BASE]) + (uint64_t)op->offset;
    uint64_t width = access->space == SPACE_GLOBAL ? UINT64_MAX : UINT32_MAX;
    access->lanes = wave_exec(wave);
    FOR_LANES(lane, access->lanes)
        access->addresses[lane] =
            (base + (dwords ? vector_value(wave, op->src[SRC_ADDRESS].index, dwords, lane) : 0)) &
            width;
}

static uint8_t *locate(const Wave *wave, const MemoryAccess *access, uint64_t lane, bool writes) {
    const Dispatch *dispatch = wave->dispatch;
    uint64_t address = access->addresses[lane], end = address + access->bytes;
    if (access->space == SPACE_GLOBAL)
        return memory_locate(&dispatch->memory, address, access->bytes, writes);
    if (access->space == SPACE_LDS) return end <= dispatch->lds_bytes ? wave->lds + address : NULL;
    return end <= dispatch->scratch_bytes ? wave->scratch + lane * dispatch->scratch_bytes + address
                                          : NULL;
}

static void load_lane(Wave *wave, const Decoded *op, const OpcodeInfo *info, uint64_t lane,
                      const uint8_t *place) {
    uint32_t *first = wave->vgpr + op->dst[0] + lane;
    if (info->format == FORMAT_SMEM) memcpy(&wave->sgpr[op->dst[0]], place, info->bytes);
    else if (info->bytes == 1)
        *first = info->flags & SIGN_EXTENDS ? (uint32_t)(int8_t)*place : *place;
    else if (info->bytes == 2)
        *first =
            (uint32_t)(info->flags & SIGN_EXTENDS ? (uint64_t)sign_extend(load_bytes(place, 2), 16)
                                                  : load_bytes(place, 2));
    else
        for (size_t i = 0; i < info->bytes / 4U; i++)
            first[i * wave->size] = (uint32_t)load_bytes(place + 4 * i, 4);
}

static void store_lane(const Wave *wave, const Decoded *op, const OpcodeInfo *info, uint64_t lane,
                       uint8_t *place) {
    const uint32_t *first = wave->vgpr + op->src[SRC_DATA].index + lane;
    if (info->bytes == 1) *place = (uint8_t)*first;
    else if (info->bytes == 2) store_bytes(place, 2, *first);
    else
        for (size_t i = 0; i < info->bytes / 4U; i++)
            store_bytes(place + 4 * i, 4, first[i * wave->size]);
}

static uint64_t atomic_result(const OpcodeInfo *info, uint64_t old, uint64_t data, uint64_t data2) {
#define SIGNED(value) sign_extend(value, 8U * info->bytes)
#define ATOMIC_OP(name, result) \
    case ATOMIC_##name: return result;
    switch (info->atomic) {
#include "isa/opcodes/atomics.def"
    default: return old;
    }
}

/* Replaces *old by `value`, unless another thread got there first; then *old is what it left. */
static bool try_replace(const Wave *wave, uint8_t *place, unsigned bytes, uint64_t *old,
                        uint64_t value) {
    if (!wave->shares_memory || (uintptr_t)place % bytes) {
        if (bytes == 4) store_bytes(place, 4, value);
        else store_bytes(place, 8, value);
        return true;
    }
    if (bytes == 8)
        return __atomic_compare_exchange_n((uint64_t *)place, old, value, false, __ATOMIC_SEQ_CST,
                                           __ATOMIC_SEQ_CST);
    uint32_t seen = (uint32_t)*old;
    bool replaced = __atomic_compare_exchange_n((uint32_t *)place, &seen, (uint32_t)value, false,
                                                __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    *old = seen;
    return replaced;
}

static void update_lane(Wave *wave, const Decoded *op, const OpcodeInfo *info, uint64_t lane,
                        uint8_t *place) {
    unsigned dwords = info->bytes / 4U;
    uint32_t data_index = op->src[SRC_DATA].index;
    uint64_t data = vector_value(wave, data_index, dwords, lane), data2 = 0;
    if (info->flags & TWO_DATA) data2 = vector_value(wave, op->src[SRC_EXTRA].index, dwords, lane);
    else if (info->atomic == ATOMIC_CMPSWAP)
        data2 = vector_value(wave, data_index + dwords * wave->size, dwords, lane);
    uint64_t old = dwords == 1 ? load_bytes(place, 4) : load_bytes(place, 8);
    while (!try_replace(wave, place, info->bytes, &old, atomic_result(info, old, data, data2)))
        continue;
    for (size_t i = 0; i < op->instruction->dst[0].dwords; i++)
        wave->vgpr[op->dst[0] + i * wave->size + lane] = (uint32_t)(old >> 32 * i);
}

const Decoded *engine_run_access(Wave *wave, const Decoded *op) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    MemoryAccess access;
    engine_describe_access(wave, op, &access);
    uint8_t *places[MAX_WAVE_SIZE];
    uint64_t strays = 0;
    FOR_LANES(lane, access.lanes) {
        places[lane] = locate(wave, &access, lane, info->access != ACCESS_LOAD);
        if (!places[lane]) strays |= UINT64_C(1) << lane;
    }
    if (strays) {
        const Decoded *stopped = engine_stop(wave, op, WAVE_OUT_OF_BOUNDS, NULL);
        wave->fault = (Fault){
            op,          NULL, access.space, strays, access.addresses[__builtin_ctzll(strays)],
            access.bytes};
        return stopped;
    }
    FOR_LANES(lane, access.lanes) {
        if (info->access == ACCESS_LOAD) load_lane(wave, op, info, lane, places[lane]);
        else if (info->access == ACCESS_STORE) store_lane(wave, op, info, lane, places[lane]);
        else update_lane(wave, op, info, lane, places[lane]);
    }
    return op + 1;
}

static const Decoded *run_scalar_load(Wave *wave, const Decoded *op) {
    unsigned bytes = instruction_info(op->instruction)->bytes;
    const uint8_t *place =
        memory_locate(&wave->dispatch->memory, scalar_address(wave, op), bytes, false);
    if (!place) return engine_run_access(wave, op);
    memcpy(&wave->sgpr[op->dst[0]], place, bytes);
    return op + 1;
}

Handler engine_access_handler(const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    return !info->access ? NULL : info->format == FORMAT_SMEM ? run_scalar_load : engine_run_access;
}
