/* What the expressions of the opcode table may call. Each is defined for every input. */
#pragma once

#include "base/arena.h"
#include "base/bits.h"

#include <math.h>

static inline bool add_overflows(uint32_t a, uint32_t b) {
    return (~(a ^ b) & (a ^ (a + b))) >> 31;
}
static inline bool sub_overflows(uint32_t a, uint32_t b) {
    return ((a ^ b) & (a ^ (a - b))) >> 31;
}
static inline uint32_t carry_out(uint64_t wide, uint32_t *carry) {
    *carry = wide >> 32 & 1;
    return (uint32_t)wide;
}
/* The sign of the 65-bit sum. */
static inline bool sum_is_negative(int64_t a, int64_t b) {
    return (a >> 1) + (b >> 1) + (a & b & 1) < 0;
}
static inline uint32_t absolute(uint32_t a) {
    return (int32_t)a < 0 ? -a : a;
}
static inline uint32_t u24(uint32_t a) {
    return a & 0xffffff;
}
static inline uint32_t i24(uint32_t a) {
    return (uint32_t)((int32_t)(a << 8) >> 8);
}
static inline int64_t signed_field(int64_t a, unsigned offset, unsigned width) {
    return width ? sign_extend((uint64_t)(a >> offset), MIN(width, 64)) : 0;
}
static inline uint64_t whole_quads(uint64_t mask) {
    return ((mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111111111111111) * 15;
}
static inline uint64_t reverse_bits(uint64_t a) {
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    return __builtin_bswap64((a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f));
}
static inline uint32_t first_one_from_low(uint64_t a) {
    return a ? (uint32_t)__builtin_ctzll(a) : UINT32_MAX;
}
static inline uint32_t first_one_from_high(uint64_t a) {
    return a ? (uint32_t)__builtin_clzll(a) : UINT32_MAX;
}

static inline float flush_f32(float a) {
    uint32_t bits = float_bits(a);
    return float_from_bits(bits & 0x7f800000 ? bits : bits & 0x80000000);
}
static inline bool is_signaling_f32(float a) {
    return (float_bits(a) & 0x7fffffff) - 0x7f800001 < 0x3fffff;
}
/* In IEEE mode: a quiet NaN loses to a number, a signaling one wins, and -0 is below +0. */
static inline float min_f32(float a, float b) {
    float lesser = a == b               ? float_from_bits(float_bits(a) | float_bits(b))
                   : (a < b) | isnan(b) ? a
                                        : b;
    return is_signaling_f32(a) | is_signaling_f32(b) ? NAN : lesser;
}
static inline float max_f32(float a, float b) {
    return -min_f32(-a, -b);
}
static inline int32_t saturate_to_i32(float a) {
    bool fits = a >= -0x1p31F && a < 0x1p31F;
    return (int32_t)(fits ? a : 0) | (a >= 0x1p31F ? INT32_MAX : 0) |
           (a < -0x1p31F ? INT32_MIN : 0);
}
static inline uint32_t saturate_to_u32(float a) {
    return (uint32_t)(a > 0 && a < 0x1p32F ? a : 0) | (a >= 0x1p32F ? UINT32_MAX : 0);
}

/* alu_division.c */
float div_scale_f32(float scaled, float denominator, float numerator);
bool div_needs_rescaling_f32(float denominator, float numerator);
float div_fmas_f32(float a, float b, float c, bool rescale);
float div_fixup_f32(float quotient, float denominator, float numerator);
