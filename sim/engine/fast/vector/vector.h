/* 32 lanes as four AVX2 vectors. */
#pragma once

#include "sim/engine/fast/micro.h"

typedef __m256i Vector;

enum { VECTOR_LANES = sizeof(Vector) / sizeof(uint32_t), PASS_VECTORS = 32 / VECTOR_LANES };

#define FOR_VECTORS(v) _Pragma("GCC unroll 4") for (size_t v = 0; v < PASS_VECTORS; v++)

typedef Vector UnalignedVector __attribute__((aligned(1), may_alias));

ALWAYS_INLINE Vector load_vector(const void *lanes, size_t vector) {
    return ((const UnalignedVector *)lanes)[vector];
}

ALWAYS_INLINE void store_vector(void *lanes, size_t vector, Vector value) {
    ((UnalignedVector *)lanes)[vector] = value;
}

ALWAYS_INLINE Vector spread(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

ALWAYS_INLINE Vector lane_numbers(void) {
    return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
}

/* One vector's bits of a lane mask, each moved to its lane's sign bit. */
ALWAYS_INLINE Vector mask_to_signs(uint32_t mask, size_t vector) {
    Vector shifts = _mm256_sub_epi32(spread(31 - (uint32_t)vector * VECTOR_LANES), lane_numbers());
    return _mm256_sllv_epi32(spread(mask), shifts);
}

/* The bit of a lane mask that belongs to each of one vector's lanes. */
ALWAYS_INLINE Vector lane_bits(size_t vector) {
    return _mm256_slli_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128),
                             (int)vector * VECTOR_LANES);
}

/* Lane by lane, by one vector's bits of a lane mask. */
ALWAYS_INLINE Vector choose(uint32_t mask, size_t vector, Vector if_set, Vector if_clear) {
    return (Vector)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set,
                                    (__m256)mask_to_signs(mask, vector));
}

ALWAYS_INLINE Vector keep_lanes(uint32_t mask, size_t vector, Vector value) {
    return value & _mm256_srai_epi32(mask_to_signs(mask, vector), 31);
}

/* Of lanes that are all ones or all zeros. The permutation undoes the order of packing. */
ALWAYS_INLINE uint32_t lanes_to_mask(const void *lanes) {
    Vector bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(load_vector(lanes, 0), load_vector(lanes, 1)),
                           _mm256_packs_epi32(load_vector(lanes, 2), load_vector(lanes, 3)));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

ALWAYS_INLINE uint32_t equal_lanes(const Vector *a, const Vector *b) {
    Vector equal[PASS_VECTORS];
    FOR_VECTORS(v) equal[v] = _mm256_cmpeq_epi32(a[v], b[v]);
    return lanes_to_mask(equal);
}

ALWAYS_INLINE bool any_nan(const void *lanes) {
    __m256 values[PASS_VECTORS];
    FOR_VECTORS(v) values[v] = (__m256)load_vector(lanes, v);
    return _mm256_movemask_ps(_mm256_or_ps(_mm256_cmp_ps(values[0], values[1], _CMP_UNORD_Q),
                                           _mm256_cmp_ps(values[2], values[3], _CMP_UNORD_Q)));
}

ALWAYS_INLINE bool any_bit(Vector value) {
    return !_mm256_testz_si256(value, value);
}

ALWAYS_INLINE Vector interleave(Vector even_dwords, Vector odd_dwords) {
    return _mm256_blend_epi32(even_dwords, odd_dwords, 0xaa);
}

/* `volatile` keeps the compiler from extracting each offset from a vector register. */
ALWAYS_INLINE Vector gather_pair(const uint8_t *bytes, const volatile uint32_t *offsets) {
    return interleave(spread((uint32_t)load_bytes(bytes + offsets[0], 4)),
                      spread((uint32_t)load_bytes(bytes + offsets[1], 4)));
}

/* Plain loads, because vpgatherdd is slow on many CPUs. */
ALWAYS_INLINE Vector gather(const uint8_t *bytes, const uint32_t *offsets) {
    return _mm256_blend_epi32(
        _mm256_blend_epi32(gather_pair(bytes, offsets), gather_pair(bytes, offsets + 2), 0xcc),
        _mm256_blend_epi32(gather_pair(bytes, offsets + 4), gather_pair(bytes, offsets + 6), 0xcc),
        0xf0);
}

/* row = exec ? results : row */
ALWAYS_INLINE void merge_lanes(void *row, const void *results, uint32_t exec) {
    Vector values[PASS_VECTORS];
    FOR_VECTORS(v) values[v] = load_vector(results, v);
    if (exec != UINT32_MAX) {
        FOR_VECTORS(v) values[v] = choose(exec, v, values[v], load_vector(row, v));
    }
    FOR_VECTORS(v) store_vector(row, v, values[v]);
}
