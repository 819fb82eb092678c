/* Where each lane of a memory instruction goes. */
#include "sim/engine/engine.h"

/* The fields of a buffer descriptor, from the "Buffer Resource" table of AMD's ISA manuals. */
typedef struct {
    uint64_t base;
    uint32_t stride, records, element_size, index_stride, range_check;
    bool is_swizzled, adds_lane;
} Buffer;

static Buffer read_descriptor(const Wave *wave, const Decoded *op) {
    const uint32_t *word = &wave->sgpr[op->src[SRC_BASE].index];
    unsigned generation = wave->dispatch->program->mode.target->generation;
    return (Buffer){
        .base = load_bytes(word, 6),
        .stride = word[1] >> 16 & 0x3fff,
        .records = word[2],
        .element_size = generation >= 11 && word[1] >> 30 == 3 ? 16 : 4,
        .index_stride = 8U << (word[3] >> 21 & 3),
        .range_check = word[3] >> 28 & 3,
        .is_swizzled = word[1] >> (generation >= 11 ? 30 : 31),
        .adds_lane = word[3] >> 23 & 1,
    };
}

static bool is_in_range(const Wave *wave, const Decoded *op, const Buffer *buffer, uint32_t index,
                        uint64_t end, uint32_t scalar_offset) {
    bool is_structured = buffer->stride && (op->instruction->modifiers.idxen || buffer->adds_lane);
    unsigned check = wave->dispatch->program->mode.target->generation >= 10 ? buffer->range_check
                     : is_structured                                        ? 0
                                                                            : 3;
    if (check == 3 && buffer->is_swizzled && buffer->stride) check = 0;
    switch (check) {
    case 0: return index < buffer->records && end <= buffer->stride;
    case 1: return index < buffer->records;
    case 2: return buffer->records;
    default: return end + scalar_offset <= buffer->records;
    }
}

/* The private segment buffer interleaves the lanes' dwords, so its base and its scalar offset count
 * the bytes of a whole wave. Here each lane's scratch is in one piece. */
static void describe_private_segment(const Wave *wave, const Decoded *op, const Buffer *buffer,
                                     MemoryAccess *access) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    uint64_t start = buffer->base - SCRATCH_BASE + scalar_32(wave, &op->src[SRC_EXTRA]);
    bool is_own = buffer->is_swizzled && buffer->adds_lane && !modifiers->idxen &&
                  buffer->index_stride == wave->size && start % (4 * wave->size) == 0;
    uint32_t base = (uint32_t)(start / wave->size) + (uint32_t)op->offset;
    access->space = SPACE_SCRATCH;
    access->scratch_lanes = access->lanes;
    FOR_LANES(lane, access->lanes)
        access->addresses[lane] =
            is_own ? base + (modifiers->offen ? wave->vgpr[op->src[SRC_ADDRESS].index + lane] : 0)
                   : UINT32_MAX;
}

bool engine_buffer_address(const Wave *wave, const Decoded *op, uint64_t lane, unsigned first_byte,
                           unsigned bytes, uint64_t *address) {
    const Modifiers *modifiers = &op->instruction->modifiers;
    Buffer buffer = read_descriptor(wave, op);
    uint32_t scalar_offset = scalar_32(wave, &op->src[SRC_EXTRA]),
             offset = (uint32_t)op->offset + first_byte;
    if (instruction_info(op->instruction)->format == FORMAT_SMEM) {
        offset = (offset + scalar_offset) & ~3U;
        *address = (buffer.base & ~UINT64_C(3)) + offset;
        return (uint64_t)offset + bytes <= (uint64_t)buffer.records * MAX(buffer.stride, 1);
    }
    uint32_t index = buffer.adds_lane ? (uint32_t)lane : 0,
             first = op->src[SRC_ADDRESS].index + (uint32_t)lane;
    if (modifiers->idxen) index += wave->vgpr[first];
    if (modifiers->offen) offset += wave->vgpr[first + modifiers->idxen * wave->size];
    uint64_t place = (uint64_t)index * buffer.stride + offset, size = buffer.element_size,
             group = buffer.index_stride;
    if (buffer.is_swizzled)
        place = (index / group * buffer.stride + offset / size * size) * group +
                index % group * size + offset % size;
    *address = buffer.base + scalar_offset + place;
    return is_in_range(wave, op, &buffer, index, (uint64_t)offset + bytes, scalar_offset);
}

static void describe_buffer(const Wave *wave, const Decoded *op, MemoryAccess *access) {
    Buffer buffer = read_descriptor(wave, op);
    if (buffer.base >> 32 == SCRATCH_BASE >> 32 && instruction_uses_lanes(op->instruction)) {
        describe_private_segment(wave, op, &buffer, access);
        return;
    }
    FOR_LANES(lane, access->lanes)
        if (!engine_buffer_address(wave, op, lane, 0, access->bytes, &access->addresses[lane]))
            access->lanes &= ~(UINT64_C(1) << lane);
}

static void describe_plain(const Wave *wave, const Decoded *op, MemoryAccess *access) {
    const Instruction *instruction = op->instruction;
    const OpcodeInfo *info = instruction_info(instruction);
    unsigned dwords = instruction->src[SRC_ADDRESS].dwords;
    uint64_t base = scalar_64(wave, &op->src[SRC_BASE]) + (uint64_t)op->offset;
    uint64_t width =
        info->format == FORMAT_DS || info->format == FORMAT_SCRATCH ? UINT32_MAX : UINT64_MAX;
    if (info->flags & READS_M0) base += wave->sgpr[REG_M0] & UINT16_MAX;
    if (info->flags & TWO_ADDRESSES) {
        int32_t unit = info->bytes * (info->flags & STRIDE_64 ? 64 : 1);
        base += (uint64_t)unit * instruction->modifiers.offset0;
        access->parts = 2;
        access->second_offset =
            unit * (instruction->modifiers.offset1 - instruction->modifiers.offset0);
    }
    uint64_t step = info->flags & ADDS_LANE ? 4 : 0;
    FOR_LANES(lane, access->lanes)
        access->addresses[lane] =
            (base + (dwords ? vector_value(wave, op->src[SRC_ADDRESS].index, dwords, lane)
                            : step * lane)) &
            width;
}

static void split_apertures(MemoryAccess *access) {
    FOR_LANES(lane, access->lanes) {
        uint64_t aperture = access->addresses[lane] & ~(uint64_t)UINT32_MAX;
        if (aperture != SHARED_APERTURE && aperture != PRIVATE_APERTURE) continue;
        if (aperture == SHARED_APERTURE) access->lds_lanes |= UINT64_C(1) << lane;
        else access->scratch_lanes |= UINT64_C(1) << lane;
        access->addresses[lane] -= aperture;
    }
    if (access->lanes)
        access->space = access_space(access, (uint64_t)__builtin_ctzll(access->lanes));
}

void engine_describe_access(const Wave *wave, const Decoded *op, MemoryAccess *access) {
    const OpcodeInfo *info = instruction_info(op->instruction);
    access->space = info->format == FORMAT_DS        ? SPACE_LDS
                    : info->format == FORMAT_SCRATCH ? SPACE_SCRATCH
                                                     : SPACE_GLOBAL;
    access->bytes = info->bytes;
    access->parts = 1;
    access->second_offset = 0;
    access->lanes = info->format == FORMAT_SMEM ? 1 : wave_exec(wave);
    access->lds_lanes = access->space == SPACE_LDS ? access->lanes : 0;
    access->scratch_lanes = access->space == SPACE_SCRATCH ? access->lanes : 0;
    if (info->format == FORMAT_BUFFER || info->flags & DESCRIPTOR)
        describe_buffer(wave, op, access);
    else if (info->format == FORMAT_SMEM) access->addresses[0] = scalar_address(wave, op);
    else describe_plain(wave, op, access);
    if (info->format == FORMAT_FLAT) split_apertures(access);
}
