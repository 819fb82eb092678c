/* 32 lanes as four AVX2 vectors. Only files that are compiled for AVX2 include this. */
#pragma once

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { VECTOR_LANES = 8, PASS_VECTORS = 4 };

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

ALWAYS_INLINE uint32_t signs_to_mask(__m256i value, size_t vector) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(value)) << vector * VECTOR_LANES;
}

ALWAYS_INLINE __m256i select_by_sign(__m256i signs, __m256i if_set, __m256i if_clear) {
    return _mm256_castps_si256(_mm256_blendv_ps(
        _mm256_castsi256_ps(if_clear), _mm256_castsi256_ps(if_set), _mm256_castsi256_ps(signs)));
}

/* row = exec ? results : row */
ALWAYS_INLINE void merge_lanes(uint32_t *row, const uint32_t *results, uint32_t exec) {
    if (exec == UINT32_MAX)
        for (size_t v = 0; v < PASS_VECTORS; v++) store_vector(row, v, load_vector(results, v));
    else
        for (size_t v = 0; v < PASS_VECTORS; v++)
            store_vector(row, v,
                         select_by_sign(mask_to_signs(exec, v), load_vector(results, v),
                                        load_vector(row, v)));
}
