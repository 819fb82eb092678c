/* The decoded form of the code, and the handlers that run it. Private to sim/. */
#pragma once

#include "sim/wave.h"

#if defined(__x86_64__)
#define AVX2_FUNCTION __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#else
#define AVX2_FUNCTION
#endif

/* Past SCC, the scalar file has a pair that reads as zero and a range that swallows writes. */
enum {
    SCALAR_ZERO = REG_SCC + 2,
    SCALAR_SINK = SCALAR_ZERO + 2,
    SCALAR_FILE_SIZE = SCALAR_SINK + 16
};

/* The MODE register. A denormal field has a bit to keep inputs, then one to keep results. */
enum {
    MODE_ROUNDING = 0xf,
    MODE_DENORM_32_SHIFT = 4,
    MODE_DENORM_16_64_SHIFT = 6,
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9
};

static inline uint32_t initial_mode(const Kernel *kernel) {
    const uint32_t *field = kernel->descriptor;
    return (field[AMDHSA_float_round_mode_32] & 3) |
           (field[AMDHSA_float_round_mode_16_64] & 3) << 2 |
           (field[AMDHSA_float_denorm_mode_32] & 3) << MODE_DENORM_32_SHIFT |
           (field[AMDHSA_float_denorm_mode_16_64] & 3) << MODE_DENORM_16_64_SHIFT |
           (field[AMDHSA_dx10_clamp] ? MODE_DX10_CLAMP : 0) |
           (field[AMDHSA_ieee_mode] ? MODE_IEEE : 0);
}

static inline uint32_t workitem_ids(const uint32_t size[3], uint32_t item) {
    return item % size[0] | item / size[0] % size[1] << 10 | item / size[0] / size[1] << 20;
}

/* Runs one instruction, and returns the next. */
typedef const Decoded *(*Handler)(Wave *wave, const Decoded *op);

typedef enum {
    SOURCE_SCALAR,   /* sgpr[index] | constant: one of the two is zero */
    SOURCE_VECTOR,   /* vgpr + index */
    SOURCE_MODIFIED, /* vgpr + index, or a scalar, with neg or abs to apply */
} SourceKind;

typedef struct {
    uint32_t index;
    uint8_t kind; /* SourceKind */
    bool is_vector;
    uint64_t constant;
} DecodedSource;

struct Decoded {
    Handler run;
    uint32_t dst[MAX_DESTINATIONS]; /* offsets into sgpr or vgpr */
    DecodedSource src[MAX_SOURCES];
    /* Instructions from here to the next one that may branch, stop or write EXEC, inclusive. */
    uint32_t run_length;
    uint32_t index;                 /* in Dispatch.code */
    const Decoded *target;          /* of a branch */
    const Instruction *instruction; /* NULL past the end of the code */
    uint32_t address;
    int32_t offset; /* of a memory access */
};

/* What a handler returns after a fault. Its own handler returns it again. */
extern const Decoded engine_stopped;
const Decoded *engine_stop(Wave *wave, const Decoded *op, WaveState state, const char *problem);

static inline uint32_t scalar_32(const Wave *wave, const DecodedSource *source) {
    return wave->sgpr[source->index] | (uint32_t)source->constant;
}
static inline uint64_t scalar_64(const Wave *wave, const DecodedSource *source) {
    return load_bytes(&wave->sgpr[source->index], sizeof(uint64_t)) | source->constant;
}

/* decode.c */
bool engine_has_avx2(void);
bool engine_decode(Arena *arena, Dispatch *dispatch, Diag *diag);

/* Each of these returns NULL for an instruction that is not its business. */
Handler engine_scalar_handler(Opcode opcode);
Handler engine_special_handler(Opcode opcode);
Handler engine_lanes_handler(Opcode opcode);
Handler engine_lanes_avx2_handler(const Instruction *instruction, bool keeps_denormals);
Handler engine_access_handler(const Instruction *instruction);
Handler engine_access_avx2_handler(const Instruction *instruction);

/* special.c */
bool engine_branch_is_taken(const Wave *wave, Opcode opcode);
const Decoded *engine_run_past_end(Wave *wave, const Decoded *op);

/* access.c */
void engine_describe_access(const Wave *wave, const Decoded *op, MemoryAccess *access);
/* Any memory instruction, lane by lane. Faster handlers fall back on it. */
const Decoded *engine_run_access(Wave *wave, const Decoded *op);
