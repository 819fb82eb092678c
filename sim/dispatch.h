/* A kernel made ready to run on one launch: decoded code, mapped memory, initial state. */
#pragma once

#include "isa/launch/launch.h"
#include "sim/memory.h"

/* What registers, LDS and scratch hold until they are written. Zeros would hide bugs. */
#define JUNK UINT32_C(0xbaadf00d)
/* The address of the first instruction. */
#define CODE_BASE UINT64_C(0xfff000000000)

/* Where the private segment buffer says that a wave's scratch is. */
#define SCRATCH_BASE UINT64_C(0xffe000000000)

typedef struct Decoded Decoded;

typedef struct {
    const Program *program;
    const Kernel *kernel;
    const Launch *launch;
    unsigned wave_size, waves_per_group;
    bool uses_avx2;

    Decoded *code; /* without notes; one more entry, past the end, stops the wave */
    size_t code_count;
    const Decoded *entry;
    uint32_t *constant_rows; /* for the fast path */

    Memory memory;
    uint64_t data_address, kernarg_address, packet_address;
    /* 0 for what the program has no use for. */
    uint64_t globals_address, got_address, queue_address;
    uint32_t lds_symbols_address;
    uint32_t lds_bytes, scratch_bytes; /* for a work-group, and for a lane */

    unsigned sgpr_count, vgpr_count; /* as many as the code can reach */
    SgprLayout sgpr_layout;
    uint32_t *initial_sgprs;   /* but for what differs from wave to wave */
    uint32_t *whole_group_ids; /* x | y << 10 | z << 20 of each work-item in a whole group */
} Dispatch;

typedef enum {
    LANES_BEST, /* AVX2 if the CPU has it and WAVESIM_PORTABLE is not set */
    LANES_PORTABLE,
} LanePath;

/* The launch must have passed launch_fit. Runs update its buffers in place. NULL on failure. */
Dispatch *dispatch_load(Arena *arena, const Program *program, const Kernel *kernel,
                        const Launch *launch, LanePath path, Diag *diag);

/* kernarg.c: maps the buffers, the kernarg segment and the dispatch packet, and shares out LDS. */
bool dispatch_map_arguments(Arena *arena, Dispatch *dispatch, Diag *diag);
