#include "check.inc"

TEST(promotions) {
    char c = bits(0); uchar uc = bits(1); short s = bits(2); ushort us = bits(3);
    int i = bits(4); uint u = bits(5); long l = bits(6); ulong ul = bits(7); bool b = ID & 2;
    PUT(c + uc); PUT(uc - us); PUT(s * c); PUT(~uc); PUT(-us); PUT(+c); PUT(!s); PUT(~b); PUT(-b);
    PUT(c + u); PUT(i + (long)u); PUT(i + ul); PUT(u - (l >> 1)); PUT(-u); PUT(b + b); PUT(~u + 1L);
    PUT(c < u); PUT(i < u); PUT(l < u); PUT(l < ul); PUT(c == uc); PUT(s >= us); PUT(-1 < sizeof i);
    PUT(c / (uc | 1)); PUT(s % (c | 1)); PUT(i / (u | 1)); PUT(l / (u | 1)); PUT(l % (us + 1));
    PUT(ul / (c | 1)); PUT(i / 8); PUT(i % -7); PUT(l / -1000); PUT(ul % 10);
    PUT(b ? c : u); PUT(b ? i : ul); PUT(b ? c : uc); PUT((c, uc)); PUT(l && uc); PUT(ul << 32 || b);
    PUT_TYPE(c + c); PUT_TYPE(+uc); PUT_TYPE(b ? c : c); PUT_TYPE(u + l); PUT_TYPE(l < l);
    PUT_TYPE(!l); PUT_TYPE((i, c)); PUT_TYPE(l && l); PUT(sizeof(c++)); PUT(sizeof(s = l)); PUT(c);
    PUT((char)i); PUT((ushort)c); PUT((ulong)c); PUT((ulong)(uint)s); PUT((bool)(l & ~0xffffffffL));
    PUT((short)(uchar)l); PUT((bool)(uchar)(i << 8)); PUT(i & 3 == 3 | u >> 1 + b ^ 5 < c);
}

TEST(assignments) {
    char c = bits(0); uchar uc = bits(1); short s = bits(2); ushort us = bits(3);
    int i = (short)bits(4); uint u = bits(5); long l = (int)bits(6); bool b = ID & 1; float f = ID;
    PUT(c += 200); PUT(uc -= s); PUT(s *= 77); PUT(us /= -3); PUT(c %= 7u); PUT(uc >>= 3);
    PUT(c >>= 1); PUT(s <<= 9); PUT(us |= c); PUT(c ^= u); PUT(i /= 3u); PUT(u /= -2L); PUT(l &= ~u);
    PUT(c++); PUT(++c); PUT(uc--); PUT(--uc); PUT(us++); PUT(--s); PUT(u--); PUT(++l);
    PUT(b++); PUT(b); PUT(b--); PUT(b); PUT(--b); PUT(b ^= ID); PUT(b += 256); PUT(b &= 2);
    PUT(b = 0.25f * (ID & 1)); PUT(b *= 0.5f); PUT(i = c = u = l = bits(7));
    PUT(i *= 1.5f); PUT(uc = 100); PUT(uc += f); PUT_FLOAT(f++); PUT_FLOAT(--f); PUT_FLOAT(f /= c | 1);
    uchar bytes[4] = {250, 251, 252, ID};
    bool flags[2] = {ID & 4, 2};
    int at = 0;
    PUT(bytes[at++] += 10); PUT(bytes[++at]++); PUT(at); PUT(bytes[ID & 3] <<= 1); PUT(bytes[2]);
    PUT(flags[ID & 1]--); PUT(flags[0] + flags[1]);
    PUT(ID & 1 && (at += 5)); PUT(ID & 2 || at++); PUT(ID & 4 ? at-- : (at *= 3)); PUT(at);
}

TEST(shifts) {
    int n = bits(0); long far = bits(1); char c = bits(2); uchar uc = bits(3);
    uint u = bits(4); long l = bits(5); ulong ul = bits(6);
    PUT(u << n); PUT(u >> n); PUT((int)u >> far); PUT(ul << n); PUT(l >> c); PUT(ul >> far);
    PUT(c >> n); PUT(uc >> c); PUT(uc << 12); PUT(u << 33); PUT(l >> 65); PUT(1u << far);
    PUT(uc <<= n & 15); PUT(u >>= far); PUT_TYPE(c << l); PUT_TYPE(n >> u); PUT_TYPE(ul << c);
}

enum colour { RED, GREEN = 5, BLUE, LAST = BLUE * 2 + (sizeof(long) == 8), };
typedef enum { BELOW = -2, JUST_BELOW, NONE } Level;

TEST(constants) {
    PUT_TYPE(2147483647); PUT_TYPE(2147483648); PUT_TYPE(0x7fffffff); PUT_TYPE(0x80000000);
    PUT_TYPE(037777777777); PUT_TYPE(0x100000000); PUT_TYPE(0x8000000000000000); PUT_TYPE(1u);
    PUT_TYPE(4294967296u); PUT_TYPE(1l); PUT_TYPE(1LU); PUT_TYPE('a'); PUT_TYPE(-2147483648);
    PUT_TYPE(INT_MIN); PUT_TYPE(UINT_MAX); PUT_TYPE(LONG_MIN); PUT_TYPE(UCHAR_MAX); PUT_TYPE(true);
    PUT(-0x80000000); PUT(0777); PUT(0b101); PUT(0xe + 1); PUT('\377'); PUT('\x41' + '\n' + '\0' + '\'');
    PUT('\\' * '"' + '\e'); PUT(ULONG_MAX / 3); PUT(CHAR_MIN + SHRT_MIN);
    PUT_FLOAT(0x1.8p-3f); PUT_FLOAT(.5e1F); PUT_FLOAT(1.f); PUT_FLOAT(1e-45f); PUT_FLOAT(FLT_MAX);
    PUT_FLOAT(M_PI_F); PUT_FLOAT(M_LOG10E_F); PUT_FLOAT(M_2_SQRTPI_F); PUT_FLOAT(-INFINITY);
    enum colour colour = ID % 7;
    Level level = ID % 3 - 2;
    PUT(LAST); PUT(colour - 6 < 0); PUT(BLUE - 7 < 0); PUT(level < NONE); PUT(colour++ + JUST_BELOW);
    PUT_TYPE(colour); PUT_TYPE(level); PUT_TYPE(RED);
    short grid[3][5];
    PUT(sizeof grid); PUT(sizeof grid[0]); PUT(sizeof **grid); PUT(sizeof(int[2][3])); PUT(sizeof(bool));
    PUT(sizeof(global char *)); PUT(sizeof "abc"); PUT(sizeof(unsigned) + sizeof(long int) * 10);
    PUT_TYPE(get_global_id(0)); PUT_TYPE(get_work_dim()); PUT_TYPE(sizeof(int)); PUT_TYPE(out - out);
}

TEST(doubles) {
    float x = as_float(as_int(0.1f) + ID % 5 - 2), y = ID - 31.25f;
    PUT(x < 0.1); PUT(x <= 0.1); PUT(x > 0.1); PUT(x >= 0.1); PUT(x == 0.1); PUT(x != 0.1);
    PUT(0.1 < x); PUT(0.1 <= x); PUT(0.1 > x); PUT(0.1 >= x); PUT(-x < -0.1); PUT(x * 7 > 0.7);
    PUT(x * INFINITY > 1e300); PUT(x * 0 < 1e-300); PUT(NAN != 0.1); PUT((char)ID < 20.3);
    PUT_FLOAT(y * 0.5); PUT_FLOAT(1.0 / y); PUT_FLOAT(y += 3.0); PUT_FLOAT(ID & 1 ? 0.1 : y);
    PUT_FLOAT(2 * M_PI / 7); PUT_FLOAT(1.0 / 3 - 0.333); PUT_FLOAT(0.1f + 0.2); PUT_FLOAT(-(1e-3 + 1));
    PUT((int)2.7); PUT((long)-123456789012.9); PUT((uint)(0.29 * 100)); PUT(!1e-300); PUT(0.1 + 0.2 == 0.3);
    PUT((ulong)1.8e19); PUT(16777217 > 16777216.0); PUT((int)1e6);
}

TEST(floats) {
    float x = as_float((uint)bits(0)), y = as_float((uint)bits(1)), small = (char)bits(2) * 0.75f;
    PUT_FLOAT(x + y); PUT_FLOAT(x * small); PUT_FLOAT(small / 3); PUT_FLOAT(-x); PUT_FLOAT(0 - x);
    PUT(x < y); PUT(!(x >= y)); PUT(x != y); PUT(!x); PUT(x && y); PUT((bool)x);
    PUT((int)small); PUT((char)small); PUT((long)(small * 1e15f)); PUT((ulong)(fabs(small) * 1.9e17f));
    PUT_FLOAT(bits(3)); PUT_FLOAT((long)bits(4)); PUT_FLOAT((uint)bits(5)); PUT_FLOAT((int)bits(6));
    PUT(16777217 == 16777216.0f); PUT_FLOAT(ID & 1 ? small : bits(7)); PUT_FLOAT(x > 0);
}
