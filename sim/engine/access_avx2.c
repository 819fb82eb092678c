/* The common dword accesses, with one bounds check for the wave. Whatever is unusual, such as a
 * fault or lanes in two buffers, goes to the portable handler before anything has changed. */
#include "sim/engine/engine.h"

#if defined(__AVX2__)
#include "sim/engine/avx2.h"

/* Where each lane's dword is. A lane that is off has the offset 0, which is safe to read. */
typedef struct {
    _Alignas(32) uint32_t offsets[MAX_WAVE_SIZE];
    uint8_t *bytes;
    uint64_t exec;
    bool is_contiguous; /* every lane is live, and each follows the one before */
} Places;

/* offsets = low + bias. False unless all live lanes are at most `last`, with `high` as given. */
ALWAYS_INLINE bool check_offsets(const Wave *wave, const uint32_t *low, const uint32_t *high,
                                 uint32_t bias, uint32_t wanted_high, uint32_t last,
                                 Places *places) {
    __m256i wrong = _mm256_setzero_si256(), gaps = wrong, limit = _mm256_set1_epi32((int)last);
    __m256i next = _mm256_add_epi32(_mm256_set1_epi32((int)(low[0] + bias)),
                                    _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    for (size_t first = 0; first < wave->size; first += 32)
        for (size_t v = 0; v < PASS_VECTORS; v++) {
            __m256i live =
                _mm256_srai_epi32(mask_to_signs((uint32_t)(places->exec >> first), v), 31);
            __m256i offset = _mm256_and_si256(
                live, _mm256_add_epi32(load_vector(low + first, v), _mm256_set1_epi32((int)bias)));
            wrong =
                _mm256_or_si256(wrong, _mm256_xor_si256(_mm256_max_epu32(offset, limit), limit));
            if (high)
                wrong = _mm256_or_si256(
                    wrong,
                    _mm256_and_si256(live, _mm256_xor_si256(load_vector(high + first, v),
                                                            _mm256_set1_epi32((int)wanted_high))));
            gaps = _mm256_or_si256(gaps, _mm256_xor_si256(offset, next));
            next = _mm256_add_epi32(next, _mm256_set1_epi32(4 * VECTOR_LANES));
            store_vector(places->offsets + first, v, offset);
        }
    places->is_contiguous = places->exec == wave->all_lanes && _mm256_testz_si256(gaps, gaps);
    return _mm256_testz_si256(wrong, wrong);
}

ALWAYS_INLINE bool find_places(const Wave *wave, const Decoded *op, bool writes, Places *places) {
    const Instruction *instruction = op->instruction;
    const uint32_t *low = wave->vgpr + op->src[SRC_ADDRESS].index, *high = low + wave->size;
    places->exec = wave_exec(wave);
    if (!places->exec) return false;
    if (instruction_info(instruction)->format == FORMAT_DS) {
        places->bytes = wave->lds;
        return wave->dispatch->lds_bytes >= 4 &&
               check_offsets(wave, low, NULL, (uint32_t)op->offset, 0,
                             wave->dispatch->lds_bytes - 4, places);
    }
    bool is_pair = instruction->src[SRC_ADDRESS].dwords == 2;
    uint64_t base = is_pair ? (uint64_t)high[__builtin_ctzll(places->exec)] << 32
                            : scalar_64(wave, &op->src[SRC_BASE]);
    const Region *region = memory_region_near(&wave->dispatch->memory, base);
    if (!region || region->size < 4 || (writes && region->is_read_only)) return false;
    places->bytes = region->bytes;
    /* A sum that wraps could pass the check only if the bias were positive. Then the region is
     * viewed from the bias on, and the lanes' own offsets are checked. */
    int64_t bias = (int64_t)(base + (uint64_t)op->offset - region->base),
            last = (int64_t)region->size - 4;
    if (bias > last || bias < last - (int64_t)UINT32_MAX) return false;
    int64_t skipped = MAX(bias, 0);
    places->bytes += skipped;
    return check_offsets(wave, low, is_pair ? high : NULL, (uint32_t)(bias - skipped),
                         (uint32_t)(base >> 32), (uint32_t)(last - skipped), places);
}

static const Decoded *run_load(Wave *wave, const Decoded *op) {
    Places places;
    if (!find_places(wave, op, false, &places)) return engine_run_access(wave, op);
    for (size_t first = 0; first < wave->size; first += 32) {
        uint32_t *row = wave->vgpr + op->dst[0] + first;
        const uint32_t *offsets = places.offsets + first;
        if (places.is_contiguous) {
            for (size_t v = 0; v < PASS_VECTORS; v++)
                store_vector(row, v, load_vector(places.bytes + offsets[0], v));
            continue;
        }
        _Alignas(32) uint32_t values[32];
        for (size_t v = 0; v < PASS_VECTORS; v++)
            store_vector(values, v,
                         _mm256_i32gather_epi32((const int *)(const void *)places.bytes,
                                                load_vector(offsets, v), 1));
        merge_lanes(row, values, (uint32_t)(places.exec >> first));
    }
    return op + 1;
}

static const Decoded *run_store(Wave *wave, const Decoded *op) {
    Places places;
    if (!find_places(wave, op, true, &places)) return engine_run_access(wave, op);
    const uint32_t *data = wave->vgpr + op->src[SRC_DATA].index;
    if (places.is_contiguous)
        for (size_t v = 0; v < wave->size / VECTOR_LANES; v++)
            store_vector(places.bytes + places.offsets[0], v, load_vector(data, v));
    else
        FOR_LANES(lane, places.exec)
            store_bytes(places.bytes + places.offsets[lane], 4, data[lane]);
    return op + 1;
}

static const Decoded *run_add(Wave *wave, const Decoded *op) {
    Places places;
    if (wave->shares_memory || !find_places(wave, op, true, &places))
        return engine_run_access(wave, op);
    const uint32_t *data = wave->vgpr + op->src[SRC_DATA].index;
    FOR_LANES(lane, places.exec) {
        uint8_t *place = places.bytes + places.offsets[lane];
        store_bytes(place, 4, load_bytes(place, 4) + data[lane]);
    }
    return op + 1;
}

Handler engine_access_avx2_handler(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_global_load_dword:
    case OP_ds_read_b32: return run_load;
    case OP_global_store_dword:
    case OP_ds_write_b32: return run_store;
    case OP_global_atomic_add:
    case OP_ds_add_u32: return instruction->dst[0].kind ? NULL : run_add;
    default: return NULL;
    }
}

#else

Handler engine_access_avx2_handler(const Instruction *instruction) {
    (void)instruction;
    return NULL;
}

#endif
