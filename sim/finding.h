/* Something that is wrong with the simulated program. */
#pragma once

#include "isa/instruction.h"

// clang-format off
typedef enum {
    FINDING_MISMATCH, FINDING_MASK_MISMATCH, FINDING_OUT_OF_BOUNDS, FINDING_STEP_LIMIT,
    FINDING_UNINITIALIZED, FINDING_MISSING_WAIT, FINDING_RACE, FINDING_BARRIER_DIVERGENCE,
} FindingKind;
// clang-format on

typedef struct {
    FindingKind kind;
    const char *message;
    const Instruction *instruction; /* NULL if no one instruction is at fault */
    uint64_t wave, step, lanes;     /* only with an instruction */
    /* A mismatch or a stray access in a buffer: which argument, from 1, and where. Else 0. */
    size_t argument;
    int64_t byte_offset;
} Finding;

typedef VEC(Finding) Findings;

static inline const char *finding_kind_name(FindingKind kind) {
    static const char *const names[] = {"mismatch",   "mask-mismatch",     "out-of-bounds",
                                        "step-limit", "uninitialized",     "missing-wait",
                                        "race",       "barrier-divergence"};
    return names[kind];
}
