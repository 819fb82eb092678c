/* 32 lanes as four AVX2 vectors. Only files that are compiled for AVX2 include this. */
#pragma once

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { VECTOR_LANES = 8, PASS_VECTORS = 4 };

#define FOR_VECTORS(v) _Pragma("GCC unroll 4") for (size_t v = 0; v < PASS_VECTORS; v++)

ALWAYS_INLINE __m256i load_vector(const void *lanes, size_t vector) {
    return _mm256_loadu_si256((const __m256i *)lanes + vector);
}

ALWAYS_INLINE void store_vector(void *lanes, size_t vector, __m256i value) {
    _mm256_storeu_si256((__m256i *)lanes + vector, value);
}

/* One vector's bits of a lane mask, each moved to its lane's sign bit. */
ALWAYS_INLINE __m256i mask_to_signs(uint32_t mask, size_t vector) {
    __m256i shifts = _mm256_sub_epi32(_mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24),
                                      _mm256_set1_epi32((int)vector * VECTOR_LANES));
    return _mm256_sllv_epi32(_mm256_set1_epi32((int)mask), shifts);
}

ALWAYS_INLINE __m256i select_by_sign(__m256i signs, __m256i if_set, __m256i if_clear) {
    return _mm256_castps_si256(_mm256_blendv_ps(
        _mm256_castsi256_ps(if_clear), _mm256_castsi256_ps(if_set), _mm256_castsi256_ps(signs)));
}

ALWAYS_INLINE __m256i lane_bits(size_t vector) {
    return _mm256_slli_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128),
                             (int)vector * VECTOR_LANES);
}

/* Nonzero in the lanes whose bit is set. */
ALWAYS_INLINE __m256i mask_to_bits(uint32_t mask, size_t vector) {
    return _mm256_and_si256(_mm256_set1_epi32((int)mask), lane_bits(vector));
}

/* All ones in the lanes whose bit is set. */
ALWAYS_INLINE __m256i mask_to_lanes(uint32_t mask, size_t vector) {
    return _mm256_srai_epi32(mask_to_signs(mask, vector), 31);
}

/* The inverse, for all 32 lanes. Packing shuffles them, and the permutation undoes that. */
ALWAYS_INLINE uint32_t lanes_to_mask(const void *lanes) {
    __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(load_vector(lanes, 0), load_vector(lanes, 1)),
                           _mm256_packs_epi32(load_vector(lanes, 2), load_vector(lanes, 3)));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

/* row = exec ? results : row */
ALWAYS_INLINE void merge_lanes(void *row, const void *results, uint32_t exec) {
    __m256i values[PASS_VECTORS];
    FOR_VECTORS(v) values[v] = load_vector(results, v);
    if (exec != UINT32_MAX) {
        FOR_VECTORS(v)
            values[v] = select_by_sign(mask_to_signs(exec, v), values[v], load_vector(row, v));
    }
    FOR_VECTORS(v) store_vector(row, v, values[v]);
}
