/* Each PUT has one element of `out`, which adds up a hash of its value in every work-item. So a
 * mismatch at out[n] names the kernel's nth PUT, from 0.
 *
 * The expected values are from PoCL, and Oclgrind gives the same but for these, where PoCL follows
 * the standards: -- on a bool, sub_sat and mad_sat on long, convert_short_rtp, convert_long_rtn, and
 * saturating a NaN to a signed type. */
#pragma once
#pragma OPENCL FP_CONTRACT OFF

#define TEST(name) kernel void name(global uint *out)
#define ID ((int)get_global_id(0))
#define PUT(value) put(out++, (long)(value))
#define PUT_FLOAT(value) put_float(out++, value)
/* An integer expression's size, and whether it is signed once promoted. */
#define PUT_TYPE(value) PUT(2 * sizeof(value) + ((1 ? 0 : (value)) - 1 < 0))

void put(global uint *sum, ulong value) {
    uint hash = ((uint)value + (uint)(value >> 32) * 0x85ebca6bu + ID) * 0x9e3779b1u;
    atomic_add(sum, (hash ^ hash >> 15) * (2 * ID + 1));
}

void put_float(global uint *sum, float value) { put(sum, value == value ? as_uint(value) : 1); }

/* Bits that differ by work-item and by `seed`. Three in four are at the edge of a type's range. */
ulong bits(int seed) {
    ulong x = (ID + 64 * seed + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
    x ^= x >> 32;
    ulong edge = (x & 4 ? 0 : 1UL << ((8 << (x >> 3 & 3)) - 1)) + (x >> 5 & 3) - 2;
    return x & 3 ? edge : x * 0x94d049bb133111eb;
}
