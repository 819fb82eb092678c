#include "check.inc"

#define CONVERSIONS(x, mode)                                                                      \
    PUT(convert_char##mode(x)); PUT(convert_uchar##mode(x)); PUT(convert_short##mode(x));         \
    PUT(convert_ushort##mode(x)); PUT(convert_int##mode(x)); PUT(convert_uint##mode(x));          \
    PUT(convert_long##mode(x)); PUT(convert_ulong##mode(x))

#define INTEGER(T, Signed, Unsigned)                                                              \
    TEST(on_##T) {                                                                                \
        T a = bits(0), b = bits(1), c = bits(2);                                                  \
        PUT(abs(a)); PUT(abs_diff(a, b)); PUT(add_sat(a, b)); PUT(sub_sat(a, b)); PUT(hadd(a, b)); \
        PUT(rhadd(a, b)); PUT(clz(a)); PUT(popcount(a)); PUT(rotate(a, b)); PUT(mul_hi(a, b));    \
        PUT(mad_hi(a, b, c)); PUT(mad_sat(a, b, c)); PUT(min(a, b)); PUT(max(a, b));              \
        PUT(clamp(a, min(b, c), max(b, c))); PUT(select(a, b, (Signed)c));                        \
        PUT(select(a, b, (Unsigned)c)); PUT(bitselect(a, b, c)); PUT(any((Signed)a));             \
        PUT(all((Signed)b)); PUT(as_##Signed(a)); PUT(as_##Unsigned(a));                          \
        PUT_TYPE(abs(a)); PUT_TYPE(clz(a)); PUT_TYPE(min(a, b));                                  \
        CONVERSIONS(a, ); CONVERSIONS(b, _sat);                                                   \
        PUT_FLOAT(convert_float(a)); PUT_FLOAT(convert_float_rtz(a));                             \
        PUT_FLOAT(convert_float_rtp(b)); PUT_FLOAT(convert_float_rtn(c));                         \
    }
INTEGER(char, char, uchar)
INTEGER(uchar, char, uchar)
INTEGER(short, short, ushort)
INTEGER(ushort, short, ushort)
INTEGER(int, int, uint)
INTEGER(uint, int, uint)
INTEGER(long, long, ulong)
INTEGER(ulong, long, ulong)

TEST(widening) {
    ulong a = bits(0), b = bits(1);
    PUT(upsample((char)a, (uchar)b)); PUT(upsample((uchar)a, (uchar)b));
    PUT(upsample((short)a, (ushort)b)); PUT(upsample((ushort)a, (ushort)b));
    PUT(upsample((int)a, (uint)b)); PUT(upsample((uint)a, (uint)b));
    PUT(mul24((int)a >> 8, (int)(char)b)); PUT(mul24((uint)a >> 8, (uint)b >> 8));
    PUT(mad24((int)(short)a, (int)(short)b, ID)); PUT(mad24((uint)a >> 8, (uint)b >> 8, (uint)b));
}

TEST(on_float) {
    float x = (char)bits(0) * 0.25f + ID % 3, y = (int)bits(1), z = ID - 20.5f;
    float far = ID == 7 ? NAN : ldexp(x, ID);
    PUT_FLOAT(fabs(x)); PUT_FLOAT(floor(x)); PUT_FLOAT(ceil(x)); PUT_FLOAT(trunc(x)); PUT_FLOAT(rint(z));
    PUT_FLOAT(fmin(far, z)); PUT_FLOAT(fmax(z, far)); PUT_FLOAT(min(x, z)); PUT_FLOAT(max(y, z));
    PUT_FLOAT(clamp(z, -3.0f, 9.0f)); PUT_FLOAT(copysign(x, y)); PUT_FLOAT(ldexp(z, 5 * ID - 170));
    PUT_FLOAT(fma(y, z, x)); PUT_FLOAT(mad(x, z, 1.0f)); PUT_FLOAT(sqrt(z * z)); PUT(as_int(z));
    PUT_FLOAT(select(x, y, ID & 2)); PUT_FLOAT(bitselect(x, z, -0.0f));
    PUT(convert_int(x)); PUT(convert_int_rte(z)); PUT(convert_short_rtp(x)); PUT(convert_long_rtn(x));
    CONVERSIONS(far, _sat); CONVERSIONS(z, _sat_rte); CONVERSIONS(x, _sat_rtp); CONVERSIONS(x, _sat_rtn);
}

kernel void second_results(global uint *out, global float *floats, global int *ints) {
    local float wholes[64];
    local int powers[64];
    float x = ID * 1.375f - 40.5f, whole;
    int power;
    PUT_FLOAT(fract(x, &whole)); PUT_FLOAT(whole); PUT_FLOAT(frexp(x, &power)); PUT(power);
    PUT_FLOAT(modf(x, wholes + ID)); PUT_FLOAT(wholes[ID]); PUT_FLOAT(frexp(x, powers + ID)); PUT(powers[ID]);
    PUT_FLOAT(fract(x, floats + ID)); PUT_FLOAT(floats[ID]); PUT_FLOAT(remquo(x, 3.0f, ints + ID)); PUT(ints[ID] % 8);
}

/* Only what does not depend on the order of the work-items is looked at. */
#define ATOMICS(T, cells)                                                                         \
    if (ID < 12) cells[ID] = ID == 4 ? -1 : 5;                                                    \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                          \
    atomic_add(cells, (T)ID); atomic_sub(cells + 1, (T)ID); atomic_min(cells + 2, (T)(ID - 9));   \
    atomic_max(cells + 3, (T)(ID - 9)); atomic_and(cells + 4, (T)~(ID << 3));                     \
    atomic_or(cells + 5, (T)(ID << 9)); atomic_xor(cells + 6, (T)(ID * ID));                      \
    atomic_inc(cells + 7); atom_dec(cells + 8);                                                   \
    PUT(ID == 40 ? atomic_xchg(cells + 9, (T)-3) : 0);                                            \
    PUT(ID < 2 ? atomic_cmpxchg(cells + 10 + ID, (T)(5 + ID), (T)77) : 0);                        \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                          \
    PUT(cells[ID % 12])

kernel void atomics(global uint *out, volatile global int *ints, global uint *uints) {
    local int local_ints[12];
    volatile local uint local_uints[12];
    ATOMICS(int, ints); ATOMICS(uint, uints); ATOMICS(int, local_ints); ATOMICS(uint, local_uints);
}

TEST(work_items) {
    uint place = get_global_id(1) * 7 + get_global_id(2) * 31, axis = place % 3;
    PUT(get_work_dim()); PUT(get_global_id(axis) * place); PUT(get_local_id(axis) * place);
    PUT(get_group_id(axis) * place); PUT(get_global_size(axis)); PUT(get_local_size(axis));
    PUT(get_num_groups(axis)); PUT(get_global_offset(axis));
}
