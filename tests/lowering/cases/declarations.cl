#include "check.inc"

typedef unsigned int uint;
typedef int Row[3], *Cursor;
typedef const global uint *Input;
typedef local short Shared;
constant int LENGTH = 2 + 2;
static constant char table[][3] = {{1, -2}, 3, 4, 5, {6}, -7};
__constant float weights[4] = {0.25, 1.0f / 3, -2};
constant const ulong masks[] = {~0UL, 1UL << 40, 'x', };
constant char greeting[] = "he" "llo\t\x80\0011";

static inline int sum(const int values[static 3]), (twice)(int);
int trace(int matrix[][3], int n) { return n ? matrix[n - 1][n - 1] + matrix[0][0] : 0; }
static inline int sum(const int values[static 3]) { return values[0] + values[1] + values[2]; }
static int twice(int x) { int *p = &x; *p *= 2; return x; }
void swap(Cursor a, Cursor b) { int kept = *a; *a = *b; *b = kept; }
local int *middle(local int *restrict first, size_t count) { return first + count / 2; }
uchar narrow(char x) { return x * 3; }
int mark(int *p) { if (*p & 1) return 1; *p += 8; }

TEST(arrays) {
    int flat[2][3] = {1, 2, 3, ID}, ragged[][3] = {{ID}, {4, 5}, 6}, scalar = {7};
    char cube[2][2][3] = {{1, 2, 3, 4}, {{5}, ID}};
    long large[40] = {ID, -1};
    Row rows[3] = {{0}, {ID, 2, 3}};
    uchar word[6] = "ab\xff", exact[2] = "xy", words[][3] = {"a", "bc"};
    constant short inner[2] = {-1, 2};
    PUT(flat[ID & 1][ID % 3]); PUT(sizeof ragged); PUT(ragged[ID % 3][ID / 3 % 3]); PUT(scalar);
    PUT(cube[ID & 1][ID >> 1 & 1][ID % 3]); PUT(large[ID % 40]); PUT(sum(rows[ID % 3]));
    PUT(trace(rows, ID & 3)); PUT(table[ID & 3][ID % 3]); PUT(sizeof table); PUT(masks[ID % 3]);
    PUT_FLOAT(weights[ID % LENGTH]); PUT(inner[ID & 1]); PUT((ID % 3)[flat[0]]); PUT(*(*(flat + 1)));
    PUT(word[ID % 6]); PUT(exact[ID & 1]); PUT(words[ID & 1][ID % 3]); PUT(sizeof greeting);
    PUT(greeting[ID % sizeof greeting]); PUT("0123456789abcdef"[ID & 15]);
    int total = 0;
    for (int i = 0; i < 3; i++) {
        int fresh[3] = {i};
        total += fresh[ID % 3]++;
    }
    PUT(total);
}

TEST(pointers) {
    local int shared[64];
    Shared halves[64];
    int own[6] = {1, 2, 3, 4, 5, 6}, a = ID, b = -ID, (*pairs)[2] = (int (*)[2])own;
    shared[ID] = ID * ID;
    halves[ID] = -ID;
    barrier(CLK_LOCAL_MEM_FENCE);
    int *p = own + ID % 3, **pp = &p;
    PUT(*p++); PUT(*++p); PUT(p[-1]); PUT((*p)--); PUT(*(p -= 2u)); PUT(p - own); PUT(own - p);
    PUT(**pp); PUT(*(*pp += (ID & 1) == 1)); PUT(p > own); PUT(&own[6] - p); PUT(pairs[ID % 3][1]);
    PUT(pairs + 2 - pairs); PUT((char *)(&own + 1) - (char *)own); PUT(((uchar *)&b)[ID & 3]);
    local int *q = middle(shared, 64) + (char)(ID - 32);
    PUT(*q); PUT(shared - q); PUT(q >= shared + 9); PUT(*(q - (ulong)ID / 2)); PUT(halves[63L - ID]);
    PUT(((local uchar *)(local void *)q)[1]); PUT(*(volatile local int *)q);
    constant char *c = &table[1][2];
    Input input = out;
    PUT(c[-(ID & 3)]); PUT(c - table[0]); PUT(input + ID - out); PUT(input - ID < input);
    swap(ID & 1 ? &a : own, &b);
    PUT(a); PUT(b); PUT(own[0]); PUT(twice(a) + a); PUT(narrow(ID * 9));
    mark(&a);
    PUT(a);
}

/* In local and private memory 0 is an address, and the null pointer is not 0. */
TEST(null_pointers) {
    local int first[2];
    constant int one = 1;
    int own = 3, *some[3] = {&own}, *many[40] = {0, &own};
    local int *l = ID & 1 ? first : 0, *locals[2] = {first};
    global uint *g = ID & 2 ? NULL : out, *globals[2] = {out};
    constant int *c = ID & 4 ? &one : (constant int *)0;
    int *p = ID & 8 ? &own : NULL;
    PUT(!l); PUT(l == NULL); PUT(0 != g); PUT((bool)c); PUT(p && *p); PUT(p ? *p : -1); PUT(l == first);
    PUT(!some[ID % 3]); PUT(many[ID % 40] == 0); PUT(!locals[ID & 1]); PUT(!globals[ID & 1]);
    PUT((void *)p == NULL); PUT(!(local char *)l);
}

TEST(scopes) {
    int x = ID, min = 2, step = 3;
    {
        int y = x + 1, x = y * 2;
        typedef char Row;
        enum { LENGTH = 9 };
        PUT(x + sizeof(Row) + LENGTH);
    }
    for (int x = 0, Cursor = 2; x < 2; x++) {
        int x = Cursor * min;
        step += x;
    }
    const int count = 3;
    volatile short counter = x;
    unsigned const long (wide) = counter++;
    signed char bytes[LENGTH == 4 ? 2 : 1] = {-1, -2};
    PUT(x + step); PUT(sizeof(Row)); PUT(wide - counter); PUT(count * bytes[ID & 1]);
}

TEST(switches) {
    int total = 0;
    for (int i = 0; i < 6; i++) {
        switch ((char)(ID + i * 50)) {
            int skipped;
        case -100: case 3: skipped = i; total += skipped;
        default: total++;
            if (i & 1) continue;
        case 'A': { int inner = 7; total *= inner; if (ID & 4) break; }
        case LENGTH + 1: skipped = 2; total -= skipped; break;
        case 200: total = -1;
        }
        total ^= 1;
    }
    PUT(total);
    switch (bits(0)) {
    case -1: total = 1; break;
    case 0x7fffffff: total = 2; break;
    case 0x80000000: switch (ID & 1) { case 0: total = 3; break; default: ; }
    case 1UL << 63: total += 4;
    }
    PUT(total);
    switch ((uint)bits(1)) { case -2: total = 5; }
    switch (total++) {}
    switch (ID > 9) { default: do { if (ID & 1) continue; total++; } while (++total & 6); }
    PUT(total);
}

__attribute__((always_inline, unused)) float scale(float x) __attribute__((const));
float scale(float x) { return x * 2; }

__kernel __attribute__((reqd_work_group_size(64, 1, 1))) __attribute__((vec_type_hint(float4)))
void attributes(__global uint *__restrict out) {
    __private char bytes[3] __attribute__((aligned(16))) = {1};
    int total = 0;
#pragma unroll 4
    for (int i = 0; i < ID; i++) total += scale(i);
    _Pragma("unroll") while (total % 5) total++;
    PUT(total); PUT((size_t)bytes % 16);
}
