/* What the two hosts share. speed.py puts the macros that describe a case before them:
 * ARGUMENTS(BUFFER, VALUE), KERNEL, SOURCE, GROUP and SHOWN. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// clang-format off
#define IGNORE(...)
#define DECLARE(name, type, count, step, ...) static type name[count];
#define FILL(name, type, count, step, ...) { \
        static const type pattern[] = {__VA_ARGS__}; \
        for (size_t i = 0; i < (count); i++) \
            name[i] = pattern[i % (sizeof pattern / sizeof *pattern)] + (type)((step) * i); \
    }
#define PRINT(name, type, count, ...) \
    for (size_t i = 0; i < (count) && i < SHOWN; i++) printf("%.21Lg ", (long double)name[i]); \
    printf("\n");
// clang-format on

ARGUMENTS(DECLARE, IGNORE)

static void fill_buffers(void) {
    ARGUMENTS(FILL, IGNORE)
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* A line with the time, then one for each buffer. */
static void report(double seconds) {
    printf("%.9f\n", seconds);
    ARGUMENTS(PRINT, IGNORE)
}
