/* The helpers of the division sequence, after the pseudocode in AMD's RDNA3 ISA manual. Scaling
 * keeps the Newton steps clear of denormals and overflow. */
#include "sim/engine/alu_math.h"

/* Powers of two by which to scale each operand. Where they differ, v_div_fmas undoes it. */
typedef struct {
    int denominator, numerator;
} Scaling;

static int exponent_field(float value) {
    return (int)(float_bits(value) >> 23 & 0xff);
}

static Scaling choose_scaling(float denominator, float numerator) {
    bool reciprocal_is_denormal = fabsf(denominator) > 0x1p126F;
    bool quotient_is_denormal = fabs((double)numerator / denominator) < 0x1p-126;
    if (exponent_field(numerator) - exponent_field(denominator) >= 96) return (Scaling){64, 0};
    if (exponent_field(denominator) == 0) return (Scaling){64, 64};
    if (reciprocal_is_denormal) return (Scaling){-64, quotient_is_denormal ? 0 : -64};
    if (quotient_is_denormal) return (Scaling){0, 64};
    return exponent_field(numerator) <= 23 ? (Scaling){64, 64} : (Scaling){0, 0};
}

float div_scale_f32(float scaled, float denominator, float numerator) {
    if (denominator == 0 || numerator == 0) return NAN;
    Scaling scaling = choose_scaling(denominator, numerator);
    return ldexpf(scaled, scaled == denominator ? scaling.denominator : scaling.numerator);
}

bool div_needs_rescaling_f32(float denominator, float numerator) {
    Scaling scaling = choose_scaling(denominator, numerator);
    return denominator != 0 && numerator != 0 && scaling.denominator != scaling.numerator;
}

/* The scaling comes before the one rounding, so the sum is kept exact enough: rounded to odd. */
float div_fmas_f32(float a, float b, float c, bool rescale) {
    if (!rescale) return fmaf(a, b, c);
    double product = (double)a * b, sum = product + c, part = sum - product;
    double error = (product - (sum - part)) + (c - part);
    if (isfinite(sum) && error != 0 && !(double_bits(sum) & 1))
        sum = nextafter(sum, error > 0 ? INFINITY : -INFINITY);
    return (float)ldexp(sum, exponent_field(c) > 127 ? 64 : -64);
}

float div_fixup_f32(float quotient, float denominator, float numerator) {
    float sign = !signbit(denominator) == !signbit(numerator) ? 1.0F : -1.0F;
    if (isnan(numerator) || isnan(denominator)) return NAN;
    if ((denominator == 0 && numerator == 0) || (isinf(denominator) && isinf(numerator)))
        return NAN;
    if (denominator == 0 || isinf(numerator)) return sign * INFINITY;
    if (isinf(denominator) || numerator == 0) return sign * 0.0F;
    if (exponent_field(numerator) - exponent_field(denominator) < -150) return sign * 0.0F;
    return isfinite(quotient) ? copysignf(quotient, sign) : sign * INFINITY;
}
