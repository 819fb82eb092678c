/* Rows whose meaning takes a call or many tests, but is simple for ordinary operands. If a live
 * lane's are not ordinary, the table's own row runs instead. tests/sim/test_lane_paths.c holds each
 * shortcut to its row. */
#pragma once

#include "sim/engine/lanes.h"

static inline uint32_t biased_exponent(float value) {
    return float_bits(value) >> 23 & 0xff;
}
static inline int is_normal(float value) {
    return biased_exponent(value) - 1 < 254;
}
static inline int is_normal_or_zero(float value) {
    return is_normal(value) | (value == 0);
}
/* From 2^-40 to 2^40: a division of two such needs no scaling and no fixing up. */
static inline int is_moderate(float value) {
    return biased_exponent(value) - (127 - 40) < 80;
}
static inline int are_numbers(float a, float b, float c) {
    return !isunordered(a, b) & !isnan(c);
}
/* Of two numbers. Where they are equal, the bits of both put -0 below +0. */
static inline float lesser(float a, float b) {
    return float_from_bits(float_bits(a < b ? a : b) | float_bits(b < a ? b : a));
}
static inline float greater(float a, float b) {
    return float_from_bits(float_bits(a > b ? a : b) & float_bits(b > a ? b : a));
}

// clang-format off
#define WITH_BITS(bits) float_from_bits(bits)
#define SIGN_OF(value) (float_bits(value) & 0x80000000)

/*    name                 dst  a    b     c     carry  ordinary operands, and the result for them */
#define SHORTCUTS(X) \
    X(v_div_scale_f32,     F32, F32, F32,  F32,  true,  is_moderate(b) & is_moderate(c), a) \
    X(v_div_fmas_f32,      F32, F32, F32,  F32,  false, !vcc, fmaf(a, b, c)) \
    X(v_div_fixup_f32,     F32, F32, F32,  F32,  false, is_normal(a) & is_moderate(b) & is_moderate(c), \
      WITH_BITS(float_bits(fabsf(a)) | (SIGN_OF(b) ^ SIGN_OF(c)))) \
    X(v_ldexp_f32,         F32, F32, I32,  NONE, false, (a == 0) | (is_normal(a) & (biased_exponent(a) + (uint32_t)b - 1 < 254)), \
      WITH_BITS(float_bits(a) + (a == 0 ? 0 : (uint32_t)b << 23))) \
    X(v_frexp_mant_f32,    F32, F32, NONE, NONE, false, is_normal_or_zero(a), \
      WITH_BITS((float_bits(a) & 0x807fffff) | (a == 0 ? 0 : 126U << 23))) \
    X(v_frexp_exp_i32_f32, I32, F32, NONE, NONE, false, is_normal_or_zero(a), a == 0 ? 0 : (int32_t)biased_exponent(a) - 126) \
    X(v_fract_f32,         F32, F32, NONE, NONE, false, (a >= 0) & (a <= FLT_MAX), a - floorf(a)) \
    X(v_min_f32,           F32, F32, F32,  NONE, false, !isunordered(a, b), lesser(a, b)) \
    X(v_max_f32,           F32, F32, F32,  NONE, false, !isunordered(a, b), greater(a, b)) \
    X(v_med3_f32,          F32, F32, F32,  F32,  false, are_numbers(a, b, c), greater(lesser(a, b), lesser(greater(a, b), c))) \
    X(v_minmax_f32,        F32, F32, F32,  F32,  false, are_numbers(a, b, c), greater(lesser(a, b), c)) \
    X(v_maxmin_f32,        F32, F32, F32,  F32,  false, are_numbers(a, b, c), lesser(greater(a, b), c))

/* The flags mark the lanes that are not ordinary. Where there are none, they are also the carry. */
#define SHORTCUT_LOOP(name, d, a, b, c, has_carry, is_ordinary, result) \
    LANE_LOOP(shortcut_##name, a, b, c, 0, WRITE_##d(result); WRITE_MASK(!(is_ordinary)))
SHORTCUTS(SHORTCUT_LOOP) // NOLINT(misc-redundant-expression): they have no flags
// clang-format on
