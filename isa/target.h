/* The chips that wavesim knows, and what their instruction sets allow. */
#pragma once

#include "base/diag.h"

typedef enum { TARGET_GFX900, TARGET_GFX1030, TARGET_GFX1100, TARGET_COUNT } TargetId;

/* Sets of targets. */
enum {
    GFX9 = 1 << TARGET_GFX900,
    GFX10 = 1 << TARGET_GFX1030,
    GFX11 = 1 << TARGET_GFX1100,
    GFX9_10 = GFX9 | GFX10,
    GFX10_UP = GFX10 | GFX11,
    GFX_ALL = GFX9 | GFX10 | GFX11,
};

enum {
    MAX_WAVE_SIZE = 64,
    MAX_GROUP_SIZE = 1024,
    MAX_LDS_BYTES = 64 * 1024,
    MAX_SCRATCH_BYTES = 128 * 1024
};

typedef struct {
    TargetId id;
    const char *name;
    unsigned generation;         /* 9, 10 or 11 */
    unsigned sgpr_count;         /* s0 and up, without VCC and the other named registers */
    unsigned constant_bus_limit; /* SGPRs and literals that one VALU instruction may read */
    unsigned global_offset_bits; /* signed, of global_* and scratch_* */
    unsigned max_lgkm_count;
    bool has_wave32;
    bool has_vop3_literal;
    bool has_store_counter;    /* stores count on vscnt, not on vmcnt */
    bool cmpx_writes_mask;     /* v_cmpx writes VCC or an SGPR as well as EXEC */
    bool packs_workitem_ids;   /* x, y and z share v0, ten bits each */
    bool sets_up_flat_scratch; /* in hardware, with no prologue */
} Target;

/* A target and a wave size. Where it is a request, NULL and 0 leave the choice open. */
typedef struct {
    const Target *target;
    unsigned wave_size;
} Mode;

const Target *target_get(TargetId id);
/* NULL, with a diagnostic, if there is no such target. */
const Target *target_find(const char *name, Span span, Diag *diag);
/* Fills what is open with the defaults, and refuses a wave size that the target lacks. */
bool mode_complete(Mode *mode, Span span, Diag *diag);

static inline bool target_in(const Target *target, unsigned set) {
    return set >> target->id & 1;
}
