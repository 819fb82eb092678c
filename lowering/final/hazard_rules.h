/* The dependencies that the hardware does not check, as a table that one search reads. */
#pragma once

#include "isa/instruction.h"

/* A row opens registers at one instruction, and they stay open until enough distance has gone by.
 * The rows marked "watch" ask for nothing themselves: others look at what they hold open. */
typedef enum {
    HAZARD_SGPR_TO_MEMORY,
    HAZARD_SGPR_TO_LANE_SELECT,
    HAZARD_VCC_TO_DIV_FMAS,
    HAZARD_VGPR_TO_DPP,
    HAZARD_EXEC_TO_DPP,
    HAZARD_WIDE_STORE,
    HAZARD_M0,
    HAZARD_SETREG,
    HAZARD_VSKIP,
    HAZARD_SCALAR_CLAUSE,
    WATCH_SCALAR_CLAUSE_READS,
    HAZARD_VECTOR_CLAUSE,
    WATCH_VECTOR_CLAUSE_READS,
    HAZARD_SETREG_TWICE,
    HAZARD_CMPX_TO_PERMLANE,
    HAZARD_TRANS_USE,
    WATCH_LAST_TWO_TRANS,
    HAZARD_PARTIAL_FORWARDING,
    WATCH_RECENT_VGPRS,
    WATCH_EXEC_CHANGE,
    WATCH_VGPRS_AFTER_EXEC,
    HAZARD_LATEST_MASK_SALU,
    HAZARD_MASK_SALU,
    HAZARD_MASK_VALU_VCC,
    HAZARD_MASK_VALU_SGPR,
    HAZARD_COUNT
} Hazard;

/* Of one kind, which the row knows: VGPRs, scalar registers, or s_setreg's hardware registers. */
typedef struct {
    uint64_t words[VGPR_COUNT / 64];
} Registers;

/* An instruction as the rules see it. */
typedef struct {
    const Instruction *instruction;
    const OpcodeInfo *info;
    bool is_valu, is_salu;
    Registers sgpr_reads, sgpr_writes, vgpr_reads, vgpr_writes;
    const Registers *open; /* for each row, what is open as the instruction starts */
} HazardView;

/* The fields of s_waitcnt_depctr's operand. One that is 0 waits. */
enum {
    DEPCTR_SA_SDST = 0x1,
    DEPCTR_VA_VCC = 0x2,
    DEPCTR_VA_SDST = 0xe00,
    DEPCTR_VA_VDST = 0xf000,
};

/* What goes round an instruction that comes too soon. */
typedef struct {
    uint16_t waits_before, waits_after; /* DEPCTR_ fields */
    uint8_t nops;                       /* wait states; a row gives them for each one missing */
    bool moves;                         /* a v_mov_b32 of its first source to itself */
} Cure;

enum { LONGEST_HAZARD = 8 };

typedef struct {
    unsigned targets, wave_size; /* 0 for both sizes */
    Registers (*opens)(const HazardView *first);
    unsigned distance;
    unsigned (*gives)(const HazardView *between); /* the distance that it counts for; or NULL */
    Registers (*uses)(const HazardView *second);  /* what must not be open; NULL for a watch */
    Cure cure;
    bool ends_at_write; /* a scalar register is closed by the next write to it */
} HazardRule;

extern const HazardRule hazard_rules[HAZARD_COUNT];

/* Fills in all but `open`. */
void hazard_view(HazardView *view, const Instruction *instruction, unsigned wave_size);

static inline bool registers_any(Registers set) {
    return set.words[0] | set.words[1] | set.words[2] | set.words[3];
}
static inline Registers registers_union(Registers a, Registers b) {
    for (size_t i = 0; i < COUNT_OF(a.words); i++) a.words[i] |= b.words[i];
    return a;
}
static inline Registers registers_common(Registers a, Registers b) {
    for (size_t i = 0; i < COUNT_OF(a.words); i++) a.words[i] &= b.words[i];
    return a;
}
static inline Registers registers_minus(Registers a, Registers b) {
    for (size_t i = 0; i < COUNT_OF(a.words); i++) a.words[i] &= ~b.words[i];
    return a;
}
static inline bool registers_meet(Registers a, Registers b) {
    return registers_any(registers_common(a, b));
}
