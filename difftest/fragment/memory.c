/* A fragment's addresses are random, so it has no real memory. A load gives an arbitrary function
 * of its address, and a store is only noted. Then a pass may reorder accesses that it knows to be
 * apart, even where the random addresses happen to meet. */
#include "difftest/fragment/side.h"

typedef struct {
    Arena *arena;
    Side *side;
    Wave *wave;
    const Instruction *instruction;
    const OpcodeInfo *info;
    uint64_t seed; /* of the address space */
    unsigned lane;
} LaneAccess;

/* `part` is 1 for the second address of ds_read2 and its like. */
static uint64_t address_of(const LaneAccess *a, unsigned part) {
    const Operand *src = a->instruction->src;
    const Modifiers *modifiers = &a->instruction->modifiers;
    uint64_t address = wave_read(a->wave, src[SRC_ADDRESS], a->lane) +
                       wave_read(a->wave, src[SRC_BASE], 0) + (uint64_t)modifiers->offset;
    if (a->info->flags & TWO_ADDRESSES)
        address += (uint64_t)(part ? modifiers->offset1 : modifiers->offset0) * a->info->bytes *
                   (a->info->flags & STRIDE_64 ? 64 : 1);
    return a->info->format == FORMAT_DS ? address : address + wave_read(a->wave, src[SRC_EXTRA], 0);
}

static uint64_t wrap(const LaneAccess *a, uint64_t address) {
    return a->info->format == FORMAT_DS || a->info->format == FORMAT_SCRATCH ? (uint32_t)address
                                                                             : address;
}

static uint32_t element_mask(const LaneAccess *a) {
    return (uint32_t)low_bits(8 * MIN(a->info->bytes, 4));
}

/* What tells an atomic from a store and from other atomics, whether or not it returns a value. */
static uint64_t operation_of(const OpcodeInfo *info) {
    uint64_t hash = 0;
    for (const char *at = info->name; info->access == ACCESS_ATOMIC && *at; at++) {
        if (string_starts_with(at, "_rtn_")) at += strlen("_rtn");
        hash = hash * 31 + (unsigned char)*at;
    }
    return hash;
}

static void store(const LaneAccess *a, Operand data, uint64_t address) {
    for (unsigned i = 0; i < data.dwords; i++) {
        uint32_t value = (uint32_t)wave_read(a->wave, operand_dword(data, i), a->lane);
        Store noted = {a->instruction, wrap(a, address + 4ULL * i), a->lane,
                       .value = value >> (a->info->flags & HIGH_HALF ? 16 : 0) & element_mask(a)};
        noted.hash = mix(mix(a->seed, noted.address) + a->lane + operation_of(a->info),
                         (uint64_t)element_mask(a) << 32 | noted.value);
        a->side->store_sum += noted.hash;
        if (a->side->lists_stores) VEC_PUSH(a->arena, &a->side->stores, noted);
    }
}

/* Half of all values are small, so that comparisons go both ways. */
static uint32_t content_at(const LaneAccess *a, uint64_t address) {
    uint64_t content = mix(a->seed, wrap(a, address));
    if (content >> 63) return content & 3;
    return a->info->flags & SIGN_EXTENDS ? (uint32_t)sign_extend(content, 8 * a->info->bytes)
                                         : (uint32_t)content & element_mask(a);
}

static void load(const LaneAccess *a, Operand result, uint64_t address) {
    for (unsigned i = 0; i < result.dwords; i++) {
        uint32_t *own = result.kind == OPERAND_SGPR
                            ? &a->wave->sgpr[result.index + i]
                            : &wave_vgpr(a->wave, result.index + i)[a->lane];
        uint32_t value = content_at(a, address + 4ULL * i);
        *own = a->info->flags & HIGH_HALF  ? value << 16 | (*own & UINT16_MAX)
               : a->info->flags & LOW_HALF ? (*own & ~(uint32_t)UINT16_MAX) | (value & UINT16_MAX)
                                           : value;
    }
}

static void access_in_lane(const LaneAccess *a) {
    const Operand *src = a->instruction->src;
    bool is_double = a->info->flags & TWO_ADDRESSES;
    /* The result may overwrite the address. */
    uint64_t first = address_of(a, 0), second = address_of(a, 1);
    if (a->info->access != ACCESS_LOAD) store(a, src[SRC_DATA], first);
    if (a->info->flags & TWO_DATA)
        store(a, src[SRC_EXTRA], is_double ? second : first + a->info->bytes);
    Operand result = a->instruction->dst[0];
    if (!operand_is_register(result) || operand_is_sgpr(result, REG_NULL)) return;
    if (is_double) result.dwords /= 2;
    load(a, result, first);
    result.index += result.dwords;
    if (is_double) load(a, result, second);
}

void side_access_memory(Arena *arena, Side *side, uint64_t seed, const Instruction *access) {
    const OpcodeInfo *info = instruction_info(access);
    Wave *wave = side->group->waves[0];
    LaneAccess a = {arena, side, wave, access, info, .seed = mix(seed, info->format == FORMAT_DS)};
    FOR_LANES(lane, info->format == FORMAT_SMEM ? 1 : wave_exec(wave)) {
        a.lane = (unsigned)lane;
        access_in_lane(&a);
    }
}
