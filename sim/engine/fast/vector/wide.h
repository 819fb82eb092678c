/* Loops for the few 64-bit rows that compilers vectorise badly and that every address calculation
 * uses. tests/sim/test_lane_paths.c holds each to its row of the table. */
#pragma once

#include "sim/engine/fast/vector/vector.h"
#include "sim/engine/lanes.h"

/* A vector of 64-bit values: those of the even lanes, and those of the odd. */
typedef struct {
    Vector even, odd;
} WideVector;

ALWAYS_INLINE Vector swap_dwords(Vector value) {
    return _mm256_shuffle_epi32(value, 0xb1);
}

ALWAYS_INLINE Vector high_dwords(WideVector value) {
    return interleave(swap_dwords(value.even), value.odd);
}

ALWAYS_INLINE WideVector multiply(const LaneInputs *in, size_t v, bool is_signed) {
    Vector a = load_vector(in->low[0], v), b = load_vector(in->low[1], v);
    Vector odd_a = _mm256_srli_epi64(a, 32), odd_b = swap_dwords(b);
    return is_signed ? (WideVector){_mm256_mul_epi32(a, b), _mm256_mul_epi32(odd_a, odd_b)}
                     : (WideVector){_mm256_mul_epu32(a, b), _mm256_mul_epu32(odd_a, odd_b)};
}

ALWAYS_INLINE void multiply_add(LaneResults *out, const LaneInputs *in, bool is_signed) {
    FOR_VECTORS(v) {
        Vector low = load_vector(in->low[2], v), high = load_vector(in->high[2], v);
        WideVector sum = multiply(in, v, is_signed);
        sum.even = _mm256_add_epi64(sum.even, interleave(low, _mm256_slli_epi64(high, 32)));
        sum.odd = _mm256_add_epi64(sum.odd, interleave(swap_dwords(low), high));
        store_vector(out->low, v, interleave(sum.even, _mm256_slli_epi64(sum.odd, 32)));
        store_vector(out->high, v, high_dwords(sum));
    }
}

/* `toward` is the dword that the bits move into. The host gives 0 for a count outside 0 to 31. */
ALWAYS_INLINE void shift(LaneResults *out, const LaneInputs *in, bool is_left) {
    Vector width = spread(32);
    FOR_VECTORS(v) {
        Vector count = load_vector(in->low[0], v) & spread(63);
        Vector from = load_vector(is_left ? in->low[1] : in->high[1], v),
               toward = load_vector(is_left ? in->high[1] : in->low[1], v);
        Vector beyond = _mm256_sub_epi32(count, width), short_by = _mm256_sub_epi32(width, count);
#define ALONG(value, by) (is_left ? _mm256_sllv_epi32(value, by) : _mm256_srlv_epi32(value, by))
#define AGAINST(value, by) (is_left ? _mm256_srlv_epi32(value, by) : _mm256_sllv_epi32(value, by))
        Vector crossing = ALONG(from, beyond) | AGAINST(from, short_by);
        store_vector(is_left ? out->low : out->high, v, ALONG(from, count));
        store_vector(is_left ? out->high : out->low, v, ALONG(toward, count) | crossing);
#undef ALONG
#undef AGAINST
    }
}

// clang-format off
#define WIDE_LOOP(name) ALWAYS_INLINE void wide_##name(LaneResults *restrict out, const LaneInputs *in)
WIDE_LOOP(v_mul_hi_u32) { FOR_VECTORS(v) store_vector(out->low, v, high_dwords(multiply(in, v, false))); }
WIDE_LOOP(v_mul_hi_i32) { FOR_VECTORS(v) store_vector(out->low, v, high_dwords(multiply(in, v, true))); }
WIDE_LOOP(v_mad_u64_u32) { multiply_add(out, in, false); }
WIDE_LOOP(v_mad_i64_i32) { multiply_add(out, in, true); }
WIDE_LOOP(v_lshlrev_b64) { shift(out, in, true); }
WIDE_LOOP(v_lshrrev_b64) { shift(out, in, false); }

/* None of them computes a carry. */
#define WIDE_ROWS(X) \
    X(v_mul_hi_u32,  U32, U32, U32, NONE) \
    X(v_mul_hi_i32,  I32, I32, I32, NONE) \
    X(v_mad_u64_u32, U64, U32, U32, U64) \
    X(v_mad_i64_i32, U64, I32, I32, I64) \
    X(v_lshlrev_b64, U64, U32, U64, NONE) \
    X(v_lshrrev_b64, U64, U32, U64, NONE)
// clang-format on
