#include "base/bits.h"

#include <math.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "wavesim needs a little-endian host");

float half_from_bits(uint16_t bits) {
    uint32_t sign = (uint32_t)(bits & 0x8000) << 16, exponent = bits >> 10 & 31,
             fraction = bits & 0x3ff;
    if (exponent == 31) return float_from_bits(sign | 0x7f800000 | fraction << 13);
    if (exponent == 0) return float_from_bits(sign | float_bits((float)fraction * 0x1p-24F));
    return float_from_bits(sign | (exponent + 112) << 23 | fraction << 13);
}

uint16_t half_bits(double value) {
    uint16_t sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value)) return (uint16_t)(sign | 0x7e00 | (double_bits(value) >> 42 & 0x3ff));
    double magnitude = fabs(value);
    if (magnitude >= 65520) return sign | 0x7c00;
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    /* The hidden bit, and a fraction that rounds up to it, both carry into the exponent. */
    return (uint16_t)(sign |
                      (((exponent + 14) << 10) + (int)rint(ldexp(magnitude, 10 - exponent))));
}
