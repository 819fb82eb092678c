#define HEADER(name) #name
#include HEADER(check.inc)
#include "check.inc"

#ifndef FLAG /* the case defines both otherwise */
#define FLAG 0
#define FROM_OPTION(x) 0
#endif
#define CAT(a, b) a##b
#define JOIN(a, b) CAT(a, b)
#define THREE(a, b, c) a##b##c
#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define FOURTH(a, b, c, d, ...) d
#define COUNT(...) FOURTH(__VA_ARGS__, 3, 2, 1, 0)
#define OPTIONAL(first, rest...) COUNT(first, ##rest)
#define APPLY(f, ...) f(__VA_ARGS__)
#define NOTHING
#define NONE() 4
#define PARENTHESIS (
#define SQUARE(x) x * x
#define ALIAS SQUARE
#define TWO 2
#define SPL\
IT(x) (x +\
1)

int digest(constant char *text) {
    uint sum = 0;
    while (*text) sum = sum * 31 + *text++;
    return sum;
}

TEST(macros) {
    int self = ID, ping = 1, pong = 2, f = 3, g = 5, TWO1 = 7, SQUARE = 11;
#define self (self + 1)
#define ping pong * 10
#define pong ping + 100
#define f(a) a * g
#define g(a) f(a)
    PUT(self); PUT(ping); PUT(pong); PUT(f(2)(9)); PUT(SQUARE(ID + 1)); PUT(ALIAS(3)); PUT(SQUARE);
    PUT(CAT(TWO, 1)); PUT(JOIN(TWO, 1)); PUT(CAT(TW, O)); PUT(CAT(, 5) + CAT(6, )); PUT(THREE(1, , 3));
    PUT(THREE(, , 8)); PUT(ID CAT(<, <) 2); PUT(CAT(0x, 1f)); PUT(COUNT(a)); PUT(COUNT((a, b), c));
    PUT(OPTIONAL(a)); PUT(OPTIONAL(a, b, c)); PUT(APPLY(max, ID, 9)); PUT(APPLY(SQUARE, TWO));
    PUT(NONE( ) NOTHING); PUT(SQUARE(SQUARE(2))); PUT(-NOTHING-ID); PUT(SPLIT(1\
0));
    PUT(-\
-TWO1); /* a comment that ends over two lines *\
/ PUT(SQUARE
        (4)); // a comment that goes on \
    PUT(0);
    PUT(digest(TEXT(  a +  b/**/c))); PUT(digest(TEXT("q\n" '\''))); PUT(digest(EXPANDED(-TWO TWO)));
    PUT(digest(EXPANDED(SQUARE( 1)+CAT( a, b)))); PUT(sizeof TEXT()); PUT(FROM_OPTION(ID)); PUT(FLAG);
#line 500
    PUT(__LINE__);
}

TEST(conditionals) {
    int taken = 0;
#if -1 < 0u || 0xffffffff < 0 || 2147483647 + 1 < 0
    taken |= 1;
#elif (1 < 2) << 40 > 1 << 20 && !0 << 32 != 1 && 'a' << 32 != 'a'
    taken |= 2;
#else
#error not reached
#endif
#if defined TWO && defined(CAT) && !defined UNKNOWN && UNKNOWN + 1 == TWO - 1 && 1ULL
    taken |= 4;
#endif
#if 0 && 1 / 0 || (1 ? -1 : 0u) > 0 && -7 / 2 == -3 && ~0 == -1
    taken |= 8;
#endif
#if 0
    it's not C @ all
#  if 1 / 0
#  unknown
#  endif
#elif __OPENCL_VERSION__ >= CL_VERSION_1_2 && __ENDIAN_LITTLE__
    taken |= 16;
#elif 1 / 0
#endif
#undef TWO
#
#ifndef TWO
    taken |= 32;
#endif
    PUT(taken);
}
