/* Memory instructions, lane by lane. Every access is checked before any is made. */
#include "sim/engine/alu/atomic.h"
#include "sim/engine/engine.h"

static uint8_t *locate(const Wave *wave, Space space, uint64_t lane, uint64_t address,
                       unsigned bytes, bool writes) {
    const Dispatch *dispatch = wave->dispatch;
    if (space == SPACE_GLOBAL) return memory_locate(&dispatch->memory, address, bytes, writes);
    if (space == SPACE_LDS)
        return address + bytes <= dispatch->lds_bytes ? wave->lds + address : NULL;
    return address + bytes <= dispatch->scratch_bytes
               ? wave->scratch + lane * dispatch->scratch_bytes + address
               : NULL;
}

static void load_lane(Wave *wave, const Decoded *op, const OpcodeInfo *info, uint64_t lane,
                      unsigned part, const uint8_t *place) {
    if (info->format == FORMAT_SMEM) {
        memcpy(&wave->sgpr[op->dst[0]], place, info->bytes);
        return;
    }
    uint32_t *first = wave->vgpr + op->dst[0] + part * (info->bytes / 4U) * wave->size + lane;
    for (size_t i = 0; i < info->bytes / 4U; i++)
        first[i * wave->size] = (uint32_t)load_bytes(place + 4 * i, 4);
    if (info->bytes >= 4) return;
    uint32_t value = (uint32_t)field_of(info->bytes == 1 ? *place : load_bytes(place, 2), 0,
                                        8U * info->bytes, info->flags & SIGN_EXTENDS);
    if (info->flags & HIGH_HALF) *first = pack(*first, value);
    else *first = info->flags & LOW_HALF ? pack(value, *first >> 16) : value;
}

static void store_lane(const Wave *wave, const Decoded *op, const OpcodeInfo *info, uint64_t lane,
                       unsigned part, uint8_t *place) {
    const uint32_t *first = wave->vgpr + op->src[part ? SRC_EXTRA : SRC_DATA].index + lane;
    uint32_t small = info->flags & HIGH_HALF ? *first >> 16 : *first;
    if (info->bytes == 1) *place = (uint8_t)small;
    else if (info->bytes == 2) store_bytes(place, 2, small);
    else
        for (size_t i = 0; i < info->bytes / 4U; i++)
            store_bytes(place + 4 * i, 4, first[i * wave->size]);
}

/* Returns the old value. */
static uint64_t update(const Wave *wave, const Decoded *op, const OpcodeInfo *info, uint64_t lane,
                       unsigned part, uint8_t *place) {
    unsigned dwords = info->bytes / 4U;
    uint32_t data_index = op->src[part ? SRC_EXTRA : SRC_DATA].index;
    uint64_t data = vector_value(wave, data_index, dwords, lane), data2 = 0;
    if (info->flags & TWO_DATA) data2 = vector_value(wave, op->src[SRC_EXTRA].index, dwords, lane);
    else if (opcode_has_double_data(info))
        data2 = vector_value(wave, data_index + dwords * wave->size, dwords, lane);
    uint64_t old = dwords == 1 ? load_bytes(place, 4) : load_bytes(place, 8);
    uint64_t value = atomic_result(info, old, data, data2);
    if (dwords == 1) store_bytes(place, 4, value);
    else store_bytes(place, 8, value);
    return old;
}

/* `places` has one entry, or two. */
static void access_lane(Wave *wave, const Decoded *op, uint64_t lane, unsigned parts,
                        uint8_t *const *places) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    uint64_t old[2] = {0};
    for (unsigned part = 0; part < parts; part++) {
        if (info->access == ACCESS_LOAD) load_lane(wave, op, info, lane, part, places[part]);
        else if (info->access == ACCESS_STORE) store_lane(wave, op, info, lane, part, places[part]);
        else old[part] = update(wave, op, info, lane, part, places[part]);
    }
    for (unsigned part = 0;
         info->access == ACCESS_ATOMIC && op->instruction->dst[0].kind && part < parts; part++)
        load_lane(wave, op, info, lane, part, (const uint8_t *)&old[part]);
}

static const Decoded *stop_stray(Wave *wave, const Decoded *op, Fault fault) {
    const Decoded *stopped = engine_stop(wave, op, WAVE_OUT_OF_BOUNDS, NULL);
    wave->fault = fault;
    return stopped;
}

/* A buffer's range check and its swizzle apply to each dword. Out of range, a load gives zeros and
 * a store is dropped. This moves a lane's bytes between memory and `bytes`. */
static bool move_buffer_bytes(Wave *wave, const Decoded *op, uint64_t lane, uint8_t *bytes,
                              Fault *fault) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    unsigned size = MIN(info->bytes, 4);
    bool writes = info->access == ACCESS_STORE;
    for (unsigned first = 0; first < info->bytes; first += size) {
        uint64_t address;
        if (!engine_buffer_address(wave, op, lane, first, size, &address)) continue;
        uint8_t *place = locate(wave, SPACE_GLOBAL, lane, address, size, writes);
        *fault = (Fault){op, NULL, SPACE_GLOBAL, UINT64_C(1) << lane, address, size};
        if (!place) return false;
        memcpy(writes ? place : bytes + first, writes ? bytes + first : place, size);
    }
    return true;
}

static const Decoded *run_buffer(Wave *wave, const Decoded *op) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    FOR_LANES(lane, info->format == FORMAT_SMEM ? 1 : wave_exec(wave)) {
        uint8_t bytes[64] = {0};
        Fault fault;
        if (info->access == ACCESS_STORE) store_lane(wave, op, info, lane, 0, bytes);
        if (!move_buffer_bytes(wave, op, lane, bytes, &fault)) return stop_stray(wave, op, fault);
        if (info->access == ACCESS_LOAD) load_lane(wave, op, info, lane, 0, bytes);
    }
    return op + 1;
}

/* Any memory instruction. The faster handlers fall back on it. */
static const Decoded *run_access(Wave *wave, const Decoded *op) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    MemoryAccess access;
    engine_describe_access(wave, op, &access);
    bool is_buffer = info->format == FORMAT_BUFFER || info->flags & DESCRIPTOR;
    if (is_buffer && info->access != ACCESS_ATOMIC && !access.scratch_lanes)
        return run_buffer(wave, op);
    uint8_t *places[MAX_WAVE_SIZE][2];
    Fault fault = {.at = op, .bytes = access.bytes};
    FOR_LANES(lane, access.lanes)
        for (unsigned part = 0; part < access.parts; part++) {
            Space space = access_space(&access, lane);
            uint64_t address = access_address(&access, lane, part);
            places[lane][part] =
                locate(wave, space, lane, address, access.bytes, info->access != ACCESS_LOAD);
            if (places[lane][part]) continue;
            if (!fault.lanes) fault = (Fault){op, NULL, space, 0, address, access.bytes};
            fault.lanes |= UINT64_C(1) << lane;
        }
    if (fault.lanes) return stop_stray(wave, op, fault);
    bool is_shared = info->atomic && info->format != FORMAT_DS;
    if (is_shared) atomics_begin(wave);
    FOR_LANES(lane, access.lanes) access_lane(wave, op, lane, access.parts, places[lane]);
    if (is_shared) atomics_end(wave);
    if (is_buffer && op->instruction->dst[0].kind)
        FOR_LANES(lane, wave_exec(wave) & ~access.lanes)
            load_lane(wave, op, info, lane, 0, (const uint8_t[16]){0});
    return op + 1;
}

static const Decoded *run_scalar_load(Wave *wave, const Decoded *op) {
    unsigned bytes = instruction_info(op->instruction)->bytes;
    const uint8_t *place =
        memory_locate(&wave->dispatch->memory, scalar_address(wave, op), bytes, false);
    if (!place) return run_access(wave, op);
    memcpy(&wave->sgpr[op->dst[0]], place, bytes);
    return op + 1;
}

/* Dwords of scratch: private arrays, and the spills that fill unoptimised code. */
static const Decoded *run_scratch_dword(Wave *wave, const Decoded *op) {
    MemoryAccess access;
    engine_describe_access(wave, op, &access);
    size_t size = wave->dispatch->scratch_bytes;
    uint64_t highest = 0;
    FOR_LANES(lane, access.scratch_lanes) highest = MAX(highest, access.addresses[lane]);
    if (!access.scratch_lanes || highest + 4 > size) return run_access(wave, op);
    uint8_t *scratch = wave->scratch;
    bool loads = op->instruction->dst[0].kind;
    uint32_t *row = wave->vgpr + (loads ? op->dst[0] : op->src[SRC_DATA].index);
    if (loads)
        FOR_LANES(lane, access.lanes)
            row[lane] = (uint32_t)load_bytes(scratch + lane * size + access.addresses[lane], 4);
    else
        FOR_LANES(lane, access.lanes)
            store_bytes(scratch + lane * size + access.addresses[lane], 4, row[lane]);
    return op + 1;
}

Handler engine_access_handler(const Instruction *instruction) {
    const OpcodeInfo *info = instruction_info(instruction);
    bool may_be_scratch = info->format == FORMAT_SCRATCH || info->format == FORMAT_BUFFER;
    if (may_be_scratch && info->bytes == 4 && !info->atomic) return run_scratch_dword;
    return !info->access                                                ? NULL
           : info->format == FORMAT_SMEM && !(info->flags & DESCRIPTOR) ? run_scalar_load
                                                                        : run_access;
}
