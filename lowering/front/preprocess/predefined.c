/* The macros of OpenCL C 1.2, sections 6.10 and 6.12, each as it would follow #define. */
#include "lowering/front/preprocess/macro.h"

#include <ctype.h>

static const char *const definitions[] = {
    "__WAVESIM__ 1",
    "__OPENCL_VERSION__ 120",
    "__OPENCL_C_VERSION__ 120",
    "CL_VERSION_1_0 100",
    "CL_VERSION_1_1 110",
    "CL_VERSION_1_2 120",
    "CL_VERSION_2_0 200",
    "CL_VERSION_3_0 300",
    "__ENDIAN_LITTLE__ 1",
    "cl_khr_byte_addressable_store 1",
    "cl_khr_global_int32_base_atomics 1",
    "cl_khr_global_int32_extended_atomics 1",
    "cl_khr_local_int32_base_atomics 1",
    "cl_khr_local_int32_extended_atomics 1",
    "cl_khr_subgroups 1",
    "CLK_LOCAL_MEM_FENCE 1",
    "CLK_GLOBAL_MEM_FENCE 2",
    "NULL ((void *)0)",
    "_Pragma(text)",
    "kernel_exec(size, type) kernel __attribute__((work_group_size_hint(size, 1, 1)))",
    "__kernel_exec(size, type) kernel_exec(size, type)",
    "__ATOMIC_RELAXED 0",
    "__ATOMIC_ACQUIRE 2",
    "__ATOMIC_RELEASE 3",
    "__ATOMIC_ACQ_REL 4",
    "__ATOMIC_SEQ_CST 5",
    "CHAR_BIT 8",
    "CHAR_MAX 127",
    "CHAR_MIN (-128)",
    "SCHAR_MAX 127",
    "SCHAR_MIN (-128)",
    "UCHAR_MAX 255",
    "SHRT_MAX 32767",
    "SHRT_MIN (-32768)",
    "USHRT_MAX 65535",
    "INT_MAX 2147483647",
    "INT_MIN (-2147483647 - 1)",
    "UINT_MAX 0xffffffff",
    "LONG_MAX 0x7fffffffffffffffL",
    "LONG_MIN (-0x7fffffffffffffffL - 1)",
    "ULONG_MAX 0xffffffffffffffffUL",
    "FLT_DIG 6",
    "FLT_MANT_DIG 24",
    "FLT_MAX_10_EXP 38",
    "FLT_MAX_EXP 128",
    "FLT_MIN_10_EXP (-37)",
    "FLT_MIN_EXP (-125)",
    "FLT_RADIX 2",
    "FLT_MAX 0x1.fffffep127f",
    "FLT_MIN 0x1p-126f",
    "FLT_EPSILON 0x1p-23f",
    "MAXFLOAT FLT_MAX",
    "HUGE_VALF INFINITY",
    "INFINITY as_float(0x7f800000)",
    "NAN as_float(0x7fc00000)",
    "FP_ILOGB0 INT_MIN",
    "FP_ILOGBNAN INT_MAX",
    "M_E_F 2.718281828459f",
    "M_LOG2E_F 1.442695040889f",
    "M_LOG10E_F 0.434294481903f",
    "M_LN2_F 0.693147180560f",
    "M_LN10_F 2.302585092994f",
    "M_PI_F 3.141592653590f",
    "M_PI_2_F 1.570796326795f",
    "M_PI_4_F 0.785398163397f",
    "M_1_PI_F 0.318309886184f",
    "M_2_PI_F 0.636619772368f",
    "M_2_SQRTPI_F 1.128379167096f",
    "M_SQRT2_F 1.414213562373f",
    "M_SQRT1_2_F 0.707106781187f",
    "M_PI 3.141592653589793",
    "M_E 2.718281828459045",
    "M_LOG2E 1.4426950408889634",
    "M_LOG10E 0.4342944819032518",
    "M_LN2 0.6931471805599453",
    "M_LN10 2.302585092994046",
    "M_PI_2 1.5707963267948966",
    "M_PI_4 0.7853981633974483",
    "M_1_PI 0.3183098861837907",
    "M_2_PI 0.6366197723675814",
    "M_2_SQRTPI 1.1283791670955126",
    "M_SQRT2 1.4142135623730951",
    "M_SQRT1_2 0.7071067811865476",
};

const char *predefined_macro(const char *name) {
    size_t length = strlen(name);
    if (length < 3 || (islower((unsigned char)name[0]) && !strchr(name, '_'))) return NULL;
    for (size_t i = 0; i < COUNT_OF(definitions); i++) {
        const char *line = definitions[i];
        if (line[0] == name[0] && strncmp(line, name, length) == 0 &&
            (line[length] == ' ' || line[length] == '('))
            return line;
    }
    return NULL;
}

void predefined_suggest(Arena *arena, Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(definitions); i++)
        suggestion_offer(suggestion,
                         arena_strndup(arena, definitions[i], strcspn(definitions[i], " (")));
}
